//! Local contrast over its threshold, in the best band and channel.

use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::plan::{LevelPlan, seen_for};
use askance_model::thresholds::FULL_CONTRAST;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::blur::Base;
use crate::collapse::{Layers, load_layers, split_layer};
use crate::eye::{Sight, look_up, places};
use crate::gain::{HalfTile, contrasts};
use crate::patch::{Full, Scratch, enlarge_inner, inner_columns, rows};
use crate::planes::Planes;
use crate::tiles::HALF_TILE;

pub struct Visibility {
    /// For each level, the best of its layers and all coarser ones, at half its resolution.
    best: Vec<Planes>,
}

impl Visibility {
    pub fn new(picture: Size, top: usize) -> Self {
        Self { best: (1..=top).map(|level| Planes::new(picture.at_level(level), 1)).collect() }
    }

    /// For each pixel of `region`. `bases` start at level 1.
    pub fn measure(
        &mut self,
        simd: Level,
        levels: &[LevelPlan],
        picture: Frame,
        bases: &[Planes],
        eye: Eye,
        region: Rect,
    ) -> Vec<f32> {
        for (level, plan) in levels.iter().enumerate().rev() {
            let base =
                if level == 0 { Base::Picture(picture) } else { Base::Stored(&bases[level - 1]) };
            let layers = Layers { level, layers: &plan.layers, base, next_base: &bases[level] };
            let (this, coarser) = self.best[level..].split_at_mut(1);
            this[0].fill_area(seen_for(region, level + 1, picture.size), HALF_TILE, |half, output| {
                Scratch::with(|scratch| {
                    dispatch!(simd, simd => measure_tile(simd, &eye, layers, coarser.first(), half, scratch));
                    output.store(0, &scratch.seen[..1]);
                });
            });
        }
        let (finest, mut field) = (&self.best[0], vec![0.0; region.size().area()]);
        field.par_chunks_mut(region.size().width).zip(region.top..region.bottom).for_each(
            |(row, y)| {
                let halved = finest.row(y / 2, 0);
                row.iter_mut().zip(region.left..).for_each(|(value, x)| *value = halved[x / 2]);
            },
        );
        field
    }
}

/// Leaves the `half` tile in the first patch of `scratch.seen`.
#[simd]
fn measure_tile<S: Simd>(
    simd: S,
    eye: &Eye,
    layers: Layers,
    coarser: Option<&Planes>,
    half: Rect,
    scratch: &mut Scratch,
) {
    let (tile, sight) = (HalfTile { level: layers.level + 1, rect: half }, Sight::new(eye));
    if let Some(coarser) = coarser {
        let quarter = half.at_level(1);
        coarser.load(0, quarter, rows(quarter.size().height, 1), &mut scratch.half[..1]);
        enlarge_inner(simd, &scratch.half[..1], quarter.size(), &mut scratch.seen);
    } else {
        scratch.seen[0].0.fill(0.0);
    }
    for layer in load_layers(simd, Some(eye), layers, tile, scratch).iter().rev() {
        split_layer(simd, layer, tile, layers.next_base.size, scratch);
        let Scratch { half: energy, seen: [best, ..], fine, coarse, .. } = scratch;
        for y in rows(half.size().height, 0) {
            for x in inner_columns(half.size().width) {
                let row =
                    look_up(&layer.table, sight.eccentricity(places(simd, tile.level, half, x, y)));
                let (contrast, mut most) =
                    (contrasts(simd, energy, x, y), best.get(simd, Full::at(x, y)));
                for channel in 0..3 {
                    most = most.max(contrast[channel].min(FULL_CONTRAST) * row[1 + channel]);
                }
                best.set(Full::at(x, y), most);
            }
        }
        std::mem::swap(fine, coarse);
    }
}
