//! A recording's file as UTF-8 text, unpacked if it is gzipped, and within the limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::Result;

/// A study's whole export, with every column, is a few gigabytes.
const MAX_BYTES: u64 = 16 << 30;
const TOO_LARGE: &str = "is past the limit of 16 GiB; export fewer recordings or columns";
const UNPACKS_TOO_LARGE: &str =
    "unpacks to more than the limit of 16 GiB; export fewer recordings or columns";
/// Deflate packs no tighter than this.
const BEST_RATIO: u64 = 1032;
/// Recordings pack by 3 to 30 times. One that does not is measured before more than a little of it is kept.
const USUAL_RATIO: u64 = 32;
const A_LITTLE: u64 = 4 << 20;
/// Past this, the start of a file is taken to speak for all of it.
const UNLIKELY_RATIO: u64 = 100;

/// Fails once cancelled, or past the limit, which a pipe does not declare.
struct Guarded<'a, R> {
    bytes: R,
    count: u64,
    cancelled: &'a AtomicBool,
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.cancelled.load(Relaxed) {
            return Err(io::Error::other("cancelled"));
        }
        let count = self.bytes.read(bytes)?;
        self.count += count as u64;
        if self.count > MAX_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

pub fn open<'a>(path: &Path, cancelled: &'a AtomicBool) -> Result<impl Read + use<'a>> {
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_BYTES {
        return Err(TOO_LARGE.into());
    }
    let mut file = BufReader::with_capacity(1 << 16, file);
    let bytes: Box<dyn Read + 'a> =
        if file.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]) {
            let unmeasured = (size * BEST_RATIO > MAX_BYTES).then(|| path.to_owned());
            Box::new(Unpacking {
                bytes: MultiGzDecoder::new(file),
                count: 0,
                size,
                unmeasured,
                cancelled,
            })
        } else {
            Box::new(file)
        };
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(Guarded {
        bytes,
        count: 0,
        cancelled,
    }))
}

/// A gzipped file of `size` bytes, which is measured as soon as it may unpack past the limit.
struct Unpacking<'a> {
    bytes: MultiGzDecoder<BufReader<File>>,
    count: u64,
    size: u64,
    unmeasured: Option<PathBuf>,
    cancelled: &'a AtomicBool,
}

impl Read for Unpacking<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if let Some(path) = &self.unmeasured
            && (self.size * USUAL_RATIO > MAX_BYTES
                || self.count > A_LITTLE + USUAL_RATIO * self.bytes.get_mut().stream_position()?)
        {
            check_unpacked_size(File::open(path)?, self.size, self.cancelled)?;
            self.unmeasured = None;
        }
        self.bytes.read(bytes).inspect(|&count| self.count += count as u64)
    }
}

/// Unpacks the file to nowhere. Gzip's own note of the size wraps at 4 GiB.
fn check_unpacked_size(file: File, size: u64, cancelled: &AtomicBool) -> io::Result<()> {
    const STRETCH: u64 = 256 << 20;
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, UNPACKS_TOO_LARGE);
    let mut unpacked =
        Guarded { bytes: MultiGzDecoder::new(BufReader::new(file)), count: 0, cancelled };
    loop {
        match io::copy(&mut unpacked.by_ref().take(STRETCH), &mut io::sink()) {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => return Err(too_large()),
            Ok(STRETCH) => {}
            ended => return ended.map(drop),
        }
        let ratio = unpacked.count / unpacked.bytes.get_mut().stream_position()?;
        if ratio > UNLIKELY_RATIO && ratio * size > MAX_BYTES {
            return Err(too_large());
        }
    }
}

pub fn unreadable(error: io::Error) -> String {
    use io::ErrorKind::{FileTooLarge, InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        FileTooLarge => error.get_ref().map_or(TOO_LARGE.into(), ToString::to_string),
        InvalidData | InvalidInput | UnexpectedEof => {
            format!("is cut short or damaged ({error}); copy or pack it again")
        }
        _ => format!("cannot be read: {error}; check the name and its permissions"),
    }
}
