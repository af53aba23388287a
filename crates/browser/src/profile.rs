//! The temporary folder in which a browser keeps its cookies and cache.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = "askance-browser-";
/// Locked for as long as the profile's owner lives, and empty until it is locked.
const CLAIM: &str = "askance.lock";

/// Removed when dropped.
pub struct Profile {
    folder: PathBuf,
    claim: Option<File>,
}

impl Profile {
    /// Also removes from `parent` the profiles of runs that were killed before they could.
    pub fn create(parent: &Path) -> io::Result<Self> {
        let entries = parent.read_dir().into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        for abandoned in ours.filter(is_abandoned) {
            let _ = fs::remove_dir_all(abandoned.path());
        }

        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?.keep();
        let mut profile = Self { folder, claim: None };
        let claim = profile.claim.insert(File::create(profile.folder.join(CLAIM))?);
        claim.lock()?;
        writeln!(claim, "{}", std::process::id())?;
        Ok(profile)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let claim = entry.path().join(CLAIM);
    entry.file_type().is_ok_and(|kind| kind.is_dir())
        && claim.symlink_metadata().is_ok_and(|claim| claim.is_file() && claim.len() > 0)
        && File::open(claim).is_ok_and(|claim| claim.try_lock().is_ok())
}

impl Drop for Profile {
    fn drop(&mut self) {
        const ATTEMPTS: u32 = 40;
        // Chromium links to a socket in a temporary folder of its own, which it leaves if killed.
        if let Ok(socket) = self.folder.join("SingletonSocket").read_link() {
            let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
            let _ = fs::remove_file(&socket);
            let _ = socket.parent().map(fs::remove_dir);
        }
        self.claim = None;
        // The browser's helpers take a moment to end, and may hold or add files until then.
        for _ in 0..ATTEMPTS {
            if fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
