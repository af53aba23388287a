//! The gaze point and rings of equal eccentricity, drawn over a picture.

use askance_draw::{Align, Canvas, INK, PAPER, text_width};
use askance_model::REFERENCE_PPD;
use askance_model::geometry::Eye;
use askance_model::units::Size;
use image::DynamicImage;

use crate::outlines::{self, LabelledRings};

/// Marks are white with a dark edge, to show on any picture.
pub fn draw(image: DynamicImage, eye: &Eye) -> DynamicImage {
    let size = Size::new(image.width() as usize, image.height() as usize);
    let mut canvas = Canvas { image };
    let unit = (eye.ppd.0 / REFERENCE_PPD).max(1.0) as f32;
    let gaze = eye.gaze.map(|value| value as f32);
    let arm = |x: f32, y: f32| [[gaze[0] - x, gaze[1] - y], [gaze[0] + x, gaze[1] + y]];
    let mut segments = vec![arm(8.0 * unit, 0.0), arm(0.0, 8.0 * unit)];
    let LabelledRings { lines, labels } = outlines::rings(eye, size, 20.0 * unit);
    segments.extend(lines.iter().flat_map(|line| line.array_windows()));
    for (width, colour) in [(3.0, INK), (1.2, PAPER)] {
        for &[from, to] in &segments {
            canvas.line(from, to, width * unit, colour);
        }
    }
    for (label, [x, y]) in labels {
        let half = text_width(&label, 15.0 * unit) / 2.0 - 4.0 * unit;
        canvas.line([x - half, y], [x + half, y], 21.0 * unit, INK);
        canvas.text(&label, [x, y], 15.0 * unit, Align::Centre, PAPER);
    }
    canvas.image
}
