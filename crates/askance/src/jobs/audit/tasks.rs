//! Measuring an audit's inputs, with its pages side by side.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::{Result, ensure};

use super::verdicts::Subject;
use super::{Audit, Measured, Screens};
use crate::internal::{Input, Run};

/// Unless the user says otherwise. The browser's memory grows with each open page.
const MOST_AT_ONCE: usize = 8;

/// One input, on one device.
pub struct Task {
    pub input: Input,
    /// What a baseline knows it by.
    pub key: String,
    /// Its options.
    pub job: Arc<Audit>,
}

impl Task {
    pub fn subject(&self) -> Subject<'_> {
        Subject { name: &self.input.as_given, key: &self.key, job: &self.job }
    }

    fn measured(&self, run: &Run) -> Result<Measured> {
        let (Self { input, job, .. }, mut screens) = (self, Screens::default());
        let (mut keep, mut log) = (|index, image| screens.keep(index, image), job.log());
        log.keep = job.writes_a_report().then_some(&mut keep as _);
        if let Some(swept) = input.sweep(&job.page, job.geometry, log, run) {
            let (inventory, marked, visit) = swept?;
            return Ok(Measured { inventory, marked: Some(marked), visit: Some(visit), screens });
        }
        ensure!(
            !input.is_video(),
            "{}: is a video; save the frame that matters as a picture, and audit that",
            input.name
        );
        job.measured_picture(input, run)
    }
}

/// Gives each task's index and outcome to `take` as soon as it is measured, on this thread. No more than `jobs` pages
/// wait for their turn, so memory does not grow with their number.
pub fn measure_all(
    tasks: &[Task],
    jobs: Option<usize>,
    run: &Run,
    mut take: impl FnMut(usize, Result<Measured>) -> Result<()>,
) -> Result<()> {
    let (pages, pictures): (Vec<_>, Vec<_>) =
        tasks.iter().enumerate().partition(|(_, task)| task.input.is_page());
    // A page spends part of its time waiting, so one more keeps the cores busy.
    let usual = || (thread::available_parallelism().map_or(1, NonZero::get) + 1).min(MOST_AT_ONCE);
    let (workers, next) = (jobs.unwrap_or_else(usual).min(pages.len()), AtomicUsize::new(0));
    pictures.into_iter().try_for_each(|(index, task)| take(index, task.measured(run)))?;
    thread::scope(|scope| {
        let (sender, measured) = mpsc::sync_channel(0);
        for sender in std::iter::repeat_n(sender, workers) {
            let (pages, next) = (&pages, &next);
            scope.spawn(move || {
                while let Some(&(index, task)) = pages.get(next.fetch_add(1, Relaxed))
                    && sender.send((index, task.measured(run))).is_ok()
                {}
            });
        }
        measured.into_iter().try_for_each(|(index, outcome)| take(index, outcome))
    })
}
