//! The gaze's path over a picture, as a table that `askance replay` reads.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

const ROWS_PER_SECOND: f64 = 60.0;

pub struct Recorder {
    stem: String,
    start: Instant,
    /// Only changes are noted, so a gaze at rest needs no frames. Milliseconds, and picture pixels.
    moves: Vec<(f64, [f64; 2])>,
}

impl Recorder {
    pub fn start(stem: String) -> Self {
        Self { stem, start: Instant::now(), moves: Vec::new() }
    }

    fn elapsed_ms(&self) -> f64 {
        self.start.elapsed().as_secs_f64() * 1000.0
    }

    pub fn note(&mut self, gaze: [f64; 2]) {
        if self.moves.last().is_none_or(|last| last.1 != gaze) {
            self.moves.push((self.elapsed_ms(), gaze));
        }
    }

    /// The rows are evenly spaced, as an eye tracker's are.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let mut table = String::from("time_ms,x,y\n");
        for row in 0..=(self.elapsed_ms() * ROWS_PER_SECOND / 1000.0).ceil() as u64 {
            let time_ms = row as f64 * 1000.0 / ROWS_PER_SECOND;
            let made = self.moves.partition_point(|&(at, _)| at <= time_ms);
            if let Some((_, [x, y])) = self.moves.get(made.saturating_sub(1)) {
                writeln!(table, "{time_ms:.1},{x:.1},{y:.1}")?;
            }
        }
        let path = crate::saving::unused_name(folder, &self.stem, "gaze.csv");
        askance::files::write_atomically(&path, table.as_bytes())?;
        Ok(path)
    }
}
