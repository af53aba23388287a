//! The engine and the judge, for `package/index.js`, which documents them. Options and results cross as JSON.

#![cfg(target_family = "wasm")]

use askance::jobs::{Check, Device, Geometry, Image, Place, Samples};
use askance::{Backend, Layout, Mode, Observer, Picture, Settings, Viewing};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    mode: Option<Mode>,
    ppd: Option<f64>,
    scale: Option<f64>,
    device: Option<Device>,
    observer: Option<String>,
    seed: Option<u64>,
    fovea_deg: Option<f64>,
}

impl Options {
    fn parse(json: &str) -> Result<(Settings, Geometry), JsError> {
        let options: Self = serde_json::from_str(json)
            .map_err(|cause| JsError::new(&format!("the options cannot be used: {cause}")))?;
        let (mut settings, mut geometry) = (Settings::default(), Geometry::default());
        settings.mode = options.mode.unwrap_or(settings.mode);
        settings.seed = options.seed.unwrap_or(settings.seed);
        settings.fovea_deg = options.fovea_deg.unwrap_or(settings.fovea_deg);
        settings.observer =
            options.observer.map_or(Ok(Observer::default()), |name| name.parse())?;
        (geometry.viewing, geometry.scale, geometry.display) =
            (options.ppd.map(Viewing::Ppd), options.scale, options.device);
        Ok((settings, geometry))
    }
}

#[wasm_bindgen]
pub struct Renderer(askance::Renderer);

#[wasm_bindgen]
pub struct Prepared(askance::Prepared<u8>);

#[wasm_bindgen]
impl Renderer {
    pub async fn open(backend: String) -> Result<Renderer, JsError> {
        Ok(Self(askance::Renderer::new_async(backend.parse()?).await?))
    }

    pub fn prepare(
        &self,
        rgba: &[u8],
        width: usize,
        height: usize,
        options: &str,
    ) -> Result<Prepared, JsError> {
        let (settings, geometry) = Options::parse(options)?;
        let settings = geometry.resolve(&settings, None, None)?.settings;
        Ok(Prepared(self.0.prepare(&Picture::new(rgba, width, height, Layout::Rgba)?, &settings)?))
    }
}

#[wasm_bindgen]
impl Prepared {
    pub fn is_on_gpu(&self) -> bool {
        self.0.backend() == Backend::Gpu
    }

    pub fn update(&mut self, rgba: &[u8], width: usize, height: usize) -> Result<(), JsError> {
        Ok(self.0.update(&Picture::new(rgba, width, height, Layout::Rgba)?)?)
    }

    pub async fn render(&mut self, x: f64, y: f64) -> Result<Vec<u8>, JsError> {
        Ok(self.0.render_async([x, y]).await?)
    }
}

/// `gazes` has x and y in turn. Gives the findings as `askance check --json` does, and any warnings.
#[wasm_bindgen]
pub fn check(
    rgba: Vec<u8>,
    width: usize,
    height: usize,
    options: &str,
    gazes: &[f64],
    targets: Vec<String>,
    rules: Vec<String>,
) -> Result<String, JsError> {
    let mut job = Check::default();
    (job.settings, job.geometry) = Options::parse(options)?;
    job.gazes = gazes.as_chunks().0.iter().map(|gaze: &[f64; 2]| gaze.map(Place::Pixels)).collect();
    (job.targets, job.rules) = (targets, rules);
    let checked =
        job.findings_on("image", Image::new(Samples::U8(rgba), width, height, Layout::Rgba))?;
    Ok(serde_json::to_string(&(checked.findings.first(), checked.report.warnings))?)
}
