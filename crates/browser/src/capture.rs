//! One picture of a page that has come to rest.

mod listing;
mod locate;
mod page;
mod steps;
mod whole;

use image::RgbaImage;
use serde_json::json;

pub use self::listing::{Element, Listing};
use self::locate::{Aim, Purpose, Scroll};
use self::page::Page;
pub use self::steps::Step;
use self::whole::Measure;
use crate::connection::PATIENCE;
use crate::frame::{decode_frame, fitted};
use crate::protocol::{Clip, History, Navigated, Request, Screenshot};
use crate::{Address, BrowserError, Cause, Options, Viewport};

#[derive(Clone, Debug)]
pub struct Capture {
    pub viewport: Viewport,
    /// The page's whole height, at the viewport's width.
    pub full_page: bool,
    /// Done in order, once the page has loaded.
    pub steps: Vec<Step>,
    /// CSS selectors. The first visible match of each is brought into the picture.
    pub look_at: Vec<String>,
    /// If given, elements are listed: a match for each of these selectors or, with none, all the usual
    /// ones. And if `look_at` is not all on one screen, the page's whole height is taken.
    pub list: Option<Vec<String>>,
    /// A larger picture is refused before it is taken.
    pub max_pixels: u64,
    pub max_side: u64,
}

pub struct Captured {
    /// Opaque sRGB, without scroll bars.
    pub image: RgbaImage,
    /// The middle of the words that each of `look_at` matched, in the picture's pixels.
    pub looked_at: Vec<[f64; 2]>,
    pub listing: Listing,
    /// Whether the picture is of the page's whole height.
    pub full_page: bool,
    /// That height, in the picture's pixels.
    pub page_height: f64,
    /// Where the tab ended up, less anything that may be secret.
    pub address: String,
    /// Whether that is another page than the one asked for, and not just another spelling of it.
    pub has_moved: bool,
    /// Whether the steps took it there. If not, the site did.
    pub steps_led_there: bool,
    /// The CSS pixels after which a page that kept growing was cut.
    pub cut_at: Option<f64>,
}

/// Starts a browser, waits for the page, does the steps, takes the picture and ends the browser.
pub fn capture(
    address: &Address,
    wanted: &Capture,
    options: &Options,
) -> Result<Captured, BrowserError> {
    take(address, wanted, options).map_err(|error| match error.address {
        Some(_) => error,
        None => error.cause.at(address),
    })
}

fn take(address: &Address, wanted: &Capture, options: &Options) -> Result<Captured, BrowserError> {
    wanted.size_for(wanted.viewport.check()?.height.into())?;
    let mut page = Page::open(options, wanted.viewport)?;
    for step in &wanted.steps {
        if let Step::Fill(_, text) = step {
            page.secrets.add(text);
        }
    }
    page.allow(options.timeout, Cause::NeverSettled);
    let navigated: Navigated = page.ask(Request::Navigate { url: address.with_credentials() })?;
    match navigated.error_text.filter(|error| !error.is_empty()) {
        Some(_) if navigated.is_download => return Err(Cause::Download.into()),
        // The error proper, with any HTTP status, may be a moment behind.
        Some(error) => {
            let cause = Cause::of_network(&error, address.with_credentials());
            return Err(page.wait_for_load().err().unwrap_or(cause.into()));
        }
        None => page.settle()?,
    }
    let (landed, _) = whereabouts(&mut page, address)?;
    for (number, step) in (1..).zip(&wanted.steps) {
        let done = step.perform(&mut page, options.timeout).and_then(|()| {
            page.allow(options.timeout, Cause::NeverSettled);
            page.settle()
        });
        let step = format!("{step:?}");
        done.map_err(|error| Cause::Step {
            number,
            step,
            error: placed(&mut page, address, error).into(),
        })?;
    }
    let captured = page.despite_navigation(|page| photograph(page, address, wanted, options));
    let captured = captured.map_err(|error| placed(&mut page, address, error))?;
    Ok(Captured {
        steps_led_there: !wanted.steps.is_empty() && captured.address != landed,
        ..captured
    })
}

/// A selector most often fails because the tab is on another page, such as a login.
fn placed(page: &mut Page, asked: &Address, error: BrowserError) -> BrowserError {
    let is_missing = matches!(error.cause, Cause::NoMatch(_) | Cause::NoVisibleMatch(_));
    match is_missing.then(|| whereabouts(page, asked)) {
        Some(Ok((now, true))) => Cause::Moved { now, cause: error.cause.into() }.into(),
        _ => error,
    }
}

/// [`Captured::address`] and [`Captured::has_moved`].
fn whereabouts(page: &mut Page, asked: &Address) -> Result<(String, bool), BrowserError> {
    let History { current_index, entries } = page.ask(Request::History)?;
    let url = entries.get(current_index).map_or(asked.with_credentials(), |entry| &entry.url);
    Ok((page.secrets.address(url), !asked.is_spelt(url)))
}

fn photograph(
    page: &mut Page,
    asked: &Address,
    wanted: &Capture,
    options: &Options,
) -> Result<Captured, BrowserError> {
    let cut_at = if wanted.full_page { whole::tour(page, wanted, options)? } else { None };
    let points = match look(page, wanted, options) {
        Err(BrowserError { cause: Cause::NotTogether(_) | Cause::Covered { .. }, .. })
            if wanted.list.is_some() && wanted.look_at.len() > 1 && !wanted.full_page =>
        {
            return photograph(
                page,
                asked,
                &Capture { full_page: true, ..wanted.clone() },
                options,
            );
        }
        points => points?,
    };
    let Measure { height, zoom, .. } = page.run("measure", json!([]))?;
    let scale = zoom * wanted.viewport.scale;
    page.allow(options.timeout, Cause::Unresponsive);
    let listing = wanted.list.as_ref().map(|selectors| listing::list(page, selectors, scale));
    let listing = listing.transpose()?.unwrap_or_default();
    let image = match wanted.full_page {
        true => {
            whole::in_strips(page, wanted, zoom, wanted.size_for(cut_at.unwrap_or(height) * zoom)?)?
        }
        false => fitted(screenshot(page, None)?, wanted.viewport.pixels()),
    };
    let looked_at = points.iter().map(|at| at.map(|css| css * scale)).collect();
    let (address, has_moved) = whereabouts(page, asked)?;
    let (full_page, page_height) = (wanted.full_page, height * scale);
    Ok(Captured {
        image,
        looked_at,
        listing,
        full_page,
        page_height,
        address,
        has_moved,
        steps_led_there: false,
        cut_at,
    })
}

/// Where each of `look_at` will be in the picture, in the page's CSS pixels.
fn look(
    page: &mut Page,
    wanted: &Capture,
    options: &Options,
) -> Result<Vec<[f64; 2]>, BrowserError> {
    let aim = |scroll| Aim { purpose: Purpose::Look, scroll };
    page.allow(options.timeout, Cause::NeverSettled);
    if wanted.full_page {
        let down_the_page = |selector: &String| {
            let [x, y] = page.locate(selector, aim(Some(Scroll::Center)))??.at;
            Ok([x, y + page.run::<f64>("lookDown", json!([]))?])
        };
        let points = wanted.look_at.iter().map(down_the_page).collect();
        return if wanted.look_at.is_empty() { points } else { page.settle().and(points) };
    }
    // Scrolling to them may load more, and so move them.
    for _ in 0..2 {
        for (index, selector) in wanted.look_at.iter().enumerate() {
            let scroll = if index == 0 { Scroll::Center } else { Scroll::Nearest };
            page.locate(selector, aim(Some(scroll)))??;
        }
        if !wanted.look_at.is_empty() {
            page.settle()?;
        }
        let points = wanted
            .look_at
            .iter()
            .map(|selector| Ok(page.locate(selector, aim(None))?.map(|found| found.at)));
        if let Ok(points) = points.collect::<Result<Result<_, _>, BrowserError>>()? {
            return Ok(points);
        }
    }
    wanted.look_at.iter().map(|selector| Ok(page.locate(selector, aim(None))??.at)).collect()
}

fn screenshot(page: &mut Page, clip: Option<Clip>) -> Result<RgbaImage, BrowserError> {
    let capture_beyond_viewport = clip.is_some();
    let request = Request::Screenshot { clip, capture_beyond_viewport, optimize_for_speed: true };
    page.allow(PATIENCE, Cause::Unresponsive);
    decode_frame(&page.ask::<Screenshot>(request)?.data, Vec::new())
}

impl Capture {
    /// The picture's pixels, for a height in CSS pixels.
    fn size_for(&self, css_height: f64) -> Result<[u32; 2], Cause> {
        let Self { viewport, max_pixels, max_side, .. } = *self;
        let width = u64::from(viewport.pixels()[0]);
        let height = u64::from((css_height * viewport.scale).round().max(1.0) as u32);
        if width.max(height) > max_side || width * height > max_pixels {
            return Err(Cause::TooLarge { width, height, max_pixels, max_side });
        }
        Ok([width as u32, height as u32])
    }

    /// The greatest height that is allowed, in CSS pixels.
    fn tallest(&self) -> f64 {
        let rows = self.max_side.min(self.max_pixels / u64::from(self.viewport.pixels()[0]));
        (rows as f64 / self.viewport.scale).floor()
    }
}
