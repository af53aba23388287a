//! The order of crowding's stages, which choose between the picture and its twin, mark by mark.

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::{BandsPlan, CrowdingPlan};
use askance_model::units::{Rect, Size};
use bytemuck::cast_slice;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::base::Base;
use crate::change::Change;
use crate::choose::{Choice, mix_halved};
use crate::chosen::Chosen;
use crate::finish::View;
use crate::laps::Laps;
use crate::marks::{Found, Marks};
use crate::planes::Planes;
use crate::reduce::reduce_into;
use crate::tiles::HALF_TILE;
use crate::{twin, zone};

pub struct Crowding {
    plan: CrowdingPlan,
    marks: Marks,
    /// The twin in the picture's own byte layout; `twin_base` is the twin reduced to level 1.
    twin: Vec<u32>,
    twin_base: Planes,
    /// For each cell's mark, the share of it that is shown as its twin under the current gaze.
    jumbled: Vec<f32>,
    /// The gaze for which all of those hold, if any.
    aimed_at: Option<[f64; 2]>,
    pub chosen: Chosen,
}

impl Crowding {
    pub fn new(plan: CrowdingPlan, size: Size, top: usize) -> Self {
        let marks = Marks::new(plan.marks, size);
        let (twin_base, jumbled) = (Planes::new(size.at_level(1), 3), vec![0.0; marks.grid.area()]);
        Self {
            plan,
            marks,
            twin: Vec::new(),
            twin_base,
            jumbled,
            aimed_at: None,
            chosen: Chosen::new(size, top),
        }
    }

    /// Gives what has changed, with all that it alters of the marks and the twin.
    pub fn prepare(
        &mut self,
        simd: Level,
        picture: Frame,
        change: Change,
        bands: &BandsPlan,
        seed: u32,
        laps: &Laps,
    ) -> Rect {
        let size = picture.size;
        self.aimed_at = None;
        let Found { redrawn, claims } = self.marks.find_again(simd, picture, change, laps);
        self.twin.resize(picture.bytes.len() / 4, 0);
        let jumbling =
            twin::Jumbling { marks: &self.marks, picture, seed, jacobian: self.plan.jacobian };
        let mut change = change.in_place(size).and(claims);
        for &area in redrawn.parts() {
            change = change.with(jumbling.fill(simd, area, &mut self.twin));
        }

        let (twin, finest) = (Frame { bytes: cast_slice(&self.twin), ..picture }, &bands.levels[0]);
        for &halved in change.reduced(finest, size).parts() {
            self.twin_base.fill_area(halved, HALF_TILE, |tile, output| {
                // Only places that a mark owns are ever taken from it.
                if self.marks.claim_any(tile.doubled()) {
                    reduce_into(simd, &finest.reduce, Base::Picture(twin), tile, output);
                }
            });
            self.chosen.spoil(halved.doubled().cut_to(Rect::of(size)));
        }
        laps.end("twin");
        change.bounds(size)
    }

    /// `base` is the picture at level 1, which stands for the twin where that is not made.
    pub fn snapshots(&self, base: &Planes) -> Vec<Snapshot> {
        let values = self.jumbled.iter().map(|&share| share.into()).collect();
        let zone = Snapshot { stage: "zone", level: self.marks.plan.level, values };
        let [mut twin, own, chosen] =
            [("twin", &self.twin_base), ("", base), ("choose", &self.chosen.bases[0])]
                .map(|(stage, base)| base.snapshot(stage, 1, 0..3));
        let (level, width) = (self.marks.plan.level, base.size.width);
        for (at, (twin, own)) in twin.values.iter_mut().zip(own.values).enumerate() {
            if self.marks.owner((at / 3 % width) >> level, (at / 3 / width) >> level).is_none() {
                *twin = own;
            }
        }
        self.marks.snapshots().into_iter().chain([twin, zone, chosen]).collect()
    }

    /// Judges the marks that the view's area depends on. Gives the part of the picture that this changes.
    pub fn aim(&mut self, view: &View, bands: &BandsPlan) -> Rect {
        if self.aimed_at == Some(view.eye.gaze) {
            return Rect::default();
        }
        self.aimed_at = (view.area == Rect::of(view.picture.size)).then_some(view.eye.gaze);
        let (marks, width, size) = (&self.marks, self.marks.grid.width, view.picture.size);
        let cells = marks.cells_round(bands.base_for(view.area, 1, size).doubled());
        let rows = self.jumbled[cells.top * width..cells.bottom * width].par_chunks_mut(width);
        let aim_row = |(jumbled, row): (&mut [f32], usize)| {
            let mut changed = Rect::default();
            for (cell, mark) in marks.within(Rect { top: row, bottom: row + 1, ..cells }) {
                let neighbours = marks.neighbours_of(cell);
                let share = zone::jumbled(&self.plan, &view.eye, mark, neighbours);
                if std::mem::replace(&mut jumbled[cell - row * width], share) != share {
                    let claimed = marks.claimed_by(cell, mark).cut_to(Rect::of(size));
                    self.chosen.spoil(claimed);
                    changed = changed.joined(claimed);
                }
            }
            changed
        };
        rows.zip(cells.top..cells.bottom)
            .with_min_len(4)
            .map(aim_row)
            .reduce(Rect::default, Rect::joined)
    }

    /// `base` is the picture at level 1.
    pub fn choose(&mut self, view: &View, bands: &BandsPlan, base: &Planes) {
        let Self { marks, twin_base, jumbled, chosen, .. } = self;
        chosen.fill(view, bands, |tile, output| {
            dispatch!(view.simd, simd => mix_halved(simd, (marks, jumbled), [base, twin_base], tile, output));
        });
    }

    pub fn choice<'a>(&'a self, picture: Frame<'a>) -> Choice<'a> {
        let twin = Frame { bytes: cast_slice(&self.twin), ..picture };
        Choice { picture, twin, halved: &self.chosen.bases[0] }
    }
}
