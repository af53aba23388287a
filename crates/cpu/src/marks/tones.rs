//! The picture as tones, at the level where marks are sought.

use askance_model::frame::{Depth, Frame};
use askance_model::marks::{COARSEST_LEVEL, TONE_WEIGHTS};
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::sides::Sides;
use crate::lanes::{LANES, Words, whole};
use crate::srgb;

pub fn fill(simd: Level, picture: Frame, level: usize, area: Rect, sides: &mut Sides) {
    let (width, rows) = (sides.size.width, area.top..area.bottom);
    let tones = sides.tones[rows.start * width..rows.end * width].par_chunks_mut(width);
    tones
        .zip(rows)
        .with_min_len(16)
        .for_each(|(row, y)| dispatch!(simd, simd => fill_row(simd, &picture, level, [area.left, y], &mut row[area.left..area.right])));
}

/// The `row` starts at this place. Each tone is the mean over its pixels of the picture, whose edges repeat.
#[simd]
fn fill_row<S: Simd>(
    simd: S,
    picture: &Frame,
    level: usize,
    [left, y]: [usize; 2],
    row: &mut [u8],
) {
    if level == 0 && picture.depth == Depth::U8 {
        for (tone, &pixel) in row.iter_mut().zip(picture.row(y)[4 * left..].as_chunks().0) {
            let (pixel, [red, green, blue]) = (u32::from_le_bytes(pixel), TONE_WEIGHTS);
            *tone =
                (((pixel & 255) * red + (pixel >> 8 & 255) * green + (pixel >> 16 & 255) * blue)
                    >> 8) as u8;
        }
        return;
    }
    // A batch has whole tones at any level.
    const BATCH: usize = 1 << COARSEST_LEVEL;
    let side = 1 << level;
    for (batch, tones) in row.chunks_mut(BATCH >> level).enumerate() {
        let mut columns = [[0; LANES]; BATCH / LANES];
        for (vector, columns) in columns.iter_mut().enumerate() {
            let (mut sums, x) = (
                Words::splat(simd, 0),
                ((left << level) + batch * BATCH + vector * LANES) as isize,
            );
            for source_y in y * side..(y + 1) * side {
                let source = picture.row(source_y.min(picture.size.height - 1));
                let stored = srgb::read_stored(simd, picture, source, x);
                for channel in 0..3 {
                    sums += whole(stored[channel].mul_add(255.0, 0.5)) * TONE_WEIGHTS[channel];
                }
            }
            *columns = sums.to_array();
        }
        for (tone, columns) in tones.iter_mut().zip(columns.as_flattened().chunks(side)) {
            *tone = (columns.iter().sum::<u32>() >> (8 + 2 * level)) as u8;
        }
    }
}
