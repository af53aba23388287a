//! The mean colour of each cell of a grid of rings and spokes.

use std::f32::consts::{LN_2, TAU};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::SectorsPlan;
use askance_model::sectors::{FIXED_POINT, SPOKE_PHASE};
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::Pipeline;
use crate::change::Change;
use crate::eye::{Places, places};
use crate::finish::{View, finish};
use crate::lanes::{LANES, Words, atan2, gather, log2, whole};
use crate::laps::Laps;
use crate::patch::{Full, Scratch, inner_columns, rows};
use crate::srgb;
use crate::tiles::{self, TILE};

pub struct Sectors {
    plan: SectorsPlan,
    /// Red, green, blue and the pixel count.
    sums: Vec<[AtomicU64; 4]>,
    means: Vec<[f32; 4]>,
}

impl Pipeline for Sectors {
    /// The cells move with the gaze, so nothing can be done ahead of it.
    fn prepare(&mut self, _: Level, picture: Frame, change: Change, _: u32, _: &Laps) -> Rect {
        change.bounds(picture.size)
    }

    fn render(&mut self, view: &View, output: &mut [u8]) {
        let size = view.picture.size;
        let columns = size.width.div_ceil(TILE.width);
        (0..columns * size.height.div_ceil(TILE.height)).into_par_iter().for_each(|index| {
            let tile = tiles::rect(size, TILE, index % columns, index / columns);
            dispatch!(view.simd, simd => pool(simd, self, view, tile));
        });
        for (sums, mean) in self.sums.iter_mut().zip(&mut self.means) {
            let sums = sums.each_mut().map(|sum| std::mem::take(sum.get_mut()) as f32);
            *mean = sums.map(|sum| sum / sums[3].max(1.0));
        }
        view.laps.end("pool");
        tiles::for_output(output, Rect::of(size), |tile| {
            Scratch::with(|scratch| {
                dispatch!(view.simd, simd => paint(simd, self, view, tile.rect, scratch));
                dispatch!(view.simd, simd => finish(simd, view, scratch, tile));
            });
        });
    }

    fn snapshots(&self) -> Vec<Snapshot> {
        let values = self.means.iter().flat_map(|mean| &mean[..3]).map(|&value| value.into());
        vec![Snapshot { stage: "sectors", level: 0, values: values.collect() }]
    }
}

impl Sectors {
    pub fn new(plan: SectorsPlan) -> Self {
        let sums = std::iter::repeat_with(Default::default).take(plan.cell_count).collect();
        Self { sums, means: vec![[0.0; 4]; plan.cell_count], plan }
    }

    #[inline(always)]
    fn cell<S: Simd>(&self, view: &View, place: Places<S>) -> Words<S> {
        let (rings, cells) = (self.plan.rings, &self.plan.cells);
        let scaled = view.sight.eccentricity(place).mul_add(1.0 / rings.a.0 as f32, 1.0);
        let ring =
            log2(scaled).mul_add(LN_2 / rings.step as f32, 0.5).min((cells.len() - 1) as f32);
        let turn = atan2(place[1] - view.sight.gaze[1], place[0] - view.sight.gaze[0]) / TAU + 0.5;
        let mut cell = whole(ring);
        for lane in 0..LANES {
            let [first, spokes] = cells[cell[lane] as usize];
            let spoke = (turn[lane] * spokes as f32 + SPOKE_PHASE as f32) as u32;
            cell[lane] = first + if spoke < spokes { spoke } else { 0 };
        }
        cell
    }

    fn add(&self, cell: u32, run: [f32; 4]) {
        for (sum, value) in self.sums[cell as usize].iter().zip(run) {
            sum.fetch_add((value * FIXED_POINT + 0.5) as u64, Relaxed);
        }
    }
}

/// Adds each run of pixels that share a cell at once.
#[simd]
fn pool<S: Simd>(simd: S, sectors: &Sectors, view: &View, tile: Rect) {
    for y in rows(tile.size().height, 0) {
        let row = view.picture.row(tile.top + y as usize);
        let (mut current, mut run) = (0, [0.0; 4]);
        for x in inner_columns(tile.size().width) {
            let column = tile.left + x as usize;
            let cell = sectors.cell(view, places(simd, 0, tile, x, y));
            let [red, green, blue] = srgb::read(simd, &view.picture, row, column as isize);
            for lane in 0..LANES.min(tile.right - column) {
                if cell[lane] != current && run[3] > 0.0 {
                    sectors.add(current, std::mem::take(&mut run));
                }
                current = cell[lane];
                run = [run[0] + red[lane], run[1] + green[lane], run[2] + blue[lane], run[3] + 1.0];
            }
        }
        sectors.add(current, run);
    }
}

#[simd]
fn paint<S: Simd>(simd: S, sectors: &Sectors, view: &View, tile: Rect, scratch: &mut Scratch) {
    for y in rows(tile.size().height, 0) {
        for x in inner_columns(tile.size().width) {
            let mean = gather(&sectors.means, sectors.cell(view, places(simd, 0, tile, x, y)));
            for channel in 0..3 {
                scratch.seen[channel].set(Full::at(x, y), mean[channel]);
            }
        }
    }
}
