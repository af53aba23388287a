//! The back end that holds one picture, whole or in pieces.

use askance_cpu::Change;
use askance_gpu::GpuError;
use askance_model::Plan;
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::units::{Rect, Size};

use crate::cutting::{Cutting, working_bytes};
use crate::device::Device;
use crate::nearest::Share;
use crate::pieces::Pieces;
use crate::{Backend, Error, Sample, check_room};

/// What an executor has yet to be told of.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Unprepared {
    pub pixels: Change,
    pub is_seed_new: bool,
}

impl Unprepared {
    pub fn all(size: Size) -> Self {
        Self { pixels: Change::whole(size), is_seed_new: true }
    }
}

pub enum Executor {
    Cpu(askance_cpu::Engine),
    Gpu(Box<askance_gpu::Engine>),
    Pieces(Box<Pieces>),
}

impl Executor {
    /// There must be room for `other_bytes` too.
    pub fn new<S: Sample>(
        device: &Device,
        piece_side: usize,
        plan: Plan,
        size: Size,
        other_bytes: usize,
    ) -> Result<Self, Error> {
        let is_in_memory = matches!(device, Device::Cpu(_));
        let room_for = |working: usize| {
            check_room(other_bytes.saturating_add(if is_in_memory { working } else { 0 }))
        };
        let cutting =
            Cutting::of(device, &plan, size, piece_side, |working| room_for(working).is_ok());
        room_for(working_bytes(&plan, cutting.map_or(size, |cutting| cutting.piece(size))))?;
        Ok(match (device, cutting) {
            (_, Some(cutting)) => Self::Pieces(Pieces::new(device.clone(), plan, cutting).into()),
            (Device::Cpu(cpu), None) => Self::Cpu(askance_cpu::Engine::new(*cpu, plan, size)),
            (Device::Gpu(gpu), None) => {
                let engine = askance_gpu::Engine::new(gpu.clone(), plan, size, S::DEPTH);
                Self::Gpu(Box::new(engine?))
            }
        })
    }

    pub fn backend(&self) -> Backend {
        match self {
            Self::Cpu(_) => Backend::Cpu,
            Self::Pieces(pieces) if pieces.is_on_cpu() => Backend::Cpu,
            _ => Backend::Gpu,
        }
    }

    /// Does what `unprepared` calls for of the work that does not depend on the gaze.
    pub fn prepare(
        &mut self,
        picture: Frame,
        seed: u64,
        unprepared: Unprepared,
    ) -> Result<(), GpuError> {
        let Unprepared { pixels, is_seed_new } = unprepared;
        match self {
            _ if unprepared == Unprepared::default() => {}
            Self::Cpu(engine) if is_seed_new => engine.prepare(picture, seed),
            Self::Cpu(engine) => engine.prepare_changed(picture, pixels),
            Self::Gpu(engine) => {
                engine.upload_parts(picture, pixels.in_place(picture.size).parts())?;
                engine.prepare(seed)?;
            }
            Self::Pieces(pieces) => pieces.forget(),
        }
        Ok(())
    }

    /// `rgba` holds only `rect`. With a `share`, it may hold anything outside that.
    pub async fn draw<S: Sample>(
        &mut self,
        (picture, seed): (Frame<'_>, u64),
        eye: Eye,
        share: Option<Share<'_>>,
        rect: Rect,
        rgba: &mut [S],
    ) -> Result<(), GpuError> {
        match self {
            Self::Cpu(engine) => {
                let wanted = |part| share.is_none_or(|share| share.touches(part));
                engine.render_wanted(picture, eye, (rect, &wanted), bytemuck::cast_slice_mut(rgba));
            }
            Self::Gpu(engine) => {
                engine.render(eye, rect)?;
                let row_bytes = rect.size().width * S::DEPTH.bytes_per_pixel();
                engine.download(rect, bytemuck::cast_slice_mut(rgba), row_bytes).await?;
            }
            Self::Pieces(pieces) => match share {
                Some(share) => pieces.render_piece(picture, seed, eye, (share, rect), rgba).await?,
                None => pieces.render(picture, seed, eye, rect, rgba).await?,
            },
        }
        Ok(())
    }
}
