//! Blurring within a level, with a separable Gaussian.

use askance_model::kernel::{Kernel, MAX_TAPS, MOST_BLUR_RADIUS};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::base::BaseRows;
use crate::lanes::{Floats, splat};
use crate::rows::{Columns, MARGIN, Quads, WIDE_MARGIN};

/// Calls a function that is generic over its count of taps, so that its loops are unrolled.
macro_rules! by_count {
    ($kernel:ident has $($count:literal)|* or $most:expr => $function:ident $arguments:tt) => {
        match $kernel.taps.len() {
            $($count => $function::<S, $count> $arguments,)*
            _ => $function::<S, { $most }> $arguments,
        }
    };
}
pub(crate) use by_count;

#[inline(always)]
pub fn taps_of<const COUNT: usize>(kernel: &Kernel) -> [f32; COUNT] {
    let mut taps = [0.0; COUNT];
    taps.copy_from_slice(&kernel.taps);
    taps
}

/// The first `COUNT` values, weighted by symmetric `taps`.
#[inline(always)]
pub fn filtered<S: Simd, const COUNT: usize>(taps: &[f32], values: &[Floats<S>]) -> Floats<S> {
    let mut sum = values[COUNT / 2];
    if COUNT.is_multiple_of(2) {
        sum += values[COUNT / 2 - 1];
    }
    sum *= taps[COUNT / 2];
    for tap in 0..(COUNT - 1) / 2 {
        sum = (values[tap] + values[COUNT - 1 - tap]).mul_add(taps[tap], sum);
    }
    sum
}

/// The cells on each side of a tile that must be read for a blur that reaches `lead` pixels.
#[inline(always)]
pub fn margin_for(lead: usize) -> usize {
    if lead <= MARGIN { MARGIN } else { WIDE_MARGIN }
}

/// Blurs some `columns` of row `y` of cells. `base` must hold [`Kernel::lead`] more rows of pixels
/// on each side.
#[simd]
pub fn blur<S: Simd>(
    simd: S,
    kernel: &Kernel,
    base: &[BaseRows; 4],
    (columns, y): (Columns, isize),
    between: &mut [Quads; 4],
    blurred: &mut [Quads; 3],
) {
    by_count!(kernel has 3 | 5 | 7 | 9 or 2 * MOST_BLUR_RADIUS + 1 => blur_row(simd, kernel, base, (columns, y), between, blurred));
}

/// Each pass makes two neighbouring pixels at once, since they share all but one of their values.
#[inline(always)]
fn blur_row<S: Simd, const COUNT: usize>(
    simd: S,
    kernel: &Kernel,
    base: &[BaseRows; 4],
    (columns, y): (Columns, isize),
    between: &mut [Quads; 4],
    blurred: &mut [Quads; 3],
) {
    let (taps, lead) = (taps_of::<COUNT>(kernel), (COUNT / 2) as isize);
    let mut values = [splat(simd, 0.0); MAX_TAPS];
    for (base, between) in base[..3].iter().zip(&mut *between) {
        let rows = base.from(2 * y - lead, COUNT + 1);
        for side in 0..2 {
            for x in columns.with(margin_for(COUNT / 2)).each() {
                for tap in 0..COUNT + 1 {
                    values[tap] = rows[tap][side].get(simd, x);
                }
                between[side].set(x, filtered::<S, COUNT>(&taps, &values));
                between[2 + side].set(x, filtered::<S, COUNT>(&taps, &values[1..]));
            }
        }
    }
    let rows = between.as_flattened().as_chunks::<2>().0;
    for (sides, [left, right]) in rows.iter().zip(blurred.as_flattened_mut().as_chunks_mut().0) {
        for x in columns.with(MARGIN).each() {
            for tap in 0..COUNT + 1 {
                let pixel = tap as isize - lead;
                values[tap] = sides[(pixel & 1) as usize].get(simd, x + (pixel >> 1));
            }
            left.set(x, filtered::<S, COUNT>(&taps, &values));
            right.set(x, filtered::<S, COUNT>(&taps, &values[1..]));
        }
    }
}
