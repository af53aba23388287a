//! The gaze point and rings of equal eccentricity, drawn over a picture.

use std::f64::consts::TAU;

use askance_draw::{Align, Canvas, INK, PAPER, Point, text_width};
use askance_model::REFERENCE_PPD;
use askance_model::geometry::Eye;
use image::DynamicImage;

const RINGS_DEG: [f64; 8] = [2.0, 5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0];
const SEGMENTS: usize = 360;

/// Marks are white with a dark edge, to show on any picture.
pub fn draw(image: DynamicImage, eye: &Eye) -> DynamicImage {
    let size = [image.width() as f32, image.height() as f32];
    let mut canvas = Canvas { image };
    let unit = (eye.ppd.0 / REFERENCE_PPD).max(1.0) as f32;
    let gaze = eye.gaze.map(|value| value as f32);
    let arm = |x: f32, y: f32| [[gaze[0] - x, gaze[1] - y], [gaze[0] + x, gaze[1] + y]];
    let mut segments = vec![arm(8.0 * unit, 0.0), arm(0.0, 8.0 * unit)];
    let mut labels = Vec::new();
    let inwards = f64::from(size[1] / 2.0 - gaze[1]).atan2(f64::from(size[0] / 2.0 - gaze[0]));
    for r in RINGS_DEG {
        let point = |step: usize| on_ring(eye, r, inwards + TAU * step as f64 / SEGMENTS as f64);
        let ring: Vec<_> = (0..=SEGMENTS).map(point).collect();
        segments.extend(ring.windows(2).filter_map(|pair| Some([pair[0]?, pair[1]?])));
        let roomy = |point: &Point| {
            (0..2).all(|axis| (20.0 * unit..size[axis] - 20.0 * unit).contains(&point[axis]))
        };
        labels.extend(ring.into_iter().flatten().find(roomy).map(|at| (format!("{r}°"), at)));
    }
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

/// The point at eccentricity `r` in a direction from the gaze. On a screen, rings are conics,
/// and a ring may not cross every direction.
fn on_ring(eye: &Eye, r: f64, direction: f64) -> Option<Point> {
    let point = |distance: f64| {
        [eye.gaze[0] + distance * direction.cos(), eye.gaze[1] + distance * direction.sin()]
    };
    let (mut near, mut far) = (0.0, 4.0 * r * eye.ppd.0);
    if eye.eccentricity(point(far)).0 < r {
        return None;
    }
    while far - near > 0.02 {
        let middle = (near + far) / 2.0;
        *(if eye.eccentricity(point(middle)).0 < r { &mut near } else { &mut far }) = middle;
    }
    Some(point(near).map(|value| value as f32))
}
