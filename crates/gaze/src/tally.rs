//! Counting what is left out, so that nothing goes without a word.

/// Of a fixation that a format repeats on each of its rows, and that had a position on none.
pub const NEVER_PLACED: &str = "outside the stimulus, or with no position";

/// Each kind of thing, as its singular noun and the reason, with how many there were.
#[derive(Default)]
pub struct Tally(Vec<(Kind, usize)>);

type Kind = (&'static str, &'static str);

impl Tally {
    pub fn add(&mut self, noun: &'static str, reason: &'static str) {
        self.add_many(1, noun, reason);
    }

    pub fn add_many(&mut self, count: usize, noun: &'static str, reason: &'static str) {
        match self.0.iter_mut().find(|entry| entry.0 == (noun, reason)) {
            Some(entry) => entry.1 += count,
            None => self.0.push(((noun, reason), count)),
        }
    }

    /// For one that was counted in advance, and then turned out to be usable.
    pub fn take_back(&mut self, noun: &'static str, reason: &'static str) {
        for entry in self.0.iter_mut().filter(|entry| entry.0 == (noun, reason)) {
            entry.1 = entry.1.saturating_sub(1);
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let some = self.0.iter().filter(|entry| entry.1 > 0);
        some.map(|&((noun, reason), count)| format!("left out {} {reason}", counted(count, noun)))
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
