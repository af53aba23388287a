//! Separable Gaussian filters: blurring within a level, and reducing to the next.

use std::ops::Range;

use askance_model::frame::Frame;
use askance_model::kernel::{Kernel, MAX_TAPS};
use askance_model::plan::LevelPlan;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::choose::{Choice, decode_chosen};
use crate::lanes::{Floats, LANES, load, splat, store};
use crate::patch::{self, Full, Half, Scratch};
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

/// Fills `results` by filtering `values` from its beginning, with symmetric taps `STEP` elements apart.
#[simd]
fn filter<S: Simd, const STEP: usize>(simd: S, taps: &[f32], values: &[f32], results: &mut [f32]) {
    macro_rules! by_count {
        ($($count:literal)*) => {
            match taps.len() {
                $($count => unrolled::<S, STEP, $count>(simd, taps, values, results),)*
                _ => unrolled::<S, STEP, MAX_TAPS>(simd, taps, values, results),
            }
        };
    }
    by_count!(2 3 4 5 6 7 8 9 10 11 12);
}

#[inline(always)]
fn unrolled<S: Simd, const STEP: usize, const COUNT: usize>(
    simd: S,
    taps: &[f32],
    values: &[f32],
    results: &mut [f32],
) {
    let mut weights = [0.0; COUNT];
    weights.copy_from_slice(taps);
    let windows = values.windows((COUNT - 1) * STEP + LANES).step_by(LANES);
    for (values, results) in windows.zip(results.chunks_exact_mut(LANES)) {
        let middle = load(simd, values, COUNT / 2 * STEP);
        let mut sum = if COUNT % 2 == 1 { middle * weights[COUNT / 2] } else { splat(simd, 0.0) };
        for tap in 0..COUNT / 2 {
            let pair =
                load(simd, values, tap * STEP) + load(simd, values, (COUNT - 1 - tap) * STEP);
            sum = pair.mul_add(weights[tap], sum);
        }
        store(results, 0, sum);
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
    between: &mut Full,
    blurred: &mut Full,
) {
    let (used, lead) = (Full::used(width), kernel.lead());
    // The pass along a row comes one row late, since a load that straddles fresh stores has to wait for them.
    for y in rows.start..=rows.end {
        let start = Full::span(y..y).start;
        if y < rows.end {
            let above = &source.0[start - lead * Full::STRIDE..];
            filter::<S, { Full::STRIDE }>(
                simd,
                &kernel.taps,
                above,
                &mut between.0[start..][..used],
            );
        }
        if y > rows.start {
            let start = start - Full::STRIDE;
            filter::<S, 1>(
                simd,
                &kernel.taps,
                &between.0[start - lead..],
                &mut blurred.0[start..][..used],
            );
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
        for y in patch::rows(half.size().height, 0) {
            let first = 2 * y - kernel.lead() as isize;
            let mut row = [0.0; Full::STRIDE];
            filter::<S, { Full::STRIDE }>(
                simd,
                &kernel.taps,
                &base.0[Full::span(first..first).start..],
                &mut row[..Full::used(2 * half.size().width)],
            );
            let sums: [Floats<S>; HALF_TILE.width / LANES] = halve_row(simd, kernel, &row);
            for (vector, sum) in sums.into_iter().enumerate() {
                reduced.set(Half::at((vector * LANES) as isize, y), sum);
            }
        }
    }
}

/// With even and odd columns apart, each tap is one plain load.
#[inline(always)]
fn halve_row<S: Simd, const N: usize>(simd: S, kernel: &Kernel, row: &[f32]) -> [Floats<S>; N] {
    let mut by_parity = [[0.0; Half::STRIDE]; 2];
    for start in (0..Half::STRIDE).step_by(LANES) {
        let (even, odd) =
            load(simd, row, 2 * start).deinterleave(load(simd, row, 2 * start + LANES));
        store(&mut by_parity[0], start, even);
        store(&mut by_parity[1], start, odd);
    }
    let mut sums = [splat(simd, 0.0); N];
    for (tap, &weight) in kernel.taps.iter().enumerate() {
        let column = Full::MARGIN - kernel.lead() + tap;
        let values = &by_parity[column % 2][column / 2..][..N * LANES];
        for part in 0..N {
            sums[part] = load(simd, values, part * LANES).mul_add(weight, sums[part]);
        }
    }
    sums
}
