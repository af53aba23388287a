//! Lookups in the box-filtered chain: trilinear for `mip`, whole texels for the `rect` grid.

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::MipPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::Pipeline;
use crate::chain::Chain;
use crate::change::Change;
use crate::eye::{look_up, places};
use crate::finish::{View, finish};
use crate::lanes::{Floats, LANES, exp2_whole, mix, splat};
use crate::laps::Laps;
use crate::patch::{self, Full, Scratch, inner_columns, rows};
use crate::srgb;
use crate::tiles;

pub struct Mip {
    plan: MipPlan,
    chain: Chain,
}

impl Pipeline for Mip {
    fn prepare(
        &mut self,
        level: Level,
        picture: Frame,
        change: Change,
        _: u32,
        laps: &Laps,
    ) -> Rect {
        self.chain.fill(level, picture);
        laps.end("chain");
        change.bounds(picture.size)
    }

    fn render(&mut self, view: &View, output: &mut [u8]) {
        tiles::for_output(output, view.area, |tile| {
            Scratch::with(|scratch| {
                if self.plan.tiled {
                    dispatch!(view.simd, simd => whole_texels(simd, self, view, tile.rect, scratch));
                } else {
                    dispatch!(view.simd, simd => trilinear(simd, self, view, tile.rect, scratch));
                }
                dispatch!(view.simd, simd => finish(simd, view, scratch, tile));
            });
        });
    }

    fn snapshots(&self) -> Vec<Snapshot> {
        (1..=self.plan.depth)
            .map(|level| self.chain.level(level).snapshot("chain", level, 3))
            .collect()
    }
}

impl Mip {
    pub fn new(plan: MipPlan, size: Size) -> Self {
        Self { chain: Chain::new(size, plan.depth), plan }
    }

    #[inline(always)]
    fn level_at<S: Simd>(&self, view: &View, place: [Floats<S>; 2]) -> Floats<S> {
        look_up(&self.plan.levels, view.sight.eccentricity(place))[0]
    }
}

/// Blends in each level that the tile touches, finest first.
#[simd]
fn trilinear<S: Simd>(simd: S, mip: &Mip, view: &View, tile: Rect, scratch: &mut Scratch) {
    let Scratch { base: [levels, ..], fine: stretched, seen, .. } = scratch;
    let Size { width, height } = tile.size();
    let (mut lowest, mut highest) = (splat(simd, f32::MAX), splat(simd, 0.0));
    for y in rows(height, 0) {
        for x in inner_columns(width) {
            let level = mip.level_at(view, places(simd, 0, tile, x, y));
            (lowest, highest) = (lowest.min(level), highest.max(level));
            levels.set(Full::at(x, y), level);
        }
    }
    let (first, last) = (lowest.reduce_min() as usize, highest.reduce_max().ceil() as usize);
    if first == 0 {
        patch::decode(simd, &view.picture, tile, 0, seen);
    }
    for level in first.max(1)..=last.min(mip.plan.depth) {
        let (texels, scale) = (mip.chain.level(level), 1.0 / (1 << level) as f32);
        // Each row of texels is stretched once, for all the rows of pixels that use it.
        let top = texels.rows_at((tile.top as f32 + 0.5) * scale).0;
        for row in top..=texels.rows_at((tile.bottom as f32 - 0.5) * scale).1 {
            for x in inner_columns(width) {
                let light = texels.along_row(places(simd, 0, tile, x, 0)[0] * scale, row);
                for channel in 0..3 {
                    stretched[channel].set(Full::at(x, (row - top) as isize), light[channel]);
                }
            }
        }
        for y in rows(height, 0) {
            let (upper, lower, down) = texels.rows_at((tile.top as f32 + y as f32 + 0.5) * scale);
            for x in inner_columns(width) {
                let index = Full::at(x, y);
                let share = (levels.get(simd, index) - (level - 1) as f32).max(0.0).min(1.0);
                for channel in 0..3 {
                    let above = stretched[channel].get(simd, Full::at(x, (upper - top) as isize));
                    let below = stretched[channel].get(simd, Full::at(x, (lower - top) as isize));
                    let mut light = mix(above, below, splat(simd, down));
                    if level > first {
                        light = mix(seen[channel].get(simd, index), light, share);
                    }
                    seen[channel].set(index, light);
                }
            }
        }
    }
}

#[simd]
fn whole_texels<S: Simd>(simd: S, mip: &Mip, view: &View, tile: Rect, scratch: &mut Scratch) {
    for y in rows(tile.size().height, 0) {
        let row = tile.top + y as usize;
        for x in inner_columns(tile.size().width) {
            let place = places(simd, 0, tile, x, y);
            // A square's centre is so near its pixels that their levels differ by less than one.
            let mut level = (mip.level_at(view, place).floor() + 1.0).min(mip.plan.depth as f32);
            for _ in 0..2 {
                let side = exp2_whole(level);
                let centre = [
                    ((place[0] / side).floor() + 0.5) * side,
                    ((place[1] / side).floor() + 0.5) * side,
                ];
                level = mip.level_at(view, centre).simd_lt(level).select(level - 1.0, level);
            }
            let column = tile.left + x as usize;
            let mut light = srgb::read(simd, &view.picture, view.picture.row(row), column as isize);
            for lane in (0..LANES.min(tile.right - column)).filter(|&lane| level[lane] > 0.0) {
                let level = level[lane] as usize;
                let texel = mip.chain.level(level).row(row >> level)[(column + lane) >> level];
                for channel in 0..3 {
                    light[channel][lane] = texel[channel];
                }
            }
            for channel in 0..3 {
                scratch.seen[channel].set(Full::at(x, y), light[channel]);
            }
        }
    }
}
