//! How much of a sine grating comes through the renderer.

use std::f64::consts::TAU;

use askance::{Error, Renderer, Settings};
use askance_model::colour::{from_opponent, to_opponent};
use askance_model::csf::Channel;

use crate::light::Light;

/// The grey that gratings swing about. Low enough for strong colour to stay within sRGB.
const MEAN: f32 = 0.3;

/// Picture beyond the measured part, wider than the coarsest blur.
const MARGIN_DEG: f64 = 3.0;

const WIDTH: usize = 64;
const MEASURED_COLUMNS: std::ops::Range<usize> = WIDTH / 2 - 4..WIDTH / 2 + 4;

/// Level bars, to the right of the gaze.
#[derive(Clone, Copy, Debug)]
pub struct Grating {
    pub channel: Channel,
    pub frequency_cpd: f64,
    /// The channel's amplitude over the mean luminance.
    pub contrast: f64,
    pub eccentricity_deg: f64,
}

/// Shares of the input's amplitude.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    /// At the grating's own frequency and phase.
    pub gain: f64,
    /// At any frequency, so aliases count.
    pub total: f64,
}

impl Grating {
    pub fn achromatic(frequency_cpd: f64, eccentricity_deg: f64) -> Self {
        Self { channel: Channel::Achromatic, frequency_cpd, contrast: 0.5, eccentricity_deg }
    }

    /// `settings` must give a plain pixels per degree.
    pub fn response(self, renderer: &Renderer, settings: &Settings) -> Result<Response, Error> {
        let ppd = settings.viewing.ppd();
        let period = ppd / self.frequency_cpd;
        // A Hann window of two or more whole periods shuts out the mean.
        let window = (ppd / period).round().max(2.0) * period;
        let height = 2 * (window / 2.0 + MARGIN_DEG * ppd) as usize;
        let offset = |y: usize| y as f64 + 0.5 - height as f64 / 2.0;
        let wave =
            |y: usize| (TAU * offset(y) / period + 1.0).sin() * self.contrast * f64::from(MEAN);
        let direction = from_opponent()[self.channel as usize];
        let stimulus = Light::from_fn(WIDTH, height, |_, y| {
            direction.map(|part| MEAN + part * wave(y) as f32)
        });
        let gaze = [WIDTH as f64 / 2.0 - self.eccentricity_deg * ppd, height as f64 / 2.0];
        let seen = stimulus.seen(renderer, settings, gaze)?;

        let (mut shared, mut output, mut input) = (0.0, 0.0, 0.0);
        for y in (0..height).filter(|&y| offset(y).abs() < window / 2.0) {
            let weight = 1.0 + (TAU * offset(y) / window).cos();
            for x in MEASURED_COLUMNS {
                let swing = f64::from(
                    to_opponent(seen.at(x, y).map(|light| light - MEAN))[self.channel as usize],
                );
                shared += weight * swing * wave(y);
                output += weight * swing * swing;
                input += weight * wave(y) * wave(y);
            }
        }
        Ok(Response { gain: shared / input, total: (output / input).sqrt() })
    }
}
