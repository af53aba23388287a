//! Surveys on a thread of their own, and answers on the window's.

use std::sync::Arc;

use anyhow::Result;
use askance::Settings;
use eframe::egui;
use image::RgbaImage;

use super::survey::{Answer, Question, Survey};
use crate::source::{Pending, finished, in_background};

/// Of the pixels as they were when it began.
struct Surveyed {
    pixels: Arc<RgbaImage>,
    settings: Settings,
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
    /// Surveys the pixels anew when they have changed, one survey at a time.
    fn keep_up(&mut self, ctx: &egui::Context, pixels: &Arc<RgbaImage>, settings: &Settings) {
        match finished(&mut self.surveying) {
            Some(Ok(surveyed)) => (self.surveyed, self.failed) = (Some(surveyed), None),
            Some(Err(problem)) => self.failed = Some((format!("{problem:#}"), pixels.clone())),
            None => {}
        }
        let is_current =
            |it: &Surveyed| Arc::ptr_eq(&it.pixels, pixels) && it.settings == *settings;
        let has_failed = self.failed.as_ref().is_some_and(|failed| Arc::ptr_eq(&failed.1, pixels));
        if self.surveying.is_none()
            && !has_failed
            && !self.surveyed.as_ref().is_some_and(is_current)
        {
            let (pixels, settings) = (pixels.clone(), settings.clone());
            let survey =
                move || Ok(Surveyed { survey: Survey::new(&pixels, &settings)?, pixels, settings });
            self.surveying = Some(in_background(ctx, move || Some(survey())));
        }
    }

    /// Until there is a survey that fits the `pixels`, gives why the last one failed, if it did.
    pub fn ask(
        &mut self,
        ctx: &egui::Context,
        pixels: &Arc<RgbaImage>,
        settings: &Settings,
        question: Question,
    ) -> Result<Result<Answer, Option<String>>> {
        self.keep_up(ctx, pixels, settings);
        // A video or a live page is always a little ahead of its survey.
        let has_failed = self.failed.is_some();
        let fits = |it: &&mut Surveyed| {
            it.settings == *settings && it.pixels.dimensions() == pixels.dimensions() && !has_failed
        };
        match self.surveyed.as_mut().filter(fits) {
            Some(surveyed) => surveyed.survey.answer(question).map(Ok),
            None => Ok(Err(self.failed.as_ref().map(|failed| failed.0.clone()))),
        }
    }
}
