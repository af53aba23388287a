//! Eight floats at a time, and the functions that the SIMD library lacks.
//!
//! Helpers are inlined by force and avoid closures: code that is not inlined into a `#[simd]`
//! function is compiled without its instruction set.

use std::f32::consts::{FRAC_PI_2, PI};

use askance_model::colour::TO_OPPONENT;
use askance_model::geometry::ATAN_TERMS;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i16x16, i32x8, u32x8};

/// A vector fills one register of AVX2. Twice as many would leave too few registers there, and in wasm.
pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
pub type Ints<S> = i32x8<S>;
pub type Words<S> = u32x8<S>;
pub type Shorts<S> = i16x16<S>;

/// Two vectors, for long chains of work in which each step waits for the last.
pub type Wide<S> = f32x16<S>;

/// A float of this size has no fraction, so adding it leaves a whole number in the low bits. Converting is slow in wasm.
pub const WHOLE: f32 = (1 << 23) as f32;

/// `min` and `max` for values that are never NaN. Wasm's own look for NaN, which takes eight instructions on x86.
pub trait Bounded<S: Simd>: Sized {
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self;
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self;
}

#[cfg(not(target_feature = "simd128"))]
impl<S: Simd, V: SimdFloat<S, Element = f32>> Bounded<S> for V {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        self.max(least)
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        self.min(most)
    }
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin, v128};

    use bytemuck::cast;
    use fearless_simd::prelude::*;

    impl<S: Simd, V: SimdFloat<S, Element = f32>> super::Bounded<S> for V {
        #[inline(always)]
        fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
            by_fours(self, least.simd_into(self.token()), |own, least| f32x4_pmax(own, least))
        }

        #[inline(always)]
        fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
            by_fours(self, most.simd_into(self.token()), |own, most| f32x4_pmin(own, most))
        }
    }

    #[inline(always)]
    fn by_fours<S: Simd, V: SimdFloat<S, Element = f32>>(
        mut own: V,
        other: V,
        choose: impl Fn(v128, v128) -> v128,
    ) -> V {
        for (own, other) in own
            .as_mut_slice()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(other.as_slice().as_chunks::<4>().0)
        {
            *own = cast(choose(cast(*own), cast(*other)));
        }
        own
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// 0, 1, … 7.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S) -> Floats<S> {
    Floats::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7.])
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
pub fn dot<S: Simd, V: SimdFloat<S, Element = f32>>(row: [f32; 3], rgb: [V; 3]) -> V {
    rgb[0].mul_add(row[0], rgb[1].mul_add(row[1], rgb[2] * row[2]))
}

/// The three opponent channels of some light. The first's weights sum to one and the others' to zero, which spares blue's.
#[inline(always)]
pub fn opponent<S: Simd, V: SimdFloat<S, Element = f32>>([red, green, blue]: [V; 3]) -> [V; 3] {
    let ([light, first, second], red, green) = (TO_OPPONENT, red - blue, green - blue);
    [
        red.mul_add(light[0], green.mul_add(light[1], blue)),
        red.mul_add(first[0], green * first[1]),
        red.mul_add(second[0], green * second[1]),
    ]
}

/// From 0 at `from` smoothly to 1 at `to`.
#[inline(always)]
pub fn rise<S: Simd>([from, to]: [f32; 2], x: Floats<S>) -> Floats<S> {
    let t = ((x - from) * (1.0 / (to - from))).at_least(0.0).at_most(1.0);
    t * t * t.mul_add(-2.0, 3.0)
}

/// `coefficients` start with the constant term.
#[inline(always)]
pub fn polynomial<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(
    x: V,
    coefficients: [f32; N],
) -> V {
    let mut sum = V::splat(x.token(), coefficients[N - 1]);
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
pub fn cube_root<S: Simd>(x: Wide<S>) -> Wide<S> {
    // Dividing the float's bits by -3 guesses the root's inverse within 4%, which needs no division to correct.
    const FOUR_THIRDS_OF_BIAS: f32 = 1.4199e9;
    // (1 + e) to the power of -2/3.
    const CORRECTION: [f32; 5] = [1.0, -0.6666504, 0.5555154, -0.49971175, 0.4604776];
    let bits = x.to_bits().cast_signed().to_float::<Wide<S>>();
    // Its highest three bytes come as the low ones of a whole float, whose own highest is then shifted out.
    let inverse = bits.mul_add(-1.0 / (3.0 * 256.0), FOUR_THIRDS_OF_BIAS / 256.0 + WHOLE);
    let inverse = Wide::from_bits(inverse.to_bits() << 8);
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
    let ratio = x.abs().at_most(y.abs()) / x.abs().at_least(y.abs()).at_least(1e-20);
    let octant = ratio * polynomial(ratio * ratio, ATAN_TERMS);
    let quadrant = y.abs().simd_gt(x.abs()).select(-octant + FRAC_PI_2, octant);
    x.simd_lt(0.0).select(-quadrant + PI, quadrant).copysign(y)
}

/// Rounds down a number from 0 to 2^31.
#[inline(always)]
pub fn whole<S: Simd>(x: Floats<S>) -> Words<S> {
    x.to_int::<Ints<S>>().cast_unsigned()
}

/// From eight items of four floats, in order, to one vector for each of the four.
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
pub fn gather<S: Simd>(items: &[[f32; 4]], indices: Words<S>) -> [Floats<S>; 4] {
    let (simd, indices) = (indices.simd, indices.to_array());
    let mut chosen = [f32x4::splat(simd, 0.0); LANES];
    for lane in 0..LANES {
        chosen[lane] = f32x4::load_array_ref(simd, &items[indices[lane] as usize]);
    }
    transposed(chosen)
}

/// From an item of four floats for each lane, to one vector for each of the four.
#[inline(always)]
pub fn transposed<S: Simd>(items: [f32x4<S>; LANES]) -> [Floats<S>; 4] {
    let items = [
        items[0].combine(items[1]),
        items[2].combine(items[3]),
        items[4].combine(items[5]),
        items[6].combine(items[7]),
    ];
    to_planar(items)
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
