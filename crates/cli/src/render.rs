//! `askance render`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use askance::Mode;
use askance::jobs::{Place, Render};

use crate::options::{BackendOption, ModelOptions, choice};
use crate::page::PageOptions;
use crate::{job, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// Pictures (PNG, JPEG, WebP, TIFF, GIF, BMP, HEIC, AVIF), folders of them, videos, URLs or HTML files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, or a folder for several inputs [default: NAME.askance.png, or .mp4]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Where the eye rests, in pixels from the top left or in percent. Given more than once, each place is seen from the nearest, or with field loss from the one that sees it best
    #[arg(long, value_name = "X,Y", default_value = "50%,50%", allow_hyphen_values = true, value_parser = values::gaze)]
    gaze: Vec<[Place; 2]>,
    /// How the periphery is modelled
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    /// Draw the gaze points, and rings of eccentricity if there is only one
    #[arg(long)]
    overlay: bool,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    model: ModelOptions,
    /// Rest the eye on the words of the first visible match, scrolling to it if need be. May be repeated
    #[arg(long, value_name = "SELECTOR", conflicts_with = "gaze", help_heading = "Web pages")]
    look_at: Vec<String>,
    #[command(flatten)]
    page: PageOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { inputs, output, gaze, mode, overlay, backend, model, look_at, page } =
        arguments;
    let mut request = Render::new(inputs);
    (request.output, request.gazes, request.overlay) = (output, gaze, overlay);
    (request.settings, request.geometry, request.backend) =
        (model.settings(mode)?, model.geometry(), backend.backend);
    request.page = page.page();
    request.page.look_at = look_at;
    let report = job::show(|control| request.run(control))?;
    match (report.failures.len(), report.attempted) {
        (0, _) => Ok(()),
        (_, 1) => bail!("nothing was rendered"),
        (failed, all) => bail!("{failed} of {all} inputs were not rendered"),
    }
}
