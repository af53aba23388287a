//! Surveys on a thread of their own, and answers on the window's.

use std::sync::Arc;

use anyhow::Result;
use askance::Settings;
use eframe::egui;
use image::RgbaImage;

use super::source::{Pending, finished, in_background};
use crate::judging::{Answer, Examiner, Question, Survey};
use crate::pane::Placement;
use crate::stage::Scene;

/// Of the pixels on the stage, as they were when it began.
struct Surveyed {
    pixels: Arc<RgbaImage>,
    settings: Settings,
    placement: Placement,
    survey: Survey,
}

#[derive(Default)]
pub struct Surveyor {
    surveyed: Option<Surveyed>,
    surveying: Option<Pending<Surveyed>>,
    /// Why the last survey failed, and of what.
    failed: Option<(String, Arc<RgbaImage>)>,
}

impl Surveyor {
    /// Surveys the stage anew when it has changed, one survey at a time.
    fn keep_up(
        &mut self,
        ctx: &egui::Context,
        scene: &Scene,
        settings: &Settings,
        placement: Placement,
    ) {
        match finished(&mut self.surveying) {
            Some(Ok(surveyed)) => (self.surveyed, self.failed) = (Some(surveyed), None),
            Some(Err(problem)) => {
                self.failed = Some((format!("{problem:#}"), scene.pixels.clone()))
            }
            None => {}
        }
        let is_current =
            |it: &Surveyed| Arc::ptr_eq(&it.pixels, &scene.pixels) && it.settings == *settings;
        let has_failed =
            self.failed.as_ref().is_some_and(|(_, pixels)| Arc::ptr_eq(pixels, &scene.pixels));
        if self.surveying.is_none()
            && !has_failed
            && !self.surveyed.as_ref().is_some_and(is_current)
        {
            let (pixels, settings) = (scene.pixels.clone(), settings.clone());
            let survey = move || {
                Ok(Surveyed {
                    survey: Survey::new(&pixels, &settings)?,
                    pixels,
                    settings,
                    placement,
                })
            };
            self.surveying = Some(in_background(ctx, move || Some(survey())));
        }
    }
}

impl Examiner for Surveyor {
    fn ask(
        &mut self,
        ctx: &egui::Context,
        (scene, settings, placement): (&Scene, &Settings, Placement),
        question: Question,
    ) -> Result<Result<Answer, Option<String>>> {
        self.keep_up(ctx, scene, settings, placement);
        // A live page is always a little ahead of its survey.
        let fits = |it: &&mut Surveyed| {
            it.placement == placement && it.pixels.dimensions() == scene.pixels.dimensions()
        };
        match self.surveyed.as_mut().filter(fits) {
            Some(surveyed) => surveyed.survey.answer(question).map(Ok),
            None => Ok(Err(self.failed.as_ref().map(|failed| failed.0.clone()))),
        }
    }

    fn rest(&mut self) {
        self.surveyed = None;
    }
}
