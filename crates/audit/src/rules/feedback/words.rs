//! Saying how a message is missed, and how near, how strong or how long it must be.

use askance_model::changes::{ADVISED, NOTICED};
use askance_scene::Bounds;
use askance_scene::interaction::{Action, MessageKind, Obstacle, Patch};

use super::doing;
use super::sighting::{Flaw, Sighting};
use crate::changes::{Onlooker, called, shortfall, starkest_on};
use crate::colours::{Colour, hex, rounded_down};
use crate::{Case, Level, Moment, Problem, Shown};

/// In CSS pixels: the borders that are tried, and the step to which a distance is rounded down.
const BORDERS: [f64; 4] = [2.0, 4.0, 6.0, 8.0];
const DISTANCE_STEP: f64 = 10.0;

/// A message is to start within this share of the way to the edge of a magnifier's view, so that some of its words are in it.
const WITHIN_MAGNIFIER: f64 = 0.7;

struct Teller<'a> {
    sighting: &'a Sighting<'a>,
    /// Each with the index of an observer for whom it holds.
    flaws: &'a [(Flaw, usize)],
    action: &'a Action,
    onlookers: &'a [Onlooker<'a>],
    case: &'a Case<'a>,
}

/// It is named for the worst of the `flaws`, and its fix mends them all.
pub fn finding(
    sighting: &Sighting,
    flaws: &[(Flaw, usize)],
    action: &Action,
    onlookers: &[Onlooker],
    case: &Case,
) -> Option<(Problem, String)> {
    let teller = Teller { sighting, flaws, action, onlookers, case };
    let (worst, message) = (flaws.iter().map(|it| it.0).min()?, sighting.message);
    let is_brief = teller.those(Flaw::Brief).next().is_some();
    let of_place = flaws.iter().map(|it| it.0).filter(|&it| it != Flaw::Brief).min();
    let (place_fix, css) = of_place.map(|it| teller.place_fix(it)).unzip();
    let (shown_s, needs_s) = (message.gone_after_s.unwrap_or(0.0), sighting.needs_s());
    let time = is_brief.then(|| {
        format!(
            "It is gone after {} s, and takes {needs_s:.1} s to turn to and read.",
            rounded_down(shown_s as f32, 1)
        )
    });
    let time_fix = is_brief.then(|| {
        format!("Keep it for at least {} s, or until it is closed.", (needs_s + 0.5).ceil())
    });
    let sentences =
        |parts: [Option<String>; 2]| parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let where_it_is =
        of_place.map_or(format!("It appears after {}.", doing(action)), |it| teller.place(it));
    let (measured, needed) = match worst {
        Flaw::Brief => (shown_s, needs_s),
        _ => (teller.best_times(worst), NOTICED),
    };
    let is_affected = |observer: usize| {
        flaws
            .iter()
            .any(|&(flaw, who)| who == observer && (flaw == Flaw::Faint) == (worst == Flaw::Faint))
    };
    let affected = onlookers.iter().enumerate().filter(|it| is_affected(it.0));
    let shown = |screen| Shown { screen, focused: None };
    let problem = Problem {
        level: if worst == Flaw::Faint { Level::Warning } else { Level::Error },
        observers: affected.map(|it| it.1.member.name.clone()).collect(),
        title: teller.title(worst),
        message: sentences([Some(where_it_is), time]),
        fix: sentences([place_fix, time_fix]),
        css: css.flatten().filter(|_| !is_brief),
        measured: rounded_down(measured as f32, 2),
        needed: rounded_down(needed as f32, 2),
        moment: Some(Moment {
            before: Some(shown(action.used.screen)),
            after: shown(message.identity.screen),
            eye: action.gaze,
            judged_from: (!sighting.seen.is_empty() && worst != Flaw::Brief)
                .then_some(if worst == Flaw::Faint { sighting.judged_from } else { sighting.eye }),
            subject: message.place.rounded(),
        }),
        ..Problem::of(&message.identity)
    };
    let cause = format!("{} {} {:?}", action.number, problem.title, message.kind);
    Some((problem, cause))
}

impl Teller<'_> {
    /// The indices of the observers for whom it has a flaw.
    fn those(&self, flaw: Flaw) -> impl Iterator<Item = usize> {
        self.flaws.iter().filter(move |it| it.0 == flaw).map(|it| it.1)
    }

    fn best_times(&self, flaw: Flaw) -> f64 {
        let seen = self.those(flaw).filter_map(|it| self.sighting.seen.get(it));
        seen.map(|it| it.times_threshold).fold(0.0, f64::max)
    }

    fn title(&self, flaw: Flaw) -> String {
        let what =
            if self.sighting.message.kind == MessageKind::Picture { "change" } else { "message" };
        match (flaw, &self.sighting.message.obstacle) {
            (Flaw::Hidden, Some(Obstacle::Covered { .. })) => {
                "A message is hidden behind something".into()
            }
            (Flaw::Hidden, _) => "A message appears off the screen".into(),
            (Flaw::OutOfView, _) => format!("A {what} appears out of view"),
            (Flaw::Brief, _) => "A message is gone before it can be read".into(),
            (Flaw::Faint, _) => {
                format!("A {what} is too faint to notice from where people are looking")
            }
        }
    }

    fn place(&self, flaw: Flaw) -> String {
        let (message, scale) = (self.sighting.message, self.case.inventory.scale);
        let it = if message.kind == MessageKind::Picture { "the only change" } else { "it" };
        let (after, away) =
            (format!("After {}, {it}", doing(self.action)), self.sighting.distance / scale);
        match (flaw, &message.obstacle) {
            (Flaw::Hidden, Some(Obstacle::Covered { by, .. })) => {
                format!("{after} appears behind `{by}`.")
            }
            (Flaw::Hidden, _) => format!("{after} appears {}.", outside(message.place, self.case)),
            (Flaw::OutOfView, _) => {
                let limit =
                    match self.those(flaw).filter(|&it| self.onlookers[it].follows_focus()).count()
                    {
                        0 => "the visual field",
                        all if all == self.those(flaw).count() => "what the magnifier shows",
                        _ => "the visual field and what the magnifier shows",
                    };
                // The finding's own observers are then those for whom it is too brief.
                let names = self.those(flaw).map(|it| self.onlookers[it].member.name.as_str());
                let whom = self
                    .those(Flaw::Brief)
                    .next()
                    .map(|_| format!(" for {}", names.collect::<Vec<_>>().join(" and ")));
                format!(
                    "{after} appears {away:.0} px from the gaze, outside {limit}{}.",
                    whom.unwrap_or_default()
                )
            }
            _ => format!(
                "{after} appears {away:.0} px from the gaze, where it has {}.",
                shortfall(self.best_times(flaw))
            ),
        }
    }

    /// With any declarations that mend it.
    fn place_fix(&self, flaw: Flaw) -> (String, Option<String>) {
        let used = called(&self.action.used);
        if flaw == Flaw::Hidden {
            let other = match self.sighting.message.obstacle {
                Some(Obstacle::Covered { .. }) => "or in front of what covers it",
                _ => "or move the focus to it or to its field, which scrolls there",
            };
            return (format!("Show it beside {used}, {other}."), None);
        }
        let near = self.within_px().map(|px| match px {
            0.0 => format!("Put it right beside {used}"),
            _ => format!("Put it within {px} px of {used}"),
        });
        let border = (flaw == Flaw::Faint).then(|| self.border()).flatten();
        let times = (10.0 * ADVISED / self.best_times(flaw)).ceil() / 10.0;
        let strong = match &border {
            Some(css) => format!("give it a strong fill, or an edge such as {css}"),
            None if times <= 10.0 => {
                format!("give it {times} times the contrast, or a larger area")
            }
            None => "show words on a strong fill in its place".into(),
        };
        let fix = match near {
            Some(near) if flaw == Flaw::Faint => format!("{near}. Or {strong}."),
            Some(near) => format!("{near}."),
            None => format!("Put it beside {used}, and {strong}."),
        };
        (fix, border)
    }

    /// In CSS pixels, from the gaze, for all who miss it where it is.
    fn within_px(&self) -> Option<f64> {
        let short_side =
            self.case.inventory.screens[0].sides().into_iter().fold(f64::MAX, f64::min);
        let within = |observer: usize| {
            let power = self.onlookers[observer].member.observer.magnification();
            let view = power.map_or(f64::MAX, |power| WITHIN_MAGNIFIER * short_side / power / 2.0);
            Some(self.sighting.noticed_within(observer)?.min(view))
        };
        let each = self.those(Flaw::OutOfView).chain(self.those(Flaw::Faint)).map(within);
        let least = each.collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::min)?;
        Some((least / self.case.inventory.scale / DISTANCE_STEP).floor() * DISTANCE_STEP)
    }

    /// The thinnest border with which all would notice it where it is. One that was there before is no change.
    fn border(&self) -> Option<String> {
        let message = self.sighting.message;
        let patch = message.patches.as_ref()?.first().filter(|_| !message.is_rewritten)?;
        let colour = starkest_on(*patch.without.first_chunk()?);
        let is_enough = |width: &f64| {
            let edged =
                [with_border(patch, message.place, width * self.case.inventory.scale, colour)];
            let mut seen = self
                .those(Flaw::Faint)
                .map(|it| self.sighting.seen_by(&self.onlookers[it], &edged));
            seen.all(|it| it.is_some_and(|it| it.times_threshold >= ADVISED))
        };
        BORDERS
            .into_iter()
            .find(is_enough)
            .map(|width| format!("border: {width}px solid {}", hex(colour)))
    }
}

/// Such as "340 px above the top of the window".
fn outside(place: Bounds, case: &Case) -> String {
    let [width, height] = case.inventory.screens[0].sides();
    let gaps = [
        (-place.end[1], "above the top"),
        (place.start[1] - height, "below the bottom"),
        (-place.end[0], "to the left"),
        (place.start[0] - width, "to the right"),
    ];
    let beyond = gaps.into_iter().find(|it| it.0 >= 0.0);
    beyond.map_or("outside what shows of its pane".into(), |(gap, side)| {
        match (gap / case.inventory.scale).round() {
            0.0 => format!("just {side} of the window"),
            px => format!("{px} px {side} of the window"),
        }
    })
}

/// The same patch, with a border of so many pixels drawn within a box on the screen.
fn with_border(patch: &Patch, outer: Bounds, width: f64, colour: Colour) -> Patch {
    let (mut edged, inner) = (patch.clone(), outer.grown(-width));
    for (index, pixel) in edged.with.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let own = [index % patch.size[0], index / patch.size[0]];
        let point = [0, 1].map(|axis| (patch.corner[axis] + own[axis]) as f64 + 0.5);
        if outer.contains(point) && !inner.contains(point) {
            pixel[..3].copy_from_slice(&colour);
        }
    }
    edged
}
