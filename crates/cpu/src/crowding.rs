//! The order of crowding's stages, which choose between the picture and its twin, mark by mark.

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::{BandsPlan, CrowdingPlan};
use askance_model::units::{Rect, Size};
use fearless_simd::Level;
use rayon::prelude::*;

use crate::blur::{Base, reduce_into};
use crate::choose::Choice;
use crate::chosen::Chosen;
use crate::finish::View;
use crate::laps::Laps;
use crate::marks::Marks;
use crate::planes::Planes;
use crate::tiles::HALF_TILE;
use crate::{twin, zone};

pub struct Crowding {
    plan: CrowdingPlan,
    marks: Marks,
    /// The twin in the picture's own byte layout; `twin_base` is the twin reduced to level 1.
    twin: Vec<u8>,
    twin_base: Planes,
    /// For each cell's mark, the share of it that is shown as its twin under the current gaze.
    jumbled: Vec<f32>,
    pub chosen: Chosen,
}

impl Crowding {
    pub fn new(plan: CrowdingPlan, size: Size, top: usize) -> Self {
        let marks = Marks::new(plan.marks, size);
        let (twin_base, jumbled) = (Planes::new(size.at_level(1), 3), vec![0.0; marks.grid.area()]);
        Self { plan, marks, twin: Vec::new(), twin_base, jumbled, chosen: Chosen::new(size, top) }
    }

    /// `base` is the picture at level 1. Gives `changed` with all that it alters of the marks and the twin.
    pub fn prepare(
        &mut self,
        simd: Level,
        (picture, base): (Frame, &Planes),
        changed: Rect,
        bands: &BandsPlan,
        seed: u32,
        laps: &Laps,
    ) -> Rect {
        let found = self.marks.find_again(simd, picture, changed, laps);
        self.twin.resize(picture.bytes.len(), 0);
        let jumbling =
            twin::Jumbling { marks: &self.marks, picture, seed, jacobian: self.plan.jacobian };
        let changed =
            changed.joined(found.claims).joined(jumbling.fill(found.rows, &mut self.twin));

        let (twin, finest) = (Frame { bytes: &self.twin, ..picture }, &bands.levels[0]);
        let halved = finest.reduced_from(changed, picture.size);
        self.twin_base.fill_area(halved, HALF_TILE, |tile, output| {
            if self.marks.claim_any(tile.doubled().grown(finest.reduce.lead(), picture.size)) {
                reduce_into(simd, &finest.reduce, Base::Picture(twin), tile, output);
            } else {
                output.each_row(|y, channel, row| {
                    row.copy_from_slice(&base.row(y, channel)[tile.left..tile.right]);
                });
            }
        });
        self.chosen.spoil(halved.doubled().cut_to(Rect::of(picture.size)));
        laps.end("twin");
        changed
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        let values = self.jumbled.iter().map(|&share| share.into()).collect();
        let zone = Snapshot { stage: "zone", level: self.marks.plan.level, values };
        let [twin, chosen] = [("twin", &self.twin_base), ("choose", &self.chosen.bases[0])]
            .map(|(stage, base)| base.snapshot(stage, 1, 0..3));
        self.marks.snapshots().into_iter().chain([twin, zone, chosen]).collect()
    }

    /// Judges the marks that the view's area depends on. Gives the part of the picture that this changes.
    pub fn aim(&mut self, view: &View, bands: &BandsPlan) -> Rect {
        let (marks, width, spared) =
            (&self.marks, self.marks.grid.width, self.plan.spared.0 as f32);
        let size = view.picture.size;
        let cells = marks.cells_round(bands.base_for(view.area, 1, size).doubled());
        let rows = self.jumbled[cells.top * width..cells.bottom * width].par_chunks_mut(width);
        let aim_row = |(jumbled, row): (&mut [f32], usize)| {
            let mut changed = Rect::default();
            for (cell, mark) in marks.within(Rect { top: row, bottom: row + 1, ..cells }) {
                let standing =
                    zone::standing(&marks.plan, &view.eye, mark, marks.neighbours_of(cell));
                let mut share = 1.0 - standing.clear();
                if spared > 0.0 {
                    share *= zone::rise([spared, 2.0 * spared], standing.eccentricity.0 as f32);
                }
                if std::mem::replace(&mut jumbled[cell - row * width], share) != share {
                    let claimed = marks.claimed_by(cell, mark).cut_to(Rect::of(size));
                    self.chosen.spoil(claimed);
                    changed = changed.joined(claimed);
                }
            }
            changed
        };
        rows.zip(cells.top..cells.bottom).map(aim_row).reduce(Rect::default, Rect::joined)
    }

    /// `base` is the picture at level 1.
    pub fn choose(&mut self, view: &View, bands: &BandsPlan, base: &Planes) {
        let Self { marks, twin, twin_base, jumbled, chosen, .. } = self;
        let choice = Choice { marks, jumbled, picture: view.picture, twin };
        chosen.fill(view, bands, |tile, output| choice.mix_halved([base, twin_base], tile, output));
    }

    /// Level 0 is not stored, but mixed as it is read.
    pub fn choice<'a>(&'a self, picture: Frame<'a>) -> Choice<'a> {
        Choice { marks: &self.marks, jumbled: &self.jumbled, picture, twin: &self.twin }
    }
}
