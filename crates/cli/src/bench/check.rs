//! `askance check` as a whole process, with few targets, with many, with a recording, and of a web page.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askance::jobs::{Check, Control, Findings, Place};
use askance_model::units::Size;
use image::RgbaImage;
use serde::Serialize;

use super::{Timing, cpu, pictures};

const SIZE: Size = Size { width: 1440, height: 900 };
const GAZES: [[f64; 2]; 5] = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]];
const TARGETS: [usize; 2] = [50, 500];
const FIXATIONS: usize = 1000;
const RECORDED_TARGETS: usize = 20;

#[derive(Serialize)]
pub struct Checking {
    pub what: &'static str,
    pub targets: usize,
    pub gazes: usize,
    /// From starting the process to its end, with the picture read and the JSON printed.
    pub seconds: f64,
    pub peak_mb: Option<f64>,
}

/// Of a few words each.
fn boxes(count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let target = |_| {
        format!(
            "{},{},120x40",
            random.usize(20..SIZE.width - 120),
            random.usize(..SIZE.height - 80)
        )
    };
    (0..count).map(target).collect()
}

/// Prints the findings, and gives its own peak of memory.
pub fn own_check(picture: &Path, targets: usize) -> Result<Option<f64>> {
    let mut job = Check::new([picture]);
    job.gazes = GAZES.map(|gaze| gaze.map(Place::Fraction)).into();
    job.targets = boxes(targets).iter().map(|text| text.parse()).collect::<Result<_>>()?;
    let checked = job.run(&Control::default())?;
    ensure!(checked.passed(), "{:?}", checked.report.failures);
    crate::print(serde_json::to_string(&checked.findings)?)?;
    Ok(cpu::resident_peak_mb().ok())
}

/// The median seconds of some `runs`, and what the last printed.
fn timed(command: &mut Command, runs: usize) -> Result<(f64, Vec<u8>)> {
    let (mut times_ms, mut printed) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let (start, child) = (Instant::now(), command.output()?);
        times_ms.push(1000.0 * start.elapsed().as_secs_f64());
        ensure!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
        printed = child.stdout;
    }
    Ok((Timing::of(times_ms).median_ms / 1000.0, printed))
}

/// From starting the browser to the JSON, with the page's own elements as targets.
fn of_page(page: &Path, what: &'static str, options: &[&str]) -> Result<Checking> {
    let mut command = crate::own_process()?;
    let (seconds, json) = timed(command.arg("check").arg(page).arg("--json").args(options), 5)?;
    let Findings { targets, gazes, .. } = serde_json::from_slice(&json)?;
    Ok(Checking { what, targets: targets.len(), gazes: gazes.len(), seconds, peak_mb: None })
}

/// With `--recording`, each gaze is a fixation.
fn recorded(folder: &Path, picture: &Path, with_maps: bool) -> Result<Checking> {
    let (recording, mut random) = (folder.join("fixations.csv"), fastrand::Rng::with_seed(2));
    let row = |index: usize| {
        format!(
            "{},{},{},200\n",
            random.usize(..SIZE.width),
            random.usize(..SIZE.height),
            250 * index
        )
    };
    std::fs::write(
        &recording,
        "x,y,start_ms,duration_ms\n".to_owned() + &(0..FIXATIONS).map(row).collect::<String>(),
    )?;
    let mut command = crate::own_process()?;
    command.arg("check").arg(picture).arg("--recording").arg(recording);
    command
        .args(boxes(RECORDED_TARGETS).into_iter().flat_map(|target| ["--target".into(), target]));
    if with_maps {
        command.arg("--maps").arg(folder.join("maps"));
    }
    let (seconds, _) = timed(&mut command, 3)?;
    let what = if with_maps { "a recording, with maps" } else { "a recording" };
    Ok(Checking { what, targets: RECORDED_TARGETS, gazes: FIXATIONS, seconds, peak_mb: None })
}

pub fn measure(seconds: Duration, page: Option<&Path>) -> Result<Vec<Checking>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("page.png");
    let image = RgbaImage::from_raw(SIZE.width as u32, SIZE.height as u32, pictures::page(SIZE));
    image.context("the page has another size")?.save(&path)?;
    let time = |targets: usize| {
        let (began, mut times_ms, mut peak_mb) = (Instant::now(), Vec::new(), None);
        while times_ms.is_empty() || began.elapsed() < 4 * seconds {
            let (start, mut command) = (Instant::now(), crate::own_process()?);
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
            what: "verdicts, advice and reach",
            targets,
            gazes: GAZES.len(),
            seconds: Timing::of(times_ms).median_ms / 1000.0,
            peak_mb,
        })
    };
    let recordings =
        [false, true].into_iter().map(|with_maps| recorded(folder.path(), &path, with_maps));
    let pages = page.into_iter().flat_map(|page| {
        [
            of_page(page, "a page", &[]),
            of_page(page, "a page, as a laptop", &["--device", "laptop"]),
        ]
    });
    TARGETS.into_iter().map(time).chain(recordings).chain(pages).collect()
}
