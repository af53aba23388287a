//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use std::sync::RwLock;

use crate::MediaError;

/// Held for reading while a temporary file exists.
static WRITING: RwLock<()> = RwLock::new(());

/// Ends the process once the files being written are whole.
pub fn exit_after_writes(code: i32) -> ! {
    let _no_more = WRITING.write();
    std::process::exit(code)
}

/// Makes missing folders. On failure, whatever was at `path` is untouched and nothing is left.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), MediaError> {
    // Following links keeps them links.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if target.exists() && !target.is_file() {
        return Err(MediaError::new(
            path,
            "exists and is not an ordinary file; choose another name",
        ));
    }
    replace(&target, bytes).map_err(|error| {
        let remedy = match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => "free some space, or write elsewhere",
            _ => "choose a folder that you may write to",
        };
        MediaError::new(path, format!("cannot be written: {}; {remedy}", error.kind()))
    })
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let _writing = WRITING.read();
    let mut builder = tempfile::Builder::new();
    // As for any new file, the user's umask narrows this.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".askance-").tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(target)?;
    Ok(())
}
