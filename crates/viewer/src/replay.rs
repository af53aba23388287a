//! A recorded gaze, laid on the picture.

use anyhow::{Result, ensure};
use askance_gaze::{Recording, Track};
use askance_model::REFERENCE_PPD;

use crate::Options;
use crate::still::Still;

pub struct Replay {
    pub recording: Recording,
    /// From 0.
    pub trial: usize,
    pub track: Track,
    /// The picture's pixels per degree, as the participant saw it.
    pub ppd: f64,
}

impl Replay {
    pub fn new(
        recording: Recording,
        trial: usize,
        still: &Still,
        options: &Options,
    ) -> Result<Self> {
        let (track, ppd) = lay(&recording, trial, still, options)?;
        Ok(Self { recording, trial, track, ppd })
    }

    pub fn choose(&mut self, trial: usize, still: &Still, options: &Options) -> Result<()> {
        (self.track, self.ppd) = lay(&self.recording, trial, still, options)?;
        self.trial = trial;
        Ok(())
    }

    /// The start of the fixation after `time_ms`, or of the one before it.
    pub fn step(&self, time_ms: f64, forwards: bool) -> Option<f64> {
        let mut starts = self.track.fixations.iter().map(|fixation| fixation.start_ms);
        // A time that was stepped to may be off by a rounding.
        if forwards {
            starts.find(|&start| start > time_ms + 0.01)
        } else {
            starts.rfind(|&start| start < time_ms - 0.01)
        }
    }
}

fn lay(
    recording: &Recording,
    trial: usize,
    still: &Still,
    options: &Options,
) -> Result<(Track, f64)> {
    let count = recording.trials.len();
    ensure!(trial < count, "there is no trial {}; the recording has {count}", trial + 1);
    // As in `askance replay`, by the ratio of the picture's pixels to the screen's.
    let ppd = |ratio: f64| {
        let assumed =
            REFERENCE_PPD * options.scale.unwrap_or(if ratio == 1.0 { still.scale } else { ratio });
        options.ppd.map_or(assumed, |ppd| if options.ppd_is_screens { ppd * ratio } else { ppd })
    };
    let size = [still.size().x as u32, still.size().y as u32];
    let track =
        recording.trials[trial].on_picture(size, options.placement, |ratio| ppd(ratio) / ratio)?;
    let ppd = ppd(track.picture_per_screen_pixel.unwrap_or(1.0));
    Ok((track, ppd))
}
