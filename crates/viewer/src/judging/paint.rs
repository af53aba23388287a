//! Drawing a target, its reach and the maps over the stage.

use askance::live::Area;
use eframe::egui::{
    self, Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId, Ui, pos2, vec2,
};

use super::survey::Verdict;
use crate::marks::{SHADE, tag};
use crate::stage::Scene;
use crate::theme::{ACCENT, WARNING};

/// As RGBA.
pub fn letter_tint(is_legible: bool) -> [u8; 4] {
    if is_legible { [0, 130, 255, 110] } else { [240, 140, 0, 110] }
}

/// Paints in the pixels of the scene's source.
pub struct Painter<'a> {
    painter: egui::Painter,
    rect: Rect,
    scene: &'a Scene,
}

fn corners_of([x, y, width, height]: Area) -> [[f64; 2]; 2] {
    [[x, y], [x + width, y + height]].map(|corner| corner.map(|edge| edge as f64))
}

impl<'a> Painter<'a> {
    pub fn new(ui: &Ui, scene: &'a Scene) -> Self {
        Self { painter: ui.painter_at(scene.rect), rect: scene.rect, scene }
    }

    fn place(&self, point: [f64; 2]) -> Pos2 {
        let [x, y] = self.scene.on_stage(point);
        self.rect.min + vec2(x as f32, y as f32) / self.painter.pixels_per_point()
    }

    fn rect_between(&self, [from, to]: [[f64; 2]; 2]) -> Rect {
        Rect::from_two_pos(self.place(from), self.place(to))
    }

    pub fn frame(&self, corners: [[f64; 2]; 2]) {
        let rect = self.rect_between(corners).expand(2.0);
        for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.2, Color32::WHITE)] {
            self.painter.rect_stroke(rect, 2.0, stroke, StrokeKind::Middle);
        }
    }

    fn title(&self, text: &str) {
        tag(&self.painter, self.rect.center_top() + vec2(0.0, 16.0), Align2::CENTER_TOP, text);
    }

    pub fn heat(&self, texture: TextureId, title: &str) {
        let (width, height) = self.scene.source.dimensions();
        self.painter.image(
            texture,
            self.rect_between([[0.0; 2], [width.into(), height.into()]]),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.title(title);
    }

    pub fn legibility(&self, letters: &[(Area, bool)]) {
        let tint = |&(region, is_legible): &(Area, bool)| {
            let [red, green, blue, opacity] = letter_tint(is_legible);
            Shape::rect_filled(
                self.rect_between(corners_of(region)).expand(1.0),
                0.0,
                Color32::from_rgba_unmultiplied(red, green, blue, opacity),
            )
        };
        self.painter.extend(letters.iter().map(tint).collect::<Vec<_>>());
        self.title("Blue letters can be read from the gaze, and orange ones cannot");
    }

    pub fn target(&self, Verdict { area, outlines: reaches, in_short, .. }: &Verdict) {
        for (reach, colour) in reaches.iter().zip([WARNING, ACCENT]) {
            let corners: Vec<_> = reach.iter().map(|&at| self.place(at)).collect();
            for stroke in [Stroke::new(3.5, SHADE), Stroke::new(1.6, colour)] {
                self.painter.add(Shape::closed_line(corners.clone(), stroke));
            }
        }
        let rect = self.rect_between(corners_of(*area));
        self.frame(corners_of(*area));
        // Clear of where it is readable from, if there is room.
        let lowest = reaches[1].iter().map(|&at| self.place(at).y).fold(rect.bottom(), f32::max);
        let room = self.rect.shrink2(vec2(
            150.0_f32.min(self.rect.width() / 2.0),
            14.0_f32.min(self.rect.height() / 2.0),
        ));
        let y = if lowest + 20.0 < room.bottom() { lowest + 20.0 } else { rect.top() - 20.0 };
        tag(&self.painter, room.clamp(pos2(rect.center().x, y)), Align2::CENTER_CENTER, in_short);
    }
}
