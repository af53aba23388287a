//! How complex a picture looks. See [`askance_model::clutter`].

use askance_model::clutter::{CLUTTER_WEIGHTS, KNEE, MOST};

use crate::attention::Features;
use crate::plane::Plane;

/// A score from 0 to 100, like people's ratings, and a map whose mean it is. The map's busiest cells
/// may pass 100.
pub fn clutter(features: &Features) -> (f64, Plane) {
    let map = Plane::weighted(features.clutter_sources(), &CLUTTER_WEIGHTS);
    let sum = map.mean();
    if sum <= KNEE {
        return (sum.into(), map);
    }
    let score = KNEE + (MOST - KNEE) * ((sum - KNEE) / (MOST - KNEE)).tanh();
    (score.into(), map.map(|value| value * score / sum))
}
