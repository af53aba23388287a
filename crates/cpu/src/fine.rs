//! Which tiles of the output are finished at level 0. The others are finished at level 1, and enlarged.

use askance_model::plan::BandsPlan;
use askance_model::units::{Degrees, Rect};

use crate::finish::View;
use crate::tiles::{self, TILE};

/// Pixels of the picture round a tile that it takes from level 1: one of that level's.
const ENLARGING_MARGIN: usize = 2;

pub struct Fine<'a> {
    view: &'a View<'a>,
    window: Rect,
    reach: Degrees,
}

impl<'a> Fine<'a> {
    pub fn new(plan: &BandsPlan, view: &'a View) -> Self {
        let window = plan.fine_window(&view.eye, view.picture.size);
        Self { view, window, reach: plan.fine_reach }
    }

    pub fn holds(&self, tile: Rect) -> bool {
        let near = tile.grown(ENLARGING_MARGIN, self.view.picture.size);
        tile.overlaps(self.window) && self.view.eye.nearest(near) < self.reach
    }

    /// The parts of a tile of level 1 that the fine tiles read, and that the others do.
    pub fn parts_read(&self, half: Rect) -> [Rect; 2] {
        let size = self.view.picture.size;
        let near = half.doubled().grown(ENLARGING_MARGIN, size).cut_to(self.view.area);
        let mut parts = [Rect::default(); 2];
        for row in near.top / TILE.height..near.bottom.div_ceil(TILE.height) {
            for column in near.left / TILE.width..near.right.div_ceil(TILE.width) {
                let tile = tiles::rect(size, TILE, column, row);
                let part = &mut parts[usize::from(!self.holds(tile))];
                *part = part.joined(tile.grown(ENLARGING_MARGIN, size).at_level(1).cut_to(half));
            }
        }
        parts
    }
}
