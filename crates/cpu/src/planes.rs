//! Whole pyramid levels, kept between stages.

use std::ops::Range;

use askance_model::frame::Snapshot;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;

use crate::busy::Words;
use crate::lanes::{Bounded, Floats, LANES, gather, load, mix4, repeating_ends, whole};
use crate::patch::Patch;
use crate::prefetch::prefetch;
use crate::rows::Columns;
use crate::tiles::{self, HALF_TILE, Lines, TILE, Tile};

/// A tile's rows times its channels: for a reduction, and at most.
const FEW_LINES: usize = 4 * HALF_TILE.height;
const MOST_LINES: usize = 10 * TILE.height;

/// Several channels of floats. Each row holds one whole row of each channel in turn.
pub struct Planes {
    pub size: Size,
    pub channels: usize,
    pub values: Vec<f32>,
}

/// The part of some [`Planes`] that one task fills.
pub struct PlanesTile<'a, 'b> {
    tile: Tile<'a, 'b, f32>,
    channels: usize,
}

impl Planes {
    pub fn new(size: Size, channels: usize) -> Self {
        Self { size, channels, values: vec![0.0; size.area() * channels] }
    }

    #[inline]
    pub fn row(&self, y: usize, channel: usize) -> &[f32] {
        &self.values[(y * self.channels + channel) * self.size.width..][..self.size.width]
    }

    pub fn snapshot(&self, stage: &'static str, level: usize, channels: Range<usize>) -> Snapshot {
        let (width, channels) = (self.size.width, &channels);
        let pixel = |at: usize| {
            channels
                .clone()
                .map(move |channel| f64::from(self.row(at / width, channel)[at % width]))
        };
        Snapshot { stage, level, values: (0..self.size.area()).flat_map(pixel).collect() }
    }

    /// A vector of values from column `x` on; zero past the row's end.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, channel: usize, x: usize, y: usize) -> Floats<S> {
        let values = &self.row(y, channel)[x..];
        if values.len() >= LANES {
            return load(simd, values, 0);
        }
        let mut padded = [0.0; LANES];
        padded[..values.len()].copy_from_slice(values);
        load(simd, &padded, 0)
    }

    /// Fills `rows` of the patches from channel `first` on, repeating the edges.
    pub fn load<const STRIDE: usize, const LEN: usize>(
        &self,
        first: usize,
        tile: Rect,
        rows: Range<isize>,
        patches: &mut [Box<Patch<STRIDE, LEN>>],
    ) {
        let start = tile.left as isize - Patch::<STRIDE, LEN>::MARGIN as isize;
        for y in rows {
            let source_y = (tile.top as isize + y).clamp(0, self.size.height as isize - 1) as usize;
            for (channel, patch) in patches.iter_mut().enumerate() {
                let source = self.row(source_y, first + channel);
                let row = &mut patch.0[Patch::<STRIDE, LEN>::span(y..y + 1)];
                match source.get(start as usize..).and_then(<[f32]>::first_chunk::<STRIDE>) {
                    Some(inside) => row.copy_from_slice(inside),
                    None => repeating_ends(source, start, row),
                }
            }
        }
    }

    #[inline(always)]
    pub fn words(&self, channel: usize) -> Words<'_> {
        let words = bytemuck::cast_slice(&self.values[channel * self.size.width..]);
        Words { words, stride: self.channels * self.size.width, per_pixel: 1 }
    }

    pub fn fill_tiles(&mut self, tile: Size, work: impl Fn(Rect, PlanesTile) + Sync) {
        self.fill_area(Rect::of(self.size), tile, work);
    }

    /// Fills the tiles that cover `area`, which must not be empty.
    pub fn fill_area(&mut self, area: Rect, tile: Size, work: impl Fn(Rect, PlanesTile) + Sync) {
        let (width, channels, area) =
            (self.size.width, self.channels, area.in_blocks(tile, self.size));
        let rows = &mut self.values[area.top * width * channels..area.bottom * width * channels];
        let lines = Lines { length: width, items_per_pixel: 1, left: 0, per_row: channels };
        let work = &|tile: Tile<f32>| work(tile.rect, PlanesTile { tile, channels });
        // Room for lines has to be cleared for each tile, and most have few.
        if channels * tile.height <= FEW_LINES {
            tiles::for_area::<_, FEW_LINES>(rows, lines, area, tile, work);
        } else {
            tiles::for_area::<_, MOST_LINES>(rows, lines, area, tile, work);
        }
    }
}

impl PlanesTile<'_, '_> {
    /// The tile's part of its own row `y`.
    #[inline(always)]
    pub fn line(&mut self, y: usize, channel: usize) -> &mut [f32] {
        self.tile.lines[y * self.channels + channel]
    }

    /// That and the next, which is empty if the tile has none.
    #[inline(always)]
    pub fn two_lines(&mut self, y: usize, channel: usize) -> [&mut [f32]; 2] {
        let (upper, rest) = self.tile.lines[y * self.channels + channel..].split_at_mut(1);
        [upper[0], rest.get_mut(self.channels - 1).map_or(&mut [], |lower| lower)]
    }

    /// Asks for the pixels of some `columns` of cells, if the tile has such a row.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, y: usize, channel: usize, columns: Columns) {
        if let Some(line) = self.tile.lines.get(y * self.channels + channel) {
            prefetch(simd, &line[2 * columns.first() as usize..], 2 * columns.count());
        }
    }

    /// Copies the row above to its own row `y`.
    pub fn repeat_row(&mut self, y: usize) {
        let (before, rest) = self.tile.lines.split_at_mut(y * self.channels);
        for (line, above) in rest.iter_mut().zip(&before[(y - 1) * self.channels..]) {
            line.copy_from_slice(above);
        }
    }

    /// Stores the patches from channel `first` on.
    pub fn store<const STRIDE: usize, const LEN: usize>(
        &mut self,
        first: usize,
        patches: &[Box<Patch<STRIDE, LEN>>],
    ) {
        let Size { width, height } = self.tile.rect.size();
        for y in 0..height {
            for (channel, patch) in patches.iter().enumerate() {
                let source = &patch.0[Patch::<STRIDE, LEN>::at(0, y as isize)..][..width];
                self.line(y, first + channel).copy_from_slice(source);
            }
        }
    }
}

/// Four channels side by side, for lookups at arbitrary places.
pub struct Texels {
    pub size: Size,
    /// Rows are padded to whole vectors.
    pub stride: usize,
    pub values: Vec<[f32; 4]>,
}

impl Texels {
    pub fn new(size: Size) -> Self {
        let stride = size.width.next_multiple_of(LANES);
        Self { size, stride, values: vec![[0.0; 4]; stride * size.height] }
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[[f32; 4]] {
        &self.values[y * self.stride..][..self.size.width]
    }

    pub fn snapshot(&self, stage: &'static str, level: usize, channels: usize) -> Snapshot {
        let texels = (0..self.size.height).flat_map(|y| self.row(y));
        let values = texels.flat_map(|texel| &texel[..channels]).map(|&value| value.into());
        Snapshot { stage, level, values: values.collect() }
    }

    /// Interpolates along row `y`. Texel centres are at halves, and the ends repeat.
    #[inline(always)]
    pub fn along_row<S: Simd>(&self, x: Floats<S>, y: usize) -> [Floats<S>; 4] {
        let last = (self.size.width - 1) as f32;
        let x = (x - 0.5).at_least(0.0).at_most(last);
        let (left, right) = (whole(x), whole((x + 1.0).at_most(last)));
        mix4(gather(self.row(y), left), gather(self.row(y), right), x - x.floor())
    }

    /// The two rows that height `y` lies between, and its share of the way to the second.
    #[inline(always)]
    pub fn rows_at(&self, y: f32) -> (usize, usize, f32) {
        let y = (y - 0.5).clamp(0.0, (self.size.height - 1) as f32);
        let upper = y as usize;
        (upper, (upper + 1).min(self.size.height - 1), y - upper as f32)
    }
}
