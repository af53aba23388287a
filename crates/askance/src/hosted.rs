//! An audit of a page that another program has open, such as a test in Playwright. That program is the host: it
//! carries out each [`Ask`] and gives back a [`Reply`], so nothing here waits, and it builds for the web.

mod driver;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use askance_collect::secrets::{Secrets, is_secret};
use askance_collect::{Collector, Driver, Error, Request, Scope, Swept};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::driver::{Ask, EVENTS, Reply};
use self::driver::{Host, Line};
use crate::internal::{Run, Scale};
pub use crate::jobs::audit::store::{Disk, Store};
use crate::jobs::audit::verdicts::{Judging, Subject};
use crate::jobs::audit::{Measured, Screens};
use crate::jobs::{Audit, Audited, AuditedInput, Control, Device, JobError, Page, Visit, wording};
use crate::options::{self, Field};
use crate::{MAX_PIXELS, MAX_SIDE};

/// How long a page may take to answer an action.
const TIMEOUT: Duration = Duration::from_secs(30);

/// In CSS pixels. A touch screen whose shorter side is less is a phone's.
const NARROWEST_TABLET: u32 = 600;

const FACTS: &str = "() => {
    const stored = () => { try { return Object.entries({ ...localStorage, ...sessionStorage }); } catch { return []; } };
    return {
        size: [innerWidth, innerHeight],
        scale: devicePixelRatio,
        has_touch: navigator.maxTouchPoints > 0 && matchMedia('(hover: none)').matches,
        is_dark: matchMedia('(prefers-color-scheme: dark)').matches,
        is_hovering: !!document.querySelector(':is(a[href], button, [role=button]):hover:not(:focus)'),
        values: [...stored(), ...[...document.querySelectorAll('input[type=password]')].map((it) => ['password', it.value])],
    };
}";

const HOVERING: &str = "the pointer is over a link or a button, which is judged in its hover colours; for its usual ones, first call page.mouse.move(0, 0)";

/// The options of [`Audit`] that a host offers. The page and its window are the host's own.
pub fn fields() -> Vec<Field> {
    const OFFERED: [&str; 11] = [
        "config",
        "observers",
        "rules",
        "include",
        "exclude",
        "baseline",
        "update_baseline",
        "force",
        "display",
        "ppd",
        "screen",
    ];
    options::of::<Audit>().into_iter().filter(|it| OFFERED.contains(&it.name.as_str())).collect()
}

/// What a host wants, besides the options.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hosting {
    /// What the findings and the baseline call this page in this state.
    pub name: Option<String>,
    /// Whether to walk the Tab order, even if no level is given for the rule `focus`.
    pub focus: bool,
    /// Whether the host has an action to do at [`Ask::Act`].
    pub has_action: bool,
    /// Whether [`Judged::report`] is wanted.
    pub wants_report: bool,
}

/// What the page says of itself.
#[derive(Deserialize)]
struct Facts {
    size: [u32; 2],
    scale: f64,
    has_touch: bool,
    is_dark: bool,
    /// Whether the pointer is over a link or a button that was not the last to be used.
    is_hovering: bool,
    /// Names and values that it stores, some of which are secret.
    values: Vec<(String, String)>,
}

/// The answer to [`Ask::Describe`].
#[derive(Deserialize)]
struct Described {
    url: String,
    viewport: Option<[u32; 2]>,
    cookies: Vec<(String, String)>,
}

/// An audit that is under way.
pub struct Hosted {
    line: Rc<RefCell<Line>>,
    work: Pin<Box<dyn Future<Output = Result<Gathered>>>>,
    control: Control,
}

/// What [`Hosted::resume`] gives.
pub enum Turn {
    /// The host is to do this, and resume with its reply.
    Ask(Ask),
    /// The page is as it was, and is not needed any more.
    Done(Box<Gathered>),
}

/// A page, measured.
pub struct Gathered {
    job: Audit,
    hosting: Hosting,
    name: String,
    measured: Measured,
    /// Each follows the page's name in a message.
    warnings: Vec<&'static str>,
}

/// What [`Gathered::judge`] gives.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Judged {
    /// As a line of `askance audit --json`.
    pub audited: AuditedInput,
    /// As the command prints it.
    pub summary: String,
    /// What could not be honoured, or looks wrong.
    pub warnings: Vec<String>,
    /// A whole web page.
    pub report: Option<String>,
}

impl Hosted {
    /// Checks the options. Of the `control`, only the spelling matters.
    pub fn new(
        job: &Audit,
        hosting: Hosting,
        store: &dyn Store,
        control: &Control,
    ) -> Result<Self, JobError> {
        let (job, _) = Run::of(control, |run| {
            // A configuration's windows, steps and files are for the pages that the command opens.
            let (baseline, output) = (job.baseline.clone(), job.output.clone());
            let mut job = Audit {
                baseline,
                output,
                geometry: job.geometry,
                page: Page::default(),
                ..job.configured(store, run)?
            };
            job.check(run)?;
            ensure!(
                job.baseline.is_none() || hosting.name.is_some(),
                "a baseline needs a \0[name] for this page in this state, such as \"basket, with the menu open\""
            );
            // This says now what is wrong with the baseline or an output.
            Judging::new(&job, 1, &[], store, run)?;
            if !hosting.focus && job.rules.iter().all(|it| it.rule() != "focus") {
                job.rules.extend("focus=off".parse());
            }
            Ok(job)
        })?;
        let line = Rc::<RefCell<Line>>::default();
        Ok(Self {
            line: line.clone(),
            work: Box::pin(gather(line, job, hosting)),
            control: control.clone(),
        })
    }

    /// Goes on until the host is needed. The first call has no `reply`. Do not call it after it has ended or failed.
    pub fn resume(&mut self, reply: Option<Reply>) -> Result<Turn, JobError> {
        self.line.borrow_mut().reply = reply;
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ok(gathered)) => Ok(Turn::Done(Box::new(gathered))),
            Poll::Ready(Err(error)) => Err(JobError::spelt(error, self.control.spelling)),
            Poll::Pending => self
                .line
                .borrow_mut()
                .ask
                .take()
                .map(Turn::Ask)
                .ok_or_else(|| JobError::of(anyhow!("the host gave no reply"))),
        }
    }
}

async fn gather(line: Rc<RefCell<Line>>, job: Audit, hosting: Hosting) -> Result<Gathered> {
    let mut page = Collector::new(Host::open(line).await.map_err(explained)?, TIMEOUT);
    match measure(&mut page, job, hosting).await {
        Ok(gathered) => Ok(gathered),
        Err(error) => {
            // The first error is the one to report.
            let _ = page.restore().await;
            Err(explained(error))
        }
    }
}

fn explained(error: Error<String>) -> anyhow::Error {
    match error {
        Error::Driver(message) => anyhow!("the page could not be audited: {message}"),
        Error::Page(problem) => anyhow!("the page could not be audited: {problem}"),
    }
}

async fn describe(host: &mut Host) -> Result<(Described, Facts), Error<String>> {
    let facts = host.evaluate(Scope::Page, FACTS, Value::Null).await?;
    Ok((driver::parsed(host.ask(Ask::Describe).await?.value)?, driver::parsed(facts)?))
}

async fn measure(
    page: &mut Collector<Host>,
    mut job: Audit,
    hosting: Hosting,
) -> Result<Gathered, Error<String>> {
    page.settle().await?;
    let (described, facts) = describe(&mut page.driver).await?;
    let (viewport, scale, has_touch) =
        (described.viewport.unwrap_or(facts.size), facts.scale, facts.has_touch);
    page.driver.has_touch = has_touch;
    let (max_pixels, max_side) = (MAX_PIXELS as u64, MAX_SIDE as u64);
    let wanted = Request {
        viewport,
        scale,
        full_page: false,
        look_at: Vec::new(),
        targets: None,
        max_pixels,
        max_side,
    };
    let mut secrets = Secrets::default();
    learn(&mut secrets, &described, &facts);

    let mut screens = Screens::default();
    let (mut keep, mut log) = (|index, image| screens.keep(index, image), job.log());
    log.keep = (hosting.wants_report || job.writes_a_report()).then_some(&mut keep as _);
    page.parts = log.parts.clone();
    let act = async |host: &mut Host| host.ask(Ask::Act).await.map(drop);
    match (hosting.has_action, log.watches_steps) {
        (true, true) => page.watch_action(&wanted, &mut log, act).await?,
        (true, false) => {
            act(&mut page.driver).await?;
            page.settle().await?;
        }
        (false, _) => {}
    }
    let (described, facts) = describe(&mut page.driver).await?;
    learn(&mut secrets, &described, &facts);
    let Swept { mut inventory, is_cut } = page.sweep(&wanted, &mut log).await?;
    secrets.mask_all(&mut inventory);

    let handheld = if viewport[0].min(viewport[1]) < NARROWEST_TABLET {
        Device::Phone
    } else {
        Device::Tablet
    };
    job.geometry.display = job.geometry.display.or(has_touch.then_some(handheld));
    (job.page.viewport, job.page.dark) = (Some(viewport), facts.is_dark);
    let address = secrets.address(&described.url);
    let name = hosting.name.clone().unwrap_or(address.clone());
    let visit = Visit {
        address,
        viewport,
        zoom: 100.0,
        full_page: true,
        dark: facts.is_dark,
        storage_state: false,
        steps: Vec::new(),
    };
    let marked = Some(Scale { factor: scale, source: "as captured" });
    Ok(Gathered {
        job,
        hosting,
        name,
        measured: Measured { inventory, marked, visit: Some(visit), screens },
        warnings: is_cut
            .then_some(Swept::CUT)
            .into_iter()
            .chain(facts.is_hovering.then_some(HOVERING))
            .collect(),
    })
}

/// An application stores many plain words, such as its theme's name, so only what looks secret counts.
fn learn(secrets: &mut Secrets, described: &Described, facts: &Facts) {
    described.url.parse().iter().for_each(|url| secrets.add_from(url));
    let stored = described.cookies.iter().chain(&facts.values);
    stored.filter(|(name, value)| is_secret(name, value)).for_each(|(_, value)| secrets.add(value));
}

impl Gathered {
    /// Applies the rules, and writes any baseline and outputs.
    pub fn judge(self, store: &dyn Store, control: &Control) -> Result<Judged, JobError> {
        let Self { job, hosting, name, measured, warnings } = self;
        let ((inputs, page), report) = Run::of(control, |run| {
            let mut judging = Judging::new(&job, 1, &[], store, run)?;
            if hosting.wants_report {
                judging.keep_a_report();
            }
            warnings.iter().for_each(|warning| run.warn(format!("{name}: {warning}")));
            judging.add(
                0,
                Subject { name: &name, key: &job.key(&name), job: &job },
                Ok(measured),
            )?;
            if let Some(failure) = run.so_far().failures.pop() {
                bail!(failure);
            }
            let page = if hosting.wants_report { judging.report()? } else { None };
            Ok((judging.finish()?, page))
        })?;
        let mut all = Audited { inputs, report };
        let summary = wording::listing(&all, control.spelling);
        Ok(Judged {
            audited: all.inputs.remove(0),
            summary,
            warnings: all.report.warnings,
            report: page,
        })
    }
}
