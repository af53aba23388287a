//! The order of crowding's stages, which choose between the picture and its twin, mark by mark.

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::{BandsPlan, CrowdingPlan};
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::blur::{Base, reduce};
use crate::finish::View;
use crate::lanes::mix;
use crate::laps::Laps;
use crate::marks::Marks;
use crate::patch::{Full, Scratch, inner_columns, rows};
use crate::planes::Planes;
use crate::{twin, zone};

pub struct Crowding {
    plan: CrowdingPlan,
    marks: Marks,
    /// The twin in the picture's own byte layout; `twin_base` is the twin reduced to level 1.
    twin: Vec<u8>,
    twin_base: Planes,
    /// For each cell's mark, the share of it that is shown as its twin under the current gaze.
    jumbled: Vec<f32>,
}

impl Crowding {
    pub fn new(plan: CrowdingPlan, size: Size) -> Self {
        let marks = Marks::new(plan.marks, size);
        let (twin_base, jumbled) = (Planes::new(size.at_level(1), 3), vec![0.0; marks.grid.area()]);
        Self { plan, marks, twin: Vec::new(), twin_base, jumbled }
    }

    pub fn prepare(
        &mut self,
        simd: Level,
        picture: Frame,
        bands: &BandsPlan,
        seed: u32,
        laps: &Laps,
    ) {
        self.marks.find(simd, picture, laps);
        self.twin.resize(picture.bytes.len(), 0);
        twin::fill(&self.marks, picture, seed, self.plan.jacobian, &mut self.twin);
        let (twin, whole) = (Frame { bytes: &self.twin, ..picture }, Rect::of(self.twin_base.size));
        reduce(simd, &bands.levels[0].reduce, Base::Picture(twin), whole, &mut self.twin_base);
        laps.end("twin");
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        let values = self.jumbled.iter().map(|&share| share.into()).collect();
        let zone = Snapshot { stage: "zone", level: self.marks.plan.level, values };
        self.marks
            .snapshots()
            .into_iter()
            .chain([self.twin_base.snapshot("twin", 1, 0..3), zone])
            .collect()
    }

    /// Judges the marks that the view's area depends on.
    pub fn aim(&mut self, view: &View, bands: &BandsPlan) {
        let (marks, width, spared) =
            (&self.marks, self.marks.grid.width, self.plan.spared.0 as f32);
        let cells = marks.cells_round(bands.base_for(view.area, 1, view.picture.size).doubled());
        let rows = self.jumbled[cells.top * width..cells.bottom * width].par_chunks_mut(width);
        rows.zip(cells.top..cells.bottom).for_each(|(jumbled, row)| {
            for column in cells.left..cells.right {
                let cell = row * width + column;
                if let Some(mark) = marks.get(cell) {
                    let neighbours = marks.neighbours_of(cell);
                    let standing = zone::standing(&marks.plan, &view.eye, mark, neighbours);
                    jumbled[column] = 1.0 - standing.clear();
                    if spared > 0.0 {
                        jumbled[column] *=
                            zone::rise([spared, 2.0 * spared], standing.eccentricity.0 as f32);
                    }
                }
            }
        });
        view.laps.end("zone");
    }

    /// Mixes the twin into a tile of level 0 or 1, which is in `scratch.base`.
    pub fn choose(&self, view: &View, level: usize, tile: Rect, scratch: &mut Scratch) {
        let (shift, mut any) = (self.marks.plan.level + 1 - level, false);
        for y in tile.top..tile.bottom {
            let shares = &mut scratch.between.0[Full::at(0, (y - tile.top) as isize)..];
            for (share, x) in shares.iter_mut().zip(tile.left..tile.right) {
                let owner = self.marks.owner(x >> shift, y >> shift);
                *share = owner.map_or(0.0, |cell| self.jumbled[cell]);
                any |= *share > 0.0;
            }
        }
        if any {
            let twin = Frame { bytes: &self.twin, ..view.picture };
            let twin = if level == 0 { Base::Picture(twin) } else { Base::Stored(&self.twin_base) };
            dispatch!(view.simd, simd => mix_tile(simd, twin, tile, scratch));
        }
    }
}

#[simd]
fn mix_tile<S: Simd>(simd: S, twin: Base, tile: Rect, scratch: &mut Scratch) {
    let Scratch { base, fine, between: shares, .. } = scratch;
    twin.load(simd, tile, 0, fine);
    for y in rows(tile.size().height, 0) {
        for x in inner_columns(tile.size().width) {
            let index = Full::at(x, y);
            for (own, twin) in base.iter_mut().zip(fine.iter()) {
                own.set(
                    index,
                    mix(own.get(simd, index), twin.get(simd, index), shares.get(simd, index)),
                );
            }
        }
    }
}
