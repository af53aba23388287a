//! Each layer's local contrast, whatever the gaze: the numbers that `gain` and `visibility` hold against
//! the thresholds, kept as the greatest in each cell.

use askance_model::colour::decode_srgb;
use askance_model::frame::Frame;
use askance_model::plan::LevelPlan;
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::{Rect, Size};
use bytemuck::Zeroable;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::Cpu;
use crate::base::Base;
use crate::lanes::Bounded;
use crate::layers::{LayerRows, Layers, Splitting, contrasts};
use crate::patch::Scratch;
use crate::planes::{Planes, PlanesTile};
use crate::reduce::reduce;
use crate::rows::{Columns, Row};
use crate::tiles::HALF_TILE;

/// A cell is a pixel of this level, or of its layer's contrast if that is coarser.
const CELL_LEVEL: usize = 3;

/// Ground put round a part that is measured alone, in pixels of each level: as far as its blurs reach.
const PADDING: usize = 8;

pub struct Spectrum {
    levels: Vec<Cells>,
}

struct Cells {
    /// Three opponent channels for each layer, finest first.
    planes: Planes,
    /// A cell is 2^`level` pixels of the picture wide.
    level: usize,
    /// Where the first cell starts in the picture.
    origin: [isize; 2],
}

impl Spectrum {
    pub fn of(cpu: Cpu, levels: &[LevelPlan], picture: Frame) -> Self {
        Self::measure(cpu, levels, 0, picture, [0; 2], None)
    }

    /// Of `part` alone, on an endless `ground` given in sRGB from 0 to 1. Levels before `first` are left out.
    pub fn alone(
        cpu: Cpu,
        levels: &[LevelPlan],
        first: usize,
        picture: Frame,
        part: Rect,
        ground: [f32; 3],
    ) -> Self {
        let (inner, pixel) = (part.size(), picture.depth.bytes_per_pixel());
        let size = Size::new(inner.width + 2 * PADDING, inner.height + 2 * PADDING);
        let mut ground_words = vec![0_u32; pixel / 4];
        picture.depth.encode(ground, bytemuck::cast_slice_mut(&mut ground_words));
        let mut words = ground_words.repeat(size.area());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        for (row, y) in
            bytes.chunks_mut(size.width * pixel).skip(PADDING).zip(part.top..part.bottom)
        {
            let own = &picture.row(y)[part.left * pixel..part.right * pixel];
            row[PADDING * pixel..][..own.len()].copy_from_slice(own);
        }
        let origin = [part.left, part.top].map(|edge| edge as isize - PADDING as isize);
        let padded = Frame { size, bytes, ..picture };
        Self::measure(cpu, levels, first, padded, origin, Some(ground.map(decode_srgb)))
    }

    fn measure(
        cpu: Cpu,
        plans: &[LevelPlan],
        first: usize,
        picture: Frame,
        mut origin: [isize; 2],
        ground: Option<[f32; 3]>,
    ) -> Self {
        let (mut levels, mut stored) = (Vec::new(), None::<Planes>);
        for (level, plan) in plans.iter().enumerate() {
            let base = stored.as_ref().map_or(Base::Picture(picture), Base::light);
            let half_size = stored.as_ref().map_or(picture.size, |it| it.size).at_level(1);
            let mut next_base = Planes::new(half_size, 3);
            reduce(cpu.level, &plan.reduce, base, Rect::of(half_size), &mut next_base);

            let layers = Layers { level, layers: &plan.layers, base, next_base: &next_base };
            levels.extend((level >= first).then(|| Cells::measure(cpu, layers, origin)));
            if let Some(ground) = ground {
                next_base = padded(&next_base, ground);
                origin = origin.map(|edge| edge - (PADDING << (level + 1)) as isize);
            }
            stored = Some(next_base);
        }
        Self { levels }
    }

    /// The greatest within a part of the picture, for each layer from the finest.
    pub fn within(&self, part: Rect) -> impl Iterator<Item = [f32; 3]> {
        self.levels.iter().flat_map(move |Cells { planes, level, origin }| {
            let span = |from: usize, to: usize, origin: isize, cells: usize| {
                let cell = |pixel: usize| {
                    ((pixel as isize - origin).max(0) as usize >> level).min(cells - 1)
                };
                cell(from)..=cell(to - 1)
            };
            let columns = span(part.left, part.right, origin[0], planes.size.width);
            let rows = span(part.top, part.bottom, origin[1], planes.size.height);
            (0..planes.channels / 3).map(move |layer| {
                [0, 1, 2].map(|channel| {
                    let row = |y| &planes.row(y, 3 * layer + channel)[columns.clone()];
                    rows.clone().flat_map(row).fold(0.0, |most, &value| value.max(most))
                })
            })
        })
    }
}

impl Cells {
    fn measure(cpu: Cpu, layers: Layers, origin: [isize; 2]) -> Self {
        let (half_level, half_size) = (layers.level + 1, layers.next_base.size);
        let pooling = CELL_LEVEL.saturating_sub(half_level);
        let mut planes = Planes::new(half_size.at_level(pooling), 3 * layers.layers.len());
        planes.fill_tiles(HALF_TILE.at_level(pooling), |cells, output| {
            let half = (0..pooling).fold(cells, |rect, _| rect.doubled());
            let tile = Splitting::whole(layers, half.cut_to(Rect::of(half_size)));
            Scratch::with(|scratch| {
                dispatch!(cpu.level, simd => measure_tile(simd, tile, pooling, output, &mut scratch.rows.layers));
            });
        });
        Self { planes, level: half_level + pooling, origin }
    }
}

fn padded(planes: &Planes, ground: [f32; 3]) -> Planes {
    let Size { width, height } = planes.size;
    let mut padded = Planes::new(Size::new(width + 2 * PADDING, height + 2 * PADDING), 3);
    for (index, row) in padded.values.chunks_mut(width + 2 * PADDING).enumerate() {
        let (y, channel) = ((index / 3).wrapping_sub(PADDING), index % 3);
        row.fill(ground[channel]);
        if y < height {
            row[PADDING..][..width].copy_from_slice(planes.row(y, channel));
        }
    }
    padded
}

/// A cell of the `output` has the greatest of a square of the tile's, whose side is 2 to the power of `pooling`.
#[simd]
fn measure_tile<S: Simd>(
    simd: S,
    mut splitting: Splitting,
    pooling: usize,
    mut output: PlanesTile,
    rows: &mut LayerRows,
) {
    let (tile, count) = (splitting.tile, splitting.source.layers.len());
    for first in tile.rows().step_by(1 << pooling) {
        let mut most = [[Row::zeroed(); 3]; MAX_LAYERS];
        for y in first..tile.rows().end.min(first + (1 << pooling)) {
            splitting.advance(simd, y, rows);
            for (most, pooled) in most[..count].iter_mut().zip(&rows.pooled) {
                for x in Columns::of(tile.width()).each() {
                    for (most, square) in
                        most.iter_mut().zip(contrasts(simd, tile.round(pooled, y), x))
                    {
                        most.set(x, most.get(simd, x).at_least(square));
                    }
                }
            }
        }
        for (channel, most) in most[..count].as_flattened().iter().enumerate() {
            let line = output.line(first as usize >> pooling, channel);
            for (cell, squares) in
                line.iter_mut().zip(most.inner(tile.width()).chunks(1 << pooling))
            {
                *cell = squares.iter().fold(0.0, |most, &square| square.max(most)).sqrt();
            }
        }
    }
}
