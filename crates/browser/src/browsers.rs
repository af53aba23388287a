//! Browsers that many pages share, each page in a context of its own.

use std::fmt;
use std::sync::{Arc, Mutex};

use crate::connection::Browser;
use crate::{Address, Cause, Options, lock};

/// A browser with no tab of its own, whose windows all keep drawing whichever is in front.
const SHARED_FLAGS: [&str; 4] = [
    "--no-startup-window",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
];

/// With so many running, those that have no page are ended before another starts.
const MOST_KEPT: usize = 4;

/// What holds for a whole browser: its flags, which give the screen's density, and the password that answers an origin's challenges.
type Kind = (Vec<String>, Option<(String, [String; 2])>);

/// Each is started when it is first needed, and again if it has crashed. They end when this and their pages are dropped.
#[derive(Default)]
pub struct Browsers(Mutex<Vec<(Kind, Arc<Browser>)>>);

impl Browsers {
    /// The one that a page at `address` shares, if it needs these `flags`.
    pub(crate) fn get(
        &self,
        address: &Address,
        flags: &[String],
        options: &Options,
    ) -> Result<Arc<Browser>, Cause> {
        let flags = flags.iter().cloned().chain(SHARED_FLAGS.map(String::from)).collect();
        let (kind, mut running) = ((flags, address.login()), lock(&self.0));
        running.retain(|(_, browser)| !browser.has_ended());
        if let Some((_, browser)) = running.iter().find(|(its_kind, _)| *its_kind == kind) {
            return Ok(browser.clone());
        }
        if running.len() >= MOST_KEPT {
            running.retain(|(_, browser)| Arc::strong_count(browser) > 1);
        }
        let browser = Arc::new(Browser::start(options, &kind.0, None)?);
        running.push((kind, browser.clone()));
        Ok(browser)
    }
}

impl fmt::Debug for Browsers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Browsers")
    }
}
