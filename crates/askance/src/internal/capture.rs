//! From a job's options to the browser's, and from its picture to a source.

use std::time::Duration;

use anyhow::{Result, anyhow};
use askance_browser::{
    self as browser, Address, BrowserError, Captured, Emulation, Machine, Options, StorageState,
};
use askance_collect::{Log, Request, Swept};
use askance_media::Scale;
use askance_model::settings::check;

use super::{Content, Document, Run, Source};
use crate::jobs::{Device, Geometry, Page, Secret, Step, Visit};
use crate::scene::inventory::Inventory;
use crate::{MAX_PIXELS, MAX_SIDE};

/// A handheld has shrunk a page that is drawn at under this share of the scale that was asked for.
const SHRUNK: f64 = 0.99;

/// All that a browser starts with. Warns of what in a storage state cannot be used.
fn browser_options(page: &Page, device: Option<Device>, run: &Run) -> Result<Options> {
    let mut options = Options {
        cancelled: run.cancelled().clone(),
        emulation: emulation(device, page.dark),
        only_pages_and_pictures: page.only_pages_and_pictures,
        ..Options::default()
    };
    if let Some(seconds) = page.timeout_s {
        check("the timeout in seconds", seconds, 0.0..=600.0)?;
        options.timeout = Duration::from_secs_f64(seconds);
    }
    if let Some(path) = &page.storage_state {
        let state = options.storage_state.insert(StorageState::read(path)?);
        state
            .warnings()
            .iter()
            .for_each(|warning| run.warn(format!("{}: {warning}", path.display())));
    }
    Ok(options)
}

/// What a page is told of the device and the colour scheme.
pub fn emulation(device: Option<Device>, dark: bool) -> Emulation {
    let machine = device.map(|device| match device {
        Device::Phone => Machine::Phone,
        Device::Tablet => Machine::Tablet,
        Device::Laptop | Device::Desktop => Machine::Computer,
    });
    Emulation { machine, screen: device.map(Device::screen), dark }
}

/// One page that is to be opened, as a job asks for it.
pub struct Visitor<'a> {
    pub address: &'a Address,
    /// What messages call it.
    pub name: &'a str,
    pub page: &'a Page,
    pub geometry: Geometry,
    pub run: &'a Run<'a>,
}

impl Visitor<'_> {
    /// `list` is as [`Request::targets`].
    pub fn capture(&self, list: Option<Vec<String>>) -> Result<Source> {
        let Self { name, page, run, .. } = *self;
        let wanted = Request {
            full_page: page.full_page,
            look_at: page.look_at.clone(),
            targets: list,
            ..self.request()?
        };
        let (collected, visit) =
            self.visit(|options| browser::capture(self.address, &page.steps, &wanted, options))?;
        if let Some(waited) = collected.moving_after {
            run.warn(format!(
                "{name}: was still moving after {:.0} s, so another run may catch it differently; if it does come to rest, give a longer \0[timeout_s], or else \0[hide] what moves",
                waited.as_secs_f64()
            ));
        }
        if let Some(height) = collected.cut_at {
            run.warn(format!(
                "{name}: keeps growing as it is scrolled, and was cut at {height:.0} CSS pixels"
            ));
        }
        let document = Document {
            contents: collected.contents,
            page_height: collected.page_height,
            screen_height: (f64::from(wanted.viewport[1]) * wanted.scale).round() as usize,
        };
        Ok(Source {
            content: Content::Still(collected.image.into()),
            marked: Some(self.marked()),
            looked_at: collected.looked_at,
            document: Some(document),
            visit: Some(Visit { full_page: collected.full_page, ..visit }),
        })
    }

    /// Measures every screen of the page, and whatever else the `log` asks for.
    pub fn sweep(&self, log: Log, stays_on_origin: bool) -> Result<(Inventory, Scale, Visit)> {
        let wanted = self.request()?;
        let (swept, visit) = self.visit(|options| {
            let browsers = Some(self.run.browsers.clone());
            let options = Options { stays_on_origin, browsers, ..options.clone() };
            browser::sweep(self.address, &self.page.steps, &wanted, &options, log)
        })?;
        if self.page.zoom.is_some() && swept.inventory.scale < SHRUNK * wanted.scale {
            self.run.warn(format!(
                "{}: is wider than the window and is shrunk to fit, which undoes \0[zoom]; give it a viewport meta tag with width=device-width and initial-scale=1",
                self.name
            ));
        }
        if swept.is_cut {
            self.run.warn(format!("{}: {}", self.name, Swept::CUT));
        }
        Ok((swept.inventory, self.marked(), visit))
    }

    /// The first `most_bytes` of the file at the address, which need not be a page.
    pub fn fetch(&self, most_bytes: u64) -> Result<Vec<u8>> {
        let options = browser_options(self.page, None, self.run)?;
        let options = Options { browsers: Some(self.run.browsers.clone()), ..options };
        Ok(browser::fetch(self.address, most_bytes, &options)?)
    }

    /// For a picture of the window alone. A browser zooms by giving the window fewer CSS pixels, each of them larger.
    fn request(&self) -> Result<Request> {
        let zoom = self.page.zoom()? / 100.0;
        let zoomed = |side: u32| ((f64::from(side) / zoom).round() as u32).max(side.min(1));
        Ok(Request {
            viewport: self.page.viewport(self.geometry).map(zoomed),
            scale: self.geometry.page_scale() * zoom,
            full_page: false,
            look_at: Vec::new(),
            targets: None,
            max_pixels: MAX_PIXELS as u64,
            max_side: MAX_SIDE as u64,
        })
    }

    /// The screen's scale, which no zoom changes.
    fn marked(&self) -> Scale {
        Scale { factor: self.geometry.page_scale(), source: "as captured" }
    }

    fn visit<T>(
        &self,
        work: impl FnOnce(&Options) -> Result<Captured<T>, BrowserError>,
    ) -> Result<(T, Visit)> {
        let Self { address, name, page, geometry, run } = *self;
        let mut steps = page.steps.clone();
        for step in &mut steps {
            match step {
                Step::ScrollBy(pixels) => check("the pixels to scroll", *pixels, -1e7..=1e7)?,
                Step::Fill { text, .. } => *text = Secret::default(),
                _ => {}
            }
        }
        let captured = work(&browser_options(page, geometry.display, run)?).map_err(|error| {
            match error.address.filter(|at| *at != address.to_string()) {
                Some(elsewhere) => anyhow!("{name}: led to {elsewhere}: {}", error.cause),
                None => anyhow!("{name}: {}", error.cause),
            }
        })?;
        captured.warnings.iter().for_each(|warning| run.warn(format!("{name}: {warning}")));
        let now = captured.address;
        match (captured.has_moved, captured.steps_led_there) {
            (true, false) => run.warn(format!("{name}: led to {now}, and that is what is shown")),
            (true, true) => run.note(format!("{name}: ended at {now}")),
            (false, _) => {}
        }
        let (viewport, dark, storage_state) =
            (page.viewport(geometry), page.dark, page.storage_state.is_some());
        Ok((
            captured.collected,
            Visit {
                address: now,
                viewport,
                zoom: page.zoom()?,
                full_page: true,
                dark,
                storage_state,
                steps,
            },
        ))
    }
}
