//! The rows through which a tile streams in the modes with bands.
//!
//! A *cell* is 2x2 pixels of a level, and so one pixel of the next. Each of a cell's four pixels is kept in a row of its
//! own. Reducing, enlarging and pooling then need no shuffles, and the rows in use stay in the fastest caches.

use std::ops::{Index, IndexMut, Range};

use askance_model::units::{Rect, Size};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, load, repeating_ends, store};
use crate::planes::Planes;
use crate::prefetch::{AHEAD, prefetch};
use crate::tiles::HALF_TILE;

/// The cells on each side of a tile that most stages also work on. The outermost are spoilt, and nothing uses them.
pub const MARGIN: usize = 4;
/// The same for what the widest blur reads.
pub const WIDE_MARGIN: usize = 8;

/// The cells before a tile's first in a [`Row`]. Those from [`MARGIN`] on are then aligned.
const LEAD: usize = 12;
const LENGTH: usize = HALF_TILE.width + 2 * LEAD;

/// One value for each cell across a tile and its margins. Cells are counted from the tile's first.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(32))]
pub struct Row([f32; LENGTH]);

/// The upper left, upper right, lower left and lower right pixels of a row of cells.
pub type Quads = [Row; 4];

/// The left and the right pixels of red, green and blue, doubled across only, at a quarter of their values.
pub type Widened = [[Row; 2]; 3];

impl Row {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, x: isize) -> Floats<S> {
        load(simd, &self.0, (x + LEAD as isize) as usize)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, x: isize, lanes: Floats<S>) {
        store(&mut self.0, (x + LEAD as isize) as usize, lanes);
    }

    /// Without its margins.
    #[inline(always)]
    pub fn inner(&self, width: usize) -> &[f32] {
        &self.0[LEAD..][..width]
    }

    /// Takes the cells of a whole tile and its [`WIDE_MARGIN`] from a `line` of a level. The tile starts at column `left`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, line: &[f32], left: usize) {
        const COUNT: usize = HALF_TILE.width + 2 * WIDE_MARGIN;
        let (mut padded, cells) = (None, &mut self.0[LEAD - WIDE_MARGIN..]);
        let values = part_of::<COUNT>(line, left as isize - WIDE_MARGIN as isize, &mut padded);
        for index in (0..COUNT).step_by(LANES) {
            store(cells, index, load(simd, values, index));
        }
    }

    /// Zeroes the cells of the margin of `columns`, but for the innermost on each side.
    #[inline(always)]
    pub fn clear_round(&mut self, Columns { start, end, .. }: Columns) {
        self.0[LEAD + start - MARGIN..][..MARGIN - 1].fill(0.0);
        self.0[LEAD + end + 1..][..MARGIN - 1].fill(0.0);
    }
}

/// The values from column `x` of a `line` on. If they pass an end, which then repeats, they are put together in `padded`.
#[inline(always)]
fn part_of<'a, const COUNT: usize>(
    line: &'a [f32],
    x: isize,
    padded: &'a mut Option<[f32; COUNT]>,
) -> &'a [f32; COUNT] {
    if let Some(inside) = line.get(x as usize..).and_then(<[f32]>::first_chunk) {
        return inside;
    }
    let padded = padded.insert([0.0; COUNT]);
    repeating_ends(line, x, padded);
    padded
}

/// Some of a tile's cells, with a margin on each side.
#[derive(Clone, Copy)]
pub struct Columns {
    /// At a whole vector.
    start: usize,
    end: usize,
    margin: usize,
}

impl Columns {
    #[inline(always)]
    pub fn of(width: usize) -> Self {
        Self { start: 0, end: width, margin: 0 }
    }

    /// Those of a `part` of the tile, and enough to fill vectors.
    #[inline(always)]
    pub fn within(part: Rect) -> Self {
        Self {
            start: part.left / LANES * LANES,
            end: part.right.next_multiple_of(LANES),
            margin: 0,
        }
    }

    #[inline(always)]
    pub fn with(self, margin: usize) -> Self {
        Self { margin, ..self }
    }

    #[inline(always)]
    pub fn first(self) -> isize {
        self.start as isize - self.margin as isize
    }

    /// In whole vectors.
    #[inline(always)]
    pub fn count(self) -> usize {
        (self.end - self.start + 2 * self.margin).next_multiple_of(LANES)
    }

    /// The first cell of each vector.
    #[inline(always)]
    pub fn each(self) -> impl Iterator<Item = isize> {
        // The constant limits leave no bounds to check in a loop.
        let margin = self.margin.min(WIDE_MARGIN);
        let end = (self.end.min(HALF_TILE.width) + 2 * margin).div_ceil(LANES);
        (self.start / LANES..end).map(move |vector| (vector * LANES) as isize - margin as isize)
    }
}

/// The last four rows of something, by their numbers.
#[derive(Zeroable)]
pub struct Ring<T>([T; 4]);

impl<T> Index<isize> for Ring<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, y: isize) -> &T {
        &self.0[(y & 3) as usize]
    }
}

impl<T> IndexMut<isize> for Ring<T> {
    #[inline(always)]
    fn index_mut(&mut self, y: isize) -> &mut T {
        &mut self.0[(y & 3) as usize]
    }
}

/// A tile, in cells. Its rows are counted from its top.
#[derive(Clone, Copy)]
pub struct Cells {
    /// The level of which they are pixels, and its size.
    pub level: usize,
    pub size: Size,
    pub rect: Rect,
}

impl Cells {
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.rect.size().width
    }

    #[inline(always)]
    pub fn rows(&self) -> Range<isize> {
        0..self.rect.size().height as isize
    }

    /// The nearest row to `y` that the level has.
    #[inline(always)]
    pub fn within(&self, y: isize) -> isize {
        let top = self.rect.top as isize;
        y.max(-top).min(self.size.height as isize - 1 - top)
    }

    /// Rows `y - 1` to `y + 1`. The level's edges repeat.
    #[inline(always)]
    pub fn round<'a, T>(&self, ring: &'a Ring<T>, y: isize) -> [&'a T; 3] {
        [&ring[self.within(y - 1)], &ring[y], &ring[self.within(y + 1)]]
    }

    /// The rows [`round`](Self::round) `y` that were not round the row before, or all if it is the first.
    #[inline(always)]
    pub fn new_round(&self, y: isize, is_first: bool) -> Range<isize> {
        (if is_first { self.within(y - 1) } else { y + 1 })..self.within(y + 1) + 1
    }

    /// Row `y` of one channel of the level. It asks for a later one meanwhile.
    #[inline(always)]
    fn line<'a, S: Simd>(
        &self,
        simd: S,
        planes: &'a Planes,
        channel: usize,
        y: isize,
    ) -> &'a [f32] {
        let (y, Size { width, .. }) = (self.rect.top.wrapping_add_signed(y), planes.size);
        let rest = &planes.values[(y * planes.channels + channel) * width..];
        let coming =
            AHEAD / 2 * planes.channels * width + self.rect.left - MARGIN.min(self.rect.left);
        prefetch(simd, rest.get(coming..).unwrap_or(rest), HALF_TILE.width + 4 * MARGIN);
        &rest[..width]
    }

    /// Fills `rows` from row `y` of `planes`, from channel `first` on.
    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        (planes, first): (&Planes, usize),
        y: isize,
        rows: &mut [Row; 4],
    ) {
        for (channel, row) in rows.iter_mut().enumerate() {
            row.fill(simd, self.line(simd, planes, first + channel, y), self.rect.left);
        }
    }

    /// The same for some `columns` of three channels, which are doubled across.
    #[inline(always)]
    pub fn read_widened<S: Simd>(
        &self,
        simd: S,
        (planes, first): (&Planes, usize),
        (columns, y): (Columns, isize),
        rows: &mut Widened,
    ) {
        const REACH: usize = MARGIN + 1;
        for (channel, [left, right]) in rows.iter_mut().enumerate() {
            let (line, mut padded) = (self.line(simd, planes, first + channel, y), None);
            let start = self.rect.left as isize - REACH as isize;
            let values = part_of::<{ HALF_TILE.width + 2 * REACH }>(line, start, &mut padded);
            for x in columns.each() {
                let at = (x + REACH as isize) as usize;
                let own = load(simd, values, at) * (3.0 / 16.0);
                left.set(x, load(simd, values, at - 1).mul_add(1.0 / 16.0, own));
                right.set(x, load(simd, values, at + 1).mul_add(1.0 / 16.0, own));
            }
        }
    }

    /// Where the level ends within or beside the tile, repeats its last cell once.
    #[inline(always)]
    pub fn repeat_edges(&self, row: &mut Row) {
        if self.rect.left == 0 {
            row.0[LEAD - 1] = row.0[LEAD];
        }
        let end = self.size.width - self.rect.left;
        if end <= HALF_TILE.width + 1 {
            row.0[LEAD + end] = row.0[LEAD + end - 1];
        }
    }
}

/// A vector of the middle one of three `rows`, doubled bilinearly, in the order of [`Quads`].
#[inline(always)]
pub fn enlarged<S: Simd>(simd: S, rows: [&Row; 3], x: isize) -> [Floats<S>; 4] {
    let [above, own, below] =
        [widened(simd, rows[0], x), widened(simd, rows[1], x), widened(simd, rows[2], x)];
    [
        own[0].mul_add(3.0, above[0]) * (1.0 / 16.0),
        own[1].mul_add(3.0, above[1]) * (1.0 / 16.0),
        own[0].mul_add(3.0, below[0]) * (1.0 / 16.0),
        own[1].mul_add(3.0, below[1]) * (1.0 / 16.0),
    ]
}

/// The left and the right pixels of a row that is doubled across, at four times their values.
#[inline(always)]
pub fn widened<S: Simd>(simd: S, row: &Row, x: isize) -> [Floats<S>; 2] {
    let own = row.get(simd, x);
    [own.mul_add(3.0, row.get(simd, x - 1)), own.mul_add(3.0, row.get(simd, x + 1))]
}

/// Doubles the middle one of three `rows` downwards.
#[inline(always)]
pub fn enlarge<S: Simd>(
    simd: S,
    [above, own, below]: [&Widened; 3],
    columns: Columns,
    quads: &mut [Quads; 3],
) {
    for x in columns.each() {
        for channel in 0..3 {
            for side in 0..2 {
                let own = own[channel][side].get(simd, x);
                quads[channel][side].set(x, own.mul_add(3.0, above[channel][side].get(simd, x)));
                quads[channel][2 + side]
                    .set(x, own.mul_add(3.0, below[channel][side].get(simd, x)));
            }
        }
    }
}

/// Writes as much of a vector as fits from `index` of a `line` on.
#[inline(always)]
pub fn put<S: Simd>(line: &mut [f32], index: usize, lanes: Floats<S>) {
    if index + LANES <= line.len() {
        store(line, index, lanes);
    } else if let Some(rest) = line.get_mut(index..) {
        rest.copy_from_slice(&lanes.to_array()[..rest.len()]);
    }
}

/// Writes the left and the right pixels of some `columns` to a `line` of pixels.
#[inline(always)]
pub fn join<S: Simd>(simd: S, [left, right]: [&Row; 2], columns: Columns, line: &mut [f32]) {
    for x in columns.each() {
        put_pairs(line, x, [left.get(simd, x), right.get(simd, x)]);
    }
}

/// The same for one vector of cells.
#[inline(always)]
pub fn put_pairs<S: Simd>(line: &mut [f32], x: isize, [left, right]: [Floats<S>; 2]) {
    let ((first, second), at) = (left.interleave(right), 2 * x as usize);
    if let Some(whole) = line.get_mut(at..at + 2 * LANES) {
        store(whole, 0, first);
        store(whole, LANES, second);
    } else {
        put(line, at, first);
        put(line, at + LANES, second);
    }
}
