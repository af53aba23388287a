//! The order of the stages in the modes that use bands.

use askance_model::frame::Frame;
use askance_model::plan::BandsPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::{Level, dispatch};

use crate::Executor;
use crate::blur::{Base, reduce};
use crate::collapse::{FADED, FADING, SEEN, Sources, collapse};
use crate::finish::{View, finish};
use crate::gain::HalfTile;
use crate::patch::{Scratch, enlarge, rows};
use crate::planes::Planes;
use crate::surround::{Surround, fade};
use crate::tiles::{self, TILE};

pub struct Bands {
    plan: BandsPlan,
    /// Each level's finest Gaussian, from level 1 to the top.
    bases: Vec<Planes>,
    /// What each level hands on, from level 1 to the one below the top.
    handed: Vec<Planes>,
    surround: Option<Surround>,
}

impl Bands {
    pub fn new(plan: BandsPlan, size: Size) -> Self {
        let top = plan.levels.len();
        let channels = |level| if level == 1 { FADED + 3 } else { FADED };
        Self {
            bases: (1..=top).map(|level| Planes::new(size.at_level(level), 3)).collect(),
            handed: (1..top)
                .map(|level| Planes::new(size.at_level(level), channels(level)))
                .collect(),
            surround: plan.surround.map(|plan| Surround::new(plan, size, top)),
            plan,
        }
    }

    /// Collapses the levels down to level 1, which also gets its colour faded.
    fn collapse_coarse(&mut self, view: &View, fine_window: Rect) {
        let picture = view.picture.size;
        for level in (1..self.plan.levels.len()).rev() {
            let (this, coarser) = self.handed[level - 1..].split_at_mut(1);
            let sources = Sources {
                level,
                plan: &self.plan.levels[level],
                base: Base::Stored(&self.bases[level - 1]),
                next_base: &self.bases[level],
                next_seen: coarser.first().unwrap_or(&self.bases[level]),
                next_fading: self
                    .surround
                    .as_ref()
                    .map(|surround| coarser.first().unwrap_or(&surround.kept)),
            };
            let needed = if level == 1 { fine_window.grown(2, picture) } else { Rect::of(picture) };
            this[0].fill_tiles(TILE, |tile, output| {
                Scratch::with(|scratch| {
                    dispatch!(view.simd, simd => collapse(simd, view, sources, tile, scratch));
                    if tile.overlaps(needed.at_level(level)) {
                        output.store(SEEN, &scratch.seen);
                        let rows = rows(tile.size().height.div_ceil(2), 0);
                        for (first, pair) in [FADING, FADING + 2].into_iter().zip(scratch.fading.chunks(2)) {
                            dispatch!(view.simd, simd => enlarge(simd, pair, rows.clone(), &mut scratch.fine));
                            output.store(first, &scratch.fine[..2]);
                        }
                    }
                    if level == 1 {
                        fade_tile(view, self.surround.as_ref(), level, tile, scratch);
                        output.store(FADED, &scratch.seen);
                    }
                });
            });
        }
    }
}

fn fade_tile(
    view: &View,
    surround: Option<&Surround>,
    level: usize,
    tile: Rect,
    scratch: &mut Scratch,
) {
    if let Some(surround) = surround {
        let half = HalfTile { level: level + 1, rect: tile.at_level(1) };
        dispatch!(view.simd, simd => fade(simd, surround, half, scratch));
    }
}

impl Executor for Bands {
    fn prepare(&mut self, simd: Level, picture: Frame) {
        for (level, plan) in self.plan.levels.iter().enumerate() {
            let (finer, coarser) = self.bases.split_at_mut(level);
            let fine = finer.last().map_or(Base::Picture(picture), Base::Stored);
            reduce(simd, &plan.reduce, fine, &mut coarser[0]);
        }
        if let Some(surround) = &mut self.surround {
            surround.fill(simd, &self.plan.levels, &self.bases);
        }
    }

    fn render(&mut self, view: &View, output: &mut [u8]) {
        let fine_window = self.plan.fine_window(&view.eye, view.picture.size);
        self.collapse_coarse(view, fine_window);
        let sources = Sources {
            level: 0,
            plan: &self.plan.levels[0],
            base: Base::Picture(view.picture),
            next_base: &self.bases[0],
            next_seen: &self.handed[0],
            next_fading: Some(&self.handed[0]),
        };
        tiles::for_each(output, view.picture.size, TILE, |tile| {
            Scratch::with(|scratch| {
                if tile.rect.overlaps(fine_window) {
                    dispatch!(view.simd, simd => collapse(simd, view, sources, tile.rect, scratch));
                    fade_tile(view, self.surround.as_ref(), 0, tile.rect, scratch);
                } else {
                    let (half, Scratch { half: faded, seen, .. }) =
                        (tile.rect.at_level(1), &mut *scratch);
                    let height = half.size().height;
                    self.handed[0].load(FADED, half, rows(height, 1), &mut faded[..3]);
                    dispatch!(view.simd, simd => enlarge(simd, &faded[..3], rows(height, 0), seen));
                }
                dispatch!(view.simd, simd => finish(simd, view, scratch, tile));
            });
        });
    }
}
