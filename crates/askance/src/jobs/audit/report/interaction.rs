//! The report's pictures and words for the focus, and for what follows each step.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use askance_model::changes::NOTICED;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use super::budget::Budget;
use super::overview::View;
use super::{AuditedInput, Problem, Source, bounds_of, entry};
use crate::Settings;
use crate::internal::html::moment::Moment;
use crate::jobs::{Feedback, MessageSeen, Shown};
use crate::scene::interaction::{Patch, Response};
use crate::text::printable;

/// The most screens on which the Tab path is drawn.
const MOST_PATH_VIEWS: usize = 4;

/// The pictures of a finding about a change. Null if its screen was not kept.
pub fn moment(
    problem: &Problem,
    moment: &crate::jobs::Moment,
    source: &Source,
    budget: &mut Budget,
) -> Result<Value> {
    let Some(after) = picture(moment.after, source)? else { return Ok(Value::Null) };
    let (mut settings, witness) = (Settings::default(), entry::witness(problem, source.audience));
    settings.viewing = source.input.geometry.viewing;
    settings.observer = witness.map(|it| it.1.clone()).unwrap_or_default();
    let before = moment.before.map(|it| picture(it, source)).transpose()?.flatten();
    let (eye, judged_from, subject) = (moment.eye, moment.judged_from, bounds_of(moment.subject));
    let drawn = Moment { before, after, eye, judged_from, subject, settings: &settings };
    let drawn = drawn.drawn(source.run, |image| budget.close_up(image))?;
    Ok(json!({"moment": drawn, "seen_by": witness.map(|it| entry::person(it.0))}))
}

fn picture(Shown { screen, focused, .. }: Shown, source: &Source) -> Result<Option<RgbaImage>> {
    if !source.screens.has(screen) {
        return Ok(None);
    }
    let place = source.inventory.screens[screen];
    let mut image = source.screens.part(screen, place.moved(place.start.map(|it| -it)))?;
    if let Some(Patch { corner: [x, y], size: [width, height], with, .. }) =
        focused.and_then(|it| source.inventory.tab_stops[it].indicator.as_ref())
        && let Some(part) = RgbaImage::from_raw(*width as u32, *height as u32, with.clone())
    {
        imageops::replace(&mut image, &part, *x as i64, *y as i64);
    }
    Ok(Some(image))
}

/// The screens with most weak stops, in the order of the walk, each with the path across it.
pub fn path_views(
    causes: &[&[Problem]],
    id: &str,
    source: &Source,
    budget: &mut Budget,
) -> Result<Vec<Value>> {
    let mut weak = HashMap::<usize, Vec<&Problem>>::new();
    for problem in causes.iter().copied().flatten().filter(|it| it.rule == "focus") {
        weak.entry(problem.worst_part.0).or_default().push(problem);
    }
    let runs = source
        .inventory
        .tab_stops
        .chunk_by(|first, second| first.identity.screen == second.identity.screen);
    let numbered =
        runs.scan(1, |next, run| Some((std::mem::replace(next, *next + run.len()), run)));
    let mut runs: Vec<_> =
        numbered.filter(|it| source.screens.has(it.1[0].identity.screen)).collect();
    runs.sort_by_key(|(_, run)| Reverse(weak.get(&run[0].identity.screen).map_or(0, Vec::len)));
    runs.truncate(weak.len().clamp(1, MOST_PATH_VIEWS));
    runs.sort_by_key(|it| it.0);
    let mut views = Vec::new();
    for (first, run) in runs {
        if !budget.has_room() {
            break;
        }
        let screen = run[0].identity.screen;
        let view = View::of(screen, weak.get(&screen).cloned().unwrap_or_default(), source);
        let mut drawn = view.drawn(&format!("{id}-{first}"), views.is_empty(), source, budget)?;
        let corner = source.inventory.screens[screen].start;
        let points = run
            .iter()
            .map(|it| format!("{:.0} {:.0}", corner[0] + it.centre[0], corner[1] + it.centre[1]));
        (drawn["points"], drawn["stops"]) =
            (points.collect(), json!([first, first + run.len() - 1]));
        views.push(drawn);
    }
    Ok(views)
}

/// For the template: each step, and a row for each of its messages.
pub fn steps(input: &AuditedInput) -> Vec<Value> {
    let step = |it: &Feedback| {
        let response = match it.response {
            Response::NewPage => "It leads to another page.",
            Response::Opened => "It opens a menu, a dialog or a panel.",
            Response::Changed if it.messages.is_empty() => "The page changes, with no message.",
            Response::OnlyProgress => "A sign of progress comes and goes.",
            Response::Nothing => "Nothing changes.",
            Response::Restless => "The page does not come to rest.",
            Response::Unknown => "It shows no message, and other changes could not be told.",
            _ => "",
        };
        let messages: Vec<_> = it.messages.iter().map(row).collect();
        json!({"number": it.step, "action": printable(&it.action), "response": response, "messages": messages})
    };
    input.verdicts.feedback.iter().map(step).collect()
}

fn row(message: &MessageSeen) -> Value {
    let (within, outside): (Vec<_>, Vec<_>) = message.observers.iter().partition(|it| it.in_view);
    let outside: Vec<_> = outside.iter().map(|it| printable(&it.observer)).collect();
    let weakest = within
        .iter()
        .min_by(|first, second| first.times_threshold.total_cmp(&second.times_threshold));
    json!({
        "element": entry::element(&message.text, &message.selector, &message.frame),
        "cells": [
            if message.on_screen { format!("Yes, {} px away", message.distance_px) } else { "No".into() },
            match (&outside[..], &message.observers[..]) {
                (_, []) => "–".into(),
                ([], _) => "Yes".into(),
                _ => format!("Not for {}", outside.join(", ")),
            },
            weakest.map_or("–".into(), |it| format!("{}% of what is needed, for {}", (100.0 * it.times_threshold / NOTICED).floor(), printable(&it.observer))),
            match message.gone_after_s {
                Some(shown) => format!("{shown} s, and needs {}", message.needs_s),
                None => "Long enough".into(),
            },
        ],
    })
}
