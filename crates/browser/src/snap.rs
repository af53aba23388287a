//! A browser installed as a Snap, as Ubuntu's Chromium is. It has a `/tmp` of its own, and of the
//! user's files it can open only those in the home folder, outside the hidden folders at its top.

use std::fs::{DirBuilder, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Linux follows no more links than this in one path.
const MOST_LINKS: usize = 40;
/// Of a script that starts a Snap, in bytes. Ubuntu's has under 3000.
const LONGEST_SCRIPT: u64 = 16 << 10;

/// A folder for temporary files that both askance and the browser `program` can read and write.
pub fn shared_folder(program: &Path) -> io::Result<PathBuf> {
    let (Some(snap), Some(home)) = (snap_run_by(program), std::env::home_dir()) else {
        return Ok(std::env::temp_dir());
    };
    // Its SNAP_USER_COMMON, which snapd makes only as it first runs the Snap, and for the user alone.
    let folder = home.join("snap").join(snap).join("common");
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let unmade = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("{} cannot be made: {}", folder.display(), error.kind()),
        )
    };
    builder.recursive(true).create(&folder).map_err(unmade)?;
    Ok(folder)
}

fn snap_run_by(program: &Path) -> Option<String> {
    snap_linked_from(program).or_else(|| snap_linked_from(&program_run_by_script(program)?))
}

/// A Snap's command is `snap/bin/SNAP` or `snap/bin/SNAP.APP`. An alias there links to such a command,
/// and that to snapd's own program.
fn snap_linked_from(path: &Path) -> Option<String> {
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let command = std::iter::successors(Some(path.to_owned()), follow)
        .take(MOST_LINKS)
        .filter(|path| path.parent().is_some_and(|folder| folder.ends_with("snap/bin")))
        .last()?;
    Some(command.file_name()?.to_str()?.split('.').next()?.into())
}

/// Ubuntu's `/usr/bin/chromium-browser` is a script that ends with `exec /snap/bin/chromium "$@"`.
fn program_run_by_script(path: &Path) -> Option<PathBuf> {
    let mut text = String::new();
    File::open(path).ok()?.take(LONGEST_SCRIPT).read_to_string(&mut text).ok()?;
    let command = text.lines().rev().find_map(|line| line.trim_start().strip_prefix("exec "))?;
    Some(command.split_whitespace().next()?.trim_matches(['"', '\'']).into())
}
