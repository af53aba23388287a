//! An audit as JUnit XML: a suite for each input, and a test for each of its rules.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::outputs::Failed;
use super::{AuditedInput, Level, listing, wording};
use crate::text::printable;

/// What each such file holds.
pub const MARK: &str = "<testsuites name=\"askance audit\"";

pub fn xml(audited: &[AuditedInput], failed: &[Failed]) -> Result<String> {
    let mut report = Report::new("askance audit");
    let mut add = |name: &str, cases: Vec<TestCase>| {
        let mut suite = TestSuite::new(text([name]));
        for mut case in cases {
            case.set_classname(text([name]));
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    };
    for input in audited {
        add(
            &input.input,
            input.verdicts.checked.iter().map(|(rule, &count)| case(input, rule, count)).collect(),
        );
    }
    for Failed { name, message } in failed {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(text([message]));
        add(name, vec![TestCase::new("can be audited", status)]);
    }
    Ok(report.to_string()?)
}

/// A rule that decided nothing is skipped, and does not pass.
fn case(input: &AuditedInput, rule: &str, checked: usize) -> TestCase {
    let causes = input.verdicts.causes().filter(|it| it[0].rule == rule);
    let (errors, warnings): (Vec<_>, Vec<_>) = causes.partition(|it| it[0].level == Level::Error);
    let undecided = input.verdicts.undecided.iter().filter(|it| it.rule == rule);
    let undecided: Vec<_> = undecided
        .map(|it| {
            format!("undecided  {}: {}.", wording::place(&it.selector, it.frame.as_deref()), it.why)
        })
        .collect();
    let mut status = match (errors.first(), checked) {
        (Some(_), _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (None, 0) => TestCaseStatus::skipped(),
        (None, _) => TestCaseStatus::success(),
    };
    if let Some([worst, ..]) = errors.first() {
        let details = errors.iter().flat_map(|it| listing::cause(it, input));
        status
            .set_message(text([format!("{}: {}", worst.title, wording::element(worst))]))
            .set_type(rule)
            .set_description(text(details));
    } else {
        status.set_message(if undecided.is_empty() {
            "There was nothing to judge"
        } else {
            "Nothing could be judged"
        });
    }
    let mut case = TestCase::new(rule, status);
    if !(warnings.is_empty() && undecided.is_empty()) {
        case.set_system_out(text(
            warnings.iter().flat_map(|it| listing::cause(it, input)).chain(undecided),
        ));
    }
    case.set_assertions(checked);
    case
}

/// XML 1.0 cannot hold these two characters, even escaped, and the library lets them through.
fn text(lines: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    lines
        .into_iter()
        .map(printable)
        .collect::<Vec<_>>()
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
