//! Running a plan's passes.

use std::ops::Range;
use std::sync::Arc;

use askance_model::frame::{Depth, Frame, Snapshot};
use askance_model::geometry::Eye;
use askance_model::plan::{Method, Plan};
use askance_model::units::{PixelsPerDegree, Rect, Size};

use crate::device::Gpu;
use crate::error::{GpuError, USE_THE_CPU};
use crate::graph::{Graph, SLOT_BYTES, SLOTS, corners};
use crate::kept::Kept;
use crate::pass::Pass;
use crate::stage::Area;
use crate::transfer::{self, Staging, Upload};
use crate::uniform::View;
use crate::{bands, mip, sectors, waves, window};

/// A plan with all the textures that it needs for pictures of one size and depth.
pub struct Engine {
    gpu: Arc<Gpu>,
    plan: Plan,
    size: Size,
    depth: Depth,
    /// See [`Graph::stretch`].
    stretch: f64,
    source: wgpu::TextureView,
    output: wgpu::TextureView,
    uniforms: wgpu::Buffer,
    passes: Vec<Pass>,
    copy: Pass,
    first_of_render: usize,
    kept: Vec<Kept>,
    /// None until a picture is prepared.
    seed: Option<u32>,
    /// Each pass's pixels under the current gaze.
    areas: Vec<Rect>,
    /// The number of the last rendering. `stale_from` is the next if that left all of level 1 up to date, and otherwise 0.
    frame: u32,
    stale_from: u32,
    /// Made when first needed: a caller that shares the output needs no download.
    upload: Option<Upload>,
    download: Option<Staging>,
}

impl Engine {
    /// Neither side of `size` may exceed [`Gpu::max_side`].
    pub fn new(gpu: Arc<Gpu>, plan: Plan, size: Size, depth: Depth) -> Result<Self, GpuError> {
        Self::for_piece(gpu, plan, size, size, depth)
    }

    /// For any piece of `size` of a larger `picture`.
    pub fn for_piece(
        gpu: Arc<Gpu>,
        plan: Plan,
        size: Size,
        picture: Size,
        depth: Depth,
    ) -> Result<Self, GpuError> {
        if !gpu.supports(depth) {
            let cause = "the GPU cannot filter 32-bit floats, which 16-bit and float pictures need";
            return Err(GpuError::new(cause, USE_THE_CPU));
        }
        let stretch = match &plan.method {
            Method::Bands(plan) => window::stretch(
                &Eye::new(plan.viewing, picture, [0.0; 2]).map_err(GpuError::failed)?,
                picture,
            ),
            _ => f64::INFINITY,
        };
        let (Graph { source, output, uniforms, passes, first_of_render, kept, .. }, copy) = gpu
            .checked(|| {
                let mut graph = Graph::new(&gpu, size, depth);
                graph.stretch = stretch;
                match &plan.method {
                    Method::Mip(plan) => mip::build(&mut graph, plan),
                    Method::Sectors(plan) => sectors::build(&mut graph, plan),
                    Method::Bands(plan) => bands::build(&mut graph, plan),
                }
                let (preparing, rendering) = graph.passes.split_at_mut(graph.first_of_render);
                [preparing, rendering].into_iter().for_each(waves::sort);
                let copy = graph.copy();
                Ok((graph, copy))
            })?;
        let whole = |pass: &Pass| {
            if let Area::Whole(size) = pass.area { Rect::of(size) } else { Rect::default() }
        };
        let areas = passes.iter().map(whole).collect();
        Ok(Self {
            gpu,
            plan,
            size,
            depth,
            stretch,
            source,
            output,
            uniforms,
            passes,
            copy,
            first_of_render,
            kept,
            seed: None,
            areas,
            frame: 0,
            stale_from: 0,
            upload: None,
            download: None,
        })
    }

    /// The texture that [`Self::render`] writes: sRGB values in `Rgba8Unorm` or `Rgba32Float`.
    pub fn output(&self) -> &wgpu::TextureView {
        &self.output
    }

    /// Copies the engine's size of `picture`, from `origin` on, to the source.
    pub fn upload(&mut self, picture: Frame, origin: [usize; 2]) -> Result<(), GpuError> {
        self.write(picture, origin, 0..self.size.height)
    }

    /// Copies at least these `parts` of a `picture` of the engine's size. The source keeps its other pixels. As after
    /// [`upload`](Self::upload), it must then be prepared again.
    pub fn upload_parts(&mut self, picture: Frame, parts: &[Rect]) -> Result<(), GpuError> {
        let bytes = parts.iter().map(|part| part.size().area()).sum::<usize>()
            * self.depth.bytes_per_pixel();
        if bytes > transfer::MOST_QUEUED_BYTES || self.depth == Depth::U16 {
            let all = parts.iter().copied().fold(Rect::default(), Rect::joined);
            return self.write(picture, [0, 0], all.top..all.bottom);
        }
        self.gpu.checked(|| {
            parts
                .iter()
                .for_each(|&part| transfer::queue(&self.gpu, picture, part, self.source.texture()));
            Ok(())
        })
    }

    fn write(
        &mut self,
        picture: Frame,
        origin: [usize; 2],
        rows: Range<usize>,
    ) -> Result<(), GpuError> {
        let (gpu, source) = (&self.gpu, self.source.texture());
        gpu.checked(|| {
            let upload = self.upload.get_or_insert_with(|| Upload::new(gpu, source));
            upload.write(gpu, picture, origin, rows, source)
        })
    }

    /// Submits the work that does not depend on the gaze.
    pub fn prepare(&mut self, seed: u64) -> Result<(), GpuError> {
        let seed = askance_model::noise::short_seed(seed);
        if self.seed.replace(seed) != Some(seed) {
            // Preparing reads the seed and the picture's size from the view, so any eye will do.
            let eye = Eye {
                gaze: [0.0; 2],
                ppd: PixelsPerDegree(1.0),
                position: None,
                origin: [0; 2],
                spot: [0.0; 2],
                magnifier: None,
            };
            self.aim(eye, Rect::of(self.size))?;
        }
        self.stale_from = 0;
        self.submit(0..self.first_of_render)
    }

    /// Submits the work for one gaze, and does not wait for it. Only `region` of the output is made.
    pub fn render(&mut self, eye: Eye, region: Rect) -> Result<(), GpuError> {
        self.aim(eye, self.plan.area_for(region, self.size))?;
        self.submit(self.first_of_render..self.passes.len())
    }

    /// As [`Gpu::wait`].
    pub fn wait(&self) -> Result<(), GpuError> {
        self.gpu.wait()
    }

    /// Waits for the output and copies `part` of it to `rows`, which are `row_bytes` apart.
    pub async fn download(
        &mut self,
        part: Rect,
        rows: &mut [u8],
        row_bytes: usize,
    ) -> Result<(), GpuError> {
        let (gpu, output) = (&self.gpu, self.output.texture());
        let create = || Staging::for_reading(gpu, output);
        let download = gpu.checked(|| Ok(self.download.get_or_insert_with(create)))?;
        download.read(gpu, output, self.depth, part, rows, row_bytes).await
    }

    /// What each stage left of the last picture and gaze, in the order of running. Blocks.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>, GpuError> {
        self.gpu.checked(|| self.kept.iter().map(|kept| kept.read(&self.gpu, self.size)).collect())
    }

    fn aim(&mut self, eye: Eye, output: Rect) -> Result<(), GpuError> {
        if window::stretch(&eye, self.size) > self.stretch {
            return Err(GpuError::failed(
                "the eye is not opposite the picture that was planned for",
            ));
        }
        let fine_window = match &self.plan.method {
            Method::Bands(plan) => plan.fine_window(&eye, self.size),
            _ => Rect::default(),
        };
        let single =
            |vector: Option<[f64; 3]>| vector.unwrap_or_default().map(|value| value as f32);
        // A part's blocks do not line up with the squares that changes are noted in.
        let is_whole = output == Rect::of(self.size);
        self.frame = self.frame.wrapping_add(1);
        let stale_from = if is_whole && self.frame > 0 { self.stale_from } else { 0 };
        self.stale_from = if is_whole { self.frame.wrapping_add(1) } else { 0 };
        let view = View {
            stale_from,
            frame: self.frame,
            position: single(eye.position),
            degrees_per_pixel: (1.0 / eye.ppd.0) as f32,
            sight: single(eye.line_of_sight()),
            fovea: self.plan.fovea.0 as f32,
            fine_window: corners(fine_window),
            gaze: eye.gaze.map(|value| value as f32),
            origin: eye.origin.map(|value| value as f32),
            size: [self.size.width as f32, self.size.height as f32],
            seed: self.seed.unwrap_or_default(),
        };
        let mut slots = [[0; SLOT_BYTES]; SLOTS];
        slots[0][..size_of::<View>()].copy_from_slice(bytemuck::bytes_of(&view));
        let mut used = 1;
        let needed = |level| match &self.plan.method {
            Method::Bands(plan) => plan.base_for(output, level, self.size),
            _ => output.at_level(level),
        };
        let round = |window: Rect, level: usize, margin: usize| {
            window.grown(margin << level, self.size).at_level(level).cut_to(needed(level))
        };
        for (pass, area) in self.passes.iter().zip(&mut self.areas) {
            *area = match pass.area {
                Area::Whole(_) => continue,
                Area::Output => output,
                Area::Needed(level) => needed(level),
                Area::Near { radius, level } => round(eye.window(radius, self.size), level, 1),
                Area::Fine { level, margin } => round(fine_window, level, margin),
            };
            if let Some(slot) = pass.slot {
                slots[slot][..16].copy_from_slice(bytemuck::bytes_of(&corners(*area)));
                used = slot + 1;
            }
        }
        self.gpu.checked(|| {
            self.gpu.queue.write_buffer(&self.uniforms, 0, slots[..used].as_flattened());
            Ok(())
        })
    }

    /// Renders a gaze, first preparing the source again if `with_prepare`, and gives the
    /// milliseconds that it takes, by the GPU's [clock](Gpu::has_own_clock): in all, or for each pass. The passes then
    /// run apart, so their sum is somewhat more than the whole.
    pub fn timed(
        &mut self,
        eye: Eye,
        with_prepare: bool,
        by_pass: bool,
    ) -> Result<Vec<(&'static str, f64)>, GpuError> {
        if with_prepare {
            self.stale_from = 0;
        }
        self.aim(eye, Rect::of(self.size))?;
        let all = if with_prepare { 0 } else { self.first_of_render }..self.passes.len();
        let spans: Vec<_> =
            if by_pass { all.map(|pass| pass..pass + 1).collect() } else { vec![all] };
        let times =
            self.gpu.laps(spans.len(), |lap, pass| self.encode(spans[lap].clone(), pass))?;
        Ok(spans.iter().map(|span| self.passes[span.start].name).zip(times).collect())
    }

    /// The milliseconds of one pass that copies the source to the output: the floor of any mode.
    pub fn timed_copy(&self) -> Result<f64, GpuError> {
        Ok(self.gpu.laps(1, |_, mut pass| self.copy.encode(Rect::of(self.size), &mut pass))?[0])
    }

    fn submit(&self, passes: Range<usize>) -> Result<(), GpuError> {
        self.gpu.checked(|| {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            self.encode(passes, encoder.begin_compute_pass(&Default::default()));
            self.gpu.queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    fn encode(&self, passes: Range<usize>, mut compute: wgpu::ComputePass) {
        let mut areas = self.areas[passes.clone()].iter();
        let seam = self.first_of_render.clamp(passes.start, passes.end);
        let steps = [&self.passes[passes.start..seam], &self.passes[seam..passes.end]];
        for wave in steps.iter().flat_map(|step| step.chunk_by(|pass, next| pass.wave == next.wave))
        {
            if wave.len() > 1 {
                waves::begin(wave, &mut compute);
            }
            wave.iter().zip(&mut areas).for_each(|(pass, area)| pass.encode(*area, &mut compute));
        }
    }
}

#[cfg(test)]
mod tests {
    use askance_model::settings::{Mode, Settings};

    use super::*;
    use crate::wait_for;

    #[test]
    fn uploading_rows_changes_those_rows_alone() {
        let (gpu, size) = (Arc::new(wait_for(Gpu::open(true)).unwrap()), Size::new(9, 12));
        let mut settings = Settings::default();
        // The output is then the source.
        (settings.mode, settings.fovea_deg) = (Mode::Mip, 45.0);
        let eye = Eye::new(settings.viewing, size, [0.0; 2]).unwrap();
        for depth in [Depth::U8, Depth::U16] {
            let (pixel, plan) = (depth.bytes_per_pixel(), Plan::new(&settings, size).unwrap());
            let row = size.width * pixel;
            let [old, new] = [0, 100].map(|tone| {
                let byte = |at: usize| {
                    if at % pixel < pixel * 3 / 4 { tone + (at / row) as u8 } else { 255 }
                };
                (0..size.height * row).map(byte).collect::<Vec<_>>()
            });
            let mut engine = Engine::new(gpu.clone(), plan, size, depth).unwrap();
            engine.upload(Frame { size, depth, bytes: &old }, [0, 0]).unwrap();
            for (top, bottom) in [(3, 5), (10, 12)] {
                let rows = Rect { top, bottom, ..Rect::of(size) };
                engine.upload_parts(Frame { size, depth, bytes: &new }, &[rows]).unwrap();
            }
            engine.prepare(0).and_then(|()| engine.render(eye, Rect::of(size))).unwrap();
            let mut seen = vec![0; old.len()];
            wait_for(engine.download(Rect::of(size), &mut seen, row)).unwrap();
            let expected = [
                &old[..3 * row],
                &new[3 * row..5 * row],
                &old[5 * row..10 * row],
                &new[10 * row..],
            ];
            assert_eq!(seen, expected.concat());
        }
    }
}
