//! Finding the part of a tile that is not blank. Pages are mostly blank, and there the layers hold nothing.

use std::ops::Range;

use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The columns that are tested together.
const STEP: usize = 16;

/// Any picture or level, as words.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub words: &'a [u32],
    /// From one row to the next.
    pub stride: usize,
    pub per_pixel: usize,
}

impl Words<'_> {
    /// Whether a pixel in these `columns` of row `y` differs from the next across or down, within `area`.
    #[inline(always)]
    fn changes(&self, area: Rect, y: usize, columns: Range<usize>) -> bool {
        let (start, count) = (y * self.stride + columns.start * self.per_pixel, columns.len());
        let own = &self.words[start..][..count * self.per_pixel];
        let beside = (columns.end + 1).min(area.right) - columns.start;
        let across = &self.words[start..][..beside * self.per_pixel];
        differ(own, across.get(self.per_pixel..).unwrap_or_default())
            || (y + 1 < area.bottom && differ(own, &self.words[start + self.stride..]))
    }
}

/// Without an early exit, this runs on vectors.
#[inline(always)]
fn differ(first: &[u32], second: &[u32]) -> bool {
    let mut bits = 0;
    for (first, second) in first.iter().zip(second) {
        bits |= first ^ second;
    }
    bits != 0
}

/// Joins to `busy` the pixels of `area` that differ from the next across or down. It works inwards from each side, and so
/// reads little of a busy tile.
#[simd]
pub fn widen<S: Simd>(_: S, words: Words, area: Rect, busy: &mut Rect) {
    let is_found = *busy != Rect::default();
    let (mut top, mut bottom) = (area.top, area.bottom);
    while top < if is_found { busy.top } else { bottom }
        && !words.changes(area, top, area.left..area.right)
    {
        top += 1;
    }
    if top == bottom {
        return;
    }
    while bottom > busy.bottom.max(top + 1)
        && !words.changes(area, bottom - 1, area.left..area.right)
    {
        bottom -= 1;
    }
    let (mut left, mut right) =
        if is_found { (busy.left, busy.right) } else { (area.right, area.left) };
    for y in top..bottom {
        if left == area.left && right == area.right {
            break;
        }
        while left > area.left && words.changes(area, y, area.left..left) {
            left = left.saturating_sub(STEP).max(area.left);
        }
        while right < area.right && words.changes(area, y, right..area.right) {
            right = (right + STEP).min(area.right);
        }
    }
    *busy = Rect { left, top, right, bottom };
}
