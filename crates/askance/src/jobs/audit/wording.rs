//! An audit in words, for the terminal, the report and assistants alike.

use std::collections::HashSet;

pub use super::listing::listing;
use super::{AuditedInput, Level, Problem, Undecided};
use crate::text::counted;

/// In characters.
const LONGEST_TEXT: usize = 40;

/// "error" or "warning".
pub fn level(level: Level) -> &'static str {
    if level == Level::Error { "error" } else { "warning" }
}

/// An element's selector, and any frame that holds it.
pub fn place(selector: &str, frame: Option<&str>) -> String {
    frame.map_or(selector.into(), |frame| format!("{selector} in {frame}"))
}

/// Its place, and the start of its words.
pub fn element(Problem { selector, frame, text, .. }: &Problem) -> String {
    let place = place(selector, frame.as_deref());
    quoted(text).map_or(place.clone(), |words| format!("{place} {words}"))
}

/// The start of an element's words, unless it has none.
pub(super) fn quoted(text: &str) -> Option<String> {
    match text.char_indices().nth(LONGEST_TEXT) {
        _ if text.is_empty() => None,
        Some((end, _)) => Some(format!("“{}…”", text[..end].trim_end())),
        None => Some(format!("“{text}”")),
    }
}

/// Who is affected, as in "everyone" or "deuteranopia and protanopia".
pub fn affected(problem: &Problem, input: &AuditedInput) -> String {
    match &problem.observers[..] {
        all if all == input.observers => "everyone".into(),
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        all => all.concat(),
    }
}

/// A sentence for each observer with low vision.
pub fn zoom(input: &AuditedInput) -> impl Iterator<Item = String> {
    input.verdicts.zoom.iter().map(|needed| {
        let most = match needed.most_text {
            100 => "is readable without zoom".into(),
            percent => format!("becomes readable at {percent}% zoom"),
        };
        let rest = (needed.all_text > needed.most_text)
            .then(|| format!(", and its smallest print at {}%", needed.all_text));
        format!("For {}, it {most}{}.", needed.observer, rest.unwrap_or_default())
    })
}

/// A sentence for each observer whose visual field the Tab key leaves.
pub fn searches(input: &AuditedInput) -> impl Iterator<Item = String> {
    let path = &input.verdicts.tab_path;
    input.observers.iter().filter_map(move |name| {
        let lost = path.iter().filter(|it| it.lost_by.contains(name)).count();
        let stops = counted(path.len(), "Tab stop");
        (lost > 0).then(|| format!("For {name}, the jump to {lost} of {stops} leaves the visual field, so the focus has to be searched for."))
    })
}

/// The undecided elements for each reason, in order. Each element is listed once.
pub fn undecided(input: &AuditedInput) -> Vec<Vec<&Undecided>> {
    let mut seen = HashSet::new();
    let mut all: Vec<_> = input
        .verdicts
        .undecided
        .iter()
        .filter(|it| seen.insert((&it.frame, &it.selector, &it.why)))
        .collect();
    all.sort_by_key(|it| &it.why);
    all.chunk_by(|first, second| first.why == second.why).map(<[_]>::to_vec).collect()
}

/// What to call `inputs` that have no error: "Passed", or "Undecided" if nothing of one of them could be judged.
pub fn without_errors(inputs: &[AuditedInput]) -> &'static str {
    if inputs.iter().any(|it| it.verdicts.is_undecided()) { "Undecided" } else { "Passed" }
}

/// The causes at each level, as in "2 errors and 1 warning". It is empty if there are none.
pub fn tally(inputs: &[AuditedInput]) -> String {
    let of_level = |wanted| {
        let causes = inputs.iter().flat_map(|it| it.verdicts.causes());
        let count = causes.filter(|it| it[0].level == wanted).count();
        (count > 0).then(|| counted(count, level(wanted)))
    };
    [Level::Error, Level::Warning]
        .into_iter()
        .filter_map(of_level)
        .collect::<Vec<_>>()
        .join(" and ")
}

/// As [`tally`], or else "no problems found".
pub fn outcome(inputs: &[AuditedInput]) -> String {
    let found = tally(inputs);
    let is_judged = inputs.iter().flat_map(|it| it.verdicts.checked.values()).any(|&it| it > 0);
    match (found.is_empty(), is_judged) {
        (false, _) => found,
        (true, true) if inputs.iter().any(|it| !it.verdicts.known.is_empty()) => {
            "no new problems".into()
        }
        (true, true) => "no problems found".into(),
        (true, false) => "nothing was judged".into(),
    }
}

/// The verdict. `unusable` counts the inputs that could not be audited.
pub fn headline(inputs: &[AuditedInput], unusable: usize) -> String {
    let (all, failed) = (inputs.len() + unusable, inputs.iter().filter(|it| !it.passed).count());
    let noun = if inputs.iter().all(|it| it.page.is_some()) { "page" } else { "input" };
    match (failed, unusable) {
        _ if inputs.is_empty() => "Failed: nothing could be audited".into(),
        (0, 0) => format!("{}: {}", without_errors(inputs), outcome(inputs)),
        _ if all == 1 => format!("Failed: {}", outcome(inputs)),
        (0, _) => format!("Failed: {unusable} of {} could not be audited", counted(all, noun)),
        (_, 0) => format!("Failed: errors on {failed} of {}", counted(all, noun)),
        _ => format!(
            "Failed: errors on {failed} of {}, and {unusable} could not be audited",
            counted(all, noun)
        ),
    }
}

/// The counts over some inputs, as in "2 errors and 1 warning, on 43 elements; 212 checks made, and 3 undecided."
pub fn counts(inputs: &[AuditedInput]) -> String {
    let sum = |count: &dyn Fn(&AuditedInput) -> usize| inputs.iter().map(count).sum::<usize>();
    let elements = sum(&|it| {
        it.verdicts
            .findings
            .iter()
            .map(|it| (&it.frame, &it.selector))
            .collect::<HashSet<_>>()
            .len()
    });
    let (checked, undecided) =
        (sum(&|it| it.verdicts.checked.values().sum()), sum(&|it| it.verdicts.undecided.len()));
    let known = sum(&|it| it.verdicts.known.len());
    let found = match elements {
        0 if checked + undecided == 0 && inputs.iter().all(|it| it.verdicts.checked.is_empty()) => return "Nothing was judged, since every rule is off.".into(),
        0 if checked + undecided == 0 => return "There was nothing to judge: all of it is exempt, as hidden, disabled or a picture.".into(),
        0 if checked == 0 => "Nothing could be judged".into(),
        0 if known > 0 => "No new problems".into(),
        0 => "No problems".into(),
        _ => format!("{}, on {}", tally(inputs), counted(elements, "element")),
    };
    let apart = [
        (known, "known"),
        (sum(&|it| it.verdicts.mended.len()), "mended"),
        (sum(&|it| it.verdicts.ignored.len()), "ignored"),
    ];
    let apart: Vec<_> =
        apart.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")).collect();
    let apart = if apart.is_empty() {
        String::new()
    } else {
        format!(" Other findings: {}.", apart.join(", "))
    };
    format!("{found}; {} made, and {undecided} undecided.{apart}", counted(checked, "check"))
}
