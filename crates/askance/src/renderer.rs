//! Choosing and opening a back end.

use std::sync::Arc;

use askance_cpu::Cpu;
use askance_gpu::Gpu;

use crate::{Error, Picture, Prepared, Sample, Settings};

/// Opening a GPU takes about as long as one core needs for this many pixels, beyond the time that
/// the GPU spends fetching and returning them. See `docs/speed.md`.
const PIXELS_PER_CORE_WHILE_OPENING: u64 = 5_000_000;

/// Where the work is done. Both back ends run the same model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Whichever should finish sooner, and never a GPU driver that runs in software.
    #[default]
    Auto,
    /// Any GPU adapter, or an error.
    Gpu,
    /// All cores, through rayon's current thread pool.
    Cpu,
}

#[derive(Clone)]
pub(crate) enum Device {
    Cpu(Cpu),
    /// `optional` lets pictures that this GPU cannot take go to the CPU.
    Gpu {
        gpu: Arc<Gpu>,
        optional: bool,
    },
}

/// An open back end. Cheap to clone, and safe to share among threads.
#[derive(Clone)]
pub struct Renderer {
    device: Device,
}

impl Renderer {
    /// Opens a back end for work of unknown length, for which [`Backend::Auto`] takes a GPU if
    /// there is one.
    pub fn new(backend: Backend) -> Result<Self, Error> {
        Self::for_job(backend, u64::MAX)
    }

    /// Opens a back end to render about `pixels` in all. The CPU finishes a short job before a GPU
    /// has opened, and [`Backend::Auto`] allows for that.
    pub fn for_job(backend: Backend, pixels: u64) -> Result<Self, Error> {
        let long = pixels / Cpu::threads() as u64 > PIXELS_PER_CORE_WHILE_OPENING;
        let gpu = match backend {
            Backend::Gpu => Some(Gpu::open(true).map_err(Error::gpu)?),
            Backend::Auto if long => Gpu::open(false).ok(),
            _ => None,
        };
        let on_gpu = |gpu| Device::Gpu { gpu: Arc::new(gpu), optional: backend == Backend::Auto };
        Ok(Self { device: gpu.map_or_else(|| Device::Cpu(Cpu::detect()), on_gpu) })
    }

    /// For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn on_cpu(cpu: Cpu) -> Self {
        Self { device: Device::Cpu(cpu) }
    }

    /// For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn on_gpu(gpu: Arc<Gpu>) -> Self {
        Self { device: Device::Gpu { gpu, optional: false } }
    }

    /// [`Backend::Gpu`] or [`Backend::Cpu`].
    pub fn backend(&self) -> Backend {
        match self.device {
            Device::Cpu(_) => Backend::Cpu,
            Device::Gpu { .. } => Backend::Gpu,
        }
    }

    /// The hardware in words, such as "CPU, 8 threads, AVX2".
    pub fn description(&self) -> String {
        match &self.device {
            Device::Cpu(cpu) => format!("CPU, {} threads, {}", Cpu::threads(), cpu.simd_name),
            Device::Gpu { gpu, .. } => format!("GPU, {}", gpu.name()),
        }
    }

    /// Copies the picture and does all the work that does not depend on the gaze.
    pub fn prepare<S: Sample>(
        &self,
        picture: &Picture<S>,
        settings: &Settings,
    ) -> Result<Prepared<S>, Error> {
        let device = match &self.device {
            Device::Gpu { gpu, optional: true } if !gpu.supports(S::DEPTH) => {
                &Device::Cpu(Cpu::detect())
            }
            device => device,
        };
        Prepared::new(device, picture, settings)
    }
}
