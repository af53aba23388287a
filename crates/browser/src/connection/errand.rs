//! A few requests in a row, each waited for, in a tab that the connection's owner never hears of.

use std::sync::mpsc::{self, Receiver};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::{BROWSER, Connection, Message, PATIENCE};
use crate::protocol::{Argument, Called, Notice, Request, World};
use crate::{Cause, lock};

/// Tells its tab from any that a page opens meanwhile.
const START: &str = "about:blank#askance-errand";

pub struct Errand<'a> {
    connection: &'a mut Connection,
    inbox: Receiver<Message>,
    /// Its session, and the id that it shares with its main frame.
    tab: Option<(String, String)>,
}

impl<'a> Errand<'a> {
    pub fn new(connection: &'a mut Connection) -> Self {
        let (sender, inbox) = mpsc::channel();
        lock(&connection.route).detour = Some(sender);
        Self { connection, inbox, tab: None }
    }

    /// Opened when first asked for. It is given an empty page for every address, but what its scripts fetch is real.
    pub fn tab(&mut self) -> Result<(String, String), Cause> {
        if let Some(tab) = &self.tab {
            return Ok(tab.clone());
        }
        self.ask::<IgnoredAny>(
            BROWSER,
            Request::OpenTab { url: START, background: true, browser_context_id: self.context() },
        )?;
        while self.tab.is_none() {
            self.step(0)?;
        }
        let (session, frame) = self.tab()?;
        for request in [
            Request::Resume,
            Request::WATCH_NETWORK,
            Request::BypassWorkers { bypass: true },
            Request::Intercept {
                patterns: json!(
                    ["Document", "Image", "Other"].map(|kind| json!({"resourceType": kind}))
                ),
                handle_auth_requests: false,
            },
        ] {
            self.ask::<IgnoredAny>(&session, request)?;
        }
        Ok((session, frame))
    }

    /// As [`Connection::context`].
    pub fn context(&self) -> Option<String> {
        self.connection.context.clone()
    }

    /// Calls a JavaScript `function` in an empty page of this `origin`. The inner error is the script's own.
    pub fn visit<T: DeserializeOwned>(
        &mut self,
        origin: &str,
        function: &str,
        value: Value,
    ) -> Result<Result<T, Cause>, Cause> {
        let (session, frame) = self.tab()?;
        self.ask::<IgnoredAny>(&session, Request::Navigate { url: origin })?;
        let world: World = self.ask(&session, Request::world(&frame))?;
        Ok(self
            .ask::<Called>(&session, Request::call(function, &[Argument { value }], world))?
            .value())
    }

    pub fn ask<T: DeserializeOwned>(
        &mut self,
        session: &str,
        request: Request,
    ) -> Result<T, Cause> {
        let asked = self.connection.send(session, request);
        loop {
            if let Some(value) = self.step(asked)? {
                // The parser's message could quote a cookie.
                return serde_json::from_value(value)
                    .map_err(|_| Cause::protocol("a reply of another shape"));
            }
        }
    }

    /// Takes one message, and gives its value if it is the reply to `asked`.
    fn step(&mut self, asked: u64) -> Result<Option<Value>, Cause> {
        let message =
            self.inbox.recv_timeout(PATIENCE).map_err(|_| Cause::Unresponsive(PATIENCE))?;
        let is_mine = |session: &str| self.tab.as_ref().is_some_and(|tab| tab.0 == session);
        match message {
            Message::Reply { id, result } if id == asked => {
                return result.map(Some).map_err(Cause::Protocol);
            }
            Message::Notice { notice: Notice::Attached { session_id, target_info }, .. }
                if target_info.url == START =>
            {
                self.tab = Some((session_id, target_info.target_id));
            }
            Message::Notice { session, notice: Notice::Intercepted { request_id, .. }, .. }
                if is_mine(&session) =>
            {
                let response_headers = json!([{"name": "Content-Type", "value": "text/html"}]);
                let empty =
                    Request::Fulfil { request_id, response_code: 200, response_headers, body: "" };
                self.connection.send(&session, empty);
            }
            Message::Notice { session, .. } if is_mine(&session) => {}
            Message::Closed => {
                (lock(&self.connection.route).deliver)(Message::Closed);
                return Err(Cause::BrowserCrashed);
            }
            other => (lock(&self.connection.route).deliver)(other),
        }
        Ok(None)
    }
}

impl Drop for Errand<'_> {
    fn drop(&mut self) {
        if let Some((_, target_id)) = self.tab.clone() {
            let _ = self.ask::<IgnoredAny>(BROWSER, Request::CloseTab { target_id: &target_id });
        }
        let mut route = lock(&self.connection.route);
        route.detour = None;
        self.inbox.try_iter().for_each(&route.deliver);
    }
}
