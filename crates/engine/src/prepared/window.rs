//! Rendering frame after frame for a window: over the last output, or into a texture.

use askance_gpu::wgpu::TextureView;
use askance_gpu::{Engine, GpuError};
use askance_model::geometry::Eye;
use askance_model::units::Rect;

use super::Prepared;
use crate::executor::Executor;
use crate::{Backend, Error, Region, RegionExt, Sample};

impl<S: Sample> Prepared<S> {
    /// As [`render_into`](Self::render_into), for an `rgba` that nothing else writes to. On the CPU, if the gaze
    /// is that of the last call, only what has changed since is rendered, and the rest may be off by an 8-bit
    /// step. Gives the region that was written, which may be empty.
    pub fn render_over(&mut self, gaze: [f64; 2], rgba: &mut [S]) -> Result<Region, Error> {
        let (whole, mut part) = (Rect::of(self.size), Rect::of(self.size));
        if self.drawn_over == Some(gaze)
            && rgba.len() == 4 * self.size.area()
            && self.backend() == Backend::Cpu
        {
            let eye = self.eye(gaze)?;
            if let Executor::Cpu(engine) = &mut self.executor {
                part = engine.outdated(self.observed.frame(), eye);
            }
        }
        if part == whole {
            self.render_into(gaze, rgba)?;
        } else if part != Rect::default() {
            let seen = self.render_region(gaze, Region::of(part))?;
            let rows = rgba.chunks_mut(4 * self.size.width).skip(part.top);
            for (row, seen) in rows.zip(seen.chunks(4 * part.size().width)) {
                row[4 * part.left..4 * part.right].copy_from_slice(seen);
            }
        }
        self.drawn_over = Some(gaze);
        Ok(Region::of(part))
    }

    /// The texture that [`render_texture`](Self::render_texture) writes, which holds sRGB values. There is one
    /// only while the picture is whole on a GPU.
    pub fn texture(&self) -> Option<&TextureView> {
        if let Executor::Gpu(engine) = &self.executor { Some(engine.output()) } else { None }
    }

    /// Submits the rendering of `gaze` into the [`texture`](Self::texture), and does not wait for it. Gives false
    /// if there is no texture, as when the CPU has just taken over; render to memory then.
    pub fn render_texture(&mut self, gaze: [f64; 2]) -> Result<bool, Error> {
        let whole = Rect::of(self.size);
        Ok(self.on_gpu(gaze, |engine, eye| engine.render(eye, whole))?.is_some())
    }

    /// Whether the [`texture`](Self::texture) was rendered, which a browser tells only once the GPU's work is done.
    /// Elsewhere this waits for that work. If it gives false, render to memory.
    pub fn confirm_texture(&mut self) -> Result<bool, Error> {
        let Executor::Gpu(engine) = &self.executor else { return Ok(false) };
        let Err(failure) = engine.wait() else { return Ok(true) };
        self.move_to_cpu(failure.into()).map(|()| false)
    }

    /// As [`render_texture`](Self::render_texture), but waits, and gives the milliseconds that the GPU took, or
    /// None if there is no texture. With `with_prepare`, the picture is prepared again within that time.
    pub fn time_texture(
        &mut self,
        gaze: [f64; 2],
        with_prepare: bool,
    ) -> Result<Option<f64>, Error> {
        self.on_gpu(gaze, |engine, eye| Ok(engine.timed(eye, with_prepare, false)?[0].1))
    }

    fn on_gpu<T>(
        &mut self,
        gaze: [f64; 2],
        work: impl Fn(&mut Engine, Eye) -> Result<T, GpuError>,
    ) -> Result<Option<T>, Error> {
        let outcome = self.eye(gaze).and_then(|eye| match &mut self.executor {
            Executor::Gpu(engine) => Ok(Some(work(engine, eye)?)),
            _ => Ok(None),
        });
        outcome.or_else(|error| self.move_to_cpu(error).map(|()| None))
    }
}
