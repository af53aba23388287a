//! Contrast thresholds: how much contrast a band needs at each eccentricity.
//!
//! A band of local contrast `C` gets the gain `sqrt(1 − (rise/C)²)`, or zero below the rise. What is
//! at threshold in the periphery then comes out at threshold for someone looking straight at it.

use std::f64::consts::PI;

use crate::bands;
use crate::csf::Csf;
use crate::units::Degrees;

/// A band's stimulus is taken to be a disc of this many cycles in radius.
const CYCLES: f64 = 1.5;

/// Contrast above this counts as this, so each band ends at some eccentricity, and thin light
/// lines on black last no longer than dark ones on white.
pub const FULL_CONTRAST: f32 = 0.45;

/// The root of the difference between the squares of the thresholds at `r` and at the fovea.
pub fn rise(csf: &Csf, band: usize, r: Degrees) -> f64 {
    let f = bands::centre(band);
    let threshold = |r| 1.0 / csf.sensitivity(f, r, PI * (CYCLES / f.0).powi(2));
    (threshold(r).powi(2) - threshold(Degrees(0.0)).powi(2)).sqrt()
}
