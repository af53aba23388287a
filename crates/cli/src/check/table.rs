//! Findings for a terminal: what is wrong, then short tables, and last the verdict.

use askance::jobs::{Checked, Findings, Ruling, comparison, flaws, headline, words};

use crate::printable;

/// Of targets that were found, of those compared, and of a rule's failures, only so many are shown.
pub const MOST_ROWS: usize = 12;

/// Lines that stand together, with an empty one after them.
type Paragraph = Vec<String>;

pub fn all(checked: &Checked) -> String {
    let all: &[&Findings] = &checked.findings.iter().collect::<Vec<_>>();
    let rules = |passed: bool| {
        let rulings = all.iter().flat_map(|&it| it.rules.iter().map(move |ruling| (ruling, it)));
        rulings.filter(move |it| it.0.passed == passed).map(|(ruling, it)| rule(ruling, it, all))
    };
    let mut paragraphs: Vec<_> = rules(false).collect();
    paragraphs.extend(all.iter().map(|findings| problems(findings, all)));
    paragraphs.extend(all.iter().map(|findings| losses(findings, all)));
    if all.iter().any(|findings| findings.compared_with.is_some()) {
        paragraphs.push(vec![printable(words::COMPARED)]);
    }
    for findings in all {
        paragraphs.extend((0..findings.gazes.len()).flat_map(|gaze| table(findings, gaze, all)));
    }
    paragraphs.extend([
        side_by_side(all),
        rules(true).flatten().collect(),
        vec![headline(all, checked.report.failures.len()) + "."],
    ]);
    let paragraphs = paragraphs.iter().filter(|it| !it.is_empty());
    paragraphs.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

fn rule(ruling: &Ruling, findings: &Findings, all: &[&Findings]) -> Paragraph {
    let outcome = if ruling.passed { "Passed" } else { "FAILED" };
    let whose = (all.len() > 1).then(|| format!(" for {}", words::heading(findings, all)));
    let heading =
        format!("{outcome}: {} ({}){}", ruling.rule, ruling.counts, whose.unwrap_or_default());
    list(&heading, &ruling.failures, MOST_ROWS)
}

fn problems(findings: &Findings, all: &[&Findings]) -> Paragraph {
    let name = |target: usize| words::shortened(&findings.targets[target].named.name);
    let flaws: Vec<_> =
        flaws(findings).iter().map(|it| format!("{}. {}", name(it.target), it.text)).collect();
    match flaws.is_empty() {
        true => Vec::new(),
        false => {
            list(&format!("Problems in {}:", words::title(findings, all)), &flaws, most(findings))
        }
    }
}

fn losses(findings: &Findings, all: &[&Findings]) -> Paragraph {
    let heading = words::losses(findings, all);
    heading.map(|it| list(&it, &findings.losses, most(findings))).unwrap_or_default()
}

/// The summary of one gaze, and its verdicts.
fn table(findings: &Findings, number: usize, all: &[&Findings]) -> [Paragraph; 2] {
    let (gaze, targets) = (&findings.gazes[number], words::rows(findings, number));
    let summary = vec![
        printable(format_args!(
            "{}, looking at {}",
            words::title(findings, all),
            words::gaze(gaze)
        )),
        format!("{} Clutter: {:.0} of 100.", words::summary(findings, number), gaze.clutter),
    ];
    if targets.is_empty() {
        return [summary, Vec::new()];
    }
    let on_a_page = findings.page.iter().map(|_| "Element");
    let headings = ["Target"].into_iter().chain(words::HEADINGS).chain(on_a_page);
    let mut rows = vec![headings.map(String::from).collect()];
    rows.extend(targets.iter().take(most(findings)).map(|(_, it)| {
        let identity = findings.page.iter().map(|_| printable(words::identity(&it.named)));
        let cells = words::cells(&it.from[number]);
        [short(&it.named.name)].into_iter().chain(cells).chain(identity).collect()
    }));
    [summary, aligned(&rows).chain(more(targets.len(), most(findings))).collect()]
}

fn side_by_side(all: &[&Findings]) -> Paragraph {
    let comparison = comparison(all);
    if comparison.is_empty() {
        return Vec::new();
    }
    let row = |first: String, rest: Vec<String>| [vec![first], rest].concat();
    let headings = all.iter().map(|it| printable(words::heading(it, all)));
    let mut rows = vec![row("Side by side".into(), headings.collect())];
    rows.extend(comparison.iter().take(most(all[0])).map(|it| {
        let gaze = it.gaze.map(|number| format!(", gaze {number}")).unwrap_or_default();
        let cell = |(verdict, &differs): (&String, &bool)| {
            format!("{}{verdict}", if differs { "CHANGED: " } else { "" })
        };
        row(short(&it.target) + &gaze, it.verdicts.iter().zip(&it.differ).map(cell).collect())
    }));
    rows.push(row("Clutter".into(), all.iter().map(|it| format!("{:.0}", it.clutter)).collect()));
    aligned(&rows).chain(more(comparison.len(), most(all[0]))).collect()
}

/// How many of its targets are shown. Those that the user gave all are.
fn most(findings: &Findings) -> usize {
    if findings.targets_found { MOST_ROWS } else { usize::MAX }
}

pub fn list(heading: &str, items: &[String], shown: usize) -> Paragraph {
    let items = items.iter().take(shown).map(printable).chain(more(items.len(), shown));
    [printable(heading)].into_iter().chain(items.map(|item| format!("  {item}"))).collect()
}

fn more(all: usize, shown: usize) -> Option<String> {
    (all > shown).then(|| format!("And {} more; --json and -o report.html have all.", all - shown))
}

fn short(name: &str) -> String {
    printable(words::shortened(name))
}

fn aligned(rows: &[Vec<String>]) -> impl Iterator<Item = String> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.iter().map(move |row| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        padded.collect::<String>().trim_end().into()
    })
}
