//! What is wrong with a page or a screenshot, found without being told where to look.

mod picture;
mod report;
pub mod wording;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use askance_audit::{Audience, is_wanted};
pub use askance_audit::{
    Feedback, Level, MessageSeen, Moment, PathStop, Problem, RuleLevel, SeenBy, Shown, Undecided,
    Verdicts, ZoomNeeded, rule_names,
};
use askance_collect::Log;
use askance_model::settings::check;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::report::{Reporter, Screens};
use super::{Check, Control, Geometry, JobError, Page, Report, Viewed, Visit};
use crate::internal::{Input, Protected, Run, Scale, inputs};
use crate::options::forms::paths;
use crate::scene::inventory::{Aspect, Inventory};
use crate::{Observer, Settings};

/// The version of the JSON.
const FORMAT: u32 = 1;

const MOST_OBSERVERS: f64 = 32.0;

/// Finds text that is too faint or too small, faint icons and fields, what is told by colour alone, a focus that
/// cannot be found and messages that are missed, as `askance audit` does.
///
/// ```no_run
/// use askance::jobs::{Audit, Control};
///
/// let mut job = Audit::new(["http://localhost:3000"]);
/// job.observers = vec!["age-75".parse()?];
/// job.rules = vec!["colour-only=warn".parse()?];
///
/// let audited = job.run(&Control::default())?;
/// for problem in &audited.inputs[0].verdicts.findings {
///     println!("{}: {} {}", problem.selector, problem.message, problem.fix);
/// }
/// assert!(audited.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Audit {
    /// URLs, HTML files, screenshots, or folders of screenshots.
    #[serde(deserialize_with = "paths")]
    #[schemars(title = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// An observer to judge for, such as age-75 or central-scotoma:3, besides typical, age-65, deuteranopia and protanopia.
    /// Text that is too small for one that you give is an error.
    #[schemars(title = "WHO", with = "Vec<String>")]
    pub observers: Vec<Observer>,
    /// The level of a rule's findings, such as text-size=error. The rules are text-contrast, text-size, control-contrast,
    /// colour-only, focus and feedback, and the levels off, warn and error.
    #[schemars(title = "NAME=LEVEL", with = "Vec<String>")]
    pub rules: Vec<RuleLevel>,
    /// Also write a report to forward, as one HTML file.
    #[serde(deserialize_with = "paths")]
    #[schemars(title = "FILE")]
    pub output: Vec<PathBuf>,
    /// Let `output` replace a file that askance did not write. An input is never replaced.
    pub force: bool,
    /// How each input is viewed.
    #[serde(flatten)]
    pub geometry: Geometry,
    /// How the inputs that are web pages are opened.
    #[serde(flatten)]
    pub page: Page,
}

/// What [`Audit`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audited {
    /// One for each input that could be audited.
    pub inputs: Vec<AuditedInput>,
    /// Its failures are the inputs that could not be.
    pub report: Report,
}

/// The audit of one input. As JSON it is a line of `askance audit --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuditedInput {
    /// The version of this format.
    pub format: u32,
    /// Its name. An address has none of the parts that may be secret.
    pub input: String,
    /// Whether no finding is an error.
    pub passed: bool,
    /// The names of those who were judged for.
    pub observers: Vec<String>,
    /// How it was taken to be viewed.
    pub geometry: Viewed,
    /// How it was opened, if it is a page.
    pub page: Option<Visit>,
    /// What the rules found.
    #[serde(flatten)]
    pub verdicts: Verdicts,
}

impl Audited {
    /// Whether every input was audited, and no finding is an error.
    pub fn passed(&self) -> bool {
        self.report.failures.is_empty() && self.inputs.iter().all(|input| input.passed)
    }
}

/// One input, measured.
struct Measured {
    inventory: Inventory,
    marked: Option<Scale>,
    visit: Option<Visit>,
    /// Those of a page are kept only for a report.
    screens: Screens,
}

impl Audit {
    /// With the defaults.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// A bad input stops nothing, and is listed in [`Report::failures`].
    pub fn run(&self, control: &Control) -> Result<Audited, JobError> {
        let (inputs, report) = Run::of(control, |run| self.audit_inputs(run))?;
        Ok(Audited { inputs, report })
    }

    fn check(&self, run: &Run) -> Result<()> {
        ensure!(!self.inputs.is_empty(), "there are no inputs; name a page or a screenshot");
        check("the number of observers", self.observers.len() as f64, 0.0..=MOST_OBSERVERS)?;
        for observer in [&Observer::default()].into_iter().chain(&self.observers) {
            let mut settings = Settings::default();
            settings.observer = observer.clone();
            self.geometry.resolve(&settings, None, None)?;
        }
        self.output.iter().try_for_each(|output| Check::check_report_name(output))?;
        if !self.page.look_at.is_empty() {
            run.warn("\0[look_at] has no effect, since an audit looks at each thing in turn");
        }
        Ok(())
    }

    fn check_outputs(&self, inputs: &[Input]) -> Result<()> {
        let files = inputs.iter().filter_map(|input| input.file.as_deref());
        let protected = Protected::new(files.chain(self.page.storage_state.as_deref()));
        self.output.iter().try_for_each(|output| protected.check_report(output, self.force))
    }

    fn audit_inputs(&self, run: &Run) -> Result<Vec<AuditedInput>> {
        self.check(run)?;
        let (inputs, bad_inputs) = inputs::expanded(&self.inputs);
        self.check_outputs(&inputs)?;
        let pages = inputs.iter().filter(|input| input.is_page()).count();
        self.page.unused(pages > 0, pages < inputs.len()).into_iter().for_each(|it| run.warn(it));
        run.expect(inputs.len() + bad_inputs.len());
        let measured = inputs.iter().map(|it| Ok((it.as_given.as_str(), self.measured(it, run)?)));
        self.judge_all(inputs.len(), bad_inputs.into_iter().map(Err).chain(measured), run)
    }

    /// Judges up to `count` inputs as each is measured, and writes the outputs.
    fn judge_all<'a>(
        &self,
        count: usize,
        measured: impl Iterator<Item = Result<(&'a str, Measured)>>,
        run: &Run,
    ) -> Result<Vec<AuditedInput>> {
        let mut audited = Vec::new();
        let mut reporter = (!self.output.is_empty()).then(|| Reporter::new(count));
        for input in measured {
            let judged = input.and_then(|(name, it)| self.judged(name, it, reporter.as_mut(), run));
            run.end_part(judged.map(|it| audited.push(it)))?;
        }
        if let Some(reporter) = reporter {
            let text = reporter.web_page(&audited, run)?;
            for output in &self.output {
                askance_media::write_atomically(output, text.as_bytes())
                    .map_err(JobError::output)?;
                run.wrote(output);
            }
        }
        Ok(audited)
    }

    fn measured(&self, input: &Input, run: &Run) -> Result<Measured> {
        let mut screens = Screens::default();
        let mut keep = |index, image| screens.keep(index, image);
        let log = Log {
            watches_steps: is_wanted(Aspect::Feedback, &self.rules),
            walks_focus: is_wanted(Aspect::Focus, &self.rules),
            keep: (!self.output.is_empty()).then_some(&mut keep as _),
            ..Log::default()
        };
        if let Some(swept) = input.sweep(&self.page, self.geometry, log, run) {
            let (inventory, marked, visit) = swept?;
            return Ok(Measured { inventory, marked: Some(marked), visit: Some(visit), screens });
        }
        ensure!(
            !input.is_video(),
            "{}: is a video; save the frame that matters as a picture, and audit that",
            input.name
        );
        self.measured_picture(input, run)
    }

    fn judged(
        &self,
        name: &str,
        Measured { inventory, marked, visit, screens }: Measured,
        reporter: Option<&mut Reporter>,
        run: &Run,
    ) -> Result<AuditedInput> {
        let assumed = self
            .geometry
            .resolve(&Settings::default(), marked, None)
            .with_context(|| name.to_owned())?;
        run.note(format!("judged at {}", assumed.in_words));
        let zoom = visit.as_ref().map_or(100.0, |visit| visit.zoom);
        let audience = Audience::new(&self.observers, assumed.settings.viewing, zoom);
        let verdicts = askance_audit::audit(&inventory, &audience, &self.rules);
        if verdicts.is_undecided() {
            run.warn(format!("{name}: nothing in it could be judged; look at what is undecided"));
        }
        let audited = AuditedInput {
            format: FORMAT,
            input: name.into(),
            passed: verdicts.passed(),
            observers: audience.observers().map(|(name, _)| name.into()).collect(),
            geometry: Viewed::of(&assumed, self.geometry),
            page: visit,
            verdicts,
        };
        if let Some(reporter) = reporter {
            reporter.add(&audited, &audience, &screens, &inventory, run);
        }
        Ok(audited)
    }
}
