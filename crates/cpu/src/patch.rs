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

use crate::lanes::{Floats, LANES, load, store};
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
pub const QUAD: [usize; 4] = [0, LANES, Full::STRIDE, Full::STRIDE + LANES];

/// Where a [`QUAD`] lies.
#[inline(always)]
pub fn quad(x: isize, y: isize) -> [usize; 4] {
    let first = Full::at(2 * x, 2 * y);
    [first, first + QUAD[1], first + QUAD[2], first + QUAD[3]]
}

impl Half {
    /// Where `tile` meets the edge of a level of `size`, repeats the edge over two pixels of margin.
    pub fn repeat_edges(&mut self, tile: Rect, size: Size) {
        let (width, height) = (tile.size().width as isize, tile.size().height as isize);
        for (touches, edge, outwards) in
            [(tile.left == 0, 0, -1), (tile.right == size.width, width - 1, 1)]
        {
            for y in rows(tile.size().height, 2).filter(|_| touches) {
                let value = self.0[Self::at(edge, y)];
                (self.0[Self::at(edge + outwards, y)], self.0[Self::at(edge + 2 * outwards, y)]) =
                    (value, value);
            }
        }
        for (touches, edge, outwards) in
            [(tile.top == 0, 0, -1), (tile.bottom == size.height, height - 1, 1)]
        {
            for y in [edge + outwards, edge + 2 * outwards].into_iter().filter(|_| touches) {
                self.0.copy_within(Self::span(edge..edge + 1), Self::span(y..y).start);
            }
        }
    }

    /// One vector, doubled bilinearly, in the order of [`quad`].
    #[inline(always)]
    pub fn enlarged<S: Simd>(&self, simd: S, x: isize, y: isize) -> [Floats<S>; 4] {
        Enlarging::new(simd, self, x, y).next()
    }

    /// Two vectors of a row that is doubled across, at a quarter of their values.
    #[inline(always)]
    fn widened<S: Simd>(&self, simd: S, index: usize) -> [Floats<S>; 2] {
        let near = &self.0[index - 1..][..LANES + 2];
        let centre = load(simd, near, 1) * (0.75 * 0.25);
        let even = load(simd, near, 0).mul_add(0.25 * 0.25, centre);
        even.interleave(load(simd, near, 2).mul_add(0.25 * 0.25, centre)).into()
    }

    #[inline(always)]
    fn enlarge_into<S: Simd>(&self, simd: S, x: isize, rows: Range<isize>, full: &mut Full) {
        let mut column = Enlarging::new(simd, self, x, rows.start);
        for y in rows {
            let (enlarged, quad) =
                (column.next(), &mut full.0[Full::at(2 * x, 2 * y)..][..QUAD[3] + LANES]);
            for part in 0..4 {
                store(quad, QUAD[part], enlarged[part]);
            }
        }
    }
}

/// Goes down a column of vectors, and doubles each bilinearly. Each row is widened once.
pub struct Enlarging<'a, S: Simd> {
    half: &'a Half,
    index: usize,
    /// The row before the next, and the next.
    widened: [[Floats<S>; 2]; 2],
}

impl<'a, S: Simd> Enlarging<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, half: &'a Half, x: isize, y: isize) -> Self {
        let index = Half::at(x, y);
        Self {
            half,
            index,
            widened: [half.widened(simd, index - Half::STRIDE), half.widened(simd, index)],
        }
    }

    /// In the order of [`quad`].
    #[inline(always)]
    pub fn next(&mut self) -> [Floats<S>; 4] {
        self.index += Half::STRIDE;
        let [above, own] = self.widened;
        let below = self.half.widened(own[0].simd, self.index);
        self.widened = [own, below];
        [
            own[0].mul_add(3.0, above[0]),
            own[1].mul_add(3.0, above[1]),
            own[0].mul_add(3.0, below[0]),
            own[1].mul_add(3.0, below[1]),
        ]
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

/// As [`enlarge`], for `tile` of the half patches alone, without margins.
#[simd]
pub fn enlarge_inner<S: Simd>(simd: S, halves: &[Box<Half>], tile: Size, fulls: &mut [Box<Full>]) {
    for (half, full) in halves.iter().zip(fulls) {
        for x in inner_columns(tile.width) {
            half.enlarge_into(simd, x, rows(tile.height, 0), full);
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
pub fn fetch<'a, T: Copy + 'a>(rows: impl Iterator<Item = &'a [T]>) {
    const CACHE_LINE_BYTES: usize = 64;
    for &value in rows.flat_map(|row| row.iter().step_by(CACHE_LINE_BYTES / size_of::<T>())) {
        std::hint::black_box(value);
    }
}

/// [`fetch`]es what [`decode`] reads.
pub fn fetch_pixels(picture: &Frame, tile: Rect, margin: usize) {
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

    /// The channels of a level that is being reduced.
    pub reducing: [Box<Full>; 4],
    pub half: [Box<Half>; 4],
    pub gain: Box<Half>,
    pub fading: [Box<Half>; 4],
    /// A tile of output.
    pub encoded: Vec<u8>,
}

fn blank<const STRIDE: usize, const LEN: usize, const N: usize>() -> [Box<Patch<STRIDE, LEN>>; N] {
    std::array::from_fn(|_| Box::new(Patch([0.0; LEN])))
}

impl Scratch {
    /// `work` must not start parallel work of its own.
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::new({
                let [gain] = blank();
                let (base, fine, coarse, seen) = (blank(), blank(), blank(), blank());
                let (reducing, half, fading) = (blank(), blank(), blank());
                let encoded = vec![0; TILE.area() * Depth::F32.bytes_per_pixel()];
                Scratch { base, fine, coarse, seen, reducing, half, gain, fading, encoded }
            });
        }
        SCRATCH.with_borrow_mut(work);
    }
}
