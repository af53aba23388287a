//! Reading the finest Gaussian of a level into a tile's rows.

use askance_model::frame::{Depth, Frame};
use askance_model::units::{Rect, Size};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::busy::{Words, widen};
use crate::choose::{CLEAR, Choice};
use crate::lanes::{LANES, load, mix, repeating_ends};
use crate::planes::Planes;
use crate::prefetch::{AHEAD, prefetch};
use crate::rows::{Columns, Quads, Row, WIDE_MARGIN};
use crate::srgb;
use crate::tiles::TILE;

/// The rows of pixels above and below a tile that may be read.
const ROW_MARGIN: usize = 10;

/// The most pixels of a row that are read.
const MOST_PIXELS: usize = TILE.width + 4 * WIDE_MARGIN;

/// Where the finest Gaussian of a level comes from.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    Picture(Frame<'a>),
    Chosen(&'a Choice<'a>),
    /// So many channels of these.
    Stored(&'a Planes, usize),
}

/// One channel of a tile's base: the left and the right pixels of the cells, for each row of pixels.
#[derive(Zeroable)]
pub struct BaseRows([[Row; 2]; TILE.height + 2 * ROW_MARGIN]);

impl BaseRows {
    /// `count` rows of pixels from `y` on.
    #[inline(always)]
    pub fn from(&self, y: isize, count: usize) -> &[[Row; 2]] {
        &self.0[(y + ROW_MARGIN as isize) as usize..][..count]
    }

    #[inline(always)]
    pub fn quads(&self, cell_y: isize) -> &Quads {
        let [quads] = self.from(2 * cell_y, 2).as_flattened().as_chunks().0 else { unreachable!() };
        quads
    }

    #[inline(always)]
    fn row_mut(&mut self, y: isize) -> &mut [Row; 2] {
        &mut self.0[(y + ROW_MARGIN as isize) as usize]
    }
}

/// The pixels of one row that a tile reads.
#[derive(Clone, Copy)]
struct Span {
    /// The tile's first cell.
    left: usize,
    columns: Columns,
    /// The level's row.
    y: usize,
}

impl Span {
    #[inline(always)]
    fn first(&self) -> isize {
        2 * (self.left as isize + self.columns.first())
    }

    #[inline(always)]
    fn count(&self) -> usize {
        2 * self.columns.count()
    }
}

impl<'a> Base<'a> {
    pub fn light(planes: &'a Planes) -> Self {
        Self::Stored(planes, 3)
    }

    pub fn channels(self) -> usize {
        if let Self::Stored(_, channels) = self { channels } else { 3 }
    }

    pub fn size(self) -> Size {
        match self {
            Self::Picture(picture) => picture.size,
            Self::Chosen(choice) => choice.picture.size,
            Self::Stored(planes, _) => planes.size,
        }
    }

    /// Holds each pixel of `area` that differs from the next across or down.
    #[inline(always)]
    pub fn busy<S: Simd>(self, simd: S, area: Rect) -> Rect {
        let mut busy = Rect::default();
        let pictures = match self {
            Self::Picture(picture) => [Some(picture), None],
            Self::Chosen(choice) => [Some(choice.twin), Some(choice.picture)],
            Self::Stored(planes, channels) => {
                for channel in 0..channels {
                    widen(simd, planes.words(channel), area, &mut busy);
                }
                [None; 2]
            }
        };
        for picture in pictures.iter().flatten() {
            let per_pixel = picture.depth.bytes_per_pixel() / 4;
            // Pictures are held in whole words. One that was not would count as busy all over.
            let Ok(words) = bytemuck::try_cast_slice(picture.bytes) else { return area };
            let words = Words { words, stride: per_pixel * picture.size.width, per_pixel };
            widen(simd, words, area, &mut busy);
        }
        busy
    }
}

/// Fills some `columns` of row `y` of pixels of a `tile` of cells. The level's edges repeat.
#[simd]
pub fn read_row<S: Simd>(
    simd: S,
    base: Base,
    (tile, columns): (Rect, Columns),
    y: isize,
    rows: &mut [BaseRows; 4],
) {
    let own_y = (2 * tile.top).saturating_add_signed(y).min(base.size().height - 1);
    let span = Span { left: tile.left, columns, y: own_y };
    let coming = (own_y + AHEAD).min(base.size().height - 1);
    let left = span.first().max(0) as usize;
    if let Base::Stored(planes, channels) = base {
        for channel in 0..channels {
            prefetch(simd, &planes.row(coming, channel)[left..], span.count());
            part(simd, planes.row(own_y, channel), span, rows[channel].row_mut(y));
        }
        return;
    }
    let [red, green, blue, _] = rows;
    let mut rgb = [red.row_mut(y), green.row_mut(y), blue.row_mut(y)];
    let picture = match base {
        Base::Chosen(choice) => &choice.twin,
        Base::Picture(ref picture) => picture,
        Base::Stored(..) => return,
    };
    let pixel = picture.depth.bytes_per_pixel();
    prefetch(simd, &picture.row(coming)[left * pixel..], span.count() * pixel);
    // Naming the usual depth lets the compiler choose among its branches once.
    if picture.depth == Depth::U8 {
        decode(simd, &Frame { depth: Depth::U8, ..*picture }, span, &mut rgb);
    } else {
        decode(simd, picture, span, &mut rgb);
    }
    if let Base::Chosen(choice) = base {
        mix_in_clear(simd, choice, span, &mut rgb);
    }
}

/// Parts the pixels of a `line` into left and right ones.
#[inline(always)]
fn part<S: Simd>(simd: S, line: &[f32], span: Span, [left, right]: &mut [Row; 2]) {
    let mut padded;
    let pixels = match line.get(span.first() as usize..).and_then(|it| it.get(..span.count())) {
        Some(inside) => inside,
        None => {
            padded = [0.0; MOST_PIXELS];
            repeating_ends(line, span.first(), &mut padded[..span.count()]);
            &padded
        }
    };
    for (x, pixels) in span.columns.each().zip(pixels.chunks_exact(2 * LANES)) {
        let (even, odd) = load(simd, pixels, 0).deinterleave(load(simd, pixels, LANES));
        left.set(x, even);
        right.set(x, odd);
    }
}

#[inline(always)]
fn decode<S: Simd>(simd: S, picture: &Frame, span: Span, rgb: &mut [&mut [Row; 2]; 3]) {
    let mut padded = None::<[u8; MOST_PIXELS * Depth::F32.bytes_per_pixel()]>;
    let row = picture.row(span.y);
    let bytes = srgb::pixels_from(picture, row, span.first(), span.count(), &mut padded);
    let pairs = bytes.chunks_exact(2 * LANES * picture.depth.bytes_per_pixel());
    for (x, bytes) in span.columns.each().zip(pairs) {
        let light = srgb::light_of_pairs(simd, picture.depth, bytes);
        for channel in 0..3 {
            rgb[channel][0].set(x, light[0][channel]);
            rgb[channel][1].set(x, light[1][channel]);
        }
    }
}

/// `rgb` holds the twin, since most marks are wholly jumbled.
#[inline(always)]
fn mix_in_clear<S: Simd>(simd: S, choice: &Choice, span: Span, rgb: &mut [&mut [Row; 2]; 3]) {
    let (picture, mut clear) = (&choice.picture, Row::zeroed());
    clear.fill(simd, choice.halved.row(span.y / 2, CLEAR), span.left);
    for x in span.columns.each() {
        let share = clear.get(simd, x);
        if share.simd_gt(0.0).any_true() {
            let mut padded = None::<[u8; 2 * LANES * Depth::F32.bytes_per_pixel()]>;
            let (row, first) = (picture.row(span.y), 2 * (span.left as isize + x));
            let bytes = srgb::pixels_from(picture, row, first, 2 * LANES, &mut padded);
            let own = srgb::light_of_pairs(simd, picture.depth, bytes);
            for side in 0..2 {
                for channel in 0..3 {
                    let row = &mut rgb[channel][side];
                    row.set(x, mix(row.get(simd, x), own[side][channel], share));
                }
            }
        }
    }
}
