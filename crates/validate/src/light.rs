//! Pictures as linear light, on both sides of the renderer.

use askance::{Error, Layout, Picture, Renderer, Settings};
use askance_model::colour::{decode_srgb, encode_srgb};

#[derive(Clone)]
pub struct Light {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[f32; 3]>,
}

impl Light {
    pub fn from_fn(width: usize, height: usize, light: impl Fn(usize, usize) -> [f32; 3]) -> Self {
        let pixels = (0..width * height).map(|index| light(index % width, index / width)).collect();
        Self { width, height, pixels }
    }

    pub fn at(&self, x: usize, y: usize) -> [f32; 3] {
        self.pixels[y * self.width + x]
    }

    /// RGB, in sRGB.
    pub fn samples(&self) -> Vec<f32> {
        self.pixels.as_flattened().iter().map(|&light| encode_srgb(light)).collect()
    }

    /// Renders with float samples, since thresholds lie below one 8-bit step.
    pub fn seen(
        &self,
        renderer: &Renderer,
        settings: &Settings,
        gaze: [f64; 2],
    ) -> Result<Self, Error> {
        let samples = self.samples();
        let picture = Picture::new(&samples, self.width, self.height, Layout::Rgb)?;
        let rgba = renderer.prepare(&picture, settings)?.render(gaze)?;
        let decoded = |&[red, green, blue, _]: &[f32; 4]| [red, green, blue].map(decode_srgb);
        Ok(Self { pixels: rgba.as_chunks().0.iter().map(decoded).collect(), ..*self })
    }
}
