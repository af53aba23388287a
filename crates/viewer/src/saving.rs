//! Saving the view, a report on it, and a login.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use askance::browser::StorageState;
use askance::files::Protected;
use askance::jobs::{Check, Control, Image, Save};
use eframe::egui;
use image::RgbaImage;

use crate::chooser::{self, Choice, choice};
use crate::notices::Notices;
use crate::source::{Pending, in_background};

/// Where a file goes if no dialog says.
pub struct Destination {
    pub folder: PathBuf,
    pub stem: String,
    /// What must not be replaced.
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

/// Saves what `make` gives, with a record that lacks only its output, and says where it went.
pub fn view(
    ctx: &egui::Context,
    Destination { folder, stem, input, with_dialog }: Destination,
    make: impl FnOnce() -> Result<(Save, Image)> + Send + 'static,
) -> Pending<Saved> {
    let dialog = with_dialog.then(|| {
        let dialog = rfd::AsyncFileDialog::new().add_filter("PNG", &["png"]);
        choice(dialog.set_file_name(format!("{stem}.askance.png")).save_file())
    });
    in_background(ctx, move || {
        let (path, lacks_dialog) = match dialog.map(|chosen| chosen()) {
            Some(Choice::File(path)) => (with_ending(&path), false),
            Some(Choice::Cancelled) => return None,
            other => (unused_name(&folder, &stem, "askance.png"), other.is_some()),
        };
        let save = move || -> Result<Saved> {
            Protected::new(input.as_deref()).check(&path)?;
            let (mut job, view) = make()?;
            job.output = path;
            job.run(view, &Control::default())?;
            Ok(Saved { path: job.output, lacks_dialog })
        };
        Some(save())
    })
}

/// The file is for its owner's eyes alone, since it lets anyone in as them.
pub fn login(ctx: &egui::Context, state: StorageState, to: Destination) -> Pending<Saved> {
    save_file(ctx, to, ["Storage state", "login", "json"], move |path| {
        Ok(askance::files::write_privately(path, state.to_json().as_bytes())?)
    })
}

pub fn report(
    ctx: &egui::Context,
    mut job: Check,
    name: String,
    pixels: Arc<RgbaImage>,
    to: Destination,
) -> Pending<Saved> {
    save_file(ctx, to, ["Web page", "report", "html"], move |path| {
        // The dialog has asked about replacing it.
        (job.output, job.force) = (Some(path.into()), true);
        Ok(job.run_on(&name, Arc::unwrap_or_clone(pixels).into(), &Control::default()).map(drop)?)
    })
}

/// The dialog lists files of a `kind`, and offers the name `STEM.word.ending`.
fn save_file(
    ctx: &egui::Context,
    Destination { folder, stem, input, with_dialog }: Destination,
    [kind, word, ending]: [&'static str; 3],
    write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
) -> Pending<Saved> {
    let dialog = rfd::AsyncFileDialog::new().add_filter(kind, &[ending]);
    let chosen = with_dialog
        .then(|| choice(dialog.set_file_name(format!("{stem}.{word}.{ending}")).save_file()));
    in_background(ctx, move || {
        let (path, lacks_dialog) = match chosen.map(|chosen| chosen()) {
            Some(Choice::File(path)) => (path, false),
            Some(Choice::Cancelled) => return None,
            other => (unused_name(&folder, &stem, &format!("{word}.{ending}")), other.is_some()),
        };
        let written = Protected::new(input.as_deref()).check(&path).and_then(|()| write(&path));
        Some(written.map(|()| Saved { path, lacks_dialog }))
    })
}

fn with_ending(path: &Path) -> PathBuf {
    if askance::files::output_format(path).is_ok() {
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
