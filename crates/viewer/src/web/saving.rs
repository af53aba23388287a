//! Downloads of the view as it is drawn, and of a report on it.

use std::path::Path;
use std::sync::mpsc::Receiver;

use askance::jobs::{Check, Save};
use eframe::egui::{self, Rect};
use image::RgbaImage;

use super::host::{self, Link, Pending, finished};
use super::work::Request;
use crate::notices::Notices;

pub struct Saving {
    link: Link,
    pub wants_view: bool,
    pub wants_report: bool,
    screenshot: Option<(Receiver<RgbaImage>, Save)>,
    /// Gives the file's name.
    pending: Option<Pending<String>>,
}

fn named(picture: &str, ending: &str) -> String {
    format!("{}.{ending}", Path::new(picture).file_stem().unwrap_or_default().display())
}

impl Saving {
    pub fn new(link: &Link) -> Self {
        Self {
            link: link.clone(),
            wants_view: false,
            wants_report: false,
            screenshot: None,
            pending: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.screenshot.is_some() || self.pending.is_some()
    }

    pub fn catch_up(&mut self, ctx: &egui::Context, notices: &mut Notices) {
        match finished(&mut self.pending) {
            Some(Ok(name)) => notices.news(format_args!("Downloaded {name}")),
            Some(Err(problem)) => notices.problem(format_args!("{problem:#}")),
            None => {}
        }
        if let Some((screenshot, job)) = self.screenshot.take() {
            match screenshot.try_recv() {
                Ok(view) => self.download(
                    job.output.display().to_string(),
                    "image/png",
                    Request::Png(job),
                    &view,
                ),
                Err(std::sync::mpsc::TryRecvError::Empty) => {
                    self.screenshot = Some((screenshot, job))
                }
                Err(_) => notices.problem("The view could not be read back; try again."),
            }
            ctx.request_repaint();
        }
    }

    /// It may be a frame or two before the canvas is read.
    pub fn is_taking_view(&self) -> bool {
        self.screenshot.is_some()
    }
    pub fn view(&mut self, ctx: &egui::Context, picture: &str, rect: Rect, mut job: Save) {
        job.output = named(picture, "askance.png").into();
        self.screenshot = Some((crate::screenshot::of(ctx, rect), job));
        ctx.request_repaint();
    }

    pub fn report(&mut self, picture: &str, pixels: &RgbaImage, (job, name): (Check, String)) {
        let request = Request::Report { name, job: job.into() };
        self.download(named(picture, "report.html"), "text/html", request, pixels);
    }

    fn download(&mut self, name: String, kind: &'static str, request: Request, pixels: &RgbaImage) {
        let payload = host::pixels(pixels);
        self.pending = Some(self.link.start(async move |link| {
            let ((), bytes) = link.call(request, payload).await?;
            link.host.download(&name, kind, bytes);
            Ok(name)
        }));
    }
}
