//! The plan of the fields behind `glance`.

use super::bands::{LayerPlan, LevelPlan, plan_levels};
use super::crowding::MarksPlan;
use crate::bands::BAND_COUNT;
use crate::crowding::LETTER_CYCLES;
use crate::csf::{Channel, Csf};
use crate::pyramid::Layer;
use crate::settings::Settings;
use crate::table::Table;
use crate::thresholds;
use crate::units::{CyclesPerDegree, Degrees, PixelsPerDegree};

#[derive(Clone, Debug)]
pub struct FieldsPlan {
    /// A layer's table has columns `[1 if visible at all, achromatic, red-green, yellow-violet sensitivity]`.
    pub levels: Vec<LevelPlan>,
    pub marks: MarksPlan,
    achromatic: Csf,
}

impl FieldsPlan {
    /// `settings` must be valid. Only their geometry and luminance matter.
    pub fn new(settings: &Settings) -> Self {
        let ppd = PixelsPerDegree(settings.viewing.ppd());
        let csfs = Channel::ALL.map(|channel| Csf::new(channel, settings.luminance_cd_m2));
        let table = |layer: &Layer| {
            Table::new(|r| {
                let f = crate::bands::centre(layer.band);
                let [achromatic, red_green, yellow_violet] =
                    csfs.map(|csf| thresholds::sensitivity(&csf, &csfs[0], f, r));
                [f64::from(achromatic > 0.0), achromatic, red_green, yellow_violet]
            })
        };
        Self {
            levels: plan_levels(ppd, table),
            marks: MarksPlan::new(settings),
            achromatic: csfs[0],
        }
    }

    /// Finest first.
    pub fn layers(&self) -> impl Iterator<Item = &LayerPlan> {
        self.levels.iter().flat_map(|level| &level.layers)
    }

    /// The threshold contrast, at `r`, of the detail that tells letters of this `size` apart.
    pub fn letter_threshold(&self, size: Degrees, r: Degrees) -> f64 {
        let coarsest = crate::bands::centre(BAND_COUNT - 1);
        let f = CyclesPerDegree((LETTER_CYCLES / size.0).max(coarsest.0));
        1.0 / thresholds::sensitivity(&self.achromatic, &self.achromatic, f, r)
    }
}
