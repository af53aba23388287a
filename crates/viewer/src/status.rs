//! The readout along the bottom.

use askance::{Backend, Mode, Settings};
use askance_model::curves;
use askance_model::sectors::Rings;
use askance_model::units::Degrees;
use eframe::egui::{self, RichText, Ui};

use crate::stage::{Scene, Stage};
use crate::surface::Surface;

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

/// `activity` is what the viewer is waiting for, or else a hint.
pub fn show(
    ui: &mut Ui,
    scene: Option<&Scene>,
    settings: &Settings,
    stage: &Stage,
    surface: &Surface,
    activity: &str,
) {
    let small = |text: String| RichText::new(text).size(12.0);
    let renderer = surface.renderer();
    let backend = if renderer.backend() == Backend::Gpu { "GPU" } else { "CPU" };
    let time =
        surface.frame_time.map(|time| format!("{:.1} ms a frame ", time.as_secs_f64() * 1000.0));
    let reason = surface.reason.map(|reason| format!(" ({reason})"));
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            ui.label(small(scene.map(|scene| readout(scene, settings)).unwrap_or_default()));
            ui.label(small(activity.into()).weak());
        },
        |ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            let speed = format!(
                "{}on the {backend}{}",
                time.unwrap_or_default(),
                reason.unwrap_or_default()
            );
            ui.label(small(speed).weak()).on_hover_text(renderer.description());
            ui.label(small(format!("{:.0}%", 100.0 * stage.zoom)).weak())
                .on_hover_text("Of true size. Degrees are those of this screen at any zoom");
        },
    );
}
