//! `askance view`.

use std::path::PathBuf;

use anyhow::Result;
use askance::Mode;
use askance_viewer::Options;

use crate::options::{BackendOption, ModelOptions, choice};
use crate::page::BrowserOptions;
use crate::recording::{RecordingOptions, resolution_alone};

#[derive(clap::Args)]
#[command(mut_arg("resolution", resolution_alone))]
pub struct Arguments {
    /// A picture, a video, an HTML file or a URL [default: a built-in example]
    input: Option<PathBuf>,
    /// A gaze recording to replay over the input
    #[arg(long, value_name = "FILE", requires = "input")]
    recording: Option<PathBuf>,
    /// How the periphery is modelled at first
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    reading: RecordingOptions,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { input, recording, mode, backend, reading, model, browser } = arguments;
    askance_viewer::run(Options {
        input,
        recording,
        reading: reading.reading(&model),
        settings: model.settings(mode)?,
        geometry: model.geometry(),
        page: browser.page(),
        backend: backend.backend,
        settings_file: askance_viewer::settings_file(),
        folder: PathBuf::new(),
    })
}
