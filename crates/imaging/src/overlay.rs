//! The gaze point and rings of equal eccentricity, drawn over a picture.

use askance_draw::{Align, Canvas, INK, PAPER, text_width};
use askance_model::REFERENCE_PPD;
use askance_model::geometry::Eye;
use askance_model::units::Size;

use crate::outlines::{self, LabelledRings};

/// Marks are white with a dark edge, to show on any picture. Several gazes get no rings.
pub fn draw(canvas: &mut Canvas, eyes: &[Eye]) {
    let size = Size::new(canvas.image.width() as usize, canvas.image.height() as usize);
    let unit = eyes.first().map_or(1.0, |eye| (eye.ppd.0 / REFERENCE_PPD).max(1.0)) as f32;
    let cross = |eye: &Eye| {
        let [x, y] = eye.gaze.map(|value| value as f32);
        [[8.0 * unit, 0.0], [0.0, 8.0 * unit]]
            .map(|[across, down]| [[x - across, y - down], [x + across, y + down]])
    };
    let mut segments: Vec<_> = eyes.iter().flat_map(cross).collect();
    let LabelledRings { lines, labels } = match eyes {
        [eye] => outlines::rings(eye, size, 20.0 * unit),
        _ => LabelledRings::default(),
    };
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
}
