//! The desktop's dialogs for choosing a file, which a Linux desktop may lack.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rfd::FileHandle;

/// The library gives the same answer for a dialog that was cancelled as for one that never appeared, but
/// nobody cancels this soon.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

pub const MISSING: &str = "no file dialog appeared; install zenity or a desktop portal to have one";

pub enum Choice {
    File(PathBuf),
    Cancelled,
    NoDialog,
}

/// Call it on the window's thread, as macOS needs, and what it gives on another.
pub fn choice<D: Future<Output = Option<FileHandle>>>(dialog: D) -> impl FnOnce() -> Choice {
    move || {
        let start = Instant::now();
        match pollster::block_on(dialog) {
            Some(file) => Choice::File(file.path().into()),
            None if cfg!(target_os = "linux") && start.elapsed() < QUICKEST_CANCEL => {
                Choice::NoDialog
            }
            None => Choice::Cancelled,
        }
    }
}
