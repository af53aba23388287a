//! `askance check --recording`.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};
use askance::internal::Protected;
use askance::jobs::{CheckRecordings, observer_parts};

use crate::{job, print, remark};

/// `observers` are as typed, since a field's table must not be written over either.
pub fn run(request: &CheckRecordings, observers: &[OsString], json: bool) -> Result<ExitCode> {
    let tables = Protected::new(observers.iter().flat_map(|given| observer_parts(given)));
    request.output.as_deref().map(|output| tables.check(output)).transpose()?;
    let name = |path| {
        remark(format_args!("wrote {path}"));
        Ok(())
    };
    let exposures = job::show_naming(name, |control| request.run(control))?;
    if json {
        exposures.rows.iter().try_for_each(|row| print(serde_json::to_string(row)?))?;
    } else if request.output.is_none() && !exposures.rows.is_empty() {
        print(exposures.to_csv().trim_end())?;
    }
    match exposures.report.failures.len() {
        0 => Ok(ExitCode::SUCCESS),
        _ if exposures.rows.is_empty() => bail!("nothing was judged"),
        failed => bail!("{failed} of the recordings, trials or stimuli have no rows"),
    }
}
