//! Separable Gaussian filters: blurring within a level, and reducing to the next.

use std::ops::Range;

use askance_model::frame::Frame;
use askance_model::kernel::{Kernel, MAX_TAPS, MOST_BLUR_RADIUS};
use askance_model::plan::LevelPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::choose::{Choice, decode_chosen};
use crate::lanes::{Floats, LANES, load, splat, store};
use crate::patch::{self, Full, Half, Patch, Scratch};
use crate::planes::{Planes, PlanesTile};
use crate::tiles::HALF_TILE;

/// Where the finest Gaussian of a level comes from.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    Picture(Frame<'a>),
    Chosen(&'a Choice<'a>),
    Stored(&'a Planes),
}

impl Base<'_> {
    fn channels(self) -> usize {
        match self {
            Self::Picture(_) | Self::Chosen(_) => 3,
            Self::Stored(planes) => planes.channels,
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, tile: Rect, margin: usize, patches: &mut [Box<Full>]) {
        match self {
            Self::Picture(picture) => patch::decode(simd, &picture, tile, margin, patches),
            Self::Chosen(choice) => decode_chosen(simd, choice, tile, margin, patches),
            Self::Stored(planes) => {
                planes.load(0, tile, patch::rows(tile.size().height, margin), patches);
            }
        }
    }
}

/// Calls a function that is generic over its count of taps, so that its loops are unrolled.
macro_rules! by_count {
    ($kernel:ident has $($count:literal)|* or $most:expr => $function:ident $arguments:tt) => {
        match $kernel.taps.len() {
            $($count => $function::<S, $count> $arguments,)*
            _ => $function::<S, { $most }> $arguments,
        }
    };
}

#[inline(always)]
fn taps_of<const COUNT: usize>(kernel: &Kernel) -> [f32; COUNT] {
    let mut taps = [0.0; COUNT];
    taps.copy_from_slice(&kernel.taps);
    taps
}

/// Filters one vector from the start of `values`, with symmetric taps `step` elements apart.
#[inline(always)]
fn filtered<S: Simd, const COUNT: usize>(
    simd: S,
    taps: [f32; COUNT],
    step: usize,
    values: &[f32],
) -> Floats<S> {
    let values = &values[..(COUNT - 1) * step + LANES];
    let mut sum = load(simd, values, COUNT / 2 * step);
    if COUNT.is_multiple_of(2) {
        sum += load(simd, values, (COUNT / 2 - 1) * step);
    }
    sum *= taps[COUNT / 2];
    for tap in 0..(COUNT - 1) / 2 {
        let pair = load(simd, values, tap * step) + load(simd, values, (COUNT - 1 - tap) * step);
        sum = pair.mul_add(taps[tap], sum);
    }
    sum
}

/// Fills the first `used` columns of a row of a [`Full`] patch.
#[inline(always)]
fn filter_row<S: Simd, const COUNT: usize>(
    simd: S,
    (taps, step): ([f32; COUNT], usize),
    values: &[f32],
    used: usize,
    row: &mut [f32],
) {
    // Slices of constant length leave no bounds to check in the loop.
    let (values, row) = (&values[..(COUNT - 1) * step + Full::STRIDE], &mut row[..Full::STRIDE]);
    for vector in 0..Full::STRIDE / LANES {
        if vector * LANES >= used {
            break;
        }
        store(row, vector * LANES, filtered(simd, taps, step, &values[vector * LANES..]));
    }
}

/// `source` must hold [`Kernel::lead`] more rows on each side than `rows`.
#[simd]
pub fn blur<S: Simd>(
    simd: S,
    kernel: &Kernel,
    source: &Full,
    width: usize,
    rows: Range<isize>,
    blurred: &mut Full,
) {
    by_count!(kernel has 3 | 5 | 7 | 9 or 2 * MOST_BLUR_RADIUS + 1 => blur_rows(simd, kernel, source, width, rows, blurred));
}

#[inline(always)]
fn blur_rows<S: Simd, const COUNT: usize>(
    simd: S,
    kernel: &Kernel,
    source: &Full,
    width: usize,
    rows: Range<isize>,
    blurred: &mut Full,
) {
    let (taps, used, lead) = (taps_of::<COUNT>(kernel), Full::used(width), COUNT / 2);
    // The pass along a row comes one row late, since a load that straddles fresh stores has to wait for them.
    let mut between = Patch::<0, { 2 * (Full::STRIDE + LANES) + LANES }>([0.0; _]);
    let start_of = |y: isize| LANES + (y & 1) as usize * (Full::STRIDE + LANES);
    for y in rows.start..=rows.end {
        let start = Full::span(y..y).start;
        if y < rows.end {
            let above = &source.0[start - lead * Full::STRIDE..];
            filter_row(simd, (taps, Full::STRIDE), above, used, &mut between.0[start_of(y)..]);
        }
        if y > rows.start {
            let values = &between.0[start_of(y - 1) - lead..];
            filter_row(simd, (taps, 1), values, used, &mut blurred.0[start - Full::STRIDE..]);
        }
    }
}

#[simd]
pub fn load_tile<S: Simd>(simd: S, base: Base, tile: Rect, patches: &mut [Box<Full>]) {
    base.load(simd, tile, 0, patches);
}

/// Fills the base of each level from 1 on, as far as the `changed` part of the picture reaches.
pub fn reduce_all(
    simd: Level,
    levels: &[LevelPlan],
    picture: Frame,
    mut changed: Rect,
    bases: &mut [Planes],
) {
    for (level, plan) in levels.iter().enumerate() {
        changed = plan.reduced_from(changed, picture.size.at_level(level));
        let (finer, coarser) = bases.split_at_mut(level);
        let fine = finer.last().map_or(Base::Picture(picture), Base::Stored);
        reduce(simd, &plan.reduce, fine, changed, &mut coarser[0]);
    }
}

/// Fills an `area` of `coarse` from the level before it.
pub fn reduce(level: Level, kernel: &Kernel, fine: Base, area: Rect, coarse: &mut Planes) {
    coarse
        .fill_area(area, HALF_TILE, |half, output| reduce_into(level, kernel, fine, half, output));
}

/// As [`reduce`], for one tile of at most [`HALF_TILE`].
pub fn reduce_into(level: Level, kernel: &Kernel, fine: Base, half: Rect, output: PlanesTile) {
    Scratch::with(|Scratch { reducing: base, half: reduced, .. }| {
        let (base, reduced) = (&mut base[..fine.channels()], &mut reduced[..fine.channels()]);
        dispatch!(level, simd => reduce_tile(simd, kernel, fine, half, base, reduced));
        output.store(0, reduced);
    });
}

#[simd]
fn reduce_tile<S: Simd>(
    simd: S,
    kernel: &Kernel,
    fine: Base,
    half: Rect,
    base: &mut [Box<Full>],
    reduced: &mut [Box<Half>],
) {
    fine.load(simd, half.doubled(), kernel.lead(), base);
    for (base, reduced) in base.iter().zip(reduced) {
        by_count!(kernel has 2 | 4 | 6 | 8 | 10 | 12 or MAX_TAPS => halve(simd, kernel, base, half.size(), reduced));
    }
}

#[inline(always)]
fn halve<S: Simd, const COUNT: usize>(
    simd: S,
    kernel: &Kernel,
    base: &Full,
    half: Size,
    reduced: &mut Half,
) {
    let (taps, lead) = (taps_of::<COUNT>(kernel), (COUNT - 1) / 2);
    // With even and odd columns apart, each tap along a row is one plain load. As in `blur`, that comes a row late.
    let mut rows = [
        [Patch::<0, { Half::STRIDE }>([0.0; _]), Patch([0.0; _])],
        [Patch([0.0; _]), Patch([0.0; _])],
    ];
    for y in 0..=half.height {
        if y < half.height {
            let first = (2 * y) as isize - lead as isize;
            let above = &base.0[Full::span(first..first).start..][..COUNT * Full::STRIDE];
            for x in (0..Half::used(half.width)).step_by(LANES) {
                let left = filtered(simd, taps, Full::STRIDE, &above[2 * x..]);
                let right = filtered(simd, taps, Full::STRIDE, &above[2 * x + LANES..]);
                let (even, odd) = left.deinterleave(right);
                rows[y % 2][0].set(x, even);
                rows[y % 2][1].set(x, odd);
            }
        }
        if y > 0 {
            let by_parity = &rows[(y - 1) % 2];
            for x in (0..HALF_TILE.width).step_by(LANES) {
                let mut sum = splat(simd, 0.0);
                for (tap, weight) in taps.into_iter().enumerate() {
                    let column = Full::MARGIN - lead + tap;
                    sum = by_parity[column % 2].get(simd, x + column / 2).mul_add(weight, sum);
                }
                reduced.set(Half::at(x as isize, y as isize - 1), sum);
            }
        }
    }
}
