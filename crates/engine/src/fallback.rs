//! Why `auto` has left its GPU for the CPU.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Shared by a renderer's clones, so that none tries a GPU that has failed.
#[derive(Default)]
pub struct Fallback {
    cause: OnceLock<String>,
    is_told: AtomicBool,
}

impl Fallback {
    /// `message` is that of an [`Error::Gpu`](crate::Error::Gpu), whose remedy is now being taken.
    pub fn begin(&self, message: &str) {
        self.cause
            .get_or_init(|| message.rsplit_once("; ").map_or(message, |parts| parts.0).into());
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }

    /// The cause, to the first who asks.
    pub fn news(&self) -> Option<&str> {
        self.cause().filter(|_| !self.is_told.swap(true, Relaxed))
    }
}
