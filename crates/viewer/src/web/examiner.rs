//! Verdicts from a worker. It has one question at a time, so the newest always goes next.

use std::sync::Arc;

use anyhow::Result;
use askance::Settings;
use eframe::egui;
use image::RgbaImage;
use wasm_bindgen::JsValue;

use super::host::{self, Link, Pending, finished};
use super::work::Request;
use crate::judging::{Answer, Examiner, Question};
use crate::pane::Placement;
use crate::stage::Scene;

/// Where the pixels that an answer is about lie in the picture, and their size.
type Extent = (Placement, (u32, u32));

pub struct Asker {
    link: Link,
    asked: Option<(Arc<RgbaImage>, Settings, Question)>,
    pending: Option<Pending<(Extent, Answer)>>,
    last: Option<Result<(Extent, Answer), String>>,
}

impl Asker {
    pub fn new(link: &Link) -> Self {
        Self { link: link.clone(), asked: None, pending: None, last: None }
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Every frame, also while the original is on show.
    pub fn catch_up(&mut self) {
        if let Some(outcome) = finished(&mut self.pending) {
            self.last = Some(outcome.map_err(|problem| format!("{problem:#}")));
        }
    }
}

impl Examiner for Asker {
    fn ask(
        &mut self,
        _: &egui::Context,
        (scene, settings, placement): (&Scene, &Settings, Placement),
        question: Question,
    ) -> Result<Result<Answer, Option<String>>> {
        let extent = (placement, scene.pixels.dimensions());
        let of_these = self
            .asked
            .as_ref()
            .filter(|asked| Arc::ptr_eq(&asked.0, &scene.pixels) && asked.1 == *settings);
        let has_failed = matches!(self.last, Some(Err(_)));
        if !self.is_busy() && of_these.is_none_or(|asked| asked.2 != question && !has_failed) {
            let payload =
                if of_these.is_some() { JsValue::NULL } else { host::pixels(&scene.pixels) };
            let request = Request::Judge { settings: settings.clone(), question };
            self.asked = Some((scene.pixels.clone(), settings.clone(), question));
            self.pending = Some(self.link.start(async move |link| {
                Ok((extent, Answer { question, ..link.call(request, payload).await?.0 }))
            }));
        }
        Ok(match &self.last {
            Some(Ok((about, answer))) if *about == extent => Ok(answer.clone()),
            Some(Err(problem)) => Err(Some(problem.clone())),
            _ => Err(None),
        })
    }

    fn rest(&mut self) {
        (self.asked, self.pending, self.last) = (None, None, None);
    }
}
