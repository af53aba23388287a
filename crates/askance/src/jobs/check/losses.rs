//! Who loses what: several observers' findings on one input, each against a reference.

use askance_model::verdicts::LIMIT;

use super::colours::Colours;
use super::{Findings, Gaze, GazeVerdict, Judged, words};
use crate::Answer;

/// A reach under this share of the reference's is worth a word.
const MUCH_SHORTER: f64 = 0.8;

/// The reference is the typical observer, or else the first.
pub fn compare(all: &mut [&mut Findings]) {
    let index = all.iter().position(|findings| findings.observer == "typical").unwrap_or(0);
    let reference = all[index].clone();
    for (_, findings) in all.iter_mut().enumerate().filter(|(other, _)| *other != index) {
        let colours = Colours::new(&reference.targets, &findings.targets);
        let pairs = reference.targets.iter().zip(&findings.targets).enumerate();
        findings.losses = pairs
            .filter_map(|(index, (theirs, own))| {
                loss(theirs, own, &findings.gazes, colours.confusion(index))
            })
            .collect();
        findings.compared_with = Some(reference.observer.clone());
    }
}

fn loss(
    theirs: &Judged,
    own: &Judged,
    gazes: &[Gaze],
    confusion: Option<String>,
) -> Option<String> {
    let lost = |((theirs, own), gaze): ((&GazeVerdict, &GazeVerdict), &Gaze)| {
        let is_lost = |score: fn(&GazeVerdict) -> Option<f64>| {
            score(theirs) >= Some(LIMIT) && score(own) < Some(LIMIT)
        };
        let what = match (
            is_lost(|it| it.visible),
            is_lost(|it| it.readable),
            is_lost(|it| it.stands_out),
        ) {
            (true, ..) => "not visible",
            (_, true, true) => "not readable and does not stand out",
            (_, true, _) => "not readable",
            (.., true) => "does not stand out",
            _ => return None,
        };
        Some(format!("{what} when looking at {}", words::place(gaze)))
    };
    let shorter = |(what, theirs, own, holds): (&str, Option<f64>, Option<f64>, bool)| {
        let [before, now] = [theirs, own].map(words::reach);
        (own? < MUCH_SHORTER * theirs? && before != now).then(|| match own {
            // A blind spot hides what is looked at, and not what lies beside it.
            Some(0.0) if holds => format!("not {what} when looked straight at"),
            Some(0.0) => format!("{what} from nowhere"),
            _ => format!("{what} within {now} on average, instead of {before}"),
        })
    };
    let holds =
        |score: fn(&GazeVerdict) -> Option<f64>| own.from.iter().any(|it| score(it) >= Some(LIMIT));
    let reaches = [
        ("visible", theirs.reach_deg.visible, own.reach_deg.visible, holds(|it| it.visible)),
        ("readable", theirs.reach_deg.readable, own.reach_deg.readable, holds(|it| it.readable)),
    ];
    let verdicts = theirs.from.iter().zip(&own.from).zip(gazes).filter_map(lost);
    let is_strained = theirs.from.iter().zip(&own.from).any(|(theirs, own)| {
        theirs.answers.comfortable == Answer::Yes && own.answers.comfortable == Answer::No
    });
    let strain = is_strained.then(|| "hard to read even when looked at".to_owned());
    let parts: Vec<_> = strain
        .into_iter()
        .chain(verdicts)
        .chain(reaches.into_iter().filter_map(shorter))
        .chain(confusion)
        .collect();
    (!parts.is_empty()).then(|| format!("{}: {}.", own.named.name, parts.join("; ")))
}
