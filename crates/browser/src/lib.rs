//! Web pages as pictures, from the user's Chrome, Chromium or Edge. Knows nothing of vision.
//!
//! [`capture`] takes one picture; [`Live`] follows a page while someone uses it. Each starts its
//! own headless browser, unless it is given [`Browsers`] to share, and speaks the DevTools protocol to it over a private pipe.

mod address;
mod browsers;
mod capture;
mod connection;
mod emulation;
mod error;
mod fetch;
mod find;
mod frame;
mod keys;
mod live;
mod loading;
mod process;
mod profile;
mod protocol;
mod sandbox;
mod storage;
mod viewport;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use address::Address;
pub use browsers::Browsers;
pub use capture::{Captured, Page, capture, sweep};
pub use emulation::{Emulation, Machine};
pub use error::{BrowserError, Cause};
pub use fetch::fetch;
pub use find::find;
pub use frame::{PageFrame, decode_frame};
pub use live::{Button, Command, DialogKind, Event, Live, Modifiers};
pub use process::close_all;
pub use sandbox::shared_folder;
pub use storage::StorageState;
pub use viewport::Viewport;

#[derive(Clone, Debug)]
pub struct Options {
    /// The browser to run, in place of the one that [`find`] gives.
    pub program: Option<PathBuf>,
    /// How long a page may take to load, or to answer input.
    pub timeout: Duration,
    /// Set from another thread, it stops a [`capture`].
    pub cancelled: Arc<AtomicBool>,
    pub emulation: Emulation,
    /// Cookies and local storage to start with.
    pub storage_state: Option<StorageState>,
    /// Whether a local file is refused, in the tab or a frame, unless it is a page or a picture.
    pub only_pages_and_pictures: bool,
    /// Whether a captured page's tab is kept from going to another origin.
    pub stays_on_origin: bool,
    /// Those that a captured page shares with others. All must have the same `program` and `only_pages_and_pictures`.
    pub browsers: Option<Arc<Browsers>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            program: None,
            timeout: Duration::from_secs(30),
            cancelled: Arc::default(),
            emulation: Emulation::default(),
            storage_state: None,
            only_pages_and_pictures: false,
            stays_on_origin: false,
            browsers: None,
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
