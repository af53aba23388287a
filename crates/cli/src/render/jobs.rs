//! Which files to read, and where each result goes.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use askance_media::PICTURE_EXTENSIONS;

const DEFAULT_ENDING: &str = ".askance.png";

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    /// Whether a number was added because an earlier input has the same stem.
    pub renamed: bool,
}

/// The files that must not be written over, however they are spelt.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect())
    }

    pub fn protect(&self, output: &Path) -> Result<()> {
        // A folder that is yet to be made can still lead back to an input, through `..`.
        let mut resolved = PathBuf::from(".");
        for part in output.components() {
            if part == std::path::Component::ParentDir && !resolved.exists() {
                resolved.pop();
            } else {
                resolved.push(part);
            }
        }
        let is_input = resolved.canonicalize().is_ok_and(|path| self.0.contains(&path));
        ensure!(
            !is_input,
            "{}: is an input, and would be overwritten; choose another output with -o",
            output.display()
        );
        Ok(())
    }
}

/// The jobs, and an error for each folder that gave none.
pub fn plan(inputs: &[PathBuf], output: Option<&Path>) -> Result<(Vec<Job>, Vec<Error>)> {
    let names_folder =
        |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    match (inputs, output) {
        ([input], Some(output)) if !input.is_dir() && !names_folder(output) => {
            askance_media::output_format(output)
                .map_err(|error| anyhow!("{error}, or with / for a folder"))?;
            return Ok((
                vec![Job { input: input.clone(), output: output.to_owned(), renamed: false }],
                Vec::new(),
            ));
        }
        (_, Some(output))
            if !names_folder(output)
                && (output.exists() || askance_media::output_format(output).is_ok()) =>
        {
            bail!(
                "{}: names a file, but several pictures need a folder; give -o one",
                output.display()
            )
        }
        _ => {}
    }

    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for input in inputs {
        match if input.is_dir() { pictures_in(input) } else { Ok(vec![input.clone()]) } {
            Ok(found) => files.extend(found),
            Err(error) => errors.push(error),
        }
    }
    let mut listed = HashSet::new();
    files.retain(|file| listed.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    let (folder, ending) =
        output.map_or((Path::new(""), DEFAULT_ENDING), |folder| (folder, ".png"));
    let names = distinct_stems(&files);
    let job = |(input, (mut name, renamed)): (PathBuf, (OsString, bool))| {
        name.push(ending);
        Job { input, output: folder.join(name), renamed }
    };
    Ok((files.into_iter().zip(names).map(job).collect(), errors))
}

/// Leaves out subfolders, hidden files and earlier outputs.
fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>> {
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
    Ok(pictures)
}

/// Repeats get `-2`, `-3` and so on. Letter case is ignored, as many file systems ignore it.
fn distinct_stems(files: &[PathBuf]) -> Vec<(OsString, bool)> {
    let stem = |file: &PathBuf| file.file_stem().unwrap_or_default().to_owned();
    let key = |name: &OsString| name.to_string_lossy().to_lowercase();
    let mut taken: HashSet<_> = files.iter().map(|file| key(&stem(file))).collect();
    let mut counts = HashMap::new();
    let distinct = |file: &PathBuf| {
        let count = counts.entry(key(&stem(file))).or_insert(0);
        loop {
            *count += 1;
            let mut name = stem(file);
            if *count == 1 {
                return (name, false);
            }
            name.push(format!("-{count}"));
            if taken.insert(key(&name)) {
                return (name, true);
            }
        }
    };
    files.iter().map(distinct).collect()
}
