//! What the rules about changes share: each observer in front of the screen, and where their eye is taken to be.

use askance_engine::{Layout, Picture, Settings};
use askance_judge::{Change, ChangeVerdict, Difference, Watcher};
use askance_model::changes::NOTICED;
use askance_model::observer::Sight;
use askance_model::wcag::contrast_ratio;
use askance_scene::interaction::Patch;
use askance_scene::inventory::Identity;

use crate::Case;
use crate::audience::Member;
use crate::colours::{BLACK, Colour, WHITE};

/// Why something is undecided if the judge refuses it.
pub const UNMEASURED: &str = "there was not enough memory to measure its change";

/// One observer in front of the screen.
pub struct Onlooker<'a> {
    pub member: &'a Member,
    watcher: Watcher,
}

/// Each observer, from `typical`. None if there is no screen, or it cannot be judged.
pub fn onlookers<'a>(case: &Case<'a>) -> Option<Vec<Onlooker<'a>>> {
    let size = case.inventory.screens.first()?.sides().map(|side| side.round() as usize);
    let onlooker = |member: &'a Member| {
        let mut settings = Settings::default();
        (settings.viewing, settings.observer) = (case.audience.viewing, member.observer.clone());
        Some(Onlooker { member, watcher: Watcher::new(size, &settings).ok()? })
    };
    case.audience.members.iter().map(onlooker).collect()
}

pub fn difference(
    Patch { corner, size: [width, height], without, with }: &Patch,
) -> Option<Difference> {
    let [without, with] =
        [without, with].map(|it| Picture::new(it, *width, *height, Layout::Rgba).ok());
    Some(Difference::new(&without?, &with?).ok()?.placed(*corner))
}

impl Onlooker<'_> {
    pub fn change(&self, difference: &Difference) -> Option<Change> {
        self.watcher.change(difference, None).ok()?
    }

    /// A screen magnifier follows the focus.
    pub fn follows_focus(&self) -> bool {
        self.member.observer.magnification().is_some()
    }

    pub fn has_field_loss(&self) -> bool {
        !self.member.observer.field().is_whole() && !self.follows_focus()
    }

    pub fn has_in_view(&self, gaze: [f64; 2], point: [f64; 2]) -> bool {
        self.watcher.has_in_view(gaze, point)
    }

    /// From where they have a change that they search for. They start at `gaze`, and go on until it is well within their view.
    pub fn searching(&self, change: &Change, gaze: [f64; 2]) -> Option<ChangeVerdict> {
        let end = change.nearest(gaze);
        let at = |share: f64| towards(end, gaze, share * distance(end, gaze));
        let mut shares = (0..6).map(|halvings| 1.0 / f64::from(1 << halvings));
        let share = shares.find(|share| self.has_in_view(at(1.5 * share), end));
        change.verdict(share.map_or(end, at)).ok()
    }
}

pub fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}

/// The point that lies so many `pixels` from one towards another. If they are the same, it lies to the right.
pub fn towards(from: [f64; 2], to: [f64; 2], pixels: f64) -> [f64; 2] {
    match distance(from, to) {
        0.0 => [from[0] + pixels, from[1]],
        whole => [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * pixels / whole),
    }
}

/// Such as "only 60% of the strength that it needs to catch the eye".
pub fn shortfall(times_threshold: f64) -> String {
    format!(
        "only {}% of the strength that it needs to catch the eye",
        (100.0 * times_threshold / NOTICED).floor()
    )
}

/// Black or white, whichever shows better on a colour.
pub fn starkest_on(backdrop: Colour) -> Colour {
    if contrast_ratio([BLACK, backdrop]) >= contrast_ratio([WHITE, backdrop]) {
        BLACK
    } else {
        WHITE
    }
}

/// An element in a sentence: the start of its words, or else its selector.
pub fn called(Identity { selector, text, .. }: &Identity) -> String {
    const LONGEST: usize = 30;
    match text.char_indices().nth(LONGEST) {
        _ if selector == "body" => "the page".into(),
        _ if text.is_empty() => format!("`{selector}`"),
        Some((end, _)) => format!("“{}…”", text[..end].trim_end()),
        None => format!("“{text}”"),
    }
}
