//! The twelve half-octave bands, and how much of each is left at an eccentricity.

use crate::csf::Csf;
use crate::units::{CyclesPerDegree, Degrees};
use crate::{REFERENCE_PPD, smoothstep};

pub const BAND_COUNT: usize = 12;

/// The cutoff at the fovea: the highest frequency that the reference density can show.
pub const FOVEAL_CUTOFF: CyclesPerDegree = CyclesPerDegree(REFERENCE_PPD / 2.0);

/// A half-octave band's gain at its own centre.
pub const PEAK_GAIN: f32 = 0.25;

/// Turns the root of a band's mean square into the amplitude of the grating that would cause it.
pub const AMPLITUDE_PER_RMS: f32 = std::f32::consts::SQRT_2 / PEAK_GAIN;

/// The blur of G_k. Band `k` is G_k − G_(k+1), with the picture in place of G_0.
pub fn sigma(k: i32) -> Degrees {
    Degrees(0.5 * (f64::from(k) / 2.0).exp2() / REFERENCE_PPD)
}

pub fn centre(band: usize) -> CyclesPerDegree {
    CyclesPerDegree(16.9 / (band as f64 / 2.0).exp2())
}

/// The M-scaled cutoff frequency.
pub fn cutoff(r: Degrees, a: Degrees) -> CyclesPerDegree {
    CyclesPerDegree(FOVEAL_CUTOFF.0 * a.0 / (r.0 + a.0))
}

/// Falls from 1 to 0 over the octave in which the cutoff passes the band's centre.
pub fn weight(band: usize, cutoff: CyclesPerDegree) -> f64 {
    1.0 - smoothstep(-0.5, 0.5, (centre(band).0 / cutoff.0).log2())
}

/// The share of a band's colour that is left. The root allows for contrast above threshold.
pub fn colour_decay(csf: &Csf, band: usize, r: Degrees) -> f64 {
    csf.falloff(centre(band), r).sqrt()
}
