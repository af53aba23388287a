//! The order of the stages in the modes that use bands.

use askance_model::frame::{Frame, Snapshot};
use askance_model::plan::{BandsPlan, seen_for};
use askance_model::units::{Rect, Size};
use fearless_simd::{Level, dispatch};

use crate::Pipeline;
use crate::base::Base;
use crate::change::Change;
use crate::collapse::{FADED, FADING, SEEN, Sources};
use crate::crowding::Crowding;
use crate::displacement::Displacement;
use crate::drawn::Drawn;
use crate::fine::Fine;
use crate::finest::Finest;
use crate::finish::View;
use crate::freedom::Freedom;
use crate::handing::hand_on;
use crate::laps::Laps;
use crate::layers::Layers;
use crate::patch::Scratch;
use crate::planes::Planes;
use crate::reduce::reduce_all;
use crate::surround::Surround;
use crate::synthesis::Synthesis;
use crate::tiles::TILE;

/// What a change does through this many of the coarsest levels is measured, and not assumed. See [`Drawn`].
const WATCHED_LEVELS: usize = 2;

pub struct Bands {
    plan: BandsPlan,
    /// Each level's finest Gaussian, from level 1 to the top.
    bases: Vec<Planes>,
    /// What each level hands on, from level 1 to the one below the top.
    handed: Vec<Planes>,
    surround: Option<Surround>,
    freedom: Option<Freedom>,
    crowding: Option<Crowding>,
    displacement: Option<Displacement>,
    synthesis: Option<Synthesis>,
    drawn: Drawn,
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
            surround: plan.surround.map(|it| Surround::new(it, size, plan.band_top)),
            freedom: plan.features.map(|features| Freedom::new(features, size)),
            crowding: plan.crowding.map(|crowding| Crowding::new(crowding, size, top)),
            displacement: plan.displacement.clone().map(|it| Displacement::new(it, size, &plan)),
            synthesis: plan.synthesis.clone().map(|synthesis| Synthesis::new(synthesis, size)),
            drawn: Drawn::default(),
            plan,
        }
    }

    fn move_picture(&mut self, view: &View) {
        let (plan, base) = (&self.plan, &self.bases[0]);
        if let Some(crowding) = &mut self.crowding {
            crowding.aim(view, plan);
            view.laps.end("zone");
            crowding.choose(view, plan, base);
            view.laps.end("choose");
        } else if let (Some(displacement), Some(freedom)) = (&mut self.displacement, &self.freedom)
        {
            displacement.aim(view, &freedom.stack);
            displacement.warp(view, plan, base);
        }
    }

    /// Level 1, the least that `finest` may be, also gets its colour faded.
    fn collapse_down_to(&mut self, finest: usize, view: &View, fine: &Fine) {
        let picture = view.picture.size;
        let bases = shown(&self.bases, &self.crowding, &self.displacement);
        for level in (finest..self.plan.levels.len()).rev() {
            let (this, coarser) = self.handed[level - 1..].split_at_mut(1);
            let sources = Sources {
                layers: Layers {
                    level,
                    layers: &self.plan.levels[level].layers,
                    base: Base::light(&bases[level - 1]),
                    next_base: &bases[level],
                },
                plan: &self.plan,
                next_seen: (coarser.first().unwrap_or(&bases[level]), SEEN),
                next_fading: (self.surround.as_ref().filter(|surround| level < surround.top)).map(
                    |surround| {
                        if level + 1 == surround.top {
                            (&surround.kept, 0)
                        } else {
                            (&coarser[0], FADING)
                        }
                    },
                ),
            };
            let finishes = level == 1 && self.synthesis.is_none();

            // Synthesis may take detail from anywhere.
            let needed = seen_for(
                if self.synthesis.is_some() { view.area } else { view.region },
                level,
                picture,
            );
            this[0].fill_area(needed, TILE, |tile, output| {
                let served = seen_for(tile.enlarged(level), level, picture).enlarged(level);
                if self.synthesis.is_none() && !(view.wanted)(served.in_blocks(TILE, picture)) {
                    return;
                }
                let parts = if finishes { fine.parts_read(tile) } else { [tile, Rect::default()] };
                let parts = parts.map(|part| part.cut_to(needed));
                Scratch::with(|Scratch { rows, .. }| {
                    let surround = self.surround.as_ref();
                    dispatch!(view.simd, simd => hand_on(simd, view, (sources, surround), tile, parts, rows, output));
                });
            });
        }
    }
}

/// The bases that the bands are taken from, from level 1 on.
fn shown<'a>(
    own: &'a [Planes],
    crowding: &'a Option<Crowding>,
    displacement: &'a Option<Displacement>,
) -> &'a [Planes] {
    match (crowding, displacement) {
        (Some(crowding), _) => &crowding.chosen.bases,
        (_, Some(displacement)) => &displacement.moved.bases[1..],
        _ => own,
    }
}

impl Pipeline for Bands {
    fn prepare(
        &mut self,
        simd: Level,
        picture: Frame,
        change: Change,
        seed: u32,
        laps: &Laps,
    ) -> Rect {
        let (levels, mut changed) = (&self.plan.levels, change.bounds(picture.size));
        reduce_all(simd, levels, picture, change, &mut self.bases);
        laps.end("reduce");
        if let Some(surround) = &mut self.surround {
            let parts = change.in_place(picture.size);
            let reach = |part, level| self.plan.base_from(part, level, picture.size);
            surround.fill(simd, &levels[..surround.top], &self.bases, parts.parts(), reach);
            laps.end("surround");
        }
        if let Some(freedom) = &mut self.freedom {
            freedom.fill(simd, picture);
            laps.end("features");
        }
        if let Some(synthesis) = &mut self.synthesis {
            synthesis.prepare(picture, seed);
            laps.end("matching");
        }
        if let Some(crowding) = &mut self.crowding {
            changed = crowding.prepare(simd, picture, change, &self.plan, seed, laps);
        }
        if let Some(displacement) = &mut self.displacement {
            displacement.prepare(simd, picture, &self.bases[..self.plan.band_top]);
            laps.end("stack");
        }
        changed
    }

    fn spread(&mut self, view: &View, changed: Rect) -> Rect {
        let judged = self.crowding.as_mut().map(|crowding| crowding.aim(view, &self.plan));
        let (changed, size) = (changed.joined(judged.unwrap_or_default()), view.picture.size);
        let farthest = self.plan.output_from(changed, size);
        // Level 1 hands on only what is read.
        let watched = self.plan.band_top.saturating_sub(WATCHED_LEVELS).max(2);
        let near = self.plan.layers_from(changed, watched.min(self.plan.band_top), size);
        if watched >= self.plan.band_top || !self.plan.is_local() || near == Rect::of(size) {
            return farthest;
        }
        let view = &View { area: farthest.in_blocks(TILE, size), region: farthest, ..*view };
        if let Some(crowding) = &mut self.crowding {
            crowding.choose(view, &self.plan, &self.bases[0]);
        }
        self.drawn.keep(&self.handed[watched - 1]);
        self.collapse_down_to(watched, view, &Fine::new(&self.plan, view));
        let channels = if self.surround.is_some() { FADED } else { FADING };
        let behind = self.drawn.behind(&self.handed[watched - 1], watched, channels);
        let surround = self.surround.as_ref().map(|it| self.drawn.behind_surround(it));
        near.joined(behind).joined(surround.unwrap_or_default()).cut_to(Rect::of(size))
    }

    fn render(&mut self, view: &View, output: &mut [u8]) {
        let fine = Fine::new(&self.plan, view);
        self.move_picture(view);
        self.collapse_down_to(1, view, &fine);
        if view.area == Rect::of(view.picture.size) {
            self.drawn.start(self.surround.as_ref());
        }
        view.laps.end("collapse");
        let choice = self.crowding.as_ref().map(|crowding| crowding.choice(view.picture));
        let sources = Sources {
            layers: Layers {
                level: 0,
                layers: &self.plan.levels[0].layers,
                base: match (&choice, &self.displacement) {
                    (Some(choice), _) => Base::Chosen(choice),
                    (_, Some(displacement)) => Base::light(&displacement.moved.bases[0]),
                    _ => Base::Picture(view.picture),
                },
                next_base: &shown(&self.bases, &self.crowding, &self.displacement)[0],
            },
            plan: &self.plan,
            next_seen: (&self.handed[0], SEEN),
            next_fading: self.surround.as_ref().map(|_| (&self.handed[0], FADING)),
        };
        let finest = Finest { view, sources, surround: self.surround.as_ref(), fine: &fine };
        match &mut self.synthesis {
            Some(synthesis) => finest.synthesise(synthesis, output),
            None => finest.finish(output),
        }
    }

    fn snapshots(&self) -> Vec<Snapshot> {
        let bases = (1..).zip(&self.bases);
        let mut all: Vec<_> =
            bases.map(|(level, base)| base.snapshot("blur", level, 0..3)).collect();
        all.extend(self.surround.iter().map(|it| it.range.snapshot("surround", it.top, 4)));
        all.extend(self.freedom.iter().flat_map(Freedom::snapshots));
        all.extend(self.synthesis.iter().flat_map(Synthesis::offset_snapshots));
        all.extend(self.crowding.iter().flat_map(|it| it.snapshots(&self.bases[0])));
        all.extend(self.displacement.iter().flat_map(Displacement::snapshots));
        for (level, handed) in (1..self.plan.levels.len()).zip(&self.handed).rev() {
            if level == 1 && self.synthesis.is_none() {
                all.push(handed.snapshot("fade", level, FADED..FADED + 3));
                continue;
            }
            let fades = self.surround.iter().filter(|surround| level < surround.top);
            all.extend(fades.map(|_| handed.snapshot("gain", level, FADING..FADED)));
            all.push(handed.snapshot("collapse", level, SEEN..FADING));
        }
        all.extend(self.synthesis.iter().map(Synthesis::snapshot));
        all
    }
}
