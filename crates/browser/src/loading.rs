//! How far a tab has got with loading, and what went wrong.

mod missing;

use std::collections::HashSet;

use self::missing::Missing;
use crate::protocol::Notice;
use crate::{BrowserError, Cause};
use askance_collect::secrets::printable_address;

pub struct Loading {
    main_frame: String,
    /// The id and URL of the request for the main document, until it has failed.
    document: Option<(String, String)>,
    requests: HashSet<String>,
    /// Of the page in the tab now.
    pub missing: Missing,
    /// True until the page's `load` event.
    pub is_loading: bool,
    /// True while the browser warns of a certificate, and offers to ignore it.
    pub is_untrusted: bool,
}

impl Loading {
    pub fn new(main_frame: &str) -> Self {
        let main_frame = main_frame.to_owned();
        Self {
            main_frame,
            document: None,
            requests: HashSet::new(),
            missing: Missing::default(),
            is_loading: false,
            is_untrusted: false,
        }
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    /// The address of the last request for the main document, after any redirects.
    pub fn document_url(&self) -> Option<&str> {
        self.document.as_ref().map(|(_, url)| url.as_str())
    }

    /// Gives one error for a main document that fails; none for the page's pictures or frames.
    pub fn follow(&mut self, notice: &Notice) -> Option<BrowserError> {
        let is_main_document = matches!(notice, Notice::RequestSent { frame_id, r#type, .. }
            if r#type.as_deref() == Some("Document") && frame_id.as_ref() == Some(&self.main_frame));
        if !is_main_document {
            self.missing.follow(notice);
        }
        match notice {
            Notice::StartedLoading { frame_id } if *frame_id == self.main_frame => {
                self.is_loading = true;
            }
            Notice::StoppedLoading { frame_id } if *frame_id == self.main_frame => {
                self.is_loading = false;
            }
            Notice::Navigated { frame } if frame.id == self.main_frame => {
                self.is_untrusted &= frame.unreachable_url.is_some();
                self.missing = Missing::default();
            }
            Notice::RequestSent { request_id, r#type, request, .. } => {
                if r#type.as_deref() != Some("Document") {
                    self.requests.insert(request_id.clone());
                } else if is_main_document {
                    self.requests.clear();
                    self.document = Some((request_id.clone(), request.url.clone()));
                }
            }
            Notice::Response { request_id, response } if response.status >= 400 => {
                return self.fail(request_id, |_| Cause::Http(response.status));
            }
            Notice::RequestFinished { request_id } => {
                self.requests.remove(request_id);
            }
            Notice::RequestFailed { request_id, error_text, canceled } => {
                self.requests.remove(request_id);
                if !canceled {
                    return self.fail(request_id, |url| Cause::of_network(error_text, url));
                }
            }
            _ => {}
        }
        None
    }

    fn fail(
        &mut self,
        request_id: &str,
        cause: impl FnOnce(&str) -> Cause,
    ) -> Option<BrowserError> {
        let (_, url) = self.document.take_if(|(id, _)| id == request_id)?;
        let cause = cause(&url);
        self.is_untrusted = matches!(cause, Cause::Certificate(_));
        Some(cause.at(printable_address(&url)))
    }
}
