//! The line that a first run shows.

use eframe::egui::{self, RichText, Ui};

use crate::theme;

/// Whether it was dismissed.
pub fn show(ui: &mut Ui) -> bool {
    let line = "Your pointer is the eye: put it where a visitor would look, and see what is left of the rest.";
    let bar = egui::Panel::top("welcome").frame(theme::bar(ui, 8));
    let sides = |ui: &mut Ui| {
        let say =
            |ui: &mut Ui| _ = ui.label(RichText::new(line).color(ui.visuals().hyperlink_color));
        egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, say, |ui| ui.button("Got it").clicked())
            .1
    };
    bar.show(ui, sides).inner
}
