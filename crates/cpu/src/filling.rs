//! Filling in a total loss of the field from its surround, before either back end sees the picture. What
//! lay there can then leave no trace. A new gaze changes only the places that are lost now or were before.

mod surround;
mod veil;

use askance_model::frame::{Depth, Frame};
use askance_model::geometry::Eye;
use askance_model::observer::field::{FILL_CELL, Field};
use askance_model::units::{PixelsPerDegree, Rect, Size};
use fearless_simd::dispatch;
use rayon::prelude::*;

use self::surround::{Cell, Cells};
use self::veil::{Veil, veil_rows};
use crate::{Change, Cpu};

/// The rows of the picture that one task fills.
const STRIP: usize = 32;

/// What one picture needs for any gaze.
pub struct Filling {
    field: Field,
    /// The loss is worked out at this level, and `means` are at the next.
    level: usize,
    means: Cells,
    /// Outside this, the output is the picture.
    unlike: Change,
}

impl Filling {
    /// It must [`take`](Self::take) all of a picture first.
    pub fn new(field: Field, ppd: PixelsPerDegree, size: Size) -> Self {
        let level = FILL_CELL.at(ppd).0.log2().max(0.0) as usize;
        let means = Cells::new(size.at_level(level + 1), |_, _| [0.0; 4]);
        Self { field, level, means, unlike: Change::default() }
    }

    /// For a picture that is the last one but for this `change`.
    pub fn take(&mut self, picture: Frame, change: Change) {
        let (change, level, across) =
            (change.in_place(picture.size), self.level + 1, self.means.size.width);
        for part in change.parts() {
            let Rect { left, top, right, bottom } = part.at_level(level);
            let rows = self.means.cells[top * across..bottom * across].par_chunks_mut(across);
            rows.zip(top..bottom).for_each(|(means, row)| {
                for column in left..right {
                    let cell = Rect { left: column, top: row, right: column + 1, bottom: row + 1 };
                    means[column] =
                        mean(&picture, cell.enlarged(level).cut_to(Rect::of(picture.size)));
                }
            });
        }
        self.unlike = self.unlike.and(change);
    }

    /// `picture` must be the one last taken, and `output` what the last call left. Gives how that changes.
    pub fn fill(&mut self, cpu: Cpu, picture: Frame, eye: &Eye, output: &mut [u8]) -> Change {
        let (size, length) = (picture.size, picture.row_bytes());
        let veil = self.veil(eye, size);
        let lost = Change::default().with(veil.pixels(size));
        let change = std::mem::replace(&mut self.unlike, lost).and(lost);
        for &part in change.parts() {
            let strips =
                output[part.top * length..part.bottom * length].par_chunks_mut(STRIP * length);
            strips.enumerate().for_each_init(Vec::new, |spare, (number, rows)| {
                let top = part.top + number * STRIP;
                let strip = Rect { top, bottom: top + rows.len() / length, ..part };
                dispatch!(cpu.level, simd => veil_rows(simd, &picture, &veil, strip, rows, spare));
            });
        }
        change
    }

    fn veil(&self, eye: &Eye, picture: Size) -> Veil {
        let (level, side, size) =
            (self.level, f64::from(1 << self.level), picture.at_level(self.level));
        // Cells at the picture's far edges reach beyond it.
        let covered = Size::new(size.width << level, size.height << level);
        let window =
            eye.window(self.field.total_loss_reach(), covered).at_level(level).grown(1, size);
        let mut shares = vec![0.0; window.size().area()];
        let rows = shares.par_chunks_mut(window.size().width.max(1)).with_min_len(32);
        rows.zip(window.top..window.bottom).for_each(|(row, y)| {
            for (share, x) in row.iter_mut().zip(window.left..) {
                *share =
                    self.field.lost(eye.in_field([x, y].map(|cell| (cell as f64 + 0.5) * side)))
                        as f32;
            }
        });
        let places = (window.top..window.bottom)
            .flat_map(|y| (window.left..window.right).map(move |x| (x, y)));
        let (mut seen, mut lost) = (self.means.clone(), Rect::default());
        for ((x, y), _) in places.zip(&shares).filter(|(_, share)| **share != 0.0) {
            seen.cells[y / 2 * seen.size.width + x / 2] = [0.0; 4];
            lost = lost.joined(Rect { left: x, top: y, right: x + 1, bottom: y + 1 });
        }
        let (whole, area) = (seen.completed(), lost.grown(1, size));
        let cells = Cells::new(area.size(), |x, y| {
            let (x, y) = (area.left + x, area.top + y);
            let [red, green, blue, _] = whole.enlarged(x, y).map(|value| value.max(0.0).sqrt());
            let is_worked_out = window.contains([x as f64, y as f64]);
            let at = || (y - window.top) * window.size().width + x - window.left;
            [red, green, blue, if is_worked_out { shares[at()] } else { 0.0 }]
        });
        Veil { level, area, cells }
    }
}

fn mean(picture: &Frame, area: Rect) -> Cell {
    let pixel = picture.depth.bytes_per_pixel();
    let rows =
        (area.top..area.bottom).map(|y| &picture.row(y)[area.left * pixel..area.right * pixel]);
    let mut sums = [0.0; 4];
    for row in rows {
        if picture.depth == Depth::U8 {
            // Whole numbers may be added in any order, and so in vectors.
            let mut squares = [0; 3];
            for &pixel in row.as_chunks().0 {
                for (channel, sum) in squares.iter_mut().enumerate() {
                    *sum += (u32::from_le_bytes(pixel) >> (8 * channel) & 0xff).pow(2);
                }
            }
            sums.iter_mut()
                .zip(squares)
                .for_each(|(sum, square)| *sum += square as f32 / (255.0 * 255.0));
        } else {
            for values in row.chunks_exact(pixel).map(|pixel| picture.depth.decode(pixel)) {
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
            }
        }
    }
    let [red, green, blue, _] = sums.map(|sum| sum / area.size().area() as f32);
    [red, green, blue, 1.0]
}
