//! What an audit finds. As JSON it is part of the format of `askance audit --json`; see `docs/audit.md`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Feedback, Known, PathStop};

/// All that the rules say of one input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdicts {
    /// How many elements each rule decided. A rule that is off is left out.
    pub checked: BTreeMap<String, usize>,
    /// One for each element and rule, from the worst, but for those that are `known` or `ignored`. Those with one cause stand together.
    pub findings: Vec<Problem>,
    /// The findings that the baseline has. They fail nothing.
    #[serde(default)]
    pub known: Vec<Problem>,
    /// The baseline's findings that are gone.
    #[serde(default)]
    pub mended: Vec<Known>,
    /// The findings that an ignore covers. They fail nothing.
    #[serde(default)]
    pub ignored: Vec<Problem>,
    /// What a rule should have decided, and could not.
    pub undecided: Vec<Undecided>,
    /// How many things are disabled, hidden on purpose, or kept for screen readers.
    pub exempt: usize,
    /// One for each observer with low vision.
    pub zoom: Vec<ZoomNeeded>,
    /// The stops of the Tab key, in order.
    pub tab_path: Vec<PathStop>,
    /// What followed each click, fill and key.
    pub feedback: Vec<Feedback>,
    /// What an updated baseline is to hold: all but the ignored findings, and those of its own that could not be judged.
    #[serde(skip)]
    pub next_baseline: Vec<Known>,
    /// The indices of the ignores that covered anything.
    #[serde(skip)]
    pub used_ignores: BTreeSet<usize>,
}

/// How much a finding matters.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It fails the audit.
    #[default]
    Error,
    /// It is reported, and fails nothing.
    Warning,
}

/// What one rule finds wrong with one element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The rule's name.
    pub rule: String,
    /// Whether it fails the audit.
    pub level: Level,
    /// A CSS selector that finds the element alone in its document. In a picture it is a box, such as `24,16,90x34`.
    pub selector: String,
    /// The selector of the frame that holds the element, if one does.
    pub frame: Option<String>,
    /// The start of the element's words, or else its label.
    pub text: String,
    /// Left, top, width and height in the whole page, in the picture's pixels.
    #[serde(rename = "box")]
    pub rect: [i64; 4],
    /// The names of those who are affected.
    pub observers: Vec<String>,
    /// What is wrong, in a few words.
    pub title: String,
    /// What was measured, and what is needed.
    pub message: String,
    /// What to change.
    pub fix: String,
    /// That change as CSS declarations for the element, if it can be made there.
    pub css: Option<String>,
    /// The figure in the message: a contrast ratio, a height in CSS pixels, steps of colour, multiples of a threshold, or seconds.
    pub measured: f64,
    /// The least that would pass, in the same unit.
    pub needed: f64,
    /// The two colours that are too alike, such as `#999999` and `#ffffff`. There are none for a finding about size.
    pub colours: Vec<String>,
    /// The colour that the fix names in place of the first of those.
    pub suggested_colour: Option<String>,
    /// Findings with one cause have one number. They count from 1, in order.
    pub cause: usize,
    /// The index of the screen that shows its worst part, and that part's box in the whole page.
    #[serde(skip)]
    pub worst_part: (usize, [i64; 4]),
    /// What to show of a finding about a change.
    #[serde(skip)]
    pub moment: Option<Moment>,
}

/// The screen before and after a change. Places are on the screen, in the picture's pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// None for the first stop of the Tab key.
    pub before: Option<Shown>,
    /// With the change.
    pub after: Shown,
    /// Where the eye was, if that is known.
    pub eye: Option<[f64; 2]>,
    /// The gaze that it was judged from. It is nearer than `eye` where people are taken to search.
    pub judged_from: Option<[f64; 2]>,
    /// The box of what should have been noticed. It may lie outside the screen.
    pub subject: [i64; 4],
}

/// One picture of a page, by indices into its inventory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shown {
    /// The screen.
    pub screen: usize,
    /// The stop of the Tab key whose indicator is put on it.
    pub focused: Option<usize>,
}

/// An element that a rule could not decide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Undecided {
    /// The rule's name.
    pub rule: String,
    /// As in a [`Problem`].
    pub selector: String,
    /// As in a [`Problem`].
    pub frame: Option<String>,
    /// As in a [`Problem`].
    pub text: String,
    /// The reason, as a clause.
    pub why: String,
}

/// The browser's zoom from which an observer with low vision reads a page at full speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ZoomNeeded {
    /// Their name.
    pub observer: String,
    /// In percent, for nine words in ten.
    pub most_text: u32,
    /// In percent, for the smallest print too.
    pub all_text: u32,
}

impl Verdicts {
    /// Whether no finding is an error.
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|it| it.level != Level::Error)
    }

    /// Whether there was something to judge, and none of it could be.
    pub fn is_undecided(&self) -> bool {
        !self.undecided.is_empty() && self.checked.values().all(|&count| count == 0)
    }

    /// The findings of each cause, from the worst.
    pub fn causes(&self) -> impl Iterator<Item = &[Problem]> {
        self.findings.chunk_by(|first, second| first.cause == second.cause)
    }
}
