//! The settings file. See `docs/viewer.md`.

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;

const FORMAT: u64 = 1;

/// A longer file is not ours.
const MOST_BYTES: u64 = 1 << 20;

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
        calibration.map(Calibration::check).transpose()?;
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
    Ok(askance::files::write_atomically(path, text.as_bytes())?)
}
