//! `askance check`.

mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use askance::Mode;
use askance::jobs::{Check, Place};

use crate::options::{BackendOption, ModelOptions};
use crate::page::PageOptions;
use crate::{job, print, remark, values};

/// The exit code when every input was judged, and a rule does not hold.
const RULE_FAILED: u8 = 3;

#[derive(clap::Args)]
#[command(after_help = "Exit code: 0 if every rule holds, 3 if one does not, 1 for an error.")]
pub struct Arguments {
    /// Pictures, folders of them, URLs or HTML files. Several are compared side by side
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Where the eye rests, in pixels from the top left or in percent. Each is judged in turn [default: the likeliest first fixation]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::gaze)]
    gaze: Vec<[Place; 2]>,
    /// A box in the picture's pixels, such as 748,328,64x64, or a selector, such as '#buy'. Either may follow NAME= [default: all that are found]
    #[arg(long, value_name = "TARGET", allow_hyphen_values = true)]
    target: Vec<String>,
    /// visible, readable, stands-out, 'rank<=3' or 'clutter<=50', for every target and gaze; or for one target, as NAME:readable
    #[arg(long, value_name = "RULE")]
    require: Vec<String>,
    /// Print a line of JSON for each input, in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write a report to forward, as one HTML file
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    model: ModelOptions,
    /// Rest the eye on the words of the first visible match, scrolling to it if need be. Each is judged in turn
    #[arg(long, value_name = "SELECTOR", help_heading = "Web pages")]
    look_at: Vec<String>,
    #[command(flatten)]
    page: PageOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { inputs, gaze, target, require, json, output, backend, model, look_at, page } =
        arguments;
    let mut request = Check::new(inputs);
    (request.output, request.gazes, request.targets, request.rules) =
        (output, gaze, target, require);
    (request.settings, request.geometry, request.backend) =
        (model.settings(Mode::Glance), model.geometry(), backend.backend);
    request.page = page.page();
    request.page.look_at = look_at;
    // Standard output is for the findings.
    let name = |path| {
        remark(format_args!("wrote {path}"));
        Ok(())
    };
    let checked = job::show_naming(name, |control| request.run(control))?;
    if json {
        checked.findings.iter().try_for_each(|findings| print(serde_json::to_string(findings)?))?;
    } else if !checked.findings.is_empty() {
        print(table::all(&checked.findings))?;
    }
    match (checked.report.failures.len(), checked.report.attempted) {
        (0, _) => Ok(if checked.passed() { ExitCode::SUCCESS } else { RULE_FAILED.into() }),
        (_, 1) => bail!("nothing was judged"),
        (failed, all) => bail!("{failed} of {all} inputs were not judged"),
    }
}
