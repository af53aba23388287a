//! Whether an outline is that of letters or of an object, and of how many.

use askance_model::marks::*;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Mark;
use super::describe::describe;
use super::network::is_mark;
use super::outline::Outline;
use super::sides::Sides;

/// The marks within one outline.
pub struct Letters {
    /// All of them as one.
    pub whole: Mark,
    /// Across and down.
    count: [i32; 2],
}

impl Letters {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let Self { whole, count } = *self;
        (0..count[0] * count[1]).map(move |letter| {
            if count == [1; 2] {
                return whole;
            }
            let place = [letter % count[0], letter / count[0]];
            let edge =
                |axis: usize, after: i32| whole.sides[axis] * (place[axis] + after) / count[axis];
            let corner = [0, 1].map(|axis| whole.corner[axis] + edge(axis, 0));
            Mark { corner, sides: [0, 1].map(|axis| edge(axis, 1) - edge(axis, 0)), ..whole }
        })
    }
}

/// The nearest whole number to `long / short`, in whole numbers as on the GPU.
fn times_into(long: f32, short: f32) -> i32 {
    let [long, short] = [long, short].map(|length| (256.0 * length) as i32);
    (2 * long + short) / (2 * short)
}

#[simd]
pub fn letters<S: Simd>(simd: S, sides: &Sides, outline: &Outline) -> Option<Letters> {
    let [width, height] = outline.size.map(|side| side as f32);
    let (length, area, round_box) =
        (outline.length as f32, outline.area as f32, 2.0 * (width + height));
    let is_row = outline.side != BOTH_SIDES && width >= ROW_ASPECT * height;
    if is_row && area >= BAR_FILL * (width * height) && length <= BAR_LENGTH * round_box {
        return None;
    }
    let description = describe(simd, sides, outline)?;
    if !is_mark(simd, &description.inputs) {
        return None;
    }
    let (step, is_object) = (description.step / STEP_UNIT as i32, outline.side == BOTH_SIDES);
    let whole =
        Mark { corner: outline.corner, sides: outline.size, step, is_balanced: true, is_object };
    if is_object {
        return Some(Letters { whole, count: [1; 2] });
    }
    let is_column = height >= COLUMN_ASPECT * width && length >= COLUMN_LENGTH * round_box;
    let count = [
        if is_row { times_into(width, LETTER_ASPECT * height) } else { 1 },
        if is_column { times_into(LETTER_ASPECT * height, width) } else { 1 },
    ];
    let is_balanced = outline.off_centre() as f32 <= 2.0 * BALANCE * height * area;
    Some(Letters { whole: Mark { is_balanced, ..whole }, count })
}
