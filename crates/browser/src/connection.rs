//! Messages to and from a browser: JSON, each ended by a zero byte.

mod errand;
mod gate;
mod outbox;
mod switchboard;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::errand::Errand;
use self::gate::Gate;
use self::outbox::Outbox;
use self::switchboard::{Route, SharedRoute, Switchboard};
use crate::address::BLANK;
use crate::process::Process;
use crate::protocol::{Notice, Request};
use crate::{Address, Cause, Options, lock};

/// How long the browser may take over its own work, such as starting, whatever the page does.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The session of the browser as a whole.
pub const BROWSER: &str = "";

pub enum Message {
    Reply { id: u64, result: Result<Value, String> },
    Notice { session: String, notice: Notice, received: Instant },
    Closed,
}

/// Numbers requests and sends them, from any thread.
#[derive(Clone)]
struct Requester {
    outbox: Outbox,
    last_id: Arc<AtomicU64>,
}

impl Requester {
    fn send(&self, session: &str, request: Request) -> u64 {
        #[derive(Serialize)]
        struct Envelope<'a> {
            id: u64,
            #[serde(rename = "sessionId", skip_serializing_if = "str::is_empty")]
            session: &'a str,
            #[serde(flatten)]
            request: Request<'a>,
        }
        let id = self.last_id.fetch_add(1, Relaxed) + 1;
        let envelope = Envelope { id, session, request };
        let mut bytes = serde_json::to_vec(&envelope).expect("requests have only text for keys");
        bytes.push(0);
        self.outbox.send(id, bytes);
        id
    }
}

/// A running browser, which ends when this is dropped.
pub struct Browser {
    switchboard: Arc<Mutex<Switchboard>>,
    gate: Arc<Mutex<Gate>>,
    process: Process,
    requester: Requester,
}

impl Browser {
    /// It gets `flags` besides the usual ones. The `owner` hears of all that belongs to no context of its own.
    pub fn start(
        options: &Options,
        flags: &[String],
        owner: Option<SharedRoute>,
    ) -> Result<Self, Cause> {
        let (process, from, to) = Process::start(options, flags)?;
        let requester = Requester { outbox: Outbox::new(to), last_id: Arc::default() };
        let gate = Gate::new(options.only_pages_and_pictures);
        let opening = [
            Request::Version,
            Request::deny_downloads(None),
            gate.interception(),
            Request::ATTACH_TO_ALL,
        ];
        let (switchboard, gate) =
            (Arc::new(Mutex::new(Switchboard::new(owner))), Arc::new(Mutex::new(gate)));
        let shared = (requester.clone(), switchboard.clone(), gate.clone());
        thread::spawn(move || read(from, &shared.0, &shared.1, &shared.2));
        for request in opening {
            requester.send(BROWSER, request);
        }
        Ok(Self { switchboard, gate, process, requester })
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.switchboard).is_closed
    }
}

/// One user's line to a browser, which may have others.
pub struct Connection {
    browser: Arc<Browser>,
    route: SharedRoute,
    /// The context that keeps its cookies, storage and tabs from the other users'. None if the browser is its own.
    pub context: Option<String>,
}

impl Connection {
    /// Starts a browser with `flags` besides the usual ones. It announces its first tab. `deliver` is
    /// called on another thread.
    pub fn open(
        options: &Options,
        flags: &[String],
        deliver: impl Fn(Message) + Send + 'static,
    ) -> Result<Self, Cause> {
        let route = Route::new(deliver);
        let browser = Arc::new(Browser::start(options, flags, Some(route.clone()))?);
        Ok(Self { browser, route, context: None })
    }

    /// The same, in a new context of a running `browser`.
    pub fn join(
        browser: Arc<Browser>,
        deliver: impl Fn(Message) + Send + 'static,
    ) -> Result<Self, Cause> {
        let mut connection = Self { browser, route: Route::new(deliver), context: None };
        let opened = Errand::new(&mut connection).ask::<Value>(BROWSER, Request::OpenContext {});
        let opened = opened.map_err(|_| connection.did_not_start())?;
        let context = opened["browserContextId"].as_str().unwrap_or_default().to_owned();
        lock(&connection.browser.switchboard).add_context(context.clone(), &connection.route);
        connection.context = Some(context);
        let browser_context_id = connection.context.clone();
        connection.send(BROWSER, Request::deny_downloads(browser_context_id.clone()));
        connection
            .send(BROWSER, Request::OpenTab { url: BLANK, background: false, browser_context_id });
        Ok(connection)
    }

    /// The browser's major version, which is known by the time that it announces a tab.
    pub fn version(&self) -> String {
        lock(&self.browser.switchboard).product.split(['/', '.']).nth(1).unwrap_or_default().into()
    }

    /// For a browser that has never answered.
    pub fn did_not_start(&self) -> Cause {
        self.browser.process.did_not_start()
    }

    /// Never blocks. Gives the id that the reply will have.
    pub fn send(&mut self, session: &str, request: Request) -> u64 {
        // It is held from before the request goes, so that the reply finds its route.
        let mut switchboard = lock(&self.browser.switchboard);
        let id = self.browser.requester.send(session, request);
        switchboard.expect(id, &self.route);
        id
    }

    /// From now on, any user name and password in `address` answer the challenges of its origin alone.
    pub fn log_in(&mut self, address: &Address) {
        lock(&self.browser.gate).learn(address);
    }

    /// From now on, this `frame` loads no document from another origin than that of `address`.
    pub fn confine(&mut self, frame: &str, address: &Address) {
        lock(&self.browser.gate).confine(frame, address);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(browser_context_id) = self.context.take() {
            self.send(BROWSER, Request::CloseContext { browser_context_id });
        }
        lock(&self.browser.switchboard).forget(&self.route);
    }
}

/// Passes messages on until the browser ends. The gate's questions are answered here, so that no
/// request of a page waits for the connection's owner.
fn read(
    pipe: impl Read,
    requester: &Requester,
    switchboard: &Mutex<Switchboard>,
    gate: &Mutex<Gate>,
) {
    let (mut pipe, mut bytes) = (BufReader::with_capacity(1 << 16, pipe), Vec::new());
    let mut repeats = HashMap::new();
    let mut is_news = |message: &Message| match message {
        Message::Reply { id, result } => {
            requester.outbox.is_final(*id, result.as_ref().err().map(String::as_str), &mut repeats)
        }
        Message::Notice { session, notice, .. } if session == BROWSER => {
            lock(gate).answer(notice).map(|answer| requester.send(BROWSER, answer)).is_none()
        }
        _ => true,
    };
    while pipe.read_until(0, &mut bytes).is_ok() && bytes.pop() == Some(0) {
        if let Some(message) = parse(&bytes, Instant::now()).filter(&mut is_news) {
            lock(switchboard).pass(message);
        }
        bytes.clear();
    }
    lock(switchboard).pass(Message::Closed);
}

/// `None` for the many events that are of no interest.
fn parse(bytes: &[u8], received: Instant) -> Option<Message> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Option<u64>,
        #[serde(rename = "sessionId", default)]
        session: String,
        #[serde(default)]
        result: Value,
        error: Option<Refusal>,
    }
    #[derive(Deserialize)]
    struct Refusal {
        message: String,
    }
    let text = mend_surrogates(str::from_utf8(bytes).ok()?);
    let Envelope { id, session, result, error } = serde_json::from_str(&text).ok()?;
    Some(match id {
        Some(id) => Message::Reply { id, result: error.map_or(Ok(result), |e| Err(e.message)) },
        None => Message::Notice { session, notice: serde_json::from_str(&text).ok()?, received },
    })
}

/// JavaScript strings may hold half of a UTF-16 pair, as when a page cuts an emoji in two. Rust's
/// may not, so each becomes U+FFFD; otherwise the whole message would be lost.
fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (Cow::Borrowed(json), 0);
    while let Some(skipped) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += skipped;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}
