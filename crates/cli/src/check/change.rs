//! `askance check --then`.

use anyhow::{Result, ensure};
use askance::jobs::{ChangeChecked, CheckChange, Page};

use super::Arguments;
use super::table::{MOST_ROWS, list};
use crate::flags::Flags;
use crate::{job, print, remark};

pub fn run(mut flags: Flags<Arguments>, json: bool) -> Result<u8> {
    ensure!(
        flags.data["inputs"][1].is_null(),
        "--then goes with one picture; name the one before the change first"
    );
    flags.data.insert("before".into(), flags.data["inputs"][0].clone());
    if flags.request::<Page>()? != Page::default() {
        remark("warning: the options for web pages have no effect with --then");
    }
    let request: CheckChange = flags.request()?;
    let checked = job::show_beside_findings(|control| request.run(control))?;
    if json {
        checked.findings.iter().try_for_each(|findings| print(serde_json::to_string(findings)?))?;
    } else {
        print(listing(&checked))?;
    }
    job::exit_code(&checked.report, checked.passed(), "judged")
}

/// For each observer and gaze, the changes with the missed ones first. Then the rules, and the verdict.
fn listing(checked: &ChangeChecked) -> String {
    let (mut paragraphs, mut rules) = (Vec::new(), Vec::new());
    for findings in &checked.findings {
        let mut changes: Vec<_> = findings.changes.iter().collect();
        changes.sort_by_key(|it| it.missed_from().is_none());
        for (number, from) in changes.first().iter().flat_map(|it| it.from.iter().enumerate()) {
            let heading = format!(
                "For {}, looking at {:.0},{:.0}:",
                findings.observer, from.gaze[0], from.gaze[1]
            );
            let lines: Vec<_> =
                changes.iter().map(|it| format!("{}. {}", it.name, it.from[number].text)).collect();
            paragraphs.push(list(&heading, &lines, MOST_ROWS).join("\n"));
        }
        for ruling in &findings.rules {
            let outcome = if ruling.passed { "Passed" } else { "FAILED" };
            rules.extend(list(
                &format!(
                    "{outcome}: {} ({}) for {}",
                    ruling.rule, ruling.counts, findings.observer
                ),
                &[],
                0,
            ));
        }
    }
    rules.push(checked.headline() + ".");
    paragraphs.push(rules.join("\n"));
    paragraphs.join("\n\n")
}
