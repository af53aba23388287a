//! Sixteen floats at a time, and the functions that the SIMD library lacks.
//!
//! Helpers are inlined by force and avoid closures: code that is not inlined into a `#[simd]`
//! function is compiled without its instruction set.

use std::f32::consts::{FRAC_PI_2, PI};

use askance_model::geometry::ATAN_TERMS;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, u32x16};

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// 0, 1, … 15.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S) -> Floats<S> {
    let counted = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    Floats::load_array(simd, counted)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], index: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[index..index + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(values: &mut [f32], index: usize, lanes: Floats<S>) {
    lanes.store_slice(&mut values[index..index + LANES]);
}

#[inline(always)]
pub fn mix<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    (to - from).mul_add(share, from)
}

#[inline(always)]
pub fn mix4<S: Simd>(from: [Floats<S>; 4], to: [Floats<S>; 4], share: Floats<S>) -> [Floats<S>; 4] {
    let mut mixed = from;
    for channel in 0..4 {
        mixed[channel] = mix(from[channel], to[channel], share);
    }
    mixed
}

#[inline(always)]
pub fn dot<S: Simd>(row: [f32; 3], rgb: [Floats<S>; 3]) -> Floats<S> {
    rgb[0].mul_add(row[0], rgb[1].mul_add(row[1], rgb[2] * row[2]))
}

/// From 0 at `from` smoothly to 1 at `to`.
#[inline(always)]
pub fn rise<S: Simd>([from, to]: [f32; 2], x: Floats<S>) -> Floats<S> {
    let t = ((x - from) * (1.0 / (to - from))).max(0.0).min(1.0);
    t * t * t.mul_add(-2.0, 3.0)
}

/// `coefficients` start with the constant term.
#[inline(always)]
pub fn polynomial<S: Simd, const N: usize>(x: Floats<S>, coefficients: [f32; N]) -> Floats<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[power]);
    }
    sum
}

/// For positive `x`, within 1e-6.
#[inline(always)]
pub fn log2<S: Simd>(x: Floats<S>) -> Floats<S> {
    const OF_ONE_PLUS: [f32; 8] = [
        3.685614e-7,
        1.4426476,
        -0.72031605,
        0.4720869,
        -0.3219603,
        0.18875274,
        -0.07565138,
        0.014440352,
    ];
    let bits = x.to_bits();
    let exponent = (bits >> 23).cast_signed().to_float::<Floats<S>>() - 127.0;
    let mantissa = Floats::from_bits((bits & 0x007f_ffff) | 0x3f80_0000);
    exponent + polynomial(mantissa - 1.0, OF_ONE_PLUS)
}

/// For positive `x`, within 2e-6 of its size.
#[inline(always)]
pub fn cube_root<S: Simd>(x: Floats<S>) -> Floats<S> {
    // Dividing the float's bits by -3 guesses the root's inverse within 4%, which needs no division to correct.
    const FOUR_THIRDS_OF_BIAS: f32 = 1.4199e9;
    // (1 + e) to the power of -2/3.
    const CORRECTION: [f32; 5] = [1.0, -0.6666504, 0.5555154, -0.49971175, 0.4604776];
    let bits = x.to_bits().cast_signed().to_float::<Floats<S>>();
    let inverse = Floats::from_bits(whole(bits.mul_add(-1.0 / 3.0, FOUR_THIRDS_OF_BIAS)));
    let guess = x * inverse * inverse;
    guess * polynomial(guess.mul_add(inverse, -1.0), CORRECTION)
}

/// 2 to the power of a whole number.
#[inline(always)]
pub fn exp2_whole<S: Simd>(x: Floats<S>) -> Floats<S> {
    Floats::from_bits(whole(x + 127.0) << 23)
}

/// Within 1e-6 radians.
#[inline(always)]
pub fn atan2<S: Simd>(y: Floats<S>, x: Floats<S>) -> Floats<S> {
    let ratio = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(1e-20);
    let octant = ratio * polynomial(ratio * ratio, ATAN_TERMS);
    let quadrant = y.abs().simd_gt(x.abs()).select(-octant + FRAC_PI_2, octant);
    x.simd_lt(0.0).select(-quadrant + PI, quadrant).copysign(y)
}

/// Rounds down a number from 0 to 2^31.
#[inline(always)]
pub fn whole<S: Simd>(x: Floats<S>) -> u32x16<S> {
    x.to_int::<fearless_simd::i32x16<S>>().cast_unsigned()
}

/// From 16 items of four floats, in order, to one vector for each of the four.
#[inline(always)]
pub fn to_planar<S: Simd>(items: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (even_low, odd_low) = items[0].deinterleave(items[1]);
    let (even_high, odd_high) = items[2].deinterleave(items[3]);
    let (first, third) = even_low.deinterleave(even_high);
    let (second, fourth) = odd_low.deinterleave(odd_high);
    [first, second, third, fourth]
}

/// The inverse of [`to_planar`].
#[inline(always)]
pub fn from_planar<S: Simd>(planes: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (even_low, even_high) = planes[0].interleave(planes[2]);
    let (odd_low, odd_high) = planes[1].interleave(planes[3]);
    let (first, second) = even_low.interleave(odd_low);
    let (third, fourth) = even_high.interleave(odd_high);
    [first, second, third, fourth]
}

/// The items at `indices`, as one vector for each of their four floats.
#[inline(always)]
pub fn gather<S: Simd>(items: &[[f32; 4]], indices: u32x16<S>) -> [Floats<S>; 4] {
    let (simd, indices) = (indices.simd, indices.to_array());
    let mut packed = [splat(simd, 0.0); 4];
    for group in 0..4 {
        let mut four = [f32x4::splat(simd, 0.0); 4];
        for item in 0..4 {
            four[item] = f32x4::load_array_ref(simd, &items[indices[4 * group + item] as usize]);
        }
        packed[group] = four[0].combine(four[1]).combine(four[2].combine(four[3]));
    }
    to_planar(packed)
}

/// Fills `part` from column `x` of a `row` on, which repeats its ends.
#[inline]
pub fn repeating_ends<T: Copy>(row: &[T], x: isize, part: &mut [T]) {
    let (before, rest) = part.split_at_mut((-x).clamp(0, part.len() as isize) as usize);
    let from = &row[x.clamp(0, row.len() as isize) as usize..];
    let (inside, after) = rest.split_at_mut(from.len().min(rest.len()));
    before.fill(row[0]);
    inside.copy_from_slice(&from[..inside.len()]);
    after.fill(row[row.len() - 1]);
}
