//! One picture of a page that has finished loading.

mod page;

use std::time::{Duration, Instant};

use image::RgbaImage;
use serde::Deserialize;

use self::page::Page;
use crate::connection::PATIENCE;
use crate::frame::{decode_frame, fitted};
use crate::protocol::{Clip, Navigated, Request, Screenshot};
use crate::{Address, BrowserError, Cause, Options, Viewport};

/// A page's scripts often fetch its content after `load`. They get until the network has been
/// quiet for `QUIET`, but at most `GRACE`, since some pages never stop.
const QUIET: Duration = Duration::from_millis(300);
const GRACE: Duration = Duration::from_secs(3);

/// Device pixels. Well inside the 16,384 past which Chromium's screenshots repeat or go blank.
const STRIP_HEIGHT: u32 = 4096;

#[derive(Clone, Debug)]
pub struct Capture {
    pub viewport: Viewport,
    /// The page's whole height, at the viewport's width.
    pub full_page: bool,
    /// A CSS selector. Its first visible match is brought into the picture.
    pub look_at: Option<String>,
    /// A larger picture is refused before it is taken.
    pub max_pixels: u64,
    pub max_side: u64,
}

pub struct Captured {
    /// Opaque sRGB, without scroll bars.
    pub image: RgbaImage,
    /// The centre of what `look_at` matched, in the picture's pixels.
    pub looked_at: Option<[f64; 2]>,
}

/// What `locate.js` returns.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Located {
    Invalid,
    Absent,
    Hidden,
    At([f64; 2]),
}

/// Starts a browser, waits for the page and its fonts, takes the picture and ends the browser.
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
    page.allow(options.timeout, Cause::NeverSettled);
    let navigated: Navigated = page.ask(Request::Navigate { url: address.with_credentials() })?;
    match navigated.error_text.filter(|error| !error.is_empty()) {
        Some(_) if navigated.is_download => return Err(Cause::Download.into()),
        // The error proper, with any HTTP status, may be a moment behind.
        Some(error) => {
            return Err(page.wait_for_load().err().unwrap_or(Cause::of_network(&error).into()));
        }
        None => {}
    }
    loop {
        let navigations = page.navigations;
        match photograph(&mut page, wanted, options) {
            // A script has sent the tab to another page meanwhile.
            Err(BrowserError { cause: Cause::Protocol(_), .. })
                if page.navigations != navigations => {}
            outcome => return outcome,
        }
    }
}

fn photograph(
    page: &mut Page,
    wanted: &Capture,
    options: &Options,
) -> Result<Captured, BrowserError> {
    settle(page, options)?;
    let height = |page: &mut Page| match wanted.full_page {
        true => page.run::<f64>(include_str!("capture/height.js"), []),
        false => Ok(wanted.viewport.height.into()),
    };
    if wanted.full_page {
        let first_height = height(page)?;
        wanted.size_for(first_height)?;
        page.run::<()>(include_str!("capture/scroll_through.js"), [first_height.into()])?;
        settle(page, options)?;
    }
    let looked_at = match &wanted.look_at {
        Some(selector) => {
            // Scrolling to it may load more, and so move it.
            locate(page, selector, wanted.full_page)?;
            settle(page, options)?;
            Some(locate(page, selector, wanted.full_page)?.map(|css| css * wanted.viewport.scale))
        }
        None => None,
    };
    let size = wanted.size_for(height(page)?)?;
    let image = match wanted.full_page {
        true => in_strips(page, wanted.viewport, size)?,
        false => fitted(screenshot(page, None)?, size),
    };
    Ok(Captured { image, looked_at })
}

fn settle(page: &mut Page, options: &Options) -> Result<(), BrowserError> {
    page.wait_for_load()?;
    page.wait_for_quiet(QUIET, Instant::now() + GRACE.min(options.timeout / 4))?;
    page.wait_for_load()?;
    page.run("async () => { document.documentElement?.getBoundingClientRect(); await document.fonts.ready; }", [])
}

fn locate(page: &mut Page, selector: &str, full_page: bool) -> Result<[f64; 2], BrowserError> {
    let cause =
        match page.run(include_str!("capture/locate.js"), [selector.into(), full_page.into()])? {
            Located::At(centre) => return Ok(centre),
            Located::Invalid => Cause::BadSelector,
            Located::Absent => Cause::NoMatch,
            Located::Hidden => Cause::NoVisibleMatch,
        };
    Err(cause(selector.to_owned()).into())
}

/// The viewport keeps its size and stays at the top, so `100vh` holds and fixed bars appear once.
fn in_strips(
    page: &mut Page,
    viewport: Viewport,
    [width, height]: [u32; 2],
) -> Result<RgbaImage, BrowserError> {
    let mut rows = Vec::with_capacity(4 * width as usize * height as usize);
    for top in (0..height).step_by(STRIP_HEIGHT as usize) {
        let count = STRIP_HEIGHT.min(height - top);
        let clip = Clip {
            x: 0.0,
            y: f64::from(top) / viewport.scale,
            width: viewport.width.into(),
            height: (f64::from(count) / viewport.scale).ceil(),
            scale: 1.0,
        };
        rows.extend_from_slice(&fitted(screenshot(page, Some(clip))?, [width, count]));
    }
    Ok(RgbaImage::from_raw(width, height, rows).expect("the strips add up to the height"))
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
}
