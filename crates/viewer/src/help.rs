//! The list of keys.

use eframe::egui::{self, RichText};

const ANYWHERE: &[(&str, &str)] = &[
    ("Ctrl+O", "Open a picture, video, recording or page"),
    ("Ctrl+L or F6", "Type an address or a path"),
    ("Ctrl+V", "Paste a picture, a path or an address"),
    ("Ctrl+S", "Save the view in the current folder"),
    ("Ctrl+Shift+S", "Save the view as…"),
    ("Ctrl+[  Ctrl+]  F5", "Back, forward, reload"),
    ("Ctrl+plus, minus, 0", "Zoom in, out, to true size"),
    ("F11", "Full screen, with the stimulus alone; Escape leaves"),
    ("Tab, Escape", "To the next control, back to the picture"),
];

const LOOKING: &[(&str, &str)] = &[
    ("1 to 7", "Mode"),
    ("O, held", "The original"),
    ("P or a click", "Pin the gaze, or let it go"),
    ("Arrows", "Move the gaze; finely with Shift"),
    ("Page Up, Page Down", "Scroll; Home and End go to the ends"),
    ("S  ,  .", "Split the view, move the divider"),
    ("V, E, X", "Choose a target, take the one at the gaze, clear it"),
    ("Enter, Escape", "While choosing: set a corner at the gaze, cancel"),
    ("A", "Attention, clutter, legibility, none"),
    ("M", "Save a report"),
    ("R, G", "Rings, next grid"),
    ("L, B, N", "Next level, next band, no layer"),
    ("F", "Fit the picture to the window"),
    ("C", "Calibrate the screen"),
    ("H", "Hide or show the controls"),
    ("Space, J, K", "Play or pause, step back, step on"),
    ("T", "Record the gaze, or stop"),
    ("D", "Ask a page for dark colours, or light"),
    ("W", "Save a page's login"),
];

/// Whether it stays open.
pub fn show(ctx: &egui::Context) -> bool {
    let command = if ctx.os().is_mac() { "Cmd" } else { "Ctrl" };
    let modal = crate::theme::modal(ctx, "help").show(ctx, |ui| {
        ui.heading("Keys");
        let table = |ui: &mut egui::Ui, rows: &[(&str, &str)]| {
            egui::Grid::new(rows[0].0)
                .min_col_width(150.0)
                .max_col_width(480.0)
                .spacing([16.0, 2.0])
                .show(ui, |ui| {
                    for (keys, meaning) in rows {
                        ui.label(RichText::new(keys.replace("Ctrl", command)).strong());
                        ui.label(*meaning);
                        ui.end_row();
                    }
                });
        };
        let room = ctx.content_rect().height() - 140.0;
        ui.spacing_mut().interact_size.y = 20.0;
        egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            table(ui, ANYWHERE);
            ui.separator();
            ui.weak("On a live page, hold Alt with these:");
            table(ui, LOOKING);
        });
        ui.button("Close").clicked()
    });
    !(modal.inner || modal.should_close())
}
