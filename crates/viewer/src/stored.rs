//! The settings file. See `docs/viewer.md`.

use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use askance_model::settings::check;
use serde::{Deserialize, Serialize};

const FORMAT: u64 = 1;

/// A longer file is not ours.
const MOST_BYTES: u64 = 1 << 20;

pub const POINTS_PER_CM: RangeInclusive<f64> = 10.0..=100.0;
pub const DISTANCE_CM: RangeInclusive<f64> = 15.0..=300.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Points are the system's logical pixels.
    pub points_per_cm: f64,
    pub distance_cm: f64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    calibration: Option<Calibration>,
}

/// A missing file holds no calibration.
pub fn read(path: &Path) -> Result<Option<Calibration>> {
    let parse = || {
        let mut text = String::new();
        match std::fs::File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?.take(MOST_BYTES).read_to_string(&mut text)?,
        };
        // Notepad may have put a byte-order mark first.
        let value: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let format = value["format"].as_u64().context("it names no format")?;
        ensure!(format <= FORMAT, "its format, {format}, is of a later askance");
        let Stored { calibration, .. } = serde_json::from_value(value)?;
        if let Some(Calibration { points_per_cm, distance_cm }) = calibration {
            check("points_per_cm", points_per_cm, POINTS_PER_CM)?;
            check("distance_cm", distance_cm, DISTANCE_CM)?;
        }
        Ok(calibration)
    };
    parse().map_err(|cause: anyhow::Error| {
        anyhow::anyhow!(
            "{}: cannot be used ({cause}), and is left as it is; mend or remove it to keep a calibration",
            path.display()
        )
    })
}

/// Refuses to replace a file that it cannot read.
pub fn write(path: &Path, calibration: Option<Calibration>) -> Result<()> {
    read(path)?;
    let text = serde_json::to_string_pretty(&Stored { format: FORMAT, calibration })? + "\n";
    Ok(askance_media::write_atomically(path, text.as_bytes())?)
}
