//! How far the gaze may be from a target.

use std::f64::consts::TAU;

use askance_model::geometry::Eye;
use askance_model::table::FIELD_EDGE;
use askance_model::units::Degrees;
use askance_model::verdicts::DIRECTIONS;
use serde::{Deserialize, Serialize};

/// The region in which the gaze may rest while a target stays visible, or readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reach {
    /// The median distance from the target's middle to the region's edge, up to 90.
    pub radius_deg: f64,
    /// Its corners, in the picture's pixels. They may lie outside the picture.
    pub outline: Vec<[f64; 2]>,
}

/// The greatest angle at which something `holds` that holds at all smaller ones. Finest near zero.
pub(crate) fn farthest(holds: impl Fn(Degrees) -> bool) -> Degrees {
    let angle = |root: f64| Degrees(root * root * FIELD_EDGE.0);
    let (mut near, mut far) = (0.0, 1.0);
    for _ in 0..11 {
        let middle = (near + far) / 2.0;
        *(if holds(angle(middle)) { &mut near } else { &mut far }) = middle;
    }
    angle(near)
}

/// The farthest gaze that `passes`, in a direction from that of `from`, and how far that is.
pub(crate) fn along(
    from: &Eye,
    direction: f64,
    passes: impl Fn(&Eye) -> bool,
) -> (Degrees, [f64; 2]) {
    let r = farthest(|r| {
        from.point_at(r, direction).is_some_and(|gaze| passes(&Eye { gaze, ..*from }))
    });
    (r, from.point_at(r, direction).unwrap_or(from.gaze))
}

impl Reach {
    /// `from` looks at the target.
    pub(crate) fn measure(from: &Eye, passes: impl Fn(&Eye) -> bool) -> Self {
        let edge = |index: usize| along(from, TAU * index as f64 / DIRECTIONS as f64, &passes);
        let (mut radii, outline): (Vec<_>, _) = (0..DIRECTIONS).map(edge).unzip();
        radii.sort_by(|first, second| first.0.total_cmp(&second.0));
        Self { radius_deg: (radii[DIRECTIONS / 2 - 1].0 + radii[DIRECTIONS / 2].0) / 2.0, outline }
    }
}
