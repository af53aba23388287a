//! What a check of a change finds. As JSON it is the format of `askance check --then --json`; see `docs/check.md`.

use serde::{Deserialize, Serialize};

use crate::Answer;
use crate::jobs::{Demand, Rule, Ruling, Viewed};
use crate::text::counted;

pub const FORMAT: u32 = 1;

/// What one observer has of the changes between two pictures. Places are in the pictures' pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangeFindings {
    /// The version of this layout.
    pub format: u32,
    /// [`MODEL_VERSION`](crate::MODEL_VERSION).
    pub model: u32,
    /// The name of the picture before.
    pub input: String,
    /// The name of the picture after.
    pub then: String,
    /// Width and height.
    pub size: [u32; 2],
    /// How they were taken to be viewed.
    pub geometry: Viewed,
    /// Whose eyes are modelled.
    pub observer: String,
    /// Whether so much changed that no one part draws the eye. A target is then noticed only if it stands out.
    pub widespread: bool,
    /// The targets in the order given, or else each separate change from the top. It is empty if the pictures are the same.
    pub changes: Vec<Changed>,
    /// In the order given.
    pub rules: Vec<Ruling>,
    /// Whether every rule holds.
    pub passed: bool,
}

/// One change, or one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changed {
    /// The name that was given, or else its box.
    pub name: String,
    /// Left, top, width and height.
    #[serde(rename = "box")]
    pub rect: [i64; 4],
    /// One for each gaze.
    pub from: Vec<ChangeFrom>,
}

/// A change's [`ChangeVerdict`](crate::ChangeVerdict) from one gaze. It has no scores if nothing changed there, or too much did elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangeFrom {
    /// x and y.
    pub gaze: [f64; 2],
    /// Whether it is noticed.
    pub answer: Answer,
    /// [`ChangeVerdict::distance_deg`](crate::ChangeVerdict::distance_deg).
    pub distance_deg: Option<f64>,
    /// [`ChangeVerdict::in_view`](crate::ChangeVerdict::in_view).
    pub in_view: Option<bool>,
    /// [`ChangeVerdict::times_threshold`](crate::ChangeVerdict::times_threshold).
    pub times_threshold: Option<f64>,
    /// [`ChangeVerdict::noticed`](crate::ChangeVerdict::noticed).
    pub noticed: Option<f64>,
    /// If it is missed, [how near it must be](crate::Change::noticed_within).
    pub within_px: Option<f64>,
    /// All this in words, with what to change.
    pub text: String,
}

impl Changed {
    /// The index of the first gaze from which it is not known to be noticed.
    pub fn missed_from(&self) -> Option<usize> {
        self.from.iter().position(|it| it.answer != Answer::Yes)
    }
}

pub fn ruling(rule: &Rule, changes: &[Changed]) -> Ruling {
    let mut ruling = Ruling { rule: rule.typed.clone(), ..Ruling::default() };
    let answer = |from: &ChangeFrom| match from.times_threshold {
        Some(1.0..) if rule.demand != Demand::Noticed => Answer::Yes,
        _ => from.answer.clone(),
    };
    for (index, change) in changes.iter().enumerate().filter(|it| rule.is_for(&it.1.name)) {
        let answers: Vec<_> = change.from.iter().map(answer).collect();
        ruling.counts = ruling.counts.with(&answers);
        for gaze in (0..answers.len()).filter(|&it| answers[it] != Answer::Yes) {
            let ChangeFrom { gaze: [x, y], text, .. } = &change.from[gaze];
            ruling.failures.push(format!("{}, looking at {x:.0},{y:.0}. {text}", change.name));
            ruling.failing.push([index, gaze]);
        }
    }
    if changes.is_empty() {
        ruling
            .failures
            .push("The two pictures are the same, so there is nothing to notice.".into());
    }
    Ruling { passed: ruling.failures.is_empty(), ..ruling }
}

pub fn headline(all: &[ChangeFindings]) -> String {
    let count = all.first().map_or(0, |it| it.changes.len());
    let is_missed = |index: &usize| all.iter().any(|it| it.changes[*index].missed_from().is_some());
    let found = match (0..count).filter(is_missed).count() {
        _ if count == 0 => "nothing has changed".into(),
        0 => format!("{} of {} would be noticed", count, counted(count, "change")),
        missed => format!("{missed} of {} may be missed", counted(count, "change")),
    };
    let outcome = match all.iter().all(|it| it.passed) {
        _ if all.iter().all(|it| it.rules.is_empty()) => "No rule was given",
        true => "Passed",
        false => "Failed",
    };
    format!("{outcome}: {found}")
}
