//! The user's choices of how to look.

use askance::figures::layers::{LEVEL_COUNT, Layer};
use askance::model::BAND_COUNT;
use askance::{Grid, Mode, SettingError, Settings, Viewing};

/// In the order of the number keys, each with what it shows.
pub const MODES: [(Mode, &str); 7] = [
    (Mode::Glance, "What one fixation can make out"),
    (Mode::Texture, "How detailed the periphery seems"),
    (Mode::Contrast, "What is too faint to see is gone"),
    (Mode::Bands, "Acuity and colour fade"),
    (Mode::Mip, "A plain blur that grows outwards"),
    (Mode::Sectors, "Each cell shows its mean colour"),
    (Mode::Displace, "All clutter is shaken, photographs too"),
];

#[derive(Default)]
pub struct Look {
    pub settings: Settings,
    /// Shown in place of the simulation.
    pub layer: Option<Layer>,
    pub rings: bool,
    /// Whether the cells of the settings' grid are outlined.
    pub cells: bool,
    /// The share of the stage, from the left, that shows the original.
    pub split: Option<f32>,
}

impl Look {
    /// Leaves the settings as they are if they would not be valid.
    pub fn change(&mut self, change: impl FnOnce(&mut Settings)) -> Result<(), SettingError> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        settings.validate().map(|()| self.settings = settings)
    }

    /// The settings for verdicts, which must be from the spot that the stage shows, and not from the best.
    pub fn judged(&self, viewing: Viewing) -> Settings {
        let mut settings = self.settings.clone();
        settings.viewing = viewing;
        if settings.observer.spot().is_none() && settings.observer.has_central_loss() {
            settings.observer =
                settings.observer.replaced(&[], "spot:0,0").unwrap_or(settings.observer);
        }
        settings
    }

    pub fn toggle_split(&mut self) {
        self.split = self.split.xor(Some(0.5));
    }

    pub fn move_split(&mut self, by: f32) {
        self.split = self.split.map(|share| (share + by).clamp(0.05, 0.95));
    }

    /// Through the grids, and then to none.
    pub fn next_grid(&mut self) {
        let later = Grid::ALL.iter().skip_while(|&&grid| grid != self.settings.grid);
        let next = later.copied().nth(usize::from(self.cells));
        (self.cells, self.settings.grid) = (next.is_some(), next.unwrap_or_default());
    }

    pub fn next_level(&mut self) {
        let next = if let Some(Layer::Level(level)) = self.layer { level + 1 } else { 1 };
        self.layer = (next < LEVEL_COUNT).then_some(Layer::Level(next));
    }

    pub fn next_band(&mut self) {
        let next = if let Some(Layer::Band(band)) = self.layer { band + 1 } else { 0 };
        self.layer = (next < BAND_COUNT).then_some(Layer::Band(next));
    }
}
