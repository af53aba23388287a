//! The plan of the fields behind `glance`.

use super::bands::{LayerPlan, LevelPlan, plan_levels};
use super::crowding::MarksPlan;
use crate::bands::BAND_COUNT;
use crate::crowding::LETTER_CYCLES;
use crate::csf::{Channel, Csf};
use crate::settings::Settings;
use crate::thresholds;
use crate::units::{CyclesPerDegree, Degrees, PixelsPerDegree};
use crate::visibility::GratingLimits;

#[derive(Clone, Debug)]
pub struct FieldsPlan {
    /// A layer's table is that of [`GratingLimits::table`].
    pub levels: Vec<LevelPlan>,
    pub marks: MarksPlan,
    achromatic: Csf,
}

impl FieldsPlan {
    /// `settings` must be valid. Only their geometry and luminance matter.
    pub fn new(settings: &Settings) -> Self {
        let ppd = PixelsPerDegree(settings.viewing.ppd());
        let csfs = Channel::ALL.map(|channel| Csf::new(channel, settings.luminance_cd_m2));
        let limits = GratingLimits::new(&csfs, ppd);
        Self {
            levels: plan_levels(ppd, |layer| limits.table(layer)),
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
