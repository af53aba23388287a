//! Textures that the window can draw, pixel for pixel.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use image::RgbaImage;

/// Holds sRGB values as they are, which is what egui expects.
pub struct Texture {
    pub id: TextureId,
    view: wgpu::TextureView,
    state: RenderState,
}

impl Texture {
    pub fn shared(state: &RenderState, view: &wgpu::TextureView) -> Self {
        let filter = wgpu::FilterMode::Nearest;
        let id = state.renderer.write().register_native_texture(&state.device, view, filter);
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
        texture.write(image);
        texture
    }

    pub fn write(&self, rgba: &[u8]) {
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * texture.width()),
            ..Default::default()
        };
        self.state.queue.write_texture(texture.as_image_copy(), rgba, layout, texture.size());
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}
