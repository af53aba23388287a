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

use crate::base::Base;
use crate::eye::{Sight, look_up, places};
use crate::lanes::Bounded;
use crate::layers::{Layers, Splitting, contrasts};
use crate::patch::{Full, Scratch, enlarge, inner_columns, rows};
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
                if level == 0 { Base::Picture(picture) } else { Base::light(&bases[level - 1]) };
            let layers = Layers { level, layers: &plan.layers, base, next_base: &bases[level] };
            let (this, coarser) = self.best[level..].split_at_mut(1);
            this[0].fill_area(seen_for(region, level + 1, picture.size), HALF_TILE, |half, mut output| {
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
    if let Some(coarser) = coarser {
        let quarter = half.at_level(1);
        coarser.load(0, quarter, rows(quarter.size().height, 1), &mut scratch.half[..1]);
        enlarge(simd, &scratch.half[..1], quarter.size(), 0, &mut scratch.seen);
    } else {
        scratch.seen[0].0.fill(0.0);
    }
    let (mut splitting, sight) =
        (Splitting::whole(layers.seen_by(eye, half), half), Sight::new(eye));
    let (Scratch { rows, seen: [best, ..], .. }, tile) = (scratch, splitting.tile);
    for y in tile.rows() {
        splitting.advance(simd, y, &mut rows.layers);
        for (layer, pooled) in splitting.source.layers.iter().zip(&rows.layers.pooled) {
            for x in inner_columns(tile.width()) {
                let row =
                    look_up(&layer.table, sight.eccentricity(places(simd, tile.level, half, x, y)));
                let squares = contrasts(simd, tile.round(pooled, y), x);
                let mut most = best.get(simd, Full::at(x, y));
                for channel in 0..3 {
                    let contrast = squares[channel].sqrt().at_most(FULL_CONTRAST);
                    most = most.at_least(contrast * row[1 + channel]);
                }
                best.set(Full::at(x, y), most);
            }
        }
    }
}
