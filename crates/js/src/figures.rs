//! The model's layers and cells, for `package/figures.js`.

use askance::figures::layers::{LEVEL_COUNT, Layer};
use askance::figures::outlines;
use askance::model::{self, BAND_COUNT, Degrees, Eye, Rings, Size};
use askance::{Backend, Layout, Picture, Renderer};
use image::RgbaImage;
use wasm_bindgen::prelude::*;

use crate::arguments::simulation;

/// RGBA with its width, and what it shows.
#[wasm_bindgen(getter_with_clone)]
pub struct Figure {
    pub rgba: Vec<u8>,
    pub width: u32,
    pub title: String,
}

impl Figure {
    pub fn of(made: anyhow::Result<RgbaImage>) -> Result<Self, JsError> {
        let image = made.map_err(|error| JsError::new(&format!("{error:#}")))?;
        Ok(Self { width: image.width(), rgba: image.into_raw(), title: String::new() })
    }
}

/// It is rendered on the CPU, since a page cannot wait for the GPU.
#[wasm_bindgen]
pub fn layer(
    rgba: Vec<u8>,
    width: u32,
    height: u32,
    is_band: bool,
    number: f64,
    options: &str,
) -> Result<Figure, JsError> {
    let (name, count) = if is_band { ("band", BAND_COUNT) } else { ("level", LEVEL_COUNT) };
    model::check(name, number, 0.0..=(count - 1) as f64)?;
    let layer = if is_band { Layer::Band(number as usize) } else { Layer::Level(number as usize) };
    Picture::new(&rgba, width as usize, height as usize, Layout::Rgba)?;
    let image = RgbaImage::from_raw(width, height, rgba).unwrap_or_default().into();
    let made = layer.render(&Renderer::new(Backend::Cpu)?, &image, &simulation(options)?.1);
    Ok(Figure { title: layer.to_string(), ..Figure::of(made)? })
}

#[wasm_bindgen]
pub fn cells(
    width: usize,
    height: usize,
    x: f64,
    y: f64,
    options: &str,
) -> Result<String, JsError> {
    model::check("the longer side", width.max(height) as f64, 1.0..=askance::MAX_SIDE as f64)?;
    let (settings, size) = (simulation(options)?.1, Size::new(width, height));
    let rings = Rings { a: Degrees(settings.cmf_a_deg), step: settings.sector_step };
    let eye = Eye::new(settings.viewing, size, [x, y])?;
    Ok(serde_json::to_string(&outlines::cells(settings.grid, rings, &eye, size))?)
}
