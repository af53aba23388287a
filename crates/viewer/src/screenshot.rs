//! A part of the window, as it is drawn.

use std::sync::mpsc::{self, Receiver};

use eframe::egui::{self, Rect};
use image::RgbaImage;

/// Of this frame, once it is drawn. `rect` is in points.
pub fn of(ctx: &egui::Context, rect: Rect) -> Receiver<RgbaImage> {
    let ((sender, receiver), density) = (mpsc::channel(), ctx.pixels_per_point());
    ctx.request_screenshot(move |window| {
        let [width, height] = window.resolution().map(|side| side as u32);
        let window =
            RgbaImage::from_raw(width, height, window.as_raw().to_vec()).unwrap_or_default();
        let [left, top, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()]
            .map(|points| (points * density).round() as u32);
        let _ =
            sender.send(image::imageops::crop_imm(&window, left, top, width, height).to_image());
    });
    receiver
}
