//! When a change on the screen is noticed, and how long a message takes to read. Constants without a source are our choices.

use crate::units::Degrees;

/// A change draws the eye from this many times the contrast at which it can just be seen.
pub const NOTICED: f64 = 2.0;

/// Advice aims at this many times, so that it still holds when the change is drawn afresh.
pub const ADVISED: f64 = 2.5;

/// A change is a contrast against the mean luminance, before and after, within this distance across and down.
pub const SURROUND: Degrees = Degrees(0.25);

/// Light from the room, as a share of white, which is added to that luminance. It is WCAG 2's figure.
pub const FLARE: f32 = 0.05;

/// Pixels that differ by less than this, of 255, are the same.
pub const LEAST_STEP: u8 = 3;

/// Changes are separate if a cell of this side lies between them.
pub const CELL: Degrees = Degrees(0.5);

/// If this share of the cells have a step of this much, of 255, then no one change draws the eye (Rensink et al. 1997).
pub const WIDESPREAD: (f64, u8) = (1.0 / 3.0, 24);

/// Someone who searches a screen is taken to bring their gaze this near to each part of it.
pub const SEARCH: Degrees = Degrees(10.0);

/// In seconds: the time to turn to a message, and for each of its words. That is 200 words a minute, which is near the slow end of
/// adults' silent reading (Brysbaert 2019).
pub const READING_S: [f64; 2] = [0.5, 0.3];

/// No message is asked to stay for longer than this, in seconds.
pub const LONGEST_READING_S: f64 = 10.0;

/// How many seconds a message of so many words must stay.
pub fn reading_time_s(words: usize) -> f64 {
    (READING_S[0] + READING_S[1] * words as f64).min(LONGEST_READING_S)
}
