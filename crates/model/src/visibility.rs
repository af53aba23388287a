//! The contrast at which a layer shows that something is visible.
//!
//! A thing is visible if what the [thresholds](crate::thresholds) leave of it is above the fovea's own. Bands
//! are broad, so a fine grating shows in coarser bands too, and would pass their lower thresholds well before
//! the output holds it. So a layer's threshold here is the most that any grating at its limit puts into that layer.

use std::f64::consts::PI;

use crate::bands::{self, BAND_COUNT, PEAK_GAIN};
use crate::csf::Csf;
use crate::pyramid::Layer;
use crate::table::{FIELD_EDGE, Table};
use crate::thresholds::{self, FULL_CONTRAST};
use crate::units::{CyclesPerDegree, Degrees, PixelsPerDegree};

/// The gratings are a quarter of an octave apart, from the fovea's cutoff to below the coarsest band.
const GRATINGS: usize = 2 * BAND_COUNT + 3;

/// Limits are worked out at this many eccentricities, evenly spaced in their roots.
const KNOTS: usize = 64;

/// A layer's contrast ripples with a grating's phase, and its peak is about this much over its mean. Fitted to
/// the output's thresholds.
const RIPPLE: f64 = 1.04;

/// The contrast of black and white bars.
const STRONGEST: f64 = 1.0;

pub struct GratingLimits {
    /// Those that the pixels can hold.
    gratings: Vec<CyclesPerDegree>,
    /// By knot and grating: the least contrast that is visible in each channel, or [`STRONGEST`].
    limits: Vec<Vec<[f64; 3]>>,
}

/// The gain of G_k at `f`. The picture stands in for G_0.
fn passed(k: usize, f: CyclesPerDegree) -> f64 {
    if k == 0 { 1.0 } else { (-2.0 * (PI * bands::sigma(k as i32).0 * f.0).powi(2)).exp() }
}

impl GratingLimits {
    /// `csfs` are in the order of [`crate::csf::Channel::ALL`].
    pub fn new(csfs: &[Csf; 3], ppd: PixelsPerDegree) -> Self {
        let grating =
            |index: usize| CyclesPerDegree(bands::FOVEAL_CUTOFF.0 * (-(index as f64) / 4.0).exp2());
        let gratings: Vec<_> = (0..GRATINGS).map(grating).filter(|f| f.0 <= ppd.0 / 2.0).collect();
        // For each, the share that G_12 holds, each band's share, and the fovea's thresholds.
        let split = |&f: &CyclesPerDegree| {
            let shares: [f64; BAND_COUNT] =
                std::array::from_fn(|band| passed(band, f) - passed(band + 1, f));
            (passed(BAND_COUNT, f), shares, csfs.map(|csf| thresholds::foveal(&csf, f)))
        };
        let splits: Vec<_> = gratings.iter().map(split).collect();
        let at_knot = |knot: usize| {
            let r = Degrees(FIELD_EDGE.0 * (knot as f64 / (KNOTS - 1) as f64).powi(2));
            let rises: [_; BAND_COUNT] = std::array::from_fn(|band| {
                csfs.map(|csf| thresholds::rise(&csf, bands::centre(band), r))
            });
            let lefts = rises.map(|rises| thresholds::left(rises[0]));
            let limit = |&(rest, shares, foveal): &(f64, [f64; BAND_COUNT], [f64; 3])| {
                [0, 1, 2].map(|channel| {
                    let output = |contrast: f64| {
                        let kept = |band: usize| {
                            let local = (contrast * shares[band] / f64::from(PEAK_GAIN))
                                .min(FULL_CONTRAST.into());
                            shares[band]
                                * lefts[band]
                                * (1.0 - (rises[band][channel] / local).powi(2)).max(0.0).sqrt()
                        };
                        contrast
                            * (rest
                                + (0..BAND_COUNT)
                                    .filter(|&band| lefts[band] > 0.0)
                                    .map(kept)
                                    .sum::<f64>())
                    };
                    let (mut unseen, mut seen) = (foveal[channel].min(STRONGEST), STRONGEST);
                    for _ in 0..8 {
                        let contrast = (unseen * seen).sqrt();
                        *(if output(contrast) < foveal[channel] {
                            &mut unseen
                        } else {
                            &mut seen
                        }) = contrast;
                    }
                    seen
                })
            };
            splits.iter().map(limit).collect()
        };
        Self { limits: (0..KNOTS).map(at_knot).collect(), gratings }
    }

    /// Columns: `[1 if visible at all, achromatic, red-green, yellow-violet sensitivity]`.
    pub fn table(&self, layer: &Layer) -> Table {
        let [finer, coarser] = layer.between();
        let response =
            |&f: &CyclesPerDegree| (passed(finer, f) - passed(coarser, f)) / f64::from(PEAK_GAIN);
        let responses: Vec<_> = self.gratings.iter().map(response).collect();
        let at_knot = |limits: &Vec<[f64; 3]>| {
            let thresholds = [0, 1, 2].map(|channel| {
                limits
                    .iter()
                    .zip(&responses)
                    .map(|(limit, response)| limit[channel] * response)
                    .fold(0.0, f64::max)
            });
            // Colour shows no finer detail than light does.
            let is_visible = (f64::MIN_POSITIVE..0.9 * STRONGEST).contains(&thresholds[0]);
            thresholds.map(|threshold| if is_visible { 1.0 / (RIPPLE * threshold) } else { 0.0 })
        };
        let knots: Vec<_> = self.limits.iter().map(at_knot).collect();
        Table::new(|r| {
            let place = (r.0 / FIELD_EDGE.0).sqrt() * (KNOTS - 1) as f64;
            let knot = (place as usize).min(KNOTS - 2);
            let (near, far, share) = (knots[knot], knots[knot + 1], (place - knot as f64).min(1.0));
            let [light, red_green, yellow_violet] =
                [0, 1, 2].map(|c| near[c] + (far[c] - near[c]) * share);
            [f64::from(light > 0.0), light, red_green, yellow_violet]
        })
    }
}
