//! What went wrong, and what to do about it.

use std::io;
use std::path::Path;

use crate::MediaError;

const INSTALL: &str = if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else if cfg!(windows) {
    "winget install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0} is needed, and is not on PATH; install ffmpeg 4.4 or later (`{INSTALL}`)")]
    NotInstalled(&'static str),
    #[error("needs ffmpeg, which this build leaves out; turn on askance's `video` feature")]
    LeftOut,
    #[error("ffmpeg did not start ({0}); install it again (`{INSTALL}`)")]
    DidNotStart(String),
    #[error("this ffmpeg has no {0} encoder; install a full build (`{INSTALL}`), or write .gif")]
    NoEncoder(String),
    #[error("this ffmpeg has no decoder for it; install a full build (`{INSTALL}`)")]
    NoDecoder,
    #[error("this ffmpeg cannot convert its colours to RGB; export it as BT.709 or sRGB")]
    NoConversion,
    #[error("cannot be read: {0}; check the name and its permissions")]
    Unreadable(String),
    #[error("is not a video file of a known kind; convert it to MP4 (playlists are not followed)")]
    UnknownKind,
    #[error("has no video stream; choose a file with pictures in it")]
    NoVideoStream,
    #[error("is {0}x{1}, past the limit of 128 megapixels a frame; shrink it")]
    TooLarge(u64, u64),
    #[error("is cut short or damaged ({0}); copy or export it again")]
    Damaged(String),
    #[error("names no video format that can be written; end it with .mp4, .webm, .mov or .gif")]
    UnknownOutput,
    #[error(
        "cannot be {0}x{1}: the limits are 1 to {2} pixels a side and 64 megapixels; resize it"
    )]
    BadSize(u32, u32, u32),
    #[error("exists and is not an ordinary file; choose another name")]
    NotAFile,
    #[error("{}", crate::atomic::unwritable(*.0))]
    Unwritable(io::ErrorKind),
    #[error("cannot be encoded ({0}); try another format, or ffmpeg 4.4 or later")]
    NotEncoded(String),
    #[error("cannot be written: {0}")]
    BadFrames(String),
    #[error("interrupted")]
    Interrupted,
}

impl Cause {
    pub fn at(self, path: &Path) -> MediaError {
        MediaError::new(path, self.to_string())
    }

    pub fn unwritable(error: io::Error) -> Self {
        Self::Unwritable(error.kind())
    }
}
