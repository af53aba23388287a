//! What the marks say about each cell.

use askance_model::attention::{HEADING_OCTAVES, LINE_MATES, LINE_REACH, LINE_SIZE_RATIO};
use askance_model::units::{Rect, Size};

use super::samples::overlaps;
use crate::plane::Plane;

pub struct Text {
    /// How many marks a cell holds.
    pub marks: Plane,
    /// The sum of the heights of its letters, in cells, which is near the length of its lines.
    pub lines: Plane,
    /// The share of it that unusually large letters cover.
    pub headings: Plane,
}

/// A mark's box, in cells.
struct Letter {
    centre: [f32; 2],
    sides: [f32; 2],
}

impl Letter {
    /// Its row of cells, and its place along that.
    fn order(&self) -> (usize, f32) {
        (self.centre[1] as usize, self.centre[0])
    }
}

impl Text {
    pub fn new(marks: &[Rect], picture: Size, grid: Size) -> Self {
        let scale =
            [grid.width as f32 / picture.width as f32, grid.height as f32 / picture.height as f32];
        let in_cells = |mark: &Rect| {
            let (from, to) = ([mark.left, mark.top], [mark.right, mark.bottom]);
            Letter {
                centre: [0, 1].map(|axis| 0.5 * (from[axis] + to[axis]) as f32 * scale[axis]),
                sides: [0, 1].map(|axis| (to[axis] - from[axis]) as f32 * scale[axis]),
            }
        };
        let inside = marks.iter().filter(|mark| mark.overlaps(Rect::of(picture)));
        let mut letters: Vec<_> = inside.map(in_cells).collect();
        letters.sort_by(|a, b| a.sides[1].total_cmp(&b.sides[1]));
        let usual = letters.get(letters.len() / 2).map_or(1.0, |letter| letter.sides[1]);
        letters.sort_by(|a, b| {
            a.order().0.cmp(&b.order().0).then(a.centre[0].total_cmp(&b.centre[0]))
        });

        let [mut marks, mut lines, mut headings] = [(); 3].map(|()| Plane::zeros(grid));
        for letter in &letters {
            let [width, height] = letter.sides;
            let text = line_mates(&letters, letter) as f32 / LINE_MATES as f32;
            let [least, most] = HEADING_OCTAVES;
            let heading = (((height / usual).log2() - least) / (most - least)).clamp(0.0, 1.0);
            let span = |axis: usize, cells| {
                let (centre, half) = (letter.centre[axis] as f64, letter.sides[axis] as f64 / 2.0);
                overlaps(centre - half, centre + half, cells)
            };
            for (y, down) in span(1, grid.height) {
                for (x, across) in span(0, grid.width) {
                    let (cell, share) = (y * grid.width + x, across * down);
                    marks.values[cell] += share;
                    lines.values[cell] += share * text * height;
                    headings.values[cell] += share * text * heading * width * height;
                }
            }
        }
        Self { marks, lines, headings }
    }
}

/// How many others stand in a letter's line, up to [`LINE_MATES`]. `letters` are in their `order`.
fn line_mates(letters: &[Letter], letter: &Letter) -> usize {
    let ([x, y], height) = (letter.centre, letter.sides[1]);
    let [across, down] = LINE_REACH.map(|reach| reach * height);
    let near = ((y - down) as usize..=(y + down) as usize).flat_map(|row| {
        let start = letters.partition_point(|other| other.order() < (row, x - across));
        letters[start..].iter().take_while(move |other| other.order() < (row, x + across))
    });
    let alike = near.filter(|other| {
        let ratio = other.sides[1] / height;
        (other.centre[1] - y).abs() < down && ratio.max(1.0 / ratio) < LINE_SIZE_RATIO
    });
    // The letter itself is among them.
    alike.take(LINE_MATES + 1).count().saturating_sub(1)
}
