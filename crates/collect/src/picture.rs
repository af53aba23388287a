//! One picture of a page at rest, with the places that were asked for.

use std::time::Duration;

use askance_scene::Contents;
use image::RgbaImage;
use serde_json::json;

use crate::collector::Outcome;
use crate::locate::{Aim, Purpose, Scroll};
use crate::whole::{Framing, Measure};
use crate::{Collector, Driver, Error, Problem, Scope, Wait};

/// The pixels are at rest once two pictures taken this far apart are the same. Nothing else shows that a
/// canvas is being drawn on.
const REST_INTERVAL: Duration = Duration::from_millis(250);

/// The share of the timeout that a page's pixels have to come to rest in. Some never do.
const SHARE_FOR_RESTING: f64 = 1.0 / 3.0;

/// What to collect.
#[derive(Clone, Debug)]
pub struct Request {
    /// The width and height that the driver has given the window, in CSS pixels.
    pub viewport: [u32; 2],
    /// The device pixels that it has given each CSS pixel.
    pub scale: f64,
    /// Whether to take the page's whole height, at the viewport's width.
    pub full_page: bool,
    /// CSS selectors. The first visible match of each is brought into the picture.
    pub look_at: Vec<String>,
    /// If given, the page's text and usual elements are measured, and so is every match of these selectors.
    pub targets: Option<Vec<String>>,
    /// A picture with more pixels, or with a longer side, is refused before it is taken.
    pub max_pixels: u64,
    pub max_side: u64,
}

/// Lengths are in the picture's pixels, unless they say otherwise.
pub struct Collected {
    /// Opaque sRGB.
    pub image: RgbaImage,
    /// The middle of the words that each of `look_at` matched.
    pub looked_at: Vec<[f64; 2]>,
    /// Empty unless the request had `targets`.
    pub contents: Contents,
    /// Whether the picture is of the page's whole height.
    pub full_page: bool,
    pub page_height: f64,
    /// The CSS pixels after which a page that kept growing was cut.
    pub cut_at: Option<f64>,
    /// How long its pixels were waited for, if they never came to rest.
    pub moving_after: Option<Duration>,
}

impl Request {
    /// Whether the whole page is taken if `look_at` turns out not to fit on one screen.
    pub fn may_become_whole(&self) -> bool {
        !self.full_page && self.targets.is_some() && self.look_at.len() > 1
    }

    /// The picture's width and height, for a height in CSS pixels.
    pub fn size_for(&self, css_height: f64) -> Result<[u32; 2], Problem> {
        let Self { max_pixels, max_side, .. } = *self;
        let [width, height] = [self.viewport[0].into(), css_height]
            .map(|side: f64| u64::from((side * self.scale).round().max(1.0) as u32));
        if width.max(height) > max_side || width * height > max_pixels {
            return Err(Problem::TooLarge { width, height, max_pixels, max_side });
        }
        Ok([width as u32, height as u32])
    }

    /// The greatest height that is allowed, in CSS pixels.
    pub(crate) fn tallest(&self) -> f64 {
        let width = (f64::from(self.viewport[0]) * self.scale).round().max(1.0) as u64;
        (self.max_side.min(self.max_pixels / width) as f64 / self.scale).floor()
    }
}

impl<D: Driver> Collector<D> {
    /// Takes the picture. The page then gets back its styles, scrolling and focus, and anything that a step hid.
    pub async fn collect(&mut self, wanted: &Request) -> Outcome<Collected, D> {
        let work = async |page: &mut Self| {
            page.call_everywhere("rememberPlace").await?;
            match page.collect_at_rest(wanted).await {
                Err(Error::Page(Problem::NotTogether(_) | Problem::Covered { .. }))
                    if wanted.may_become_whole() =>
                {
                    page.collect_at_rest(&Request { full_page: true, ..wanted.clone() }).await
                }
                outcome => outcome,
            }
        };
        self.then_restored(work).await
    }

    /// Takes back all that `work` changed in the page, whether or not it fails.
    pub(crate) async fn then_restored<T>(
        &mut self,
        work: impl AsyncFnMut(&mut Self) -> Outcome<T, D>,
    ) -> Outcome<T, D> {
        let outcome = self.despite_navigation(work).await;
        if !matches!(outcome, Err(Error::Driver(_))) {
            self.restore().await?;
        }
        outcome
    }

    /// What is measured counts only if the pixels are the same before and after.
    async fn collect_at_rest(&mut self, wanted: &Request) -> Outcome<Collected, D> {
        let cut_at = if wanted.full_page { self.tour(wanted).await? } else { None };
        let (patience, mut end) = (self.timeout.mul_f64(SHARE_FOR_RESTING), None);
        let mut has_rested = false;
        loop {
            let is_last_try = end.is_some_and(|end| self.clock() >= end);
            self.call_everywhere("holdStill").await?;
            let points = self.look(wanted).await?;
            let measure: Measure = self.call(Scope::Page, "measure", json!([])).await?;
            let framing = Framing::new(wanted, measure, cut_at)?;
            let (mut taken, scale) = (self.clock(), measure.zoom * wanted.scale);
            let mut image = self.photograph(&framing).await?;
            let end = *end.get_or_insert(self.clock() + patience);
            // A chart is often still being drawn, and measuring it would be wasted.
            let is_measured = is_last_try || has_rested || !measure.has_canvas;
            let contents = match wanted.targets.as_ref().filter(|_| is_measured) {
                Some(selectors) => self.contents(selectors, &framing, &image, scale).await?,
                None => Contents::default(),
            };
            let mut later = self.photograph_again(&framing, &mut taken).await?;
            if (later == image || is_last_try) && (is_measured || wanted.targets.is_none()) {
                return Ok(Collected {
                    moving_after: (later != image).then_some(patience),
                    image,
                    looked_at: points.iter().map(|at| at.map(|css| css * scale)).collect(),
                    contents,
                    full_page: wanted.full_page,
                    page_height: measure.height * scale,
                    cut_at,
                });
            }
            while later != image && self.clock() < end {
                image = later;
                later = self.photograph_again(&framing, &mut taken).await?;
            }
            has_rested = true;
        }
    }

    /// Waits out the interval since the last picture was `taken`, and moves that time on.
    async fn photograph_again(
        &mut self,
        framing: &Framing,
        taken: &mut Duration,
    ) -> Outcome<RgbaImage, D> {
        self.driver.wait(Wait::For((*taken + REST_INTERVAL).saturating_sub(self.clock()))).await?;
        *taken = self.clock();
        self.photograph(framing).await
    }

    /// Where each of `look_at` will be in the picture, in the page's CSS pixels.
    async fn look(&mut self, wanted: &Request) -> Outcome<Vec<[f64; 2]>, D> {
        let aim = |scroll| Aim { purpose: Purpose::Look, scroll };
        let mut points = Vec::new();
        if wanted.look_at.is_empty() {
            return Ok(points);
        }
        if wanted.full_page {
            for selector in &wanted.look_at {
                let [x, y] = self.locate(selector, aim(Some(Scroll::Center))).await??.at;
                points.push([x, y + self.call::<f64>(Scope::Page, "lookDown", json!([])).await?]);
            }
            return self.settle().await.map(|()| points);
        }
        // Scrolling to them may load more, and so move them.
        let mut is_last_try = false;
        loop {
            for (index, selector) in wanted.look_at.iter().enumerate() {
                let scroll = if index == 0 { Scroll::Center } else { Scroll::Nearest };
                self.locate(selector, aim(Some(scroll))).await??;
            }
            self.settle().await?;
            let mut places = Vec::new();
            for selector in &wanted.look_at {
                places.push(self.locate(selector, aim(None)).await?.map(|found| found.at));
            }
            match places.into_iter().collect() {
                Err(_) if !is_last_try => is_last_try = true,
                points => return Ok(points?),
            }
        }
    }
}
