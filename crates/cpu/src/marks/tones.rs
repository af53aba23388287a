//! The picture as tones, at the level where marks are sought.

use std::ops::Range;

use askance_model::frame::{Depth, Frame};
use askance_model::marks::TONE_WEIGHTS;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::sides::Sides;
use crate::lanes::{LANES, whole};
use crate::srgb;

pub fn fill(simd: Level, picture: Frame, level: usize, rows: Range<usize>, sides: &mut Sides) {
    let width = sides.size.width;
    let tones = sides.tones[rows.start * width..rows.end * width].par_chunks_mut(width);
    tones
        .zip(rows)
        .with_min_len(16)
        .for_each(|(row, y)| dispatch!(simd, simd => fill_row(simd, &picture, level, y, row)));
}

/// Each tone is the mean over its pixels of the picture, whose edges repeat.
#[simd]
fn fill_row<S: Simd>(simd: S, picture: &Frame, level: usize, y: usize, row: &mut [u8]) {
    if level == 0 && picture.depth == Depth::U8 {
        for (tone, &pixel) in row.iter_mut().zip(picture.row(y).as_chunks().0) {
            let (pixel, [red, green, blue]) = (u32::from_le_bytes(pixel), TONE_WEIGHTS);
            *tone =
                (((pixel & 255) * red + (pixel >> 8 & 255) * green + (pixel >> 16 & 255) * blue)
                    >> 8) as u8;
        }
        return;
    }
    let side = 1 << level;
    for (vector, tones) in row.chunks_mut(LANES >> level).enumerate() {
        let mut columns = u32x16::splat(simd, 0);
        for source_y in y * side..(y + 1) * side {
            let source = picture.row(source_y.min(picture.size.height - 1));
            let stored = srgb::read_stored(simd, picture, source, (vector * LANES) as isize);
            for channel in 0..3 {
                columns += whole(stored[channel].mul_add(255.0, 0.5)) * TONE_WEIGHTS[channel];
            }
        }
        let columns = columns.to_array();

        for (tone, columns) in tones.iter_mut().zip(columns.chunks(side)) {
            *tone = (columns.iter().sum::<u32>() >> (8 + 2 * level)) as u8;
        }
    }
}
