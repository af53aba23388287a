//! The collector's verbs, in the DevTools protocol. Scripts run in a world that the page cannot see or change.

use std::time::{Duration, Instant};

use askance_collect::devtools::{Documents, Sessions};
use askance_collect::{Clip, Driver, Error, Frame, Input, Key, Problem, Scope, Status, Wait};
use image::RgbaImage;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::Page;
use crate::connection::PATIENCE;
use crate::frame::decode_frame;
use crate::protocol::{MouseEvent, Request, Screenshot};
use crate::{BrowserError, Cause, Modifiers, keys};

/// The longest that one of the collector's scripts waits on purpose, as for a page to stop moving.
const LONGEST_SCRIPT: Duration = Duration::from_secs(12);

type Outcome<T> = Result<T, Error<BrowserError>>;

/// The protocol has no code for a frame or a page that has gone.
impl From<BrowserError> for Error<BrowserError> {
    fn from(error: BrowserError) -> Self {
        match error.cause {
            Cause::Protocol(detail) => Problem::Unanswered(detail).into(),
            _ => Self::Driver(error),
        }
    }
}

impl Sessions for Page {
    type Failure = BrowserError;

    async fn send(&mut self, session: &str, method: &str, params: Value) -> Outcome<Value> {
        Ok(self.ask_in(session, Request::Other { method, params })?)
    }
}

impl Page {
    fn documents(&self) -> Documents {
        let (main_session, main_frame) = (self.tab.session.clone(), self.tab.frame.clone());
        Documents { main_session, main_frame, sessions: self.sessions.clone() }
    }
}

impl Driver for Page {
    type Failure = BrowserError;

    async fn frames(&mut self) -> Outcome<Vec<Frame>> {
        self.allow(self.timeout, Cause::Unresponsive);
        let (mut documents, others) = (self.documents(), self.tab.frame_sessions.clone());
        let frames = documents.frames(self, &others).await;
        self.sessions = documents.sessions;
        frames
    }

    async fn evaluate(&mut self, scope: Scope<'_>, function: &str, value: Value) -> Outcome<Value> {
        self.allow(self.timeout + LONGEST_SCRIPT.min(self.timeout), Cause::Unresponsive);
        self.documents().evaluate(self, scope, function, value).await
    }

    async fn screenshot(&mut self, clip: Option<Clip>) -> Outcome<RgbaImage> {
        self.allow(PATIENCE, Cause::Unresponsive);
        let file: Screenshot = self.ask(Request::Screenshot { clip, optimize_for_speed: true })?;
        Ok(decode_frame(&file.data, Vec::new())?)
    }

    async fn input(&mut self, input: Input<'_>) -> Outcome<()> {
        self.allow(self.timeout, Cause::Unresponsive);
        self.follows_new_tabs |= match input {
            Input::Press(key) => key.name == "Enter",
            _ => matches!(input, Input::Click(_)),
        };
        let events = match input {
            Input::Move(at) => vec![mouse("mouseMoved", at)],
            Input::Click(at) if self.emulation.is_handheld() => {
                vec![Request::touch("touchStart", Some(at)), Request::touch("touchEnd", None)]
            }
            Input::Click(at) => {
                ["mouseMoved", "mousePressed", "mouseReleased"].map(|kind| mouse(kind, at)).into()
            }
            Input::Press(&Key { ref name, alt, control: ctrl, meta, shift }) => {
                let event = |pressed| {
                    keys::event(name.clone(), pressed, Modifiers { alt, ctrl, meta, shift })
                };
                [true, false].map(|pressed| Request::Key(event(pressed))).into()
            }
            Input::Type("") => {
                vec![Request::Key(keys::event("Delete".into(), true, Modifiers::default()))]
            }
            Input::Type(text) => vec![Request::InsertText { text: text.into() }],
        };
        let navigations = self.navigations;
        match events.into_iter().try_for_each(|event| self.ask::<IgnoredAny>(event).map(drop)) {
            // The events may open or close a tab before the last is answered.
            Err(BrowserError { cause: Cause::Protocol(_), .. })
                if self.navigations != navigations =>
            {
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }

    async fn wait(&mut self, until: Wait) -> Outcome<()> {
        let Wait::For(time) = until else {
            self.allow(self.timeout, Cause::NeverSettled);
            return Ok(self.wait_for_load()?);
        };
        let end = Instant::now() + time;
        self.allow(time + self.timeout, Cause::Unresponsive);
        while Instant::now() < end {
            self.step(end)?;
        }
        Ok(())
    }

    fn status(&self) -> Status {
        let is_busy = self.tab.loading.has_requests();
        Status {
            clock: self.opened.elapsed(),
            network_idle: if is_busy { Duration::ZERO } else { self.last_busy.elapsed() },
            navigations: self.navigations,
            dialogs: self.dialogs,
            has_touch: self.emulation.is_handheld(),
        }
    }
}

fn mouse(r#type: &'static str, [x, y]: [f64; 2]) -> Request<'static> {
    let (button, click_count) = if r#type == "mouseMoved" { ("none", 0) } else { ("left", 1) };
    let buttons = u8::from(r#type == "mousePressed");
    Request::Mouse(MouseEvent {
        r#type,
        x,
        y,
        button,
        buttons,
        click_count,
        ..MouseEvent::default()
    })
}
