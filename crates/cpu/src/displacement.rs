//! The order of displacement's stages.

use askance_model::displacement::WARP_LEVELS;
use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::{BandsPlan, DisplacementPlan};
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::displace::{Displacer, displace};
use crate::finish::View;
use crate::lanes::{LANES, splat};
use crate::moved::Moved;
use crate::patch::{Scratch, enlarge, rows};
use crate::planes::Planes;
use crate::srgb;
use crate::stack::{Stack, Texel, pack};
use crate::tiles::TILE;
use crate::warp::{Warp, warp};

pub struct Displacement {
    plan: DisplacementPlan,
    light: Stack,
    /// x and y at level 1, in pixels of the picture.
    field: Planes,
    pub moved: Moved,
}

impl Displacement {
    pub fn new(plan: DisplacementPlan, size: Size, bands: &BandsPlan) -> Self {
        let light = Stack::new(size, 0, bands.band_top.min(WARP_LEVELS - 1));
        Self {
            plan,
            light,
            field: Planes::new(size.at_level(1), 2),
            moved: Moved::new(size, bands.levels.len()),
        }
    }

    pub fn snapshots(&self) -> [Snapshot; 2] {
        [self.field.snapshot("displace", 1, 0..2), self.moved.bases[1].snapshot("warp", 1, 0..3)]
    }

    /// `bases` start at level 1.
    pub fn prepare(&mut self, simd: Level, picture: Frame, bases: &[Planes]) {
        let sources = [None].into_iter().chain(bases.iter().map(Some));
        for (level, base) in sources.take(WARP_LEVELS).enumerate() {
            let (texels, size) = self.light.level_mut(level);
            let rows = texels.par_chunks_mut(size.width.next_multiple_of(LANES)).with_min_len(16);
            rows.enumerate().for_each(
                |(y, row)| dispatch!(simd, simd => pack_row(simd, &picture, base, y, row)),
            );
        }
    }

    /// Works out how far each place is displaced.
    pub fn aim(&mut self, view: &View, freedom: &Stack) {
        let displacer = Displacer { plan: &self.plan, freedom };
        self.field.fill_tiles(TILE, |tile, mut output| {
            Scratch::with(|Scratch { fine, .. }| {
                dispatch!(view.simd, simd => displace(simd, &displacer, view, tile, fine));
                output.store(0, &fine[..2]);
            });
        });
        view.laps.end("displace");
    }

    /// `base` is the picture at level 1.
    pub fn warp(&mut self, view: &View, bands: &BandsPlan, base: &Planes) {
        self.moved.fill(view, bands, base, |level, tile, scratch| {
            let job = Warp { light: &self.light, level, jacobian: self.plan.jacobian };
            dispatch!(view.simd, simd => warp_tile(simd, &job, &self.field, tile, scratch));
        });
        view.laps.end("warp");
    }
}

#[simd]
fn warp_tile<S: Simd>(simd: S, job: &Warp, field: &Planes, tile: Rect, scratch: &mut Scratch) {
    if job.level == 0 {
        let half = tile.at_level(1);
        field.load(0, half, rows(half.size().height, 2), &mut scratch.half[..2]);
        enlarge(simd, &scratch.half[..2], half.size(), 1, &mut scratch.fine);
    } else {
        field.load(0, tile, rows(tile.size().height, 1), &mut scratch.fine[..2]);
    }
    warp(simd, job, tile, scratch);
}

/// Without a `base`, from the picture itself.
#[simd]
fn pack_row<S: Simd>(simd: S, picture: &Frame, base: Option<&Planes>, y: usize, row: &mut [Texel]) {
    for (vector, texels) in row.chunks_exact_mut(LANES).enumerate() {
        let x = vector * LANES;
        let [red, green, blue] = match base {
            None => srgb::read(simd, picture, picture.row(y), x as isize),
            Some(planes) => {
                [planes.read(simd, 0, x, y), planes.read(simd, 1, x, y), planes.read(simd, 2, x, y)]
            }
        };
        pack([red, green, blue, splat(simd, 0.0)], texels);
    }
}
