//! Verdicts on a *target*, a box of the picture: whether it is visible, readable, and stands out.
//!
//! The first two are read from the model's thresholds and crowding. The third follows Rosenholtz
//! (1999): a thing is found at once if it lies far outside the spread of the others in some feature.
//! Constants without a source are our choices, made on screenshots.

use crate::units::Degrees;

/// Every score is at this at people's limit.
pub const LIMIT: f64 = 0.5;

/// Advice aims at this score, so that it still holds when the target is drawn afresh.
pub const ADVISED: f64 = 0.65;

/// From how many times its limit a quantity is, to a score.
pub fn score(times_limit: f64) -> f64 {
    1.0 - 1.0 / (1.0 + times_limit * times_limit)
}

/// A target's *ground* is the median colour of the line this many pixels outside its box.
pub const GROUND_MARGIN: usize = 2;

/// The ground is *plain* if half of that line is within this share of the target's greatest step from it.
pub const PLAIN_GROUND: f32 = 0.15;

/// A target's *extent* holds the pixels that have this share of its greatest step.
pub const EXTENT_STEP: f32 = 0.1;

/// A target's contrast is judged in parts of this side, and in no more than so many each way.
pub const PART: Degrees = Degrees(1.0);
pub const MOST_PARTS: usize = 12;

/// Reach is measured in this many directions.
pub const DIRECTIONS: usize = 24;

/// A target is readable if so many neighbouring letters are, or all of a shorter line.
pub const WORD: usize = 4;

/// Two marks are in one line if they share this much of the shorter's rows, the gap between them is
/// within this share of the taller's height, and that is at most so many times the other's.
pub const LINE_OVERLAP: f64 = 0.5;
pub const LINE_GAP: f64 = 1.3;
pub const LINE_HEIGHTS: f64 = 2.3;

/// A mark under this share of its line's median height is a dot or an accent.
pub const LEAST_LETTER: f64 = 0.6;

/// Letters too tall to be marks are sought this many levels up, and count in a line of at least so many.
pub const GIANT_LEVELS: usize = 2;
pub const GIANT_LINE: usize = 3;

/// A lone mark that is shorter than this is a speck, and no element.
pub const LEAST_SYMBOL: Degrees = Degrees(0.2);

/// Two lines are in one block if the gap between them is within this share of the taller's height, and
/// the one's letters are at most so many times as tall as the other's.
pub const BLOCK_GAP: f64 = 0.9;
pub const BLOCK_HEIGHTS: f64 = 1.3;

/// A thing that holds one block, and is at most so many times as tall, is its button or field.
pub const BUTTON_HEIGHTS: f64 = 4.5;

/// A thing without letters is a rival for the eye if both its sides are this long, and it fills this
/// share of its box.
pub const LEAST_RIVAL: Degrees = Degrees(0.35);
pub const RIVAL_FILL: f32 = 0.1;

/// A pixel is *flat* if the next ones across and down are within this of it, in Oklab.
pub const FLAT: f32 = 0.008;

/// Flat areas as large as a square of one of these sides are ground, and all else is *things*. A target
/// takes the first that is so many times its own area, so that others of its size are things too.
pub const GROUND_SIDES: [Degrees; 3] = [Degrees(2.0), Degrees(5.0), Degrees(12.0)];
pub const GROUND_OVER_TARGET: f64 = 3.0;

/// A pixel is part of a thing if it is this far from its ground, in Oklab. JPEG's ripples are less.
pub const INK: f32 = 0.03;

/// A thing counts by half at this distance from the target, and not at all so far above or below it.
pub const NEAR: Degrees = Degrees(6.0);
pub const IN_VIEW: Degrees = Degrees(20.0);

/// The least differences that make a thing pop out among identical others: of colour and of lightness
/// in Oklab; of orientation on the circle of doubled angles, 15° for a bar five times as long as it is wide;
/// of size in octaves.
pub const COLOUR_STEP: f32 = 0.05;
pub const LIGHTNESS_STEP: f32 = 0.12;
pub const ORIENTATION_STEP: f32 = 0.35;
pub const SIZE_STEP: f32 = 0.4;

/// Among varied others, it must lie this many standard deviations from their mean.
pub const DEVIATIONS: f32 = 2.0;

/// A difference counts by this share if the target has less of the feature than the rest: it is paler,
/// greyer or smaller. Search is slower that way round (Treisman & Gormican 1988).
pub const LESSER: f32 = 0.6;

/// Another thing is a *look-alike* in a feature `[wholly within, not at all beyond]` these shares of its step.
pub const ALIKE: [f64; 2] = [0.5, 1.0];

/// With look-alikes of this many times its own area, a target is one of many.
pub const MOST_ALIKE: f64 = 1.5;

/// Orientation and size are told by detail of at least this many cycles over a thing's length.
pub const SHAPE_CYCLES: f64 = 0.7;
