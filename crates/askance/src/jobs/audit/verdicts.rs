//! Judging each input as it is measured, and then writing the baseline and the outputs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, ensure};
use askance_audit::{Audience, Terms};

use super::baseline::Baseline;
use super::outputs::{self, Failed};
use super::report::Reporter;
use super::store::Store;
use super::{Audit, AuditedInput, FORMAT, Known, Measured, wording};
use crate::Settings;
use crate::internal::Run;
use crate::jobs::Viewed;
use crate::text::counted;

/// One input that is to be judged.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub name: &'a str,
    /// What a baseline knows it by.
    pub key: &'a str,
    /// Its options.
    pub job: &'a Audit,
}

pub struct Judging<'a> {
    /// The options of the whole audit.
    job: &'a Audit,
    store: &'a dyn Store,
    run: &'a Run<'a>,
    count: usize,
    baseline: Baseline,
    /// The entries of the inputs that have been judged.
    updated: Baseline,
    reporter: Option<Reporter>,
    /// By their indices, since they may come in any order.
    audited: BTreeMap<usize, AuditedInput>,
    failed: Vec<Failed>,
    /// Whether each ignore, by its rule and selector, has covered anything.
    ignores: BTreeMap<(String, String), bool>,
}

impl Audit {
    /// Applies the rules to one input. `baseline` has its known findings.
    pub(super) fn judge(
        &self,
        name: &str,
        Measured { inventory, marked, visit, .. }: &Measured,
        baseline: &[Known],
        run: &Run,
    ) -> Result<(AuditedInput, Audience)> {
        let assumed = self.geometry.resolve(&Settings::default(), *marked, None);
        let assumed = assumed.with_context(|| name.to_owned())?;
        run.note(format!("judged at {}", assumed.in_words));
        let zoom = visit.as_ref().map_or(100.0, |visit| visit.zoom);
        let audience = Audience::new(&self.observers, assumed.settings.viewing, zoom);
        let (levels, accepts_all) = (&self.rules, self.update_baseline);
        let terms = Terms { levels, scope: self.scope(), baseline, accepts_all };
        let verdicts = askance_audit::audit(inventory, &audience, terms);
        if verdicts.is_undecided() {
            run.warn(format!("{name}: nothing in it could be judged; look at what is undecided"));
        }
        let audited = AuditedInput {
            format: FORMAT,
            input: name.into(),
            passed: verdicts.passed(),
            observers: audience.observers().map(|(name, _)| name.into()).collect(),
            geometry: Viewed::of(&assumed, self.geometry),
            page: visit.clone(),
            verdicts,
        };
        Ok((audited, audience))
    }
}

impl<'a> Judging<'a> {
    /// For `count` inputs. Fails at once if the baseline cannot be read, or an output would replace a file that was `read` or is someone else's.
    pub fn new(
        job: &'a Audit,
        count: usize,
        read: &[PathBuf],
        store: &'a dyn Store,
        run: &'a Run<'a>,
    ) -> Result<Self> {
        outputs::check(job, read)?;
        run.expect(count);
        Ok(Self {
            job,
            store,
            run,
            count,
            baseline: Baseline::of(job, store)?,
            updated: Baseline::default(),
            reporter: job.writes_a_report().then(|| Reporter::new(count)),
            audited: BTreeMap::new(),
            failed: Vec::new(),
            ignores: BTreeMap::new(),
        })
    }

    /// Has [`report`](Self::report) give one, whatever the outputs.
    pub fn keep_a_report(&mut self) {
        self.reporter = Some(Reporter::new(self.count));
    }

    /// Fails only if the job is cancelled.
    pub fn add(
        &mut self,
        index: usize,
        subject: Subject,
        measured: Result<Measured>,
    ) -> Result<()> {
        let audited = match measured.and_then(|it| self.judged(index, subject, it)) {
            Ok(audited) => audited,
            Err(error) => return self.fail(Some(subject.name), error),
        };
        if self.count > 1 {
            let (done, verdict) = (
                self.audited.len() + self.failed.len() + 1,
                wording::outcome(std::slice::from_ref(&audited)),
            );
            self.run.note(format!("{done} of {}, {}: {verdict}", self.count, subject.name));
        }
        self.audited.insert(index, audited);
        self.run.end_part(Ok(()))
    }

    /// Gives up one input. Fails only if the job is cancelled.
    pub fn fail(&mut self, name: Option<&str>, error: Error) -> Result<()> {
        let message = self.run.spelling().printable(&error);
        self.failed.push(Failed { name: name.unwrap_or("input").into(), message });
        self.run.end_part(Err(error))
    }

    fn judged(
        &mut self,
        index: usize,
        Subject { name, key, job }: Subject,
        measured: Measured,
    ) -> Result<AuditedInput> {
        let Measured { inventory, screens, .. } = &measured;
        self.check_parts(name, job, &inventory.part_counts)?;
        let known = self.baseline.pages.get(key);
        let baseline = known.map_or(&[][..], Vec::as_slice);
        let (mut audited, audience) = job.judge(name, &measured, baseline, self.run)?;
        let verdicts = &mut audited.verdicts;
        // A page that has lost its styles is black on white, and would seem to be mended.
        ensure!(
            !inventory.lacks_styles || verdicts.mended.is_empty() || job.force,
            "{name}: one of its own style sheets did not load, so its known findings may only seem mended; mend that link, or give \0[force] if they are"
        );
        if known.is_none()
            && job.baseline.is_some()
            && !job.update_baseline
            && !verdicts.findings.is_empty()
        {
            self.run.warn(format!(
                "{name}: the baseline has no page \"{key}\", so all its findings are new"
            ));
        }
        self.updated.pages.insert(key.into(), std::mem::take(&mut verdicts.next_baseline));
        for (number, ignore) in
            job.ignore.iter().enumerate().filter(|it| verdicts.checked.contains_key(&it.1.rule))
        {
            let is_used =
                self.ignores.entry((ignore.rule.clone(), ignore.selector.clone())).or_default();
            *is_used |= verdicts.used_ignores.contains(&number);
        }
        if let Some(reporter) = &mut self.reporter {
            reporter.add(index, &audited, &audience, screens, inventory, self.run);
        }
        Ok(audited)
    }

    /// An audit of a part that is not there must not pass. A picture has no `counts`.
    fn check_parts(&self, name: &str, job: &Audit, counts: &[usize]) -> Result<()> {
        let mut is_absent = counts.iter().map(|&count| count == 0).chain(std::iter::repeat(true));
        for (selector, is_absent) in job.include.iter().zip(&mut is_absent) {
            ensure!(
                !is_absent,
                "{name}: \0[include] `{selector}` matches nothing; check it against the page"
            );
        }
        // Of several pages, many may lack a part that others have.
        for (selector, _) in job.exclude.iter().zip(is_absent).filter(|it| it.1 && self.count == 1)
        {
            self.run.warn(format!("{name}: \0[exclude] `{selector}` matches nothing"));
        }
        Ok(())
    }

    /// It says nothing if an input failed, since that may be the one that an ignore is for.
    pub fn warn_of_unused_ignores(&self) {
        for ((rule, selector), _) in
            self.ignores.iter().filter(|it| !it.1 && self.failed.is_empty())
        {
            self.run.warn(format!("the ignore of {rule} in `{selector}` matches no finding; take it out, or mend its selector"));
        }
    }

    /// The report of what has been judged, if one is kept.
    pub fn report(&self) -> Result<Option<String>> {
        let inputs = || self.audited.values().cloned().collect::<Vec<_>>();
        self.reporter.as_ref().map(|it| it.web_page(&inputs(), self.run)).transpose()
    }

    pub fn finish(self) -> Result<Vec<AuditedInput>> {
        let Self { job, store, run, updated, reporter, audited, mut failed, .. } = self;
        let audited: Vec<_> = audited.into_values().collect();
        let mended: usize = audited.iter().map(|it| it.verdicts.mended.len()).sum();
        if job.update_baseline && !audited.is_empty() {
            updated.save(job, store, run)?;
        } else if mended > 0 {
            let mended = counted(mended, "mended finding");
            run.note(format!("the baseline has {mended}; give \0[update_baseline], so that none can come back unnoticed"));
        }
        failed.sort();
        outputs::write(job, &audited, &failed, reporter.as_ref(), run)?;
        Ok(audited)
    }
}
