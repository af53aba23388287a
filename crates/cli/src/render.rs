//! `askance render`.

mod jobs;
mod page;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use askance::{Mode, Renderer};
use askance_draw::Canvas;
use askance_imaging::{Inputs, PreparedImage, Record, overlay};
use askance_media::Scale;
use askance_model::geometry::Eye;
use askance_model::units::Size;
use indicatif::{ProgressBar, ProgressStyle};

use self::jobs::{Input, Job};
use self::page::PageOptions;
use crate::film::{Film, Footage, Marks};
use crate::options::{BackendOption, ModelOptions, Setup, choice};
use crate::values::Gaze;
use crate::{print, remark};

/// Files are worked on side by side until they hold about this many pixels together.
const PIXELS_IN_FLIGHT: u64 = 128_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pictures (PNG, JPEG, WebP, TIFF, GIF, BMP, HEIC, AVIF), folders of them, videos, URLs or HTML files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, or a folder for several inputs [default: NAME.askance.png, or .mp4]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Where the eye rests, in pixels from the top left or in percent. Given more than once, each place is seen from the nearest
    #[arg(long, value_name = "X,Y", default_value = "50%,50%", allow_hyphen_values = true, value_parser = Gaze::parse)]
    gaze: Vec<Gaze>,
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
        // A video counts as a long job, and has the machine to itself.
        Input::Video(_) => Some((u32::MAX, 1)),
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
        self.inputs.protect(&job.output)?;
        if job.renamed {
            self.say_once(format!(
                "{} shares its name with another input, so it goes to {}",
                job.input,
                job.output.display()
            ));
        }
        match &job.input {
            Input::Picture(path) => self.picture(job, askance_imaging::load(path)?, None),
            Input::Video(path) => self.video(job, path),
            Input::Page(address) => {
                let (loaded, looked_at) =
                    self.arguments.page.capture(address, self.arguments.model.scale())?;
                self.picture(job, loaded, looked_at)
            }
        }?;
        self.progress.suspend(|| print(job.output.display()))
    }

    fn set_up(&self, job: &Job, scale: Option<Scale>, warning: Option<&str>) -> Result<Setup> {
        let (mode, device) = (self.arguments.mode, self.renderer.description());
        let setup = self.arguments.model.setup(mode, scale)?;
        self.say_once(format!("{mode} at {} on {device}", setup.assumed));
        if let Some(warning) = warning {
            self.say_once(format!("warning: {}: {warning}", job.input));
        }
        Ok(setup)
    }

    fn eyes(
        &self,
        setup: &Setup,
        [width, height]: [u32; 2],
        looked_at: Option<[f64; 2]>,
    ) -> Result<Vec<Eye>> {
        let size = Size::new(width as usize, height as usize);
        let gazes =
            self.arguments.gaze.iter().map(|gaze| looked_at.unwrap_or(gaze.on(width, height)));
        gazes.map(|gaze| Ok(Eye::new(setup.settings.viewing, size, gaze)?)).collect()
    }

    fn picture(
        &self,
        job: &Job,
        loaded: askance_media::Loaded,
        looked_at: Option<[f64; 2]>,
    ) -> Result<()> {
        let setup = self.set_up(job, loaded.scale, loaded.warning.as_deref())?;
        let name = || job.input.to_string();
        let eyes = self
            .eyes(&setup, [loaded.image.width(), loaded.image.height()], looked_at)
            .with_context(name)?;
        let gazes: Vec<_> = eyes.iter().map(|eye| eye.gaze).collect();
        let seen = PreparedImage::new(&self.renderer, &loaded.image, &setup.settings)
            .and_then(|mut prepared| prepared.render(&gazes));
        drop(loaded);
        let (mut seen, overlay) =
            (Canvas { image: seen.with_context(name)? }, self.arguments.overlay);
        if overlay {
            overlay::draw(&mut seen, &eyes);
        }
        let record =
            Record { backend: self.renderer.backend(), gazes, overlay, settings: setup.settings };
        record.save(&job.output, &seen.image, setup.scale)
    }

    fn video(&self, job: &Job, path: &Path) -> Result<()> {
        let info = askance_video::probe(path)?;
        let setup = self.set_up(job, Scale::of(path), info.warning.as_deref())?;
        let eyes = self.eyes(&setup, [info.width, info.height], None)?;
        let marks = |canvas: &mut Canvas, _| overlay::draw(canvas, &eyes);
        let film = Film {
            renderer: &self.renderer,
            settings: &setup.settings,
            gazes: &|_| eyes.iter().map(|eye| eye.gaze).collect(),
            marks: self.arguments.overlay.then_some(&marks as Marks),
            beside: false,
        };
        // It has a progress bar of its own.
        self.progress.suspend(|| film.write(Footage::Video(path), &job.output))
    }

    fn say_once(&self, line: String) {
        if self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone()) {
            self.progress.suspend(|| remark(line));
        }
    }
}
