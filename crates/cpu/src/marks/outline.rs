//! Walking round a connected piece of one side.

use askance_model::marks::{MOST_STEPS, OPEN_STEPS};
use askance_model::plan::MarksPlan;

use super::sides::Sides;

pub struct Outline {
    /// 0 for a dark piece, 1 for a light one.
    pub side: usize,
    pub corner: [i32; 2],
    pub size: [i32; 2],
    /// In sides of pixels.
    pub length: u32,
    /// In pixels, holes included.
    pub area: i32,
    /// Twice the sum, over that area, of the distance below the top.
    pub moment: i32,
}

/// The pixels of a word that may be the first of a piece: none touches them above or on the left.
pub fn starts(sides: &Sides, side: usize, column: i32, y: i32) -> u32 {
    let word = |across: i32, down: i32| sides.word(column + across, y + down)[side];
    let (own, above) = (word(0, 0), word(0, -1));
    if own & !above == 0 {
        return 0;
    }
    let before = (own | above) << 1 | (word(-1, 0) | word(-1, -1)) >> 31;
    own & !(before | above | above >> 1 | word(1, -1) << 31)
}

/// Walks along the edges of pixels from the top left corner of `start`, with the piece on the left
/// hand. None if `start` is not the piece's first pixel, or the piece is open or too large.
pub fn trace(sides: &Sides, plan: &MarksPlan, side: usize, start: [i32; 2]) -> Option<Outline> {
    let ([mut x, mut y], [mut across, mut down]) = (start, [0, 1]);
    let (mut left, mut right, mut bottom) = (x, x, y);
    let (mut area, mut moment, mut open) = (0, 0, 0);
    for length in 1..=MOST_STEPS as u32 {
        (x, y) = (x + across, y + down);
        let depth = y - start[1];
        (area, moment) = (area + across * depth, moment + across * depth * depth);
        (left, right, bottom) = (left.min(x), right.max(x), bottom.max(y));
        if [x, y] == start {
            let size = [right - left, bottom - y];
            return Some(Outline { side, corner: [left, y], size, length, area, moment });
        }
        let is_earlier = depth < 0 || (depth == 0 && x < start[0]);
        if is_earlier || depth > plan.tallest || right - left > plan.widest {
            return None;
        }
        // The pixel at this corner, a half step `ahead` and a half step to the `left`.
        let pixel = |ahead: i32, left: i32| {
            [
                x + ((ahead * across + left * down - 1) >> 1),
                y + ((ahead * down - left * across - 1) >> 1),
            ]
        };
        open += u32::from(!sides.holds(1 - side, pixel(-1, -1)));
        if open > OPEN_STEPS[0] + length / OPEN_STEPS[1] {
            return None;
        }
        // To the right, straight on or to the left: 1, 0 or -1. A branch here could not be predicted.
        let (on_right, on_left) = (sides.holds(side, pixel(1, -1)), sides.holds(side, pixel(1, 1)));
        let turn = i32::from(on_right) - i32::from(!on_right & !on_left);
        let straight = 1 - (turn & 1);
        (across, down) = (straight * across - turn * down, straight * down + turn * across);
    }
    None
}
