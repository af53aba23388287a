//! Showing a job of the library as it runs.

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use askance::files::{FirstPicture, Input};
use askance::jobs::{Control, Event, Geometry, JobError, Page, Report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::flags::SPELLING;
use crate::{IS_ENDING, print, printable, remark};

const STEPS: f64 = 10_000.0;

/// The exit code when every input was judged, and a rule does not hold.
const RULE_FAILED: u8 = 3;

/// A control that shows nothing, and whose messages name options as flags.
pub fn control() -> Control {
    Control::default().with_spelling(SPELLING)
}

/// Outputs are named on stdout, and all else goes to stderr.
pub fn show(job: impl FnOnce(&Control) -> Result<Report, JobError>) -> Result<Report> {
    show_naming(print, job)
}

/// The same with outputs named on stderr, since stdout is for the findings.
pub fn show_beside_findings<T>(job: impl FnOnce(&Control) -> Result<T, JobError>) -> Result<T> {
    let name = |path| {
        remark(format_args!("wrote {path}"));
        Ok(())
    };
    show_naming(name, job)
}

/// How a job with rules ends. It is an error if any input was not `done`, which is a word such as "judged".
pub fn exit_code(report: &Report, has_passed: bool, done: &str) -> Result<u8> {
    match (report.failures.len(), report.attempted) {
        (0, _) => Ok(if has_passed { 0 } else { RULE_FAILED }),
        (_, 1) => bail!("nothing was {done}"),
        (failed, all) => bail!("{failed} of {all} inputs were not {done}"),
    }
}

/// Shows a job, with each output named through `name`.
pub fn show_naming<T>(
    name: fn(String) -> Result<()>,
    job: impl FnOnce(&Control) -> Result<T, JobError>,
) -> Result<T> {
    let style = ProgressStyle::with_template("{bar:40} {percent}%, {eta} left")?;
    let (bar, unprinted) =
        (ProgressBar::new(STEPS as u64).with_style(style), Arc::new(OnceLock::new()));
    let (its_bar, its_unprinted) = (bar.clone(), unprinted.clone());
    let outcome = job(&control().listen(move |event| {
        let say = || match &event {
            Event::Note(note) => remark(note),
            Event::Warning(warning) => remark(format_args!("warning: {warning}")),
            // An interruption ends the browsers under their pages.
            Event::Failed(_) if IS_ENDING.load(SeqCst) => {}
            Event::Failed(error) => remark(format_args!("error: {error}")),
            Event::Wrote(path) => name(printable(path.display()))
                .unwrap_or_else(|error| drop(its_unprinted.set(error))),
            _ => {}
        };
        // A job of one step never draws the bar.
        match event {
            Event::Progress(share) if share > 0.0 && share < 1.0 => {
                its_bar.set_position((share * STEPS) as u64)
            }
            Event::Progress(_) => {}
            _ if its_bar.position() > 0 => its_bar.suspend(say),
            _ => say(),
        }
    }));
    bar.finish_and_clear();
    if let Some(error) = unprinted.get() {
        bail!("{error:#}");
    }
    Ok(outcome?)
}

/// Any input as one picture. Its warnings are printed.
pub fn picture(input: &Path, page: &Page, geometry: Geometry) -> Result<FirstPicture> {
    let picture = Input::new(input)?.first_picture(page, geometry, &control())?;
    picture.warnings.iter().for_each(|warning| remark(format_args!("warning: {warning}")));
    Ok(picture)
}
