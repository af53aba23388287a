//! An audit as a Markdown summary for a pull request. All that a page chose is set as code, in which nothing is
//! markup, a link, or a mention of someone.

use super::outputs::Failed;
use super::{AuditedInput, listing, wording};
use crate::text::{counted, printable};

/// What each such file starts with.
pub const MARK: &str = "<!-- askance audit -->";

/// GitHub takes 65,536 characters in a comment.
const MOST_BYTES: usize = 60_000;

/// About what one cause takes, with its share of the headings.
const CAUSE_BYTES: usize = 600;

pub fn summary(audited: &[AuditedInput], failed: &[Failed], warnings: &[String]) -> String {
    let mut text = format!("{MARK}\n## askance: {}\n", wording::headline(audited, failed.len()));
    if !audited.is_empty() {
        text += &format!("\n{}\n", wording::counts(audited));
    }
    if audited.iter().any(|it| !it.verdicts.mended.is_empty()) {
        text += "\nUpdate the baseline, so that what is mended cannot come back unnoticed.\n";
    }
    let with_findings = audited.iter().filter(|it| !it.verdicts.findings.is_empty()).count();
    let most_causes =
        (MOST_BYTES / CAUSE_BYTES / with_findings.max(1)).clamp(1, listing::MOST_CAUSES);
    let mut inputs: Vec<_> = audited
        .iter()
        .map(|it| (it, listing::one(it, most_causes)))
        .filter(|(_, lines)| !lines.is_empty())
        .collect();
    inputs.sort_by_key(|(input, _)| input.passed);
    let of_failed =
        failed.iter().map(|it| format!("\n### Could not be audited\n\n{}", block([&it.message])));
    let of_inputs = inputs.iter().map(|(input, lines)| {
        let (name, outcome) = (span(&input.input), wording::outcome(std::slice::from_ref(input)));
        match input.passed {
            true => format!(
                "\n### {name}\n\n<details><summary>{outcome}</summary>\n\n{}\n</details>\n",
                block(lines)
            ),
            false => format!("\n### {name}\n\n{outcome}.\n\n{}", block(lines)),
        }
    });
    let of_warnings = (!warnings.is_empty()).then(|| {
        format!(
            "\n<details><summary>{}</summary>\n\n{}\n</details>\n",
            counted(warnings.len(), "note"),
            block(warnings)
        )
    });
    let mut left_out = 0;
    for part in of_failed.chain(of_inputs).chain(of_warnings) {
        match text.len() + part.len() <= MOST_BYTES {
            true => text += &part,
            false => left_out += 1,
        }
    }
    if left_out > 0 {
        text += &format!(
            "\nLeft out to fit in a comment: {}. The report and the JSON have all.\n",
            counted(left_out, "more part")
        );
    }
    text
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn span(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    format!("{0} {text} {0}", fence(&text, 1))
}

fn block(lines: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let text = lines.into_iter().map(printable).collect::<Vec<_>>().join("\n");
    format!("{0}text\n{1}\n{0}\n", fence(&text, 3), text.trim_end())
}
