//! Keeping outputs off inputs, and off each other.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// The files that must not be written over, however they are spelt.
pub struct Protected(HashSet<PathBuf>);

/// The same for every spelling of a path, which need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        match part {
            // A folder that is yet to be made can still lead back to an input.
            Component::ParentDir => _ = resolved.pop(),
            Component::CurDir => {}
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

impl Protected {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect())
    }

    pub fn check(&self, output: &Path) -> Result<()> {
        ensure!(
            !self.0.contains(&resolved(output)),
            "{}: is an input, and would be overwritten; choose another name for the output",
            output.display()
        );
        Ok(())
    }
}
