//! Colour decay: the range of colour round each place, and fading what lies outside it.

use askance_model::colour::{
    COLOURLESS, GLARE, SURROUND_OVERSHOOT, TO_OPPONENT, from_opponent, to_opponent,
};
use askance_model::plan::{LevelPlan, SurroundPlan};
use askance_model::units::Size;
use fearless_simd::Level;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::blur::{Base, reduce};
use crate::eye::places;
use crate::gain::HalfTile;
use crate::lanes::{dot, mix4, splat};
use crate::patch::{Half, Scratch, inner_columns, quad, rows};
use crate::planes::{Planes, Texels};

pub struct Surround {
    plan: SurroundPlan,
    top: usize,
    /// Red-green and yellow-violet over luminance, from `plan.from_level` to the top.
    chromaticity: Vec<Planes>,
    /// At the top level: the two least chromaticities nearby, then the two greatest.
    range: Texels,
}

impl Surround {
    pub fn new(plan: SurroundPlan, picture: Size, top: usize) -> Self {
        let chromaticity =
            (plan.from_level..=top).map(|level| Planes::new(picture.at_level(level), 2)).collect();
        Self { plan, top, chromaticity, range: Texels::new(picture.at_level(top)) }
    }

    /// `bases` start at level 1.
    pub fn fill(&mut self, simd: Level, levels: &[LevelPlan], bases: &[Planes]) {
        let base = &bases[self.plan.from_level - 1];
        let rows = self.chromaticity[0].values.par_chunks_mut(2 * base.size.width);
        rows.with_min_len(16).enumerate().for_each(|(y, row)| {
            let (red_green, yellow_violet) = row.split_at_mut(base.size.width);
            let [red, green, blue] = [0, 1, 2].map(|channel| base.row(y, channel));
            for x in 0..base.size.width {
                let [luminance, first, second] = to_opponent([red[x], green[x], blue[x]]);
                red_green[x] = first / (luminance + GLARE);
                yellow_violet[x] = second / (luminance + GLARE);
            }
        });
        for (index, level) in levels[self.plan.from_level..].iter().enumerate() {
            let (finer, coarser) = self.chromaticity.split_at_mut(index + 1);
            reduce(simd, &level.reduce, Base::Stored(&finer[index]), &mut coarser[0]);
        }
        self.find_range();
    }

    fn find_range(&mut self) {
        let (means, radius) =
            (&self.chromaticity[self.top - self.plan.from_level], self.plan.radius);
        let near = |centre: usize, side: usize| {
            centre.saturating_sub(radius)..(centre + radius + 1).min(side)
        };
        let Size { width, height } = means.size;
        let rows = self.range.values.par_chunks_mut(self.range.stride);
        rows.with_min_len(8).enumerate().for_each(|(y, row)| {
            for chroma in 0..2 {
                for (x, range) in row[..width].iter_mut().enumerate() {
                    let values =
                        near(y, height).flat_map(|y| &means.row(y, chroma)[near(x, width)]);
                    let (least, most) = values.fold((0.0_f32, 0.0_f32), |(least, most), &value| {
                        (least.min(value), most.max(value))
                    });
                    range[chroma] = least.min(-SURROUND_OVERSHOOT * most);
                    range[2 + chroma] = most.max(-SURROUND_OVERSHOOT * least);
                }
            }
        });
    }
}

/// Fades the colour of `scratch.seen` by the share in `scratch.fading`.
#[simd]
pub fn fade<S: Simd>(simd: S, surround: &Surround, tile: HalfTile, scratch: &mut Scratch) {
    let Scratch { seen, half: range, fading, .. } = scratch;
    let Size { width, height } = tile.rect.size();
    let to_top = 1.0 / (1 << surround.top) as f32;
    for y in rows(height, 1) {
        for x in Half::columns() {
            let place = places(simd, tile.level, tile.rect, x, y);
            let (upper, lower, down) = surround.range.rows_at(place[1][0] * to_top);
            let upper = surround.range.along_row(place[0] * to_top, upper);
            let lower = surround.range.along_row(place[0] * to_top, lower);
            let limits = mix4(upper, lower, splat(simd, down));
            for limit in 0..4 {
                range[limit].set(Half::at(x, y), limits[limit]);
            }
        }
    }
    let directions = from_opponent();
    for y in rows(height, 0) {
        for x in inner_columns(width) {
            let indices = quad(x, y);
            for chroma in 0..2 {
                let lost = fading[chroma].enlarged(simd, x, y);
                let total = fading[2 + chroma].enlarged(simd, x, y);
                let least = range[chroma].enlarged(simd, x, y);
                let most = range[2 + chroma].enlarged(simd, x, y);
                for part in 0..4 {
                    let index = indices[part];
                    let light = [
                        seen[0].get(simd, index),
                        seen[1].get(simd, index),
                        seen[2].get(simd, index),
                    ];
                    let luminance = dot(TO_OPPONENT[0], light).max(0.0) + GLARE;
                    let colour = dot(TO_OPPONENT[1 + chroma], light);
                    let excess =
                        colour - colour.max(least[part] * luminance).min(most[part] * luminance);
                    let faded = excess * lost[part] / (total[part] + COLOURLESS);
                    for channel in 0..3 {
                        let direction = directions[1 + chroma][channel];
                        seen[channel].set(index, faded.mul_add(-direction, light[channel]));
                    }
                }
            }
        }
    }
}
