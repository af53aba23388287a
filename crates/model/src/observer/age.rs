//! What age does to contrast thresholds and to the lens. Crowding is left as it is (Astle et al. 2014).

use std::ops::RangeInclusive;

use crate::units::CyclesPerDegree;

/// In years.
pub const RANGE: RangeInclusive<f64> = 20.0..=90.0;

/// Sight declines from this age on (Mantiuk & Ramponi 2018).
pub const PRIME: f64 = 24.0;

/// Each year takes `PER_YEAR * log2(f + FREQUENCY_OFFSET)` from the log10 of sensitivity, with `f` in cycles
/// per degree (the same).
const PER_YEAR: f64 = 0.001945;
const FREQUENCY_OFFSET: f64 = 0.749;

/// The wavelengths that stand for sRGB's red, green and blue, in nanometres: their dominant ones.
const PRIMARIES_NM: [f64; 3] = [611.0, 549.0, 464.0];

/// How many times higher the threshold at `f` is, so many `years` past [`PRIME`].
pub fn threshold_factor(years: f64, f: CyclesPerDegree) -> f64 {
    10f64.powf(years * PER_YEAR * (f.0 + FREQUENCY_OFFSET).log2().max(0.0))
}

/// The share of each primary that the lens passes, over that at [`PRIME`].
pub fn transmittance(years: f64) -> [f64; 3] {
    PRIMARIES_NM.map(|nm| 10f64.powf(density(PRIME, nm) - density(PRIME + years, nm)))
}

/// The optical density of the eye's media to visible light (van de Kraats & van Norren 2007): scatter, and
/// three pigments.
fn density(age: f64, nm: f64) -> f64 {
    let pigment = |height: f64, narrowness: f64, peak_nm: f64| {
        height * (-(narrowness * (nm - peak_nm)).powi(2)).exp()
    };
    let squared = age * age;
    (0.15 + 0.000031 * squared) * (400.0 / nm).powi(4)
        + (1.05 - 0.000063 * squared) * pigment(2.13, 0.029, 370.0)
        + (0.059 + 0.000186 * squared) * pigment(11.95, 0.021, 325.0)
        + (0.016 + 0.000132 * squared) * pigment(1.43, 0.008, 325.0)
}
