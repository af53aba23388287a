//! The spread of delays, in memory that does not grow with the length of a session.

use std::collections::BTreeMap;

use crate::counted;

const STEPS_PER_MS: f64 = 10.0;

/// How many frames had each delay, in steps. From 100 ms the delays are whole milliseconds.
#[derive(Default)]
pub struct Delays(BTreeMap<u32, usize>);

impl Delays {
    pub fn add(&mut self, delay_ms: f64) {
        let delay_ms = if delay_ms < 100.0 { delay_ms } else { delay_ms.round() };
        *self.0.entry((delay_ms * STEPS_PER_MS).round() as u32).or_default() += 1;
    }

    /// The delay of the frame that has `rank` quicker ones before it.
    fn ranked_ms(&self, rank: usize) -> Option<f64> {
        let mut passed = 0;
        let (&steps, _) = self.0.iter().find(|&(_, frames)| {
            passed += frames;
            passed > rank
        })?;
        Some(f64::from(steps) / STEPS_PER_MS)
    }

    pub fn in_words(&self) -> Option<String> {
        let frames: usize = self.0.values().sum();
        let (median, p99) = (self.ranked_ms(frames / 2)?, self.ranked_ms(frames * 99 / 100)?);
        let frames = counted(frames, "frame");
        Some(format!("delay {median:.1} ms, 99th percentile {p99:.1}, in {frames}"))
    }
}
