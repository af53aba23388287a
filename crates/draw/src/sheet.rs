//! Labelled panels in rows, under a title.

use image::{DynamicImage, imageops};

use crate::{Align, Canvas, INK, PAPER, text_width};

const GAP: u32 = 20;
const TITLE_HEIGHT: u32 = 56;
const TITLE_SIZE: f32 = 24.0;
const LABEL_HEIGHT: u32 = 30;
const LABEL_SIZE: f32 = 18.0;

pub struct Panel {
    pub label: String,
    pub image: DynamicImage,
}

pub fn sheet(title: &str, panels: &[Panel], columns: usize) -> DynamicImage {
    let wanted =
        |panel: &Panel| panel.image.width().max(text_width(&panel.label, LABEL_SIZE) as u32);
    let step_x = panels.iter().map(wanted).max().unwrap_or(0) + GAP;
    let step_y =
        panels.iter().map(|panel| panel.image.height()).max().unwrap_or(0) + LABEL_HEIGHT + GAP;
    let width = (columns as u32 * step_x).max(text_width(title, TITLE_SIZE) as u32 + GAP) + GAP;
    let mut canvas =
        Canvas::new(width, TITLE_HEIGHT + panels.len().div_ceil(columns) as u32 * step_y, PAPER);
    canvas.text(title, [GAP as f32, TITLE_HEIGHT as f32 / 2.0], TITLE_SIZE, Align::Left, INK);
    for (index, Panel { label, image }) in panels.iter().enumerate() {
        let left = GAP + (index % columns) as u32 * step_x;
        let top = TITLE_HEIGHT + (index / columns) as u32 * step_y + LABEL_HEIGHT;
        let [x, y] = [left as f32, top as f32];
        canvas.text(label, [x, y - LABEL_HEIGHT as f32 / 2.0], LABEL_SIZE, Align::Left, INK);
        let far = [x + image.width() as f32 + 1.0, y + image.height() as f32 + 1.0];
        canvas.rect([x - 1.0, y - 1.0], far, INK, 0.2);
        imageops::replace(&mut canvas.image, image, left.into(), top.into());
    }
    canvas.image
}
