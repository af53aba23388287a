//! Where a configuration and a baseline are kept. WebAssembly has no files, and reaches them through its host.

use std::any::Any;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::internal::resolved;
use crate::jobs::JobError;

/// The largest configuration, baseline or list. It is also the most that the sitemap protocol allows.
pub const MOST_BYTES: u64 = 50 << 20;

/// Reads and writes small files.
pub trait Store {
    /// None if there is no such file.
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>>;

    /// Replaces a file whole or not at all, and makes any missing folders.
    fn write(&self, path: &Path, text: &str) -> Result<()>;

    /// Waits until no other process has locked this `path`, and holds it until the result is dropped.
    fn lock(&self, path: &Path) -> Result<Box<dyn Any>>;
}

/// This machine's own files.
pub struct Disk;

impl Store for Disk {
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        match File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(_) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(anyhow!(
                "{}: cannot be read ({}); check its name and its permissions",
                path.display(),
                cause.kind()
            )),
        }
    }

    fn write(&self, path: &Path, text: &str) -> Result<()> {
        Ok(askance_media::write_atomically(path, text.as_bytes()).map_err(JobError::output)?)
    }

    // The file itself is replaced when it is written, so another stands for it.
    fn lock(&self, path: &Path) -> Result<Box<dyn Any>> {
        let name = format!(
            "askance-{:08x}.lock",
            crc32fast::hash(resolved(path).as_os_str().as_encoded_bytes())
        );
        let proxy = std::env::temp_dir().join(name);
        let file = File::create_new(&proxy)
            .or_else(|_| File::open(&proxy))
            .and_then(|file| file.lock().map(|()| file));
        Ok(Box::new(file.with_context(|| {
            format!("{}: cannot be locked; choose another temporary folder", proxy.display())
        })?))
    }
}

/// The text of the file with this `name`, in UTF-8 or in the encoding that it is marked with.
pub fn text_of(name: impl std::fmt::Display, bytes: &[u8]) -> Result<String> {
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "{name}: is past the limit of {} MB; split it",
        MOST_BYTES >> 20
    );
    let mut text = String::new();
    let read =
        DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes).read_to_string(&mut text);
    read.map_err(|_| anyhow!("{name}: is not text in UTF-8; save it so"))?;
    Ok(text)
}
