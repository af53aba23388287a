//! Clutter, and the directions in which content may move, at each level of the features.

use askance_model::features::*;
use askance_model::frame::Frame;
use askance_model::plan::FeaturesPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::features::{self, CHANNELS, COVER, TENSOR, children};
use crate::gain::pooled;
use crate::lanes::{Floats, LANES, smoothstep, splat};
use crate::patch::{Half, Scratch, inner_columns, rows};
use crate::planes::Planes;
use crate::stack::{Stack, Texel, pack};
use crate::tiles::{self, HALF_TILE, Tile};

/// A long edge holds content this many cells beyond the middle of its last run.
const REACH: usize = RUN_RADIUS + 1;

pub struct Freedom {
    plan: FeaturesPlan,
    /// From [`FIRST_LEVEL`] on.
    pub features: Vec<Planes>,
    /// How far long edges forbid moving along x and along y, at the same levels.
    held: Vec<Planes>,
    /// Clutter; then xx, xy plus a half, and yy of the matrix that scales a displacement.
    pub stack: Stack,
}

impl Freedom {
    pub fn new(plan: FeaturesPlan, picture: Size) -> Self {
        let levels = |channels| {
            (FIRST_LEVEL..=plan.depth)
                .map(|level| Planes::new(picture.at_level(level), channels))
                .collect()
        };
        Self {
            plan,
            features: levels(CHANNELS),
            held: levels(2),
            stack: Stack::new(picture, FIRST_LEVEL, plan.depth),
        }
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
            held[0].fill_tiles(HALF_TILE, |tile, output| {
                Scratch::with(|scratch| {
                    dispatch!(simd, simd => hold_tile(simd, features, inherited, tile, scratch));
                    output.store(0, &scratch.half[..2]);
                });
            });
            let (texels, size) = self.stack.level_mut(level);
            tiles::for_each(texels, size, HALF_TILE, |tile| {
                Scratch::with(
                    |scratch| dispatch!(simd, simd => fill_tile(simd, level, features, &held[0], tile, scratch)),
                );
            });
        }
    }
}

/// A long edge forbids moving across it, and near its ends along it too, which keeps corners.
#[simd]
fn hold_tile<S: Simd>(
    simd: S,
    features: &Planes,
    inherited: Option<&Planes>,
    tile: Rect,
    scratch: &mut Scratch,
) {
    let Scratch { half: held, fading: cover, base: finer, .. } = scratch;
    let Size { width, height } = tile.size();
    features.load(COVER, tile, rows(height, REACH + RUN_RADIUS), &mut cover[..2]);
    if let Some(inherited) = inherited {
        inherited.load(0, tile.doubled(), rows(2 * height, 1), &mut finer[..2]);
    }
    for y in rows(height, 0) {
        for x in inner_columns(width) {
            let index = Half::at(x, y);
            let [level, level_end] = long_edge(simd, &cover[0], index, 1, Half::STRIDE);
            let [upright, upright_end] = long_edge(simd, &cover[1], index, Half::STRIDE, 1);
            for (axis, mut most) in
                [upright.max(level_end), level.max(upright_end)].into_iter().enumerate()
            {
                for &shift in if inherited.is_some() {
                    &[[-1, -1], [1, -1], [-1, 1], [1, 1]][..]
                } else {
                    &[]
                } {
                    let [a, b, c, d] = children(simd, &finer[axis], x, y, shift);
                    most = most.max(a.max(b).max(c.max(d)));
                }
                held[axis].set(index, most);
            }
        }
    }
}

/// Scales a displacement by the matrix in a texel of [`Freedom::stack`].
#[inline(always)]
pub fn restrain<S: Simd>(texel: [Floats<S>; 4], [x, y]: [Floats<S>; 2]) -> [Floats<S>; 2] {
    let shear = texel[2] - 0.5;
    [texel[1].mul_add(x, shear * y), texel[3].mul_add(y, shear * x)]
}

#[simd]
fn fill_tile<S: Simd>(
    simd: S,
    level: usize,
    features: &Planes,
    held: &Planes,
    tile: &Tile<Texel>,
    scratch: &mut Scratch,
) {
    let Scratch { half: tensor, fading: holds, .. } = scratch;
    let (rect @ Rect { left, .. }, stride) =
        (tile.rect, features.size.width.next_multiple_of(LANES));
    features.load(TENSOR, rect, rows(rect.size().height, 2), tensor);
    held.load(0, rect, rows(rect.size().height, 0), &mut holds[..2]);
    features.load(COVER + 2, rect, rows(rect.size().height, 1), &mut holds[2..]);
    for y in rows(rect.size().height, 0) {
        let mut texels = [[0; 4]; HALF_TILE.width];
        for x in inner_columns(rect.size().width) {
            let (xx, xy, yy) = (
                pooled(simd, &tensor[0], x, y),
                pooled(simd, &tensor[1], x, y),
                pooled(simd, &tensor[2], x, y),
            );
            let (mean, lean) = ((xx + yy) * 0.5, (xx - yy) * 0.5);
            let spread = lean.mul_add(lean, xy * xy).sqrt();
            let clutter = (mean - spread - (mean + spread) * EDGE_RESIDUE).max(0.0).sqrt();
            let coherence = spread / (mean + 0.01 * FAINTEST_EDGE * FAINTEST_EDGE);
            let contour = smoothstep(CONTOUR_COHERENCE[0], CONTOUR_COHERENCE[1], coherence) * 0.5;
            let [across, down] = steps_squared(simd, &tensor[3], x, y);
            let per_sharp = (mean * (2 << level) as f32 + FAINTEST_EDGE * FAINTEST_EDGE).recip();
            let [from, to] = OUTLINE_STEP;
            let outline_x = smoothstep(from, to, down.mul_add(OUTLINE_ALONG, across) * per_sharp);
            let outline_y = smoothstep(from, to, across.mul_add(OUTLINE_ALONG, down) * per_sharp);
            let per_spread = contour / spread.max(1e-12);

            let (level, upright) = (pooled(simd, &holds[2], x, y), pooled(simd, &holds[3], x, y));
            let lines = level + upright + 0.01 * FAINTEST_EDGE * FAINTEST_EDGE;
            let upright = smoothstep(UPRIGHT_LINES[0], UPRIGHT_LINES[1], upright / lines);
            let level = smoothstep(LEVEL_LINES[0], LEVEL_LINES[1], level / lines);
            let free_x = -upright
                .max(level * ALONG_LINES)
                .max(outline_x)
                .max(holds[0].get(simd, Half::at(x, y)))
                + 1.0;
            let free_y = -level.max(outline_y).max(holds[1].get(simd, Half::at(x, y))) + 1.0;
            let loose = smoothstep(
                CLUTTER_SHARE[0],
                CLUTTER_SHARE[1],
                clutter / (mean + spread + 1e-12).sqrt(),
            );
            let matrix_xx = loose * free_x * (-contour - lean * per_spread + 1.0);
            let matrix_yy = loose * free_y * (-contour + lean * per_spread + 1.0);
            let matrix_xy = -loose * free_x * free_y * xy * per_spread;
            pack([clutter, matrix_xx, matrix_xy + 0.5, matrix_yy], &mut texels[x as usize..]);
        }
        let width = rect.size().width;
        tile.rows()[y as usize * stride + left..][..width].copy_from_slice(&texels[..width]);
    }
}

/// How far there is a long edge nearby, and how far one ends nearby. `along` and `across` are steps
/// in the patch.
#[inline(always)]
fn long_edge<S: Simd>(
    simd: S,
    cover: &Half,
    index: usize,
    along: usize,
    across: usize,
) -> [Floats<S>; 2] {
    const RUN: usize = 2 * RUN_RADIUS + 1;
    let (zero, [from, to]) = (splat(simd, 0.0), EDGE_COVER.map(|share| share * RUN as f32));
    let (mut near, mut end) = (zero, zero);
    for line in 0..3 {
        let first = index + line * across - across - (REACH + RUN_RADIUS) * along;
        let mut cells = [zero; 2 * REACH + RUN];
        for (step, cell) in cells.iter_mut().enumerate() {
            *cell = cover.get(simd, first + step * along);
        }
        let (mut runs, mut longest) = ([zero; 2 * REACH + 1], zero);
        for (start, run) in runs.iter_mut().enumerate() {
            for cell in &cells[start..start + RUN] {
                *run += *cell;
            }
            longest = longest.max(*run);
        }
        let long = smoothstep(from, to, longest);
        (near, end) = (near.max(long), end.max(long - smoothstep(from, to, runs[REACH])));
    }
    [near, end]
}

/// The difference between the two cells on either side, along x and along y, squared.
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
