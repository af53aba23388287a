//! `askance view`.

use std::path::PathBuf;

use anyhow::Result;
use askance::Mode;
use askance_viewer::Options;

use crate::options::{BackendOption, ModelOptions, choice};

#[derive(clap::Args)]
pub struct Arguments {
    /// A picture, an HTML file or a URL [default: a built-in example]
    input: Option<PathBuf>,
    /// How the periphery is modelled at first
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    model: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let setup = arguments.model.setup(arguments.mode, None)?;
    askance_viewer::run(Options {
        input: arguments.input.clone(),
        ppd: arguments.model.gives_geometry().then(|| setup.settings.viewing.ppd()),
        scale: setup.scale,
        settings: setup.settings,
        backend: arguments.backend.backend,
        settings_file: askance_viewer::settings_file(),
        folder: PathBuf::new(),
    })
}
