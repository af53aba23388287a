//! Judging two pictures for one observer.

use anyhow::{Result, anyhow};
use askance_model::changes::{ADVISED, NOTICED};
use image::RgbaImage;

use super::findings::{FORMAT, ruling};
use super::{ChangeFindings, ChangeFrom, Changed, CheckChange};
use crate::internal::Run;
use crate::jobs::check::findings::short;
use crate::jobs::check::targets::{self, Wanted};
use crate::jobs::{Assumed, Place, Viewed};
use crate::{Answer, Change, Difference, Judge, Layout, Picture, Region, Score, Settings, Watcher};

const WIDESPREAD: &str = "so much of the screen changes at once that no one change draws the eye";

pub struct Pair<'a> {
    job: &'a CheckChange,
    names: [String; 2],
    /// Opaque.
    pub images: [RgbaImage; 2],
    difference: Difference,
    /// Those that the user gave, with their names.
    targets: Vec<(String, Region)>,
}

fn picture(image: &RgbaImage) -> Result<Picture<'_, u8>> {
    Ok(Picture::new(image.as_raw(), image.width() as usize, image.height() as usize, Layout::Rgba)?)
}

fn named_by_box(it: Region) -> (String, Region) {
    (format!("{},{},{}x{}", it.x, it.y, it.width, it.height), it)
}

impl<'a> Pair<'a> {
    pub fn new(
        job: &'a CheckChange,
        names: [String; 2],
        images: [RgbaImage; 2],
        wanted: &[Wanted],
    ) -> Result<Self> {
        let difference = Difference::new(&picture(&images[0])?, &picture(&images[1])?)?;
        let wanted = if wanted.is_empty() {
            Vec::new()
        } else {
            targets::on_input(wanted, names[0].as_ref())?
        };
        targets::check_together(&wanted)?;
        let target = |it: &Wanted| {
            let size = [images[0].width(), images[0].height()].map(i64::from);
            let [x, y, width, height] = it.rect_within(size)?.map(|it| it as usize);
            Ok((it.name.clone(), Region::new(x, y, width, height)))
        };
        let targets = wanted.into_iter().map(target).collect::<Result<_>>()?;
        Ok(Self { job, names, images, difference, targets })
    }

    fn size(&self) -> [u32; 2] {
        self.images[0].dimensions().into()
    }

    /// Those that were given, or else a typical observer's first fixation.
    pub fn gazes(&self, settings: &Settings, run: &Run) -> Result<Vec<[f64; 2]>> {
        if !self.job.gazes.is_empty() {
            return Ok(self
                .job
                .gazes
                .iter()
                .map(|&it| Place::in_pixels(it, self.size()))
                .collect());
        }
        let mut typical = settings.clone();
        typical.observer = Default::default();
        let first @ [x, y] = Judge::new(&picture(&self.images[0])?, &typical)?.first_fixation();
        run.note(format!(
            "{}: no gaze was given, so it is judged from the likeliest first fixation, {x},{y}",
            self.names[0]
        ));
        Ok(vec![first])
    }

    pub fn judged(
        &self,
        observer: &str,
        assumed: &Assumed,
        gazes: &[[f64; 2]],
        run: &Run,
    ) -> Result<ChangeFindings> {
        let [width, height] = self.size().map(|it| it as usize);
        let watcher = Watcher::new([width, height], &assumed.settings)?;
        let regions = watcher.regions(&self.difference);
        let (widespread, whole) = (regions.is_none(), Region::new(0, 0, width, height));
        let found = regions.unwrap_or(vec![whole]).into_iter().map(named_by_box);
        let targets = if self.targets.is_empty() { found.collect() } else { self.targets.clone() };
        for rule in self.job.require.iter().filter(|_| !targets.is_empty()) {
            rule.check_name(targets.iter().map(|it| it.0.as_str()))?;
        }
        let needs_judge = widespread && !self.targets.is_empty();
        let judge = needs_judge
            .then(|| anyhow::Ok(Judge::new(&picture(&self.images[1])?, &assumed.settings)?))
            .transpose()?;
        let mut changes = Vec::new();
        for (name, region) in targets {
            run.check_cancelled()?;
            let change =
                if widespread { None } else { watcher.change(&self.difference, Some(region))? };
            let from = |&gaze: &[f64; 2]| match (&change, &judge) {
                (Some(change), _) => scored(change, gaze),
                (_, Some(judge)) => standing_out(judge, region, gaze)
                    .map_err(|cause| anyhow!("the target `{name}`: {cause}")),
                _ if widespread => {
                    let text = format!(
                        "Cannot tell: {WIDESPREAD}. Name what should stand out with \0[targets]."
                    );
                    Ok(unscored(
                        gaze,
                        Answer::CannotTell(WIDESPREAD.into()),
                        run.spelling().spell(&text),
                    ))
                }
                _ => Ok(unscored(gaze, Answer::No, "Missed: nothing changes there.".into())),
            };
            let from = gazes.iter().map(from).collect::<Result<_>>()?;
            let rect = [region.x, region.y, region.width, region.height].map(|it| it as i64);
            changes.push(Changed { name, rect, from });
        }
        let rules: Vec<_> = self.job.require.iter().map(|rule| ruling(rule, &changes)).collect();
        let [input, then] = self.names.clone();
        Ok(ChangeFindings {
            format: FORMAT,
            model: crate::MODEL_VERSION,
            input,
            then,
            size: self.size(),
            geometry: Viewed::of(assumed, self.job.geometry),
            observer: observer.into(),
            widespread,
            changes,
            passed: rules.iter().all(|it| it.passed),
            rules,
        })
    }
}

fn unscored(gaze: [f64; 2], answer: Answer, text: String) -> ChangeFrom {
    ChangeFrom {
        gaze,
        answer,
        text,
        distance_deg: None,
        in_view: None,
        times_threshold: None,
        noticed: None,
        within_px: None,
    }
}

fn scored(change: &Change, gaze: [f64; 2]) -> Result<ChangeFrom> {
    let verdict = change.verdict(gaze)?;
    let (times, away) = (verdict.times_threshold, verdict.distance_deg);
    let within_px =
        (times < NOTICED).then(|| change.noticed_within(gaze)).flatten().map(f64::floor);
    let measured = format!(
        "{away:.0}° away, it has {}% of the strength that it needs to catch the eye",
        (100.0 * times / NOTICED).floor()
    );
    let stronger = match (10.0 * ADVISED / times).ceil() / 10.0 {
        factor @ ..=10.0 => format!("it {factor} times the contrast, or a larger area"),
        _ => "it a far larger area, and more contrast".into(),
    };
    let fix = match within_px {
        Some(near) if !verdict.in_view => format!("Put it within {near} px of the gaze."),
        Some(near) => format!("Put it within {near} px of the gaze. Or give {stronger}."),
        None => format!("Give {stronger}."),
    };
    let (answer, text) = match verdict.in_view {
        _ if times >= NOTICED => (Answer::Yes, format!("Noticed: {measured}.")),
        true => (Answer::No, format!("Missed: {measured}. {fix}")),
        false => (
            Answer::No,
            format!("Missed: {away:.0}° away, it is outside what they have in view. {fix}"),
        ),
    };
    Ok(ChangeFrom {
        distance_deg: Some(short(away)),
        in_view: Some(verdict.in_view),
        times_threshold: Some(short(times)),
        noticed: Some(short(verdict.noticed)),
        within_px,
        ..unscored(gaze, answer, text)
    })
}

/// `judge` has the picture after.
fn standing_out(judge: &Judge, region: Region, gaze: [f64; 2]) -> Result<ChangeFrom> {
    let (target, look) = (judge.target(region)?, judge.look(gaze)?);
    let verdict = target.verdict(&look);
    let advice = target
        .advice(&look, &verdict)
        .into_iter()
        .find(|it| matches!(it.score, Score::StandsOut | Score::Visible));
    let text = match verdict.answers.stands_out {
        Answer::Yes => format!("Noticed: {WIDESPREAD}, but this stands out."),
        _ => format!(
            "Missed: {WIDESPREAD}. {}",
            advice.map_or("It does not stand out.".into(), |it| it.text)
        ),
    };
    Ok(unscored(gaze, verdict.answers.stands_out, text))
}
