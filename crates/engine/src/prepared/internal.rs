//! What askance's own crates need of a prepared picture. None of it is a stable interface.

use askance_gpu::wgpu::TextureView;
use askance_model::frame::Snapshot;
use askance_model::plan::WINDOW_BLOCK;
use askance_model::settings::check;
use askance_model::units::Rect;

use super::{Prepared, output};
use crate::cutting::Part;
use crate::executor::Executor;
use crate::nearest::Share;
use crate::{Backend, Error, Region, Sample, check_room, nearest};

/// About eight hours of fixations.
const MOST_GAZES: f64 = 100_000.0;

#[doc(hidden)]
impl<S: Sample> Prepared<S> {
    /// As `render_nearest`. Between gazes, `watch` gets the share that is done, and may stop the work.
    pub fn render_nearest_watched<E: From<Error>>(
        &mut self,
        gazes: &[[f64; 2]],
        watch: impl Fn(f64) -> Result<(), E>,
    ) -> Result<Vec<S>, E> {
        check("the number of gazes", gazes.len() as f64, 1.0..=MOST_GAZES).map_err(Error::from)?;
        let eyes: Vec<_> =
            gazes.iter().map(|&gaze| self.foveated(gaze)).collect::<Result<_, _>>()?;
        let (size, mut whole) = (self.size, output(self.size)?);
        let parts = match &self.executor {
            Executor::Pieces(pieces) => pieces.cutting.parts(size).collect(),
            _ if gazes.len() == 1 => {
                return Ok(self.render_into(gazes[0], &mut whole).map(|()| whole)?);
            }
            _ => vec![Part::whole(size)],
        };
        let (shares, mut seen) =
            (nearest::runs(&eyes, &self.settings.observer.field(), size), Vec::new());
        // Each piece is prepared once, for all the gazes that have a share in it.
        for (part_index, &part) in parts.iter().enumerate() {
            for (index, runs) in shares.iter().enumerate() {
                let share = Share { piece: part.piece, runs };
                let runs = || {
                    runs.iter().map(|run| run.cut_to(part.kept)).filter(|run| run.size().area() > 0)
                };
                let Some(rect) = runs().reduce(Rect::joined) else { continue };
                watch(
                    (part_index as f64 + index as f64 / gazes.len() as f64) / parts.len() as f64,
                )?;
                // Whole blocks are rendered with no copy.
                let rect = rect.in_blocks(WINDOW_BLOCK, size).cut_to(part.piece);
                check_room(
                    rect.size().area().saturating_sub(seen.capacity() / 4)
                        * S::DEPTH.bytes_per_pixel(),
                )?;
                let length = 4 * rect.size().area();
                seen.resize(length.max(seen.len()), S::zeroed());
                self.render_rect(gazes[index], Some(share), rect, &mut seen[..length])?;
                for run in runs() {
                    let (from, count) = (
                        (run.top - rect.top) * rect.size().width + run.left - rect.left,
                        4 * run.size().width,
                    );
                    let output = &mut whole[4 * (run.top * size.width + run.left)..][..count];
                    part.lay([run.left, run.top], &seen[4 * from..][..count], output);
                }
            }
        }
        Ok(whole)
    }

    /// As `render`, without blocking, which is how a web page reads from a GPU.
    pub async fn render_async(&mut self, gaze: [f64; 2]) -> Result<Vec<S>, Error> {
        let (eye, mut rgba) = (self.eye(gaze)?, output(self.size)?);
        self.drawn_over = None;
        let (picture, whole) = ((self.observed.frame(), self.settings.seed), Rect::of(self.size));
        self.executor.draw(picture, eye, None, whole, &mut rgba).await.map_err(Error::gpu)?;
        Ok(rgba)
    }

    /// As `render_into`, for an `rgba` that nothing else writes to. If the gaze is that of the last call, only
    /// what has changed since is rendered, and the rest may be off by an 8-bit step. Gives the part that was written.
    pub fn render_over(&mut self, gaze: [f64; 2], rgba: &mut [S]) -> Result<Rect, Error> {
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
        Ok(part)
    }

    /// With `auto`, a picture that the renderer's GPU cannot take is on the CPU.
    pub fn backend(&self) -> Backend {
        self.executor.backend()
    }

    /// Where the output lies, if it is whole on a GPU.
    pub fn texture(&self) -> Option<&TextureView> {
        if let Executor::Gpu(engine) = &self.executor { Some(engine.output()) } else { None }
    }

    /// Submits the rendering of `gaze` into [`texture`](Self::texture), and does not wait for it.
    pub fn render_texture(&mut self, gaze: [f64; 2]) -> Result<(), Error> {
        let (eye, whole) = (self.eye(gaze)?, Rect::of(self.size));
        self.gpu_engine()?.render(eye, whole).map_err(Error::gpu)
    }

    /// Renders `gaze` into the texture, waits, and gives the milliseconds taken.
    pub fn time_texture(&mut self, gaze: [f64; 2], with_prepare: bool) -> Result<f64, Error> {
        let eye = self.eye(gaze)?;
        Ok(self.gpu_engine()?.timed(eye, with_prepare, false).map_err(Error::gpu)?[0].1)
    }

    /// What each stage left of the last rendering.
    pub fn snapshots(&mut self) -> Result<Vec<Snapshot>, Error> {
        match &self.executor {
            Executor::Cpu(engine) => Ok(engine.snapshots()),
            _ => self.gpu_engine()?.snapshots().map_err(Error::gpu),
        }
    }

    fn gpu_engine(&mut self) -> Result<&mut askance_gpu::Engine, Error> {
        match &mut self.executor {
            Executor::Gpu(engine) => Ok(engine),
            _ => Err(Error::Gpu("the picture is not whole on a GPU; render it to memory".into())),
        }
    }
}
