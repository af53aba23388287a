//! Rearranging the ink of one mark within its own box.

use std::ops::Range;

use askance_model::crowding::*;
use askance_model::frame::{Depth, Frame};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4, u8x16};

use crate::divisor::Divisor;
use crate::marks::Mark;
use crate::noise::hash_one;

/// How one mark's pixels are rearranged. Every choice keeps the area of its ink.
#[derive(Clone, Copy)]
pub struct Jumble {
    /// In pixels of the picture.
    corner: [usize; 2],
    sides: [usize; 2],
    /// The columns on each side of a cut, counted from the box's left edge.
    parts: [Part; 2],
    is_turned: bool,
}

/// Where some columns of the box come from, before any turning.
#[derive(Clone, Copy)]
struct Part {
    start: usize,
    count: usize,
    first_source: usize,
    /// Whether it runs backwards across, and down.
    is_flipped: [bool; 2],
}

/// Working memory.
#[derive(Default)]
pub struct Spare {
    footprints: [Vec<Footprint>; 2],
    sums: Vec<[f32; 4]>,
}

impl Jumble {
    /// Depends on the mark's shape and not its place, so that scrolling does not stir the text.
    #[inline(always)]
    pub fn new(mark: Mark, level: usize, seed: u32) -> Self {
        let random = hash_one(mark.sides, seed);
        let Mark { corner, sides, is_balanced, is_object, .. } = mark.enlarged(level);
        let [corner, sides @ [width, height]] =
            [corner, sides].map(|pair| pair.map(|it| it as usize));
        let [flips_left, across, down] = CHOICE_BITS.map(|bit| random >> bit & 1 == 1);
        let share = CUT[0] + (random >> CUT_BYTE) * (CUT[1] - CUT[0]) / 256;
        let cut = (width * share as usize + 128) / 256;
        let is_turned = is_balanced
            && width as f32 >= NARROWEST_TURNED * height as f32
            && (is_object || random >> TURNED_BYTE & 255 < TURNED_CHANCE);
        let mirrored = if is_turned { [across, down] } else { [true, is_balanced] };
        // One part is flipped in place, and then the whole may be mirrored.
        let part = |start: usize, count: usize, flips: bool| Part {
            start,
            count,
            first_source: if mirrored[0] { width - start - count } else { start },
            is_flipped: [flips != mirrored[0], (flips && is_balanced) != mirrored[1]],
        };
        let parts = [part(0, cut, flips_left), part(cut, width - cut, !flips_left)];
        Self { corner, sides, parts, is_turned }
    }

    /// Fills `pixels` with some `rows` of the box, counted from its top. A pixel has `BYTES`. With `jacobian`, a turned pixel
    /// is the mean over its footprint.
    #[inline(always)]
    pub fn draw<S: Simd, const BYTES: usize>(
        &self,
        simd: S,
        (picture, jacobian): (&Frame, bool),
        rows: Range<usize>,
        pixels: &mut [[u8; BYTES]],
        spare: &mut Spare,
    ) {
        let ([left, top], [width, height]) = (self.corner, self.sides);
        let (all, last) = (
            picture.bytes.as_chunks::<BYTES>().0,
            [picture.size.width - 1, picture.size.height - 1],
        );
        // The picture may end within the last pixel of the marks' level.
        let row_of = |y: usize| &all[(top + y).min(last[1]) * picture.size.width..][left..=last[0]];
        if self.is_turned && jacobian {
            for (axis, footprints) in spare.footprints.iter_mut().enumerate() {
                Footprint::all(self.sides[axis], self.sides[1 - axis], footprints);
            }
        }
        for (y, pixels) in rows.zip(pixels.chunks_exact_mut(width)) {
            for part in self.parts.iter().filter(|part| part.count > 0) {
                let down = if part.is_flipped[1] { height - 1 - y } else { y };
                let (pixels, first) = (&mut pixels[part.start..][..part.count], part.first_source);
                if !self.is_turned {
                    let row = row_of(down);
                    for (pixel, across) in pixels.iter_mut().zip(first..) {
                        *pixel = row[across.min(row.len() - 1)];
                    }
                } else if jacobian {
                    self.turn(simd, (picture.depth, &row_of), [first, down], pixels, spare);
                } else {
                    for (pixel, across) in pixels.iter_mut().zip(first..) {
                        let row = row_of((2 * across + 1) * height / (2 * width));
                        *pixel = row[((2 * down + 1) * width / (2 * height)).min(row.len() - 1)];
                    }
                }
                if part.is_flipped[0] {
                    pixels.reverse();
                }
            }
        }
    }

    /// Takes means over the footprints of `pixels`, the first of which lies here before turning.
    #[inline(always)]
    fn turn<'a, S: Simd, const BYTES: usize>(
        &self,
        simd: S,
        (depth, row_of): (Depth, &impl Fn(usize) -> &'a [[u8; BYTES]]),
        [first, down]: [usize; 2],
        pixels: &mut [[u8; BYTES]],
        Spare { footprints: [columns, rows], sums }: &mut Spare,
    ) {
        let (columns, rows) = (columns[down], &rows[first..first + pixels.len()]);
        let (top, bottom) = (rows[0].first, rows[rows.len() - 1].last);
        sums.resize(sums.len().max(bottom + 1), [0.0; 4]);
        for (sum, y) in sums[top..=bottom].iter_mut().zip(top..) {
            let row = row_of(y);
            // Squares of sRGB values are near enough to light for the mean to keep the letter's weight.
            *sum = columns
                .sum(
                    #[inline(always)]
                    |x| {
                        let values = decoded(simd, depth, &row[x.min(row.len() - 1)]);
                        values * values
                    },
                )
                .to_array();
        }
        let per_area = 1.0 / (self.sides[0] * self.sides[1]) as f32;
        for (pixel, rows) in pixels.iter_mut().zip(rows) {
            let squares = rows.sum(
                #[inline(always)]
                |y| f32x4::load_array(simd, sums[y]),
            );
            encode(depth, (squares * per_area).sqrt(), pixel);
        }
    }
}

/// The columns or the rows under a turned pixel. It is 1/width of the box's height and 1/height of its width. Lengths
/// are counted in those fractions of a pixel, so that they are whole.
#[derive(Clone, Copy)]
struct Footprint {
    first: usize,
    last: usize,
    /// What it covers of the first, of each between, and of the last unless that is the first.
    lengths: [f32; 3],
}

impl Footprint {
    /// All `count` of them along a `side`.
    #[inline(always)]
    fn all(side: usize, count: usize, all: &mut Vec<Self>) {
        let by_count = Divisor::new(count);
        all.clear();
        for start in (0..count).map(|number| number * side) {
            let (first, last) = (by_count.quotient(start), by_count.quotient(start + side - 1));
            let of_last = if last > first { start + side - last * count } else { 0 };
            let lengths = [side.min((first + 1) * count - start), count, of_last];
            all.push(Self { first, last, lengths: lengths.map(|length| length as i32 as f32) });
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(self, value: impl Fn(usize) -> f32x4<S>) -> f32x4<S> {
        let mut sum = value(self.first) * self.lengths[0];
        for between in self.first + 1..self.last {
            sum += value(between) * self.lengths[1];
        }
        sum + value(self.last) * self.lengths[2]
    }
}

/// As [`Depth::decode`].
#[inline(always)]
fn decoded<S: Simd>(simd: S, depth: Depth, pixel: &[u8]) -> f32x4<S> {
    if depth != Depth::U8 {
        return f32x4::load_array(simd, depth.decode(pixel));
    }
    // Each lane keeps one byte where it lies.
    const STEP: f32 = 1.0 / 255.0;
    let bytes = i32x4::load_array(simd, [0xff, 0xff00, 0xff_0000, 0])
        & i32::from_le_bytes(pixel.as_chunks().0[0]);
    bytes.to_float::<f32x4<S>>()
        * f32x4::load_array(simd, [STEP, STEP / 256.0, STEP / 65536.0, 0.0])
}

/// As [`Depth::encode`], and opaque.
#[inline(always)]
fn encode<S: Simd>(depth: Depth, values: f32x4<S>, pixel: &mut [u8]) {
    if depth != Depth::U8 {
        let [red, green, blue, _] = values.to_array();
        depth.encode([1.0; 3], &mut pixel[depth.bytes_per_pixel() / 4..]);
        return depth.encode([red, green, blue], pixel);
    }
    let lowest = u8x16::load_array(values.simd, [0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let bytes = (values * 255.0 + 0.5).to_int::<i32x4<S>>().swizzle_dyn_within_blocks(lowest);
    pixel.copy_from_slice(&(bytes[0] as u32 | 0xff00_0000).to_le_bytes());
}
