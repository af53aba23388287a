//! Whole pyramid levels, kept between stages.

use std::ops::Range;

use askance_model::frame::Snapshot;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, gather, load, mix4, repeating_ends, whole};
use crate::patch::Patch;
use crate::tiles::{self, Tile};

/// Several channels of floats. Each row holds one whole row of each channel in turn.
pub struct Planes {
    pub size: Size,
    pub channels: usize,
    pub values: Vec<f32>,
}

/// The part of some [`Planes`] that one task fills.
pub struct PlanesTile<'a, 'b, 'c> {
    tile: &'a Tile<'b, 'c, f32>,
    width: usize,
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

    /// The 16 values from column `x` on; zero past the row's end.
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

    pub fn fill_tiles(&mut self, tile: Size, work: impl Fn(Rect, PlanesTile) + Sync) {
        self.fill_area(Rect::of(self.size), tile, work);
    }

    /// Fills the tiles that cover `area`, which must not be empty.
    pub fn fill_area(&mut self, area: Rect, tile: Size, work: impl Fn(Rect, PlanesTile) + Sync) {
        let (width, channels, area) =
            (self.size.width, self.channels, area.in_blocks(tile, self.size));
        let rows = &mut self.values[area.top * width * channels..area.bottom * width * channels];
        tiles::for_area(rows, area, tile, |tile| {
            work(tile.rect, PlanesTile { tile, width, channels });
        });
    }
}

impl PlanesTile<'_, '_, '_> {
    /// Gives `fill` the tile's part of each row, with its y and its channel, in the order of storing.
    pub fn each_row(&self, mut fill: impl FnMut(usize, usize, &mut [f32])) {
        let (rect, mut all) = (self.tile.rect, self.tile.rows());
        let mut rows = all.chunks_exact_mut(self.width);
        for y in rect.top..rect.bottom {
            for (channel, row) in rows.by_ref().take(self.channels).enumerate() {
                fill(y, channel, &mut row[rect.left..rect.right]);
            }
        }
    }
    /// Stores the patches from channel `first` on.
    pub fn store<const STRIDE: usize, const LEN: usize>(
        &self,
        first: usize,
        patches: &[Box<Patch<STRIDE, LEN>>],
    ) {
        self.store_part(self.tile.rect, first, patches);
    }

    /// The same for a `part` of the tile, which must not be empty.
    pub fn store_part<const STRIDE: usize, const LEN: usize>(
        &self,
        part: Rect,
        first: usize,
        patches: &[Box<Patch<STRIDE, LEN>>],
    ) {
        let (rect, mut rows) = (self.tile.rect, self.tile.rows());
        let (within, width) = (part.relative_to([rect.left, rect.top]), part.size().width);
        for y in within.top..within.bottom {
            for (channel, patch) in patches.iter().enumerate() {
                let start = (y * self.channels + first + channel) * self.width + part.left;
                let source =
                    &patch.0[Patch::<STRIDE, LEN>::at(within.left as isize, y as isize)..][..width];
                rows[start..start + width].copy_from_slice(source);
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
        let x = (x - 0.5).max(0.0).min(last);
        let (left, right) = (whole(x), whole((x + 1.0).min(last)));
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
