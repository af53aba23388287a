//! The part of a trial that lies within a span of time.

use crate::tally::counted;
use crate::{Fixation, Trial};

#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    samples: usize,
    fixations: usize,
}

impl LeftOut {
    /// Such as `100 samples and 1 fixation`; `None` for nothing.
    pub fn in_words(self) -> Option<String> {
        let some = [(self.samples, "sample"), (self.fixations, "fixation")]
            .into_iter()
            .filter(|kind| kind.0 > 0);
        some.map(|(count, noun)| counted(count, noun))
            .reduce(|first, second| format!("{first} and {second}"))
    }
}

impl std::ops::AddAssign for LeftOut {
    fn add_assign(&mut self, other: Self) {
        (self.samples, self.fixations) =
            (self.samples + other.samples, self.fixations + other.fixations);
    }
}

impl Trial {
    /// Keeps the time from `from_ms` up to `to_ms`, cutting the fixations at those. Times keep their origin.
    pub fn keep(&mut self, [from_ms, to_ms]: [f64; 2]) -> LeftOut {
        let (samples, fixations) = (self.samples.len(), self.fixations.len());
        self.samples.retain(|sample| (from_ms..to_ms).contains(&sample.time_ms));
        self.fixations =
            self.fixations.iter().filter_map(|fixation| fixation.within(from_ms, to_ms)).collect();
        LeftOut {
            samples: samples - self.samples.len(),
            fixations: fixations - self.fixations.len(),
        }
    }
}

impl Fixation {
    /// The part of it within a span, if there is one.
    pub fn within(self, from_ms: f64, to_ms: f64) -> Option<Self> {
        if self.start_ms >= from_ms && self.end_ms() <= to_ms {
            return Some(self);
        }
        let (start_ms, end_ms) = (self.start_ms.max(from_ms), self.end_ms().min(to_ms));
        (end_ms > start_ms).then_some(Self { start_ms, duration_ms: end_ms - start_ms, ..self })
    }
}
