//! The engine and the judge, for `package/index.js`, which documents them. Options and results cross as JSON.

#![cfg(target_family = "wasm")]

mod offered;
mod spelling;

use askance::jobs::{Check, Control, Image, Samples, Simulation};
use askance::options::{self, Field, Request};
use askance::{Backend, Layout, Picture};
use wasm_bindgen::prelude::*;

use self::spelling::SPELLING;

fn request<T: Request>(fields: &[Field], json: &str) -> Result<T, JsError> {
    Ok(options::read(fields, serde_json::from_str(json)?, SPELLING)?)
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
        let simulation: Simulation = request(&offered::for_rendering(), options)?;
        let settings = simulation.settings_for_pixels(SPELLING)?;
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

/// Gives the findings as `askance check --json` does, and any warnings.
#[wasm_bindgen]
pub fn check(rgba: Vec<u8>, width: usize, height: usize, options: &str) -> Result<String, JsError> {
    let job: Check = request(&offered::for_checking(), options)?;
    let image = Image::new(Samples::U8(rgba), width, height, Layout::Rgba);
    let checked = job.run_on("image", image, &Control::default().with_spelling(SPELLING))?;
    Ok(serde_json::to_string(&(checked.findings.first(), checked.report.warnings))?)
}
