//! Pupil Labs' glasses. Positions are in the scene camera's picture, or on a marked surface.

use std::io::Read;

use crate::collect::{Collector, Names};
use crate::table::{Clock, Column, Table};
use crate::{Fixation, Options, Recording, Result};

/// Pupil Player's own threshold.
const LEAST_CONFIDENCE: f64 = 0.6;
const NEON_CAMERA: [u32; 2] = [1600, 1200];

/// `gaze_positions.csv` and `fixations.csv`.
pub fn read_core(
    table: &Table,
    rest: &mut dyn Read,
    options: Options,
) -> Option<Result<Recording>> {
    let header = &table.header;
    let one = |name| header.find(&[name]);
    let is_surface = one("onsurf").is_some();
    let position = header.pair(if is_surface { &["normpos#", "# norm"] } else { &["normpos#"] })?;
    let time = header.find(&["starttimestamp", "gazetimestamp", "timestamp"])?;
    let (duration, confidence) = (one("duration"), one("confidence"));

    let (mut collector, mut latest_ms) = (Collector::default(), None);
    collector.trial().in_fractions = true;
    if !is_surface {
        collector.warn("positions are in the scene camera's picture; for true degrees, give its pixels per degree with --ppd");
    }
    let rows = table.rows(rest, |row| {
        let time_ms = 1000.0 * row.required(time)?;
        let at = row.position(position)?.map(|[x, y]| [x, 1.0 - y]);
        match (duration, at) {
            (None, _) => {
                let is_sure = row.number(confidence)?.is_none_or(|value| value >= LEAST_CONFIDENCE);
                collector.sample(row.place, time_ms, at.filter(|_| is_sure))
            }
            // On a surface, a fixation is repeated for each frame.
            (Some(duration), Some(at)) if latest_ms.replace(time_ms) != Some(time_ms) => {
                collector.fixation(row.place, Fixation::new(at, time_ms, row.required(duration)?))
            }
            _ => Ok(()),
        }
    });
    Some(rows.and_then(|()| collector.finish("Pupil Core", "confidence is under 0.6", options)))
}

/// `gaze.csv` and `fixations.csv`.
pub fn read_neon(
    table: &Table,
    rest: &mut dyn Read,
    options: Options,
) -> Option<Result<Recording>> {
    let time = table.header.find(&["timestamp ns", "starttimestamp ns"])?;
    let position = table.header.pair(&["gaze# px", "fixation# px"])?;
    Some(neon_rows(table, rest, time, position).and_then(|collector| {
        collector.finish("Pupil Neon", "the glasses are not worn, or the eyes are shut", options)
    }))
}

fn neon_rows(
    table: &Table,
    rest: &mut dyn Read,
    time: Column,
    position: [Column; 2],
) -> Result<Collector> {
    let [recording, worn, blink, id, duration] =
        ["recordingid", "worn", "blinkid", "fixationid", "duration ms"]
            .map(|name| table.header.find(&[name]));
    let (mut collector, mut clock) = (Collector::default(), Clock::new(&table.header, time, 1e-6)?);
    collector.warn("positions are in the scene camera's picture, which has about 15 pixels per degree; give --ppd 15");
    // The fixation being gathered, and the samples in it.
    let (mut latest, mut count) = (None, 0.0);
    table.rows(rest, |row| {
        let names = Names { session: &row.text(recording), ..Names::default() };
        if !collector.is_in(names) {
            collector.begin(names);
            (collector.trial().screen, latest) = (Some(NEON_CAMERA), None);
        }
        let (time_ms, at) = (clock.read(row, time)?, row.position(position)?);
        if let Some(duration) = duration {
            return at.map_or(Ok(()), |at| {
                collector.fixation(row.place, Fixation::new(at, time_ms, row.required(duration)?))
            });
        }
        let is_worn =
            !row.says(worn, "false") && (row.says(worn, "true") || row.number(worn)? != Some(0.0));
        let is_open = row.number(blink)?.is_none();
        let at = at.filter(|_| is_worn && is_open);
        collector.sample(row.place, time_ms, at)?;
        let (Some(id), Some([x, y])) = (row.number(id)?, at) else { return Ok(()) };
        let so_far = collector.trial().fixations.pop_if(|_| latest == Some(id));
        (latest, count) = (Some(id), if so_far.is_some() { count + 1.0 } else { 1.0 });
        let old = so_far.unwrap_or(Fixation::new([x, y], time_ms, 0.0));
        let mean = [old.x + (x - old.x) / count, old.y + (y - old.y) / count];
        collector.fixation(
            row.place,
            Fixation::new(mean, old.start_ms, (time_ms - old.start_ms).max(0.0)),
        )
    })?;
    Ok(collector)
}
