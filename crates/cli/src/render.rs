//! `askance render`.

mod jobs;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use askance::{Backend, Mode, Renderer};
use askance_media::Metadata;
use askance_model::geometry::Eye;
use askance_model::units::Size;
use indicatif::{ProgressBar, ProgressStyle};

pub use self::jobs::Inputs;
use self::jobs::Job;
use crate::options::{BackendOption, GazeOption, ModelOptions, choice};
use crate::{engine, overlay, print, remark};

/// The version of the record that output PNGs carry. See `docs/command-line.md`.
const RECORD_FORMAT: u32 = 1;

/// Files are worked on side by side until they hold about this many pixels together.
const PIXELS_IN_FLIGHT: u64 = 128_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pictures (PNG, JPEG, WebP, TIFF, GIF, BMP) or folders of them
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
    let (jobs, bad_folders) = jobs::plan(&arguments.inputs, arguments.output.as_deref())?;
    for error in &bad_folders {
        remark(format_args!("error: {error:#}"));
    }
    let sizes = jobs.iter().filter_map(|job| askance_media::dimensions(&job.input).ok());
    let pixels: Vec<_> = sizes
        .map(|(width, height)| (u64::from(width) * u64::from(height)).min(PIXELS_IN_FLIGHT))
        .collect();
    let progress =
        if jobs.len() > 1 { ProgressBar::new(jobs.len() as u64) } else { ProgressBar::hidden() };
    let batch = Batch {
        arguments,
        renderer: Renderer::for_job(arguments.backend.backend, pixels.iter().sum())?,
        inputs: Inputs::new(jobs.iter().map(|job| job.input.as_path())),
        progress: progress
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left")?),
        said: Mutex::default(),
    };

    // Plain threads: a rayon worker that waits would start more files, and memory would pile up.
    let fitting = PIXELS_IN_FLIGHT / pixels.iter().copied().fold(1, u64::max);
    let workers = rayon::current_num_threads().min(jobs.len()).min(fitting as usize);
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(bad_folders.len()));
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
    match (failed.into_inner(), jobs.len() + bad_folders.len()) {
        (0, _) => Ok(()),
        (_, 1) => bail!("nothing was rendered"),
        (failed, all) => bail!("{failed} of {all} inputs were not rendered"),
    }
}

impl Batch<'_> {
    fn render(&self, job: &Job) -> Result<()> {
        let (arguments, name) = (self.arguments, job.input.display());
        self.inputs.protect(&job.output)?;
        let loaded = engine::load(&job.input)?;
        let setup = arguments.model.setup(arguments.mode, loaded.scale)?;
        let (width, height) = (loaded.image.width(), loaded.image.height());
        let gaze = arguments.gaze.gaze.on(width, height);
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

        let mut seen = engine::render(&self.renderer, &loaded.image, &setup.settings, gaze)
            .with_context(|| name.to_string())?;
        drop(loaded);
        if arguments.overlay {
            let size = Size::new(width as usize, height as usize);
            seen = overlay::draw(seen, &Eye::new(setup.settings.viewing, size, gaze)?);
        }
        let record = serde_json::json!({
            "format": RECORD_FORMAT,
            "version": env!("CARGO_PKG_VERSION"),
            "backend": if self.renderer.backend() == Backend::Gpu { "gpu" } else { "cpu" },
            "gazes": [gaze],
            "overlay": arguments.overlay,
            "settings": setup.settings,
        });
        askance_media::save(
            &job.output,
            &seen,
            Metadata { record: Some(&record.to_string()), scale: setup.scale },
        )?;
        self.progress.suspend(|| print(job.output.display()))
    }

    fn say_once(&self, line: String) {
        if self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone()) {
            self.progress.suspend(|| remark(line));
        }
    }
}
