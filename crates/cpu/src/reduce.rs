//! Reducing each level to the next, with a separable Gaussian.

use askance_model::frame::Frame;
use askance_model::kernel::{Kernel, MAX_TAPS};
use askance_model::plan::LevelPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::base::{Base, BaseRows, read_row};
use crate::blur::{by_count, filtered, taps_of};
use crate::change::{Change, move_rows};
use crate::lanes::splat;
use crate::layers::LayerRows;
use crate::patch::Scratch;
use crate::planes::{Planes, PlanesTile};
use crate::rows::{Columns, MARGIN, Quads, Row, put};
use crate::tiles::HALF_TILE;

/// Fills the base of each level from 1 on, as far as a `change` to the picture reaches.
pub fn reduce_all(
    simd: Level,
    levels: &[LevelPlan],
    picture: Frame,
    mut change: Change,
    bases: &mut [Planes],
) {
    for (level, plan) in levels.iter().enumerate() {
        let (finer, [coarse, ..]) = bases.split_at_mut(level) else { return };
        let fine = finer.last().map_or(Base::Picture(picture), Base::light);
        change = change.reduced(plan, fine.size());
        move_rows(&mut coarse.values, coarse.channels * coarse.size.width, change.moved);
        for &part in change.parts() {
            reduce(simd, &plan.reduce, fine, part, coarse);
        }
    }
}

/// Fills an `area` of `coarse` from the level before it.
pub fn reduce(level: Level, kernel: &Kernel, fine: Base, area: Rect, coarse: &mut Planes) {
    coarse
        .fill_area(area, HALF_TILE, |half, output| reduce_into(level, kernel, fine, half, output));
}

/// As [`reduce`], for one tile of at most [`HALF_TILE`].
pub fn reduce_into(level: Level, kernel: &Kernel, fine: Base, half: Rect, output: PlanesTile) {
    Scratch::with(|scratch| {
        let rows = &mut scratch.rows.layers;
        dispatch!(level, simd => reduce_tile(simd, kernel, fine, half, rows, output));
    });
}

#[simd]
fn reduce_tile<S: Simd>(
    simd: S,
    kernel: &Kernel,
    fine: Base,
    half: Rect,
    rows: &mut LayerRows,
    mut output: PlanesTile,
) {
    let lead = kernel.lead() as isize;
    let busy = fine.busy(simd, half.doubled().grown(kernel.lead(), fine.size()));
    // Rows that read nothing busy are like the one above.
    let changing = busy.grown(kernel.lead() + 2, fine.size()).at_level(1);
    let (Size { width, height }, mut unread) = (half.size(), -lead);
    for y in (0..height).step_by(2) {
        let pair = y..height.min(y + 2);
        if y > 0 && (half.top + pair.end <= changing.top || half.top + y >= changing.bottom) {
            pair.for_each(|y| output.repeat_row(y));
            continue;
        }
        unread = unread.max(2 * y as isize - lead);
        while unread <= 2 * y as isize + 3 + lead {
            read_row(simd, fine, (half, Columns::of(width).with(MARGIN)), unread, &mut rows.base);
            unread += 1;
        }
        for channel in 0..fine.channels() {
            let (base, between) = (&rows.base[channel], &mut rows.between[channel]);
            by_count!(kernel has 2 | 4 | 6 | 8 | 10 | 12 or MAX_TAPS => halve_down(simd, kernel, base, (width, y), between));
        }
        for y in pair {
            for channel in 0..fine.channels() {
                let (sides, line) =
                    (&rows.between[channel].as_chunks().0[y % 2], output.line(y, channel));
                by_count!(kernel has 2 | 4 | 6 | 8 | 10 | 12 or MAX_TAPS => halve_across(simd, kernel, sides, line));
            }
        }
    }
}

/// Makes rows `y` and `y + 1` at once, since they share all but two of their values.
#[inline(always)]
fn halve_down<S: Simd, const COUNT: usize>(
    simd: S,
    kernel: &Kernel,
    base: &BaseRows,
    (width, y): (usize, usize),
    halved: &mut Quads,
) {
    let (taps, lead) = (taps_of::<COUNT>(kernel), (COUNT as isize - 1) / 2);
    let rows = base.from(2 * y as isize - lead, COUNT + 2);
    for x in Columns::of(width).with(MARGIN).each() {
        for side in 0..2 {
            // From the middle outwards, each value serves one row and then the other, which needs few registers.
            let middle = COUNT / 2;
            let mut upper = [rows[middle][side].get(simd, x), rows[middle + 1][side].get(simd, x)];
            let (mut lower, mut sums) = ([upper[1], upper[0]], upper);
            for step in 0..middle {
                let above = rows[middle - 1 - step][side].get(simd, x);
                let below = rows[middle + 2 + step][side].get(simd, x);
                let pairs = [above + upper[step % 2], below + lower[step % 2]];
                (upper[step % 2], lower[step % 2]) = (below, above);
                for (sum, pair) in sums.iter_mut().zip(pairs) {
                    let tap = taps[middle + step];
                    *sum = if step == 0 { pair * tap } else { pair.mul_add(tap, *sum) };
                }
            }
            halved[side].set(x, sums[0]);
            halved[2 + side].set(x, sums[1]);
        }
    }
}

#[inline(always)]
fn halve_across<S: Simd, const COUNT: usize>(
    simd: S,
    kernel: &Kernel,
    sides: &[Row; 2],
    line: &mut [f32],
) {
    let (taps, lead) = (taps_of::<COUNT>(kernel), (COUNT as isize - 1) / 2);
    let mut values = [splat(simd, 0.0); COUNT];
    for x in Columns::of(line.len()).each() {
        for tap in 0..COUNT {
            let pixel = tap as isize - lead;
            values[tap] = sides[(pixel & 1) as usize].get(simd, x + (pixel >> 1));
        }
        put(line, x as usize, filtered::<S, COUNT>(&taps, &values));
    }
}
