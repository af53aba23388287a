//! The library's jobs that go from file to file. Their keywords come as dictionaries.

use std::path::PathBuf;

use askance::jobs::{Control, JobError, Page, Place, Render, Replay, Report, Step};
use pyo3::prelude::*;

use crate::gaze::ReadingKeywords;
use crate::options::Options;
use crate::{bad_value, failed, process};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PageKeywords {
    viewport: Option<[u32; 2]>,
    full_page: bool,
    dark: bool,
    storage_state: Option<PathBuf>,
    /// Each as its kind, what it acts on, and any text.
    steps: Vec<(String, Target, Option<String>)>,
    look_at: Vec<String>,
    timeout: Option<f64>,
}

#[derive(FromPyObject)]
enum Target {
    Selector(String),
    Pixels(f64),
}

impl PageKeywords {
    pub fn page(self) -> PyResult<Page> {
        let step = |(number, (kind, target, text)): (usize, (String, Target, Option<String>))| {
            Ok(match (kind.replace('-', "_").as_str(), target, text) {
                ("click", Target::Selector(selector), None) => Step::Click(selector),
                ("hover", Target::Selector(selector), None) => Step::Hover(selector),
                ("fill", Target::Selector(selector), Some(text)) => {
                    Step::Fill { selector, text: text.into() }
                }
                ("fill_env", Target::Selector(selector), Some(variable)) => {
                    Step::FillEnv { selector, variable }
                }
                ("wait_for", Target::Selector(selector), None) => Step::WaitFor(selector),
                ("hide", Target::Selector(selector), None) => Step::Hide(selector),
                ("scroll", Target::Selector(selector), None) => Step::Scroll(selector),
                ("scroll", Target::Pixels(pixels), None) => Step::ScrollBy(pixels),
                _ => {
                    return Err(bad_value(format!(
                        "step {number} is none of those that askance.Page lists"
                    )));
                }
            })
        };
        let mut page = Page::default();
        page.steps = (1..).zip(self.steps).map(step).collect::<PyResult<_>>()?;
        (page.viewport, page.full_page) = (self.viewport, self.full_page);
        (page.dark, page.storage_state) = (self.dark, self.storage_state);
        (page.look_at, page.timeout_s) = (self.look_at, self.timeout);
        Ok(page)
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct RenderKeywords {
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
    gazes: Vec<[f64; 2]>,
    in_fractions: bool,
    #[pyo3(default)]
    overlay: bool,
    #[pyo3(default)]
    page: Option<PageKeywords>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReplayKeywords {
    stimulus: PathBuf,
    recording: PathBuf,
    output: Option<PathBuf>,
    stills: Option<PathBuf>,
    cumulative: Option<PathBuf>,
    trial: Option<usize>,
    all: bool,
    scanpath: bool,
    beside: bool,
    fps: Option<f64>,
    offset: Option<f64>,
    reading: ReadingKeywords,
}

/// Becomes a dict.
#[derive(IntoPyObject)]
pub struct Outcome {
    written: Vec<PathBuf>,
    notes: Vec<String>,
    warnings: Vec<String>,
    failures: Vec<String>,
}

impl From<Report> for Outcome {
    fn from(Report { written, notes, warnings, failures, .. }: Report) -> Self {
        Self {
            written,
            notes,
            warnings,
            failures: failures.into_iter().map(|it| it.message).collect(),
        }
    }
}

/// The failure of the only input is raised.
fn run(
    py: Python,
    options: &Options,
    progress: Option<&Py<PyAny>>,
    job: impl FnOnce(&Control) -> Result<Report, JobError> + Send,
) -> PyResult<Outcome> {
    let renderer = process::renderer(py, options, u64::MAX)?;
    let work = |control: &Control| job(&control.clone().with_renderer(renderer));
    let report = process::watch(py, options.threads, progress, work)?.map_err(failed)?;
    if let ([only], 1) = (&report.failures[..], report.attempted) {
        return Err(failed(only.clone()));
    }
    Ok(report.into())
}

#[pyfunction]
pub fn render_files(
    py: Python,
    options: &Options,
    given: RenderKeywords,
    progress: Option<Py<PyAny>>,
) -> PyResult<Outcome> {
    let (mut job, place) = (
        Render::new(given.inputs),
        if given.in_fractions { Place::Fraction } else { Place::Pixels },
    );
    job.gazes = given.gazes.into_iter().map(|gaze| gaze.map(place)).collect();
    (job.output, job.overlay) = (given.output, given.overlay);
    job.page = given.page.map(PageKeywords::page).transpose()?.unwrap_or_default();
    (job.settings, job.geometry) = options.for_files();
    run(py, options, progress.as_ref(), |control| job.run(control))
}

#[pyfunction]
pub fn replay(
    py: Python,
    options: &Options,
    given: ReplayKeywords,
    progress: Option<Py<PyAny>>,
) -> PyResult<Outcome> {
    let mut job = Replay::new(given.stimulus, given.recording);
    (job.output, job.stills, job.cumulative) = (given.output, given.stills, given.cumulative);
    (job.all, job.scanpath, job.beside, job.fps) =
        (given.all, given.scanpath, given.beside, given.fps);
    job.reading = given.reading.into();
    (job.reading.trial, job.reading.offset_ms) = (given.trial, given.offset);
    (job.settings, job.geometry) = options.for_files();
    run(py, options, progress.as_ref(), |control| job.run(control))
}
