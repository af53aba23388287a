//! A problem at its true size, and the same as an observer whom it affects sees it.

use anyhow::Result;
use image::RgbaImage;
use serde_json::{Value, json};

use super::budget::Budget;
use super::{Problem, Source, bounds_of, entry};
use crate::internal::html::pictures::{cropped, glance, shrunk};
use crate::scene::Bounds;
use crate::{Settings, Viewing};

/// In CSS pixels: a close-up's width and height, the least room between its element and its edge, and the gap
/// between the element and its box.
const SIZE: [f64; 2] = [320.0, 130.0];
const MARGIN: f64 = 16.0;
const GAP: f64 = 5.0;

/// The most pixels that a close-up has to each CSS pixel.
const MOST_DENSITY: f64 = 2.0;

/// How much is rendered round a close-up, in degrees, since what is seen at a place depends on its surround.
const SURROUND_DEG: f64 = 2.5;

/// How far apart the fixations along an element are, in degrees, and the most that there are.
const FIXATION_STEP_DEG: f64 = 1.2;
const MOST_FIXATIONS: f64 = 6.0;

/// The pictures of a cause's worst finding, for the template. Null if its screen was not kept.
pub fn drawn(cause: &[Problem], source: &Source, budget: &mut Budget) -> Result<Value> {
    let (problem, scale, ppd) = (&cause[0], source.scale(), source.input.geometry.ppd);
    let index = problem.worst_part.0;
    let Some(&screen) = source.inventory.screens.get(index).filter(|_| source.screens.has(index))
    else {
        return Ok(Value::Null);
    };
    let element = bounds_of(problem.rect).common(screen);
    if element.area() <= 0.0 {
        return Ok(Value::Null);
    }
    let (frame, subject) = framed(cause, screen, scale);
    let surround = bounds_of(frame.grown(SURROUND_DEG * ppd).common(screen).rounded());
    let from = |corner: Bounds, bounds: Bounds| bounds.moved(corner.start.map(|it| -it));
    let painted = source.screens.part(index, from(screen, surround))?;
    let mut url = |image: &RgbaImage| {
        let most_pixels = frame.sides()[0] / scale * MOST_DENSITY;
        budget.close_up(shrunk(cropped(image, from(surround, frame)), most_pixels))
    };
    let mut drawn = json!({
        "url": url(&painted)?,
        "rect": frame.rounded(),
        "size": frame.sides().map(|it| (it / scale).round() as i64),
        "box": element.grown(GAP * scale).rounded(),
    });
    if let Some((name, observer)) = entry::witness(problem, source.audience) {
        let gazes = fixations(from(surround, subject.common(frame)), ppd);
        let mut settings = Settings::default();
        (settings.viewing, settings.observer) = (Viewing::Ppd(ppd), observer.clone());
        drawn["seen"] = url(&glance(painted, &settings, &gazes, source.run)?)?.into();
        drawn["seen_by"] = entry::person(name).into();
        drawn["looks_aside"] = observer.has_central_loss().into();
        drawn["seen_colours"] = entry::colours_for(problem, observer).into();
    }
    Ok(drawn)
}

/// The part of a `screen` to show, and what to look at in it. That is the worst element, with any others of its cause that
/// fit. An element that does not fit is shown from its start, unless its worst part lies farther on.
fn framed(cause: &[Problem], screen: Bounds, scale: f64) -> (Bounds, Bounds) {
    let ((index, part), margin) = (cause[0].worst_part, MARGIN * scale);
    let sides = [0, 1].map(|axis| (SIZE[axis] * scale).min(screen.sides()[axis]).round().max(1.0));
    let fits = |bounds: Bounds, axis: usize| bounds.sides()[axis] + 2.0 * margin <= sides[axis];
    let (part, mut subject) = (bounds_of(part), bounds_of(cause[0].rect).common(screen));
    for other in cause[1..].iter().filter(|it| it.worst_part.0 == index) {
        let both = subject.joined(bounds_of(other.rect));
        if fits(both, 0) && fits(both, 1) {
            subject = both;
        }
    }
    let [left, top] = [0, 1].map(|axis| {
        let to_show_part = (part.start[axis] - margin).min(part.end[axis] + margin - sides[axis]);
        let start = match subject.sides()[axis] <= sides[axis] {
            true => subject.centre()[axis] - sides[axis] / 2.0,
            false => (subject.start[axis] - margin).max(to_show_part),
        };
        start.min(screen.end[axis] - sides[axis]).max(screen.start[axis]).round()
    });
    (Bounds::from([left, top, sides[0], sides[1]]), subject)
}

/// Points that cover a `subject`, as the eye does in reading it.
fn fixations(subject: Bounds, ppd: f64) -> Vec<[f64; 2]> {
    let [across, down] = [0, 1].map(|axis| {
        let (start, side) = (subject.start[axis], subject.sides()[axis]);
        let count = (side / (FIXATION_STEP_DEG * ppd)).ceil().clamp(1.0, MOST_FIXATIONS);
        (0..count as usize).map(move |step| start + side * (step as f64 + 0.5) / count)
    });
    down.flat_map(|y| across.clone().map(move |x| [x, y])).collect()
}
