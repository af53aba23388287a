//! The files that an audit writes, each known by its name's ending.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::report::Reporter;
use super::{Audit, AuditedInput, junit, markdown};
use crate::internal::{Protected, Run, check_named, html, resolved};
use crate::jobs::JobError;

pub enum Kind {
    Report,
    Junit,
    Markdown,
}

/// An input that could not be audited.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Failed {
    pub name: String,
    /// It is fit to show.
    pub message: String,
}

impl Kind {
    pub fn of(output: &Path) -> Result<Self> {
        Ok(match &*output.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "html" | "htm" => Self::Report,
            "xml" => Self::Junit,
            "md" | "markdown" => Self::Markdown,
            _ => bail!(
                "{}: names no report; end it with .html, with .xml for JUnit, or with .md for Markdown",
                output.display()
            ),
        })
    }

    /// Whether a file that starts so is an earlier output of this kind.
    fn is_own(&self, start: &str) -> bool {
        match self {
            Self::Report => html::is_report(start),
            Self::Junit => start.contains(junit::MARK),
            Self::Markdown => start.starts_with(markdown::MARK),
        }
    }
}

/// Fails if an output or the baseline would replace a file that was `read`, or one that is not askance's.
pub fn check(job: &Audit, read: &[PathBuf]) -> Result<()> {
    let protected = Protected::new(
        read.iter().chain(&job.config).chain(&job.page.storage_state).map(PathBuf::as_path),
    );
    job.baseline.iter().filter(|_| job.update_baseline).try_for_each(|it| protected.check(it))?;
    for output in &job.output {
        protected.check(output)?;
        ensure!(
            job.baseline.as_deref().map(resolved) != Some(resolved(output)),
            "{}: is the baseline; choose another name for the output",
            output.display()
        );
        let kind = Kind::of(output)?;
        check_named(output, |start| job.force || kind.is_own(start))?;
    }
    Ok(())
}

pub fn write(
    job: &Audit,
    audited: &[AuditedInput],
    failed: &[Failed],
    reporter: Option<&Reporter>,
    run: &Run,
) -> Result<()> {
    for output in &job.output {
        let text = match (Kind::of(output)?, reporter) {
            (Kind::Report, Some(reporter)) => reporter.web_page(audited, run)?,
            (Kind::Report, None) => unreachable!("a job that writes a report has a reporter"),
            (Kind::Junit, _) => junit::xml(audited, failed)?,
            (Kind::Markdown, _) => markdown::summary(audited, failed, &run.so_far().warnings),
        };
        askance_media::write_atomically(output, text.as_bytes()).map_err(JobError::output)?;
        run.wrote(output);
    }
    Ok(())
}
