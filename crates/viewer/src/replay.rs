//! A recorded gaze, laid on the picture.

use anyhow::{Result, ensure};
use askance::jobs::Laid;
use askance::recordings::Recording;

use crate::Options;
use crate::still::Still;

pub struct Replay {
    pub recording: Recording,
    /// From 0.
    pub trial: usize,
    pub laid: Laid,
}

impl Replay {
    pub fn new(
        recording: Recording,
        trial: usize,
        still: &Still,
        options: &Options,
    ) -> Result<Self> {
        let laid = lay(&recording, trial, still, options)?;
        Ok(Self { recording, trial, laid })
    }

    pub fn choose(&mut self, trial: usize, still: &Still, options: &Options) -> Result<()> {
        self.laid = lay(&self.recording, trial, still, options)?;
        self.trial = trial;
        Ok(())
    }

    /// The start of the fixation after `time_ms`, or of the one before it.
    pub fn step(&self, time_ms: f64, forwards: bool) -> Option<f64> {
        let mut starts = self.laid.track.fixations.iter().map(|fixation| fixation.start_ms);
        // A time that was stepped to may be off by a rounding.
        if forwards {
            starts.find(|&start| start > time_ms + 0.01)
        } else {
            starts.rfind(|&start| start < time_ms - 0.01)
        }
    }
}

fn lay(recording: &Recording, trial: usize, still: &Still, options: &Options) -> Result<Laid> {
    let count = recording.trials.len();
    ensure!(trial < count, "there is no trial {}; the recording has {count}", trial + 1);
    let size = [still.pane.size.x as u32, still.pane.size.y as u32];
    options.reading.lay(
        &recording.trials[trial],
        size,
        still.scale_on(options.geometry.display),
        options.geometry,
        &options.settings,
    )
}
