//! Whether a step that brought no message changed anything that would not have changed anyway.

use std::time::Duration;

use askance_scene::Bounds;
use askance_scene::interaction::{Message, MessageKind};
use askance_scene::inventory::Identity;
use image::RgbaImage;

use super::ms;
use crate::patches;

/// The first picture is taken so long after the step, and the others so far apart. What the first shows is surely the step's doing.
const PROMPT: Duration = ms(250);
const INTERVAL: Duration = ms(700);

/// A slide show turns again within this time.
const TURN: Duration = ms(6500);

pub struct Pixels {
    /// The window just before the step, and a moment before that.
    pub before: RgbaImage,
    earlier: RgbaImage,
    /// Whether the page was scrolled or used between those pictures and the step, so that they cannot be compared with later ones.
    pub is_stale: bool,
    last_taken: Option<Duration>,
    /// The last picture that differed from `before`, where only the step can have made it differ.
    changed: Option<RgbaImage>,
    /// A change that came late and for no known cause: when, and the window once it was over.
    late: Option<(Duration, Option<RgbaImage>)>,
    /// What has been seen to change again.
    recurring: Vec<Bounds>,
    /// The share of the window that moves by itself, at the least.
    moving_share: f64,
}

impl Pixels {
    pub fn new(earlier: RgbaImage, before: RgbaImage) -> Self {
        Self {
            before,
            earlier,
            is_stale: false,
            last_taken: None,
            changed: None,
            late: None,
            recurring: Vec::new(),
            moving_share: 0.0,
        }
    }

    /// Whether another picture is wanted, so long after the step.
    pub fn is_due(&self, spent: Duration) -> bool {
        !self.is_stale && spent >= self.last_taken.map_or(PROMPT, |last| last + INTERVAL)
    }

    /// `has_cause` says whether the page has been fetching or showing progress, which explains a late change.
    pub fn add(
        &mut self,
        mut image: RgbaImage,
        [unrelated, movers]: &[Vec<Bounds>; 2],
        spent: Duration,
        has_cause: bool,
    ) {
        let is_prompt = self.last_taken.replace(spent).is_none();
        let moving = patches::movement(&self.earlier, &self.before, movers);
        let largest = moving.iter().chain(unrelated).map(|it| it.area()).fold(0.0, f64::max);
        self.moving_share = largest / f64::from(image.width() * image.height());
        for boxes in [&moving, unrelated, &self.recurring] {
            patches::mask(&mut image, &self.before, boxes);
        }
        // What an earlier picture showed may since have turned out to change by itself.
        if let Some(changed) = &mut self.changed {
            patches::mask(changed, &self.before, unrelated);
            if patches::changed(&self.before, changed).is_none() {
                (self.late, self.changed) = (None, None);
            }
        }
        if let Some((_, Some(settled))) = &self.late {
            let again = patches::movement(settled, &image, movers);
            if !again.is_empty() {
                self.recurring.extend(again.into_iter().chain(patches::movement(
                    &self.before,
                    settled,
                    movers,
                )));
                patches::mask(&mut image, &self.before, &self.recurring);
                (self.late, self.changed) = (None, None);
            }
        }
        if patches::changed(&self.before, &image).is_none() {
            return;
        }
        match &mut self.late {
            Some((_, settled)) => drop(settled.get_or_insert_with(|| image.clone())),
            None if is_prompt || has_cause || self.changed.is_some() => {}
            None => self.late = Some((spent, None)),
        }
        self.changed = Some(image);
    }

    pub fn has_changed(&self) -> bool {
        self.changed.is_some()
    }

    /// Whether the change may yet turn out to be a slide show's.
    pub fn is_doubtful(&self, spent: Duration) -> bool {
        self.late.as_ref().is_some_and(|(since, _)| spent < *since + TURN)
    }

    /// Whether so much moves by itself that a change could be hidden in it.
    pub fn is_mostly_moving(&self) -> bool {
        self.moving_share > 0.75
    }

    /// For when something else has answered the step.
    pub fn forget(&mut self) {
        self.changed = None;
    }

    /// The change, under the name of what was `used`. `corner` is where the `screen` lies in the page.
    pub fn as_message(&self, used: &Identity, screen: usize, corner: [f64; 2]) -> Option<Message> {
        let changed = self.changed.as_ref()?;
        let place = Bounds::from(patches::changed(&self.before, changed)?);
        Some(Message {
            identity: Identity { bounds: place.moved(corner), screen, ..used.clone() },
            kind: MessageKind::Picture,
            words: 0,
            place,
            obstacle: None,
            patches: Some(patches::patch(&self.before, changed, [0; 2]).into_iter().collect()),
            gone_after_s: None,
            is_rewritten: true,
            has_focus: false,
        })
    }
}
