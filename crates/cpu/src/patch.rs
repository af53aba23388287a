//! One channel of a tile with its margin, and each thread's working set of them.
//!
//! Kernels run over a tile's rows with their margins, and so read a little beyond those.
//! That only spoils the outermost columns, which nothing uses.

use std::cell::RefCell;
use std::ops::Range;

use askance_model::frame::{Depth, Frame};
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::collapse::Rows;
use crate::lanes::{Floats, LANES, load, store};
use crate::rows::{Columns, Quads, join};
use crate::srgb;
use crate::tiles::{HALF_TILE, TILE};

/// `STRIDE` columns, a tenth of them margin on each side, and `LEN / STRIDE` rows.
#[repr(C, align(64))]
pub struct Patch<const STRIDE: usize, const LEN: usize>(pub [f32; LEN]);

const ROW_MARGIN: usize = 10;

/// A tile at its own level.
pub type Full = Patch<160, { 160 * (TILE.height + 2 * ROW_MARGIN) }>;
/// The same area at the next level.
pub type Half = Patch<80, { 80 * (HALF_TILE.height + 2 * ROW_MARGIN) }>;

const _: () = assert!(TILE.width + 2 * Full::MARGIN == 160);

impl<const STRIDE: usize, const LEN: usize> Patch<STRIDE, LEN> {
    pub const MARGIN: usize = STRIDE / 10;
    pub const STRIDE: usize = STRIDE;

    /// The index of a place, counted from the tile's corner.
    #[inline(always)]
    pub fn at(x: isize, y: isize) -> usize {
        ((y + ROW_MARGIN as isize) * STRIDE as isize + x + Self::MARGIN as isize) as usize
    }

    /// How much of each row is used for a tile `width` wide, margins included. It is twice as much of a
    /// [`Full`] as of its [`Half`].
    #[inline(always)]
    pub fn used(width: usize) -> usize {
        (width + 2 * Self::MARGIN).next_multiple_of(2 * Self::MARGIN).min(STRIDE)
    }

    /// The first column of each vector in that much of a row.
    #[inline(always)]
    pub fn columns(width: usize) -> impl Iterator<Item = isize> {
        (0..Self::used(width) / LANES)
            .map(|vector| (vector * LANES) as isize - Self::MARGIN as isize)
    }

    /// The indices of whole rows.
    #[inline(always)]
    pub fn span(rows: Range<isize>) -> Range<usize> {
        Self::at(0, rows.start) - Self::MARGIN..Self::at(0, rows.end) - Self::MARGIN
    }

    /// The vectors of a whole row.
    #[inline(always)]
    fn row_mut(&mut self, y: isize) -> &mut [[f32; LANES]] {
        self.0[Self::span(y..y + 1)].as_chunks_mut().0
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        load(simd, &self.0, index)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, index: usize, lanes: Floats<S>) {
        store(&mut self.0, index, lanes);
    }
}

/// The rows of a tile `height` high, with `margin` more above and below.
#[inline(always)]
pub fn rows(height: usize, margin: usize) -> Range<isize> {
    -(margin as isize)..(height + margin) as isize
}

/// The first column of each vector in a row of a tile `width` wide, without margins.
#[inline(always)]
pub fn inner_columns(width: usize) -> impl Iterator<Item = isize> {
    (0..width.div_ceil(LANES)).map(|vector| (vector * LANES) as isize)
}

/// The four vectors of a [`Full`] patch that one vector of a [`Half`] covers, counted from the first.
const QUAD: [usize; 4] = [0, LANES, Full::STRIDE, Full::STRIDE + LANES];

impl Full {
    /// Takes row `y` of the cells of a tile that is `width` cells wide.
    #[inline(always)]
    pub fn join<S: Simd>(&mut self, simd: S, quads: &Quads, width: usize, y: isize) {
        for lower in 0..2 {
            let line = &mut self.0[Self::at(0, 2 * y + lower as isize)..];
            join(simd, [&quads[2 * lower], &quads[2 * lower + 1]], Columns::of(width), line);
        }
    }

    /// The inverse of [`join`](Self::join).
    #[inline(always)]
    pub fn part<S: Simd>(&self, simd: S, quads: &mut Quads, width: usize, y: isize) {
        for lower in 0..2 {
            for x in Columns::of(width).each() {
                let at = Self::at(2 * x, 2 * y + lower as isize);
                let (left, right) = self.get(simd, at).deinterleave(self.get(simd, at + LANES));
                quads[2 * lower].set(x, left);
                quads[2 * lower + 1].set(x, right);
            }
        }
    }
}

impl Half {
    /// Two vectors of a row that is doubled across, at a quarter of their values.
    #[inline(always)]
    fn widened<S: Simd>(&self, simd: S, index: usize) -> [Floats<S>; 2] {
        let near = &self.0[index - 1..][..LANES + 2];
        let centre = load(simd, near, 1) * (0.75 * 0.25);
        let even = load(simd, near, 0).mul_add(0.25 * 0.25, centre);
        even.interleave(load(simd, near, 2).mul_add(0.25 * 0.25, centre)).into()
    }

    /// Goes down a column of vectors, and doubles each bilinearly. Each row is widened once.
    #[inline(always)]
    fn enlarge_into<S: Simd>(&self, simd: S, x: isize, rows: Range<isize>, full: &mut Full) {
        let mut above = self.widened(simd, Self::at(x, rows.start - 1));
        let mut own = self.widened(simd, Self::at(x, rows.start));
        for y in rows {
            let below = self.widened(simd, Self::at(x, y + 1));
            let quad = &mut full.0[Full::at(2 * x, 2 * y)..][..QUAD[3] + LANES];
            for side in 0..2 {
                store(quad, QUAD[side], own[side].mul_add(3.0, above[side]));
                store(quad, QUAD[2 + side], own[side].mul_add(3.0, below[side]));
            }
            (above, own) = (own, below);
        }
    }
}

/// Doubles `tile` of each half patch, with the margins at its sides and `margin` rows above and below.
#[simd]
pub fn enlarge<S: Simd>(
    simd: S,
    halves: &[Box<Half>],
    tile: Size,
    margin: usize,
    fulls: &mut [Box<Full>],
) {
    for (half, full) in halves.iter().zip(fulls) {
        for x in Half::columns(tile.width) {
            half.enlarge_into(simd, x, rows(tile.height, margin), full);
        }
    }
}

/// Reads a tile of the picture as linear light, with `margin` rows more above and below.
#[simd]
pub fn decode<S: Simd>(simd: S, picture: &Frame, tile: Rect, margin: usize, rgb: &mut [Box<Full>]) {
    fetch_pixels(picture, tile, margin);
    // Naming the usual depth lets the compiler choose among its branches once.
    if picture.depth == Depth::U8 {
        decode_rows(simd, &Frame { depth: Depth::U8, ..*picture }, tile, margin, rgb);
    } else {
        decode_rows(simd, picture, tile, margin, rgb);
    }
}

#[inline(always)]
fn decode_rows<S: Simd>(
    simd: S,
    picture: &Frame,
    tile: Rect,
    margin: usize,
    rgb: &mut [Box<Full>],
) {
    let (last_row, used) = (picture.size.height as isize - 1, Full::used(tile.size().width));
    let start = tile.left as isize - Full::MARGIN as isize;
    let mut padded = None::<[u8; Full::STRIDE * Depth::F32.bytes_per_pixel()]>;
    let [red, green, blue, ..] = rgb else { return };
    for y in rows(tile.size().height, margin) {
        let row = picture.row((tile.top as isize + y).clamp(0, last_row) as usize);
        let bytes = srgb::pixels_from(picture, row, start, used, &mut padded);
        let sources = bytes.chunks_exact(LANES * picture.depth.bytes_per_pixel());
        let [red, green, blue] = [red.row_mut(y), green.row_mut(y), blue.row_mut(y)];
        for (((bytes, red), green), blue) in sources.zip(red).zip(green).zip(blue) {
            let light = srgb::light_of(simd, picture.depth, bytes);
            store(red, 0, light[0]);
            store(green, 0, light[1]);
            store(blue, 0, light[2]);
        }
    }
}

/// Brings rows that lie far apart into the cache together. Met one at a time between other work, each
/// would stall the processor.
fn fetch<'a, T: Copy + 'a>(rows: impl Iterator<Item = &'a [T]>) {
    const CACHE_LINE_BYTES: usize = 64;
    for &value in rows.flat_map(|row| row.iter().step_by(CACHE_LINE_BYTES / size_of::<T>())) {
        std::hint::black_box(value);
    }
}

/// [`fetch`]es what [`decode`] reads.
fn fetch_pixels(picture: &Frame, tile: Rect, margin: usize) {
    let pixel = picture.depth.bytes_per_pixel();
    let Rect { left, right, .. } = tile.grown(Full::MARGIN, picture.size);
    let Rect { top, bottom, .. } = tile.grown(margin, picture.size);
    fetch((top..bottom).map(|y| &picture.row(y)[left * pixel..right * pixel]));
}

/// Working memory. Its contents mean nothing from one tile to the next.
pub struct Scratch {
    pub base: [Box<Full>; 3],
    pub fine: [Box<Full>; 3],
    pub coarse: [Box<Full>; 3],
    pub seen: [Box<Full>; 3],
    pub half: [Box<Half>; 4],
    pub fading: [Box<Half>; 4],
    pub rows: Box<Rows>,
}

fn blank<const STRIDE: usize, const LEN: usize, const N: usize>() -> [Box<Patch<STRIDE, LEN>>; N] {
    std::array::from_fn(|_| Box::new(Patch([0.0; LEN])))
}

impl Scratch {
    /// `work` must not start parallel work of its own.
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::new({
                let (base, fine, coarse, seen) = (blank(), blank(), blank(), blank());
                let (half, fading, rows) = (blank(), blank(), bytemuck::zeroed_box());
                Scratch { base, fine, coarse, seen, half, fading, rows }
            });
        }
        SCRATCH.with_borrow_mut(work);
    }
}
