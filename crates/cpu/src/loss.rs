//! An observer's partial loss. See `plan/loss.rs` in [`askance_model`].

use askance_model::observer::measured::{LossMap, MAP_CELLS, MAP_END};
use askance_model::table::FIELD_EDGE;
use fearless_simd::prelude::*;

use crate::eye::{Places, Sight};
use crate::lanes::{Bounded, Floats, gather, mix, splat, whole};

/// How many times higher a measured field makes thresholds at `place`, whose eccentricity is `r`.
#[inline(always)]
pub fn field_factor<S: Simd>(
    map: Option<&LossMap>,
    sight: &Sight,
    place: Places<S>,
    r: Floats<S>,
) -> Floats<S> {
    let Some(map) = map else { return splat(r.simd, 1.0) };
    let mut at = [place[0] - sight.gaze[0], -place[1] + sight.gaze[1]];
    let per_pixel =
        r / (at[0].mul_add(at[0], at[1] * at[1]).sqrt().at_least(1e-6) * FIELD_EDGE.0 as f32);
    for axis in 0..2 {
        let root = (at[axis].abs() * per_pixel).sqrt().copysign(at[axis]);
        at[axis] = ((root + 1.0) * (MAP_CELLS / 2) as f32).at_least(0.0).at_most(MAP_END);
    }
    let corners = gather(&map.cells, whole(at[1].floor().mul_add(MAP_CELLS as f32, at[0].floor())));
    let across = at[0] - at[0].floor();
    mix(
        mix(corners[0], corners[1], across),
        mix(corners[2], corners[3], across),
        at[1] - at[1].floor(),
    )
}

/// The square of the further gain where thresholds are `k` times those of a typical observer, who has this
/// `sensitivity`. `contrast` is squared too, and at most that of [`askance_model::thresholds::FULL_CONTRAST`].
#[inline(always)]
pub fn lessened<S: Simd>(contrast: Floats<S>, sensitivity: Floats<S>, k: Floats<S>) -> Floats<S> {
    let kept = splat(k.simd, 1.0) / (k * k);
    (kept - 1.0) / (contrast * sensitivity * sensitivity * kept).at_least(1.0) + 1.0
}
