//! The plan of the modes that split the picture into bands.

use std::sync::Arc;

use super::crowding::{CrowdingPlan, MarksPlan};
use super::loss::{Loss, past_fovea};
use super::scales::{DisplacementPlan, FeaturesPlan, Scales, SynthesisPlan};
use crate::bands::{self, BAND_COUNT};
use crate::csf::{Channel, Csf};
use crate::geometry::Eye;
use crate::kernel::Kernel;
use crate::observer::Sight;
use crate::observer::measured::LossMap;
use crate::pyramid::{self, Layer, Level};
use crate::settings::{Settings, Stages, Viewing};
use crate::synthesis;
use crate::table::Table;
use crate::thresholds::{self, FULL_CONTRAST};
use crate::units::{CyclesPerDegree, Degrees, PixelsPerDegree, Rect, Size};

/// [`BandsPlan::fine_window`] is made of whole blocks of this size.
pub const WINDOW_BLOCK: Size = Size { width: 128, height: 64 };

/// A crowded or displaced picture is read this many pixels beyond [`BandsPlan::fine_reach`].
pub const MOVED_MARGIN: usize = 16;

/// Pixels of a level, round a region's own, that the next finer level enlarges.
const SEEN_MARGIN: usize = 2;

/// Margins round a region in a level's base, in that level's pixels: for pooling and enlarging the gain, and for
/// that plus the widest blur. The top level has no layers to blur, so it needs only `POOLING_MARGIN`.
const POOLING_MARGIN: usize = 4;
const LAYERS_MARGIN: usize = 12;

/// The surround's colour is averaged from this many levels below the top: fine enough that a
/// bright patch counts by its area, not by its light.
const SURROUND_LEVELS: usize = 3;

/// An area is large if it extends this many σ of G_12 each way.
const SURROUND_SIGMAS: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct BandsPlan {
    /// That of every eye that it is rendered for.
    pub viewing: Viewing,
    /// See [`pyramid::levels`]. With a `loss_map`, the last is [`pyramid::octave_above`].
    pub levels: Vec<LevelPlan>,
    /// The level whose base is G_12.
    pub band_top: usize,
    /// Of a measured field.
    pub loss_map: Option<Arc<LossMap>>,
    /// Present when colour fades.
    pub surround: Option<SurroundPlan>,
    /// Whether the layers' tables hold thresholds.
    pub thresholds: bool,
    pub crowding: Option<CrowdingPlan>,
    pub displacement: Option<DisplacementPlan>,
    pub synthesis: Option<SynthesisPlan>,
    /// Present for displacement.
    pub features: Option<FeaturesPlan>,
    /// Beyond this the output needs no detail from level 0.
    pub fine_reach: Degrees,
}

#[derive(Clone, Debug)]
pub struct LevelPlan {
    /// Finest first.
    pub layers: Vec<LayerPlan>,
    /// Makes the next level's base from this one's.
    pub reduce: Kernel,
}

#[derive(Clone, Debug)]
pub struct LayerPlan {
    /// The coarsest band that it holds.
    pub band: usize,
    /// Makes the layer's finer Gaussian from the level's base. None when it is the base.
    pub blur: Option<Kernel>,
    /// Columns: `[weight, achromatic, red-green, yellow-violet]`. A channel's column holds the share of the
    /// weight that the channel keeps or, with thresholds, its [`thresholds::rise`].
    pub table: Table,
    /// If the observer's thresholds are raised; see [`super::loss`]. Columns: `[age's factor on them, and a
    /// typical observer's achromatic, red-green and yellow-violet sensitivity]`.
    pub loss: Option<Table>,
    /// From here on this layer and all finer ones have no weight.
    pub reach: Degrees,
}

/// How to find the range of colours that large areas near each place have. Only colour outside
/// that range fades, which keeps large fields coloured and leaves no halo.
#[derive(Clone, Copy, Debug)]
pub struct SurroundPlan {
    /// The level whose chromaticity is reduced to the top, at least 1.
    pub from_level: usize,
    /// In pixels of the top level. A colour joins the range if it fills a square of this radius. The range is
    /// then spread by twice the radius, to reach the blurred edge of that colour's area.
    pub radius: usize,
}

impl BandsPlan {
    pub(super) fn new(settings: &Settings, stages: Stages) -> Self {
        let ppd = PixelsPerDegree(settings.viewing.ppd());
        let (loss, loss_map) = (Loss::new(settings), settings.observer.field().map);
        let spared = Degrees(if loss.is_some() { settings.fovea_deg } else { 0.0 });
        let mut levels = pyramid::levels(ppd);
        let top = levels.len();
        levels.extend(loss_map.is_some().then(|| pyramid::octave_above(top, ppd)));
        let levels = plan_levels(levels, |layer| {
            (
                layer_table(layer, settings, stages, spared),
                loss.as_ref().map(|loss| loss.table(layer)),
            )
        });
        let surround_px = SURROUND_SIGMAS * bands::sigma(BAND_COUNT as i32).at(ppd).0;
        let surround = stages.colour_decay.then(|| SurroundPlan {
            from_level: top.saturating_sub(SURROUND_LEVELS).max(1),
            radius: (surround_px / f64::from(1 << top)).round().max(1.0) as usize,
        });
        let fine_reach = levels[0].layers.iter().map(|layer| layer.reach.0);
        let fine_reach = Degrees(fine_reach.fold(2.0 * settings.fovea_deg, f64::max));
        let scales = Scales::new(settings);
        Self {
            viewing: settings.viewing,
            levels,
            band_top: top,
            loss_map,
            surround,
            thresholds: stages.thresholds,
            crowding: stages.crowding.then(|| CrowdingPlan {
                marks: MarksPlan::new(settings),
                jacobian: stages.jacobian,
                spared,
            }),
            displacement: stages
                .displacement
                .then(|| scales.displacement(Degrees(settings.fovea_deg), stages.jacobian)),
            synthesis: stages.synthesis.then(|| scales.synthesis(settings)),
            features: stages.displacement.then(|| scales.features()),
            fine_reach,
        }
    }

    /// Whether no pixel is moved over a long distance, so that a part of the output depends only on the picture near it.
    pub fn is_local(&self) -> bool {
        self.displacement.is_none() && self.synthesis.is_none()
    }

    /// The part of the picture that is finished at level 0. The rest is finished at level 1 and
    /// enlarged.
    pub fn fine_window(&self, eye: &Eye, picture: Size) -> Rect {
        let window =
            eye.window(self.fine_reach, picture).grown(2, picture).in_blocks(WINDOW_BLOCK, picture);
        // On a screen that is only a bound, and for a gaze beyond the picture a loose one.
        let is_near = |strip: &Rect| eye.nearest(strip.grown(2, picture)) < self.fine_reach;
        let Size { width, height } = WINDOW_BLOCK;
        let columns = (window.left..window.right).step_by(width).map(|left| Rect {
            left,
            right: left + width,
            ..window
        });
        let rows = (window.top..window.bottom).step_by(height).map(|top| Rect {
            top,
            bottom: top + height,
            ..window
        });
        let span = |strips: &mut dyn Iterator<Item = Rect>| {
            strips.filter(is_near).fold(Rect::default(), Rect::joined)
        };
        span(&mut { columns }).cut_to(span(&mut { rows }))
    }

    /// The part of a level's base on which a `region` of the output depends.
    pub fn base_for(&self, region: Rect, level: usize, picture: Size) -> Rect {
        let margin = |level: usize| {
            let coarser_first = self.levels[level..].iter().rev();
            coarser_first.fold(POOLING_MARGIN, |coarser, level| {
                // One more, since the region's edge may lie within a pixel of the coarser level.
                LAYERS_MARGIN.max(2 * coarser + 1 + level.reduce.lead())
            })
        };
        // Level 0 is not reduced for each gaze.
        let margin = if level == 0 { LAYERS_MARGIN } else { margin(level) };
        region.at_level(level).grown(margin, picture.at_level(level))
    }

    /// The part of a level's base that depends on a `changed` part of the picture.
    pub fn base_from(&self, changed: Rect, level: usize, picture: Size) -> Rect {
        let reduced = |part, (finer, plan): (usize, &LevelPlan)| {
            plan.reduced_from(part, picture.at_level(finer))
        };
        self.levels[..level].iter().enumerate().fold(changed, reduced)
    }

    /// The part of the output that depends on a `changed` part of the picture, or of its twin.
    pub fn output_from(&self, changed: Rect, picture: Size) -> Rect {
        if !self.is_local() {
            return Rect::of(picture);
        }
        // A range of colour is narrowed by one radius, spread by two, and enlarged.
        let (top, ranging) = (self.levels.len(), self.surround.map_or(0, |it| 3 * it.radius));
        let ranged =
            self.base_from(changed, top, picture).grown(ranging + 2, picture.at_level(top));
        ranged
            .enlarged(top)
            .cut_to(Rect::of(picture))
            .joined(self.layers_from(changed, top, picture))
    }

    /// The part of the output that such a change alters through the layers of the levels below `top`.
    pub fn layers_from(&self, changed: Rect, top: usize, picture: Size) -> Rect {
        // That level's base reaches farthest. Gains are pooled and enlarged from it, which takes three of its pixels.
        let at_top = self.base_from(changed, top, picture).grown(3, picture.at_level(top));
        at_top.enlarged(top).cut_to(Rect::of(picture))
    }
}

impl LevelPlan {
    /// The part of the next level's base that depends on a `part` of this level's, which has `size`.
    pub fn reduced_from(&self, part: Rect, size: Size) -> Rect {
        part.grown(self.reduce.lead(), size).at_level(1)
    }
}

/// The part of what is seen at a level on which a `region` of the output depends.
pub fn seen_for(region: Rect, level: usize, picture: Size) -> Rect {
    region.at_level(level).grown(SEEN_MARGIN, picture.at_level(level))
}

/// `tables` gives a layer's own, whose first column is its weight, and that of its loss.
pub(super) fn plan_levels(
    levels: Vec<Level>,
    tables: impl Fn(&Layer) -> (Table, Option<Table>),
) -> Vec<LevelPlan> {
    let mut reach = Degrees(0.0);
    let mut plan_layer = |layer: Layer| {
        let (table, loss) = tables(&layer);
        reach = Degrees(reach.0.max(table.reach().0));
        LayerPlan { band: layer.band, blur: layer.blur, table, loss, reach }
    };
    let plan_level = |level: Level| LevelPlan {
        layers: level.layers.into_iter().map(&mut plan_layer).collect(),
        reduce: level.reduce,
    };
    levels.into_iter().map(plan_level).collect()
}

/// The layer is whole within the `spared` radius.
fn layer_table(layer: &Layer, settings: &Settings, stages: Stages, spared: Degrees) -> Table {
    let whole = if stages.thresholds { [1.0, 0.0, 0.0, 0.0] } else { [1.0; 4] };
    if layer.band == BAND_COUNT {
        return Table::new(|_| whole);
    }
    let a = Degrees(settings.cmf_a_deg);
    let [achromatic, red_green, yellow_violet] =
        Channel::ALL.map(|channel| Csf::new(channel, settings.luminance_cd_m2));
    let [least, per_step] = synthesis::CUTOFF_DIVISOR;
    let lowering = if stages.synthesis { least + per_step * settings.sector_step } else { 1.0 };
    let row = |r| {
        let highest = CyclesPerDegree(bands::cutoff(r, a).0 / lowering);
        let cutoff = |band| if stages.cutoff { bands::weight(band, highest) } else { 1.0 };
        let weight =
            layer.shares().map(|(band, share)| share * settings.band_gains[band] * cutoff(band));
        if !stages.thresholds {
            let decay = |csf| bands::colour_decay(csf, layer.band, r);
            return [weight.sum(), 1.0, decay(&red_green), decay(&yellow_violet)];
        }
        // Bands that the pixels cannot tell apart take the mean of their rises.
        let rise = |csf| {
            let capped =
                |band| thresholds::rise(csf, bands::centre(band), r).min(FULL_CONTRAST.into());
            layer.shares().map(|(band, share)| share * capped(band)).sum::<f64>()
        };
        let left = thresholds::left(rise(&achromatic));
        [weight.sum::<f64>() * left, rise(&achromatic), rise(&red_green), rise(&yellow_violet)]
    };
    Table::new(|r| {
        let (row, spared) = (row(r), 1.0 - past_fovea(spared, r));
        [0, 1, 2, 3].map(|column| row[column] + spared * (whole[column] - row[column]))
    })
}
