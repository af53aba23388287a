//! Timing the CPU back end, through the library.

use std::sync::mpsc;
use std::time::Instant;

use anyhow::Result;
use askance_cpu::{Cpu, Engine};
use askance_engine::probes;
use askance_model::Plan;
use askance_model::geometry::Eye;
use askance_model::units::Rect;
use rayon::prelude::*;

use super::{Case, FULL_HD, Row, Timing, Variation, stage_medians};

pub fn name() -> String {
    probes::on_cpu(Cpu::detect()).description()
}

fn new_picture(cpu: Cpu, case: &Case) -> Result<Timing> {
    let (shifted, mut output) = (case.shifted(), case.rgba.to_vec());
    let mut pictures = case.in_turn_with(&shifted)?;
    let mut prepared = probes::on_cpu(cpu).prepare(&case.picture()?, &case.settings)?;
    case.by_wall_clock(|gaze| {
        Ok(prepared.update(&pictures()).and_then(|()| prepared.render_into(gaze, &mut output))?)
    })
}

pub fn row(case: &Case) -> Result<Row> {
    let new_picture = new_picture(Cpu::detect(), case)?;
    let mut output = case.rgba.to_vec();
    let copy = case.by_wall_clock(|_| {
        output
            .par_chunks_mut(1 << 18)
            .zip(case.rgba.par_chunks(1 << 18))
            .for_each(|(to, from)| to.copy_from_slice(from));
        Ok(())
    })?;
    let mut engine = Engine::new(Cpu::detect(), Plan::new(&case.settings, case.size)?, case.size);
    let eye = |gaze| Eye::new(case.settings.viewing, case.size, gaze);
    let whole = Rect::of(case.size);
    let (sender, ends) = mpsc::channel();
    engine.on_stage_end(move |stage| _ = sender.send((stage, Instant::now())));
    let laps = case.repeat(|gaze| {
        let mut last = Instant::now();
        engine.prepare(case.frame(), case.settings.seed);
        engine.render(case.frame(), eye(gaze)?, whole, &mut output);
        let lap = |(stage, end)| {
            (stage, 1000.0 * (end - std::mem::replace(&mut last, end)).as_secs_f64())
        };
        Ok(ends.try_iter().map(lap).collect())
    })?;
    drop(ends);
    let new_gaze = case.by_wall_clock(|gaze| {
        Ok(eye(gaze).map(|eye| engine.render(case.frame(), eye, whole, &mut output))?)
    })?;
    Ok(Row {
        size: [case.size.width, case.size.height],
        picture: case.name,
        mode: case.settings.mode,
        copy_ms: copy.median_ms,
        new_gaze,
        new_picture,
        host_to_host: new_picture,
        stream_per_second: None,
        peak_mb: peak_mb(case)?,
        stages_ms: stage_medians(&laps),
    })
}

/// Measured in a process of its own, since this one's heap keeps what earlier cases used.
fn peak_mb(case: &Case) -> Result<Option<f64>> {
    let (size, mode) =
        (format!("{}x{}", case.size.width, case.size.height), case.settings.mode.name());
    let child = crate::own_process()?
        .args(["bench", "--mode", mode, "--peak-memory-at", &size])
        .output()?;
    Ok(String::from_utf8_lossy(&child.stdout).trim().parse().ok())
}

/// Renders `case`, and gives the most memory that this process has held, where the system tells.
pub fn own_peak_mb(case: &Case) -> Result<f64> {
    probes::on_cpu(Cpu::detect())
        .prepare(&case.picture()?, &case.settings)?
        .render(case.gaze(0))?;
    resident_peak_mb()
}

pub fn resident_peak_mb() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(kilobytes.unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}

/// The picture's size; and at the smallest size, each SIMD level and thread count.
pub fn variations(case: &Case) -> Result<Vec<Variation>> {
    let size = format!("{}x{}", case.size.width, case.size.height);
    let mut variations = vec![case.variation(size.clone(), new_picture(Cpu::detect(), case)?)];
    if case.size == FULL_HD {
        for cpu in Cpu::all().into_iter().skip(1) {
            variations.push(
                case.variation(format!("{size}, {}", cpu.simd_name), new_picture(cpu, case)?),
            );
        }
        for threads in (0..).map(|power| 1 << power).take_while(|&threads| threads < Cpu::threads())
        {
            variations.push(on_threads(case, threads, size.clone())?);
        }
    }
    Ok(variations)
}

pub fn on_threads(case: &Case, threads: usize, what: String) -> Result<Variation> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let timing = pool.install(|| new_picture(Cpu::detect(), case))?;
    Ok(case.variation(format!("{what}, threads: {threads}"), timing))
}
