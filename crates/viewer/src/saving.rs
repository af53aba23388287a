//! Saving the view, as the window draws it.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::Result;
use askance::internal::Protected;
use askance::jobs::Save;
use askance_browser::StorageState;
use eframe::egui::{self, Rect};
use image::RgbaImage;

use crate::chooser::{self, Choice, choice};
use crate::notices::Notices;
use crate::source::{Pending, in_background};

pub struct Request {
    /// The part of the window to keep, in points.
    pub rect: Rect,
    /// Lacks only its output.
    pub job: Save,
    pub folder: PathBuf,
    pub stem: String,
    pub input: Option<PathBuf>,
    pub with_dialog: bool,
}

pub struct Saved {
    path: PathBuf,
    lacks_dialog: bool,
}

impl Saved {
    pub fn announce(self, notices: &mut Notices) {
        let path = std::path::absolute(&self.path).unwrap_or(self.path);
        let path = path.display();
        match self.lacks_dialog {
            true => notices.problem(format_args!("Saved {path}, since {}", chooser::MISSING)),
            false => notices.news(format_args!("Saved {path}")),
        }
    }
}

/// Takes the frame that is being drawn, and says where it went.
pub fn start(ctx: &egui::Context, request: Request) -> Pending<Saved> {
    let Request { rect, mut job, folder, stem, input, with_dialog } = request;
    let (sender, screenshot) = mpsc::channel();
    ctx.request_screenshot(move |window| drop(sender.send(window)));
    let dialog = with_dialog.then(|| {
        let dialog = rfd::AsyncFileDialog::new().add_filter("PNG", &["png"]);
        choice(dialog.set_file_name(format!("{stem}.askance.png")).save_file())
    });
    let density = ctx.pixels_per_point();
    in_background(ctx, move || {
        let window = screenshot.recv().ok()?;
        let (path, lacks_dialog) = match dialog.map(|chosen| chosen()) {
            Some(Choice::File(path)) => (with_ending(&path), false),
            Some(Choice::Cancelled) => return None,
            other => (unused_name(&folder, &stem, "askance.png"), other.is_some()),
        };
        let save = || -> Result<Saved> {
            Protected::new(input.as_deref()).check(&path)?;
            let [width, height] = window.resolution().map(|side| side as u32);
            let window =
                RgbaImage::from_raw(width, height, window.as_raw().to_vec()).unwrap_or_default();
            let [left, top, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()]
                .map(|points| (points * density).round() as u32);
            let view = image::DynamicImage::from(window).crop_imm(left, top, width, height);
            (job.output, job.scale) = (path, Some(density.into()));
            job.write(&view).map(|()| Saved { path: job.output, lacks_dialog })
        };
        Some(save())
    })
}

/// The file is for its owner's eyes alone, since it lets anyone in as them.
pub fn login(
    ctx: &egui::Context,
    state: StorageState,
    folder: PathBuf,
    stem: String,
    input: Option<PathBuf>,
) -> Pending<Saved> {
    let dialog = rfd::AsyncFileDialog::new().add_filter("Storage state", &["json"]);
    let chosen = choice(dialog.set_file_name(format!("{stem}.login.json")).save_file());
    in_background(ctx, move || {
        let (path, lacks_dialog) = match chosen() {
            Choice::File(path) => (path, false),
            Choice::Cancelled => return None,
            Choice::NoDialog => (unused_name(&folder, &stem, "login.json"), true),
        };
        let save = || -> Result<Saved> {
            Protected::new(input.as_deref()).check(&path)?;
            askance_media::write_privately(&path, state.to_json().as_bytes())?;
            Ok(Saved { path, lacks_dialog })
        };
        Some(save())
    })
}

fn with_ending(path: &Path) -> PathBuf {
    if askance_media::output_format(path).is_ok() {
        return path.to_owned();
    }
    // The dialog has not asked about replacing a file of this longer name.
    let stem = path.file_name().unwrap_or_default().to_string_lossy();
    let named = path.with_added_extension("png");
    if named.exists() { unused_name(path.parent().unwrap_or(path), &stem, "png") } else { named }
}

pub fn unused_name(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let mut names = (1..).map(|number: u64| folder.join(format!("{stem}-{number}.{ending}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
