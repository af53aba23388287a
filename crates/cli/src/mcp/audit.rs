//! The tool `audit`, which answers with the command's own short list and writes nothing.

use anyhow::{Result, bail, ensure};
use askance::jobs::{Audit, Audited, wording};
use rmcp::model::ContentBlock;

use super::brief::{MOST_BYTES, clipped};
use super::requests::{Call, Form};
use crate::flags::SPELLING;

pub fn audit(call: Call) -> Result<Vec<ContentBlock>> {
    let mut job: Audit = call.request(&Form::audit())?;
    call.guard(&mut job.inputs, &mut job.page)?;
    ensure!(job.inputs.len() == 1, "audit needs one `input`; call it once for each page");
    let audited = job.run(&call.control)?;
    if let Some(failure) = audited.report.failures.first() {
        bail!(failure.clone());
    }
    Ok(vec![ContentBlock::text(fitted(&audited))])
}

/// The warnings and notes, and then the list. If that is too long, it loses its end, but keeps the verdict on its last line.
fn fitted(audited: &Audited) -> String {
    let list = wording::listing(audited, SPELLING);
    let (entries, verdict) = list.rsplit_once('\n').unwrap_or(("", &list));
    let warnings = audited.report.warnings.iter().map(|it| format!("warning: {it}"));
    let remarks: Vec<_> = warnings.chain(audited.report.notes.iter().cloned()).collect();
    let mut text = String::new();
    for line in remarks.iter().map(String::as_str).chain(entries.split('\n')).map(clipped) {
        if text.len() + line.len() > MOST_BYTES {
            text += "The rest is left out; `askance audit --json` has all.\n";
            break;
        }
        text += &(line + "\n");
    }
    text + verdict
}
