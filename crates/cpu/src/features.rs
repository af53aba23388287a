//! Gradient statistics and edges, pooled level by level. See [`askance_model::features`].

use askance_model::features::{FAINTEST_EDGE, STRAIGHTNESS};
use askance_model::frame::Frame;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::lanes::{Floats, LANES, splat, to_planar};
use crate::patch::{Full, Half, Scratch, inner_columns, rows};
use crate::planes::Planes;
use crate::srgb;
use crate::tiles::{HALF_TILE, TILE};

/// Four channels: the structure tensor's xx, xy and yy, and the mean lightness.
pub const TENSOR: usize = 0;
/// Four channels: the share of a cell's length that its longest level edge covers, then its longest
/// upright edge; then the squares of the softened gradient across level and upright lines, summed
/// over the levels so far.
pub const COVER: usize = 4;
pub const CHANNELS: usize = 8;

const QUARTER_TILE: Size = Size { width: TILE.width / 4, height: TILE.height / 4 };

/// How far a gradient is an edge, from its squares across and along the edge.
#[inline(always)]
fn edge<S: Simd>(across: Floats<S>, along: Floats<S>) -> Floats<S> {
    (along.mul_add(-STRAIGHTNESS, across) * FAINTEST_EDGE.powi(-2)).max(0.0).min(1.0)
}

/// Fills level 2 from the picture.
pub fn measure(level: Level, picture: Frame, features: &mut Planes) {
    features.fill_tiles(QUARTER_TILE, |tile, mut output| {
        Scratch::with(|scratch| {
            dispatch!(level, simd => measure_tile(simd, &picture, tile, scratch));
            output.store(TENSOR, &scratch.half);
            output.store(COVER, &scratch.fading[..2]);
        });
    });
}

#[simd]
fn measure_tile<S: Simd>(simd: S, picture: &Frame, tile: Rect, scratch: &mut Scratch) {
    let Scratch { base: values, half: tensor, fading: cover, .. } = scratch;
    let (zero, height) = (splat(simd, 0.0), tile.size().height);
    for y in 0..=4 * height {
        let row = picture.row((4 * tile.top + y).min(picture.size.height - 1));
        for x in inner_columns(TILE.width + 1) {
            let stored = srgb::read_stored(simd, picture, row, 4 * tile.left as isize + x);
            for channel in 0..3 {
                values[channel].set(Full::at(x, y as isize), stored[channel]);
            }
        }
    }
    for y in rows(height, 0) {
        for x in inner_columns(QUARTER_TILE.width) {
            // Sums down each column: the tensor's channels, then upright edges.
            let (mut columns, mut level_cover) = ([[zero; 4]; 5], zero);
            for row in 4 * y..4 * y + 4 {
                let mut level_edges = [zero; 4];
                for part in 0..4 {
                    let [xx, xy, yy, lightness] =
                        gradients(simd, values, Full::at(4 * x + (part * LANES) as isize, row));
                    for (sums, value) in
                        columns.iter_mut().zip([xx, xy, yy, lightness, edge(xx, yy)])
                    {
                        sums[part] += value;
                    }
                    level_edges[part] = edge(yy, xx);
                }
                level_cover = level_cover.max(sum(to_planar(level_edges)));
            }
            for channel in 0..4 {
                tensor[channel]
                    .set(Half::at(x, y), sum(to_planar(columns[channel])) * (1.0 / 16.0));
            }
            let upright = to_planar(columns[4]);
            cover[0].set(Half::at(x, y), level_cover * 0.25);
            cover[1].set(
                Half::at(x, y),
                upright[0].max(upright[1]).max(upright[2].max(upright[3])) * 0.25,
            );
        }
    }
}

#[inline(always)]
fn sum<S: Simd>(four: [Floats<S>; 4]) -> Floats<S> {
    (four[0] + four[1]) + (four[2] + four[3])
}

/// `[xx, xy, yy, lightness]`: the gradient's products over the 2x2 pixels from `index`, as means over R, G and B.
#[inline(always)]
fn gradients<S: Simd>(simd: S, values: &[Box<Full>; 3], index: usize) -> [Floats<S>; 4] {
    let mut sums = [splat(simd, 0.0); 4];
    for value in values {
        let falling = value.get(simd, index + Full::STRIDE + 1) - value.get(simd, index);
        let rising = value.get(simd, index + 1) - value.get(simd, index + Full::STRIDE);
        let (x, y) = (falling + rising, falling - rising);
        sums = [
            x.mul_add(x, sums[0]),
            x.mul_add(y, sums[1]),
            y.mul_add(y, sums[2]),
            sums[3] + value.get(simd, index),
        ];
    }
    [sums[0] * (1.0 / 12.0), sums[1] * (1.0 / 12.0), sums[2] * (1.0 / 12.0), sums[3] * (1.0 / 3.0)]
}

/// Fills `coarse` from the level before it.
pub fn halve(level: Level, fine: &Planes, seek_lines: bool, coarse: &mut Planes) {
    coarse.fill_tiles(HALF_TILE, |half, mut output| {
        Scratch::with(|scratch| {
            let tile = half.doubled();
            let height = tile.size().height;
            fine.load(TENSOR, tile, rows(height, 0), &mut scratch.base);
            fine.load(TENSOR + 3, tile, rows(height, 1), &mut scratch.fine);
            fine.load(COVER + 2, tile, rows(height, 0), &mut scratch.coarse[..2]);
            dispatch!(level, simd => halve_tile(simd, half.size(), seek_lines, scratch));
            output.store(TENSOR, &scratch.half);
            output.store(COVER, &scratch.fading);
        });
    });
}

/// Top left, top right, bottom left and bottom right of each 2x2 pixels, moved by `shift`.
#[inline(always)]
pub fn children<S: Simd>(
    simd: S,
    patch: &Full,
    x: isize,
    y: isize,
    shift: [isize; 2],
) -> [Floats<S>; 4] {
    let first =
        Full::at(2 * x, 2 * y).wrapping_add_signed(shift[0] + shift[1] * Full::STRIDE as isize);
    let upper = patch.get(simd, first).deinterleave(patch.get(simd, first + LANES));
    let lower = patch
        .get(simd, first + Full::STRIDE)
        .deinterleave(patch.get(simd, first + Full::STRIDE + LANES));
    [upper.0, upper.1, lower.0, lower.1]
}

#[simd]
fn halve_tile<S: Simd>(simd: S, size: Size, seek_lines: bool, scratch: &mut Scratch) {
    let Scratch {
        base: [xx, xy, yy],
        fine: [lightness, level, upright],
        coarse: [soft_level, soft_upright, _],
        half: tensor,
        fading: cover,
        ..
    } = scratch;
    for y in rows(size.height, 0) {
        for x in inner_columns(size.width) {
            for (fine, coarse) in [&xx, &xy, &yy, &lightness].into_iter().zip(tensor.iter_mut()) {
                coarse.set(Half::at(x, y), sum(children(simd, fine, x, y, [0, 0])) * 0.25);
            }
            let falling = sum(children(simd, lightness, x, y, [1, 1]))
                - sum(children(simd, lightness, x, y, [-1, -1]));
            let rising = sum(children(simd, lightness, x, y, [1, -1]))
                - sum(children(simd, lightness, x, y, [-1, 1]));
            let (across, down) = ((falling + rising) * 0.125, (falling - rising) * 0.125);
            for (channel, (fine, gradient)) in
                [(&soft_level, down), (&soft_upright, across)].into_iter().enumerate()
            {
                let found = gradient * gradient * f32::from(seek_lines);
                cover[2 + channel].set(
                    Half::at(x, y),
                    sum(children(simd, fine, x, y, [0, 0])).mul_add(0.25, found),
                );
            }
            let [a, b, c, d] = children(simd, level, x, y, [0, 0]);
            cover[0].set(Half::at(x, y), (a + b).max(c + d) * 0.5);
            let [a, b, c, d] = children(simd, upright, x, y, [0, 0]);
            cover[1].set(Half::at(x, y), (a + c).max(b + d) * 0.5);
        }
    }
}
