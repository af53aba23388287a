//! Laying what fills a loss over the picture.

use askance_model::frame::Frame;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::surround::{Cells, between, mix};
use crate::lanes::{self, Bounded, LANES, load, splat};
use crate::srgb;

pub struct Veil {
    pub level: usize,
    /// In cells of that level. Nothing is lost along its sides, unless the picture ends there.
    pub area: Rect,
    /// sRGB values, and the share that is lost.
    pub cells: Cells,
}

impl Veil {
    pub fn pixels(&self, picture: Size) -> Rect {
        self.area.enlarged(self.level).cut_to(Rect::of(picture))
    }

    /// Interpolates a row of the cells for each column of pixels, with one line for each of their four values.
    #[inline(always)]
    fn stretch(&self, row: usize, lines: &mut [f32]) {
        let (length, width) = (lines.len() / 4, self.cells.size.width);
        for x in 0..length {
            let (left, right, across) = between(x, self.level, width);
            let cell = mix(self.cells.at(left, row), self.cells.at(right, row), across);
            for value in 0..4 {
                lines[value * length + x] = cell[value];
            }
        }
    }
}

/// Fills a `strip` of the output, whose whole `rows` are given. It holds all of the veil's columns, or none of its pixels.
#[simd]
pub fn veil_rows<S: Simd>(
    simd: S,
    picture: &Frame,
    veil: &Veil,
    strip: Rect,
    rows: &mut [u8],
    spare: &mut Vec<f32>,
) {
    let (pixel, whole) = (picture.depth.bytes_per_pixel(), veil.pixels(picture.size));
    let (veiled, length) = (whole.cut_to(strip), whole.size().width.next_multiple_of(LANES));
    spare.resize(8 * length, 0.0);
    // Two rows of cells, stretched, by their parity.
    let mut held = [None; 2];
    for (y, row) in (strip.top..).zip(rows.chunks_mut(picture.row_bytes())) {
        let (source, columns) = (picture.row(y), strip.left * pixel..strip.right * pixel);
        row[columns.clone()].copy_from_slice(&source[columns]);
        if !(veiled.top..veiled.bottom).contains(&y) {
            continue;
        }
        let (above, below, down) = between(y - whole.top, veil.level, veil.cells.size.height);
        for row in [above, below] {
            if held[row % 2].replace(row) != Some(row) {
                veil.stretch(row, &mut spare[row % 2 * 4 * length..][..4 * length]);
            }
        }
        let (above, below) = (&spare[above % 2 * 4 * length..], &spare[below % 2 * 4 * length..]);
        let vectors = row[whole.left * pixel..whole.right * pixel].chunks_mut(LANES * pixel);
        for (x, bytes) in (0..).step_by(LANES).zip(vectors) {
            let mut fill = [splat(simd, down); 4];
            for (value, fill) in fill.iter_mut().enumerate() {
                let at = value * length + x;
                *fill = lanes::mix(load(simd, above, at), load(simd, below, at), *fill);
            }
            if !fill[3].simd_gt(0.0).any_true() {
                continue;
            }
            // Where all is lost, not even rounding depends on the picture.
            let (mut values, kept) = ([fill[3]; 3], -fill[3] + 1.0);
            if kept.simd_gt(0.0).any_true() {
                values = srgb::read_stored(simd, picture, source, (whole.left + x) as isize);
            }
            for (value, own) in values.iter_mut().zip(fill) {
                *value = value.mul_add(kept, own * fill[3]).at_least(0.0).at_most(1.0);
            }
            if bytes.len() == LANES * pixel {
                srgb::write_stored(values, picture.depth, bytes);
            } else {
                let mut spare = [0; srgb::MOST_BYTES];
                srgb::write_stored(values, picture.depth, &mut spare);
                bytes.copy_from_slice(&spare[..bytes.len()]);
            }
        }
    }
}
