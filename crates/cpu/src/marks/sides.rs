//! Which side of an edge each pixel is on. See [`askance_model::marks`].

use std::ops::Range;

use askance_model::marks::*;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::change::move_rows;
use crate::lanes::{LANES, repeating_ends};

pub const WORD: usize = 32;

/// Pixels that are judged together.
const BATCH: usize = 32 * WORD;

/// The rows that one task judges.
const TASK_ROWS: usize = 32;

/// The bits of a [`corner`](Sides::corner) that tell of its upper left, lower left, upper right and lower right pixel.
pub const CORNER_PIXELS: [i32; 4] = [0xf, 0xf0, 0xf00, 0xf000];

pub struct Sides {
    pub size: Size,
    pub tones: Vec<u8>,
    /// Bit masks for each 32 pixels, whose lowest bit is the leftmost. Each row of pixels has a line of them for each kind:
    /// the dark side, the light side, the dark core and the light core. There is an empty border, and an empty row below.
    words: Vec<u32>,
    /// For each pixel, a bit for each kind of the one above it, and then the same for itself. It has an empty border.
    pairs: Vec<u8>,
}

impl Sides {
    pub fn new(size: Size) -> Self {
        let mut sides =
            Self { size, tones: vec![0; size.area()], words: Vec::new(), pairs: Vec::new() };
        sides.words = vec![0; 4 * sides.words_across() * (size.height + 2)];
        sides.pairs = vec![0; sides.corners_across() * (size.height + 1)];
        sides
    }

    /// Repeats the edges.
    #[inline]
    pub fn tone(&self, x: i32, y: i32) -> i32 {
        let x = x.clamp(0, self.size.width as i32 - 1) as usize;
        let y = y.clamp(0, self.size.height as i32 - 1) as usize;
        self.tones[y * self.size.width + x].into()
    }

    /// One before a row's first, and enough after its last to fill a vector.
    #[inline]
    fn words_across(&self) -> usize {
        self.size.width.div_ceil(WORD) + 1 + LANES
    }

    /// One kind's words of the row that lies just above corners' row `y`, from the empty one before its first.
    #[inline]
    pub fn words_above(&self, y: usize, kind: usize) -> &[u32] {
        &self.words[(4 * y + kind) * self.words_across()..][..self.words_across()]
    }

    /// The four kinds' masks for each word of each row in turn.
    pub fn all_words(&self) -> Vec<u32> {
        let (count, rows) = (self.size.width.div_ceil(WORD), 1..=self.size.height);
        let row = |y| (0..4 * count).map(move |at| self.words_above(y, at % 4)[1 + at / 4]);
        rows.flat_map(row).collect()
    }

    /// Corners are numbered by rows of this length, from the top left of the first pixel.
    #[inline]
    pub fn corners_across(&self) -> usize {
        self.size.width.next_multiple_of(WORD) + 2
    }

    /// The kinds of the four pixels round a corner. See [`CORNER_PIXELS`].
    #[inline(always)]
    pub fn corner(&self, number: usize) -> u16 {
        u16::from_le_bytes(self.pairs[number..number + 2].as_chunks().0[0])
    }

    /// Rows that come into view, and those near the top and the bottom, must then be made again.
    pub fn move_down(&mut self, rows: isize) {
        let (words, corners) = (4 * self.words_across(), self.corners_across());
        move_rows(&mut self.tones, self.size.width, rows);
        move_rows(&mut self.words[words..][..words * self.size.height], words, rows);
        move_rows(&mut self.pairs, corners, rows);
    }

    /// Fills an `area` of the masks from the tones.
    pub fn judge(&mut self, simd: Level, area: Rect) {
        let (Size { width, height }, tones) = (self.size, &self.tones);
        let (words_across, length) = (self.words_across(), self.corners_across());
        let Rect { left, right, top, bottom } = area.in_blocks(Size::new(WORD, 1), self.size);
        // The row below has pairs that change too.
        let words =
            self.words[4 * words_across * (top + 1)..].par_chunks_mut(4 * words_across * TASK_ROWS);
        let pairs =
            self.pairs[top * length..(bottom + 1) * length].par_chunks_mut(length * TASK_ROWS);
        words.zip(pairs).enumerate().for_each(|(task, (words, pairs))| {
            let first = top + task * TASK_ROWS;
            for start in (left..right).step_by(BATCH) {
                let (columns, mut kinds) = (start..right.min(start + BATCH), [0; BATCH]);
                let mut judge = |y: usize, words: &mut [u32], pairs: &mut [u8]| {
                    let near: [_; 2 * SIDE_RADIUS + 1] = std::array::from_fn(|step| {
                        &tones[(y + step).saturating_sub(SIDE_RADIUS).min(height - 1) * width..]
                            [..width]
                    });
                    let row = Row { near, columns: columns.clone(), is_in_picture: y < height };
                    dispatch!(simd, simd => judge_batch(simd, row, &mut kinds, words, pairs));
                };
                let mut rows = words
                    .chunks_mut(4 * words_across)
                    .zip(pairs.chunks_mut(length))
                    .zip(first..)
                    .peekable();
                // Only its kinds are wanted of the row above. The first row then replaces the rest.
                if let Some(((words, pairs), y @ 1..)) = rows.peek_mut() {
                    judge(*y - 1, words, pairs);
                }
                for ((words, pairs), y) in rows {
                    judge(y, words, pairs);
                    pairs[1 + width..].fill(0);
                }
            }
        });
    }
}

/// Some `columns` of a row that is to be judged, which start at a word.
struct Row<'a> {
    /// The rows of tones round it.
    near: [&'a [u8]; 2 * SIDE_RADIUS + 1],
    columns: Range<usize>,
    is_in_picture: bool,
}

/// A word of tones from column `x` on. The row's ends repeat.
#[inline(always)]
fn tones_from<S: Simd>(simd: S, row: &[u8], x: isize) -> u8x32<S> {
    if let Some(inside) = row.get(x as usize..).and_then(<[u8]>::first_chunk) {
        return u8x32::load_array_ref(simd, inside);
    }
    let mut padded = [0; WORD];
    repeating_ends(row, x, &mut padded);
    u8x32::load_array(simd, padded)
}

/// `kinds` holds those of the row above, and then this one's.
#[simd]
fn judge_batch<S: Simd>(
    simd: S,
    Row { near, columns, is_in_picture }: Row,
    kinds: &mut [u8; BATCH],
    words: &mut [u32],
    pairs: &mut [u8],
) {
    let (start, count, words_across) =
        (columns.start, columns.len().div_ceil(WORD), words.len() / 4);
    let least_steps = [FAINTEST_STEP, CORE_STEP].map(|step| u8x32::splat(simd, step as u8));
    // Being within so many eighths of one end is being under this many times as far from it as from the other.
    const TIMES: u32 = SIDE_EIGHTHS / (8 - SIDE_EIGHTHS);
    const { assert!(SIDE_EIGHTHS.is_multiple_of(8 - SIDE_EIGHTHS)) };
    let (mut least, mut most) = ([0; BATCH + WORD], [0; BATCH + WORD]);
    for x in (0..=count * WORD).step_by(WORD) {
        let (mut low, mut high) = (u8x32::splat(simd, u8::MAX), u8x32::splat(simd, 0));
        for row in near {
            let tones = tones_from(simd, row, (start + x) as isize - SIDE_RADIUS as isize);
            (low, high) = (low.min(tones), high.max(tones));
        }
        low.store_slice(&mut least[x..x + WORD]);
        high.store_slice(&mut most[x..x + WORD]);
    }
    for x in (0..count * WORD).step_by(WORD) {
        let own = tones_from(simd, near[SIDE_RADIUS], (start + x) as isize);
        let (mut low, mut high) = (own, own);
        for x in x..=x + 2 * SIDE_RADIUS {
            low = low.min(u8x32::from_slice(simd, &least[x..x + WORD]));
            high = high.max(u8x32::from_slice(simd, &most[x..x + WORD]));
        }
        let in_picture = u32::MAX >> WORD.saturating_sub(near[0].len() - start - x);
        let (span, from_ends, zero) = (
            if is_in_picture { high - low } else { u8x32::splat(simd, 0) },
            [own - low, high - own],
            u8x32::splat(simd, 0),
        );
        let (core_reach, mut byte) = ((span >> 2) + (span >> 3), zero);
        for side in 0..2 {
            let mut limit = from_ends[1 - side];
            for _ in 1..TIMES {
                limit = limit.saturating_add(from_ends[1 - side]);
            }
            for (kind, step, limit) in
                [(side, least_steps[0], limit), (FIRST_CORE + side, least_steps[1], core_reach)]
            {
                let is_on = span.simd_ge(step) & from_ends[side].simd_lt(limit);
                words[kind * words_across + 1 + (start + x) / WORD] =
                    is_on.to_bitmask() as u32 & in_picture;
                byte |= is_on.select(u8x32::splat(simd, 0x10 << kind), zero);
            }
        }
        let above = u8x32::from_slice(simd, &kinds[x..x + WORD]) >> 4;
        byte.store_slice(&mut kinds[x..x + WORD]);
        (byte | above).store_slice(&mut pairs[1 + start + x..][..WORD]);
    }
}
