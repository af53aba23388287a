//! What each tool does. All is made in memory, and written only to a new file that the call names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use askance::internal::{Input, PreparedImage, Run, overlay};
use askance::jobs::{Check, Checked, Control, Exhibit, Findings, Place, Save, words};
use askance::{Backend, Settings};
use askance_draw::Canvas;
use image::DynamicImage;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::requests::{self, Question, View};

/// Assistants shrink or refuse a picture with a longer side.
const LONGEST_SIDE: u32 = 1568;
const MOST_PICTURES: usize = 8;

/// Of targets that were found, so many are given, by rank. An assistant's context is short.
const MOST_FOUND: usize = 25;

fn parsed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).context("the arguments do not fit the tool's schema")
}

fn picture(image: &DynamicImage, name: &str, kind: &str) -> Result<ContentBlock> {
    let is_large = image.width().max(image.height()) > LONGEST_SIDE;
    let image = if is_large { &image.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { image };
    let bytes = askance_media::encoded(Path::new(name), image, Default::default())?;
    Ok(ContentBlock::image(base64_simd::STANDARD.encode_to_string(bytes), kind))
}

fn answer(json: Value, pictures: Vec<ContentBlock>) -> CallToolResult {
    let mut result = CallToolResult::structured(json);
    result.content.extend(pictures);
    result
}

pub fn render(arguments: Value, control: &Control) -> Result<CallToolResult> {
    let requests::Render { input, mode, overlay, output, viewing } = parsed(arguments)?;
    let mut settings = Settings::default();
    settings.observer = viewing.observer(control)?;
    let (places, geometry, page) = viewing.parts()?;
    settings.mode = mode.map(|name| name.parse()).transpose()?.unwrap_or_default();
    if let Some(output) = &output {
        askance_media::output_format(output).and(askance_media::check_new(output))?;
    }
    let ((save, seen, in_words), report) = Run::of(control, |run| {
        let source = Input::new(&input)?.open(&page, geometry, run)?;
        let (assumed, size) =
            (geometry.resolve(&settings, source.marked, None)?, source.content.size());
        let mut gazes: Vec<_> = places
            .iter()
            .map(|&gaze| Place::in_pixels(gaze, size))
            .chain(source.looked_at)
            .collect();
        if gazes.is_empty() {
            gazes.push(size.map(|side| f64::from(side) / 2.0));
        }
        let renderer = run.renderer(Backend::Auto, u64::from(size[0]) * u64::from(size[1]))?;
        let mut prepared =
            PreparedImage::new(&renderer, &source.content.into_picture(0.0)?, &assumed.settings)?;
        let mut seen = Canvas { image: prepared.render(&gazes, |share| run.advance(share))? };
        if overlay {
            overlay::draw(&mut seen, &gazes, assumed.settings.viewing)?;
        }
        let mut save = Save::new(output.clone().unwrap_or_default());
        (save.gazes, save.settings, save.backend, save.overlay) =
            (gazes, assumed.settings, prepared.backend(), overlay);
        (save.scale, save.display, save.page) = (assumed.scale, geometry.display, source.visit);
        Ok((save, seen.image, assumed.in_words))
    })?;
    if let Some(output) = &output {
        askance_media::write_new(output, &save.encoded(&seen)?)?;
    }
    let json = json!({
        "size": [seen.width(), seen.height()],
        "gazes": save.gazes,
        "mode": settings.mode,
        "geometry": in_words,
        "page": save.page,
        "written": output,
        "notes": report.notes,
        "warnings": report.warnings,
    });
    Ok(answer(json, vec![picture(&seen, "seen.png", "image/png")?]))
}

fn judged(
    inputs: Vec<PathBuf>,
    question: Question,
    viewing: View,
    control: &Control,
) -> Result<(Checked, Vec<Vec<Exhibit>>)> {
    let mut job = Check::new(inputs);
    job.settings.observer = viewing.observer(control)?;
    (job.gazes, job.geometry, job.page) = viewing.parts()?;
    (job.targets, job.rules, job.output) = (question.targets, question.require, question.output);
    job.output.as_deref().map(askance_media::check_new).transpose()?;
    let (mut checked, exhibits, report) = job.run_in_memory(control)?;
    if let Some(failure) = checked.report.failures.first() {
        bail!(failure.clone());
    }
    if let Some(output) = job.output {
        askance_media::write_new(&output, report.as_bytes())?;
        checked.report.written.push(output);
    }
    Ok((checked, exhibits))
}

/// Without outlines, and with only the leading targets if they were found.
fn brief(findings: &Findings) -> Value {
    let mut json = json!(findings);
    if findings.targets_found && findings.targets.len() > MOST_FOUND {
        let leading = words::in_order(findings, 0).into_iter().take(MOST_FOUND);
        json["targets"] = leading.map(|(_, target)| json!(target)).collect();
        json["targets_left_out"] = (findings.targets.len() - MOST_FOUND).into();
    }
    for target in
        json["targets"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    {
        target.remove("reach");
    }
    json
}

fn with_report(mut json: Value, Checked { report, .. }: &Checked) -> Value {
    (json["written"], json["notes"], json["warnings"]) =
        (json!(report.written.first()), json!(report.notes), json!(report.warnings));
    json
}

fn jpegs<'a>(files: impl Iterator<Item = &'a Vec<u8>>) -> Result<Vec<ContentBlock>> {
    files
        .take(MOST_PICTURES)
        .map(|file| picture(&image::load_from_memory(file)?, "seen.jpg", "image/jpeg"))
        .collect()
}

fn glances(exhibits: &[Exhibit]) -> impl Iterator<Item = &Vec<u8>> {
    let mut glances: Vec<_> = exhibits.iter().flat_map(|exhibit| &exhibit.glances).collect();
    glances.sort_by_key(|(gaze, _)| gaze);
    glances.into_iter().map(|(_, file)| file)
}

pub fn check(arguments: Value, control: &Control) -> Result<CallToolResult> {
    let requests::Check { input, question, viewing } = parsed(arguments)?;
    ensure!(!input.is_dir(), "{}: is a folder; name one picture, or call compare", input.display());
    let (checked, exhibits) = judged(vec![input], question, viewing, control)?;
    let pictures =
        glances(&exhibits[0]).take(MOST_PICTURES - 1).chain([&exhibits[0][0].attention[0]]);
    Ok(answer(with_report(brief(&checked.findings[0]), &checked), jpegs(pictures)?))
}

pub fn compare(arguments: Value, control: &Control) -> Result<CallToolResult> {
    let requests::Compare { inputs, question, viewing } = parsed(arguments)?;
    ensure!(inputs.len() > 1, "compare needs two or more inputs; for one, call check");
    let (checked, exhibits) = judged(inputs, question, viewing, control)?;
    let rows = words::comparison(&checked.findings.iter().collect::<Vec<_>>());
    let row =
        |(target, gaze, verdicts)| json!({"target": target, "gaze": gaze, "verdicts": verdicts});
    let json = json!({
        "passed": checked.passed(),
        "side_by_side": rows.into_iter().map(row).collect::<Vec<_>>(),
        "inputs": checked.findings.iter().map(brief).collect::<Vec<_>>(),
    });
    let each = (MOST_PICTURES / exhibits.len()).max(1);
    Ok(answer(
        with_report(json, &checked),
        jpegs(exhibits.iter().flat_map(|it| glances(it).take(each)))?,
    ))
}
