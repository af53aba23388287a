//! How far each place's lookup is displaced, in pixels of the picture, worked out at level 1.

use askance_model::displacement::*;
use askance_model::plan::DisplacementPlan;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Places, look_up, places};
use crate::finish::View;
use crate::freedom::restrain;
use crate::lanes::{Floats, exp2_whole, rise, splat};
use crate::noise::{smooth, stream};
use crate::patch::{Full, inner_columns, rows};
use crate::stack::Stack;

pub struct Displacer<'a> {
    pub plan: &'a DisplacementPlan,
    pub freedom: &'a Stack,
}

/// Fills the first two patches with x and y.
#[simd]
pub fn displace<S: Simd>(
    simd: S,
    displacer: &Displacer,
    view: &View,
    tile: Rect,
    field: &mut [Box<Full>],
) {
    let per_pixel = (1.0 / view.eye.ppd.0) as f32;
    let [left, top] = view.eye.origin.map(|pixels| pixels as f32);
    for y in rows(tile.size().height, 0) {
        for x in inner_columns(tile.size().width) {
            let place = places(simd, 1, tile, x, y);
            let [amplitude, octave, level, _] =
                look_up(&displacer.plan.table, view.sight.eccentricity(place));
            let freedom = displacer.freedom.trilinear(level, place);
            let reach = amplitude * rise(OWN_CLUTTER, freedom[0]);
            let mut shift = [splat(simd, 0.0); 2];
            if reach.simd_gt(0.0).any_true() {
                let degrees = [(place[0] + left) * per_pixel, (place[1] + top) * per_pixel];
                let random = noise(view.seed, degrees, octave);
                shift = restrain(freedom, [random[0] * reach, random[1] * reach * UPRIGHT_SHARE]);
            }
            field[0].set(Full::at(x, y), shift[0]);
            field[1].set(Full::at(x, y), shift[1]);
        }
    }
}

/// Cross-fades two lattices that are fixed to the picture, so the noise does not swim with the gaze.
#[inline(always)]
fn noise<S: Simd>(seed: u32, degrees: Places<S>, octave: Floats<S>) -> [Floats<S>; 2] {
    let share = octave - octave.floor();
    let weights = [-share + 1.0, share];
    let norm = weights[0].mul_add(weights[0], share * share).sqrt();
    let mut sum = [splat(octave.simd, 0.0); 2];
    for step in 0..2 {
        let (whole, weight) = (octave.floor() + step as f32, weights[step] / norm);
        let scale = exp2_whole(-whole);
        for axis in 0..2 {
            let along = degrees[axis].mul_add(scale, whole * LATTICE_SHIFT);
            let across =
                degrees[1 - axis].mul_add(scale * (1.0 / NOISE_STRETCH), whole * LATTICE_SHIFT);
            sum[axis] = smooth(along, across, stream(seed, whole * 2.0 + axis as f32))
                .mul_add(weight, sum[axis]);
        }
    }
    sum
}
