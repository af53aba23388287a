//! Guessing the colours of what is lost from those round it.

use askance_model::observer::field::UNSEEN_LIGHT;
use askance_model::units::Size;
use rayon::prelude::*;

/// Passes of smoothing at each level, which take out the corners of the level above.
const SMOOTHING: usize = 4;

/// Red, green and blue, and how far they are known, from 0 to 1. They are the squares of sRGB values, which
/// pool nearly as light does.
pub type Cell = [f32; 4];

#[derive(Clone)]
pub struct Cells {
    pub size: Size,
    pub cells: Vec<Cell>,
}

/// The two cells of a `level` that a place along one side lies between, and its share of the way.
#[inline]
pub fn between(index: usize, level: usize, count: usize) -> (usize, usize, f32) {
    let place = ((index as f32 + 0.5) / (1 << level) as f32 - 0.5).clamp(0.0, (count - 1) as f32);
    let first = place as usize;
    (first, (first + 1).min(count - 1), place - first as f32)
}

#[inline]
pub fn mix(from: Cell, to: Cell, share: f32) -> Cell {
    [0, 1, 2, 3].map(|part| from[part] + (to[part] - from[part]) * share)
}

impl Cells {
    pub fn new(size: Size, cell: impl Fn(usize, usize) -> Cell + Sync) -> Self {
        // Fewer are not worth waking another thread for.
        const LEAST_SHARED: usize = 4096;
        let (mut cells, width) = (vec![[0.0; 4]; size.area()], size.width.max(1));
        let rows = cells.par_chunks_mut(width).with_min_len(LEAST_SHARED.div_ceil(width));
        rows.enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, own)| *own = cell(x, y));
        });
        Self { size, cells }
    }

    /// The edges repeat.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Cell {
        self.cells[y.min(self.size.height - 1) * self.size.width + x.min(self.size.width - 1)]
    }

    /// At a pixel of the next finer level.
    #[inline]
    pub fn enlarged(&self, x: usize, y: usize) -> Cell {
        // Each lies a quarter of the way from its own cell to the one beside it.
        let beside = |index: usize| (index / 2 + 2 * (index % 2)).saturating_sub(1);
        let [own, other] =
            [y / 2, beside(y)].map(|y| mix(self.at(x / 2, y), self.at(beside(x), y), 0.25));
        mix(own, other, 0.25)
    }

    fn halved(&self) -> Self {
        Self::new(self.size.at_level(1), |x, y| {
            let (mut sums, mut known) = ([0.0; 4], 0.0);
            for cell in [0, 1, 2, 3].map(|part| self.at(2 * x + part % 2, 2 * y + part / 2)) {
                sums = [0, 1, 2, 3].map(|channel| sums[channel] + cell[channel] * cell[3]);
                known += cell[3];
            }
            let [red, green, blue, _] = sums.map(|sum| sum / f32::max(known, 1e-20));
            [red, green, blue, f32::min(known / 2.0, 1.0)]
        })
    }

    /// With what is not known taken from coarser and coarser means of what is (Gortler et al. 1996).
    pub fn completed(mut self) -> Self {
        let width = self.size.width;
        let unknown = self.cells.iter().enumerate().filter(|(_, cell)| cell[3] < 1.0);
        let unknown: Vec<_> =
            unknown.map(|(index, &own)| (index % width, index / width, own)).collect();
        if self.size.area() == 1 && self.cells[0][3] == 0.0 {
            self.cells[0] = [UNSEEN_LIGHT; 4];
        }
        if self.size.area() == 1 || unknown.is_empty() {
            return self;
        }
        let coarser = self.halved().completed();
        let mut guesses: Vec<_> = unknown.iter().map(|&(x, y, _)| coarser.enlarged(x, y)).collect();
        for pass in 0..=SMOOTHING {
            for (&(x, y, own), &guess) in unknown.iter().zip(&guesses) {
                self.cells[y * width + x] = mix(guess, own, own[3]);
            }
            for (&(x, y, _), guess) in unknown.iter().zip(&mut guesses).filter(|_| pass < SMOOTHING)
            {
                let across = mix(self.at(x.saturating_sub(1), y), self.at(x + 1, y), 0.5);
                let down = mix(self.at(x, y.saturating_sub(1)), self.at(x, y + 1), 0.5);
                *guess = mix(self.at(x, y), mix(across, down, 0.5), 0.8);
            }
        }
        self
    }
}
