//! The order of crowding's stages, which make a displaced pyramid for the bands to work on.

use askance_model::crowding::WARP_LEVELS;
use askance_model::frame::Frame;
use askance_model::plan::{BandsPlan, CrowdingPlan, WARP_MARGIN};
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::blur::{Base, reduce};
use crate::displace::{Displacer, displace};
use crate::finish::View;
use crate::gate::{self, Gate};
use crate::lanes::{LANES, splat};
use crate::patch::{Scratch, enlarge, rows};
use crate::planes::Planes;
use crate::srgb;
use crate::stack::{Stack, Texel, pack};
use crate::tiles::TILE;
use crate::warp::{Warp, warp};

pub struct Crowding {
    plan: CrowdingPlan,
    light: Stack,
    gate: Gate,
    field: Planes,
    /// The displaced picture near the gaze, then the displaced base of each level.
    pub bases: Vec<Planes>,
}

impl Crowding {
    pub fn new(plan: CrowdingPlan, size: Size, top: usize) -> Self {
        Self {
            plan,
            light: Stack::new(size, 0, top.min(WARP_LEVELS - 1)),
            gate: Gate::new(),
            field: Planes::new(size.at_level(1), 2),
            bases: (0..=top).map(|level| Planes::new(size.at_level(level), 3)).collect(),
        }
    }

    /// `bases` start at level 1.
    pub fn prepare(&mut self, simd: Level, picture: Frame, bases: &[Planes]) {
        let sources = [Base::Picture(picture)].into_iter().chain(bases.iter().map(Base::Stored));
        for (level, base) in sources.take(WARP_LEVELS).enumerate() {
            let (texels, size) = self.light.level_mut(level);
            let rows = texels.par_chunks_mut(size.width.next_multiple_of(LANES)).with_min_len(16);
            rows.enumerate()
                .for_each(|(y, row)| dispatch!(simd, simd => pack_row(simd, base, y, row)));
        }
    }

    pub fn render(&mut self, view: &View, bands: &BandsPlan, freedom: &Stack, first_base: &Planes) {
        dispatch!(view.simd, simd => gate::fill(simd, &mut self.gate, &self.plan, view, freedom));
        view.laps.end("gate");
        let displacer = Displacer { plan: &self.plan, seed: bands.seed, gate: &self.gate, freedom };
        self.field.fill_tiles(TILE, |tile, output| {
            Scratch::with(|Scratch { fine, .. }| {
                dispatch!(view.simd, simd => displace(simd, &displacer, view, tile, fine));
                output.store(0, &fine[..2]);
            });
        });
        view.laps.end("displace");
        for (level, base) in
            [Base::Picture(view.picture), Base::Stored(first_base)].into_iter().enumerate()
        {
            let job = Warp { light: &self.light, level, jacobian: self.plan.jacobian };
            self.bases[level].fill_tiles(TILE, |tile, output| {
                if level == 0 && view.eye.nearest(tile.grown(WARP_MARGIN, view.picture.size)) >= bands.fine_reach {
                    return;
                }
                Scratch::with(|scratch| {
                    dispatch!(view.simd, simd => warp_tile(simd, &job, base, &self.field, tile, scratch));
                    output.store(0, &scratch.base);
                });
            });
        }
        view.laps.end("warp");
        for (level, plan) in bands.levels.iter().enumerate().skip(1) {
            let (finer, coarser) = self.bases.split_at_mut(level + 1);
            reduce(view.simd, &plan.reduce, Base::Stored(&finer[level]), &mut coarser[0]);
        }
    }
}

#[simd]
fn warp_tile<S: Simd>(
    simd: S,
    job: &Warp,
    base: Base,
    field: &Planes,
    tile: Rect,
    scratch: &mut Scratch,
) {
    base.load(simd, tile, 0, &mut scratch.base);
    if job.level == 0 {
        let half = tile.at_level(1);
        field.load(0, half, rows(half.size().height, 2), &mut scratch.half[..2]);
        enlarge(simd, &scratch.half[..2], rows(half.size().height, 1), &mut scratch.fine);
    } else {
        field.load(0, tile, rows(tile.size().height, 1), &mut scratch.fine[..2]);
    }
    warp(simd, job, tile, scratch);
}

#[simd]
fn pack_row<S: Simd>(simd: S, base: Base, y: usize, row: &mut [Texel]) {
    for (vector, texels) in row.chunks_exact_mut(LANES).enumerate() {
        let x = vector * LANES;
        let [red, green, blue] = match base {
            Base::Picture(picture) => srgb::read(simd, &picture, picture.row(y), x as isize),
            Base::Stored(planes) => {
                [planes.read(simd, 0, x, y), planes.read(simd, 1, x, y), planes.read(simd, 2, x, y)]
            }
        };
        pack([red, green, blue, splat(simd, 0.0)], texels);
    }
}
