//! Textures that the window can draw, pixel for pixel.

use askance::Region;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use image::RgbaImage;

use crate::opaque;

/// Holds opaque sRGB values as they are, which is what egui expects.
pub struct Texture {
    pub id: TextureId,
    view: wgpu::TextureView,
    state: RenderState,
}

impl Texture {
    pub fn shared(state: &RenderState, view: &wgpu::TextureView) -> Self {
        let filter = wgpu::FilterMode::Nearest;
        let id = state.renderer.write().register_native_texture(&state.device, view, filter);
        opaque::add_picture(state, id, view);
        Self { id, view: view.clone(), state: state.clone() }
    }

    pub fn of(state: &RenderState, image: &RgbaImage) -> Self {
        let (width, height) = image.dimensions();
        let texture = state.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let texture = Self::shared(state, &texture.create_view(&Default::default()));
        texture.write_part(image, Region::new(0, 0, width as usize, height as usize));
        texture
    }

    /// Uploads only a rectangle of `rgba`, which is the whole picture. The rectangle lies within it.
    pub fn write_part(&self, rgba: &[u8], part: Region) {
        let [x, y, width, height] =
            [part.x, part.y, part.width, part.height].map(|length| length as u32);
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 4 * (u64::from(y) * u64::from(texture.width()) + u64::from(x)),
            bytes_per_row: Some(4 * texture.width()),
            rows_per_image: None,
        };
        let origin = wgpu::Origin3d { x, y, z: 0 };
        let place = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.state.queue.write_texture(place, rgba, layout, size);
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        opaque::remove_picture(&self.state, self.id);
        self.state.renderer.write().free_texture(&self.id);
    }
}
