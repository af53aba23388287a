//! Pictures that are too large to prepare whole, for memory or for the GPU's textures, in overlapping pieces.

use std::ops::Range;

use askance_gpu::GpuError;
use askance_model::Plan;
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::plan::Method;
use askance_model::units::{Rect, Size};

use crate::renderer::Device;

/// The modes with bands take up to this many bytes for each pixel, beyond the picture and the output.
const BANDS_BYTES_PER_PIXEL: usize = 56;
/// The others keep at most a MIP chain.
const CHAIN_BYTES_PER_PIXEL: usize = 8;
/// The side of a square piece that is cut for memory's sake. Each gaze must prepare such pieces again,
/// so a picture of up to twice this area stays whole if there is room.
pub const SIDE: usize = 4096;

/// What a back end needs to prepare a picture of this size, in bytes.
pub fn working_bytes(plan: &Plan, size: Size) -> usize {
    let per_pixel = if matches!(plan.method, Method::Bands(_)) {
        BANDS_BYTES_PER_PIXEL
    } else {
        CHAIN_BYTES_PER_PIXEL
    };
    size.area().saturating_mul(per_pixel)
}

/// How a picture is cut.
#[derive(Clone, Copy)]
pub struct Cutting {
    /// Of a piece, context included.
    largest: Size,
    /// Where pieces meet, this many pixels are rendered only as context. Pieces start at multiples of it,
    /// a power of two, so their pyramids line up.
    context: usize,
}

impl Cutting {
    /// `None` if the picture is best prepared whole. `side` is usually [`SIDE`], and `has_room` says whether
    /// so many bytes can be had.
    pub fn of(
        device: &Device,
        plan: &Plan,
        size: Size,
        side: usize,
        has_room: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let longest =
            if let Device::Gpu { gpu, .. } = device { gpu.max_side() } else { usize::MAX };
        let bytes = working_bytes(plan, size);
        let is_heavy = matches!(plan.method, Method::Bands(_))
            && size.area() > side * side
            && (size.area() > 2 * side * side || !has_room(bytes));
        if !is_heavy && size.width.max(size.height) <= longest {
            return None;
        }
        let side = if is_heavy { side.min(longest) } else { longest };
        let context = 1 << (side / 4).ilog2();
        // A narrow picture's pieces can be longer for it.
        let along =
            |across: usize| (side * side / across.min(side)).min(longest) / context * context;
        Some(Self { largest: Size::new(along(size.height), along(size.width)), context })
    }

    pub fn piece(self, picture: Size) -> Size {
        Size::new(self.largest.width.min(picture.width), self.largest.height.min(picture.height))
    }

    /// Each piece, with the part of it that is kept.
    pub fn pieces(self, picture: Size) -> impl Iterator<Item = [Rect; 2]> {
        let rect = |columns: &Range<usize>, rows: &Range<usize>| Rect {
            left: columns.start,
            top: rows.start,
            right: columns.end,
            bottom: rows.end,
        };
        self.cuts(picture.height, self.largest.height).flat_map(move |rows| {
            self.cuts(picture.width, self.largest.width)
                .map(move |columns| [0, 1].map(|part| rect(&columns[part], &rows[part])))
        })
    }

    /// The same along one side.
    fn cuts(self, side: usize, limit: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
        let (context, step) = (self.context, limit - 2 * self.context);
        let count = side.saturating_sub(limit).div_ceil(step) + 1;
        (0..count).map(move |index| {
            let piece = step * index..(step * index + limit).min(side);
            let from = if index == 0 { 0 } else { piece.start + context };
            let to = if index + 1 == count { side } else { piece.end - context };
            [piece, from..to]
        })
    }
}

enum Ready {
    /// With the piece's own pixels.
    Cpu(askance_cpu::Engine, Vec<u8>),
    Gpu(Box<askance_gpu::Engine>),
}

/// Only one piece is held at a time.
pub struct Pieces {
    device: Device,
    plan: Plan,
    pub cutting: Cutting,
    held: Option<(Rect, Ready)>,
}

impl Pieces {
    pub fn new(device: Device, plan: Plan, cutting: Cutting) -> Self {
        Self { device, plan, cutting, held: None }
    }

    pub fn is_on_cpu(&self) -> bool {
        matches!(self.device, Device::Cpu(_))
    }

    /// For a new picture or seed.
    pub fn forget(&mut self) {
        self.held = None;
    }

    /// `output` holds only `region`.
    pub async fn render(
        &mut self,
        picture: Frame<'_>,
        seed: u64,
        eye: Eye,
        region: Rect,
        output: &mut [u8],
    ) -> Result<(), GpuError> {
        let pixel = picture.depth.bytes_per_pixel();
        let row_bytes = region.size().width * pixel;
        for [piece, kept] in self.cutting.pieces(picture.size) {
            let kept = kept.cut_to(region);
            if kept.size().area() == 0 {
                continue;
            }
            let origin = [piece.left, piece.top];
            let (eye, part) = (eye.relative_to(origin), kept.relative_to(origin));
            let output = &mut output
                [(kept.top - region.top) * row_bytes + (kept.left - region.left) * pixel..];
            match self.prepare(picture, piece, seed)? {
                Ready::Cpu(engine, bytes) => {
                    let mut seen = vec![0; part.size().area() * pixel];
                    engine.render(
                        Frame { size: piece.size(), bytes, ..picture },
                        eye,
                        part,
                        &mut seen,
                    );
                    for (row, seen) in
                        output.chunks_mut(row_bytes).zip(seen.chunks(part.size().width * pixel))
                    {
                        row[..seen.len()].copy_from_slice(seen);
                    }
                }
                Ready::Gpu(engine) => {
                    engine.render(eye, part)?;
                    engine.download(part, output, row_bytes).await?;
                }
            }
        }
        Ok(())
    }

    fn prepare(&mut self, picture: Frame, piece: Rect, seed: u64) -> Result<&mut Ready, GpuError> {
        let held = match (self.held.take().filter(|held| held.0 == piece), &self.device) {
            (Some((_, ready)), _) => ready,
            (None, Device::Cpu(cpu)) => {
                let pixel = picture.depth.bytes_per_pixel();
                let rows = (piece.top..piece.bottom)
                    .map(|y| &picture.row(y)[piece.left * pixel..piece.right * pixel]);
                let bytes = rows.collect::<Vec<_>>().concat();
                let mut engine = askance_cpu::Engine::new(*cpu, self.plan.clone(), piece.size());
                engine.prepare(Frame { size: piece.size(), bytes: &bytes, ..picture }, seed);
                Ready::Cpu(engine, bytes)
            }
            (None, Device::Gpu { gpu, .. }) => {
                let mut engine = askance_gpu::Engine::new(
                    gpu.clone(),
                    self.plan.clone(),
                    piece.size(),
                    picture.depth,
                )?;
                engine.upload(picture, [piece.left, piece.top])?;
                engine.prepare(seed)?;
                Ready::Gpu(engine.into())
            }
        };
        Ok(&mut self.held.insert((piece, held)).1)
    }
}
