//! A browser's tab, driven by one request at a time.

mod driver;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::address::BLANK;
use crate::connection::{Connection, Message, PATIENCE};
use crate::emulation::MOUSE;
use crate::loading::Loading;
use crate::protocol::{History, Navigated, Notice, Request, Target};
use crate::{Address, BrowserError, Cause, DialogKind, Emulation, Options, Viewport, storage};
use askance_collect::secrets::Secrets;

/// The longest that cancelling goes unnoticed.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// Blink's setting that plays a GIF once.
const ANIMATE_ONCE: &str = "imageAnimationPolicy=1";
/// Blink's setting that paints what lies outside the window, so that a screenshot can be of any part of
/// the page. The protocol's `captureBeyondViewport` would change the layout: it shrinks the window to one
/// pixel for a moment, which pages hear of, and it drops the emulation of touch.
const PAINT_ALL: &str = "mainFrameClipsContent=false";

struct Tab {
    session: String,
    /// Its main frame.
    frame: String,
    /// Of its frames from other sites.
    frame_sessions: Vec<String>,
    loading: Loading,
}

/// The driver of one tab.
pub struct Page {
    pub(crate) connection: Connection,
    inbox: Receiver<Message>,
    tab: Tab,
    /// The tabs that `tab` was opened from, to return to if it closes.
    openers: Vec<Tab>,
    /// Whether the tab that is about to open has nothing to load.
    next_is_blank: bool,
    /// When a request was last open.
    last_busy: Instant,
    /// When waiting ends, and with what error.
    deadline: (Instant, Cause),
    cancelled: Arc<AtomicBool>,
    /// Grows whenever the tab sets out for another page.
    navigations: u64,
    /// Grows with each of the browser's own dialogs, and each download.
    dialogs: u64,
    viewport: Viewport,
    /// How long a page may take to load, or to answer.
    timeout: Duration,
    opened: Instant,
    /// The session of each frame that was last listed, by the frame's id.
    sessions: HashMap<String, String>,
    emulation: Emulation,
    pub secrets: Secrets,
    /// About the storage state.
    warnings: Vec<String>,
    /// A tab that a click opens is what the user would see. One that opens by itself is a nuisance.
    follows_new_tabs: bool,
}

type Reply = (u64, Result<Value, String>);

impl Tab {
    fn new(session: String, frame: String) -> Self {
        Self { session, loading: Loading::new(&frame), frame, frame_sessions: Vec::new() }
    }
}

impl Page {
    /// Opens an empty tab that is to show `address`. Only if it `paints_all` can a screenshot show more than the window.
    pub fn open(
        address: &Address,
        options: &Options,
        viewport: Viewport,
        paints_all: bool,
    ) -> Result<Self, BrowserError> {
        let (sender, inbox) = mpsc::channel();
        let deliver = move |message| drop(sender.send(message));
        let settings: Vec<_> =
            [MOUSE, ANIMATE_ONCE].into_iter().chain(paints_all.then_some(PAINT_ALL)).collect();
        let flags = [viewport.flag(), format!("--blink-settings={}", settings.join(","))];
        let mut connection = match &options.browsers {
            Some(shared) => Connection::join(shared.get(address, &flags, options)?, deliver)?,
            None => Connection::open(options, &flags, deliver)?,
        };
        let deadline = Instant::now() + PATIENCE;
        let tab = loop {
            match inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Notice {
                    notice: Notice::Attached { session_id, target_info },
                    ..
                }) if target_info.is_tab() => {
                    break Tab::new(session_id, target_info.target_id);
                }
                Ok(Message::Closed) | Err(_) => {
                    return Err(connection.did_not_start().into());
                }
                Ok(_) => {}
            }
        };
        if options.stays_on_origin {
            connection.confine(&tab.frame, address);
        }
        let (mut secrets, mut warnings) = (Secrets::default(), Vec::new());
        if let Some(state) = &options.storage_state {
            state.tell(&mut secrets);
            warnings.extend(storage::restore(&mut connection, state)?);
        }
        let mut page = Self {
            connection,
            inbox,
            tab,
            openers: Vec::new(),
            next_is_blank: false,
            last_busy: Instant::now(),
            deadline: (deadline, Cause::Unresponsive(PATIENCE)),
            cancelled: options.cancelled.clone(),
            navigations: 0,
            dialogs: 0,
            viewport,
            timeout: options.timeout,
            opened: Instant::now(),
            sessions: HashMap::new(),
            emulation: options.emulation,
            secrets,
            warnings,
            follows_new_tabs: false,
        };
        for request in page.setup() {
            page.ask::<IgnoredAny>(request)?;
        }
        Ok(page)
    }

    /// What a new tab is told.
    fn setup(&self) -> Vec<Request<'static>> {
        let watching = [Request::WatchPage, Request::WATCH_NETWORK, Request::ATTACH_TO_ALL];
        let showing = [
            Request::HideScrollbars { hidden: true },
            // Of a shared browser's windows, only one would have the focus.
            Request::KeepFocus { enabled: self.connection.context.is_some() },
            self.emulation.metrics(self.viewport, None),
            Request::Resume,
            Request::BringToFront,
        ];
        watching
            .into_iter()
            .chain(self.emulation.requests(&self.connection.version()))
            .chain(showing)
            .collect()
    }

    /// Loads `address`.
    pub fn go_to(&mut self, address: &Address) -> Result<(), BrowserError> {
        self.allow(self.timeout, Cause::NeverSettled);
        address.tell(&mut self.secrets);
        self.connection.log_in(address);
        let url = &address.in_full();
        let navigated: Navigated = self.ask(Request::Navigate { url })?;
        match navigated.error_text.filter(|error| !error.is_empty()) {
            Some(_) if navigated.is_download => Err(Cause::Download.into()),
            // The error proper, with any HTTP status, may be a moment behind.
            Some(error) => self.wait_for_load().and(Err(Cause::of_network(&error, url).into())),
            None => self.wait_for_load(),
        }
    }

    /// What the browser would not take, and what the page did not get.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let missing = self.tab.loading.missing.take_warning(&self.secrets);
        self.warnings.drain(..).chain(missing).collect()
    }

    /// Sets the time for all that follows.
    fn allow(&mut self, time: Duration, error: fn(Duration) -> Cause) {
        self.deadline = (Instant::now() + time, error(time));
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Result<T, BrowserError> {
        self.ask_in(&self.tab.session.clone(), request)
    }

    fn ask_in<T: DeserializeOwned>(
        &mut self,
        session: &str,
        request: Request,
    ) -> Result<T, BrowserError> {
        let (asked, tab) = (self.connection.send(session, request), self.tab.session.clone());
        // A tab that has been left or closed may never answer, nor may a frame that has gone.
        while self.tab.session == tab
            && (session == tab || self.tab.frame_sessions.iter().any(|it| it == session))
        {
            if let Some((_, result)) = self.step(self.deadline.0)?.filter(|(id, _)| *id == asked) {
                let value = result.map_err(Cause::Protocol)?;
                return Ok(serde_json::from_value(value).map_err(Cause::protocol)?);
            }
        }
        Err(Cause::protocol("the page went away").into())
    }

    /// The address that the tab is at now, with any secrets in it.
    pub fn url(&mut self) -> Result<Option<String>, BrowserError> {
        self.allow(PATIENCE, Cause::Unresponsive);
        let History { current_index, entries } = self.ask(Request::History)?;
        Ok(entries.into_iter().nth(current_index).map(|entry| entry.url))
    }

    fn wait_for_load(&mut self) -> Result<(), BrowserError> {
        while self.tab.loading.is_loading {
            self.step(self.deadline.0)?;
        }
        Ok(())
    }

    /// Handles one message, if any comes soon and before `until`.
    fn step(&mut self, until: Instant) -> Result<Option<Reply>, BrowserError> {
        let (now, (deadline, late)) = (Instant::now(), &self.deadline);
        if now >= *deadline {
            return Err(late.clone().into());
        }
        if self.cancelled.load(Relaxed) {
            return Err(Cause::Cancelled.into());
        }
        let wait = until.min(*deadline).saturating_duration_since(now).min(WATCH_INTERVAL);
        match self.inbox.recv_timeout(wait) {
            Ok(Message::Reply { id, result }) => Ok(Some((id, result))),
            Ok(Message::Notice { session, notice, .. }) => {
                self.follow(&session, notice).map(|()| None)
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Ok(Message::Closed) | Err(_) => Err(Cause::BrowserCrashed.into()),
        }
    }

    fn follow(&mut self, session: &str, notice: Notice) -> Result<(), BrowserError> {
        let is_tab = session == self.tab.session;
        if is_tab {
            if self.tab.loading.has_requests() {
                self.last_busy = Instant::now();
            }
            if let Some(BrowserError { address, cause }) = self.tab.loading.follow(&notice) {
                return Err(cause.at(self.secrets.address(&address.unwrap_or_default())));
            }
        } else if self.tab.frame_sessions.iter().any(|it| it == session) {
            self.tab.loading.missing.follow(&notice);
        }
        match notice {
            Notice::Crashed {} if is_tab => return Err(Cause::PageCrashed.into()),
            Notice::Detached { session_id } if session_id == self.tab.session => {
                self.tab = self.openers.pop().ok_or(Cause::PageClosed)?;
                (self.tab.loading, self.navigations) =
                    (Loading::new(&self.tab.frame), self.navigations + 1);
                self.connection.send(&self.tab.session, Request::BringToFront);
            }
            Notice::Detached { session_id } => {
                self.tab.frame_sessions.retain(|it| *it != session_id)
            }
            Notice::StartedLoading { frame_id } if frame_id == self.tab.frame => {
                self.navigations += 1
            }
            Notice::Opening { url } => self.next_is_blank = url == BLANK,
            Notice::Download { frame_id, .. } => {
                self.dialogs +=
                    u64::from(frame_id == self.tab.frame || self.sessions.contains_key(&frame_id))
            }
            Notice::Dialog { r#type, .. } => {
                self.dialogs += 1;
                // Whoever follows a link means to leave.
                let accept = r#type == DialogKind::BeforeUnload;
                self.connection.send(session, Request::AnswerDialog { accept, prompt_text: "" });
            }
            Notice::Attached { session_id, target_info } => self.attach(session_id, target_info),
            _ => {}
        }
        Ok(())
    }

    fn attach(&mut self, session: String, target: Target) {
        let requests = if target.is_tab() && self.follows_new_tabs {
            self.openers.push(std::mem::replace(
                &mut self.tab,
                Tab::new(session.clone(), target.target_id),
            ));
            // It began to load before it could be listened to.
            self.tab.loading.is_loading = !std::mem::take(&mut self.next_is_blank);
            self.navigations += 1;
            self.setup()
        } else if target.r#type == "iframe" {
            self.tab.frame_sessions.push(session.clone());
            let emulation = self.emulation.requests(&self.connection.version());
            let rest = [Request::WATCH_NETWORK, Request::ATTACH_TO_ALL, Request::Resume];
            emulation.into_iter().chain(rest).collect()
        } else {
            vec![Request::Resume]
        };
        for request in requests {
            self.connection.send(&session, request);
        }
        // A pop-up hides the tab, which then stops drawing.
        self.connection.send(&self.tab.session, Request::BringToFront);
    }
}
