//! Between stored sRGB samples and linear light. Both directions are within 2e-6 of the standard, or
//! for 8 bits, where that spares a square root, within a tenth of a step.

use askance_model::colour::{SRGB_KNEE, SRGB_KNEE_LIGHT, SRGB_OFFSET, SRGB_SCALE, SRGB_SLOPE};
use askance_model::frame::{Depth, Frame};
use bytemuck::{bytes_of, pod_read_unaligned};
use fearless_simd::prelude::*;

use crate::lanes::{
    Bounded, Floats, LANES, WHOLE, Words, from_planar, polynomial, repeating_ends, splat,
    to_planar, whole,
};

const VECTOR_BYTES: usize = 4 * LANES;

/// The bytes of one vector of the deepest pixels.
pub const MOST_BYTES: usize = LANES * Depth::F32.bytes_per_pixel();

#[inline(always)]
fn decode<S: Simd>(value: Floats<S>) -> Floats<S> {
    // x^2.4 is x² times a polynomial in the root of x.
    const IN_ROOT: [f32; 8] = [
        0.028490305,
        1.4241858,
        -1.2379149,
        1.9062921,
        -2.1652691,
        1.5969144,
        -0.6781946,
        0.12549622,
    ];
    let x = value.mul_add(1.0 / SRGB_SCALE, SRGB_OFFSET / SRGB_SCALE);
    value
        .simd_le(SRGB_KNEE)
        .select(value * (1.0 / SRGB_SLOPE), x * x * polynomial(x.sqrt(), IN_ROOT))
}

#[inline(always)]
fn encode<S: Simd>(light: Floats<S>) -> Floats<S> {
    const IN_FOURTH_ROOT: [f32; 7] =
        [-0.059739012, 0.14195827, 1.3545727, -0.82528, 0.62100226, -0.29424763, 0.061734308];
    let light = light.at_least(0.0);
    let curve = polynomial(light.at_most(1.01).sqrt().sqrt(), IN_FOURTH_ROOT).at_most(1.0);
    light.simd_le(SRGB_KNEE_LIGHT).select(light * SRGB_SLOPE, curve)
}

/// Of the lowest byte of each word.
#[inline(always)]
fn decode_byte<S: Simd>(words: Words<S>) -> Floats<S> {
    const CURVE: [f32; 6] =
        [0.0009195424, 0.032636695, 0.52062005, 0.6621592, -0.29954907, 0.083213754];
    const IN_STEPS: [f32; 6] = scaled(CURVE, 1.0 / 255.0, 1.0);
    let steps = (words & 0xff).cast_signed().to_float::<Floats<S>>();
    let line = steps * (1.0 / (255.0 * SRGB_SLOPE));
    steps.simd_le(255.0 * SRGB_KNEE).select(line, polynomial(steps, IN_STEPS))
}

/// In the lowest byte of each word. Of the others, only the highest is not zero.
#[inline(always)]
fn encode_byte<S: Simd>(light: Floats<S>) -> Words<S> {
    const IN_ROOT: [f32; 6] =
        [-0.040110722, 1.5179672, -1.402813, 2.0317242, -1.6237855, 0.5173412];
    const TO_STEPS: [f32; 6] = scaled(IN_ROOT, 1.0, 255.0);
    let curve = polynomial(light.at_least(SRGB_KNEE_LIGHT).at_most(1.0).sqrt(), TO_STEPS);
    ((light * (255.0 * SRGB_SLOPE)).at_most(curve).at_least(0.0) + WHOLE).to_bits()
}

/// The coefficients of `outer * polynomial(inner * x)`.
const fn scaled<const N: usize>(mut terms: [f32; N], inner: f32, mut outer: f32) -> [f32; N] {
    let mut power = 0;
    while power < N {
        terms[power] *= outer;
        (outer, power) = (outer * inner, power + 1);
    }
    terms
}

#[inline(always)]
fn words<S: Simd>(simd: S, bytes: &[u8], vector: usize) -> Words<S> {
    Words::load_array(simd, pod_read_unaligned(&bytes[vector * VECTOR_BYTES..][..VECTOR_BYTES]))
}

#[inline(always)]
fn put_words<S: Simd>(bytes: &mut [u8], vector: usize, words: Words<S>) {
    bytes[vector * VECTOR_BYTES..][..VECTOR_BYTES].copy_from_slice(bytes_of(words.as_array()));
}

#[inline(always)]
fn fraction<S: Simd>(words: Words<S>, most: u32) -> Floats<S> {
    (words & most).cast_signed().to_float::<Floats<S>>() * (1.0 / most as f32)
}

#[inline(always)]
fn quantised<S: Simd>(value: Floats<S>, most: f32) -> Words<S> {
    whole(value.mul_add(most, 0.5))
}

// Samples are unpacked from 32-bit words by shifting.
const _: () = assert!(cfg!(target_endian = "little"));

/// The linear light of a vector of pixels from column `x` of a picture's `row`, repeating its ends.
#[inline(always)]
pub fn read<S: Simd>(simd: S, picture: &Frame, row: &[u8], x: isize) -> [Floats<S>; 3] {
    let mut padded = None;
    light_of(simd, picture.depth, pixels_from::<MOST_BYTES>(picture, row, x, LANES, &mut padded))
}

/// The same pixels' sRGB values, from 0 to 1.
#[inline(always)]
pub fn read_stored<S: Simd>(simd: S, picture: &Frame, row: &[u8], x: isize) -> [Floats<S>; 3] {
    let mut padded = None;
    stored(simd, picture.depth, pixels_from::<MOST_BYTES>(picture, row, x, LANES, &mut padded))
}

/// The bytes of `count` pixels from column `x` of a picture's `row`. If they pass an end, which then repeats,
/// they are put together in `padded`.
#[inline(always)]
pub fn pixels_from<'a, const ROOM: usize>(
    picture: &Frame,
    row: &'a [u8],
    x: isize,
    count: usize,
    padded: &'a mut Option<[u8; ROOM]>,
) -> &'a [u8] {
    let pixel = picture.depth.bytes_per_pixel();
    if x >= 0 && x as usize + count <= picture.size.width {
        return &row[x as usize * pixel..][..count * pixel];
    }
    let padded = &mut padded.get_or_insert([0; ROOM])[..count * pixel];
    over_edge(row, x, pixel, padded);
    padded
}

/// The linear light of the vector of pixels at the start of `bytes`.
#[inline(always)]
pub fn light_of<S: Simd>(simd: S, depth: Depth, bytes: &[u8]) -> [Floats<S>; 3] {
    if depth == Depth::U8 {
        return decode_bytes(words(simd, bytes, 0));
    }
    let [red, green, blue] = stored(simd, depth, bytes);
    [decode(red), decode(green), decode(blue)]
}

#[inline(always)]
fn decode_bytes<S: Simd>(rgba: Words<S>) -> [Floats<S>; 3] {
    [decode_byte(rgba), decode_byte(rgba >> 8), decode_byte(rgba >> 16)]
}

/// The same for two vectors of pixels: the even ones, and the odd.
#[inline(always)]
pub fn light_of_pairs<S: Simd>(simd: S, depth: Depth, bytes: &[u8]) -> [[Floats<S>; 3]; 2] {
    if depth == Depth::U8 {
        let (even, odd) = words(simd, bytes, 0).deinterleave(words(simd, bytes, 1));
        return [decode_bytes(even), decode_bytes(odd)];
    }
    let mut first = light_of(simd, depth, bytes);
    let mut second = light_of(simd, depth, &bytes[LANES * depth.bytes_per_pixel()..]);
    for channel in 0..3 {
        (first[channel], second[channel]) = first[channel].deinterleave(second[channel]);
    }
    [first, second]
}

#[inline(always)]
fn stored<S: Simd>(simd: S, depth: Depth, bytes: &[u8]) -> [Floats<S>; 3] {
    match depth {
        Depth::U8 => {
            let rgba = words(simd, bytes, 0);
            [fraction(rgba, 0xff), fraction(rgba >> 8, 0xff), fraction(rgba >> 16, 0xff)]
        }
        Depth::U16 => {
            let (rg, ba) = words(simd, bytes, 0).deinterleave(words(simd, bytes, 1));
            [fraction(rg, 0xffff), fraction(rg >> 16, 0xffff), fraction(ba, 0xffff)]
        }
        Depth::F32 => {
            let mut packed = [splat(simd, 0.0); 4];
            for vector in 0..4 {
                packed[vector] = Floats::from_bits(words(simd, bytes, vector));
            }
            let [red, green, blue, _] = to_planar(packed);
            [red, green, blue]
        }
    }
}

/// `pixel` is the bytes of one.
fn over_edge(row: &[u8], x: isize, pixel: usize, lanes: &mut [u8]) {
    match pixel {
        4 => repeating_ends::<[u8; 4]>(row.as_chunks().0, x, lanes.as_chunks_mut().0),
        8 => repeating_ends::<[u8; 8]>(row.as_chunks().0, x, lanes.as_chunks_mut().0),
        _ => repeating_ends::<[u8; 16]>(row.as_chunks().0, x, lanes.as_chunks_mut().0),
    }
}

#[inline(always)]
fn encode_bytes<S: Simd>([red, green, blue]: [Floats<S>; 3]) -> Words<S> {
    encode_byte(red) | encode_byte(green) << 8 | encode_byte(blue) << 16 | 0xff00_0000
}

/// Writes a vector of even pixels and one of odd pixels to the start of 8-bit `bytes`.
#[inline(always)]
pub fn write_pairs<S: Simd>([even, odd]: [[Floats<S>; 3]; 2], bytes: &mut [u8]) {
    let (first, second) = encode_bytes(even).interleave(encode_bytes(odd));
    put_words(bytes, 0, first);
    put_words(bytes, 1, second);
}

/// Writes a vector of opaque pixels to the start of `bytes`.
#[inline(always)]
pub fn write<S: Simd>(light: [Floats<S>; 3], depth: Depth, bytes: &mut [u8]) {
    if depth == Depth::U8 {
        return put_words(bytes, 0, encode_bytes(light));
    }
    write_stored([encode(light[0]), encode(light[1]), encode(light[2])], depth, bytes);
}

/// The same from sRGB values, from 0 to 1.
#[inline(always)]
pub fn write_stored<S: Simd>([red, green, blue]: [Floats<S>; 3], depth: Depth, bytes: &mut [u8]) {
    match depth {
        Depth::U8 => {
            let rg = quantised(red, 255.0) | quantised(green, 255.0) << 8;
            put_words(bytes, 0, rg | quantised(blue, 255.0) << 16 | 0xff00_0000);
        }
        Depth::U16 => {
            let rg = quantised(red, 65535.0) | quantised(green, 65535.0) << 16;
            let (low, high) = rg.interleave(quantised(blue, 65535.0) | 0xffff_0000);
            put_words(bytes, 0, low);
            put_words(bytes, 1, high);
        }
        Depth::F32 => {
            let packed = from_planar([red, green, blue, splat(red.simd, 1.0)]);
            for vector in 0..4 {
                put_words(bytes, vector, packed[vector].to_bits());
            }
        }
    }
}
