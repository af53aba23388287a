//! Loading within the library's limits, and rendering at a picture's own depth.

use std::path::Path;

use anyhow::{Context, Result};
use askance::{Layout, MAX_PIXELS, MAX_SIDE, Picture, Renderer, Sample, Settings};
use askance_media::{Limits, Loaded};
use image::{DynamicImage, ImageBuffer};

pub fn load(path: &Path) -> Result<Loaded> {
    Ok(askance_media::load(path, Limits { pixels: MAX_PIXELS, side: MAX_SIDE })?)
}

/// RGBA with the depth of `image`, which is as [`load`] gives it.
pub fn render(
    renderer: &Renderer,
    image: &DynamicImage,
    settings: &Settings,
    gaze: [f64; 2],
) -> Result<DynamicImage> {
    let (width, height) = (image.width(), image.height());
    let layout = if image.color().has_alpha() { Layout::Rgba } else { Layout::Rgb };
    let job = Job { renderer, settings, gaze, size: [width as usize, height as usize], layout };
    let seen = match image.as_flat_samples_u16() {
        Some(deep) => ImageBuffer::from_raw(width, height, job.run(deep.samples)?)
            .map(DynamicImage::ImageRgba16),
        None => ImageBuffer::from_raw(width, height, job.run(image.as_bytes())?)
            .map(DynamicImage::ImageRgba8),
    };
    seen.context("the output does not have the picture's size")
}

struct Job<'a> {
    renderer: &'a Renderer,
    settings: &'a Settings,
    gaze: [f64; 2],
    size: [usize; 2],
    layout: Layout,
}

impl Job<'_> {
    fn run<S: Sample>(&self, samples: &[S]) -> Result<Vec<S>, askance::Error> {
        let picture = Picture::new(samples, self.size[0], self.size[1], self.layout)?;
        self.renderer.prepare(&picture, self.settings)?.render(self.gaze)
    }
}
