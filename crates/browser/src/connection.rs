//! Messages to and from a browser: JSON, each ended by a zero byte.

mod errand;
mod outbox;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::errand::Errand;
use self::outbox::Outbox;
use crate::process::Process;
use crate::protocol::{Notice, Request};
use crate::{Cause, Options, lock};

/// How long the browser may take over its own work, such as starting, whatever the page does.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The session of the browser as a whole.
pub const BROWSER: &str = "";

pub enum Message {
    Reply { id: u64, result: Result<Value, String> },
    Notice { session: String, notice: Notice, received: Instant },
    Closed,
}

/// The id of the first request, which asks for the browser's version.
const VERSION_ASKED: u64 = 1;

/// Where messages go.
struct Route {
    deliver: Box<dyn Fn(Message) + Send>,
    /// Takes them instead, during an [`Errand`].
    detour: Option<Sender<Message>>,
    /// Such as `HeadlessChrome/156.0.8078.73`.
    product: String,
}

impl Route {
    fn pass(&mut self, message: Message) {
        match (message, &self.detour) {
            (Message::Reply { id: VERSION_ASKED, result }, _) => {
                self.product =
                    result.unwrap_or_default()["product"].as_str().unwrap_or_default().into();
            }
            (message, Some(detour)) => drop(detour.send(message)),
            (message, None) => (self.deliver)(message),
        }
    }
}

pub struct Connection {
    route: Arc<Mutex<Route>>,
    pub process: Process,
    outbox: Outbox,
    last_id: u64,
}

impl Connection {
    /// Starts a browser, which announces its first tab. `deliver` is called on another thread.
    pub fn open(
        options: &Options,
        scale: f64,
        deliver: impl Fn(Message) + Send + 'static,
    ) -> Result<Self, Cause> {
        let (process, from, to) = Process::start(options, scale)?;
        let outbox = Outbox::new(to);
        let (repeater, mut repeats) = (outbox.clone(), HashMap::new());
        let route = Arc::new(Mutex::new(Route {
            deliver: Box::new(deliver),
            detour: None,
            product: String::new(),
        }));
        let its_route = route.clone();
        let deliver = move |message| lock(&its_route).pass(message);
        thread::spawn(move || {
            let (mut from, mut bytes) = (BufReader::with_capacity(1 << 16, from), Vec::new());
            while from.read_until(0, &mut bytes).is_ok() && bytes.pop() == Some(0) {
                let is_news = |message: &Message| match message {
                    Message::Reply { id, result } => repeater.is_final(
                        *id,
                        result.as_ref().err().map(String::as_str),
                        &mut repeats,
                    ),
                    _ => true,
                };
                if let Some(message) = parse(&bytes, Instant::now()).filter(is_news) {
                    deliver(message);
                }
                bytes.clear();
            }
            deliver(Message::Closed);
        });
        let mut connection = Self { route, process, outbox, last_id: 0 };
        connection.send(BROWSER, Request::Version);
        connection.send(BROWSER, Request::DENY_DOWNLOADS);
        connection.send(BROWSER, Request::ATTACH_TO_ALL);
        Ok(connection)
    }

    /// The browser's major version, which is known by the time that it announces a tab.
    pub fn version(&self) -> String {
        lock(&self.route).product.split(['/', '.']).nth(1).unwrap_or_default().into()
    }

    /// Never blocks. Gives the id that the reply will have.
    pub fn send(&mut self, session: &str, request: Request) -> u64 {
        #[derive(Serialize)]
        struct Envelope<'a> {
            id: u64,
            #[serde(rename = "sessionId", skip_serializing_if = "str::is_empty")]
            session: &'a str,
            #[serde(flatten)]
            request: Request<'a>,
        }
        self.last_id += 1;
        let envelope = Envelope { id: self.last_id, session, request };
        let mut bytes = serde_json::to_vec(&envelope).expect("requests have only text for keys");
        bytes.push(0);
        self.outbox.send(self.last_id, bytes);
        self.last_id
    }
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
