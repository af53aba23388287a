//! A job under way: its progress, and the report that it builds up.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};

use crate::jobs::{Control, Event, JobError, Report};
use crate::text::Spelling;
use crate::{Backend, Curve, Grid, Mode, Renderer, Settings};

pub struct Run<'a> {
    control: &'a Control,
    /// The report, and the text of each note and warning so far, so that none is given twice.
    report: Mutex<(Report, HashSet<String>)>,
    parts: AtomicUsize,
    parts_done: AtomicUsize,
    /// How many outputs the current part has, and how many of them are written.
    outputs: [AtomicUsize; 2],
    /// Those that the pages of an audit share. They end with the job.
    #[cfg(feature = "pages")]
    pub browsers: Arc<askance_browser::Browsers>,
}

impl<'a> Run<'a> {
    /// Runs `work`. Any error after cancelling counts as cancelled, since cancelling stops child processes.
    pub fn of<T>(
        control: &'a Control,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<(T, Report), JobError> {
        let run = Self {
            control,
            report: Mutex::default(),
            parts: 1.into(),
            parts_done: 0.into(),
            outputs: [1.into(), 0.into()],
            #[cfg(feature = "pages")]
            browsers: Arc::default(),
        };
        match run.advance(0.0).and_then(|()| work(&run)) {
            Ok(result) => {
                Ok((result, run.report.into_inner().unwrap_or_else(PoisonError::into_inner).0))
            }
            Err(_) if control.is_cancelled() => Err(JobError::cancelled()),
            Err(error) => Err(JobError::spelt(error, control.spelling)),
        }
    }

    pub fn control(&self) -> &Control {
        self.control
    }

    pub fn spelling(&self) -> Spelling {
        self.control.spelling
    }

    pub fn cancelled(&self) -> &Arc<AtomicBool> {
        &self.control.cancelled
    }

    /// For about `pixels` in all.
    pub fn renderer(&self, backend: Backend, pixels: u64) -> Result<Renderer> {
        Ok(self.control.renderer.clone().map_or_else(|| Renderer::for_job(backend, pixels), Ok)?)
    }

    /// Says how many inputs or trials there are, which count equally towards the progress.
    pub fn expect(&self, parts: usize) {
        self.parts.store(parts, Relaxed);
        self.report.lock().unwrap_or_else(PoisonError::into_inner).0.attempted = parts;
    }

    /// For a part that runs alone and writes several `outputs`, which count equally towards it.
    pub fn divide_part(&self, outputs: usize) {
        self.outputs[0].store(outputs, Relaxed);
    }

    /// What has been said and written so far.
    pub fn so_far(&self) -> Report {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    pub fn check_cancelled(&self) -> Result<()> {
        ensure!(!self.control.is_cancelled(), JobError::cancelled());
        Ok(())
    }

    /// Reports the `share` of the current output that is done. Fails if the job is cancelled.
    pub fn advance(&self, share: f64) -> Result<()> {
        self.check_cancelled()?;
        let [outputs, written] = self.outputs.each_ref().map(|count| count.load(Relaxed) as f64);
        let done =
            self.parts_done.load(Relaxed) as f64 + (written + share.clamp(0.0, 1.0)) / outputs;
        self.tell(Event::Progress((done / self.parts.load(Relaxed) as f64).min(1.0)));
        Ok(())
    }

    /// Ends one part. Fails only if the job is cancelled.
    pub fn end_part(&self, outcome: Result<()>) -> Result<()> {
        self.outputs[1].store(0, Relaxed);
        self.parts_done.fetch_add(1, Relaxed);
        self.advance(0.0)?;
        outcome.unwrap_or_else(|error| {
            self.tell(Event::Failed(JobError::spelt(error, self.spelling())))
        });
        Ok(())
    }

    pub fn note(&self, text: String) {
        self.tell(Event::Note(self.spelling().printable(text)));
    }

    pub fn warn(&self, text: impl Into<String>) {
        self.tell(Event::Warning(self.spelling().printable(text.into())));
    }

    pub fn wrote(&self, path: &Path) {
        self.outputs[1].fetch_add(1, Relaxed);
        self.tell(Event::Wrote(path.to_owned()));
    }

    pub fn warn_of_unused(&self, settings: &Settings) {
        if settings.curve != Curve::default() && settings.mode != Mode::Mip {
            self.warn("\0[curve] has no effect without \0[mode] mip");
        }
        if settings.grid != Grid::default() && settings.mode != Mode::Sectors {
            self.warn("\0[grid] has no effect without \0[mode] sectors");
        }
    }

    fn tell(&self, event: Event) {
        let mut locked = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        let (report, said) = &mut *locked;
        match event.clone() {
            Event::Note(text) | Event::Warning(text) if !said.insert(text.clone()) => return,
            Event::Note(text) => report.notes.push(text),
            Event::Warning(text) => report.warnings.push(text),
            Event::Wrote(path) => report.written.push(path),
            Event::Failed(error) => report.failures.push(error),
            Event::Progress(_) => {}
        }
        drop(locked);
        self.control.listener.iter().for_each(|listener| listener(event.clone()));
    }
}
