//! The slopes of the picture at one scale.

use askance_model::attention::{BUSY_SLOPE, CORNER_WINDOW, SHADING_SLOPES};

use super::samples::Samples;
use crate::plane::Plane;

/// Each method gives a mean for each cell.
pub struct Edges {
    per_cell: usize,
    /// Luma's slope to the right and downwards.
    across: Plane,
    down: Plane,
    /// The steepest slope at each sample.
    pub luma: Plane,
    colour: Plane,
}

impl Edges {
    pub fn new(samples: &Samples) -> Self {
        let [luma, blue, red] = &samples.channels;
        let squared = |plane| {
            let [across, down] = slopes(plane);
            across.zip(&down, |x, y| x * x + y * y)
        };
        let colour = squared(blue).zip(&squared(red), |blue, red| (blue + red).sqrt());
        let [across, down] = slopes(luma);
        let luma = across.zip(&down, |x, y| (x * x + y * y).sqrt());
        Self { per_cell: samples.per_cell, across, down, luma, colour }
    }

    pub fn of_luma(&self) -> Plane {
        self.luma.pooled(self.per_cell)
    }

    pub fn of_colour(&self) -> Plane {
        self.colour.pooled(self.per_cell)
    }

    /// The slope across upright edges, such as the stems of letters.
    pub fn upright(&self) -> Plane {
        self.across.map(f32::abs).pooled(self.per_cell)
    }

    /// The root of the structure tensor's smaller eigenvalue, which is zero on a straight edge.
    pub fn corners(&self) -> Plane {
        let mean = |a: &Plane, b| a.zip(b, |a, b| a * b).pooled(2).blurred(CORNER_WINDOW);
        let (across, down) = (&self.across, &self.down);
        let (xx, yy, xy) = (mean(across, across), mean(down, down), mean(across, down));
        let gap = xx.zip(&yy, |xx, yy| xx - yy).zip(&xy, |a, b| (a * a + 4.0 * b * b).sqrt());
        let trace = xx.zip(&yy, |xx, yy| xx + yy);
        trace
            .zip(&gap, |trace, gap| (0.5 * (trace - gap)).max(0.0).sqrt())
            .pooled(self.per_cell / 2)
    }

    /// The share of samples that lie on any edge.
    pub fn busy(&self) -> Plane {
        let busy = |slope: f32| slope * slope / (slope * slope + BUSY_SLOPE * BUSY_SLOPE);
        self.luma.zip(&self.colour, |luma, colour| busy(luma + colour)).pooled(self.per_cell)
    }

    /// The share of samples that are neither flat nor on a sharp edge.
    pub fn shading(&self) -> Plane {
        let [least, most] = SHADING_SLOPES;
        self.luma.map(|slope| f32::from(least < slope && slope < most)).pooled(self.per_cell)
    }
}

/// Central differences, `[across, down]`. The borders repeat.
fn slopes(plane: &Plane) -> [Plane; 2] {
    let (width, height) = (plane.size.width, plane.size.height);
    let at = |x: usize, y: usize| plane.values[y * width + x];
    let across = |x: usize, y| 0.5 * (at((x + 1).min(width - 1), y) - at(x.saturating_sub(1), y));
    let down = |x, y: usize| 0.5 * (at(x, (y + 1).min(height - 1)) - at(x, y.saturating_sub(1)));
    [Plane::from_fn(plane.size, across), Plane::from_fn(plane.size, down)]
}
