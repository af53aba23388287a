//! Whose degrees the stage has: a picture's own, or the screen's.

use anyhow::Result;
use askance::Viewing;
use askance::jobs::Assumed;
use askance::model::{Eye, PPD};
use eframe::egui;

use super::Viewer;
use crate::calibration;
use crate::source::Source;
use crate::stage::Scene;

impl Viewer {
    /// How a picture is meant to be viewed, or how a replay's participant viewed it. None for a live page.
    pub(super) fn picture_geometry(&self) -> Result<Option<Assumed>> {
        let Source::Still(still) = &self.source else { return Ok(None) };
        match &self.replay {
            Some(replay) => Ok(Some(replay.laid.assumed.clone())),
            None => self.resolved(still.scale_on(self.options.geometry.display)).map(Some),
        }
    }

    fn resolved(&self, marked: Option<askance::files::Scale>) -> Result<Assumed> {
        self.options.geometry.resolve(&self.options.settings, marked, None)
    }

    /// Screen pixels for each of a picture's pixels, or a page's CSS pixels, at 100%.
    pub(super) fn true_size(&self, ctx: &egui::Context) -> Result<f32> {
        let geometry = self.options.geometry;
        let (is_page, marked) = match &self.source {
            Source::Still(still) => (false, still.scale_on(geometry.display)),
            Source::Page(_) => (true, None),
        };
        let assumed = self.resolved(marked)?;
        let scale = assumed.scale.unwrap_or(1.0);
        // With the screen's degrees a CSS pixel is a point, as it is in a browser, unless the user gives angles.
        let has_angles = geometry.viewing().is_some() || geometry.display.is_some();
        let per_pixel = match has_angles || (!is_page && self.tracker.is_none()) {
            true => {
                calibration::viewing(ctx, self.view.calibration).ppd()
                    / assumed.settings.viewing.ppd()
            }
            false => f64::from(ctx.pixels_per_point()) / scale,
        };
        Ok((per_pixel * if is_page { scale } else { 1.0 }) as f32)
    }

    /// Has a `picture` rendered in its own degrees whatever the zoom, unless a tracker follows a real eye on this screen.
    /// Gives the geometry of the scene's source.
    pub(super) fn give_degrees(
        &mut self,
        scene: &mut Scene,
        picture: Option<&Assumed>,
    ) -> Result<Viewing> {
        let shown = &mut self.view.look.settings.viewing;
        let Some(own) = picture.map(|it| it.settings.viewing) else { return Ok(*shown) };
        if self.tracker.is_none() {
            let (_, [magnification, _]) = scene.placement;
            *shown = Viewing::Ppd((own.ppd() * magnification).clamp(*PPD.start(), *PPD.end()));
            scene.eye = Eye::new(*shown, scene.size, scene.eye.gaze)?;
        }
        Ok(own)
    }
}
