//! Clutter, and the directions in which content may move, at each level of the features.
//!
//! Four things forbid moving: [long edges](crate::hold), the outlines of surfaces, lines of text, and
//! contours at any angle. What they leave is a symmetric 2x2 matrix that scales a displacement.

use askance_model::features::*;
use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::FeaturesPlan;
use askance_model::units::Size;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::features::{self, CHANNELS, COVER, TENSOR};
use crate::hold::hold;
use crate::lanes::{Floats, LANES, load, rise, splat};
use crate::patch::{Half, Scratch, inner_columns, rows};
use crate::planes::Planes;
use crate::stack::{Stack, Texel, pack};
use crate::tiles::{self, HALF_TILE, Tile};

/// Added to the matrix's xy, since a texel holds no negative numbers.
const SHEAR_BIAS: f32 = 0.5;

pub struct Freedom {
    plan: FeaturesPlan,
    /// From [`FIRST_LEVEL`] on.
    pub features: Vec<Planes>,
    /// What [`hold`] gives, at the same levels.
    held: Vec<Planes>,
    /// Each texel is `[clutter, xx, xy + SHEAR_BIAS, yy]`.
    pub stack: Stack,
}

impl Freedom {
    pub fn new(plan: FeaturesPlan, picture: Size) -> Self {
        let levels = |channels| {
            (FIRST_LEVEL..=plan.depth)
                .map(|level| Planes::new(picture.at_level(level), channels))
                .collect()
        };
        let stack = Stack::new(picture, FIRST_LEVEL, plan.depth);
        Self { plan, features: levels(CHANNELS), held: levels(2), stack }
    }

    pub fn fill(&mut self, simd: Level, picture: Frame) {
        features::measure(simd, picture, &mut self.features[0]);
        for (index, level) in (FIRST_LEVEL..=self.plan.depth).enumerate() {
            let (finer, features) = self.features.split_at_mut(index);
            if let Some(finer) = finer.last() {
                features::halve(simd, finer, level >= self.plan.lines_from, &mut features[0]);
            }
            let (features, (finer, held)) = (&features[0], self.held.split_at_mut(index));
            let inherited = finer.last().filter(|_| level > self.plan.always_long);
            held[0].fill_tiles(HALF_TILE, |tile, mut output| {
                Scratch::with(|scratch| {
                    dispatch!(simd, simd => hold(simd, features, inherited, tile, scratch));
                    output.store(0, &scratch.half[..2]);
                });
            });
            let (texels, size) = self.stack.level_mut(level);
            tiles::for_each(texels, size, HALF_TILE, |tile| {
                Scratch::with(|scratch| {
                    dispatch!(simd, simd => fill_tile(simd, level, features, &held[0], tile, scratch));
                });
            });
        }
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        let unbiased =
            |[clutter, xx, xy, yy]: [f64; 4]| [clutter, xx, xy - f64::from(SHEAR_BIAS), yy];
        let of_level = |(level, (features, held)): (usize, (&Planes, &Planes))| {
            [
                features.snapshot("features", level, TENSOR..COVER),
                features.snapshot("features", level, COVER..COVER + 2),
                held.snapshot("hold", level, 0..2),
                self.stack.snapshot("freedom", level, unbiased),
            ]
        };
        (FIRST_LEVEL..).zip(self.features.iter().zip(&self.held)).flat_map(of_level).collect()
    }
}

/// Scales a displacement by the matrix in a texel of [`Freedom::stack`].
#[inline(always)]
pub fn restrain<S: Simd>(
    [_, xx, xy, yy]: [Floats<S>; 4],
    [x, y]: [Floats<S>; 2],
) -> [Floats<S>; 2] {
    let shear = xy - SHEAR_BIAS;
    [xx.mul_add(x, shear * y), yy.mul_add(y, shear * x)]
}

/// The structure tensor, `[[mean + lean, xy], [xy, mean - lean]]`. Its eigenvalues are `mean ± spread`.
struct Structure<S: Simd> {
    mean: Floats<S>,
    lean: Floats<S>,
    xy: Floats<S>,
    spread: Floats<S>,
}

#[simd]
fn fill_tile<S: Simd>(
    simd: S,
    level: usize,
    features: &Planes,
    held: &Planes,
    Tile { rect, lines }: Tile<Texel>,
    scratch: &mut Scratch,
) {
    let Size { width, height } = rect.size();
    features.load(TENSOR, rect, rows(height, 2), &mut scratch.half);
    held.load(0, rect, rows(height, 0), &mut scratch.fading[..2]);
    features.load(COVER + 2, rect, rows(height, 1), &mut scratch.fading[2..]);
    let [xx, xy, yy, lightness] = &scratch.half;
    let [held_x, held_y, across_level, across_upright] = &scratch.fading;
    for y in rows(height, 0) {
        let mut texels = [[0; 4]; HALF_TILE.width];
        for x in inner_columns(width) {
            let (xx, xy, yy) =
                (pooled(simd, xx, x, y), pooled(simd, xy, x, y), pooled(simd, yy, x, y));
            let (mean, lean) = ((xx + yy) * 0.5, (xx - yy) * 0.5);
            let spread = lean.mul_add(lean, xy * xy).sqrt();

            let by_outlines = held_by_outlines(steps_squared(simd, lightness, x, y), mean, level);
            let by_lines =
                held_by_lines(pooled(simd, across_level, x, y), pooled(simd, across_upright, x, y));
            let mut free = [held_x.get(simd, Half::at(x, y)), held_y.get(simd, Half::at(x, y))];
            for axis in 0..2 {
                free[axis] = -free[axis].max(by_outlines[axis]).max(by_lines[axis]) + 1.0;
            }
            pack(texel(Structure { mean, lean, xy, spread }, free), &mut texels[x as usize..]);
        }
        lines[y as usize][..width].copy_from_slice(&texels[..width]);
    }
}

/// `free` is how far content may move along x and along y. The part across a contour is taken from that.
#[inline(always)]
fn texel<S: Simd>(
    Structure { mean, lean, xy, spread }: Structure<S>,
    [free_x, free_y]: [Floats<S>; 2],
) -> [Floats<S>; 4] {
    let clutter = (mean - spread - (mean + spread) * EDGE_RESIDUE).max(0.0).sqrt();
    let loose = rise(CLUTTER_SHARE, clutter / (mean + spread + 1e-12).sqrt());
    // The projection on the contour's normal is `(I + [[lean, xy], [xy, -lean]] / spread) / 2`.
    let half_contour = rise(CONTOUR_COHERENCE, spread / (mean + LEAST_ENERGY)) * 0.5;
    let per_spread = half_contour / spread.max(1e-12);
    [
        clutter,
        loose * free_x * (-half_contour - lean * per_spread + 1.0),
        -loose * free_x * free_y * xy * per_spread + SHEAR_BIAS,
        loose * free_y * (-half_contour + lean * per_spread + 1.0),
    ]
}

/// Along x and along y. An outline's step in lightness is large beside the gradient's `mean` square.
#[inline(always)]
fn held_by_outlines<S: Simd>(
    [across, down]: [Floats<S>; 2],
    mean: Floats<S>,
    level: usize,
) -> [Floats<S>; 2] {
    let per_sharp = (mean * (2 << level) as f32 + FAINTEST_EDGE * FAINTEST_EDGE).recip();
    [
        rise(OUTLINE_STEP, down.mul_add(OUTLINE_ALONG, across) * per_sharp),
        rise(OUTLINE_STEP, across.mul_add(OUTLINE_ALONG, down) * per_sharp),
    ]
}

/// Along x and along y, from the softened gradient's energy across `level` and `upright` lines.
#[inline(always)]
fn held_by_lines<S: Simd>(level: Floats<S>, upright: Floats<S>) -> [Floats<S>; 2] {
    let all = level + upright + LEAST_ENERGY;
    let (level, upright) = (rise(LEVEL_LINES, level / all), rise(UPRIGHT_LINES, upright / all));
    [upright.max(level * ALONG_LINES), level]
}

/// Along x and along y: the square of the difference in mean between the 2x3 cells on either side.
#[inline(always)]
fn steps_squared<S: Simd>(simd: S, lightness: &Half, x: isize, y: isize) -> [Floats<S>; 2] {
    let (mut across, mut down) = (splat(simd, 0.0), splat(simd, 0.0));
    for side in -1..=1 {
        for far in 1..=2 {
            across += lightness.get(simd, Half::at(x + far, y + side))
                - lightness.get(simd, Half::at(x - far, y + side));
            down += lightness.get(simd, Half::at(x + side, y + far))
                - lightness.get(simd, Half::at(x + side, y - far));
        }
    }
    [across * across * (1.0 / 36.0), down * down * (1.0 / 36.0)]
}

/// The 3x3 binomial mean.
#[inline(always)]
fn pooled<S: Simd>(simd: S, values: &Half, x: isize, y: isize) -> Floats<S> {
    let sides = across(simd, values, x, y - 1) + across(simd, values, x, y + 1);
    across(simd, values, x, y).mul_add(2.0, sides) * (1.0 / 16.0)
}

/// The binomial sum of three in a row.
#[inline(always)]
fn across<S: Simd>(simd: S, values: &Half, x: isize, y: isize) -> Floats<S> {
    let near = &values.0[Half::at(x - 1, y)..][..LANES + 2];
    load(simd, near, 1).mul_add(2.0, load(simd, near, 0) + load(simd, near, 2))
}
