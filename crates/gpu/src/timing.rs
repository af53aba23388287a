//! Timing compute passes by the GPU's own clock.

use crate::device::{Gpu, GpuError};
use crate::transfer::map;

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    count: u32,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu, laps: usize) -> Self {
        let count = 2 * laps as u32;
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        Self { queries: gpu.device.create_query_set(&descriptor), count }
    }

    pub fn lap(&self, lap: usize) -> wgpu::ComputePassDescriptor<'_> {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * lap as u32),
            end_of_pass_write_index: Some(2 * lap as u32 + 1),
        };
        wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) }
    }

    /// Submits `encoder`, which holds the laps, and gives each one's milliseconds.
    pub fn run(self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Result<Vec<f64>, GpuError> {
        use wgpu::BufferUsages as Usage;
        let size = u64::from(self.count * wgpu::QUERY_SIZE);
        let [resolved, readable] =
            [Usage::QUERY_RESOLVE | Usage::COPY_SRC, Usage::COPY_DST | Usage::MAP_READ].map(
                |usage| {
                    gpu.device.create_buffer(&wgpu::BufferDescriptor {
                        label: None,
                        size,
                        usage,
                        mapped_at_creation: false,
                    })
                },
            );
        encoder.resolve_query_set(&self.queries, 0..self.count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        map(gpu, &readable, wgpu::MapMode::Read, Some(gpu.queue.submit([encoder.finish()])))?;
        let ticks: Vec<[u64; 2]> =
            bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).map_err(GpuError::failed)?);
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        Ok(ticks
            .iter()
            .map(|[start, end]| end.saturating_sub(*start) as f64 * ms_per_tick)
            .collect())
    }
}
