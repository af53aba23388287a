//! A recording's file as UTF-8 text, unpacked if it is gzipped, and within the limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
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
/// Recordings pack by 3 to 30 times. Past this, the start of a file is taken to speak for all of it.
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
    let bytes: Box<dyn Read> = if file.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]) {
        if size * BEST_RATIO > MAX_BYTES {
            check_unpacked_size(&mut file, size, cancelled)?;
        }
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(Guarded {
        bytes,
        count: 0,
        cancelled,
    }))
}

/// Unpacks the file to nowhere, before any row is kept. Gzip's own note of the size wraps at 4 GiB.
fn check_unpacked_size(
    file: &mut BufReader<File>,
    size: u64,
    cancelled: &AtomicBool,
) -> Result<()> {
    const STRETCH: u64 = 256 << 20;
    let mut unpacked = Guarded { bytes: MultiGzDecoder::new(&mut *file), count: 0, cancelled };
    loop {
        match io::copy(&mut unpacked.by_ref().take(STRETCH), &mut io::sink()) {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                return Err(UNPACKS_TOO_LARGE.into());
            }
            Err(error) => return Err(unreadable(error)),
            Ok(STRETCH) => {}
            Ok(_) => return file.rewind().map_err(unreadable),
        }
        let ratio =
            unpacked.count / unpacked.bytes.get_mut().stream_position().map_err(unreadable)?;
        if ratio > UNLIKELY_RATIO && ratio * size > MAX_BYTES {
            return Err(UNPACKS_TOO_LARGE.into());
        }
    }
}

pub fn unreadable(error: io::Error) -> String {
    use io::ErrorKind::{FileTooLarge, InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        FileTooLarge => TOO_LARGE.into(),
        InvalidData | InvalidInput | UnexpectedEof => {
            format!("is cut short or damaged ({error}); copy or pack it again")
        }
        _ => format!("cannot be read: {error}; check the name and its permissions"),
    }
}
