//! Where people look first, and where next. See [`askance_model::attention`].

mod colour;
mod edges;
mod features;
mod layout;
mod samples;
mod text;

use askance_model::attention::fitted::*;
use askance_model::attention::{LONGEST_SACCADE, SACCADE_TERMS, SHORT_SACCADE};
use askance_model::observer::field::UNSEEN_PULL;
use askance_model::units::Size;

pub use self::features::Features;
use crate::plane::Plane;

/// The maps of one picture. Their cells cover it evenly.
#[derive(Clone, Debug)]
pub struct Attention {
    picture: Size,
    ppd: f64,
    first: Plane,
    /// The logarithm of each cell's pull on the next fixation, wherever the gaze is.
    pull: Plane,
}

impl Attention {
    pub fn new(features: &Features) -> Self {
        let cues = features.cues();
        let mut logarithm = Plane::weighted(cues, &DIRECT);
        for (weights, [bias, gain]) in HIDDEN.iter().zip(HIDDEN_BIAS_AND_GAIN) {
            let input = Plane::weighted(cues, weights);
            logarithm = logarithm.zip(&input, |sum, input| sum + gain * (input + bias).tanh());
        }
        let first = shares(&logarithm).blurred(BLUR);
        let pull = Plane::weighted(cues, &NEXT_DIRECT)
            .zip(&first, |sum, first| sum + NEXT_POWER * first.max(f32::MIN_POSITIVE).ln());
        // Nothing was measured below the first view. Fading as the inverse square of the depth keeps
        // most of the map in that view, however long the page.
        let depth = |y: usize| ((y as f32 + 0.5) / features.view_rows).max(1.0);
        let in_view = Plane::from_fn(first.size, |_, y| depth(y).powi(-2));
        let first = normalised(&first.zip(&in_view, |first, share| first * share));
        Self { picture: features.picture, ppd: features.ppd, first, pull }
    }

    /// Each cell's share of the fixations in the first few seconds. Sums to one.
    pub fn first(&self) -> Plane {
        self.first.clone()
    }

    /// Each cell's chance of getting the next fixation. Sums to one. `gaze` is in pixels of the
    /// picture, and may be outside it, but not NaN. `left` gives the share of sensitivity that is left at a point.
    pub fn next(&self, gaze: [f64; 2], left: impl Fn([f64; 2]) -> f64 + Sync) -> Plane {
        let size = self.pull.size;
        let offsets = |gaze: f64, cells: usize, pixels: usize| -> Vec<f32> {
            let centre = |cell: usize| (cell as f64 + 0.5) * pixels as f64 / cells as f64;
            let degrees = (0..cells).map(|cell| (centre(cell) - gaze) / self.ppd);
            degrees.map(|angle| angle.clamp(-LONGEST_SACCADE.0, LONGEST_SACCADE.0) as f32).collect()
        };
        let across = offsets(gaze[0], size.width, self.picture.width);
        let down = offsets(gaze[1], size.height, self.picture.height);
        shares(&Plane::from_fn(size, |x, y| {
            let terms = saccade_terms(across[x], down[y]);
            let ease: f32 = terms.iter().zip(SACCADE).map(|(term, weight)| term * weight).sum();
            let point =
                [(x, size.width, self.picture.width), (y, size.height, self.picture.height)].map(
                    |(cell, cells, pixels)| (cell as f64 + 0.5) * pixels as f64 / cells as f64,
                );
            self.pull.values[y * size.width + x] + ease + (left(point) as f32).max(UNSEEN_PULL).ln()
        }))
    }
}

/// What the ease of a saccade depends on, from its degrees to the right and down. The fitting
/// script has the same terms.
fn saccade_terms(right: f32, down: f32) -> [f32; SACCADE_TERMS] {
    let short = SHORT_SACCADE.0 as f32;
    let softened = (right * right + down * down + short * short).sqrt();
    let (length, nearness) = ((softened / short).ln(), short / softened);
    let (cosine, sine) = (right / softened, down / softened);
    let (level, rightward) = (cosine * cosine, cosine * nearness);
    [length, length * length, nearness, cosine, sine, level, rightward, sine * sine * nearness]
}

/// Numbers that sum to one, from their logarithms plus any constant.
fn shares(logarithm: &Plane) -> Plane {
    let most = logarithm.max();
    normalised(&logarithm.map(|value| (value - most).exp()))
}

fn normalised(weights: &Plane) -> Plane {
    let total = weights.sum();
    weights.map(|weight| weight / total)
}
