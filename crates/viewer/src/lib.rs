//! The live window: a picture, video or web page, seen with the pointer as the eye.
//!
//! Only the part on the screen is rendered, in the screen's own pixels and at the screen's own
//! pixels per degree, so angles stay right under zoom and at any display density.

mod action;
mod calibration;
mod help;
mod look;
mod marks;
mod notices;
mod offscreen;
mod page;
mod panel;
mod player;
mod recorder;
mod replay;
mod saving;
mod source;
mod stage;
mod status;
mod still;
mod stored;
mod surface;
mod texture;
mod theme;
mod timeline;
mod toolbar;
mod viewer;
mod window;

use std::path::PathBuf;

use askance::{Backend, Settings};

pub use eframe::egui;
pub use offscreen::Offscreen;
pub use window::run;

/// How the viewer starts.
#[derive(Clone, Default)]
pub struct Options {
    /// A picture, a video, an HTML file or a URL. Without one, the built-in example is shown.
    pub input: Option<PathBuf>,
    /// The geometry in these is not used: the viewer's is the screen's.
    pub settings: Settings,
    /// The pictures' own pixels per degree, which then decide their true size.
    pub ppd: Option<f64>,
    /// Whether `ppd` is that of the screen of a recording, on which a picture may have been scaled.
    pub ppd_is_screens: bool,
    /// Picture pixels per CSS pixel, in place of what the files say.
    pub scale: Option<f64>,
    pub backend: Backend,
    /// A recording to replay over the input, and its trial, from 0.
    pub recording: Option<PathBuf>,
    pub trial: usize,
    pub reading: askance_gaze::Options,
    pub placement: Option<askance_gaze::Placement>,
    /// The time in a trial at which the timeline starts.
    pub offset_ms: f64,
    /// Where the calibration is kept.
    pub settings_file: Option<PathBuf>,
    /// Where views and recordings are saved without a dialog.
    pub folder: PathBuf,
}

/// The platform's usual place for the settings file.
pub fn settings_file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("askance").join("settings.json"))
}
