//! The readout along the bottom.

use std::time::Duration;

use askance::model::{Degrees, Rings, curves};
use askance::{Backend, Mode, Renderer, Settings};
use eframe::egui::{self, Rect, RichText, Ui, UiBuilder};

use crate::stage::Scene;
use crate::theme;
use crate::view::View;

/// What renders, and how fast.
pub struct Speed {
    pub backend: Backend,
    pub description: String,
    /// Why the CPU is used, if it is.
    pub reason: Option<String>,
    /// What the last timed frame took to render.
    pub frame_time: Option<Duration>,
}

impl Speed {
    pub fn of(renderer: &Renderer, frame_time: Option<Duration>) -> Self {
        let (backend, description) = (renderer.backend(), renderer.description());
        Self { backend, description, reason: renderer.why_cpu().map(String::from), frame_time }
    }
}

/// Eccentricity and cell size at the pointer. While that is the gaze, at the farthest corner.
fn readout(scene: &Scene, settings: &Settings) -> String {
    let Scene { eye, size, .. } = scene;
    let (width, height) = (size.width as f64, size.height as f64);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
    let (place, r) = match scene.pointer.filter(|&pointer| pointer != eye.gaze) {
        Some(pointer) => ("Pointer", eye.eccentricity(pointer).0),
        None => (
            "Far corner",
            corners.map(|corner| eye.eccentricity(corner).0).into_iter().fold(0.0, f64::max),
        ),
    };
    let a = Degrees(settings.cmf_a_deg);
    let cell = match settings.mode {
        Mode::Mip => curves::level(settings.curve, Degrees(r), a, eye.ppd, *size).exp2(),
        _ => Rings { a, step: settings.sector_step }.width_at(Degrees(r)).at(eye.ppd).0,
    };
    format!("{place} {r:.1}° from the gaze, cell {:.2}° ({cell:.0} px)", cell / eye.ppd.0)
}

/// What to do with a picture.
pub fn hint(view: &View) -> &'static str {
    match view.stage.pinned {
        _ if view.judging.is_choosing => {
            "Drag a box round the target, or click it. Enter sets a corner, and Escape cancels"
        }
        true => "Look at the cross. A click lets it go",
        false => "The pointer is the eye. A click pins it. Hold O for the original",
    }
}

/// Takes a line's room before the stage does. It is filled once this frame's figures are known.
pub fn reserve(ui: &mut Ui, name: &'static str) -> Rect {
    let bar = egui::Panel::bottom(name).frame(theme::bar(ui, 2)).exact_size(28.0);
    bar.show(ui, |ui| ui.max_rect()).inner
}

/// `activity` is what the viewer is waiting for, or else a hint.
pub fn show(
    ui: &mut Ui,
    line: Rect,
    scene: Option<&Scene>,
    view: &View,
    speed: &Speed,
    activity: &str,
) {
    let (settings, stage) = (&view.look.settings, &view.stage);
    let small = |text: String| RichText::new(text).size(12.0);
    let backend = if speed.backend == Backend::Gpu { "GPU" } else { "CPU" };
    let time =
        speed.frame_time.map(|time| format!("{:.1} ms a frame ", time.as_secs_f64() * 1000.0));
    let reason = speed.reason.as_ref().map(|reason| format!(" ({reason})"));
    egui::Sides::new().shrink_left().truncate().show(
        &mut ui.new_child(UiBuilder::new().max_rect(line)),
        |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            ui.label(small(scene.map(|scene| readout(scene, settings)).unwrap_or_default()));
            ui.label(small(activity.into()).weak());
        },
        |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            let words = format!(
                "{}on the {backend}{}",
                time.unwrap_or_default(),
                reason.unwrap_or_default()
            );
            ui.label(small(words).weak()).on_hover_text(&speed.description);
            ui.label(small(format!("{:.0}%", 100.0 * stage.zoom)).weak())
                .on_hover_text("Of true size. A picture's verdicts are the same at any zoom");
        },
    );
}
