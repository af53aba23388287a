//! The pyramid of a picture that displacement has changed for one gaze.

use askance_model::plan::{BandsPlan, MOVED_MARGIN};
use askance_model::units::{Rect, Size};
use fearless_simd::dispatch;

use crate::base::Base;
use crate::finish::View;
use crate::patch::{Scratch, decode, rows};
use crate::planes::Planes;
use crate::reduce::reduce;
use crate::tiles::TILE;

pub struct Moved {
    /// The picture near the gaze, then the base of each level.
    pub bases: Vec<Planes>,
}

impl Moved {
    pub fn new(size: Size, top: usize) -> Self {
        Self { bases: (0..=top).map(|level| Planes::new(size.at_level(level), 3)).collect() }
    }

    /// `change` gets each tile of levels 0 and 1 in `scratch.base`, and changes it there.
    pub fn fill(
        &mut self,
        view: &View,
        plan: &BandsPlan,
        first_base: &Planes,
        change: impl Fn(usize, Rect, &mut Scratch) + Sync,
    ) {
        let size = view.picture.size;
        let needed = |level| plan.base_for(view.area, level, size);
        for level in 0..2 {
            self.bases[level].fill_area(needed(level), TILE, |tile, mut output| {
                if level == 0 && view.eye.nearest(tile.grown(MOVED_MARGIN, size)) >= plan.fine_reach
                {
                    return;
                }
                Scratch::with(|scratch| {
                    if level == 0 {
                        dispatch!(view.simd, simd => decode(simd, &view.picture, tile, 0, &mut scratch.base));
                    } else {
                        first_base.load(0, tile, rows(tile.size().height, 0), &mut scratch.base);
                    }
                    change(level, tile, scratch);
                    output.store(0, &scratch.base);
                });
            });
        }
        for (level, plan) in plan.levels.iter().enumerate().skip(1) {
            let (finer, coarser) = self.bases.split_at_mut(level + 1);
            reduce(
                view.simd,
                &plan.reduce,
                Base::light(&finer[level]),
                needed(level + 1),
                &mut coarser[0],
            );
        }
    }
}
