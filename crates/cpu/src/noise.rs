//! Random numbers that are fixed to places in the picture, and the same on both back ends.

use askance_model::noise::{KEY_STEPS, SCRAMBLE_FACTORS, SCRAMBLE_SHIFTS};
use fearless_simd::prelude::*;

use crate::lanes::{Floats, Ints, Words, mix};

/// Bits for the point of a lattice at whole coordinates, in the stream `salt`.
pub fn hash_one([x, y]: [i32; 2], salt: u32) -> u32 {
    let key =
        (x as u32).wrapping_mul(KEY_STEPS[0]).wrapping_add((y as u32).wrapping_mul(KEY_STEPS[1]));
    let round = |key: u32, (shift, factor): (u32, u32)| (key ^ key >> shift).wrapping_mul(factor);
    SCRAMBLE_SHIFTS.into_iter().zip(SCRAMBLE_FACTORS).fold(key.wrapping_add(salt), round)
}

#[inline(always)]
fn key<S: Simd>(x: Floats<S>, y: Floats<S>, salt: Words<S>) -> Words<S> {
    bits(x) * KEY_STEPS[0] + bits(y) * KEY_STEPS[1] + salt
}

#[inline(always)]
fn bits<S: Simd>(whole: Floats<S>) -> Words<S> {
    whole.to_int::<Ints<S>>().cast_unsigned()
}

#[inline(always)]
fn scramble<S: Simd>(key: Words<S>) -> Words<S> {
    let mixed = (key ^ key >> SCRAMBLE_SHIFTS[0]) * SCRAMBLE_FACTORS[0];
    (mixed ^ mixed >> SCRAMBLE_SHIFTS[1]) * SCRAMBLE_FACTORS[1]
}

/// The salt of a numbered stream.
#[inline(always)]
pub fn stream<S: Simd>(seed: u32, number: Floats<S>) -> Words<S> {
    scramble(bits(number) * KEY_STEPS[0] + seed)
}

/// From −1 to 1, mostly by the high bits.
#[inline(always)]
pub fn signed<S: Simd>(bits: Words<S>) -> Floats<S> {
    bits.cast_signed().to_float::<Floats<S>>() * (1.0 / (1_u32 << 31) as f32)
}

/// From −1 to 1, passing smoothly through a random value at each whole `x` and `y`.
#[inline(always)]
pub fn smooth<S: Simd>(x: Floats<S>, y: Floats<S>, salt: Words<S>) -> Floats<S> {
    let (first, across, down) = (key(x.floor(), y.floor(), salt), x - x.floor(), y - y.floor());
    let across = across * across * across.mul_add(-2.0, 3.0);
    let upper = mix(signed(scramble(first)), signed(scramble(first + KEY_STEPS[0])), across);
    let lower = mix(
        signed(scramble(first + KEY_STEPS[1])),
        signed(scramble(first + KEY_STEPS[1] + KEY_STEPS[0])),
        across,
    );
    mix(upper, lower, down * down * down.mul_add(-2.0, 3.0))
}
