//! Opening a device, and turning its failures into errors.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use askance_model::frame::Depth;

use crate::choice;
use crate::error::{GpuError, USE_THE_CPU};

/// Blocks until `work` is done, except on the web, where only the browser's event loop can finish it.
pub fn wait_for<T, E: From<GpuError>>(work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    if cfg!(target_family = "wasm") {
        let remedy = "use the async calls, or the CPU back end";
        return Err(GpuError::new("a web page cannot wait for the GPU", remedy).into());
    }
    pollster::block_on(work)
}

/// What an error scope will have caught.
trait Verdict: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend {}
impl<F: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend> Verdict for F {}

/// A device, with the pipelines compiled for it so far.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Both are bilinear. The first repeats a texture's edges, and the second the texture.
    pub(crate) sampler: wgpu::Sampler,
    pub(crate) wrapping: wgpu::Sampler,
    /// By shader source.
    pub(crate) pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
    /// Compiled in place of every shader, by a test that wants only their sources.
    #[cfg(test)]
    pub(crate) stand_in: Option<&'static str>,
    pub(crate) clock_stands_still: AtomicBool,
    lost: Arc<OnceLock<String>>,
    /// Error scopes whose results are still pending. Only in a browser do any outlast a call to `checked`.
    verdicts: Mutex<Vec<Pin<Box<dyn Verdict>>>>,
}

impl Gpu {
    /// Opens the adapter that `ASKANCE_GPU` names, or else the fastest. It may be a driver that runs on the CPU only if `software`.
    pub async fn open(software: bool) -> Result<Self, GpuError> {
        // Under Node, or in a service worker, making an instance would panic.
        if cfg!(target_family = "wasm") && !wgpu::util::is_browser_webgpu_supported().await {
            return Err(GpuError::new("there is no WebGPU here", USE_THE_CPU));
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        // OpenGL, which the viewer can draw with, lacks the texture views that the shaders need.
        descriptor.backends &= wgpu::Backends::PRIMARY;
        let instance = wgpu::Instance::new(descriptor);
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = match std::env::var(choice::SETTING).ok().filter(|it| !it.is_empty()) {
            Some(wanted) => {
                let mut all = instance.enumerate_adapters(wgpu::Backends::PRIMARY).await;
                let addresses: Vec<_> =
                    all.iter().map(|it| it.get_info().device_pci_bus_id).collect();
                Some(all.swap_remove(choice::at_address(&wanted, &addresses)?))
            }
            None => instance.request_adapter(&options).await.ok(),
        };
        let adapter = adapter
            .filter(|adapter| software || adapter.get_info().device_type != wgpu::DeviceType::Cpu)
            .ok_or_else(|| {
                let remedy =
                    format!("install its Vulkan, Metal or DirectX 12 driver, or {USE_THE_CPU}");
                GpuError::new("no GPU was found", remedy)
            })?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::FLOAT32_FILTERABLE | wgpu::Features::TIMESTAMP_QUERY),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(GpuError::failed)?;
        let gpu = Self::shared(device, queue);
        let lost = gpu.lost.clone();
        gpu.device.set_device_lost_callback(move |reason, message| {
            lost.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
        Ok(gpu)
    }

    /// Works on the caller's device, whose callbacks are left alone.
    pub fn shared(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let modes = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat];
        let [sampler, wrapping] = modes.map(|mode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        Self {
            device,
            queue,
            sampler,
            wrapping,
            pipelines: Mutex::default(),
            #[cfg(test)]
            stand_in: None,
            clock_stands_still: AtomicBool::default(),
            lost: Arc::default(),
            verdicts: Mutex::default(),
        }
    }

    /// The adapter and its API, such as "NVIDIA H100 (Vulkan)".
    pub fn name(&self) -> String {
        let info = self.device.adapter_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// False for OpenGL drivers that can only draw.
    pub fn computes(&self) -> bool {
        self.device.limits().max_compute_workgroups_per_dimension > 0
    }

    pub fn supports(&self, depth: Depth) -> bool {
        depth == Depth::U8 || self.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE)
    }

    /// The longest side of a picture that one [`Engine`](crate::Engine) takes.
    pub fn max_side(&self) -> usize {
        (self.device.limits().max_texture_dimension_2d as usize).min(crate::window::LONGEST_SIDE)
    }

    pub(crate) fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.checked(|| {
            self.device
                .poll(wgpu::PollType::wait_indefinitely())
                .map(drop)
                .map_err(GpuError::failed)
        })
    }

    /// Runs `work`, returning as an error what wgpu would otherwise panic with or ignore. A browser
    /// reports errors later, so there a later call returns them.
    pub(crate) fn checked<T>(
        &self,
        work: impl FnOnce() -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let result = work();
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts.extend(scopes.into_iter().rev().map(|scope| Box::pin(scope.pop()) as _));
        let mut first_error = None;
        verdicts.retain_mut(|verdict| {
            let Poll::Ready(error) = verdict.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            else {
                return true;
            };
            first_error = first_error.take().or(error);
            false
        });
        match (self.lost.get(), first_error) {
            (Some(cause), _) => Err(GpuError::new(
                format!("the GPU was lost ({cause})"),
                format!("try again, or {USE_THE_CPU}"),
            )),
            (None, Some(error)) => Err(GpuError::failed(error)),
            (None, None) => result,
        }
    }
}
