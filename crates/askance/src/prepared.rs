//! A picture that is ready for any gaze.

use askance_model::Plan;
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::settings::check;
use askance_model::units::{Rect, Size};

use crate::oversize::Oversize;
use crate::renderer::Device;
use crate::{Error, Picture, Sample, Settings, nearest};

/// About eight hours of fixations.
const MOST_GAZES: f64 = 100_000.0;

enum Engine {
    Cpu(askance_cpu::Engine),
    Gpu(Box<askance_gpu::Engine>),
    Oversize(Oversize),
}

/// A picture and settings, made by [`Renderer::prepare`](crate::Renderer::prepare).
///
/// A gaze is `[x, y]` in the picture's pixels from its top-left corner, so the first pixel's centre
/// is `[0.5, 0.5]`. It may lie outside the picture, by up to a million pixels.
pub struct Prepared<S: Sample> {
    engine: Engine,
    settings: Settings,
    size: Size,
    opaque: Vec<[S; 4]>,
}

impl<S: Sample> Prepared<S> {
    pub(crate) fn new(
        device: &Device,
        picture: &Picture<S>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let size = picture.size;
        let plan = Plan::new(settings, size)?;
        let engine = match device {
            Device::Cpu(cpu) => Engine::Cpu(askance_cpu::Engine::new(*cpu, plan, size)),
            Device::Gpu { gpu, .. } if size.width.max(size.height) > gpu.max_side() => {
                Engine::Oversize(Oversize { gpu: gpu.clone(), plan })
            }
            Device::Gpu { gpu, .. } => {
                let engine = askance_gpu::Engine::new(gpu.clone(), plan, size, S::DEPTH);
                Engine::Gpu(Box::new(engine.map_err(Error::gpu)?))
            }
        };
        let opaque = bytemuck::zeroed_vec(size.area());
        let mut prepared = Self { engine, settings: settings.clone(), size, opaque };
        prepared.update(picture)?;
        Ok(prepared)
    }

    /// Takes a new picture of the same size, such as a video's next frame, reusing all memory.
    pub fn update(&mut self, picture: &Picture<S>) -> Result<(), Error> {
        if picture.size != self.size {
            let (new, old) = (picture.size, self.size);
            return Err(Error::Picture(format!(
                "the new picture is {}x{}, but the prepared one is {}x{}; prepare it afresh",
                new.width, new.height, old.width, old.height
            )));
        }
        picture.flatten(self.settings.background, &mut self.opaque);
        let frame = frame(self.size, &self.opaque);
        match &mut self.engine {
            Engine::Cpu(engine) => engine.prepare(frame),
            Engine::Gpu(engine) => {
                engine.upload(frame, [0, 0]).and_then(|()| engine.prepare()).map_err(Error::gpu)?;
            }
            Engine::Oversize(_) => {}
        }
        Ok(())
    }

    /// What is seen with the eye on `gaze`: opaque sRGB as RGBA, the size of the picture.
    pub fn render(&mut self, gaze: [f64; 2]) -> Result<Vec<S>, Error> {
        let mut rgba = bytemuck::zeroed_vec(4 * self.size.area());
        self.render_into(gaze, &mut rgba)?;
        Ok(rgba)
    }

    /// What several fixations make out together: each place as it is seen from the gaze nearest
    /// to it. Takes one rendering for each gaze, and 1 to 100,000 of them.
    pub fn render_nearest(&mut self, gazes: &[[f64; 2]]) -> Result<Vec<S>, Error> {
        check("the number of gazes", gazes.len() as f64, 1.0..=MOST_GAZES)?;
        let eyes = gazes.iter().map(|&gaze| Eye::new(self.settings.viewing, self.size, gaze));
        let eyes: Vec<_> = eyes.collect::<Result<_, _>>()?;
        let mut whole = self.render(gazes[0])?;
        if gazes.len() > 1 {
            let mut one = whole.clone();
            let shares = gazes.iter().zip(nearest::runs(&eyes, self.size)).skip(1);
            for (&gaze, runs) in shares.filter(|(_, runs)| !runs.is_empty()) {
                self.render_into(gaze, &mut one)?;
                for samples in runs.into_iter().map(|run| 4 * run.start..4 * run.end) {
                    whole[samples.clone()].copy_from_slice(&one[samples]);
                }
            }
        }
        Ok(whole)
    }

    /// As [`render`](Self::render), into a buffer of four samples a pixel. Allocates no picture
    /// memory, unless the picture is past the GPU's texture limit and is rendered in pieces.
    pub fn render_into(&mut self, gaze: [f64; 2], rgba: &mut [S]) -> Result<(), Error> {
        if rgba.len() != 4 * self.size.area() {
            return Err(Error::Picture(format!(
                "the output buffer holds {} samples, but needs {}: four for each pixel",
                rgba.len(),
                4 * self.size.area()
            )));
        }
        let eye = Eye::new(self.settings.viewing, self.size, gaze)?;
        let (frame, output) = (frame(self.size, &self.opaque), bytemuck::cast_slice_mut(rgba));
        match &mut self.engine {
            Engine::Cpu(engine) => {
                engine.render(frame, eye, output);
                Ok(())
            }
            Engine::Gpu(engine) => engine
                .render(eye)
                .and_then(|()| engine.download(Rect::of(self.size), output, frame.row_bytes())),
            Engine::Oversize(pieces) => pieces.render(frame, eye, output),
        }
        .map_err(Error::gpu)
    }
}

fn frame<S: Sample>(size: Size, pixels: &[[S; 4]]) -> Frame<'_> {
    Frame { size, depth: S::DEPTH, bytes: bytemuck::cast_slice(pixels) }
}
