//! Passing each of a browser's messages to the connection that it is for.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use super::{BROWSER, Message};
use crate::lock;
use crate::protocol::Notice;

/// The id of the first request, which asks for the browser's version.
const VERSION_ASKED: u64 = 1;

/// Where one connection's messages go.
pub struct Route {
    pub deliver: Box<dyn Fn(Message) + Send>,
    /// Takes them instead, during an [`Errand`](super::Errand).
    pub detour: Option<Sender<Message>>,
}

pub type SharedRoute = Arc<Mutex<Route>>;

impl Route {
    pub fn new(deliver: impl Fn(Message) + Send + 'static) -> SharedRoute {
        Arc::new(Mutex::new(Self { deliver: Box::new(deliver), detour: None }))
    }

    fn pass(&self, message: Message) {
        match &self.detour {
            Some(detour) => drop(detour.send(message)),
            None => (self.deliver)(message),
        }
    }
}

#[derive(Default)]
pub struct Switchboard {
    /// It gets whatever belongs to none of the `contexts`.
    owner: Option<SharedRoute>,
    contexts: HashMap<String, SharedRoute>,
    sessions: HashMap<String, SharedRoute>,
    /// By the ids of the requests that have no reply yet.
    waiting: HashMap<u64, SharedRoute>,
    /// Such as `HeadlessChrome/156.0.8078.73`.
    pub product: String,
    pub is_closed: bool,
}

impl Switchboard {
    pub fn new(owner: Option<SharedRoute>) -> Self {
        Self { owner, ..Self::default() }
    }

    pub fn add_context(&mut self, context: String, route: &SharedRoute) {
        self.contexts.insert(context, route.clone());
    }

    /// Has the reply to a request go to this `route`.
    pub fn expect(&mut self, id: u64, route: &SharedRoute) {
        match self.is_closed {
            true => lock(route).pass(Message::Closed),
            false => drop(self.waiting.insert(id, route.clone())),
        }
    }

    pub fn forget(&mut self, route: &SharedRoute) {
        self.contexts.retain(|_, it| !Arc::ptr_eq(it, route));
        self.sessions.retain(|_, it| !Arc::ptr_eq(it, route));
        self.waiting.retain(|_, it| !Arc::ptr_eq(it, route));
    }

    pub fn pass(&mut self, message: Message) {
        let route = match &message {
            Message::Reply { id: VERSION_ASKED, result } => {
                let product = result.as_ref().ok().and_then(|it| it["product"].as_str());
                return self.product = product.unwrap_or_default().into();
            }
            Message::Reply { id, .. } => self.waiting.remove(id),
            // It names only a frame, so each tab has to see whether that is its own.
            Message::Notice { notice: Notice::Download { url, frame_id }, received, .. } => {
                for route in self.owner.iter().chain(self.contexts.values()) {
                    let notice = Notice::Download { url: url.clone(), frame_id: frame_id.clone() };
                    lock(route).pass(Message::Notice {
                        session: BROWSER.into(),
                        notice,
                        received: *received,
                    });
                }
                return;
            }
            Message::Notice { session, notice, .. } => {
                self.route_of(session, notice).or(self.owner.clone())
            }
            Message::Closed => {
                self.is_closed = true;
                let mut all: Vec<_> = self
                    .owner
                    .iter()
                    .chain(self.contexts.values())
                    .chain(self.waiting.values())
                    .collect();
                all.sort_by_key(|it| Arc::as_ptr(it));
                all.dedup_by_key(|it| Arc::as_ptr(it));
                return all.into_iter().for_each(|route| lock(route).pass(Message::Closed));
            }
        };
        if let Some(route) = route {
            lock(&route).pass(message);
        }
    }

    /// A new session belongs to the connection of the session that announces it, or else of its context.
    fn route_of(&mut self, session: &str, notice: &Notice) -> Option<SharedRoute> {
        let of_session = self.sessions.get(session).cloned();
        match notice {
            Notice::Attached { session_id, target_info } => {
                let of_context =
                    || self.contexts.get(target_info.browser_context_id.as_ref()?).cloned();
                let route = of_session.or_else(of_context)?;
                self.sessions.insert(session_id.clone(), route.clone());
                Some(route)
            }
            Notice::Detached { session_id } => self.sessions.remove(session_id),
            _ => of_session,
        }
    }
}
