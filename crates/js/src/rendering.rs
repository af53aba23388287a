//! The engine, for `package/rendering.js`.

use askance::{Backend, Layout, Mode, Picture, Region};
use wasm_bindgen::prelude::*;

use crate::arguments::simulation;

#[wasm_bindgen]
pub struct Renderer(askance::Renderer);

#[wasm_bindgen]
pub struct Prepared {
    prepared: askance::Prepared<u8>,
    renderer: askance::Renderer,
}

#[wasm_bindgen]
impl Renderer {
    /// With `fallback`, the CPU stands in for a GPU that is missing or fails, even if one was asked for.
    pub async fn open(backend: String, fallback: bool) -> Result<Renderer, JsError> {
        Ok(Self(match askance::Renderer::new_async(backend.parse()?).await {
            Ok(renderer) if fallback => renderer.with_fallback(),
            Err(_) if fallback => askance::Renderer::new_async(Backend::Auto).await?,
            opened => opened?,
        }))
    }

    pub fn prepare(
        &self,
        rgba: &[u8],
        width: usize,
        height: usize,
        options: &str,
    ) -> Result<Prepared, JsError> {
        let picture = Picture::new(rgba, width, height, Layout::Rgba)?;
        let prepared = self.0.prepare(&picture, &simulation(options)?.1)?;
        Ok(Prepared { prepared, renderer: self.0.clone() })
    }
}

#[wasm_bindgen]
impl Prepared {
    pub fn is_on_gpu(&self) -> bool {
        self.prepared.backend() == Backend::Gpu
    }

    pub fn why_cpu(&self) -> Option<String> {
        self.renderer.why_cpu().map(String::from)
    }

    pub fn take_warning(&self) -> Option<String> {
        self.renderer.take_warning()
    }

    pub fn update(&mut self, rgba: &[u8], width: usize, height: usize) -> Result<(), JsError> {
        Ok(self.prepared.update(&Picture::new(rgba, width, height, Layout::Rgba)?)?)
    }

    /// `earlier` has each remembered fixation's x and y in turn.
    pub async fn render(&mut self, x: f64, y: f64, earlier: Vec<f64>) -> Result<Vec<u8>, JsError> {
        Ok(self.prepared.render_remembering_async([x, y], earlier.as_chunks().0).await?)
    }

    /// Only the rows from `top` up to `bottom`, on the CPU.
    pub fn render_rows(
        &mut self,
        x: f64,
        y: f64,
        top: usize,
        bottom: usize,
    ) -> Result<Vec<u8>, JsError> {
        let rows = Region::new(0, top, self.prepared.whole().width, bottom.saturating_sub(top));
        Ok(self.prepared.render_region([x, y], rows)?)
    }

    /// Gives the `GPUDevice` and the `GPUTexture` that will hold the output, or nothing if it is not on the GPU.
    pub fn render_texture(&mut self, x: f64, y: f64) -> Result<Vec<JsValue>, JsError> {
        let is_rendered = self.prepared.render_texture([x, y])?;
        let handles = || {
            let (device, view) = (self.renderer.wgpu_device()?, self.prepared.texture()?);
            Some(vec![device.as_webgpu()?.into(), view.texture().as_webgpu()?.into()])
        };
        Ok(handles().filter(|_| is_rendered).unwrap_or_default())
    }

    pub fn confirm_texture(&mut self) -> Result<bool, JsError> {
        Ok(self.prepared.confirm_texture()?)
    }
}

/// The compiled `WebAssembly.Module`, for another worker.
#[wasm_bindgen]
pub fn own_module() -> JsValue {
    wasm_bindgen::module()
}

/// Whether a strip of the picture is quicker to render than the whole, under these options.
#[wasm_bindgen]
pub fn renders_in_strips(options: &str) -> Result<bool, JsError> {
    let settings = simulation(options)?.1;
    let is_local = matches!(settings.mode, Mode::Glance | Mode::Bands | Mode::Contrast | Mode::Mip);
    Ok(is_local && settings.observer.magnification().is_none())
}

/// Checks the options, and gives the picture's pixels per degree.
#[wasm_bindgen]
pub fn pixels_per_degree(options: &str) -> Result<f64, JsError> {
    Ok(simulation(options)?.1.viewing.ppd())
}
