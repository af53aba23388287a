//! Deciding text that was measured in a picture. It passes only if the worst that it may be passes, and fails only if the best fails.

use askance_scene::inventory::Passage;

use crate::Problem;
use crate::colours::{AlikePaints, ratio_in_words};
use crate::ledger::Ledger;

/// What a rule finds wrong with a passage, and a name for the cause.
type Finding = Option<(Problem, String)>;

/// Decides a passage by its [extremes](Passage::extremes), with the rule's own `finding`.
pub fn contrast(
    passage: &Passage,
    [worst, best]: [Passage; 2],
    finding: impl Fn(&Passage) -> Finding,
    alike: &AlikePaints,
    ledger: &mut Ledger,
) {
    let identity = &passage.identity;
    if finding(&worst).is_none() {
        return ledger.decide(identity, None);
    }
    let Some(((at_best, _), (mut problem, _))) = finding(&best).zip(finding(passage)) else {
        let why = match finding(&Passage { style: best.style, ..worst }) {
            None => {
                "its contrast is enough only for large text, and the picture does not show whether it is that large or bold"
            }
            Some(_) => {
                "its contrast is near the limit, and the picture does not show its colours exactly enough"
            }
        };
        return ledger.undecided(identity, why);
    };
    if at_best.measured >= problem.measured + 0.2 {
        let most = ratio_in_words(at_best.measured as f32);
        problem.message +=
            &format!(" That is as the picture shows it; its true colours may reach {most}.");
    }
    problem.css = None;
    // Alike colours on a middle tone may be mended in opposite ways, and then no one change mends both.
    let is_made_light = problem.suggested_colour.as_deref().map(is_light);
    let cause = format!("{} {is_made_light:?}", alike.number(passage.words[0].paints[0]));
    ledger.decide(identity, Some((problem, cause)));
}

/// Of a colour such as `#69707b`, by its green, which gives most of its luminance.
fn is_light(hex: &str) -> bool {
    hex.get(3..4) >= Some("8")
}

/// The same for size. A finding names only those for whom it is surely too small.
pub fn size(
    [worst, best]: [Passage; 2],
    finding: impl Fn(&Passage) -> Finding,
    ledger: &mut Ledger,
) {
    let [at_worst, at_best] = [&worst, &best].map(finding);
    let level = |finding: &Finding| finding.as_ref().map(|it| it.0.level);
    if level(&at_worst) != level(&at_best) {
        let why = "its size is near the limit, and the picture does not show the height of its small letters exactly enough";
        ledger.undecided(&best.identity, why);
    }
    if at_worst.is_none() || at_best.is_some() {
        // Measured heights vary too much to tell styles apart, and one size mends them all.
        ledger.decide(
            &best.identity,
            at_best.map(|(problem, _)| {
                let cause = problem.title.clone();
                (Problem { css: None, ..problem }, cause)
            }),
        );
    }
}
