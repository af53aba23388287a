//! What is drawn over the picture. Marks are light with a dark edge, to show on anything.

use askance::figures::outlines::{self, Point};
use askance::model::{Degrees, Eye, Rings, Size};
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use crate::look::Look;
use crate::theme::ACCENT;

pub const SHADE: Color32 = Color32::from_black_alpha(150);

/// One thin line of a middle tone: two would fill the small cells.
pub const CELL_LINE: Stroke = Stroke { width: 0.6, color: Color32::from_rgb(235, 90, 60) };

/// Paints in the pixels of the visible picture, which fills the painter's clip.
pub struct Marks<'a> {
    pub painter: &'a Painter,
    pub eye: &'a Eye,
    pub size: Size,
}

impl Marks<'_> {
    fn place(&self, point: Point) -> Pos2 {
        self.painter.clip_rect().min + Vec2::from(point) / self.painter.pixels_per_point()
    }

    pub fn overlays(&self, look: &Look) {
        let settings = &look.settings;
        if look.cells {
            let rings = Rings { a: Degrees(settings.cmf_a_deg), step: settings.sector_step };
            let lines = outlines::cells(settings.grid, rings, self.eye, self.size);
            self.painter.extend(self.shapes(&lines, CELL_LINE));
        }
        if look.rings {
            let density = self.painter.pixels_per_point();
            let rings = outlines::rings(self.eye, self.size, 24.0 * density);
            for stroke in [Stroke::new(2.6, SHADE), Stroke::new(1.0, Color32::WHITE)] {
                self.painter.extend(self.shapes(&rings.lines, stroke));
            }
            for (text, at) in rings.labels {
                tag(self.painter, self.place(at), Align2::CENTER_CENTER, &text);
            }
        }
    }

    fn shapes(&self, lines: &[Vec<Point>], stroke: Stroke) -> Vec<Shape> {
        let shape = |line: &Vec<Point>| {
            Shape::line(line.iter().map(|&point| self.place(point)).collect(), stroke)
        };
        lines.iter().map(shape).collect()
    }

    /// Something to hold the eye on. Its middle is open, to leave the fovea clear.
    pub fn fixation(&self) {
        let centre = self.place(self.eye.gaze.map(|value| value as f32));
        for stroke in [Stroke::new(4.0, SHADE), Stroke::new(1.8, ACCENT)] {
            for way in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
                self.painter.line_segment([centre + 5.0 * way, centre + 13.0 * way], stroke);
            }
        }
    }
}

pub fn divider(painter: &Painter, x: f32, right_side: &str) {
    let picture = painter.clip_rect();
    for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.0, Color32::WHITE)] {
        painter.vline(x, picture.y_range(), stroke);
    }
    let top = Pos2::new(x, picture.top() + 16.0);
    tag(painter, top - vec2(16.0, 0.0), Align2::RIGHT_TOP, "original");
    tag(painter, top + vec2(16.0, 0.0), Align2::LEFT_TOP, right_side);
}

pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(12.0), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 3.0)), 10.0, Color32::from_black_alpha(200));
    painter.galley(rect.min, galley, Color32::WHITE);
}
