//! Moving pixels between host memory and textures. 16-bit samples travel as floats.

use std::sync::mpsc;

use askance_model::frame::{Depth, Frame};
use askance_model::units::Rect;
use rayon::prelude::*;

use crate::device::{Gpu, GpuError};

/// The most that is read back at once, well under WebGPU's default limit on a buffer.
const MOST_BYTES: usize = 64 << 20;

pub fn upload(gpu: &Gpu, picture: Frame, [left, top]: [usize; 2], texture: &wgpu::Texture) {
    let (width, height) = (texture.width() as usize, texture.height() as usize);
    let pixel = picture.depth.bytes_per_pixel();
    let widened: Vec<f32>;
    let (bytes, row_bytes) = if picture.depth == Depth::U16 {
        let rows = (top..top + height).map(|y| &picture.row(y)[left * pixel..][..width * pixel]);
        let samples = rows.flat_map(|row| row.as_chunks().0);
        widened = samples.map(|&sample| f32::from(u16::from_ne_bytes(sample)) / 65535.0).collect();
        (bytemuck::cast_slice(&widened), width * Depth::F32.bytes_per_pixel())
    } else {
        (&picture.bytes[top * picture.row_bytes() + left * pixel..], picture.row_bytes())
    };
    gpu.queue.write_texture(texture.as_image_copy(), bytes, layout(row_bytes), texture.size());
}

fn layout(row_bytes: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(row_bytes as u32),
        rows_per_image: None,
    }
}

/// A buffer through which a texture is read, some rows at a time.
pub struct Download {
    buffer: wgpu::Buffer,
    row_bytes: usize,
    rows: usize,
}

impl Download {
    pub fn new(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let texel = texture.format().block_copy_size(None).unwrap_or_default();
        let row_bytes =
            (texture.width() * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize;
        let rows = (MOST_BYTES / row_bytes).min(texture.height() as usize);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("download"),
            size: (rows * row_bytes) as u64,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        Self { buffer, row_bytes, rows }
    }

    pub fn read(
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
            let mapped = map(gpu, &self.buffer, self.fetch(gpu, texture, strip))?;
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
            self.buffer.unmap();
        }
        Ok(())
    }

    fn fetch(&self, gpu: &Gpu, texture: &wgpu::Texture, strip: Rect) -> wgpu::SubmissionIndex {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (origin, size) =
            (wgpu::Origin3d { x: strip.left as u32, y: strip.top as u32, z: 0 }, strip.size());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout: layout(self.row_bytes) },
            wgpu::Extent3d {
                width: size.width as u32,
                height: size.height as u32,
                depth_or_array_layers: 1,
            },
        );
        gpu.queue.submit([encoder.finish()])
    }
}

/// Waits for the submission that fills the buffer, and not for later ones, and gives the buffer's bytes.
pub fn map(
    gpu: &Gpu,
    buffer: &wgpu::Buffer,
    filled_by: wgpu::SubmissionIndex,
) -> Result<wgpu::BufferView, GpuError> {
    let (sender, receiver) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    gpu.device
        .poll(wgpu::PollType::Wait { submission_index: Some(filled_by), timeout: None })
        .map_err(GpuError::failed)?;
    receiver.recv().map_err(GpuError::failed)?.map_err(GpuError::failed)?;
    buffer.get_mapped_range(..).map_err(GpuError::failed)
}
