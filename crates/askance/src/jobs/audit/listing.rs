//! An audit as a short list for a terminal.

use super::{Audited, AuditedInput, Known, Problem, wording};
use crate::text::{Spelling, counted};

/// Of an input's causes, of its reasons for leaving something undecided, and of the other elements of each, only so many are shown.
pub const MOST_CAUSES: usize = 25;
const MOST_REASONS: usize = 5;
const MOST_OTHERS: usize = 2;

const INDENT: &str = "           ";

/// The list that the command prints. Its last line is the verdict.
pub fn listing(audited: &Audited, spelling: Spelling) -> String {
    let has_several = audited.report.attempted > 1;
    let mut lines = Vec::new();
    for input in &audited.inputs {
        let entries = one(input, MOST_CAUSES);
        if has_several && !entries.is_empty() {
            lines.extend([
                format!("{}: {}", input.input, wording::counts(std::slice::from_ref(input))),
                String::new(),
            ]);
        }
        lines.extend(entries);
    }
    let failures = audited.report.failures.len();
    let missing =
        (failures > 0).then(|| format!(" {} could not be audited.", counted(failures, "input")));
    let verdict =
        if audited.passed() { wording::without_errors(&audited.inputs) } else { "FAILED" };
    lines.push(format!(
        "{}{} {verdict}.",
        wording::counts(&audited.inputs),
        missing.unwrap_or_default()
    ));
    lines.iter().map(|it| spelling.printable(it)).collect::<Vec<_>>().join("\n")
}

pub fn one(input: &AuditedInput, most_causes: usize) -> Vec<String> {
    let mut lines: Vec<_> = wording::zoom(input)
        .chain(wording::searches(input))
        .flat_map(|it| [it, String::new()])
        .collect();
    let causes: Vec<_> = input.verdicts.causes().collect();
    lines.extend(causes.iter().take(most_causes).flat_map(|it| cause(it, input)));
    let reasons = wording::undecided(input);
    for reason in reasons.iter().take(MOST_REASONS) {
        let places = reason.iter().map(|it| wording::place(&it.selector, it.frame.as_deref()));
        lines.extend([
            format!("undecided  {}: {}.", some_of(places, reason.len()), reason[0].why),
            String::new(),
        ]);
    }
    let more =
        causes.len().saturating_sub(most_causes) + reasons.len().saturating_sub(MOST_REASONS);
    if more > 0 {
        lines
            .extend([format!("And {more} more; the report and the JSON have all."), String::new()]);
    }
    let mended = &input.verdicts.mended;
    if !mended.is_empty() {
        let called = |it: &Known| {
            format!(
                "{} ({})",
                wording::quoted(&it.text).unwrap_or_else(|| format!("<{}>", it.tag)),
                it.rule
            )
        };
        lines.extend([
            format!("mended     {}.", some_of(mended.iter().map(called), mended.len())),
            String::new(),
        ]);
    }
    lines
}

pub fn cause(problems: &[Problem], input: &AuditedInput) -> [String; 6] {
    let [worst, others @ ..] = problems else { unreachable!("a cause has a finding") };
    let places = others.iter().map(|it| wording::place(&it.selector, it.frame.as_deref()));
    let also = (!others.is_empty()).then(|| format!(" Also in {}.", some_of(places, others.len())));
    [
        format!("{:11}{} ({})", wording::level(worst.level), worst.title, worst.rule),
        format!("{INDENT}{}", wording::element(worst)),
        format!("{INDENT}{}", worst.message),
        format!("{INDENT}{}", worst.fix),
        format!(
            "{INDENT}It affects {}.{}",
            wording::affected(worst, input),
            also.unwrap_or_default()
        ),
        String::new(),
    ]
}

/// The first few short ones of `count` places, or else the very first.
fn some_of(places: impl Iterator<Item = String> + Clone, count: usize) -> String {
    const LONGEST: usize = 36;
    let mut named: Vec<_> =
        places.clone().filter(|it| it.len() <= LONGEST).take(MOST_OTHERS).collect();
    named.extend(places.take(usize::from(named.is_empty())));
    match count - named.len() {
        0 => named.join(" and "),
        rest => format!("{} and {rest} more", named.join(", ")),
    }
}
