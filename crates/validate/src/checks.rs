//! The checks, in groups.

mod acuity;
mod appearance;
mod colour;
mod crowding;
mod gratings;
mod layout;
mod letters;
mod observers;
mod reading;
mod search;
mod texture;
mod verdicts;
mod words;

use askance::{Error, Judge, Mode, Picture, Region, Renderer, Sample, Settings, Verdict, Viewing};
use rayon::prelude::*;

use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Fewer typefaces, places and trials.
    Quick,
    Full,
}

impl Effort {
    fn pick<T>(self, quick: T, full: T) -> T {
        if self == Self::Quick { quick } else { full }
    }
}

type Group = fn(&Renderer, Effort, &mut Report) -> Result<(), Error>;

pub const GROUPS: &[(&str, Group)] = &[
    ("gratings", gratings::run),
    ("acuity", acuity::run),
    ("letters", letters::run),
    ("words", words::run),
    ("crowding", crowding::run),
    ("reading", reading::run),
    ("appearance", appearance::run),
    ("colour", colour::run),
    ("texture", texture::run),
    ("layout", layout::run),
    ("search", search::run),
    ("verdicts", verdicts::run),
    ("observers", observers::run),
];

/// Runs the groups for whose name `wanted` is true. It is asked just before each.
pub fn run(
    renderer: &Renderer,
    effort: Effort,
    mut wanted: impl FnMut(&str) -> bool,
) -> Result<Report, Error> {
    let mut report = Report { device: renderer.description(), ..Report::default() };
    for (name, group) in GROUPS {
        if wanted(name) {
            group(renderer, effort, &mut report)?;
        }
    }
    Ok(report)
}

const NO_LIMIT: f64 = f64::INFINITY;

fn settings(mode: Mode, ppd: f64) -> Settings {
    let mut settings = Settings::default();
    (settings.mode, settings.viewing) = (mode, Viewing::Ppd(ppd));
    settings
}

/// The verdict on a box of a picture, from one gaze.
pub(crate) fn verdict<S: Sample>(
    picture: &Picture<S>,
    ppd: f64,
    target: Region,
    gaze: [f64; 2],
) -> Result<Verdict, Error> {
    verdict_with(picture, &settings(Mode::Glance, ppd), target, gaze)
}

pub(crate) fn verdict_with<S: Sample>(
    picture: &Picture<S>,
    settings: &Settings,
    target: Region,
    gaze: [f64; 2],
) -> Result<Verdict, Error> {
    let judge = Judge::new(picture, settings)?;
    Ok(judge.target(target)?.verdict(&judge.look(gaze)?))
}

/// Measures the cases side by side.
fn each<T: Sync, M: Send>(
    cases: &[T],
    measure: impl Fn(&T) -> Result<M, Error> + Sync + Send,
) -> Result<Vec<M>, Error> {
    cases.par_iter().with_max_len(1).map(measure).collect()
}
