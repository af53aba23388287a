//! Finding the screen's true pixels per degree with a bank card.

use std::ops::RangeInclusive;

use askance::model::{REFERENCE_PPD, check};
use askance::{SettingError, Viewing};
use eframe::egui::{self, Align2, FontId, Key, Slider, Stroke, StrokeKind, vec2};
use serde::{Deserialize, Serialize};

use crate::theme;

/// ISO/IEC 7810 ID-1.
const CARD_CM: [f64; 2] = [8.560, 5.398];
const CARD_CORNER_CM: f64 = 0.3;

const POINTS_PER_CM: RangeInclusive<f64> = 10.0..=100.0;
const DISTANCE_CM: RangeInclusive<f64> = 15.0..=300.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Points are the system's logical pixels.
    pub points_per_cm: f64,
    pub distance_cm: f64,
}

impl Calibration {
    pub fn check(self) -> Result<(), SettingError> {
        check("points_per_cm", self.points_per_cm, POINTS_PER_CM)?;
        check("distance_cm", self.distance_cm, DISTANCE_CM)
    }
}

/// What an uncalibrated screen is taken to be.
pub const ASSUMED: Calibration =
    Calibration { points_per_cm: REFERENCE_PPD.to_degrees() / 50.0, distance_cm: 50.0 };

/// The geometry of the screen that the window is on, in its physical pixels.
pub fn viewing(ctx: &egui::Context, calibration: Option<Calibration>) -> Viewing {
    let density = f64::from(ctx.pixels_per_point());
    let Some(Calibration { points_per_cm, distance_cm }) = calibration else {
        return Viewing::Ppd(REFERENCE_PPD * density);
    };
    // Only pixels per centimetre matter, so the window can stand for the screen.
    let size = ctx.content_rect().size() * ctx.pixels_per_point();
    let resolution = [size.x, size.y].map(|side| side.round().max(600.0) as u32);
    let diagonal = f64::from(resolution[0]).hypot(resolution[1].into());
    Viewing::screen(diagonal / (points_per_cm * density), resolution, distance_cm)
}

pub enum Outcome {
    Keep(Option<Calibration>),
    Cancel,
}

pub fn dialog(ctx: &egui::Context, draft: &mut Calibration) -> Option<Outcome> {
    // Enter on a button or in a number belongs to that control.
    let mut enter_saves = false;
    let modal = theme::modal(ctx, "calibration").show(ctx, |ui| {
        ui.set_width(560.0);
        ui.heading("Calibrate the screen");
        ui.label("Hold a bank card to the screen, and make the outline match it.");
        ui.spacing_mut().slider_width = (ui.available_width() - 230.0).max(100.0);
        egui::Grid::new("measures").spacing([12.0, 8.0]).show(ui, |ui| {
            let label = ui.label("Card width");
            let mut width = draft.points_per_cm * CARD_CM[0];
            let widths =
                (POINTS_PER_CM.start() * CARD_CM[0]).ceil()..=POINTS_PER_CM.end() * CARD_CM[0];
            let card = ui
                .add(Slider::new(&mut width, widths).step_by(1.0).suffix(" points"))
                .labelled_by(label.id);
            if card.changed() {
                draft.points_per_cm = (width / CARD_CM[0]).min(*POINTS_PER_CM.end());
            }
            if ui.memory(|memory| memory.focused().is_none()) {
                card.request_focus();
            }
            ui.end_row();
            let label = ui.label("Eye to screen");
            let distance = Slider::new(&mut draft.distance_cm, DISTANCE_CM);
            let distance = ui.add(distance.step_by(1.0).suffix(" cm")).labelled_by(label.id);
            enter_saves = (card.has_focus() || distance.has_focus()) && !ctx.text_edit_focused();
            ui.end_row();
        });
        outline(ui, draft.points_per_cm);
        ui.horizontal_wrapped(|ui| {
            let pressed = [
                ("Save", Outcome::Keep(Some(*draft))),
                ("Cancel", Outcome::Cancel),
                ("Forget calibration", Outcome::Keep(None)),
            ]
            .map(|(label, outcome)| ui.button(label).clicked().then_some(outcome));
            ui.strong(format!("{:.1} pixels per degree", viewing(ctx, Some(*draft)).ppd()));
            pressed.into_iter().flatten().next()
        })
        .inner
    });
    if enter_saves && ctx.input(|input| input.key_pressed(Key::Enter)) {
        return Some(Outcome::Keep(Some(*draft)));
    }
    let dismissed = modal.should_close().then_some(Outcome::Cancel);
    modal.inner.or(dismissed)
}

/// The top-left corner holds still, so that the card can rest against it. The space does too, or
/// the slider would move under the pointer.
fn outline(ui: &mut egui::Ui, points_per_cm: f64) {
    let height = (ui.ctx().content_rect().height() - 230.0).clamp(0.0, 340.0);
    let accent = ui.visuals().hyperlink_color;
    let (_, space) = ui.allocate_space(vec2(ui.available_width(), height));
    let points = |cm: f64| (cm * points_per_cm) as f32;
    let size = egui::Vec2::from(CARD_CM.map(points));
    let card = egui::Rect::from_min_size(space.min, size);
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let edge = Stroke::new(1.5, accent);
    painter.rect(
        card,
        points(CARD_CORNER_CM),
        accent.gamma_multiply(0.12),
        edge,
        StrokeKind::Inside,
    );
    painter.text(
        card.center(),
        Align2::CENTER_CENTER,
        "85.6 mm",
        FontId::proportional(13.0),
        accent,
    );
}
