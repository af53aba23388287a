//! Hidden files and folders for outputs in the making. Each is locked while its maker lives, so those of
//! a run that was killed can be told from those of one that is still at work.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const PREFIX: &str = ".askance-draft-";

/// Makes a draft in `folder`, and `folder` if it is missing. The draft is safe while its lock is held.
pub fn create<T: AsRef<Path>>(
    folder: &Path,
    make: impl Fn(&mut tempfile::Builder) -> io::Result<T>,
) -> io::Result<(T, Option<File>)> {
    fs::create_dir_all(folder)?;
    sweep(folder);
    loop {
        let draft = make(tempfile::Builder::new().prefix(PREFIX))?;
        // Some file systems have no locks, and so nothing is swept from them.
        let lock = open(draft.as_ref()).ok().filter(|file| file.lock().is_ok());
        // Another run may have swept it before it was locked.
        if draft.as_ref().exists() {
            // A Windows lock would keep the draft's own handle from writing.
            return Ok((draft, lock.filter(|_| cfg!(unix))));
        }
    }
}

/// A network file system locks only what is open for writing.
fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(!path.is_dir()).open(path)
}

/// Once for each folder, or writing many files to one would take the square of the time.
fn sweep(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let whole = std::path::absolute(folder).unwrap_or_default();
    if !SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(whole) {
        return;
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let path = entry.path();
        let is_plain = entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir());
        // With no lock to go by, only age shows that a draft is stale.
        let is_old = || {
            entry
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|time| time.elapsed().unwrap_or_default().as_secs() > 86_400)
        };
        let lock = (is_plain && cfg!(unix))
            .then(|| open(&path).ok().filter(|file| file.try_lock().is_ok()))
            .flatten();
        if lock.is_some() || (!cfg!(unix) && is_old()) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}
