//! `askance replay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use askance::Mode;
use askance::jobs::Replay;

use crate::options::{BackendOption, ModelOptions, choice};
use crate::recording::{RecordingOptions, resolution_alone};
use crate::{job, values};

#[derive(clap::Args)]
#[command(mut_arg("resolution", resolution_alone))]
pub struct Arguments {
    /// The picture or video that was shown, or a folder that holds those that the recording names
    stimulus: PathBuf,
    /// An eye tracker's export, or a table of x, y and time
    #[arg(long, value_name = "FILE")]
    recording: PathBuf,
    /// The video to write: MP4, WebM, MOV or GIF [default: NAME.askance.mp4, unless other outputs are named]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Write one still for each fixation
    #[arg(long, value_name = "DIR")]
    stills: Option<PathBuf>,
    /// Write one picture in which each place is seen from the fixation nearest to it
    #[arg(long, value_name = "FILE|DIR")]
    cumulative: Option<PathBuf>,
    /// Replay every trial; the outputs are then folders
    #[arg(long, conflicts_with = "trial")]
    all: bool,
    /// Draw the fixations and the path between them
    #[arg(long)]
    scanpath: bool,
    /// Put the original on the left
    #[arg(long)]
    beside: bool,
    /// Frames a second, 1 to 240, over a picture; a video keeps its own [default: 30]
    #[arg(long, value_name = "N", value_parser = values::frame_rate)]
    fps: Option<f64>,
    /// How the periphery is modelled
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    reading: RecordingOptions,
    #[command(flatten)]
    model: ModelOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { output, stills, cumulative, all, scanpath, beside, fps, model, .. } = arguments;
    let mut request = Replay::new(arguments.stimulus, arguments.recording);
    (request.output, request.stills, request.cumulative) = (output, stills, cumulative);
    (request.all, request.scanpath, request.beside, request.fps) = (all, scanpath, beside, fps);
    (request.settings, request.geometry) = (model.settings(arguments.mode)?, model.geometry());
    (request.reading, request.backend) =
        (arguments.reading.reading(&model), arguments.backend.backend);
    let report = job::show(|control| request.run(control))?;
    let failed = report.failures.len();
    ensure!(failed == 0, "{failed} of {} trials were not replayed", report.attempted);
    Ok(())
}
