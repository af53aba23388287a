//! Answering the browser's questions about requests: whether one may go on, and with which password.
//! Unasked, it would wait for someone to type the password that a page's picture or frame is challenged for.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use url::Origin;

use crate::Address;
use crate::protocol::{Notice, Request};

#[derive(Default)]
pub struct Gate {
    /// Whether a local file is refused, in a tab or a frame, unless it is a page or a picture.
    only_pages_and_pictures: bool,
    /// The user name and password for each origin.
    logins: HashMap<String, [String; 2]>,
    /// The requests that were given a password. A second challenge means that it was wrong.
    answered: HashSet<String>,
    /// The origin that each of some frames may not leave.
    confined: HashMap<String, Origin>,
}

impl Gate {
    pub fn new(only_pages_and_pictures: bool) -> Self {
        Self { only_pages_and_pictures, ..Self::default() }
    }

    /// Keeps any user name and password of `address` for its origin.
    pub fn learn(&mut self, address: &Address) {
        self.logins.extend(address.login());
    }

    pub fn confine(&mut self, frame: &str, address: &Address) {
        self.confined.insert(frame.into(), address.url().origin());
    }

    /// Tells the browser which requests to ask about. It passes on the challenges of those alone.
    pub fn interception(&self) -> Request<'static> {
        let files = json!({"urlPattern": "file://*", "resourceType": "Document"});
        let web = [json!({"urlPattern": "http*"})];
        let patterns =
            web.into_iter().chain(self.only_pages_and_pictures.then_some(files)).collect();
        Request::Intercept { patterns, handle_auth_requests: true }
    }

    /// The answer to `notice`, if it is such a question.
    pub fn answer(&mut self, notice: &Notice) -> Option<Request<'static>> {
        match notice {
            Notice::Intercepted { request_id, request, frame_id, resource_type } => {
                let (request_id, address) = (request_id.clone(), || Address::of_url(&request.url));
                let is_allowed =
                    match self.confined.get(frame_id).filter(|_| resource_type == "Document") {
                        Some(origin) => address().is_ok_and(|it| it.url().origin() == *origin),
                        None => {
                            !request.url.starts_with("file:")
                                || address().is_ok_and(|it| it.is_page_or_picture())
                        }
                    };
                Some(match is_allowed {
                    true => Request::Continue { request_id },
                    false => Request::Refuse { request_id, error_reason: "BlockedByClient" },
                })
            }
            Notice::Challenged { request_id, auth_challenge } => {
                let login = (self.logins.get(&auth_challenge.origin))
                    .filter(|_| auth_challenge.source != "Proxy")
                    .filter(|_| self.answered.insert(request_id.clone()));
                let auth_challenge_response = match login {
                    Some([username, password]) => {
                        json!({"response": "ProvideCredentials", "username": username, "password": password})
                    }
                    None => json!({"response": "CancelAuth"}),
                };
                Some(Request::LogIn { request_id: request_id.clone(), auth_challenge_response })
            }
            _ => None,
        }
    }
}
