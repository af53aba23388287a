//! `askance audit`.

use std::path::Path;

use anyhow::{Result, ensure};
use askance::jobs::{Audit, wording};
use askance::options::Field;

use crate::flags::{Flags, Offer, SPELLING, all_but};
use crate::{job, print, remark};

#[derive(clap::Args)]
#[command(
    mut_arg("inputs", |it| it.required(false)),
    mut_arg("for", |it| it.alias("observer")),
    after_help = "With no input, it audits the pages of askance.toml.\n\n\
        It judges what can be seen, and does not replace a check of the markup, such as axe-core's.\n\n\
        Exit code: 3 if a new finding is an error, 1 if an input could not be used, else 0."
)]
pub struct Arguments {
    /// Print a line of JSON for each input, in place of the list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Offer for Arguments {
    fn fields() -> Vec<Field> {
        all_but::<Audit>(&[])
    }
}

pub fn run(Arguments { json, flags }: Arguments) -> Result<u8> {
    let mut request: Audit = flags.request()?;
    let (usual, has_usual) = (Audit::USUAL_CONFIG, Path::new(Audit::USUAL_CONFIG).exists());
    if request.config.is_none() && request.inputs.is_empty() {
        ensure!(
            has_usual,
            "there is no input, and no {usual} in this folder; name a page or a screenshot, or give --config"
        );
        request.config = Some(usual.into());
    } else if request.config.is_none() && has_usual {
        remark(format_args!(
            "{usual} is not used with inputs; give --config {usual} for its rules, ignores and baseline"
        ));
    }
    let audited = job::show_beside_findings(|control| request.run(control))?;
    if json {
        audited.inputs.iter().try_for_each(|input| print(serde_json::to_string(input)?))?;
    } else if !audited.inputs.is_empty() {
        print(wording::listing(&audited, SPELLING))?;
    }
    job::exit_code(&audited.report, audited.passed(), "audited")
}
