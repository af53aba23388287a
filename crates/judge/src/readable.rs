//! Whether a target's letters can be identified.

use askance_cpu::Letter;
use askance_model::geometry::Eye;
use askance_model::plan::FieldsPlan;
use askance_model::units::Rect;
use askance_model::verdicts::{LIMIT, WORD};

/// The letters in a target, line by line. There is at least one.
#[derive(Clone)]
pub struct Text {
    lines: Vec<Vec<Letter>>,
}

pub fn legibility(letter: &Letter, plan: &FieldsPlan, eye: &Eye) -> f64 {
    let standing = letter.standing(eye);
    if standing.clear() == 0.0 {
        0.0
    } else {
        (standing.clear() * letter.strong_enough(plan, &standing)).into()
    }
}

impl Text {
    /// Beside a word, a lone mark is an icon or a dot, and reading it is not reading the target.
    pub fn new(mut lines: Vec<Vec<Letter>>) -> Option<Self> {
        let longest = lines.iter().map(Vec::len).max().filter(|&longest| longest > 0)?;
        lines.retain(|line| line.len() >= longest.min(2));
        Some(Self { lines })
    }

    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.lines.iter().flatten()
    }

    /// Every word-sized run of letters.
    pub fn runs(&self) -> impl Iterator<Item = &[Letter]> {
        self.lines.iter().flat_map(|line| line.windows(WORD.min(line.len())))
    }

    /// The legibility of the worst letter in the best run, and the share of all letters that are legible.
    pub fn read(&self, plan: &FieldsPlan, eye: &Eye) -> [f64; 2] {
        let (mut best, mut legible) = (0.0, 0);
        for line in &self.lines {
            let each: Vec<_> = line.iter().map(|letter| legibility(letter, plan, eye)).collect();
            let worst = |run: &[f64]| run.iter().copied().fold(1.0, f64::min);
            best = each.windows(WORD.min(line.len())).map(worst).fold(best, f64::max);
            legible += each.iter().filter(|&&value| value >= LIMIT).count();
        }
        [best, legible as f64 / self.letters().count() as f64]
    }

    /// Whether [`read`](Self::read) would give at least `least`. Most letters need no look.
    pub fn reaches(&self, plan: &FieldsPlan, eye: &Eye, least: f64) -> bool {
        self.lines.iter().any(|line| {
            let (length, mut start) = (WORD.min(line.len()), 0);
            while let Some(run) = line.get(start..start + length) {
                match run.iter().rposition(|letter| legibility(letter, plan, eye) < least) {
                    Some(failed) => start += failed + 1,
                    None => return true,
                }
            }
            false
        })
    }

    pub fn changed(&self, change: impl Fn(&Letter) -> Letter) -> Self {
        Self { lines: self.lines.iter().map(|line| line.iter().map(&change).collect()).collect() }
    }
}

pub fn middle(run: &[Letter]) -> [f64; 2] {
    run.iter().map(Letter::rect).reduce(Rect::joined).unwrap_or_default().centre()
}
