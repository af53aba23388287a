//! `askance render`.

mod jobs;
mod page;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use askance::{Mode, Renderer};
use askance_imaging::{Inputs, Record, overlay};
use askance_model::geometry::Eye;
use askance_model::units::Size;
use indicatif::{ProgressBar, ProgressStyle};

use self::jobs::{Input, Job};
use self::page::PageOptions;
use crate::options::{BackendOption, GazeOption, ModelOptions, choice};
use crate::{print, remark};

/// Files are worked on side by side until they hold about this many pixels together.
const PIXELS_IN_FLIGHT: u64 = 128_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pictures (PNG, JPEG, WebP, TIFF, GIF, BMP), folders of them, URLs or HTML files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, or a folder for several inputs [default: NAME.askance.png]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    gaze: GazeOption,
    /// How the periphery is modelled
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    /// Draw the gaze point and rings of eccentricity
    #[arg(long)]
    overlay: bool,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    page: PageOptions,
}

struct Batch<'a> {
    arguments: &'a Arguments,
    renderer: Renderer,
    inputs: Inputs,
    progress: ProgressBar,
    /// The assumptions already reported, so that a folder of like pictures gives one line.
    said: Mutex<HashSet<String>>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.model.setup(arguments.mode, None)?;
    if let Some(unused) = arguments.model.unused_in(arguments.mode) {
        remark(format_args!("warning: {unused}"));
    }
    let (jobs, bad_inputs) = jobs::plan(&arguments.inputs, arguments.output.as_deref())?;
    for error in &bad_inputs {
        remark(format_args!("error: {error:#}"));
    }
    let pages = jobs.iter().filter(|job| matches!(job.input, Input::Page(_))).count();
    if let Some(unused) = arguments.page.unused(pages > 0, pages < jobs.len()) {
        remark(format_args!("warning: {unused}"));
    }
    let sizes = jobs.iter().filter_map(|job| match &job.input {
        Input::Picture(path) => askance_media::dimensions(path).ok(),
        Input::Page(_) => Some(arguments.page.viewport(arguments.model.scale()).pixels().into()),
    });
    let pixels: Vec<_> = sizes
        .map(|(width, height)| (u64::from(width) * u64::from(height)).min(PIXELS_IN_FLIGHT))
        .collect();
    let files: Vec<_> = jobs.iter().filter_map(|job| job.input.file()).collect();
    let progress =
        if jobs.len() > 1 { ProgressBar::new(jobs.len() as u64) } else { ProgressBar::hidden() };
    let batch = Batch {
        arguments,
        renderer: Renderer::for_job(arguments.backend.backend, pixels.iter().sum())?,
        inputs: Inputs::new(files.iter().map(PathBuf::as_path)),
        progress: progress
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left")?),
        said: Mutex::default(),
    };

    // Plain threads: a rayon worker that waits would start more files, and memory would pile up.
    let fitting = PIXELS_IN_FLIGHT / pixels.iter().copied().fold(1, u64::max);
    let browsers = if pages > 0 { arguments.page.at_once() } else { usize::MAX };
    let workers = rayon::current_num_threads().min(jobs.len()).min(fitting as usize).min(browsers);
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(bad_inputs.len()));
    std::thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some(job) = jobs.get(next.fetch_add(1, Relaxed)) {
                    if let Err(error) = batch.render(job) {
                        failed.fetch_add(1, Relaxed);
                        batch.progress.suspend(|| remark(format_args!("error: {error:#}")));
                    }
                    batch.progress.inc(1);
                }
            });
        }
    });
    batch.progress.finish_and_clear();
    match (failed.into_inner(), jobs.len() + bad_inputs.len()) {
        (0, _) => Ok(()),
        (_, 1) => bail!("nothing was rendered"),
        (failed, all) => bail!("{failed} of {all} inputs were not rendered"),
    }
}

impl Batch<'_> {
    fn render(&self, job: &Job) -> Result<()> {
        let (arguments, name) = (self.arguments, &job.input);
        self.inputs.protect(&job.output)?;
        let (loaded, looked_at) = match &job.input {
            Input::Picture(path) => (askance_imaging::load(path)?, None),
            Input::Page(address) => arguments.page.capture(address, arguments.model.scale())?,
        };
        let setup = arguments.model.setup(arguments.mode, loaded.scale)?;
        let (width, height) = (loaded.image.width(), loaded.image.height());
        let gaze = looked_at.unwrap_or(arguments.gaze.gaze.on(width, height));
        self.say_once(format!(
            "{} at {} on {}",
            arguments.mode,
            setup.assumed,
            self.renderer.description()
        ));
        if let Some(warning) = &loaded.warning {
            self.say_once(format!("warning: {name}: {warning}"));
        }
        if job.renamed {
            self.say_once(format!(
                "{name} shares its name with another input, so it goes to {}",
                job.output.display()
            ));
        }

        let mut seen =
            askance_imaging::render(&self.renderer, &loaded.image, &setup.settings, gaze)
                .with_context(|| name.to_string())?;
        drop(loaded);
        if arguments.overlay {
            let size = Size::new(width as usize, height as usize);
            seen = overlay::draw(seen, &Eye::new(setup.settings.viewing, size, gaze)?);
        }
        let record = Record {
            backend: self.renderer.backend(),
            gazes: vec![gaze],
            overlay: arguments.overlay,
            settings: setup.settings,
        };
        record.save(&job.output, &seen, setup.scale)?;
        self.progress.suspend(|| print(job.output.display()))
    }

    fn say_once(&self, line: String) {
        if self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone()) {
            self.progress.suspend(|| remark(line));
        }
    }
}
