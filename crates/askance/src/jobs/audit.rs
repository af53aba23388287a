//! What is wrong with a page or a screenshot, found without being told where to look.

mod baseline;
pub(crate) mod config;
mod junit;
mod listing;
mod markdown;
mod outputs;
mod picture;
mod plan;
mod report;
mod sitemap;
pub(crate) mod store;
mod tasks;
pub(crate) mod verdicts;
pub mod wording;

use std::path::PathBuf;

use anyhow::{Result, ensure};
pub use askance_audit::{
    Feedback, Ignore, Known, Level, MessageSeen, Moment, PathStop, Problem, RuleLevel, SeenBy,
    Shown, Undecided, Verdicts, ZoomNeeded, rule_names,
};
use askance_audit::{Scope, is_wanted};
use askance_collect::Log;
use askance_model::settings::check;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::picture::AuditedPixels;
use self::plan::Plan;
pub(crate) use self::report::Screens;
use self::store::Disk;
use self::verdicts::Judging;
use super::{Control, Geometry, JobError, Page, Report, Viewed, Visit};
use crate::internal::{Run, Scale};
use crate::options::forms::{any_path, paths};
use crate::scene::inventory::{Aspect, Inventory};
use crate::{Observer, Settings};

/// The version of the JSON.
const FORMAT: u32 = 1;

const MOST_OBSERVERS: f64 = 32.0;
const MOST_JOBS: f64 = 64.0;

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
    /// URLs, HTML files, screenshots, folders of screenshots, sitemaps, or .txt lists of addresses.
    #[serde(deserialize_with = "paths")]
    #[schemars(title = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A TOML file of pages, rules and ignores. Other options override it, and any inputs take the place of its pages.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "FILE")]
    pub config: Option<PathBuf>,
    /// The address that paths such as /basket are under.
    #[schemars(title = "URL")]
    pub base_url: Option<String>,
    /// An observer to judge for, such as age-75 or central-scotoma:3, besides typical, age-65, deuteranopia and protanopia.
    /// Text that is too small for one that you give is an error.
    #[schemars(title = "WHO", with = "Vec<String>")]
    pub observers: Vec<Observer>,
    /// The level of a rule's findings, such as text-size=error. The rules are text-contrast, text-size, control-contrast,
    /// colour-only, focus and feedback, and the levels off, warn and error.
    #[schemars(title = "NAME=LEVEL", with = "Vec<String>")]
    pub rules: Vec<RuleLevel>,
    /// A CSS selector. Only what is in its matches is audited, and a page with none is an error.
    #[schemars(title = "SELECTOR")]
    pub include: Vec<String>,
    /// A CSS selector. Nothing in its matches is audited, though they stay in the page.
    #[schemars(title = "SELECTOR")]
    pub exclude: Vec<String>,
    /// Findings that are counted but not reported. Front ends give them in a `config`.
    #[schemars(skip)]
    pub ignore: Vec<Ignore>,
    /// A file of known findings, which pass. Only new ones are reported.
    #[serde(deserialize_with = "any_path")]
    #[schemars(title = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the findings into the `baseline`, and pass. Pages that are not audited keep their entries.
    pub update_baseline: bool,
    /// Also write an .html report to forward, JUnit's .xml, or an .md summary for a pull request.
    #[serde(deserialize_with = "paths")]
    #[schemars(title = "FILE")]
    pub output: Vec<PathBuf>,
    /// Let `output` or `update_baseline` replace a file that is not askance's, or is damaged. An input is never replaced.
    pub force: bool,
    /// How many pages are open at once, up to 64. Default: one more than the cores, and at most 8.
    pub jobs: Option<usize>,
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
    /// Its name, or the one that the configuration gives it. An address has none of the parts that may be secret.
    pub input: String,
    /// Whether no finding is an error, but for known and ignored ones.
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
pub(crate) struct Measured {
    pub inventory: Inventory,
    pub marked: Option<Scale>,
    pub visit: Option<Visit>,
    /// Those of a page are kept only for a report.
    pub screens: Screens,
}

impl Audit {
    /// The configuration that the command runs when it is given no input.
    pub const USUAL_CONFIG: &str = "askance.toml";

    /// With the defaults.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// A bad input stops nothing, and is listed in [`Report::failures`].
    pub fn run(&self, control: &Control) -> Result<Audited, JobError> {
        let (inputs, report) = Run::of(control, |run| self.audit_inputs(run))?;
        Ok(Audited { inputs, report })
    }

    fn audit_inputs(&self, run: &Run) -> Result<Vec<AuditedInput>> {
        let Plan { job, tasks, unusable, read, is_partial } = Plan::of(self, run)?;
        let pages = tasks.iter().filter(|task| task.input.is_page()).count();
        self.page.unused(pages > 0, pages < tasks.len()).into_iter().for_each(|it| run.warn(it));
        let mut judging = Judging::new(&job, tasks.len() + unusable.len(), &read, &Disk, run)?;
        unusable.into_iter().try_for_each(|error| judging.fail(None, error))?;
        tasks::measure_all(&tasks, job.jobs, run, |index, measured| {
            judging.add(index, tasks[index].subject(), measured)
        })?;
        if !is_partial {
            judging.warn_of_unused_ignores();
        }
        judging.finish()
    }

    /// Fails for options that no input could be audited with.
    pub(crate) fn check(&self, run: &Run) -> Result<()> {
        check("the number of observers", self.observers.len() as f64, 0.0..=MOST_OBSERVERS)?;
        check("the number of pages at once", self.jobs.unwrap_or(1) as f64, 1.0..=MOST_JOBS)?;
        for observer in [&Observer::default()].into_iter().chain(&self.observers) {
            let mut settings = Settings::default();
            settings.observer = observer.clone();
            self.geometry.resolve(&settings, None, None)?;
        }
        self.output.iter().try_for_each(|output| outputs::Kind::of(output).map(drop))?;
        ensure!(
            self.baseline.is_some() || !self.update_baseline,
            "\0[update_baseline] has no file to write; give \0[baseline] too, such as askance-baseline.json"
        );
        if !self.page.look_at.is_empty() {
            run.warn("\0[look_at] has no effect, since an audit looks at each thing in turn");
        }
        Ok(())
    }

    fn scope(&self) -> Scope<'_> {
        Scope { include: &self.include, exclude: &self.exclude, ignore: &self.ignore }
    }

    /// What is to be gathered from a page. No screen is kept.
    pub(crate) fn log<'a>(&self) -> Log<'a> {
        Log {
            watches_steps: is_wanted(Aspect::Feedback, &self.rules),
            walks_focus: is_wanted(Aspect::Focus, &self.rules),
            parts: self.scope().parts(),
            ..Log::default()
        }
    }

    pub(crate) fn writes_a_report(&self) -> bool {
        self.output.iter().any(|it| matches!(outputs::Kind::of(it), Ok(outputs::Kind::Report)))
    }
}
