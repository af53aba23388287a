//! What one gaze makes of one mark. See [`askance_model::crowding`].

use askance_model::crowding::*;
use askance_model::geometry::Eye;
use askance_model::plan::{CrowdingPlan, MarksPlan};
use askance_model::units::Degrees;

use crate::marks::Mark;

pub struct Standing {
    pub eccentricity: Degrees,
    pub size: Degrees,
    /// The letters' worth in its crowding zone, itself included.
    pub load: f32,
    /// The radial critical spacing where it lies.
    pub critical: Degrees,
    /// How far it is so, from 0 to 1.
    pub uncrowded: f32,
    pub large_enough: f32,
    /// How far it lies outside any total loss of the field, from 0 to 1.
    pub unhidden: f32,
    /// How many times higher a measured field makes its threshold.
    pub field_factor: f32,
}

impl Standing {
    /// The twin is mixed in by one minus this.
    pub fn clear(&self) -> f32 {
        self.uncrowded * self.large_enough * self.unhidden
    }
}

/// From 0 at the first of `ends` smoothly to 1 at the second.
pub fn rise(ends: [f32; 2], value: f32) -> f32 {
    askance_model::smoothstep(ends[0].into(), ends[1].into(), value.into()) as f32
}

/// What a neighbour is worth at most, by its size and its strength.
fn likeness(mark: Mark, other: Mark) -> f32 {
    let larger = other.size() / mark.size();
    rise(SMALLER_NEIGHBOUR, larger)
        * (1.0 - rise(LARGER_NEIGHBOUR, larger))
        * rise(FAINTER_NEIGHBOUR, other.step as f32 / mark.step as f32)
}

/// An eccentricity beyond which a mark is less than half clear, in whatever direction it lies.
pub fn farthest(
    plan: &MarksPlan,
    eye: &Eye,
    mark: Mark,
    neighbours: impl Iterator<Item = Mark>,
) -> Degrees {
    let (degrees, middle) = ((f64::from(1 << plan.level) / eye.ppd.0) as f32, |ends: [f32; 2]| {
        (ends[0] + ends[1]) / 2.0
    });
    let by_size =
        (mark.size() * degrees / middle(ACUITY_EDGE) - ACUITY_AT_GAZE.0 as f32) / plan.acuity_slope;
    // A like neighbour is worth the half that crowds, at the middle of the zone's edge. That is nearest at its side.
    let by_spacing = |other: Mark| {
        let [across, down] = [0, 1]
            .map(|axis| (other.doubled_centre()[axis] - mark.doubled_centre()[axis]) as f32 / 2.0);
        across.hypot(down) * degrees / (SIDE_REACH * BOUMA_RIGHT * middle(ZONE_EDGE))
            - ZONE_OFFSET.0 as f32
    };
    Degrees(
        neighbours
            .filter(|&other| likeness(mark, other) == 1.0)
            .map(by_spacing)
            .fold(by_size, f32::min)
            .into(),
    )
}

/// The share of a mark that is shown as its twin.
#[inline]
pub fn jumbled(
    CrowdingPlan { marks: plan, spared, .. }: &CrowdingPlan,
    eye: &Eye,
    mark: Mark,
    neighbours: impl Iterator<Item = Mark>,
) -> f32 {
    let (place, degrees) = place_of(plan, eye, mark);
    let r = eye.eccentricity(place);
    // Most marks are too small to be read where they are, whatever their neighbours.
    let is_too_small = mark.size() * degrees / smallest(plan, r) <= ACUITY_EDGE[0];
    let share =
        if is_too_small { 1.0 } else { 1.0 - standing(plan, eye, mark, neighbours).clear() };
    let spared = spared.0 as f32;
    if spared > 0.0 { share * rise([spared, 2.0 * spared], r.0 as f32) } else { share }
}

/// A mark's centre in the picture, and the degrees that one of its pixels spans.
#[inline]
fn place_of(plan: &MarksPlan, eye: &Eye, mark: Mark) -> ([f64; 2], f32) {
    let scale = f64::from(1 << plan.level);
    (
        mark.doubled_centre().map(|doubled| f64::from(doubled) * scale / 2.0),
        (scale / eye.ppd.0) as f32,
    )
}

/// The size of the smallest lone letter that can be read at an eccentricity, in degrees.
#[inline]
fn smallest(plan: &MarksPlan, r: Degrees) -> f32 {
    ACUITY_AT_GAZE.0 as f32 + plan.acuity_slope * r.0 as f32
}

/// In a whole field.
pub fn standing(
    plan: &MarksPlan,
    eye: &Eye,
    mark: Mark,
    neighbours: impl Iterator<Item = Mark>,
) -> Standing {
    let ((place, degrees), centre) = (place_of(plan, eye, mark), mark.doubled_centre());
    let eccentricity = eye.eccentricity(place);
    let [x, y] = [0, 1].map(|axis| (place[axis] - eye.gaze[axis]) as f32);
    let length = (x * x + y * y).sqrt();
    let [x, y] = if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] };
    let bouma = x * x * if x > 0.0 { BOUMA_RIGHT } else { BOUMA_LEFT }
        + y * y * if y > 0.0 { BOUMA_BELOW } else { BOUMA_ABOVE };
    let critical = bouma * (eccentricity.0 + ZONE_OFFSET.0) as f32;

    let worth = |other: Mark| {
        let [across, down] =
            [0, 1].map(|axis| (other.doubled_centre()[axis] - centre[axis]) as f32 * degrees / 2.0);
        let (outwards, aside) = (across * x + down * y, (down * x - across * y) / SIDE_REACH);
        let along = outwards / if outwards > 0.0 { OUTER_REACH } else { INNER_REACH };
        let nearness = 1.0 - rise(ZONE_EDGE, (along * along + aside * aside).sqrt() / critical);
        if nearness > 0.0 { nearness * likeness(mark, other) } else { 0.0 }
    };
    let load = 1.0 + neighbours.map(worth).sum::<f32>();
    let size = mark.size() * degrees;
    Standing {
        eccentricity,
        size: Degrees(size.into()),
        load,
        critical: Degrees(critical.into()),
        uncrowded: 1.0 - rise(CAPACITY, load),
        large_enough: rise(ACUITY_EDGE, size / smallest(plan, eccentricity)),
        unhidden: 1.0,
        field_factor: 1.0,
    }
}
