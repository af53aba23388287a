//! Finds the messages that people will miss after they click, type or press a key.
//!
//! The eye is on what was just used. An error that appears far from there, or a toast that is soon gone, is not read.
//!
//! ## Test
//!
//! After each `--click`, `--fill` and `--press`, the audit watches the page until it rests. A message is any alert, toast, live region,
//! field's error or other short text that was not shown before. It is judged from the point that was used.
//!
//! It is an **error** if a message is off the screen or covered, is outside an observer's visual field or magnifier, or is gone before it
//! can be read. That takes half a second, and 0.3 s for each word, up to 10 s.
//!
//! It is a **warning** if a message is under twice the least that an observer can see at its distance. A field's red border counts
//! with its error. So it is if a step changes nothing that can be seen, or shows only a spinner that then goes.
//!
//! - A step that opens a page, a menu, a dialog or a panel passes, and so does one that moves the focus or changes its own control's state.
//!   A dialog with nothing to press that closes by itself is a message.
//! - Clocks, carousels and spinners that would have moved anyway count for nothing. Nor do the ring of the focus, and words such as “Saving…”.
//! - One message that is noticed excuses the plain text that comes with it. A summary, or an error that is given the focus, excuses
//!   the fields' other errors. Any field's error that is noticed excuses the faint ones.
//! - If the step scrolls the page, people search it, so a message is judged from at most 10° away. A magnifier follows the focus.
//! - Motion draws the eye far better than a still change does (Gutwin et al. 2017), and is not modelled. A message that slides in is
//!   judged as if it had simply appeared, so a warning on one is cautious.
//! - A page that is still busy or changing after 10 s is undecided.
//!
//! [Changes](../verdicts.md#changes) says which of these limits are human data, and which are our own.
//!
//! ## Example
//!
//! With `--click button`:
//!
//! ```html
//! <p role="alert" hidden style="position: absolute; top: 200vh">Enter your postcode</p><button onclick="previousSibling.hidden = false">Order</button>
//! ```
//!
//! ## Fix
//!
//! The finding says how near the message must be, how strong, or for how long it must stay.
//!
//! ```html
//! <p role="alert" hidden>Enter your postcode</p><button onclick="previousSibling.hidden = false">Order</button>
//! ```

mod sighting;
mod words;

use askance_model::changes::NOTICED;
use askance_scene::interaction::{Action, MessageKind, Response};
use askance_scene::inventory::Aspect;

use self::sighting::{Flaw, Sighting};
use super::Rule;
use crate::changes::{Onlooker, UNMEASURED, called, onlookers};
use crate::ledger::Ledger;
use crate::{Case, Feedback, Level, Moment, Problem, Shown};

pub const RULE: Rule = Rule { name: "feedback", aspect: Aspect::Feedback, apply };

/// Plain text with this many words may sum up a form's errors.
const SUMMARY_WORDS: usize = 3;

fn apply(case: &Case, ledger: &mut Ledger) {
    for action in &case.inventory.actions {
        let judged = onlookers(case).and_then(|onlookers| {
            let sightings =
                action.messages.iter().map(|it| Sighting::new(it, action, &onlookers, case));
            Some((sightings.collect::<Option<Vec<_>>>()?, onlookers))
        });
        match judged {
            Some((sightings, onlookers)) => judge(action, &sightings, &onlookers, case, ledger),
            None => ledger.undecided(&action.used, UNMEASURED),
        }
    }
}

/// Such as `clicking “Save”`.
fn doing(action: &Action) -> String {
    format!("{} {}", action.verb, called(&action.used))
}

fn judge(
    action: &Action,
    sightings: &[Sighting],
    onlookers: &[Onlooker],
    case: &Case,
    ledger: &mut Ledger,
) {
    ledger.feedback(Feedback {
        step: action.number,
        action: doing(action),
        selector: action.used.selector.clone(),
        frame: action.used.frame.clone(),
        response: action.response,
        messages: sightings.iter().map(|it| it.record(onlookers, case)).collect(),
    });
    let unsure = match action.response {
        Response::Restless => Some(format!(
            "the page did not come to rest after {}, so what it answers is not known",
            doing(action)
        )),
        Response::Unknown => Some(format!(
            "no message followed {}, and the action scrolled or used something else first; wrap only its last line, and give that line's locator",
            doing(action)
        )),
        _ => None,
    };
    match unsure {
        Some(why) => ledger.undecided(&action.used, &why),
        None => ledger.decide(&action.used, unanswered(action, case)),
    }
    // What never stops coming is no message.
    let is_judged = |it: &&Sighting| {
        action.response != Response::Restless || it.message.kind != MessageKind::Text
    };
    for sighting in sightings.iter().filter(is_judged) {
        if sighting.seen.is_empty() && sighting.flaws(0).is_empty() {
            ledger.undecided(
                &sighting.message.identity,
                "it was never still for long enough to be pictured",
            );
            continue;
        }
        let unexcused = |observer: usize| {
            let flaws = sighting.flaws(observer).into_iter();
            flaws
                .filter(move |&flaw| !is_excused(sighting, flaw, sightings, observer))
                .map(move |flaw| (flaw, observer))
        };
        let flaws: Vec<_> = (0..onlookers.len()).flat_map(unexcused).collect();
        ledger.decide(
            &sighting.message.identity,
            words::finding(sighting, &flaws, action, onlookers, case),
        );
    }
}

/// Whether an observer learns as much from another message of the same step, or that is the one to report.
fn is_excused(own: &Sighting, flaw: Flaw, all: &[Sighting], observer: usize) -> bool {
    let mut others = all.iter().filter(|it| !std::ptr::eq(*it, own));
    others.any(|other| {
        let (is_noticed, theirs) = (other.is_noticed_by(observer), other.message);
        match (own.message.kind, theirs.kind) {
            (MessageKind::Text, MessageKind::Text) => is_noticed || other.distance < own.distance,
            (MessageKind::Text, _) => true,
            (MessageKind::Field, MessageKind::Field) => {
                is_noticed && (theirs.has_focus || flaw == Flaw::Faint)
            }
            (MessageKind::Field, kind) => {
                is_noticed && (kind == MessageKind::Notice || theirs.words >= SUMMARY_WORDS)
            }
            _ => is_noticed && theirs.identity.text == own.message.identity.text,
        }
    })
}

fn unanswered(action: &Action, case: &Case) -> Option<(Problem, String)> {
    let (title, what) = match action.response {
        Response::Nothing => {
            ("Nothing shows that anything happened", "nothing on the screen changes in answer")
        }
        Response::OnlyProgress => (
            "Nothing says how it ended",
            "a sign of progress comes and goes, and leaves the screen as it was",
        ),
        _ => return None,
    };
    let [before, after] =
        [action.used.screen, action.last_screen].map(|screen| Shown { screen, focused: None });
    let corner = case.inventory.screens[before.screen].start;
    let problem = Problem {
        level: Level::Warning,
        observers: case.audience.those(|_| true),
        title: title.into(),
        message: format!("After {}, {what}.", doing(action)),
        fix: format!("Show a message beside {} that says what happened.", called(&action.used)),
        needed: NOTICED,
        moment: Some(Moment {
            before: Some(before),
            after,
            eye: action.gaze,
            judged_from: None,
            subject: action.used.bounds.moved(corner.map(|it| -it)).rounded(),
        }),
        ..Problem::of(&action.used)
    };
    Some((problem, format!("unanswered {}", action.number)))
}
