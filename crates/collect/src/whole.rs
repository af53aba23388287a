//! Taking a picture of the window, or of the page's whole height.

use askance_scene::Bounds;
use image::RgbaImage;
use serde::Deserialize;
use serde_json::json;

use crate::collector::Outcome;
use crate::view::View;
use crate::{Clip, Collector, Driver, Problem, Request, Scope};

/// Device pixels. Well inside the 16,384 past which Chromium's screenshots repeat or go blank.
const STRIP_HEIGHT: u32 = 4096;
/// A page is taken to be endless once scrolling has added this many CSS pixels to it, or has had to
/// wait at its end this often.
const MOST_GROWTH: f64 = 20_000.0;
const MOST_WAITS: u32 = 20;

/// What `tour.js` says of the page.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    /// In the page's CSS pixels.
    pub height: f64,
    /// The viewport's CSS pixels to each of the page's: under 1 where a phone shrinks a wide page.
    pub zoom: f64,
    /// How far the page reaches to the left of its first screen, as one that reads from the right may.
    left: f64,
    /// How far it reaches to the left of where its scrolling counts from. That is less on a phone that shows a part of the window.
    origin: f64,
    pub has_canvas: bool,
    #[serde(default)]
    is_at_end: bool,
}

/// What one picture shows. The viewport keeps its size and stays at the top while a whole page is taken, so
/// `100vh` holds and fixed bars appear once.
pub struct Framing {
    /// The picture's width and height, in its pixels.
    pub size: [u32; 2],
    /// Each screenshot's part of the page, or none for the window, and its number of rows in the picture.
    strips: Vec<(Option<Clip>, u32)>,
}

impl Framing {
    /// `cut_at` is the height after which an endless page is left out, in its CSS pixels.
    pub fn new(wanted: &Request, page: Measure, cut_at: Option<f64>) -> Result<Self, Problem> {
        if !wanted.full_page {
            let size = wanted.size_for(wanted.viewport[1].into())?;
            return Ok(Self { size, strips: vec![(None, size[1])] });
        }
        let size = wanted.size_for(cut_at.unwrap_or(page.height) * page.zoom)?;
        let per_css = wanted.scale * page.zoom;
        let strip = |top: u32| {
            let rows = STRIP_HEIGHT.min(size[1] - top);
            let clip = Clip {
                x: page.left,
                y: f64::from(top) / per_css,
                width: (f64::from(wanted.viewport[0]) / page.zoom).round(),
                height: (f64::from(rows) / per_css).ceil(),
                scale: page.zoom,
                in_window: None,
            };
            (Some(clip), rows)
        };
        Ok(Self { size, strips: (0..size[1]).step_by(STRIP_HEIGHT as usize).map(strip).collect() })
    }
}

/// The browser's window, as it is pictured.
pub struct Window {
    pub framing: Framing,
    /// That of the page itself, before any scrolling.
    pub view: View,
    page: Measure,
}

impl Window {
    /// That of the page, with the screen's top left at a `corner` in CSS pixels.
    pub fn view_at(&self, corner: [f64; 2]) -> View {
        let mut view = self.view.clone();
        view.set_corner(corner);
        view
    }

    /// The clip for a `part` of the screen that `view` has scrolled to, and the place of its picture's top left corner.
    pub fn clip(&self, part: Bounds, view: &View) -> Option<(Clip, [usize; 2])> {
        let Bounds { start, end } = part.common(self.view.window);
        let [[left, top], [right, bottom]] =
            [start.map(|it| (it / view.scale).ceil()), end.map(|it| (it / view.scale).floor())];
        let [x, y] = view.corner.map(|it| it / view.scale);
        let (width, height, scale) = (right - left, bottom - top, self.page.zoom);
        let in_window = Some([left, top, width, height].map(|it| it * scale));
        let clip =
            Clip { x: self.page.origin + x + left, y: y + top, width, height, scale, in_window };
        let corner = [left, top].map(|it| (it * view.scale).round() as usize);
        (width.min(height) * view.scale >= 2.0).then_some((clip, corner))
    }
}

impl<D: Driver> Collector<D> {
    /// Of the request, only the window and the limits matter.
    pub(crate) async fn window(&mut self, wanted: &Request) -> Outcome<Window, D> {
        let page: Measure = self.call(Scope::Page, "measure", json!([])).await?;
        let framing = Framing::new(&Request { full_page: false, ..wanted.clone() }, page, None)?;
        Ok(Window { view: View::of_page(page.zoom * wanted.scale, framing.size), framing, page })
    }

    /// Scrolls through the page, so that all of it loads and appears. If it had no end, gives the height
    /// to cut it at.
    pub(crate) async fn tour(&mut self, wanted: &Request) -> Outcome<Option<f64>, D> {
        let first: Measure = self.call(Scope::Page, "beginTour", json!([])).await?;
        wanted.size_for(first.height * first.zoom)?;
        let limit = (first.height + MOST_GROWTH).min(wanted.tallest() / first.zoom);
        let mut waits = 0;
        let cut = loop {
            let reached: Measure = self.call(Scope::Page, "continueTour", json!([limit])).await?;
            if !reached.is_at_end {
                continue;
            }
            self.settle().await?;
            let Measure { height, .. } = self.call(Scope::Page, "measure", json!([])).await?;
            waits += 1;
            if height > limit || (height > reached.height && waits == MOST_WAITS) {
                break Some(reached.height.min(limit));
            }
            if height <= reached.height {
                break None;
            }
        };
        self.call::<()>(Scope::Page, "endTour", json!([])).await?;
        self.settle().await.map(|()| cut)
    }

    /// At fractional scales a browser rounds its own way, so each screenshot is cropped to fit, or its last
    /// row and column repeat.
    pub(crate) async fn photograph(&mut self, framing: &Framing) -> Outcome<RgbaImage, D> {
        let [width, height] = framing.size;
        let mut pixels = Vec::new();
        for &(clip, rows) in &framing.strips {
            let strip = self.driver.screenshot(clip).await?;
            if strip.dimensions() == (width, height) && rows == height {
                return Ok(strip);
            }
            pixels.reserve_exact(4 * width as usize * height as usize - pixels.len());
            let (old_row, shared) = (4 * strip.width() as usize, strip.width().min(width));
            for y in 0..rows {
                let start = y.min(strip.height() - 1) as usize * old_row;
                let row = &strip.as_raw()[start..][..4 * shared as usize];
                pixels.extend_from_slice(row);
                (shared..width).for_each(|_| pixels.extend_from_slice(&row[row.len() - 4..]));
            }
        }
        Ok(RgbaImage::from_raw(width, height, pixels).expect("the strips add up to the height"))
    }
}
