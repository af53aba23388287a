//! From the names that the user gave, folders among them, to inputs.

use std::collections::{HashMap, HashSet};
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
        match within(input) {
            Ok(found) => all.extend(found),
            Err(error) => errors.push(error),
        }
    }
    let mut listed = HashSet::new();
    all.retain(|input| listed.insert(input.identity()));
    number_namesakes(all.iter_mut());
    (all, errors)
}

/// The input that a name stands for, or the pictures in it if it is a folder.
pub fn within(given: &Path) -> Result<Vec<Input>> {
    if given.is_dir() { pictures_in(given) } else { Ok(vec![Input::new(given)?]) }
}

/// Addresses that differ only in what may be secret print alike, so each gets `(1)`, `(2)` and so on.
pub fn number_namesakes<'a>(inputs: impl Iterator<Item = &'a mut Input>) {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for input in inputs {
        by_name.entry(input.name.clone()).or_default().push(input);
    }
    for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        for (number, input) in (1..).zip(namesakes) {
            input.name += &format!(" ({number})");
            input.as_given += &format!(" ({number})");
        }
    }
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
