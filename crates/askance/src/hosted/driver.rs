//! The collector's verbs, as requests to a host. Scripts go over DevTools sessions that the host opens. Pictures and
//! keys go through the host itself, since only its own session knows of the device that it emulates.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use askance_collect::devtools::{Documents, Sessions};
use askance_collect::{Clip, Driver, Error, Frame, Input, Problem, Scope, Status, Wait};
use image::{ImageFormat, RgbaImage};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

type Outcome<T> = Result<T, Error<String>>;

/// The events of the page's own session that a host passes on.
pub const EVENTS: [&str; 7] = [
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestWillBeSent",
    "Page.downloadWillBegin",
    "Page.frameStartedLoading",
    "Page.javascriptDialogOpening",
    "Page.windowOpen",
];

/// Something for the host to do.
#[derive(Debug, Serialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum Ask {
    /// Give the page's `url`, its `viewport` as a pair or null, and its `cookies` as pairs of a name and a value.
    Describe,
    /// Open any DevTools sessions that are lacking, and give their numbers: the page's, then those of frames from other sites.
    Sessions,
    /// Send a DevTools request, and give its result.
    Send {
        /// One of those numbers.
        session: usize,
        /// As in the protocol.
        method: String,
        /// As in the protocol.
        params: Value,
    },
    /// Give a PNG of the window in device pixels, as the reply's `bytes`.
    Screenshot {
        /// If only a part is wanted: its `x`, `y`, `width` and `height` in the window's CSS pixels.
        clip: Option<Value>,
    },
    /// Press a key and let it go.
    Press {
        /// Such as `Tab`.
        key: String,
    },
    /// Wait for the page's `load` event.
    Load,
    /// Let the page run.
    Wait {
        /// For so many milliseconds.
        ms: u64,
    },
    /// Do the action whose feedback is judged.
    Act,
}

/// What came of an [`Ask`].
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reply {
    /// What was asked for.
    pub value: Value,
    /// The same, for a screenshot.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Why it could not be done.
    pub error: Option<String>,
    /// Whether the page has been closed.
    pub is_closed: bool,
    /// On a clock that never goes back.
    pub now_ms: f64,
    /// The [`EVENTS`] since the last reply, each with its parameters.
    pub events: Vec<(String, Value)>,
}

/// Where a request waits for the host, and its reply for the collector.
#[derive(Default)]
pub struct Line {
    pub ask: Option<Ask>,
    pub reply: Option<Reply>,
}

#[derive(Default)]
pub struct Host {
    line: Rc<RefCell<Line>>,
    documents: Documents,
    clock: Duration,
    /// The ids of the open requests, and when one was last open.
    requests: HashSet<String>,
    last_busy: Duration,
    navigations: u64,
    dialogs: u64,
    pub has_touch: bool,
}

pub fn parsed<T: DeserializeOwned>(value: Value) -> Outcome<T> {
    // The parser's message could quote a cookie.
    Ok(T::deserialize(value).map_err(|_| Problem::Unanswered("a reply of another shape".into()))?)
}

impl Host {
    pub async fn open(line: Rc<RefCell<Line>>) -> Outcome<Self> {
        let mut host = Self { line, ..Self::default() };
        let session = host.sessions().await?.into_iter().next().unwrap_or_default();
        host.send(&session, "Page.enable", json!({})).await?;
        host.send(
            &session,
            "Network.enable",
            json!({"maxTotalBufferSize": 0, "maxPostDataSize": 1}),
        )
        .await?;
        let tree = host.send(&session, "Page.getFrameTree", json!({})).await?;
        let main_frame = tree["frameTree"]["frame"]["id"].as_str().unwrap_or_default().into();
        host.documents = Documents { main_session: session, main_frame, ..Documents::default() };
        // Requests that were open before now are never heard of.
        host.last_busy = host.clock;
        Ok(host)
    }

    /// A DevTools request may fail because its frame has gone. Any other failure ends the audit.
    pub async fn ask(&mut self, ask: Ask) -> Outcome<Reply> {
        let may_fail = matches!(ask, Ask::Send { .. });
        self.line.borrow_mut().ask = Some(ask);
        let mut reply = std::future::poll_fn(|_| {
            self.line.borrow_mut().reply.take().map_or(Poll::Pending, Poll::Ready)
        })
        .await;
        self.clock = Duration::try_from_secs_f64(reply.now_ms / 1000.0).unwrap_or(self.clock);
        reply.events.iter().for_each(|(name, params)| self.follow(name, params));
        match reply.error.take() {
            None => Ok(reply),
            Some(message) if may_fail && !reply.is_closed => {
                Err(Problem::Unanswered(message).into())
            }
            Some(message) => Err(Error::Driver(message)),
        }
    }

    fn follow(&mut self, event: &str, params: &Value) {
        let (request, is_main) = (
            params["requestId"].as_str().unwrap_or_default(),
            params["frameId"] == self.documents.main_frame,
        );
        if !self.requests.is_empty() {
            self.last_busy = self.clock;
        }
        match event {
            "Network.requestWillBeSent" if params["type"] != "Document" => {
                self.requests.insert(request.into());
            }
            "Network.requestWillBeSent" if is_main => self.requests.clear(),
            "Network.loadingFailed" | "Network.loadingFinished" => {
                self.requests.remove(request);
            }
            "Page.frameStartedLoading" => self.navigations += u64::from(is_main),
            // The audit stays on the host's page, so a new tab is something that has opened.
            "Page.downloadWillBegin" | "Page.javascriptDialogOpening" | "Page.windowOpen" => {
                self.dialogs += 1
            }
            _ => {}
        }
    }

    async fn sessions(&mut self) -> Outcome<Vec<String>> {
        let numbers: Vec<usize> = parsed(self.ask(Ask::Sessions).await?.value)?;
        Ok(numbers.iter().map(usize::to_string).collect())
    }
}

impl Sessions for Host {
    type Failure = String;

    async fn send(&mut self, session: &str, method: &str, params: Value) -> Outcome<Value> {
        let session = session.parse().unwrap_or_default();
        Ok(self.ask(Ask::Send { session, method: method.into(), params }).await?.value)
    }
}

impl Driver for Host {
    type Failure = String;

    async fn frames(&mut self) -> Outcome<Vec<Frame>> {
        let (sessions, mut documents) = (self.sessions().await?, self.documents.clone());
        let frames = documents.frames(self, sessions.get(1..).unwrap_or_default()).await;
        self.documents = documents;
        frames
    }

    async fn evaluate(
        &mut self,
        scope: Scope<'_>,
        function: &str,
        argument: Value,
    ) -> Outcome<Value> {
        self.documents.clone().evaluate(self, scope, function, argument).await
    }

    async fn screenshot(&mut self, clip: Option<Clip>) -> Outcome<RgbaImage> {
        let clip = clip
            .and_then(|it| it.in_window)
            .map(|[x, y, width, height]| json!({"x": x, "y": y, "width": width, "height": height}));
        let file = self.ask(Ask::Screenshot { clip }).await?.bytes;
        let image = image::load_from_memory_with_format(&file, ImageFormat::Png);
        Ok(image.map_err(|cause| Problem::Unanswered(cause.to_string()))?.into_rgba8())
    }

    async fn input(&mut self, input: Input<'_>) -> Outcome<()> {
        let Input::Press(key) = input else {
            return Err(Error::Driver("steps are for the host to do".into()));
        };
        self.ask(Ask::Press { key: key.to_string() }).await.map(drop)
    }

    async fn wait(&mut self, until: Wait) -> Outcome<()> {
        let ask = match until {
            Wait::Load => Ask::Load,
            Wait::For(time) => Ask::Wait { ms: time.as_millis() as u64 },
        };
        self.ask(ask).await.map(drop)
    }

    fn status(&self) -> Status {
        let network_idle = if self.requests.is_empty() {
            self.clock.saturating_sub(self.last_busy)
        } else {
            Duration::ZERO
        };
        Status {
            clock: self.clock,
            network_idle,
            navigations: self.navigations,
            dialogs: self.dialogs,
            has_touch: self.has_touch,
        }
    }
}
