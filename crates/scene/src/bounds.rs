//! Rectangles that may lie partly or wholly outside a picture.

use askance_model::units::{Rect, Size};
use serde::Deserialize;

/// An upright rectangle. It is read from `[left, top, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "[f64; 4]")]
pub struct Bounds {
    /// The left and top edges.
    pub start: [f64; 2],
    /// The right and bottom edges.
    pub end: [f64; 2],
}

impl From<[f64; 4]> for Bounds {
    fn from([left, top, width, height]: [f64; 4]) -> Self {
        Self { start: [left, top], end: [left + width, top + height] }
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { left, top, right, bottom }: Rect) -> Self {
        Self { start: [left as f64, top as f64], end: [right as f64, bottom as f64] }
    }
}

impl Bounds {
    /// The width and height.
    pub fn sides(self) -> [f64; 2] {
        [0, 1].map(|axis| self.end[axis] - self.start[axis])
    }

    /// The width times the height.
    pub fn area(self) -> f64 {
        self.sides()[0] * self.sides()[1]
    }

    /// The point halfway across and halfway down.
    pub fn centre(self) -> [f64; 2] {
        [0, 1].map(|axis| self.start[axis].midpoint(self.end[axis]))
    }

    /// Whether a point lies within it. The right and bottom edges are outside.
    pub fn contains(self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.start[axis]..self.end[axis]).contains(&point[axis]))
    }

    /// Its point that is nearest to another.
    pub fn nearest_to(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis].max(self.start[axis]).min(self.end[axis]))
    }

    /// The part that lies in both, which may have no area.
    pub fn common(self, other: Self) -> Self {
        let start = [0, 1].map(|axis| self.start[axis].max(other.start[axis]));
        Self { start, end: [0, 1].map(|axis| self.end[axis].min(other.end[axis]).max(start[axis])) }
    }

    /// The smallest rectangle that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    /// The same rectangle, with a margin on every side.
    pub fn grown(self, by: f64) -> Self {
        Self { start: self.start.map(|edge| edge - by), end: self.end.map(|edge| edge + by) }
    }

    /// The same rectangle, so much farther right and down.
    pub fn moved(self, by: [f64; 2]) -> Self {
        let [start, end] = [self.start, self.end].map(|[x, y]| [x + by[0], y + by[1]]);
        Self { start, end }
    }

    /// Left, top, width and height, with each edge on the nearest whole pixel.
    pub fn rounded(self) -> [i64; 4] {
        let [[left, top], [right, bottom]] =
            [self.start, self.end].map(|corner| corner.map(|edge| edge.round() as i64));
        [left, top, right - left, bottom - top]
    }

    /// The whole pixels that it has of a picture. None if there are none.
    pub fn within(self, picture: Size) -> Option<Rect> {
        let Self { start, end } = self.common(Rect::of(picture).into());
        let [[left, top], [right, bottom]] =
            [start, end].map(|corner| corner.map(|edge| edge.round() as usize));
        (left < right && top < bottom).then_some(Rect { left, top, right, bottom })
    }
}
