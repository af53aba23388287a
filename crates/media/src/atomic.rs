//! Writing a file whole or not at all.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::RwLock;

use crate::{MediaError, draft};

/// Held for reading while a temporary file exists.
static WRITING: RwLock<()> = RwLock::new(());

/// Unix permissions. As for any new file, the user's umask narrows them.
const FOR_ANYONE: u32 = 0o666;
const FOR_THE_OWNER: u32 = 0o600;

/// Ends the process once the files being written are whole.
pub fn exit_after_writes(code: i32) -> ! {
    let _no_more = WRITING.write();
    std::process::exit(code)
}

/// Makes missing folders. On failure, whatever was at `path` is untouched and nothing is left.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), MediaError> {
    stream_atomically(path, |file| file.write_all(bytes))
}

/// The same, but never in place of anything that exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), MediaError> {
    check_new(path)?;
    write(path, FOR_ANYONE, false, |file| file.write_all(bytes))
}

/// Fails if anything has that name, even a link that leads nowhere.
pub fn check_new(path: &Path) -> Result<(), MediaError> {
    match path.symlink_metadata() {
        Ok(_) => {
            Err(MediaError::new(path, "already exists, and is left as it is; choose a new name"))
        }
        Err(_) => Ok(()),
    }
}

/// As [`write_atomically`], for a secret: at no moment can anyone but its owner read the file.
pub fn write_privately(path: &Path, bytes: &[u8]) -> Result<(), MediaError> {
    write(path, FOR_THE_OWNER, true, |file| file.write_all(bytes))
}

pub(crate) fn stream_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), MediaError> {
    write(path, FOR_ANYONE, true, fill)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn write(
    path: &Path,
    mode: u32,
    may_replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), MediaError> {
    // Following links keeps them links.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if target.exists() && !target.is_file() {
        return Err(MediaError::new(
            path,
            "exists and is not an ordinary file; choose another name",
        ));
    }
    let replace = || {
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let _writing = WRITING.read();
        let (file, _lock) = draft::create(folder, |builder| {
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
            builder.tempfile_in(folder)
        })?;
        let mut buffered = BufWriter::with_capacity(1 << 20, file.as_file());
        fill(&mut buffered)?;
        buffered.into_inner()?.sync_data()?;
        if may_replace { file.persist(&target) } else { file.persist_noclobber(&target) }?;
        Ok(())
    };
    replace().map_err(|error: io::Error| MediaError::new(path, unwritable(error.kind())))
}

/// The cause and the remedy.
pub(crate) fn unwritable(kind: ErrorKind) -> String {
    let why = match kind {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "there is no room for it; free some space, or write elsewhere"
        }
        ErrorKind::FileTooLarge => {
            "there is no room for it within the limit on a file's size; raise that (ulimit -f), or write elsewhere"
        }
        ErrorKind::InvalidFilename => {
            "its name is too long, or is not allowed there; choose a shorter or plainer one"
        }
        // Making a folder over a file gives the second.
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
            "a part of its path is a file, not a folder; choose another path"
        }
        other => &format!("{other}; choose a folder that you may write to"),
    };
    format!("cannot be written: {why}")
}
