//! `askance check` as a whole process, with few targets and with many.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askance::jobs::{Check, Control, Place};
use askance_model::units::Size;
use image::RgbaImage;
use serde::Serialize;

use super::{Timing, cpu, pictures};

const SIZE: Size = Size { width: 1440, height: 900 };
const GAZES: [[f64; 2]; 5] = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]];
const TARGETS: [usize; 2] = [50, 500];

#[derive(Serialize)]
pub struct Checking {
    pub targets: usize,
    pub gazes: usize,
    /// From starting the process to its end, with the picture read and the JSON printed.
    pub seconds: f64,
    pub peak_mb: Option<f64>,
}

/// Prints the findings on boxes of a few words each, and gives its own peak of memory.
pub fn own_check(picture: &Path, targets: usize) -> Result<Option<f64>> {
    let (mut job, mut random) = (Check::new([picture]), fastrand::Rng::with_seed(1));
    job.gazes = GAZES.map(|gaze| gaze.map(Place::Fraction)).into();
    let target = |_| {
        format!(
            "{},{},120x40",
            random.usize(20..SIZE.width - 120),
            random.usize(..SIZE.height - 80)
        )
    };
    job.targets = (0..targets).map(target).collect();
    let checked = job.run(&Control::default())?;
    ensure!(checked.passed(), "{:?}", checked.report.failures);
    crate::print(serde_json::to_string(&checked.findings)?)?;
    Ok(cpu::resident_peak_mb().ok())
}

pub fn measure(seconds: Duration) -> Result<Vec<Checking>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("page.png");
    let image = RgbaImage::from_raw(SIZE.width as u32, SIZE.height as u32, pictures::page(SIZE));
    image.context("the page has another size")?.save(&path)?;
    let time = |targets: usize| {
        let (began, mut times_ms, mut peak_mb) = (Instant::now(), Vec::new(), None);
        while times_ms.is_empty() || began.elapsed() < 4 * seconds {
            let (start, mut command) = (Instant::now(), Command::new(std::env::current_exe()?));
            let child = command
                .args(["bench", "--check-of"])
                .arg(&path)
                .arg(targets.to_string())
                .output()?;
            times_ms.push(1000.0 * start.elapsed().as_secs_f64());
            ensure!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
            peak_mb = serde_json::from_str(
                String::from_utf8(child.stdout)?.lines().last().unwrap_or_default(),
            )?;
        }
        Ok(Checking {
            targets,
            gazes: GAZES.len(),
            seconds: Timing::of(times_ms).median_ms / 1000.0,
            peak_mb,
        })
    };
    TARGETS.into_iter().map(time).collect()
}
