//! Colour decay: fading what lies outside the surround's range, without turning its hue.

use askance_model::colour::{
    COLOURFULNESS, COLOURLESS, GLARE, LEAST_FADE, LEAST_PURITY, PURITY_GAIN, RESTORED_FROM,
    TO_CONES, TO_OPPONENT, from_cones,
};
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::places;
use crate::lanes::{Floats, LANES, cube_root, dot, splat};
use crate::patch::{Full, Half, QUAD, Scratch, inner_columns};
use crate::surround::Surround;
use crate::tiles::TILE;

/// Fades the colour of `scratch.seen`, which is a `tile` of `level`, by the share in `scratch.fading`. Outside a
/// `part` of the tile it may be left as it is.
#[simd]
pub fn fade<S: Simd>(
    simd: S,
    surround: &Surround,
    level: usize,
    [tile, part]: [Rect; 2],
    scratch: &mut Scratch,
) {
    let Scratch { seen, fading, .. } = scratch;
    let (half, zero) = (part.relative_to([tile.left, tile.top]).at_level(1), splat(simd, 0.0));
    let (from_cones, to_top) = (from_cones(), 1.0 / (1 << surround.top) as f32);
    let mut top_rows = [(0, 0, 0.0); TILE.height];
    for (y, rows) in (tile.top..).zip(&mut top_rows) {
        *rows = surround.range.rows_at((y as f32 + 0.5) * (1 << level) as f32 * to_top);
    }
    for x in inner_columns(half.right).skip(half.left / LANES) {
        // For the left and the right vector. Many rows lie between the same two of the top level.
        let (mut between, mut spans) = (usize::MAX, [Span([[zero; 6]; 2]); 2]);
        for y in half.top..half.bottom {
            let mut shares = None;
            for part in 0..4 {
                let (upper, lower, down) = top_rows[2 * y + part / 2];
                if std::mem::replace(&mut between, upper) != upper {
                    for (side, span) in spans.iter_mut().enumerate() {
                        let across =
                            places(simd, level, tile, 2 * x + (side * LANES) as isize, 0)[0];
                        *span = Span::new(surround, across * to_top, [upper, lower]);
                    }
                }
                let (span, index) =
                    (&spans[part % 2], Full::at(2 * x, 2 * y as isize) + QUAD[part]);
                let light =
                    [seen[0].get(simd, index), seen[1].get(simd, index), seen[2].get(simd, index)];
                let (colour, excess) = outside(light, span, down);
                let fades = excess[0].abs().max(excess[1].abs()).simd_gt(LEAST_FADE);
                if !fades.any_true() {
                    continue;
                }
                let shares = match &mut shares {
                    Some(shares) => shares,
                    none => none.insert(lost_shares(simd, fading, x, y as isize)),
                };
                let weighted = [colour[0] * COLOURFULNESS[0], colour[1] * COLOURFULNESS[1]];
                let per_all =
                    splat(simd, 1.0) / weighted[0].mul_add(colour[0], weighted[1] * colour[1]);
                let outside = [weighted[0] * excess[0], weighted[1] * excess[1]];
                let lost = outside[0].mul_add(shares[0][part], outside[1] * shares[1][part]);
                let restored =
                    ((outside[0] + outside[1]) * per_all * (1.0 / RESTORED_FROM)).min(1.0);
                let light = [light[0].max(0.0), light[1].max(0.0), light[2].max(0.0)];
                let purity = span.at(4, down) / (span.at(5, down) + LEAST_PURITY);
                let paler =
                    paler(light, white(light, purity) * restored, lost * per_all, &from_cones);
                for channel in 0..3 {
                    seen[channel].set(index, fades.select(paler[channel], light[channel]));
                }
            }
        }
    }
}

/// A vector's values on one row of the top level, and their steps to the next. The first four are the surround's
/// range, and the others its weighted purity and that weight.
#[derive(Clone, Copy)]
struct Span<S: Simd>([[Floats<S>; 6]; 2]);

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new(surround: &Surround, across: Floats<S>, rows: [usize; 2]) -> Self {
        let mut ends = [[across; 6]; 2];
        for (values, row) in ends.iter_mut().zip(rows) {
            values[..4].copy_from_slice(&surround.range.along_row(across, row));
            values[4..].copy_from_slice(&surround.means.along_row(across, row)[2..]);
        }
        let [upper, lower] = &mut ends;
        for (lower, upper) in lower.iter_mut().zip(upper) {
            *lower -= *upper;
        }
        Self(ends)
    }

    #[inline(always)]
    fn at(&self, value: usize, down: f32) -> Floats<S> {
        self.0[1][value].mul_add(down, self.0[0][value])
    }
}

/// For red-green and yellow-violet: the colour of `light`, and the part of that outside the range.
#[inline(always)]
fn outside<S: Simd>(
    light: [Floats<S>; 3],
    span: &Span<S>,
    down: f32,
) -> ([Floats<S>; 2], [Floats<S>; 2]) {
    let luminance = dot(TO_OPPONENT[0], light).max(0.0) + GLARE;
    let colour = [dot(TO_OPPONENT[1], light), dot(TO_OPPONENT[2], light)];
    let mut excess = colour;
    for chroma in 0..2 {
        excess[chroma] -= colour[chroma]
            .max(span.at(chroma, down) * -luminance)
            .min(span.at(2 + chroma, down) * luminance);
    }
    (colour, excess)
}

/// For the same two, the share of the contrast that is lost in each vector of a [`QUAD`].
#[inline(always)]
fn lost_shares<S: Simd>(
    simd: S,
    fading: &[Box<Half>; 4],
    x: isize,
    y: isize,
) -> [[Floats<S>; 4]; 2] {
    let mut shares = [fading[0].enlarged(simd, x, y), fading[1].enlarged(simd, x, y)];
    for chroma in 0..2 {
        let total = fading[2 + chroma].enlarged(simd, x, y);
        for part in 0..4 {
            shares[chroma][part] /= total[part] + COLOURLESS;
        }
    }
    shares
}

/// The white in `light` that keeps it below the purity of its `place`. See [`PURITY_GAIN`].
#[inline(always)]
fn white<S: Simd>(light: [Floats<S>; 3], place: Floats<S>) -> Floats<S> {
    let (least, most) =
        (light[0].min(light[1]).min(light[2]), light[0].max(light[1]).max(light[2]));
    // Purities are times `most`.
    let (own, place) = (most - least, place * most);
    let wanted = (place * PURITY_GAIN).min(place + place - own).max(1e-9);
    (most - most * own / wanted).max(0.0).min(least)
}

/// `(grey, hue, chroma²)`: the mean of the `cones`' cube roots, each root less that mean, and `hue`'s squared length.
#[inline(always)]
fn roots_of<S: Simd>(mut cones: [Floats<S>; 3]) -> (Floats<S>, [Floats<S>; 3], Floats<S>) {
    for cone in &mut cones {
        *cone = cube_root(cone.max(1e-9));
    }
    let grey = (cones[0] + cones[1] + cones[2]) * (1.0 / 3.0);
    let hue = [cones[0] - grey, cones[1] - grey, cones[2] - grey];
    (grey, hue, hue[0].mul_add(hue[0], hue[1].mul_add(hue[1], hue[2] * hue[2])))
}

/// The hue that `light` has without some `white`, with its own luminance, and its chroma less a `share`.
#[inline(always)]
fn paler<S: Simd>(
    light: [Floats<S>; 3],
    white: Floats<S>,
    share: Floats<S>,
    from_cones: &[[f32; 3]; 3],
) -> [Floats<S>; 3] {
    let cones = [dot(TO_CONES[0], light), dot(TO_CONES[1], light), dot(TO_CONES[2], light)];
    let ((grey, mut hue, chroma), mut length) = (roots_of(cones), -share + 1.0);
    if white.simd_gt(0.0).any_true() {
        // White excites each cone alike.
        let (_, pure, pure_chroma) =
            roots_of([cones[0] - white, cones[1] - white, cones[2] - white]);
        (hue, length) = (pure, length * (chroma / pure_chroma.max(1e-12)).sqrt());
    }
    let mut paler = [splat(share.simd, 0.0); 3];
    for cone in 0..3 {
        let root = hue[cone].mul_add(length, grey);
        for channel in 0..3 {
            paler[channel] =
                (root * root * root).mul_add(from_cones[cone][channel], paler[channel]);
        }
    }
    let scale = dot(TO_OPPONENT[0], light) / dot(TO_OPPONENT[0], paler);
    [paler[0] * scale, paler[1] * scale, paler[2] * scale]
}
