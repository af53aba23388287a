//! The results as the Markdown tables of `docs/speed.md`.

use super::check::Checking;
use super::growth::{Growth, SCROLL};
use super::observers::Costs;
use super::replay::{Reading, Replay};
use super::study::Analysis;
use super::viewer::Delays;
use super::{Results, Row, Timing};

/// To three figures.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize)
}

fn time(timing: Timing) -> String {
    format!("{} ({})", figure(timing.median_ms), figure(timing.p99_ms))
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let lines = [headings.join(" | "), vec!["---"; headings.len()].join(" | ")]
        .into_iter()
        .chain(rows.map(|row| row.join(" | ")));
    lines.map(|line| format!("| {line} |\n")).collect()
}

pub fn markdown(results: &Results) -> String {
    let on_gpu = results.rows.iter().any(|row| row.stream_per_second.is_some());
    let case = |row: &Row| {
        vec![format!("{}x{}", row.size[0], row.size[1]), row.picture.into(), row.mode.to_string()]
    };
    let times = results.rows.iter().map(|row| {
        let copies = format!(
            "{:.1}, {:.1}",
            row.new_gaze.median_ms / row.copy_ms,
            row.new_picture.median_ms / row.copy_ms
        );
        let mut cells = case(row);
        cells.extend([
            time(row.new_gaze),
            time(row.new_picture),
            figure(row.copy_ms),
            copies,
            row.peak_mb.map(figure).unwrap_or_default(),
        ]);
        cells.extend(
            row.stream_per_second
                .into_iter()
                .flat_map(|rate| [time(row.host_to_host), figure(rate)]),
        );
        cells
    });
    let headings = [
        "Size",
        "Picture",
        "Mode",
        "New gaze",
        "New picture and gaze",
        "A copy",
        "Those in copies",
        "Peak MB",
        "Host to host",
        "Stream, per second",
    ];
    // Stages are shown at the size for which each back end's goals are set.
    let staged = if on_gpu { super::ULTRA_HD } else { super::FULL_HD };
    let stages = results
        .rows
        .iter()
        .filter(|row| row.picture == "text" && row.size[0] == staged.width)
        .map(|row| {
            let stages: Vec<_> =
                row.stages_ms.iter().map(|(name, ms)| format!("{name} {}", figure(*ms))).collect();
            [case(row), vec![stages.join(", ")]].concat()
        });
    let variations = results
        .variations
        .iter()
        .map(|row| vec![row.what.clone(), figure(row.median_ms), figure(row.ns_per_pixel)]);
    let last_mode = results
        .rows
        .last()
        .map(|row| format!("{}, new picture and gaze", row.mode))
        .unwrap_or_default();
    format!(
        "### {}\n\nMilliseconds: the median, and the 99th percentile in brackets.\n\n{}\n{}\n{}",
        results.device,
        table(&headings[..if on_gpu { 10 } else { 8 }], times),
        table(&["Size", "Picture", "Mode", "Stages"], stages),
        table(&[&last_mode, "ms", "ns a pixel"], variations),
    )
}

pub fn delays(delays: &Delays) -> String {
    let rows = delays.rows.iter().map(|row| {
        vec![format!("{}x{}", row.window[0], row.window[1]), row.what.into(), time(row.delay)]
    });
    format!(
        "### The viewer: {}\n\n{}",
        delays.device,
        table(&["Window", "Delay", "Median ms (99th percentile)"], rows)
    )
}

pub fn replay(replay: &Replay) -> String {
    let read = |Reading { seconds, peak_mb }: &Reading| {
        format!("{} s, {} MB", figure(*seconds), peak_mb.map_or("?".into(), figure))
    };
    let rate = |rate| format!("{} frames a second", figure(rate));
    let rows = [
        ("An hour at 1000 Hz, as CSV", read(&replay.hour_as_csv)),
        ("The same, gzipped", read(&replay.hour_as_gzipped_csv)),
        ("An hour at 1000 Hz, as ASC with two eyes", read(&replay.hour_as_asc)),
        ("A 1080p replay to MP4", rate(replay.frames_per_second)),
        ("Encoding alone", rate(replay.encoder_frames_per_second)),
        ("Rendering alone", rate(replay.renderer_frames_per_second)),
    ];
    let rows = rows.into_iter().map(|(what, measured)| vec![what.into(), measured]);
    format!("### Replay: {}\n\n{}", replay.device, table(&["What", "Measured"], rows))
}

pub fn observers(Costs { device, rows }: &Costs) -> String {
    let rows = rows.iter().map(|(name, timing)| vec![name.clone(), time(*timing)]);
    let headings = ["Observer", "New gaze at 1080p, memory to memory: median ms (99th percentile)"];
    format!("### Observers: {device}\n\n{}", table(&headings, rows))
}

pub fn growth(Growth { device, gazes, changes, scroll }: &Growth) -> String {
    let gazes = gazes.iter().map(|&(what, [one, many])| {
        vec![what.into(), figure(one), figure(many), format!("{:.1}", many / one)]
    });
    let changes = changes
        .iter()
        .map(|([width, height], timing)| vec![format!("{width}x{height}"), time(*timing)])
        .chain([vec![format!("Scrolled by {SCROLL} px"), time(*scroll)]]);
    format!(
        "### Growth: {device}\n\n{}\n{}",
        table(&["1440x19800, full of text", "One gaze, ms", "40 gazes", "Times"], gazes),
        table(&["Changed part of a 1080p page", "Median ms (99th percentile)"], changes)
    )
}

pub fn check(all: &[Checking]) -> String {
    let row = |it: &Checking| {
        vec![
            it.what.into(),
            it.targets.to_string(),
            it.gazes.to_string(),
            figure(it.seconds),
            it.peak_mb.map_or("?".into(), figure),
        ]
    };
    let headings = ["What", "Targets", "Gazes", "Seconds, whole process", "Peak MB"];
    format!("### Check: 1440x900, full of text\n\n{}", table(&headings, all.iter().map(row)))
}

pub fn study(it: &Analysis) -> String {
    let counts = [it.fixations, it.pictures, it.areas, it.rows].map(|count| count.to_string());
    let measured = [
        figure(it.seconds),
        figure(it.longest_silence_seconds),
        it.peak_mb.map_or("?".into(), figure),
    ];
    let headings = [
        "Fixations",
        "Pictures",
        "Areas",
        "Rows",
        "Seconds",
        "Longest without progress, s",
        "Peak MB",
    ];
    let row = counts.into_iter().chain(measured).collect();
    format!("### A study, with its share maps\n\n{}", table(&headings, [row].into_iter()))
}
