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

    /// The rows that are measured. A Hann window of two or more whole periods shuts out the mean.
    fn window(self, ppd: f64) -> f64 {
        self.frequency_cpd.round().max(2.0) * ppd / self.frequency_cpd
    }

    /// The swing in light, at `offset` rows from the picture's middle.
    fn wave(self, offset: f64, ppd: f64) -> f64 {
        (TAU * offset * self.frequency_cpd / ppd + 1.0).sin() * self.contrast * f64::from(MEAN)
    }

    /// With the gaze that puts its middle at its eccentricity.
    pub fn stimulus(self, ppd: f64) -> (Light, [f64; 2]) {
        let height = 2 * (self.window(ppd) / 2.0 + MARGIN_DEG * ppd) as usize;
        let direction = from_opponent()[self.channel as usize];
        let stimulus = Light::from_fn(WIDTH, height, |_, y| {
            direction.map(|part| {
                MEAN + part * self.wave(y as f64 + 0.5 - height as f64 / 2.0, ppd) as f32
            })
        });
        (stimulus, [WIDTH as f64 / 2.0 - self.eccentricity_deg * ppd, height as f64 / 2.0])
    }

    /// `settings` must give a plain pixels per degree.
    pub fn response(self, renderer: &Renderer, settings: &Settings) -> Result<Response, Error> {
        let ppd = settings.viewing.ppd();
        let (stimulus, gaze) = self.stimulus(ppd);
        let (seen, height, window) =
            (stimulus.seen(renderer, settings, gaze)?, stimulus.height, self.window(ppd));
        let offset = |y: usize| y as f64 + 0.5 - height as f64 / 2.0;
        let wave = |y: usize| self.wave(offset(y), ppd);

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
