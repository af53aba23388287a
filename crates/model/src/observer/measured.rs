//! A measured field: points of loss, and the map that is interpolated between them.

use std::sync::Arc;

use super::field::{TOTAL_DB, factor_of};
use crate::settings::{SettingError, check};
use crate::smoothstep;
use crate::table::FIELD_EDGE;

/// A perimeter tests a few hundred at most.
pub const MOST_POINTS: usize = 20_000;

/// In decibels. A place may be a little better than normal, and then counts as normal.
pub const LOSSES: std::ops::RangeInclusive<f64> = -15.0..=100.0;

/// The map has this many cells each way. An angle `x` is at `sign(x) * sqrt(|x| / FIELD_EDGE)` of the way from
/// its middle to its edge, so that a cell is 0.2° wide at 1°, and 1° wide at 25°.
pub const MAP_CELLS: usize = 192;
/// In cells: the farthest place that is still inside the last one.
pub const MAP_END: f32 = MAP_CELLS as f32 - 1e-3;

/// A place takes its loss from so many of the nearest points.
const NEAREST: usize = 4;

#[derive(Debug)]
pub struct Measured {
    /// `[x, y, loss]`.
    pub points: Vec<[f64; 3]>,
    /// None if there is no loss.
    pub map: Option<Arc<LossMap>>,
}

impl PartialEq for Measured {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

/// How many times higher thresholds are, by place.
pub struct LossMap {
    /// In rows from the bottom. Each has the values at its corners: `[left, right]` below, then above.
    pub cells: Vec<[f32; 4]>,
    pub has_total_loss: bool,
    total: [f64; 2],
}

impl std::fmt::Debug for LossMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("LossMap").finish_non_exhaustive()
    }
}

impl Measured {
    pub fn new(points: &[[f64; 3]]) -> Result<Self, SettingError> {
        check("the number of points in the field", points.len() as f64, 1.0..=MOST_POINTS as f64)?;
        for &[x, y, loss] in points {
            check("a point's x in degrees", x, -120.0..=120.0)?;
            check("a point's y in degrees", y, -120.0..=120.0)?;
            check("a point's loss in dB", loss, LOSSES)?;
        }
        // The order of the rows then settles no tie.
        let mut points = points.to_vec();
        points.sort_by(|first, second| {
            first.partial_cmp(second).unwrap_or(std::cmp::Ordering::Equal)
        });
        let map = points.iter().any(|point| point[2] > 0.0).then(|| LossMap::new(&points).into());
        Ok(Self { points, map })
    }
}

/// Shepard's mean, with weights that end at the first point left out (Franke & Nielson 1980). It passes through
/// every point, never overshoots, and beyond them holds the nearest. `points` are in the order of their x.
fn interpolated(points: &[[f64; 3]], [x, y]: [f64; 2]) -> f64 {
    // Squared distances, from the least, each with its loss.
    let mut nearest = [(f64::INFINITY, 0.0); NEAREST + 1];
    let mut try_point = |point: &[f64; 3]| {
        let (across, farthest) = ((point[0] - x).powi(2), nearest[NEAREST].0);
        let squared = across + (point[1] - y).powi(2);
        if squared < farthest {
            let place = nearest.partition_point(|it| it.0 <= squared);
            nearest[place..].rotate_right(1);
            nearest[place] = (squared, point[2]);
        }
        (across < farthest).then_some(())
    };
    let (left, right) = points.split_at(points.partition_point(|point| point[0] < x));
    let _ = right.iter().try_for_each(&mut try_point);
    let _ = left.iter().rev().try_for_each(&mut try_point);

    let reach = 1.001 * nearest[NEAREST].0.sqrt() + 1e-3;
    let weight = |squared: f64| (1.0 / squared.sqrt().max(1e-6) - 1.0 / reach).powi(2);
    let (sum, weights) = nearest[..NEAREST]
        .iter()
        .fold((0.0, 0.0), |(sum, all), it| (sum + weight(it.0) * it.1, all + weight(it.0)));
    sum / weights
}

impl LossMap {
    fn new(points: &[[f64; 3]]) -> Self {
        const SIDE: usize = MAP_CELLS + 1;
        let angle = |node: usize| {
            let root = 2.0 * node as f64 / MAP_CELLS as f64 - 1.0;
            FIELD_EDGE.0 * root * root.abs()
        };
        let node = |index: usize| {
            let loss = interpolated(points, [angle(index % SIDE), angle(index / SIDE)]);
            factor_of(loss.clamp(0.0, TOTAL_DB[1])) as f32
        };
        let nodes: Vec<_> = (0..SIDE * SIDE).map(node).collect();
        let cell = |index: usize| {
            [0, 1, SIDE, SIDE + 1]
                .map(|corner| nodes[index / MAP_CELLS * SIDE + index % MAP_CELLS + corner])
        };
        Self {
            cells: (0..MAP_CELLS * MAP_CELLS).map(cell).collect(),
            has_total_loss: points.iter().any(|point| point[2] > TOTAL_DB[0]),
            // A hair short, since the cells are in single precision.
            total: TOTAL_DB.map(|decibels| factor_of(decibels - 1e-3)),
        }
    }

    pub fn factor(&self, place: [f64; 2]) -> f64 {
        let [x, y] = place.map(|angle| {
            let root = (angle.abs() / FIELD_EDGE.0).sqrt().copysign(angle);
            ((root + 1.0) * (MAP_CELLS / 2) as f64).clamp(0.0, MAP_END.into())
        });
        let corners = self.cells[y as usize * MAP_CELLS + x as usize].map(f64::from);
        let [below, above] =
            [0, 2].map(|left| corners[left] + (corners[left + 1] - corners[left]) * x.fract());
        below + (above - below) * y.fract()
    }

    pub(super) fn lost(&self, place: [f64; 2]) -> f64 {
        if self.has_total_loss {
            smoothstep(self.total[0], self.total[1], self.factor(place))
        } else {
            0.0
        }
    }
}
