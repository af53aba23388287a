//! The pyramid of a picture with its twin mixed in, from level 1 on. From one gaze to the next few marks
//! change, so it is kept, and only the tiles that they reach are made again.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use askance_model::plan::BandsPlan;
use askance_model::units::{Rect, Size};

use crate::base::Base;
use crate::choose::CLEAR;
use crate::finish::View;
use crate::planes::{Planes, PlanesTile};
use crate::reduce::reduce_into;
use crate::tiles::HALF_TILE;

/// Which tiles of a level are out of date.
struct Stale {
    columns: usize,
    tiles: Vec<AtomicBool>,
}

impl Stale {
    fn new(size: Size) -> Self {
        let grid = size.divided([HALF_TILE.width, HALF_TILE.height]);
        Self { columns: grid.width, tiles: (0..grid.area()).map(|_| true.into()).collect() }
    }

    fn tiles_in(&self, area: Rect) -> impl Iterator<Item = &AtomicBool> {
        let columns = area.left / HALF_TILE.width..area.right.div_ceil(HALF_TILE.width);
        (area.top / HALF_TILE.height..area.bottom.div_ceil(HALF_TILE.height))
            .flat_map(move |row| &self.tiles[row * self.columns..][columns.clone()])
    }

    fn spoil(&self, area: Rect) {
        self.tiles_in(area).for_each(|tile| tile.store(true, Relaxed));
    }

    /// Whether `tile` was out of date. It then no longer is.
    fn take(&self, tile: Rect) -> bool {
        self.tiles_in(tile).any(|tile| tile.swap(false, Relaxed))
    }
}

pub struct Chosen {
    pub bases: Vec<Planes>,
    stale: Vec<Stale>,
}

impl Chosen {
    pub fn new(size: Size, top: usize) -> Self {
        let sizes = || (1..=top).map(|level| size.at_level(level));
        Self {
            bases: (sizes().enumerate())
                .map(|(index, size)| Planes::new(size, if index == 0 { CLEAR + 1 } else { 3 }))
                .collect(),
            stale: sizes().map(Stale::new).collect(),
        }
    }

    /// For a part of the picture that is now shown otherwise.
    pub fn spoil(&self, area: Rect) {
        self.stale[0].spoil(area.at_level(1));
    }

    /// Brings up to date what the view depends on. `choose` makes a tile of level 1.
    pub fn fill(
        &mut self,
        view: &View,
        plan: &BandsPlan,
        choose: impl Fn(Rect, PlanesTile) + Sync,
    ) {
        for level in 1..=self.bases.len() {
            let (finer, this) = self.bases.split_at_mut(level - 1);
            let needed = plan.base_for(view.area, level, view.picture.size);
            this[0].fill_area(needed, HALF_TILE, |tile, output| {
                if !self.stale[level - 1].take(tile) {
                    return;
                }
                match finer.last() {
                    None => choose(tile, output),
                    Some(finer) => {
                        let kernel = &plan.levels[level - 1].reduce;
                        reduce_into(view.simd, kernel, Base::light(finer), tile, output);
                    }
                }
                if let Some(next) = self.stale.get(level) {
                    let size = view.picture.size.at_level(level);
                    next.spoil(plan.levels[level].reduced_from(tile, size));
                }
            });
        }
    }
}
