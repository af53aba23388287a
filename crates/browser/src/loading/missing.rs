//! The files that a page asked for and did not get.

use std::collections::{BTreeMap, HashMap};

use crate::protocol::Notice;
use askance_collect::secrets::Secrets;

/// The protocol's types of resource that change how a page looks, each with its name in a warning. Icons,
/// beacons and prefetches do not. The first that is missing is the warning's example.
const KINDS: [(&[&str], &str); 7] = [
    (&["Stylesheet"], "style sheet"),
    (&["Font"], "font"),
    (&["Image"], "picture"),
    (&["Script"], "script"),
    (&["Document"], "frame"),
    (&["Media"], "video"),
    (&["XHR", "Fetch"], "data request"),
];

/// Each file has its index in [`KINDS`].
#[derive(Default)]
pub struct Missing {
    /// By the request's id.
    loading: HashMap<String, (usize, String)>,
    /// By address.
    failed: BTreeMap<String, usize>,
}

impl Missing {
    /// Takes the notices of a tab, less those of its main document, and of the tab's frames.
    pub fn follow(&mut self, notice: &Notice) {
        let (request_id, has_failed) = match notice {
            Notice::RequestSent { request_id, r#type: Some(kind), request, .. } => {
                let kind = KINDS.iter().position(|known| known.0.contains(&kind.as_str()));
                self.loading.extend(kind.map(|it| (request_id.clone(), (it, request.url.clone()))));
                return;
            }
            Notice::Response { request_id, response } if response.status >= 400 => {
                (request_id, true)
            }
            Notice::RequestFailed { request_id, canceled, .. } => (request_id, !canceled),
            Notice::RequestFinished { request_id } => (request_id, false),
            _ => return,
        };
        match self.loading.remove(request_id) {
            Some((kind, url)) if has_failed => _ = self.failed.insert(url, kind),
            // A second try may succeed.
            Some((_, url)) if matches!(notice, Notice::RequestFinished { .. }) => {
                self.failed.remove(&url);
            }
            _ => {}
        }
    }

    /// Counts what has failed since the last call.
    pub fn take_warning(&mut self, secrets: &Secrets) -> Option<String> {
        let failed = std::mem::take(&mut self.failed);
        let (example, _) = failed.iter().min_by_key(|(_, kind)| **kind)?;
        let counts = KINDS.iter().enumerate().filter_map(|(kind, (_, name))| {
            let count = failed.values().filter(|it| **it == kind).count();
            (count > 0).then(|| format!("{count} {name}{}", if count == 1 { "" } else { "s" }))
        });
        Some(format!(
            "{} of its files failed to load ({}), such as {}, so it may not look as it should; check that the browser can reach them",
            failed.len(),
            counts.collect::<Vec<_>>().join(", "),
            secrets.address(example)
        ))
    }
}
