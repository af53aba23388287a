//! Drawing a target, its reach and the maps over the stage.

use eframe::egui::{
    self, Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId, Ui, pos2, vec2,
};

use super::survey::Area;
use crate::marks::{SHADE, tag};
use crate::stage::Scene;
use crate::theme::{ACCENT, WARNING};

/// Paints in the pixels of the stage.
pub struct Painter {
    painter: egui::Painter,
    rect: Rect,
}

pub fn frame(painter: &egui::Painter, rect: Rect) {
    for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.2, Color32::WHITE)] {
        painter.rect_stroke(rect.expand(2.0), 2.0, stroke, StrokeKind::Middle);
    }
}

impl Painter {
    pub fn new(ui: &Ui, scene: &Scene) -> Self {
        Self { painter: ui.painter_at(scene.rect), rect: scene.rect }
    }

    fn place(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.rect.min + vec2(x as f32, y as f32) / self.painter.pixels_per_point()
    }

    fn rect_of(&self, [x, y, width, height]: Area) -> Rect {
        let [from, to] = [[x, y], [x + width, y + height]]
            .map(|corner| self.place(corner.map(|edge| edge as f64)));
        Rect::from_min_max(from, to)
    }

    fn title(&self, text: &str) {
        tag(&self.painter, self.rect.center_top() + vec2(0.0, 16.0), Align2::CENTER_TOP, text);
    }

    pub fn heat(&self, texture: TextureId, title: &str) {
        self.painter.image(
            texture,
            self.rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.title(title);
    }

    pub fn legibility(&self, letters: &[(Area, bool)]) {
        let tint = |&(region, is_legible): &(Area, bool)| {
            let [red, green, blue] = if is_legible { [0, 130, 255] } else { [240, 140, 0] };
            Shape::rect_filled(
                self.rect_of(region).expand(1.0),
                0.0,
                Color32::from_rgba_unmultiplied(red, green, blue, 110),
            )
        };
        self.painter.extend(letters.iter().map(tint).collect::<Vec<_>>());
        self.title("Blue letters can be read from the gaze, and orange ones cannot");
    }

    /// `reaches` are from where it is visible, and readable.
    pub fn target(&self, region: Area, reaches: &[Vec<[f64; 2]>; 2], verdict: &str) {
        for (reach, colour) in reaches.iter().zip([WARNING, ACCENT]) {
            let corners: Vec<_> = reach.iter().map(|&at| self.place(at)).collect();
            for stroke in [Stroke::new(3.5, SHADE), Stroke::new(1.6, colour)] {
                self.painter.add(Shape::closed_line(corners.clone(), stroke));
            }
        }
        let rect = self.rect_of(region);
        frame(&self.painter, rect);
        // Clear of where it is readable from, if there is room.
        let lowest = reaches[1].iter().map(|&at| self.place(at).y).fold(rect.bottom(), f32::max);
        let room = self.rect.shrink2(vec2(
            150.0_f32.min(self.rect.width() / 2.0),
            14.0_f32.min(self.rect.height() / 2.0),
        ));
        let y = if lowest + 20.0 < room.bottom() { lowest + 20.0 } else { rect.top() - 20.0 };
        tag(&self.painter, room.clamp(pos2(rect.center().x, y)), Align2::CENTER_CENTER, verdict);
    }
}
