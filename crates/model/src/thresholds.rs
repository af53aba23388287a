//! Contrast thresholds: how much contrast a band needs at each eccentricity.
//!
//! A band of local contrast `C` gets the gain `sqrt(1 − (rise/C)²)`, or zero below the rise. What is
//! at threshold in the periphery then comes out at threshold for someone looking straight at it.

use std::f64::consts::PI;

use crate::csf::{Channel, Csf};
use crate::units::{CyclesPerDegree, Degrees};

/// A band's stimulus is taken to be a disc of this many cycles in radius.
const CYCLES: f64 = 1.5;

/// Contrast above this counts as this, so each band ends at some eccentricity, and thin light
/// lines on black last no longer than dark ones on white.
pub const FULL_CONTRAST: f32 = 0.45;

/// Achromatic corrections, fitted so that the *output* has people's thresholds. Bands are broad: a fine grating
/// also passes through coarser bands, whose thresholds are lower, and loses its share of finer ones.
/// `SLOPE_FACTORS` multiply castleCSF's `[k, k_f]`. The rise is multiplied by
/// `RISE_FACTOR * (f / 2)^RISE_POWER`, with `f` in cycles per degree.
const SLOPE_FACTORS: [f64; 2] = [0.5, 1.9];
const RISE_FACTOR: f64 = 0.55;
const RISE_POWER: f64 = -0.66;

/// A band fades out, whatever its contrast, as its achromatic rise goes between these shares of
/// [`FULL_CONTRAST`]. Fitted with the constants above.
const FADE: [f64; 2] = [0.0, 0.8];

/// The threshold contrast of a grating that is looked at.
pub fn foveal(csf: &Csf, f: CyclesPerDegree) -> f64 {
    1.0 / csf.sensitivity(f, Degrees(0.0), PI * (CYCLES / f.0).powi(2))
}

/// For a band at `f`, the root of the difference between the squares of the thresholds at `r` and at
/// the fovea.
pub fn rise(csf: &Csf, f: CyclesPerDegree, r: Degrees) -> f64 {
    let (csf, factor) = match csf.channel {
        Channel::Achromatic => {
            (csf.steeper(SLOPE_FACTORS), RISE_FACTOR * (f.0 / 2.0).powf(RISE_POWER))
        }
        _ => (*csf, 1.0),
    };
    factor * foveal(&csf, f) * (csf.falloff(f, r).powi(-2) - 1.0).sqrt()
}

/// The share of a band that is left, in every channel: colour shows no finer detail than light does.
pub fn left(achromatic_rise: f64) -> f64 {
    1.0 - crate::smoothstep(FADE[0], FADE[1], achromatic_rise / f64::from(FULL_CONTRAST))
}

/// One over the input contrast that a band at `f` needs at `r` for its output to reach the fovea's threshold.
pub fn sensitivity(csf: &Csf, achromatic: &Csf, f: CyclesPerDegree, r: Degrees) -> f64 {
    1.0 / (foveal(csf, f) / left(rise(achromatic, f, r))).hypot(rise(csf, f, r))
}
