//! Filling in a total loss of the field from its surround, before either back end sees the picture. What
//! lay there can then leave no trace.

use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::observer::field::{FILL_CELL, Field, UNSEEN_LIGHT};
use askance_model::units::{PixelsPerDegree, Size};
use rayon::prelude::*;

/// Passes of smoothing at each level, which take out the corners of the level above.
const SMOOTHING: usize = 4;

/// Red, green and blue, and how far they are known, from 0 to 1. They are the squares of sRGB values, which
/// pool nearly as light does.
type Cell = [f32; 4];

struct Cells {
    size: Size,
    cells: Vec<Cell>,
}

/// What one picture needs for any gaze.
pub struct Filling {
    field: Field,
    /// The loss is worked out at this level, and `means` are at the next.
    level: usize,
    means: Cells,
}

/// The two cells of a `level` that a place along one side lies between, and its share of the way.
#[inline]
fn between(index: usize, level: usize, count: usize) -> (usize, usize, f32) {
    let place = ((index as f32 + 0.5) / (1 << level) as f32 - 0.5).clamp(0.0, (count - 1) as f32);
    let first = place as usize;
    (first, (first + 1).min(count - 1), place - first as f32)
}

#[inline]
fn mix(from: Cell, to: Cell, share: f32) -> Cell {
    [0, 1, 2, 3].map(|part| from[part] + (to[part] - from[part]) * share)
}

impl Cells {
    fn new(size: Size, cell: impl Fn(usize, usize) -> Cell + Sync) -> Self {
        let indices = (0..size.area()).into_par_iter().with_min_len(2048);
        Self {
            size,
            cells: indices.map(|index| cell(index % size.width, index / size.width)).collect(),
        }
    }

    /// The edges repeat.
    fn at(&self, x: usize, y: usize) -> Cell {
        self.cells[y.min(self.size.height - 1) * self.size.width + x.min(self.size.width - 1)]
    }

    /// At a pixel of the level that is so many `levels` finer.
    fn enlarged(&self, x: usize, y: usize, levels: usize) -> Cell {
        let (left, right, across) = between(x, levels, self.size.width);
        let (top, bottom, down) = between(y, levels, self.size.height);
        let [upper, lower] =
            [top, bottom].map(|y| mix(self.at(left, y), self.at(right, y), across));
        mix(upper, lower, down)
    }

    fn halved(&self) -> Self {
        Self::new(self.size.at_level(1), |x, y| {
            let four = [0, 1, 2, 3].map(|part| self.at(2 * x + part % 2, 2 * y + part / 2));
            let known: f32 = four.iter().map(|cell| cell[3]).sum();
            let mean = |channel: usize| {
                four.iter().map(|cell| cell[channel] * cell[3]).sum::<f32>() / known.max(1e-20)
            };
            [mean(0), mean(1), mean(2), (known / 2.0).min(1.0)]
        })
    }

    /// With what is not known taken from coarser and coarser means of what is (Gortler et al. 1996).
    fn completed(&self) -> Self {
        if self.size.area() == 1 {
            let cell = if self.cells[0][3] > 0.0 { self.cells[0] } else { [UNSEEN_LIGHT; 4] };
            return Self { size: self.size, cells: vec![cell] };
        }
        let coarser = self.halved().completed();
        let with_own = |guess: Cell, x, y| mix(guess, self.at(x, y), self.at(x, y)[3]);
        let first = Self::new(self.size, |x, y| with_own(coarser.enlarged(x, y, 1), x, y));
        (0..SMOOTHING).fold(first, |last, _| {
            Self::new(self.size, |x, y| {
                let across = mix(last.at(x.saturating_sub(1), y), last.at(x + 1, y), 0.5);
                let down = mix(last.at(x, y.saturating_sub(1)), last.at(x, y + 1), 0.5);
                with_own(mix(last.at(x, y), mix(across, down, 0.5), 0.8), x, y)
            })
        })
    }
}

impl Filling {
    pub fn new(field: Field, ppd: PixelsPerDegree, picture: Frame) -> Self {
        let level = FILL_CELL.at(ppd).0.log2().max(0.0) as usize;
        let side = 2 << level;
        let means = Cells::new(picture.size.at_level(level + 1), |column, row| {
            let mut sum = [0.0; 4];
            for y in row * side..picture.size.height.min((row + 1) * side) {
                for x in column * side..picture.size.width.min((column + 1) * side) {
                    let [red, green, blue] = picture.pixel(x, y);
                    sum = [
                        sum[0] + red * red,
                        sum[1] + green * green,
                        sum[2] + blue * blue,
                        sum[3] + 1.0,
                    ];
                }
            }
            sum.map(|part| part / sum[3])
        });
        Self { field, level, means }
    }

    /// `picture` must be the one that it was made for, and `output` as long as its bytes.
    pub fn fill(&self, picture: Frame, eye: &Eye, output: &mut [u8]) {
        let (level, side) = (self.level, f64::from(1 << self.level));
        let lost = Cells::new(picture.size.at_level(level), |x, y| {
            [self.field.lost(eye.in_field([x, y].map(|cell| (cell as f64 + 0.5) * side))) as f32; 4]
        });
        let seen = Cells::new(self.means.size, |x, y| {
            let is_seen = (0..4).all(|part| lost.at(2 * x + part % 2, 2 * y + part / 2)[0] == 0.0);
            if is_seen { self.means.at(x, y) } else { [0.0; 4] }
        });
        let whole = seen.completed();
        // sRGB values, and the share that is lost.
        let veil = Cells::new(lost.size, |x, y| {
            let [red, green, blue, _] = whole.enlarged(x, y, 1).map(|value| value.max(0.0).sqrt());
            [red, green, blue, lost.at(x, y)[0]]
        });
        output.par_chunks_mut(picture.row_bytes()).enumerate().for_each(|(y, row)| {
            row.copy_from_slice(picture.row(y));
            self.veil_row(picture, &veil, y, row);
        });
    }

    fn veil_row(&self, picture: Frame, veil: &Cells, y: usize, row: &mut [u8]) {
        let (top, bottom, down) = between(y, self.level, veil.size.height);
        let (side, pixel) = (1_usize << self.level, picture.depth.bytes_per_pixel());
        let at = |column| mix(veil.at(column, top), veil.at(column, bottom), down);
        // Each span runs from the middle of one cell to that of the next.
        for span in 0..=veil.size.width {
            let (left, right) = (at(span.saturating_sub(1)), at(span));
            if left[3] == 0.0 && right[3] == 0.0 {
                continue;
            }
            let end = span * side + side / 2;
            for x in end.saturating_sub(side)..end.min(picture.size.width) {
                let fill = mix(left, right, (x as f32 + 0.5) / side as f32 + 0.5 - span as f32);
                let [red, green, blue] = if fill[3] < 1.0 { picture.pixel(x, y) } else { [0.0; 3] };
                let [red, green, blue, _] = mix([red, green, blue, 0.0], fill, fill[3]);
                picture
                    .depth
                    .encode([red, green, blue].map(|it| it.clamp(0.0, 1.0)), &mut row[x * pixel..]);
            }
        }
    }
}
