//! Finds the places where someone who uses the keyboard loses sight of the focus.
//!
//! After Tab, the eye is still on the stop before. The new indicator has to be found from there, with peripheral vision.
//!
//! ## Test
//!
//! The audit presses Tab once round the page, into its frames and shadow trees, or round the dialog that is open. Each stop is pictured
//! with the focus and without it, so an indicator counts wherever and however it is drawn.
//!
//! It is an **error** if nothing changes that can be seen even when it is looked at, as when the outline is taken away, or the
//! element is off the screen or invisible. So it is if a fixed or sticky layer covers all of the element.
//!
//! It is a **warning** if the change is under twice the least that an observer can see from the stop before, or if a field shows only its caret.
//!
//! - A ring is not blamed for a long jump. People search for it, so it is judged from at most 10° away, and from there after any scrolling.
//!   The first stop is judged from 5°.
//! - The browser's own ring passes if any of it shows.
//! - A screen magnifier follows the focus, so the indicator must lie in its view of the element. Someone with field loss searches
//!   until it is in their field. The jumps that make them search are counted, and are no finding.
//! - If Tab is trapped, that is undecided, and the walk goes on from the next control that will take the focus.
//!
//! [Changes](../verdicts.md#changes) says which of these limits are standards, and which are our own.
//!
//! ## Example
//!
//! ```html
//! <style>a:focus-visible { outline: none }</style><a href="#seeds">Seeds</a>
//! <style>button:focus-visible { outline: 1px solid #f1f3f5 }</style><button>Order</button>
//! ```
//!
//! ## Fix
//!
//! The finding gives an outline that shows on the element's background, or the `scroll-padding` that keeps it clear of a bar.
//!
//! ```html
//! <style>:focus-visible { outline: 3px solid #000; outline-offset: 2px }</style>
//! <a href="#seeds">Seeds</a> <button>Order</button>
//! ```

use askance_model::changes::{NOTICED, SEARCH};
use askance_scene::Bounds;
use askance_scene::interaction::{Obstacle, TabStop};
use askance_scene::inventory::Aspect;
use rayon::prelude::*;

use super::Rule;
use crate::changes::{
    Onlooker, UNMEASURED, called, difference, distance, onlookers, shortfall, starkest_on, towards,
};
use crate::colours::{hex, rounded_down};
use crate::ledger::Ledger;
use crate::{Case, Level, Moment, PathStop, Problem, Shown};

pub const RULE: Rule = Rule { name: "focus", aspect: Aspect::Focus, apply };

const AMONG_MOVEMENT: &str = "what lies round it keeps moving, and hides whether its focus shows";

/// In CSS pixels: the room that a ring takes round its element, at the most.
const CLEARANCE: f64 = 16.0;

/// A stop's indicator, in multiples of the threshold.
#[derive(Default)]
struct Strength {
    /// For a young adult who looks at it.
    looked_at: f64,
    /// For each observer, from `gaze`.
    each: Vec<f64>,
    gaze: Option<[f64; 2]>,
    /// Whether it lies along the element's own edge.
    is_own_ring: bool,
}

fn apply(case: &Case, ledger: &mut Ledger) {
    let stops = &case.inventory.tab_stops;
    let onlookers = (!stops.is_empty()).then(|| onlookers(case)).flatten();
    let strengths: Vec<_> =
        stops.par_iter().map(|it| strength(it, onlookers.as_ref()?, case)).collect();
    for (index, (stop, strength)) in stops.iter().zip(strengths).enumerate() {
        let (Some(strength), Some(onlookers)) = (strength, &onlookers) else {
            ledger.undecided(&stop.identity, UNMEASURED);
            continue;
        };
        ledger.path(path_stop(stop, &strength, onlookers, case));
        match finding(index, &strength, onlookers, case) {
            Some(_) if stop.is_among_movement && stop.obstacle.is_none() => {
                ledger.undecided(&stop.identity, AMONG_MOVEMENT)
            }
            finding => ledger.decide(&stop.identity, finding),
        }
    }
}

fn box_on_screen(stop: &TabStop, case: &Case) -> Bounds {
    stop.identity.bounds.moved(case.inventory.screens[stop.identity.screen].start.map(|it| -it))
}

fn strength(stop: &TabStop, onlookers: &[Onlooker], case: &Case) -> Option<Strength> {
    let Some(patch) = &stop.indicator else { return Some(Strength::default()) };
    let difference = difference(patch)?;
    let changes: Vec<_> =
        onlookers.iter().map(|it| it.change(&difference)).collect::<Option<_>>()?;
    let middle = case.inventory.screens[0].sides().map(|side| side / 2.0);
    let (start, search) = (stop.from.unwrap_or(middle), SEARCH.0 * case.audience.ppd);
    let end = changes[0].nearest(start);
    let gaze = match stop.from {
        None => towards(end, start, search / 2.0),
        Some(from) if !stop.has_scrolled && distance(from, end) <= search => from,
        Some(_) => towards(end, start, search),
    };
    let of = |(onlooker, change): (&Onlooker, &askance_judge::Change)| {
        let verdict = match onlooker.follows_focus() {
            true => change
                .verdict(box_on_screen(stop, case).nearest_to(change.nearest(stop.centre)))
                .ok(),
            false => onlooker.searching(change, gaze),
        };
        verdict.map(|it| it.times_threshold)
    };
    let mut each: Vec<_> = onlookers.iter().zip(&changes).map(of).collect::<Option<_>>()?;
    // Having to come nearer is no advantage.
    let typical = each[0];
    for (times, _) in each.iter_mut().zip(onlookers).filter(|it| it.1.has_field_loss()) {
        *times = times.min(typical);
    }
    let looked_at = changes[0].verdict(changes[0].nearest(stop.centre)).ok()?.times_threshold;
    let is_own_ring =
        box_on_screen(stop, case).grown(CLEARANCE * case.inventory.scale).contains(end);
    Some(Strength { looked_at: looked_at.max(typical), each, gaze: Some(gaze), is_own_ring })
}

fn path_stop(stop: &TabStop, strength: &Strength, onlookers: &[Onlooker], case: &Case) -> PathStop {
    let jump = stop
        .from
        .filter(|_| !stop.has_scrolled)
        .map(|from| (from, box_on_screen(stop, case).nearest_to(from)));
    let loses = |it: &&Onlooker| {
        !it.follows_focus() && jump.is_some_and(|(from, to)| !it.has_in_view(from, to))
    };
    let Problem { selector, frame, text, rect, .. } = Problem::of(&stop.identity);
    PathStop {
        selector,
        frame,
        text,
        rect,
        jump_deg: jump
            .map(|(from, to)| rounded_down((distance(from, to) / case.audience.ppd) as f32, 1)),
        times_threshold: rounded_down(strength.each.first().map_or(0.0, |&it| it as f32), 2),
        lost_by: onlookers.iter().filter(loses).map(|it| it.member.name.clone()).collect(),
    }
}

fn finding(
    index: usize,
    strength: &Strength,
    onlookers: &[Onlooker],
    case: &Case,
) -> Option<(Problem, String)> {
    let (stops, stop) = (&case.inventory.tab_stops, &case.inventory.tab_stops[index]);
    let earlier = index.checked_sub(1).filter(|_| stop.from.is_some());
    let shown = |index: usize| Shown { screen: stops[index].identity.screen, focused: Some(index) };
    let base = Problem {
        observers: case.audience.those(|_| true),
        fix: format!("{}.", outline_fix(stop)),
        needed: NOTICED,
        moment: Some(Moment {
            before: earlier.map(shown),
            after: shown(index),
            eye: stop.from,
            judged_from: strength.gaze,
            subject: box_on_screen(stop, case).rounded(),
        }),
        ..Problem::of(&stop.identity)
    };
    let shows_nothing = strength.looked_at < 1.0;
    match &stop.obstacle {
        Some(obstacle @ (Obstacle::Covered { is_pinned: true, .. } | Obstacle::GivesUpFocus)) => {
            return Some(hidden(obstacle, base));
        }
        Some(obstacle @ Obstacle::OffScreen) if strength.is_own_ring => {
            return Some(hidden(obstacle, base));
        }
        Some(obstacle) if shows_nothing => return Some(hidden(obstacle, base)),
        _ if stop.style.has_browsers_ring && stop.indicator.is_some() => return None,
        _ if shows_nothing => return Some(unmarked(stop, base)),
        _ => {}
    }
    let failing = onlookers.iter().zip(&strength.each).filter(|it| *it.1 < NOTICED);
    let best = failing.clone().map(|it| *it.1).reduce(f64::max)?;
    let away =
        |from| distance(from, box_on_screen(stop, case).nearest_to(from)) / case.inventory.scale;
    let from = match (earlier, stop.from) {
        _ if failing.clone().all(|it| it.0.follows_focus()) => "In a magnifier's view of it".into(),
        (Some(earlier), Some(from)) if strength.gaze == stop.from => {
            format!(
                "From {}, the stop before, {:.0} px away",
                called(&stops[earlier].identity),
                away(from)
            )
        }
        _ => format!("To someone who searches for it, from {:.0} px away", away(strength.gaze?)),
    };
    let problem = Problem {
        level: Level::Warning,
        observers: failing.map(|it| it.0.member.name.clone()).collect(),
        title: "The focus is hard to find".into(),
        message: format!("{from}, the change has {}.", shortfall(best)),
        measured: rounded_down(best as f32, 2),
        ..base
    };
    Some((problem, format!("faint {}", stop.style.changes)))
}

fn outline_fix(TabStop { style, backdrop, .. }: &TabStop) -> String {
    let (colour, offset) = (hex(starkest_on(*backdrop)), if style.is_hemmed_in { -3 } else { 2 });
    let on =
        if style.is_shown_by_label { "label while it is :focus-visible" } else { ":focus-visible" };
    let host = style
        .host
        .as_ref()
        .map(|host| format!(", within the shadow tree of `{host}` or through a ::part"));
    format!(
        "Set outline: 3px solid {colour}; outline-offset: {offset}px on its {on}{}",
        host.unwrap_or_default()
    )
}

/// For a stop that is in view, and shows no change.
fn unmarked(stop: &TabStop, base: Problem) -> (Problem, String) {
    let (level, title, message) = match &stop.style {
        style if style.takes_text => (
            Level::Warning,
            "Only the caret shows the focus",
            "When Tab reaches it, the only change that can be seen is a thin caret, which is not found from the stop before.",
        ),
        style if style.has_browsers_ring => (
            Level::Error,
            "The focus ring is cut off",
            "When Tab reaches it, all of its ring is clipped or covered, and nothing on the screen changes.",
        ),
        _ if stop.indicator.is_some() => (
            Level::Error,
            "Nothing shows the focus",
            "When Tab reaches it, the change is too faint to see even for someone who is looking at it.",
        ),
        _ => (
            Level::Error,
            "Nothing shows the focus",
            "When Tab reaches it, nothing on the screen changes.",
        ),
    };
    (Problem { level, title: title.into(), message: message.into(), ..base }, title.into())
}

fn hidden(obstacle: &Obstacle, base: Problem) -> (Problem, String) {
    const WHILE_HIDDEN: &str = "while it is hidden, give it or its holder visibility: hidden or the inert attribute, so that Tab passes it by";
    let (title, what, fix) = match obstacle {
        Obstacle::OffScreen => (
            "The focus goes off the screen",
            "it stays outside the window, or outside what shows of its pane".into(),
            format!("Bring it into view when it has the focus. Or, {WHILE_HIDDEN}."),
        ),
        Obstacle::Invisible => (
            "The focus goes to something invisible",
            "it is transparent or has no size, and nothing else shows the focus".into(),
            format!(
                "Show it, or outline what stands for it, when it has the focus. Or, {WHILE_HIDDEN}."
            ),
        ),
        Obstacle::GivesUpFocus => (
            "A script takes the focus away",
            "a script takes the focus from it at once, so that nothing has it".into(),
            "Remove the call of blur() from its handler.".into(),
        ),
        Obstacle::Covered { by, bar, .. } => (
            "The focus is hidden behind something",
            format!("all of it is covered by `{by}`"),
            match bar {
                Some((side, height)) => {
                    let room = height + CLEARANCE;
                    format!(
                        "Set scroll-padding-{side}: {room}px; padding-{side}: {room}px on `html`, or on the pane that scrolls."
                    )
                }
                None => format!(
                    "While `{by}` is open, keep the focus within it, by giving the rest the inert attribute."
                ),
            },
        ),
    };
    let cause = format!("{title} {fix}");
    (
        Problem {
            title: title.into(),
            message: format!("When Tab reaches it, {what}."),
            fix,
            ..base
        },
        cause,
    )
}
