//! The range and the purity of the colour round each place.

use askance_model::bands::PEAK_GAIN;
use askance_model::colour::{GLARE, SURROUND_OPPOSITE, purity, to_opponent};
use askance_model::plan::{LevelPlan, SurroundPlan};
use askance_model::units::{Rect, Size};
use fearless_simd::Level;
use rayon::prelude::*;

use crate::base::Base;
use crate::planes::{Planes, Texels};
use crate::reduce::reduce;

pub struct Surround {
    plan: SurroundPlan,
    pub top: usize,
    /// One entry for each level from `plan.from_level` to the top. Channels: `[red-green / luminance,
    /// yellow-violet / luminance, weighted purity, weight]`. See [`purity`].
    chromaticity: Vec<Planes>,
    /// The top level of `chromaticity`, as texels.
    pub means: Texels,
    /// At the top level, the unfaded range: `[red-green, yellow-violet]` below zero, then the same two above.
    pub range: Texels,
    between: Texels,
    /// The fading sums that the top level starts with: the colour of G_12, none of which is lost.
    pub kept: Planes,
}

impl Surround {
    pub fn new(plan: SurroundPlan, picture: Size, top: usize) -> Self {
        let chromaticity =
            (plan.from_level..=top).map(|level| Planes::new(picture.at_level(level), 4)).collect();
        let texels = || Texels::new(picture.at_level(top));
        let kept = Planes::new(picture.at_level(top), 4);
        Self { plan, top, chromaticity, means: texels(), range: texels(), between: texels(), kept }
    }

    /// `bases` start at level 1, and `reach` gives their part at a level that depends on one of the changed `parts` of the picture.
    pub fn fill(
        &mut self,
        simd: Level,
        levels: &[LevelPlan],
        bases: &[Planes],
        parts: &[Rect],
        reach: impl Fn(Rect, usize) -> Rect,
    ) {
        for &part in parts {
            self.reduce(simd, levels, bases, |level| reach(part, level));
        }
        self.summarise();
    }

    fn reduce(
        &mut self,
        simd: Level,
        levels: &[LevelPlan],
        bases: &[Planes],
        changed: impl Fn(usize) -> Rect,
    ) {
        let (base, Rect { left, top, right, bottom }) =
            (&bases[self.plan.from_level - 1], changed(self.plan.from_level));
        let rows = self.chromaticity[0].values.par_chunks_mut(4 * base.size.width);
        rows.enumerate().take(bottom).skip(top).with_min_len(16).for_each(|(y, row)| {
            let (chromas, purities) = row.split_at_mut(2 * base.size.width);
            let (red_green, yellow_violet) = chromas.split_at_mut(base.size.width);
            let (weighted, weights) = purities.split_at_mut(base.size.width);
            let [red, green, blue] = [0, 1, 2].map(|channel| base.row(y, channel));
            for x in left..right {
                let [luminance, first, second] = to_opponent([red[x], green[x], blue[x]]);
                red_green[x] = first / (luminance + GLARE);
                yellow_violet[x] = second / (luminance + GLARE);
                let [purity, weight] = purity([red[x], green[x], blue[x]]);
                (weighted[x], weights[x]) = (purity * weight, weight);
            }
        });
        for (index, level) in levels[self.plan.from_level..].iter().enumerate() {
            let (finer, coarser) = self.chromaticity.split_at_mut(index + 1);
            reduce(
                simd,
                &level.reduce,
                Base::Stored(&finer[index], 4),
                changed(self.plan.from_level + index + 1),
                &mut coarser[0],
            );
        }
    }

    fn summarise(&mut self) {
        let means = &self.chromaticity[self.top - self.plan.from_level];
        for (y, row) in self.means.values.chunks_mut(self.means.stride).enumerate() {
            for x in 0..means.size.width {
                row[x] = std::array::from_fn(|channel| means.row(y, channel)[x]);
            }
        }
        self.find_range();
        let means = &self.chromaticity[self.top - self.plan.from_level];
        for (y, row) in self.kept.values.chunks_mut(4 * means.size.width).enumerate() {
            for (chroma, totals) in row.chunks_mut(means.size.width).skip(2).enumerate() {
                for ((total, mean), range) in
                    totals.iter_mut().zip(means.row(y, chroma)).zip(self.range.row(y))
                {
                    *total =
                        (-mean - range[chroma]).max(mean - range[2 + chroma]).max(0.0) / PEAK_GAIN;
                }
            }
        }
    }

    fn find_range(&mut self) {
        self.merge_means(|_, signed| signed.map(|value| value.max(0.0)));
        self.spread(self.plan.radius, |a, b| if a < b { a } else { b });
        self.merge_means(|range, signed| {
            std::array::from_fn(|side| range[side].max(-SURROUND_OPPOSITE * signed[side]))
        });
        self.spread(2 * self.plan.radius, |a, b| if a > b { a } else { b });
    }

    /// Sets each texel of the range to `merged(texel, [-red_green, -yellow_violet, red_green, yellow_violet])`.
    fn merge_means(&mut self, merged: impl Fn([f32; 4], [f32; 4]) -> [f32; 4]) {
        for (range, &[first, second, ..]) in self.range.values.iter_mut().zip(&self.means.values) {
            *range = merged(*range, [-first, -second, first, second]);
        }
    }

    /// Gives each texel of the range the `winner` of the square round it.
    fn spread(&mut self, radius: usize, winner: impl Fn(f32, f32) -> f32) {
        let Size { width, height } = self.range.size;
        let merge = |into: &mut [[f32; 4]], from: &[[f32; 4]]| {
            for (into, &from) in into.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
                *into = winner(*into, from);
            }
        };
        self.between.values.copy_from_slice(&self.range.values);
        for (y, row) in self.between.values.chunks_mut(self.range.stride).enumerate() {
            for shift in 1..=radius.min(width - 1) {
                merge(row, &self.range.row(y)[shift..]);
                merge(&mut row[shift..], self.range.row(y));
            }
        }
        for (y, row) in self.range.values.chunks_mut(self.between.stride).enumerate() {
            row[..width].copy_from_slice(self.between.row(y));
            for near in y.saturating_sub(radius)..(y + radius + 1).min(height) {
                merge(row, self.between.row(near));
            }
        }
    }
}
