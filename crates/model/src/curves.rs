//! The MIP level at each eccentricity. Level 0 is the picture, and a cell is 2^level pixels wide.

use crate::REFERENCE_PPD;
use crate::settings::Curve;
use crate::units::{Degrees, PixelsPerDegree, Size};

/// The level of [`Curve::Display`] at half the picture's diagonal.
const DISPLAY_LEVELS: f64 = 6.0;

pub fn level(curve: Curve, r: Degrees, a: Degrees, ppd: PixelsPerDegree, picture: Size) -> f64 {
    let scaled = r.0 / a.0;
    match curve {
        Curve::Simple => (1.0 + scaled).log2(),
        Curve::Physical => (1.0 + ppd.0 / REFERENCE_PPD * scaled).log2(),
        Curve::Display => {
            let r_max = (picture.width as f64).hypot(picture.height as f64) / 2.0 / ppd.0;
            DISPLAY_LEVELS * scaled.ln_1p() / (r_max / a.0).ln_1p()
        }
    }
}
