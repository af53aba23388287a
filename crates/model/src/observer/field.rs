//! Loss of the visual field. A *place* is in degrees from the fovea, to the right and upwards.
//!
//! Partial loss raises thresholds. Total loss is filled in from its surround before anything else is done to
//! the picture, since people see no black patch there (Crabb et al. 2013).

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use super::measured::LossMap;
use crate::smoothstep;
use crate::units::Degrees;

/// The edge of a total loss fades over this much on each side of it.
const SOFT_EDGE: Degrees = Degrees(0.25);

/// Measured loss `[starts to be, is]` total at these decibels. A normal threshold is about 30 dB from the
/// brightest light that a perimeter has.
pub const TOTAL_DB: [f64; 2] = [27.0, 30.0];

/// The loss is worked out in cells of at most this side, and filled in from cells twice as wide.
pub const FILL_CELL: Degrees = Degrees(0.25);

/// The linear light that fills a picture of which nothing is seen: mid grey.
pub const UNSEEN_LIGHT: f32 = 0.2;

/// Someone with this much loss at the fovea looks with a spot beside it. Our choice.
const CENTRAL_LOSS_DB: f64 = 15.0;

/// Such a spot lies this far beyond the loss, so that `[small, large]` letters on it are clear of it.
const SPOT_MARGINS: [Degrees; 2] = [Degrees(0.15), Degrees(0.75)];
const FARTHEST_SPOT: Degrees = Degrees(45.0);

/// The best spot is the one that makes the most of the letters this near the gaze legible.
pub const LOOKED_AT: Degrees = Degrees(1.5);

/// A letter `[starts to be, is]` legible with these shares of it outside a total loss.
pub const LETTER_SEEN: [f32; 2] = [0.55, 0.95];

/// A place's pull on the next fixation goes with its sensitivity, down to this share. Our choice.
pub const UNSEEN_PULL: f32 = 1e-3;

/// To compare gazes, a log unit of loss counts as this much eccentricity: castleCSF's fall at 1.5 cycles a degree.
const DEGREES_PER_LOG_UNIT: f64 = 20.0;

/// How many times higher a measured loss makes thresholds. A perimeter's decibel is a tenth of a log unit of its
/// spot's luminance increment, and so of the spot's contrast.
pub fn factor_of(decibels: f64) -> f64 {
    10f64.powf(decibels / 10.0)
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// Radii, in degrees.
    pub(super) scotoma: Option<f64>,
    pub(super) tunnel: Option<f64>,
    /// The sign of x there.
    pub(super) blind_side: Option<f64>,
    pub map: Option<Arc<LossMap>>,
}

impl Field {
    pub fn is_whole(&self) -> bool {
        self.map.is_none() && !self.has_total_loss()
    }

    pub fn has_total_loss(&self) -> bool {
        self.scotoma.or(self.tunnel).or(self.blind_side).is_some()
            || self.map.as_ref().is_some_and(|map| map.has_total_loss)
    }

    /// Nothing is wholly lost beyond this eccentricity, which may be infinite.
    pub fn total_loss_reach(&self) -> Degrees {
        let others = Self { scotoma: None, ..self.clone() };
        let central = self.scotoma.map_or(0.0, |radius| radius + SOFT_EDGE.0);
        Degrees(if others.has_total_loss() { f64::INFINITY } else { central })
    }

    /// From 0 where something is seen, to 1 where nothing is.
    pub fn lost(&self, place @ [x, y]: [f64; 2]) -> f64 {
        let r = (x * x + y * y).sqrt();
        let depths = [
            self.scotoma.map(|radius| radius - r),
            self.tunnel.map(|radius| r - radius),
            self.blind_side.map(|sign| sign * x),
        ];
        let deepest = depths.into_iter().flatten().fold(f64::NEG_INFINITY, f64::max);
        let measured = self.map.as_ref().map_or(0.0, |map| map.lost(place));
        smoothstep(-SOFT_EDGE.0, SOFT_EDGE.0, deepest).max(measured)
    }

    /// How many times higher thresholds are.
    pub fn factor(&self, place: [f64; 2]) -> f64 {
        self.map.as_ref().map_or(1.0, |map| map.factor(place))
    }

    /// The share of sensitivity that is left.
    pub fn left(&self, place: [f64; 2]) -> f64 {
        (1.0 - self.lost(place)) / self.factor(place)
    }

    /// Of several gazes, the one that gives a point the least of this sees it best.
    pub fn remoteness(&self, place @ [x, y]: [f64; 2]) -> f64 {
        const BEYOND_ALL: f64 = 1e4;
        (x * x + y * y).sqrt()
            + DEGREES_PER_LOG_UNIT * self.factor(place).log10()
            + BEYOND_ALL * self.lost(place)
    }

    pub fn has_central_loss(&self) -> bool {
        self.left([0.0; 2]) <= 1.0 / factor_of(CENTRAL_LOSS_DB)
    }

    /// How far a central loss reaches in a direction. None if there is none, or it never ends.
    fn central_reach(&self, [x, y]: [f64; 2]) -> Option<f64> {
        const STEP: f64 = 0.05;
        let least = 1.0 / factor_of(CENTRAL_LOSS_DB);
        let is_clear =
            |r: &f64| self.lost([r * x, r * y]) < 1e-6 && self.left([r * x, r * y]) > least;
        let mut steps = (0..(FARTHEST_SPOT.0 / STEP) as usize).map(|step| STEP * step as f64);
        self.has_central_loss().then(|| steps.find(is_clear))?
    }

    pub(super) fn spot_towards(&self, direction: [f64; 2]) -> Option<[f64; 2]> {
        let r = self.central_reach(direction)? + SPOT_MARGINS[0].0;
        Some(direction.map(|part| r * part))
    }

    /// The places that may be looked with, the first being the one to take if all are as good. Below
    /// the loss, a line of text is clear of it and least crowded.
    pub fn spots(&self) -> Vec<[f64; 2]> {
        const SLANT: f64 = FRAC_1_SQRT_2;
        const DIRECTIONS: [[f64; 2]; 8] = [
            [0.0, -1.0],
            [0.0, 1.0],
            [1.0, 0.0],
            [-1.0, 0.0],
            [SLANT, -SLANT],
            [-SLANT, -SLANT],
            [SLANT, SLANT],
            [-SLANT, SLANT],
        ];
        let mut edges: Vec<_> = DIRECTIONS
            .into_iter()
            .filter_map(|way| Some((self.central_reach(way)?, way)))
            .collect();
        edges.sort_by_key(|&(r, _)| (2.0 * r).round() as u32);
        let beyond = |margin: Degrees| {
            edges.iter().map(move |(r, way)| way.map(|part| (r + margin.0) * part))
        };
        SPOT_MARGINS.into_iter().flat_map(beyond).chain([[0.0; 2]]).collect()
    }
}
