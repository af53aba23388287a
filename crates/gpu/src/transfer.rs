//! Moving pixels between host memory and textures. 16-bit samples travel as floats.

use std::ops::Range;

use askance_model::frame::{Depth, Frame};
use askance_model::units::Rect;
use rayon::prelude::*;
use wgpu::{BufferUsages, MapMode};

use crate::device::{Gpu, wait_for};
use crate::error::GpuError;

/// The most that is read at once, well under WebGPU's default limit on a buffer.
const MOST_READ_BYTES: usize = 64 << 20;

/// The most that is written at once. The GPU takes one such strip while the next is filled.
const MOST_WRITTEN_BYTES: usize = 8 << 20;

/// Up to so much is quicker to [`queue`] on one thread than to stage on all.
pub const MOST_QUEUED_BYTES: usize = 2 << 20;

/// Has the queue copy a `part` of a `picture`, whose samples must be those of the `texture`. It waits for nothing.
pub fn queue(gpu: &Gpu, picture: Frame, part: Rect, texture: &wgpu::Texture) {
    let first = part.top * picture.row_bytes() + part.left * picture.depth.bytes_per_pixel();
    let (texels, extent) = texels(texture, part);
    gpu.queue.write_texture(texels, &picture.bytes[first..], layout(picture.row_bytes()), extent);
}

fn layout(row_bytes: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(row_bytes as u32),
        rows_per_image: None,
    }
}

fn texels(texture: &wgpu::Texture, part: Rect) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
    let (origin, size) =
        (wgpu::Origin3d { x: part.left as u32, y: part.top as u32, z: 0 }, part.size());
    let extent = wgpu::Extent3d {
        width: size.width as u32,
        height: size.height as u32,
        depth_or_array_layers: 1,
    };
    (wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }, extent)
}

/// One row of a mapped buffer.
struct Row<'a>(wgpu::WriteOnly<'a, [u8]>);

// SAFETY: it is an exclusive borrow of bytes, as `&mut [u8]` is. wgpu makes the same claim for
// `WriteOnly`, but only for sized types.
#[allow(unsafe_code)]
unsafe impl Send for Row<'_> {}

impl Row<'_> {
    fn fill(self, given: &[u8], depth: Depth) {
        if depth != Depth::U16 {
            return self.0.into_slice(..given.len()).copy_from_slice(given);
        }
        let widened = |&sample| (f32::from(u16::from_ne_bytes(sample)) / 65535.0).to_ne_bytes();
        self.0
            .into_slice(..2 * given.len())
            .into_chunks()
            .0
            .write_iter(given.as_chunks().0.iter().map(widened));
    }
}

/// A buffer through which a texture is written or read, some rows at a time.
pub struct Staging {
    buffer: wgpu::Buffer,
    row_bytes: usize,
    rows: usize,
    /// The last copy out of the buffer.
    busy_until: Option<wgpu::SubmissionIndex>,
}

/// Two buffers that take turns.
pub struct Upload([Staging; 2]);

impl Upload {
    pub fn new(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        Self([(); 2].map(|()| Staging::new(gpu, texture, MapMode::Write, MOST_WRITTEN_BYTES)))
    }

    /// Fills `rows` of `texture` from `picture`, starting at a corner of it.
    pub fn write(
        &mut self,
        gpu: &Gpu,
        picture: Frame,
        origin: [usize; 2],
        rows: Range<usize>,
        texture: &wgpu::Texture,
    ) -> Result<(), GpuError> {
        let (right, count) = (texture.width() as usize, self.0[0].rows);
        for top in rows.clone().step_by(count) {
            let strip = Rect { left: 0, top, right, bottom: rows.end.min(top + count) };
            self.0.reverse();
            self.0[0].write(gpu, picture, origin, strip, texture)?;
        }
        Ok(())
    }
}

impl Staging {
    pub fn for_reading(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        Self::new(gpu, texture, MapMode::Read, MOST_READ_BYTES)
    }

    fn new(gpu: &Gpu, texture: &wgpu::Texture, mode: MapMode, most_bytes: usize) -> Self {
        let texel = texture.format().block_copy_size(None).unwrap_or_default();
        let row_bytes =
            (texture.width() * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize;
        let rows = (most_bytes / row_bytes).min(texture.height() as usize);
        let buffer = host_buffer(gpu, (rows * row_bytes) as u64, mode, false);
        Self { buffer, row_bytes, rows, busy_until: None }
    }

    fn write(
        &mut self,
        gpu: &Gpu,
        picture: Frame,
        [left, top]: [usize; 2],
        strip: Rect,
        texture: &wgpu::Texture,
    ) -> Result<(), GpuError> {
        let (width, pixel) = (strip.right, picture.depth.bytes_per_pixel());
        let bytes = (strip.size().height * self.row_bytes) as u64;
        if cfg!(target_family = "wasm") {
            // A new buffer is mapped at once, where the old one would have to be waited for.
            self.buffer = host_buffer(gpu, bytes, MapMode::Write, true);
        } else {
            wait_for(map(gpu, &self.buffer, MapMode::Write, self.busy_until.take()))?;
        }
        let mut mapped = self.buffer.get_mapped_range_mut(..bytes).map_err(GpuError::failed)?;
        let (mut rest, mut rows) = (mapped.slice(..), Vec::with_capacity(strip.size().height));
        for y in strip.top..strip.bottom {
            let row;
            (row, rest) = rest.split_at(self.row_bytes);
            rows.push((Row(row), &picture.row(top + y)[left * pixel..][..width * pixel]));
        }
        rows.into_par_iter()
            .with_min_len(32)
            .for_each(|(row, given)| row.fill(given, picture.depth));
        drop(mapped);
        self.buffer.unmap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (buffer, texels, extent) = self.ends(texture, strip);
        encoder.copy_buffer_to_texture(buffer, texels, extent);
        self.busy_until = Some(gpu.queue.submit([encoder.finish()]));
        Ok(())
    }

    pub async fn read(
        &self,
        gpu: &Gpu,
        texture: &wgpu::Texture,
        depth: Depth,
        part: Rect,
        output: &mut [u8],
        row_bytes: usize,
    ) -> Result<(), GpuError> {
        let length = part.size().width * depth.bytes_per_pixel();
        for top in (part.top..part.bottom).step_by(self.rows) {
            let strip = Rect { top, bottom: (top + self.rows).min(part.bottom), ..part };
            let copy = gpu.checked(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let (buffer, texels, extent) = self.ends(texture, strip);
                encoder.copy_texture_to_buffer(texels, buffer, extent);
                Ok(gpu.queue.submit([encoder.finish()]))
            })?;
            map(gpu, &self.buffer, MapMode::Read, Some(copy)).await?;
            let mapped = self.buffer.get_mapped_range(..).map_err(GpuError::failed)?;
            let rows = output[(top - part.top) * row_bytes..]
                .par_chunks_mut(row_bytes)
                .take(strip.size().height);
            rows.zip(mapped.par_chunks(self.row_bytes)).with_min_len(32).for_each(
                |(row, fetched)| {
                    let row = &mut row[..length];
                    if depth == Depth::U16 {
                        for (sample, &float) in
                            row.as_chunks_mut().0.iter_mut().zip(fetched.as_chunks().0)
                        {
                            *sample =
                                ((f32::from_ne_bytes(float) * 65535.0 + 0.5) as u16).to_ne_bytes();
                        }
                    } else {
                        row.copy_from_slice(&fetched[..length]);
                    }
                },
            );
            drop(mapped);
            gpu.checked(|| {
                self.buffer.unmap();
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The two ends of a copy of `strip`, and its extent.
    fn ends<'a>(
        &'a self,
        texture: &'a wgpu::Texture,
        strip: Rect,
    ) -> (wgpu::TexelCopyBufferInfo<'a>, wgpu::TexelCopyTextureInfo<'a>, wgpu::Extent3d) {
        let (texels, extent) = texels(texture, strip);
        (
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout: layout(self.row_bytes) },
            texels,
            extent,
        )
    }
}

fn host_buffer(gpu: &Gpu, size: u64, mode: MapMode, mapped_at_creation: bool) -> wgpu::Buffer {
    let usage = match mode {
        MapMode::Read => BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        MapMode::Write => BufferUsages::COPY_SRC | BufferUsages::MAP_WRITE,
    };
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("staging"),
        size,
        usage,
        mapped_at_creation,
    })
}

/// Waits for the buffer's `last_use`, and not for later submissions, and maps it.
async fn map(
    gpu: &Gpu,
    buffer: &wgpu::Buffer,
    mode: MapMode,
    last_use: Option<wgpu::SubmissionIndex>,
) -> Result<(), GpuError> {
    let (sender, mapped) = futures_channel::oneshot::channel();
    gpu.checked(|| {
        buffer.map_async(mode, .., move |result| drop(sender.send(result)));
        // A browser returns from this at once, and maps the buffer from its event loop.
        let wait = wgpu::PollType::Wait { submission_index: last_use, timeout: None };
        gpu.device.poll(wait).map_err(GpuError::failed)
    })?;
    mapped.await.map_err(GpuError::failed)?.map_err(GpuError::failed)
}

/// Submits `encoder`, and blocks until it can give what `buffer` then holds.
pub fn fetch<T: bytemuck::Pod>(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    buffer: &wgpu::Buffer,
) -> Result<Vec<T>, GpuError> {
    let readable = host_buffer(gpu, buffer.size(), MapMode::Read, false);
    encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, buffer.size());
    wait_for(map(gpu, &readable, MapMode::Read, Some(gpu.queue.submit([encoder.finish()]))))?;
    Ok(bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).map_err(GpuError::failed)?))
}
