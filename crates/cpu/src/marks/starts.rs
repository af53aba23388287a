//! Where walks round pieces may start.

use askance_model::marks::BOTH_SIDES;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::set_bits;
use super::sides::{Sides, WORD};
use crate::lanes::{LANES, Words};

/// A pixel that may be the first of a piece.
#[derive(Clone, Copy)]
pub struct Start {
    pub pixel: [i32; 2],
    /// The piece's kind; see [`askance_model::marks::FIRST_CORE`].
    pub side: usize,
}

/// Visits the starts in `area`, which is in whole words. Each begins a run that nothing touches from above, as far as its
/// word shows.
#[simd]
pub fn each_within<S: Simd>(simd: S, sides: &Sides, area: Rect, visit: &mut dyn FnMut(Start)) {
    let end = area.right.div_ceil(WORD);
    for y in area.top..area.bottom {
        for column in (area.left / WORD..end).step_by(LANES) {
            let mut both = [Words::splat(simd, 0); 2];
            let mut beside = both;
            for side in 0..=BOTH_SIDES {
                let (own, before) = if side == BOTH_SIDES {
                    (both, beside)
                } else {
                    neighbourhood(simd, sides, side, [column, y])
                };
                if side < 2 {
                    for row in 0..2 {
                        both[row] |= own[row];
                        beside[row] |= before[row];
                    }
                }
                let starts = starts(own, before);
                let words = starts.to_array();
                for lane in set_bits(starts.simd_ne(0).to_bitmask() as u32) {
                    for bit in set_bits(words[lane]).filter(|_| column + lane < end) {
                        visit(Start {
                            pixel: [((column + lane) * WORD + bit) as i32, y as i32],
                            side,
                        });
                    }
                }
            }
        }
    }
}

/// For a vector of words from this column and row on: `[own, above]`, and `[pixels with one of this side before them,
/// pixels with one diagonally above them]`.
#[inline(always)]
fn neighbourhood<S: Simd>(
    simd: S,
    sides: &Sides,
    side: usize,
    [column, y]: [usize; 2],
) -> ([Words<S>; 2], [Words<S>; 2]) {
    let [above, own] =
        [&sides.words_above(y, side)[column..], &sides.words_above(y + 1, side)[column..]];
    let (above, own) = (&above[..LANES + 2], &own[..LANES + 1]);
    let (before, own) =
        (Words::from_slice(simd, &own[..LANES]), Words::from_slice(simd, &own[1..]));
    let left = Words::from_slice(simd, &above[..LANES]);
    let (right, above) =
        (Words::from_slice(simd, &above[2..]), Words::from_slice(simd, &above[1..=LANES]));
    ([own, above], [own << 1 | before >> 31, above << 1 | above >> 1 | left >> 31 | right << 31])
}

#[inline(always)]
fn starts<S: Simd>([own, above]: [Words<S>; 2], [follows, diagonal]: [Words<S>; 2]) -> Words<S> {
    // Each touch is carried back along its run, twice as far each time.
    let (mut touched, mut runs) = (own & (above | diagonal), own);
    for doubling in 0..WORD.ilog2() {
        touched |= runs & touched >> (1 << doubling);
        runs &= runs >> (1 << doubling);
    }
    own & !(follows | touched)
}
