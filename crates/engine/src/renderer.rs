//! Choosing and opening a back end.

use std::sync::Arc;

use askance_cpu::Cpu;
use askance_gpu::{Gpu, GpuError, wait_for};
use askance_model::Plan;
use askance_model::units::Size;

use crate::executor::Executor;
use crate::fallback::Fallback;
use crate::plans::LastPlan;
use crate::{Backend, Error, Picture, Prepared, Sample, Settings};

/// Opening a GPU takes about as long as one core needs for this many pixels, beyond the time that
/// the GPU spends fetching and returning them. See `docs/speed.md`.
const PIXELS_PER_CORE_WHILE_OPENING: u64 = 5_000_000;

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
    /// Present if the CPU takes over when the GPU fails.
    fallback: Option<Arc<Fallback>>,
    piece_side: usize,
    last_plan: Arc<LastPlan>,
}

impl Renderer {
    /// Opens a back end for work of unknown length, for which [`Backend::Auto`] takes a GPU if
    /// there is one. Should that GPU then fail, the CPU takes over, and [`description`](Self::description) says why.
    pub fn new(backend: Backend) -> Result<Self, Error> {
        Self::for_job(backend, u64::MAX)
    }

    /// Opens a back end to render about `pixels` in all. The CPU finishes a short job before a GPU
    /// has opened, and [`Backend::Auto`] allows for that.
    pub fn for_job(backend: Backend, pixels: u64) -> Result<Self, Error> {
        let is_long = pixels / Cpu::threads() as u64 > PIXELS_PER_CORE_WHILE_OPENING;
        match backend {
            Backend::Cpu => Ok(Self::on_cpu(Cpu::detect())),
            Backend::Auto if !is_long => Ok(Self::on_cpu(Cpu::detect())),
            Backend::Auto => {
                Self::choose(backend, wait_for(Gpu::open(false))).map(Self::with_fallback)
            }
            _ => Self::choose(backend, wait_for(Gpu::open(true))),
        }
    }

    /// As [`new`](Self::new), without blocking. For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub async fn new_async(backend: Backend) -> Result<Self, Error> {
        match backend {
            Backend::Cpu => Self::new(backend),
            _ => Self::choose(backend, Gpu::open(backend == Backend::Gpu).await),
        }
    }

    /// Chooses between a window's own device and the CPU, and says why if it takes the CPU. For askance's
    /// own crates; not a stable interface.
    #[doc(hidden)]
    pub fn sharing(backend: Backend, gpu: Gpu) -> (Self, Option<&'static str>) {
        let reason = match backend {
            Backend::Cpu => "as asked",
            _ if !gpu.computes() => "no GPU compute here",
            Backend::Auto if gpu.is_software() => "no hardware GPU here",
            _ => {
                return (
                    Self::on(Device::Gpu {
                        gpu: Arc::new(gpu),
                        optional: backend == Backend::Auto,
                    }),
                    None,
                );
            }
        };
        (Self::on_cpu(Cpu::detect()), Some(reason))
    }

    fn choose(backend: Backend, gpu: Result<Gpu, GpuError>) -> Result<Self, Error> {
        match (gpu, backend == Backend::Auto) {
            (Ok(gpu), optional) => Ok(Self::on(Device::Gpu { gpu: Arc::new(gpu), optional })),
            (Err(error @ GpuError::NoSuchCard { .. }), _) => Err(Error::gpu(error)),
            (Err(_), true) => Ok(Self::on_cpu(Cpu::detect())),
            (Err(error), false) => Err(Error::gpu(error)),
        }
    }

    fn on(device: Device) -> Self {
        Self { device, fallback: None, piece_side: crate::cutting::SIDE, last_plan: Arc::default() }
    }

    /// For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn on_cpu(cpu: Cpu) -> Self {
        Self::on(Device::Cpu(cpu))
    }

    /// For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn on_gpu(gpu: Arc<Gpu>) -> Self {
        Self::on(Device::Gpu { gpu, optional: false })
    }

    /// Cuts pictures as if memory allowed pieces of only this side. For askance's own tests.
    #[doc(hidden)]
    pub fn with_piece_side(self, piece_side: usize) -> Self {
        Self { piece_side, ..self }
    }

    /// Lets the CPU take over when the GPU fails. For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn with_fallback(self) -> Self {
        Self { fallback: Some(Arc::default()), ..self }
    }

    /// A warning that the CPU has taken over, given once. For askance's own crates; not a stable interface.
    #[doc(hidden)]
    pub fn news(&self) -> Option<String> {
        Some(format!("{}, so the CPU renders", self.fallback.as_ref()?.news()?))
    }

    /// Whether the CPU takes over after a GPU's error with this `message`.
    pub(crate) fn gives_up_gpu(&self, message: &str) -> bool {
        self.fallback.as_ref().inspect(|fallback| fallback.begin(message)).is_some()
    }

    fn gpu_failure(&self) -> Option<&str> {
        self.fallback.as_ref()?.cause()
    }

    fn device(&self) -> Device {
        if self.gpu_failure().is_some() { Device::Cpu(Cpu::detect()) } else { self.device.clone() }
    }

    /// [`Backend::Gpu`] or [`Backend::Cpu`].
    pub fn backend(&self) -> Backend {
        match self.device() {
            Device::Cpu(_) => Backend::Cpu,
            Device::Gpu { .. } => Backend::Gpu,
        }
    }

    /// The hardware in words, such as "CPU, 8 threads, AVX2".
    pub fn description(&self) -> String {
        let since = self.gpu_failure().map(|cause| format!(", since {cause}")).unwrap_or_default();
        match self.device() {
            Device::Cpu(cpu) => {
                format!("CPU, {} threads, {}{since}", Cpu::threads(), cpu.simd_name)
            }
            Device::Gpu { gpu, .. } => format!("GPU, {}", gpu.name()),
        }
    }

    /// Copies the picture and does all the work that does not depend on the gaze.
    pub fn prepare<S: Sample>(
        &self,
        picture: &Picture<S>,
        settings: &Settings,
    ) -> Result<Prepared<S>, Error> {
        Prepared::new(self, picture, settings)
    }

    /// There must be room for `other_bytes` too.
    pub(crate) fn executor<S: Sample>(
        &self,
        settings: &Settings,
        size: Size,
        other_bytes: usize,
    ) -> Result<Executor, Error> {
        let plan = self.last_plan.for_picture(settings, size)?;
        let on = |device| {
            Executor::new::<S>(&device, self.piece_side, Plan::clone(&plan), size, other_bytes)
        };
        let cpu = Device::Cpu(Cpu::detect());
        match self.device() {
            Device::Gpu { gpu, optional: true } if !gpu.supports(S::DEPTH) => on(cpu),
            device => match on(device) {
                Err(Error::Gpu(cause)) if self.gives_up_gpu(&cause) => on(cpu),
                outcome => outcome,
            },
        }
    }
}
