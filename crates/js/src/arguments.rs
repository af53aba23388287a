//! Reading what JavaScript hands over. The module for files includes this file.

use askance::jobs::{Control, Image, Samples, Simulation};
use askance::options::{self, Field, Request};
use askance::{Layout, Settings};
use wasm_bindgen::JsError;

use crate::offered;
use crate::spelling::SPELLING;

pub fn request<T: Request>(fields: &[Field], json: &str) -> Result<T, JsError> {
    Ok(options::read(fields, serde_json::from_str(json)?, SPELLING)?)
}

/// The options of rendering, and the settings that they come to.
pub fn simulation(json: &str) -> Result<(Simulation, Settings), JsError> {
    let simulation: Simulation = request(&offered::for_rendering(), json)?;
    let settings = simulation.settings_for_pixels(SPELLING)?;
    Ok((simulation, settings))
}

pub fn image(rgba: Vec<u8>, width: usize, height: usize) -> Image {
    Image::new(Samples::U8(rgba), width, height, Layout::Rgba)
}

pub fn control() -> Control {
    Control::default().with_spelling(SPELLING)
}
