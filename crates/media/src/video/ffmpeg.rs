//! Finding ffmpeg, handing it files, and understanding its complaints.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::error::Cause;
use super::process::Exit;

/// Containers that hold their own data. Playlists and the like name other files and addresses.
const DEMUXERS: &str = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,ivf,nut,yuv4mpegpipe,gif";
/// Without the last two, swscale darkens colours by up to 3 of 255 and repeats chroma samples.
pub const EXACT_SCALING: &str = "flags=bicubic+accurate_rnd+full_chroma_int";

/// Losses that ffmpeg reports but carries on from, even with `-xerror`. Other complaints, such as
/// a missing chapter track, are common in sound files.
const DAMAGE: [&str; 6] = [
    "ended prematurely",
    "partial file",
    "error while decoding",
    "invalid as first byte of an EBML number",
    "exceeds containing master element",
    "Invalid NAL unit size",
];
/// What ffmpeg 7 and later say of a colour matrix that they do not convert.
const NO_CONVERSION: [&str; 3] =
    ["Invalid color space", "Impossible to convert", "Unsupported input"];
const NO_ROOM: [&str; 3] = ["No space left on device", "quota exceeded", "File too large"];

/// The ffmpeg on PATH, provided that ffprobe is there too.
pub fn find() -> Result<PathBuf, Cause> {
    on_path("ffmpeg").and_then(|ffmpeg| on_path("ffprobe").map(|_| ffmpeg))
}

fn on_path(program: &'static str) -> Result<PathBuf, Cause> {
    if !cfg!(feature = "ffmpeg") {
        return Err(Cause::LeftOut);
    }
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .ok_or(Cause::NotInstalled(program))
}

fn quiet(program: PathBuf) -> Command {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).env("AV_LOG_FORCE_NOCOLOR", "1").env_remove("FFREPORT");
    command
}

pub fn ffmpeg() -> Result<Command, Cause> {
    let mut command = quiet(on_path("ffmpeg")?);
    command.arg("-nostdin");
    Ok(command)
}

pub fn ffprobe() -> Result<Command, Cause> {
    on_path("ffmpeg").and_then(|_| on_path("ffprobe")).map(quiet)
}

pub trait Arguments {
    /// Our own options, split at spaces. Never a user's text.
    fn words(&mut self, options: &str) -> &mut Self;
    /// A name that stays a file's, whatever it begins with or holds.
    fn file(&mut self, path: &Path) -> &mut Self;
    /// An input that can lead to no other file or address.
    fn input(&mut self, path: &Path) -> &mut Self;
}

impl Arguments for Command {
    fn words(&mut self, options: &str) -> &mut Self {
        self.args(options.split_whitespace())
    }

    fn file(&mut self, path: &Path) -> &mut Self {
        let mut address = OsString::from("file:");
        address.push(path);
        self.arg(address)
    }

    fn input(&mut self, path: &Path) -> &mut Self {
        self.args(["-protocol_whitelist", "file", "-format_whitelist", DEMUXERS, "-i"]).file(path)
    }
}

impl Exit {
    /// The outcome of reading a file.
    pub fn decoded(&self) -> Result<(), Cause> {
        if let Some(line) = self.line_with(&DAMAGE) {
            Err(Cause::Damaged(plain(line)))
        } else if self.status.success() {
            Ok(())
        } else if self.line_with(&["not on whitelist"]).is_some() {
            Err(Cause::UnknownKind)
        } else if self.line_with(&["Decoder (codec", "no decoder found"]).is_some() {
            Err(Cause::NoDecoder)
        } else if self.line_with(&NO_CONVERSION).is_some() {
            Err(Cause::NoConversion)
        } else {
            Err(Cause::Damaged(self.complaint()))
        }
    }

    /// The outcome of writing one.
    pub fn encoded(&self) -> Result<(), Cause> {
        // What ends a process that passes its limit on the size of a file.
        let too_large = self.status.to_string().contains("SIGXFSZ");
        if too_large || self.line_with(&NO_ROOM).is_some() {
            Err(Cause::Unwritable(std::io::ErrorKind::StorageFull))
        } else if self.status.success() {
            Ok(())
        } else if let Some(line) = self.line_with(&["Unknown encoder"]) {
            Err(Cause::NoEncoder(line.split('\'').nth(1).unwrap_or_default().into()))
        } else {
            Err(Cause::NotEncoded(self.complaint()))
        }
    }

    fn line_with(&self, phrases: &[&str]) -> Option<&str> {
        // Lines that begin with the file's name could hold any phrase.
        let mut lines = self.log.lines().filter(|line| !line.starts_with("file:"));
        lines.find(|line| phrases.iter().any(|phrase| line.contains(phrase)))
    }

    fn complaint(&self) -> String {
        let line = self.log.lines().find(|line| !line.trim().is_empty());
        line.map_or_else(|| format!("ffmpeg ended with {}", self.status), plain)
    }
}

/// Without the `[mov @ 0x55d0]` or file name in front.
fn plain(mut line: &str) -> String {
    while let Some((_, rest)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) {
        line = rest;
    }
    if line.starts_with("file:") {
        line = line.rsplit(": ").next().unwrap_or(line);
    }
    line.trim().trim_end_matches('.').chars().filter(|c| !c.is_control()).take(200).collect()
}
