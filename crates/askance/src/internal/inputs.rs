//! From the names that the user gave, folders among them, to inputs.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use askance_media::PICTURE_EXTENSIONS;

use super::Input;

/// Of the outputs that were given no name.
const DEFAULT_ENDING: &str = ".askance.png";

/// Each input once, and an error for each folder or address that gave none.
pub fn expanded(inputs: &[PathBuf]) -> (Vec<Input>, Vec<Error>) {
    let (mut all, mut errors) = (Vec::new(), Vec::new());
    for input in inputs {
        match if input.is_dir() {
            pictures_in(input)
        } else {
            Input::new(input).map(|one| vec![one])
        } {
            Ok(found) => all.extend(found),
            Err(error) => errors.push(error),
        }
    }
    let mut listed = HashSet::new();
    all.retain(|input| listed.insert(identity(input)));
    (all, errors)
}

/// The same for two spellings of one input.
fn identity(input: &Input) -> OsString {
    let file = input.file.as_ref().filter(|_| !input.is_page());
    file.map_or_else(
        || input.name.clone().into(),
        |path| path.canonicalize().unwrap_or_else(|_| path.clone()).into(),
    )
}

/// Leaves out subfolders, hidden files and earlier outputs.
fn pictures_in(folder: &Path) -> Result<Vec<Input>> {
    let unreadable = || format!("{}: cannot be listed; check its permissions", folder.display());
    let mut pictures = Vec::new();
    for entry in folder.read_dir().with_context(unreadable)? {
        let entry = entry.with_context(unreadable)?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_picture =
            name.rsplit_once('.').is_some_and(|(_, ending)| PICTURE_EXTENSIONS.contains(&ending));
        if is_picture
            && !name.starts_with('.')
            && !name.ends_with(DEFAULT_ENDING)
            && !entry.path().is_dir()
        {
            pictures.push(entry.path());
        }
    }
    ensure!(
        !pictures.is_empty(),
        "{}: holds no pictures; subfolders are not searched, so name them too",
        folder.display()
    );
    pictures.sort();
    pictures.iter().map(|path| Input::new(path)).collect()
}
