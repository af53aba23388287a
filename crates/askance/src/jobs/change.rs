//! Whether people will notice the difference between two pictures of one screen.

mod findings;
mod judging;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use askance_model::settings::check;
use image::{DynamicImage, RgbaImage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::findings::{ChangeFindings, ChangeFrom, Changed};
use self::judging::Pair;
use super::check::each_observer;
use super::check::targets::Wanted;
use super::place::{GivenPoint, points};
use super::target::GivenTarget;
use super::{Check, Control, Demand, Geometry, Image, JobError, Page, Place, Report, Rule, Target};
use crate::internal::{Input, Protected, Run, Scale, flatten};
use crate::options::forms::{all_parsed, any_path};
use crate::{Observer, Score, Settings};

const MOST_GAZES: f64 = 1000.0;

/// Judges what changes between two pictures, from each of some gazes, as `askance check --then` does.
///
/// ```no_run
/// use askance::jobs::{CheckChange, Control, Place};
///
/// let mut job = CheckChange::new("before.png", "after.png");
/// job.gazes = vec![[Place::Fraction(0.5); 2]];
/// job.require = vec!["noticed".parse()?];
///
/// let checked = job.run(&Control::default())?;
/// for change in &checked.findings[0].changes {
///     println!("{}: {}", change.name, change.from[0].text);
/// }
/// assert!(checked.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckChange {
    /// A picture of the screen before the change.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "INPUT")]
    pub before: Option<PathBuf>,
    /// A picture of the same screen a moment later. What has changed in it is judged, and may be required to be noticed.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "PICTURE")]
    pub then: Option<PathBuf>,
    /// Where the eye rests, as for [`Check`]. Default: the likeliest first fixation on the picture before.
    #[serde(deserialize_with = "points")]
    #[schemars(title = "X,Y", with = "Vec<GivenPoint>")]
    pub gazes: Vec<[Place; 2]>,
    /// A box in which to judge the change, such as ammo=748,328,64x64. Default: each separate change.
    #[serde(deserialize_with = "all_parsed")]
    #[schemars(title = "TARGET", with = "Vec<GivenTarget>")]
    pub targets: Vec<Target>,
    /// A table of more targets, with the columns name, x, y, width and height.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "FILE")]
    pub target_table: Option<PathBuf>,
    /// Observers to judge for, each in turn.
    #[schemars(title = "WHO", with = "Vec<String>")]
    pub observers: Vec<Observer>,
    /// A rule that must hold for every change and gaze: noticed, or the weaker visible. For one target, write NAME:noticed.
    #[schemars(title = "RULE", with = "Vec<String>")]
    pub require: Vec<Rule>,
    /// Also write a report to forward, as one HTML file.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "FILE")]
    pub output: Option<PathBuf>,
    /// Let `output` replace a file that askance did not write. An input is never replaced.
    pub force: bool,
    /// The model.
    #[serde(flatten)]
    pub settings: Settings,
    /// How the pictures are viewed.
    #[serde(flatten)]
    pub geometry: Geometry,
}

/// What [`CheckChange`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangeChecked {
    /// One for each observer.
    pub findings: Vec<ChangeFindings>,
    /// Its notes and warnings.
    pub report: Report,
}

impl ChangeChecked {
    /// Whether every rule holds for every observer.
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|findings| findings.passed)
    }

    /// The outcome in a few words, as in "Failed: 1 of 2 changes may be missed".
    pub fn headline(&self) -> String {
        findings::headline(&self.findings)
    }
}

impl CheckChange {
    /// With the defaults.
    pub fn new(before: impl Into<PathBuf>, then: impl Into<PathBuf>) -> Self {
        Self { before: Some(before.into()), then: Some(then.into()), ..Self::default() }
    }

    /// Fails if either picture cannot be used.
    pub fn run(&self, control: &Control) -> Result<ChangeChecked, JobError> {
        self.reporting(control, |run| {
            let (Some(before), Some(then)) = (&self.before, &self.then) else {
                bail!("a change takes two pictures; name the one before, and give \0[then]");
            };
            let ((first, marked), (second, _)) = (self.open(before, run)?, self.open(then, run)?);
            Ok(([before, then].map(|it| it.display().to_string()), [first, second], marked))
        })
    }

    /// The same for pixels in memory, in place of `before` and `then`.
    pub fn run_on(
        &self,
        [before, then]: [Image; 2],
        control: &Control,
    ) -> Result<ChangeChecked, JobError> {
        self.reporting(control, |_| {
            Ok((
                ["before", "after"].map(String::from),
                [before.into_dynamic()?, then.into_dynamic()?],
                None,
            ))
        })
    }

    fn open(&self, path: &Path, run: &Run) -> Result<(DynamicImage, Option<Scale>)> {
        let input = Input::new(path)?;
        let name = &input.name;
        ensure!(
            !input.is_page(),
            "{name}: is a page; give two screenshots, or audit it with a step such as \0[click]"
        );
        ensure!(
            !input.is_video(),
            "{name}: is a video; save the two frames that matter as pictures, and check those"
        );
        let source = input.open(&Page::default(), self.geometry, run)?;
        Ok((source.content.into_picture(0.0)?, source.marked))
    }

    fn check(&self) -> Result<()> {
        check("the number of gazes", self.gazes.len() as f64, 0.0..=MOST_GAZES)?;
        for rule in &self.require {
            ensure!(
                matches!(rule.demand, Demand::Noticed | Demand::Score(Score::Visible)),
                "`{}` is no rule for a change; give noticed or visible, or check the later picture by itself",
                rule.typed
            );
        }
        let Some(output) = &self.output else { return Ok(()) };
        Check::check_report_name(output)?;
        let files = [&self.before, &self.then, &self.target_table].map(Option::as_deref);
        Protected::new(files.into_iter().flatten()).check_report(output, self.force)
    }

    /// `open` gives the names of the two pictures, their pixels, and the scale that the first is marked with.
    fn reporting(
        &self,
        control: &Control,
        open: impl FnOnce(&Run) -> Result<([String; 2], [DynamicImage; 2], Option<Scale>)>,
    ) -> Result<ChangeChecked, JobError> {
        let (findings, report) = Run::of(control, |run| {
            self.check()?;
            run.warn_of_unused(&self.settings);
            let observers = each_observer(&self.observers, &self.settings, self.geometry)?;
            let wanted = Wanted::all(&self.targets, self.target_table.as_deref(), run)?;
            let (names, images, marked) = open(run)?;
            let both = names.join(" and ");
            let pair = Pair::new(self, names, images.map(|it| self.opaque(it)), &wanted)
                .context(both.clone())?;
            let (mut all, mut gazes) = (Vec::new(), None);
            for (name, settings) in &observers {
                let assumed = self.geometry.resolve(settings, marked, None)?;
                run.note(format!("judged at {}", assumed.in_words));
                let gazes = match &gazes {
                    Some(gazes) => gazes,
                    None => gazes.insert(pair.gazes(&assumed.settings, run)?),
                };
                all.push((
                    pair.judged(name, &assumed, gazes, run).context(both.clone())?,
                    assumed.settings,
                ));
            }
            if let Some(output) = &self.output {
                let text = report::web_page(&pair, &all, run)?;
                askance_media::write_atomically(output, text.as_bytes())
                    .map_err(JobError::output)?;
                run.wrote(output);
            }
            Ok(all.into_iter().map(|it| it.0).collect())
        })?;
        Ok(ChangeChecked { findings, report })
    }

    fn opaque(&self, image: DynamicImage) -> RgbaImage {
        let mut image = image.into_rgba8();
        flatten(&mut image, self.settings.background);
        image
    }
}
