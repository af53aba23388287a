//! Gaze that arrives a line at a time. A thread reads all of it, and keeps only the newest sample.

mod delays;
mod heard;
mod line;

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use self::delays::Delays;
pub use self::heard::{Coordinates, Heard, Sample, State};
use self::line::LONGEST_LINE;
use crate::GazeError;

/// Clones share one reader, which stops at its next line once they have all gone.
#[derive(Clone)]
pub struct Stream(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    heard: Heard,
    delays: Delays,
    wake: Option<Arc<dyn Fn() + Send + Sync>>,
    /// Whether `wake` has been called since the last [`Stream::take`].
    has_woken: bool,
}

impl Stream {
    /// Starts reading at once, so that nothing piles up while a window opens.
    pub fn new(source: impl Read + Send + 'static, coordinates: Coordinates) -> Self {
        Self::start(move || Ok(source), coordinates)
    }

    /// A file or a named pipe, or standard input for `-`.
    pub fn open(path: &Path, coordinates: Coordinates) -> Result<Self, GazeError> {
        if path == Path::new("-") {
            return Ok(Self::new(io::stdin(), coordinates));
        }
        let refused = |cause: &dyn std::fmt::Display| GazeError {
            path: path.to_owned(),
            problem: format!(
                "gaze cannot be read from it ({cause}); give a named pipe, or - for standard input"
            ),
        };
        let found = path.metadata().map_err(|cause| refused(&cause))?;
        if found.is_dir() {
            return Err(refused(&"it is a folder"));
        }
        if found.is_file() {
            return Ok(Self::new(File::open(path).map_err(|cause| refused(&cause))?, coordinates));
        }
        // Opening a named pipe waits for its writer.
        let path = path.to_owned();
        Ok(Self::start(move || File::open(path), coordinates))
    }

    fn start<R: Read>(
        open: impl FnOnce() -> io::Result<R> + Send + 'static,
        coordinates: Coordinates,
    ) -> Self {
        let shared = Shared { heard: Heard::new(coordinates), ..Shared::default() };
        let stream = Self(Arc::new(Mutex::new(shared)));
        let shared = Arc::downgrade(&stream.0);
        std::thread::spawn(move || {
            let outcome = open().and_then(|source| read_lines(source, &shared));
            tell(&shared, |heard| heard.end(outcome));
        });
        stream
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `wake` is called from the reader at the first news after each [`Self::take`].
    pub fn on_news(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.shared().wake = Some(Arc::new(wake));
    }

    /// How things stand now. It never waits for a line.
    pub fn take(&self) -> Heard {
        let mut shared = self.shared();
        shared.has_woken = false;
        shared.heard.clone()
    }

    /// Counts a frame that has just shown `sample` for the first time.
    pub fn count_delay(&self, sample: &Sample) {
        let mut shared = self.shared();
        shared.delays.add(sample.age_ms());
        shared.heard.shown = Some(sample.number);
    }

    /// The counts and the delays so far, in words.
    pub fn summary(&self) -> String {
        let shared = self.shared();
        let counts = shared.heard.counts();
        shared.delays.in_words().map_or(counts.clone(), |delays| format!("{counts}; {delays}"))
    }
}

/// Returns whether anyone still listens.
fn tell(shared: &Weak<Mutex<Shared>>, news: impl FnOnce(&mut Heard)) -> bool {
    let Some(stream) = shared.upgrade().map(Stream) else { return false };
    let mut shared = stream.shared();
    news(&mut shared.heard);
    let has_woken = std::mem::replace(&mut shared.has_woken, true);
    let wake = shared.wake.clone().filter(|_| !has_woken);
    // The window has locks of its own.
    drop(shared);
    wake.inspect(|wake| wake());
    true
}

/// A line ends at a line feed or a carriage return. One that is too long is told once, and not kept.
fn read_lines(source: impl Read, shared: &Weak<Mutex<Shared>>) -> io::Result<()> {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut source, mut line, mut is_skipping) = (BufReader::new(source), Vec::new(), false);
    loop {
        let bytes = match source.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            bytes => bytes?,
        };
        let (is_last, end) = (bytes.is_empty(), bytes.iter().position(is_end));
        let length = end.unwrap_or(bytes.len());
        if !is_skipping {
            line.extend_from_slice(&bytes[..length]);
        }
        source.consume(length + usize::from(end.is_some()));
        if end.is_some() || is_last || line.len() > LONGEST_LINE {
            let is_heeded = line.is_empty() || tell(shared, |heard| heard.add(&line));
            if is_last || !is_heeded {
                return Ok(());
            }
            line.clear();
            is_skipping = end.is_none();
        }
    }
}
