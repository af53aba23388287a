//! jsPsych's data, in which WebGazer's samples lie within each trial's row or object.

use std::io::Read;

use serde::Deserialize;
use serde_json::Value;

use super::plain::PARTICIPANT;
use crate::collect::{Collector, Names, is_media};
use crate::table::{Column, Header, Row, Table};
use crate::{Options, Placement, Recording, Result, Role};

pub const FORMAT: &str = "jsPsych with WebGazer";

/// `webgazer_data` and `webgazer_targets`. Each may be JSON within text.
#[derive(Default)]
pub struct Gaze {
    pub samples: Value,
    pub targets: Value,
}

/// In CSS pixels of the viewport, and milliseconds.
#[derive(Deserialize)]
struct Point {
    x: Option<f64>,
    y: Option<f64>,
    t: f64,
}

/// The columns of participant, stimulus and trial.
pub struct Experiment([Option<Column>; 3]);

pub fn read(table: &Table, rest: &mut dyn Read, options: &Options) -> Option<Result<Recording>> {
    let (samples, targets) =
        (table.header.find(&["webgazerdata"])?, table.header.find(&["webgazertargets"]));
    let (experiment, mut collector) =
        (Experiment::new(&table.header, options), Collector::new(options));
    let rows = table.rows(rest, |row| {
        let gaze = Gaze { samples: row.text(samples).into(), targets: row.text(targets).into() };
        experiment.add(row, gaze, &mut collector)
    });
    Some(rows.and_then(|()| collector.finish(FORMAT, "x or y is null")))
}

fn unwrapped(value: Value) -> serde_json::Result<Value> {
    match value.as_str() {
        Some("" | "NA" | "\"") => Ok(Value::Null),
        Some(text) => serde_json::from_str(text),
        None => Ok(value),
    }
}

/// A stimulus is often HTML, which may hold a picture.
fn picture_in(stimulus: &str) -> &str {
    if !stimulus.contains('<') {
        return stimulus;
    }
    let source = stimulus.split_once("src=").and_then(|(_, rest)| match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].split(quote).next(),
        _ => rest.split([' ', '>']).next(),
    });
    source.filter(|source| is_media(source)).unwrap_or_default()
}

impl Experiment {
    pub fn new(header: &Header, options: &Options) -> Self {
        let participant =
            header.chosen(options, Role::Participant, PARTICIPANT).or(header.find(&["runid"]));
        let [stimulus, trial] = [(Role::Stimulus, "stimulus"), (Role::Trial, "trialindex")]
            .map(|(role, usual)| header.chosen(options, role, &[usual]));
        Self([participant, stimulus, trial])
    }

    pub fn add(&self, row: &Row, gaze: Gaze, collector: &mut Collector) -> Result<()> {
        collector.heeds.columns = true;
        let points = unwrapped(gaze.samples).and_then(Option::<Vec<Point>>::deserialize).map_err(|error| {
            format!("{}: webgazer_data is no list of x, y and t ({error}); export it again, since a spreadsheet cuts long cells", row.place)
        })?;
        let Some(points) = points else {
            collector.left_out.add("trial", "with no gaze");
            return Ok(());
        };
        let [participant, stimulus, label] = &self.0.map(|column| row.text(column));
        collector.begin(Names { participant, session: "", stimulus: picture_in(stimulus), label });
        collector.count_from_zero();
        collector.trial().is_by_webcam = true;
        // The plug-ins give the element that shows the stimulus an id such as `#jspsych-image-keyboard-response-stimulus`.
        let targets = unwrapped(gaze.targets).unwrap_or_default();
        let shown = targets
            .as_object()
            .into_iter()
            .flatten()
            .find(|(id, _)| id.contains("image") && id.ends_with("stimulus"));
        collector.trial().media = shown.and_then(|(_, rect)| {
            let [left, top, width, height] =
                ["left", "top", "width", "height"].map(|key| rect[key].as_f64());
            Placement::at([left?, top?], [width?, height?])
        });
        points.iter().try_for_each(|&Point { x, y, t }| {
            collector.sample(row.place, t, x.zip(y).map(Into::into))
        })
    }
}
