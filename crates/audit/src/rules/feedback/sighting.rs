//! What each observer has of one message.

use askance_judge::Change;
use askance_model::changes::{NOTICED, SEARCH, reading_time_s};
use askance_scene::interaction::{Action, Message, Patch};

use crate::changes::{Onlooker, difference, distance, towards};
use crate::colours::rounded_down;
use crate::{Case, MessageSeen, SeenBy};

/// The ways in which a message is missed, from the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// It is off the screen, or covered.
    Hidden,
    Brief,
    OutOfView,
    Faint,
}

pub struct Sighting<'a> {
    pub message: &'a Message,
    /// Where the eye is, and the gaze from which the message's strength is judged.
    pub eye: [f64; 2],
    pub judged_from: [f64; 2],
    /// From the eye to its nearest edge, in the picture's pixels.
    pub distance: f64,
    /// Whether the page has scrolled, so that people search it.
    has_scrolled: bool,
    /// One for each observer. There are none if it was hidden, or went before it could be pictured.
    pub seen: Vec<Seen>,
}

pub struct Seen {
    pub is_in_view: bool,
    pub times_threshold: f64,
    changes: Vec<Change>,
}

impl<'a> Sighting<'a> {
    pub fn new(
        message: &'a Message,
        action: &Action,
        onlookers: &[Onlooker],
        case: &Case,
    ) -> Option<Self> {
        let eye = action.gaze.unwrap_or(case.inventory.screens[0].sides().map(|side| side / 2.0));
        let (edge, search) = (message.place.nearest_to(eye), SEARCH.0 * case.audience.ppd);
        let is_sought =
            (action.has_scrolled || action.gaze.is_none()) && distance(eye, edge) > search;
        let mut sighting = Self {
            message,
            eye,
            judged_from: if is_sought { towards(edge, eye, search) } else { eye },
            distance: distance(eye, edge),
            has_scrolled: action.has_scrolled,
            seen: Vec::new(),
        };
        if let Some(patches) = message.patches.as_ref().filter(|_| message.obstacle.is_none()) {
            sighting.seen =
                onlookers.iter().map(|it| sighting.seen_by(it, patches)).collect::<Option<_>>()?;
        }
        Some(sighting)
    }

    /// If the message showed as these `patches`.
    pub fn seen_by(&self, onlooker: &Onlooker, patches: &[Patch]) -> Option<Seen> {
        let changes: Vec<_> =
            patches.iter().map(|it| onlooker.change(&difference(it)?)).collect::<Option<_>>()?;
        let edge = self.message.place.nearest_to(self.eye);
        let is_followed = onlooker.follows_focus() && self.message.has_focus;
        let mut seen = Seen {
            is_in_view: changes.is_empty() && onlooker.has_in_view(self.eye, edge),
            times_threshold: 0.0,
            changes,
        };
        for change in &seen.changes {
            let from_eye = change.verdict(self.eye).ok()?;
            let verdict = match is_followed {
                true => change.verdict(change.nearest(self.eye)).ok()?,
                false if self.has_scrolled && !onlooker.follows_focus() => {
                    onlooker.searching(change, self.judged_from)?
                }
                false if from_eye.in_view && self.judged_from != self.eye => {
                    change.verdict(self.judged_from).ok()?
                }
                false => from_eye,
            };
            seen.is_in_view |= verdict.in_view;
            seen.times_threshold = seen.times_threshold.max(verdict.times_threshold);
        }
        Some(seen)
    }

    pub fn needs_s(&self) -> f64 {
        reading_time_s(self.message.words)
    }

    /// Those that it has for the observer at an index.
    pub fn flaws(&self, observer: usize) -> Vec<Flaw> {
        let of_place = match self.seen.get(observer) {
            _ if self.message.obstacle.is_some() => Some(Flaw::Hidden),
            Some(seen) if !seen.is_in_view => Some(Flaw::OutOfView),
            Some(seen) if seen.times_threshold < NOTICED => Some(Flaw::Faint),
            _ => None,
        };
        let is_brief = self.message.gone_after_s.is_some_and(|shown| shown < self.needs_s());
        of_place.into_iter().chain(is_brief.then_some(Flaw::Brief)).collect()
    }

    pub fn is_noticed_by(&self, observer: usize) -> bool {
        !self.seen.is_empty() && self.flaws(observer).is_empty()
    }

    /// How many of the picture's pixels may lie between the eye and it. None if it would not be noticed anywhere.
    pub fn noticed_within(&self, observer: usize) -> Option<f64> {
        self.seen.get(observer)?.changes.first()?.noticed_within(self.eye)
    }

    pub fn record(&self, onlookers: &[Onlooker], case: &Case) -> MessageSeen {
        let Message { identity, kind, obstacle, gone_after_s, .. } = self.message;
        let by = |(onlooker, seen): (&Onlooker, &Seen)| SeenBy {
            observer: onlooker.member.name.clone(),
            in_view: seen.is_in_view,
            times_threshold: rounded_down(seen.times_threshold as f32, 2),
        };
        MessageSeen {
            selector: identity.selector.clone(),
            frame: identity.frame.clone(),
            text: identity.text.clone(),
            kind: *kind,
            on_screen: obstacle.is_none(),
            distance_px: (self.distance / case.inventory.scale).round(),
            gone_after_s: gone_after_s.map(|it| rounded_down(it as f32, 1)),
            needs_s: rounded_down(self.needs_s() as f32, 1),
            observers: onlookers.iter().zip(&self.seen).map(by).collect(),
        }
    }
}
