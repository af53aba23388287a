//! Choosing and opening a back end.

use std::sync::Arc;

use askance_cpu::Cpu;
use askance_gpu::{Gpu, GpuError, wait_for, wgpu};
use askance_model::Plan;
use askance_model::units::Size;

use crate::device::Device;
use crate::executor::Executor;
use crate::fallback::Fallback;
use crate::plans::LastPlan;
use crate::{Backend, Error, Sample, Settings};

/// Opening a GPU takes about as long as one core needs for this many pixels, beyond the time that
/// the GPU spends fetching and returning them. See `docs/speed.md`.
const PIXELS_PER_CORE_WHILE_OPENING: u64 = 5_000_000;

const AS_ASKED: &str = "as asked";
const NO_HARDWARE: &str =
    if cfg!(target_family = "wasm") { "no WebGPU card here" } else { "no hardware GPU here" };

/// An open back end. Cheap to clone, and safe to share among threads.
#[derive(Clone)]
pub struct Renderer {
    device: Device,
    /// Why the CPU was chosen, if it was.
    why_cpu: Option<&'static str>,
    /// Present if the CPU takes over when the GPU fails.
    fallback: Option<Arc<Fallback>>,
    pub(crate) piece_side: usize,
    last_plan: Arc<LastPlan>,
}

impl Renderer {
    /// Opens a back end for work of unknown length, for which [`Backend::Auto`] takes a GPU if
    /// there is one. Should that GPU then fail, [the CPU takes over](Self::with_fallback).
    pub fn new(backend: Backend) -> Result<Self, Error> {
        Self::for_job(backend, u64::MAX)
    }

    /// Opens a back end to render about `pixels` in all. The CPU finishes a short job before a GPU
    /// has opened, and [`Backend::Auto`] allows for that.
    pub fn for_job(backend: Backend, pixels: u64) -> Result<Self, Error> {
        let is_long = pixels / Cpu::threads() as u64 > PIXELS_PER_CORE_WHILE_OPENING;
        match backend {
            Backend::Cpu => Ok(Self::on_cpu(AS_ASKED)),
            Backend::Auto if !is_long => Ok(Self::on_cpu("the job is short")),
            _ => Self::choose(backend, wait_for(Gpu::open(backend != Backend::Auto))),
        }
    }

    /// As [`new`](Self::new), without blocking. A web page can open a GPU only in this way.
    pub async fn new_async(backend: Backend) -> Result<Self, Error> {
        match backend {
            Backend::Cpu => Self::new(backend),
            _ => Self::choose(backend, Gpu::open(backend != Backend::Auto).await),
        }
    }

    /// Renders on a device that the caller has opened, so that a window can draw the
    /// [output's texture](crate::Prepared::texture) without a copy. The CPU renders instead if `backend` asks
    /// for it, if the device has no compute shaders, or if `backend` is `Auto` and the device is a software one.
    pub fn on_device(backend: Backend, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let gpu = Gpu::shared(device, queue);
        match backend {
            Backend::Cpu => Self::on_cpu(AS_ASKED),
            _ if !gpu.computes() => Self::on_cpu("no GPU compute here"),
            Backend::Auto if gpu.is_software() => Self::on_cpu(NO_HARDWARE),
            _ => Self::on_gpu(backend, gpu),
        }
    }

    /// Lets the CPU take over, as it does with [`Backend::Auto`]. It takes each picture that is too deep for the
    /// GPU, and all the work once the GPU has failed. The call that met the failure still succeeds, and
    /// [`take_warning`](Self::take_warning) tells of it.
    pub fn with_fallback(self) -> Self {
        Self { fallback: self.fallback.or_else(|| Some(Arc::default())), ..self }
    }

    fn choose(backend: Backend, gpu: Result<Gpu, GpuError>) -> Result<Self, Error> {
        match gpu {
            Ok(gpu) => Ok(Self::on_gpu(backend, gpu)),
            Err(error) if backend == Backend::Auto && error.allows_cpu => {
                Ok(Self::on_cpu(NO_HARDWARE))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub(crate) fn on(device: Device) -> Self {
        let (piece_side, last_plan) = (crate::cutting::SIDE, Arc::default());
        Self { device, why_cpu: None, fallback: None, piece_side, last_plan }
    }

    fn on_cpu(why: &'static str) -> Self {
        Self { why_cpu: Some(why), ..Self::on(Device::Cpu(Cpu::detect())) }
    }

    fn on_gpu(backend: Backend, gpu: Gpu) -> Self {
        let renderer = Self::on(Device::Gpu(gpu.into()));
        if backend == Backend::Auto { renderer.with_fallback() } else { renderer }
    }

    /// A warning, with the cause, that the CPU has taken over from a failed GPU. It is given once among
    /// this renderer and its clones.
    pub fn take_warning(&self) -> Option<String> {
        Some(format!("{}, so the CPU renders", self.fallback.as_ref()?.untold_cause()?))
    }

    /// Why the CPU renders, in a few words for a status line, such as "as asked". None while a GPU renders.
    pub fn why_cpu(&self) -> Option<&'static str> {
        self.why_cpu.or(self.gpu_failure().map(|_| "the GPU failed"))
    }

    /// Leaves the GPU for the CPU if `error` is the GPU's and there is a fallback. Otherwise gives the error back.
    pub(crate) fn give_up_gpu(&self, error: Error) -> Result<(), Error> {
        match (error, &self.fallback) {
            (Error::Gpu(failure), Some(fallback)) => fallback.begin(failure),
            (error, _) => return Err(error),
        }
        Ok(())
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
            Device::Gpu(_) => Backend::Gpu,
        }
    }

    /// The GPU's device, on which a [texture](crate::Prepared::texture) can be used. None while the CPU renders.
    pub fn wgpu_device(&self) -> Option<wgpu::Device> {
        if let Device::Gpu(gpu) = self.device() { Some(gpu.device.clone()) } else { None }
    }

    /// The hardware in words, such as "CPU, 8 threads, AVX2".
    pub fn description(&self) -> String {
        let since = self.gpu_failure().map(|cause| format!(", since {cause}")).unwrap_or_default();
        match self.device() {
            Device::Cpu(cpu) => {
                format!("CPU, {} threads, {}{since}", Cpu::threads(), cpu.simd_name)
            }
            Device::Gpu(gpu) => format!("GPU, {}", gpu.name()),
        }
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
            Device::Gpu(gpu) if self.fallback.is_some() && !gpu.supports(S::DEPTH) => on(cpu),
            device => on(device).or_else(|error| self.give_up_gpu(error).and_then(|()| on(cpu))),
        }
    }
}
