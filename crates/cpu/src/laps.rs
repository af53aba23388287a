//! How long each stage of the last step took.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// More than any step has, so that noting a lap allocates nothing.
const MOST_LAPS: usize = 16;

/// When each stage ended, after when the step began.
pub struct Laps(Mutex<Vec<(&'static str, Instant)>>);

impl Laps {
    pub fn new() -> Self {
        Self(Mutex::new(Vec::with_capacity(MOST_LAPS)))
    }

    pub fn restart(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        self.end("");
    }

    pub fn end(&self, stage: &'static str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((stage, Instant::now()));
    }

    pub fn milliseconds(&self) -> Vec<(&'static str, f64)> {
        let ends = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        ends.windows(2)
            .map(|pair| (pair[1].0, (pair[1].1 - pair[0].1).as_secs_f64() * 1000.0))
            .collect()
    }
}
