//! Web pages as inputs of `render`.

use std::time::Duration;

use anyhow::Result;
use askance::{MAX_PIXELS, MAX_SIDE};
use askance_browser::{Address, Capture, Options, Viewport};
use askance_media::{Loaded, Scale};

use crate::values;

const DEFAULT_VIEWPORT: [u32; 2] = [1440, 900];

#[derive(clap::Args)]
#[command(next_help_heading = "Web pages")]
pub struct PageOptions {
    /// The browser window's size in CSS pixels [default: 1440x900]
    #[arg(long, value_name = "WxH", value_parser = values::resolution)]
    viewport: Option<[u32; 2]>,
    /// Capture the page's whole height
    #[arg(long)]
    full_page: bool,
    /// Rest the eye on the centre of the first visible match, scrolling to it if need be
    #[arg(long, value_name = "SELECTOR", conflicts_with = "gaze")]
    look_at: Option<String>,
    /// How long a page and its fonts may take to load [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = values::timeout)]
    timeout: Option<Duration>,
}

impl PageOptions {
    /// A warning about the options given that do not reach every input.
    pub fn unused(&self, has_pages: bool, has_pictures: bool) -> Option<String> {
        let given = [
            ("--viewport", self.viewport.is_some()),
            ("--full-page", self.full_page),
            ("--look-at", self.look_at.is_some()),
            ("--timeout", self.timeout.is_some()),
        ];
        let given: Vec<_> = given.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        if !has_pages && !given.is_empty() {
            return Some(format!("{}: no effect without a URL or an HTML file", given.join(", ")));
        }
        (has_pictures && self.look_at.is_some())
            .then(|| "--look-at applies to pages; pictures are seen from their centre".into())
    }

    /// How many pages to work on side by side. Each has a browser, and a full page may be of any size.
    pub fn at_once(&self) -> usize {
        if self.full_page { 1 } else { 4 }
    }

    pub fn viewport(&self, scale: Option<f64>) -> Viewport {
        let [width, height] = self.viewport.unwrap_or(DEFAULT_VIEWPORT);
        Viewport { width, height, scale: scale.unwrap_or(1.0) }
    }

    /// The page as a picture, and the gaze that `--look-at` gives.
    pub fn capture(
        &self,
        address: &Address,
        scale: Option<f64>,
    ) -> Result<(Loaded, Option<[f64; 2]>)> {
        let wanted = Capture {
            viewport: self.viewport(scale),
            full_page: self.full_page,
            look_at: self.look_at.clone(),
            max_pixels: MAX_PIXELS as u64,
            max_side: MAX_SIDE as u64,
        };
        let mut options = Options::default();
        options.timeout = self.timeout.unwrap_or(options.timeout);
        let captured = askance_browser::capture(address, &wanted, &options)?;
        let scale = Some(Scale { factor: wanted.viewport.scale, source: "as captured" });
        Ok((Loaded { image: captured.image.into(), scale, warning: None }, captured.looked_at))
    }
}
