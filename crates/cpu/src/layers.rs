//! Splitting a tile of one level into its layers, row by row, and measuring their local contrast.

use askance_model::bands::AMPLITUDE_PER_RMS;
use askance_model::colour::{GLARE, TO_OPPONENT};
use askance_model::geometry::Eye;
use askance_model::kernel::Kernel;
use askance_model::plan::LayerPlan;
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::{Degrees, Rect};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::base::{Base, BaseRows, read_row};
use crate::blur::{blur, margin_for};
use crate::lanes::{Bounded, Floats, dot, opponent, splat};
use crate::planes::Planes;
use crate::rows::{Cells, Columns, MARGIN, Quads, Ring, Row, Widened, enlarge};

/// The cells round a tile whose energy is needed: one to pool, and one to enlarge the gain.
const ENERGY_MARGIN: usize = 2;

/// One level's layers, and the Gaussians that they lie between.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub level: usize,
    pub layers: &'a [LayerPlan],
    pub base: Base<'a>,
    pub next_base: &'a Planes,
}

#[derive(Zeroable)]
pub struct LayerRows {
    pub base: [BaseRows; 4],
    /// Between the two passes of a filter.
    pub between: [Quads; 4],
    next_base: Ring<Widened>,
    /// A layer's finer and coarser Gaussian, in turn.
    gaussians: [[Quads; 3]; 2],
    /// The red, green and blue of each layer.
    pub light: [Ring<[Quads; 3]>; MAX_LAYERS],
    energy: [Row; 4],
    /// For each layer, its sum of squares in each opponent channel, and then the sum of the luminance under it. Each is
    /// over a cell, twice, and the cells on each side of it.
    pub pooled: [Ring<[Row; 4]>; MAX_LAYERS],
}

/// A tile that is being split, from the top down.
pub struct Splitting<'a> {
    pub source: Layers<'a>,
    pub tile: Cells,
    /// For each layer, the cells outside which it is left out, counted from the tile's corner. Each lies within the next.
    parts: [Rect; MAX_LAYERS],
    /// The next row of cells to split, and the next row of pixels to read.
    unsplit: isize,
    unread: isize,
}

impl<'a> Layers<'a> {
    pub fn cells(&self, rect: Rect) -> Cells {
        Cells { level: self.level + 1, size: self.next_base.size, rect }
    }

    /// Those that have weight in a `tile` of cells.
    pub fn seen_by(self, eye: &Eye, tile: Rect) -> Self {
        let nearest = self.nearest(eye, tile);
        let first = self.layers.partition_point(|layer| layer.reach <= nearest);
        Self { layers: &self.layers[first..], ..self }
    }

    /// Of some `cells` and those beside them, whose gains reach into them.
    fn nearest(&self, eye: &Eye, cells: Rect) -> Degrees {
        eye.nearest(cells.grown(1, self.next_base.size).enlarged(self.level + 1))
    }

    /// A `part` of a tile, less the strips along its sides that lie beyond `reach`.
    fn trimmed(&self, eye: &Eye, reach: Degrees, mut part: Rect) -> Rect {
        const STRIP: usize = 4;
        let is_beyond = |cells: Rect| self.nearest(eye, cells) >= reach;
        if part == Rect::default() || is_beyond(part) {
            return Rect::default();
        }
        while part.size().height > STRIP && is_beyond(Rect { bottom: part.top + STRIP, ..part }) {
            part.top += STRIP;
        }
        while part.size().height > STRIP && is_beyond(Rect { top: part.bottom - STRIP, ..part }) {
            part.bottom -= STRIP;
        }
        while part.size().width > STRIP && is_beyond(Rect { right: part.left + STRIP, ..part }) {
            part.left += STRIP;
        }
        while part.size().width > STRIP && is_beyond(Rect { left: part.right - STRIP, ..part }) {
            part.right -= STRIP;
        }
        part
    }

    /// How many pixels the widest blur reaches.
    fn lead(&self) -> usize {
        self.layers.last().and_then(|widest| widest.blur.as_ref()).map_or(0, Kernel::lead)
    }

    /// The part of some `cells` outside which the layers hold nothing, and no cell beside it has any contrast.
    #[inline(always)]
    fn busy<S: Simd>(&self, simd: S, cells: Rect) -> Rect {
        let (size, half) = (self.base.size(), self.next_base.size);
        let (pixels, margin) = (2 * ENERGY_MARGIN + self.lead(), ENERGY_MARGIN + 1);
        let own = self.base.busy(simd, cells.doubled().grown(pixels, size));
        let own = own.grown(pixels, size).at_level(1).cut_to(cells);
        if own == cells {
            return cells;
        }
        let next = Base::light(self.next_base).busy(simd, cells.grown(margin, half));
        own.joined(next.grown(margin, half).cut_to(cells))
    }
}

impl<'a> Splitting<'a> {
    /// Of all the layers, all over a `tile` of cells.
    pub fn whole(source: Layers<'a>, tile: Rect) -> Self {
        Self::of_parts(source, tile, [tile; MAX_LAYERS])
    }

    /// Only where each layer has weight, holds anything, and is `needed`.
    #[inline(always)]
    pub fn seen<S: Simd>(
        simd: S,
        source: Layers<'a>,
        eye: &Eye,
        [tile, needed]: [Rect; 2],
    ) -> Self {
        let (mut parts, mut part) = ([Rect::default(); MAX_LAYERS], tile);
        for (index, layer) in source.layers.iter().enumerate().rev() {
            part = source.trimmed(eye, layer.reach, part);
            if index + 1 == source.layers.len() && part != Rect::default() {
                part = source.busy(simd, part);
            }
            parts[index] = part.cut_to(needed);
        }
        Self::of_parts(source, tile, parts)
    }

    fn of_parts(source: Layers<'a>, rect: Rect, mut parts: [Rect; MAX_LAYERS]) -> Self {
        let first = parts.iter().take_while(|&&part| part == Rect::default()).count();
        let source = Layers { layers: source.layers.get(first..).unwrap_or_default(), ..source };
        parts.rotate_left(first);
        let (tile, mut unsplit) = (source.cells(rect), 0);
        for part in &mut parts[..source.layers.len()] {
            *part = part.relative_to([rect.left, rect.top]);
            unsplit = tile.within(part.top as isize - ENERGY_MARGIN as isize);
        }
        Self { source, tile, parts, unsplit, unread: 2 * unsplit - source.lead() as isize }
    }

    /// From the coarsest on, each layer whose part lies within `margin` rows of `y`, with its number and that part.
    #[inline(always)]
    pub fn near(
        &self,
        y: isize,
        margin: usize,
    ) -> impl Iterator<Item = (usize, &'a LayerPlan, Rect)> + use<'a> {
        let (parts, margin) = (self.parts, margin as isize);
        let layers = self.source.layers.iter().enumerate().rev();
        let all = layers.map(move |(index, layer)| (index, layer, parts[index]));
        all.take_while(move |(.., part)| {
            (part.top as isize - margin..part.bottom as isize + margin).contains(&y)
        })
    }

    /// Goes on until `rows` has what the [`contrasts`] of row `y` of cells need, and the light of the row before.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, y: isize, rows: &mut LayerRows) {
        while self.unsplit <= self.tile.within(y + 1)
            && let Some((.., widest)) = self.near(self.unsplit, ENERGY_MARGIN).next()
        {
            split_row(simd, self, widest, rows);
            self.unsplit += 1;
        }
    }
}

#[simd]
fn split_row<S: Simd>(simd: S, splitting: &mut Splitting, widest: Rect, rows: &mut LayerRows) {
    let Splitting { source, tile, unsplit: y, .. } = *splitting;
    let LayerRows { base, between, next_base, gaussians, light, energy, pooled } = rows;
    let (lead, columns) = (source.lead(), Columns::within(widest));
    while splitting.unread <= 2 * y + 1 + lead as isize {
        let columns = columns.with(margin_for(lead));
        read_row(simd, source.base, (tile.rect, columns), splitting.unread, base);
        splitting.unread += 1;
    }
    for y in tile.new_round(y, y == tile.within(widest.top as isize - ENERGY_MARGIN as isize)) {
        tile.read_widened(
            simd,
            (source.next_base, 0),
            (columns.with(MARGIN), y),
            &mut next_base[y],
        );
    }
    let [coarse, fine] = gaussians;
    let (mut coarse, mut fine) = (coarse, fine);
    enlarge(simd, tile.round(next_base, y), columns.with(MARGIN), coarse);
    for (index, layer, part) in splitting.near(y, ENERGY_MARGIN) {
        let columns = Columns::within(part).with(MARGIN);
        let finer = match &layer.blur {
            Some(kernel) => {
                blur(simd, kernel, base, (columns, y), between, fine);
                fine.each_ref()
            }
            None => [base[0].quads(y), base[1].quads(y), base[2].quads(y)],
        };
        split(simd, finer, coarse, columns, &mut light[index][y], energy);
        let pooled = &mut pooled[index][y];
        energy.iter_mut().for_each(|energy| tile.repeat_edges(energy));
        for x in columns.each() {
            for channel in 0..4 {
                let sides = energy[channel].get(simd, x - 1) + energy[channel].get(simd, x + 1);
                pooled[channel].set(x, energy[channel].get(simd, x).mul_add(2.0, sides));
            }
        }
        // The spoilt cells may lie within the tile, and must add nothing to the fading sums.
        pooled[1..3].iter_mut().for_each(|chroma| chroma.clear_round(columns));
        std::mem::swap(&mut coarse, &mut fine);
    }
}

/// The `layer` is `fine` minus `coarse`. `energy` is as [`LayerRows::pooled`], for single cells.
#[inline(always)]
fn split<S: Simd>(
    simd: S,
    fine: [&Quads; 3],
    coarse: &[Quads; 3],
    columns: Columns,
    layer: &mut [Quads; 3],
    energy: &mut [Row; 4],
) {
    for x in columns.each() {
        // Adding to minus zero changes no value, so the compiler leaves it out.
        let (mut squares, mut under) = ([splat(simd, -0.0); 3], [splat(simd, -0.0); 3]);
        for part in 0..4 {
            let mut light = under;
            for channel in 0..3 {
                let mean = coarse[channel][part].get(simd, x);
                light[channel] = fine[channel][part].get(simd, x) - mean;
                layer[channel][part].set(x, light[channel]);
                under[channel] += mean;
            }
            let values = opponent(light);
            for channel in 0..3 {
                squares[channel] = values[channel].mul_add(values[channel], squares[channel]);
            }
        }
        for channel in 0..3 {
            energy[channel].set(x, squares[channel]);
        }
        energy[3].set(x, dot(TO_OPPONENT[0], under));
    }
}

/// The square of a layer's local contrast in each opponent channel, from three rows of [`LayerRows::pooled`].
#[inline(always)]
pub fn contrasts<S: Simd>(
    simd: S,
    [above, own, below]: [&[Row; 4]; 3],
    x: isize,
) -> [Floats<S>; 3] {
    // Four pixels to a cell, and the binomial's 16.
    const WEIGHT: f32 = 64.0;
    let mut sums = [splat(simd, 0.0); 4];
    for channel in 0..4 {
        let sides = above[channel].get(simd, x) + below[channel].get(simd, x);
        sums[channel] = own[channel].get(simd, x).mul_add(2.0, sides);
    }
    let luminance = sums[3].at_least(0.0) + WEIGHT * GLARE;
    let scale =
        splat(simd, WEIGHT * AMPLITUDE_PER_RMS * AMPLITUDE_PER_RMS) / (luminance * luminance);
    [sums[0] * scale, sums[1] * scale, sums[2] * scale]
}
