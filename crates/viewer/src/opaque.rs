//! Drawing the picture and the backgrounds, which are most of the window, without egui's shader.
//! That one filters, tints and blends every pixel, which is slow where the driver is software.

use std::collections::HashMap;

use eframe::egui::epaint::RectShape;
use eframe::egui::{self, CornerRadius, FullOutput, PaintCallbackInfo, Shape, TextureId};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};

/// In square points. A smaller background is not worth a change of pipeline.
const LEAST_AREA: f32 = 10_000.0;

/// Kept among the renderer's resources.
struct Pipelines {
    colour: wgpu::RenderPipeline,
    picture: wgpu::RenderPipeline,
    pictures: HashMap<TextureId, (wgpu::BindGroup, wgpu::Extent3d)>,
}

pub fn install(ctx: &egui::Context, state: &RenderState) {
    // Such a target would encode the values a second time, which egui's shader allows for.
    if state.target_format.is_srgb() {
        return;
    }
    let module = state.device.create_shader_module(wgpu::include_wgsl!("opaque.wgsl"));
    let [colour, picture] = ["colour", "picture"].map(|name| {
        state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(&format!("{name}_vertex")),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(&format!("{name}_fragment")),
                compilation_options: Default::default(),
                targets: &[Some(state.target_format.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    });
    let pipelines = Pipelines { colour, picture, pictures: HashMap::new() };
    state.renderer.write().callback_resources.insert(pipelines);
    ctx.add_plugin(Substitute);
}

/// From now on, an image of `id` is drawn whole, untinted and opaque, a texel to a pixel.
pub fn add_picture(state: &RenderState, id: TextureId, view: &wgpu::TextureView) {
    if let Some(pipelines) = state.renderer.write().callback_resources.get_mut::<Pipelines>() {
        let resource = wgpu::BindingResource::TextureView(view);
        let group = state.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &pipelines.picture.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        });
        pipelines.pictures.insert(id, (group, view.texture().size()));
    }
}

pub fn remove_picture(state: &RenderState, id: TextureId) {
    if let Some(pipelines) = state.renderer.write().callback_resources.get_mut::<Pipelines>() {
        pipelines.pictures.remove(&id);
    }
}

/// Works on a frame's finished shapes, so the code that draws them knows nothing of it.
struct Substitute;

impl egui::Plugin for Substitute {
    fn debug_name(&self) -> &'static str {
        "opaque rectangles"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut FullOutput) {
        for shape in output.shapes.iter_mut().map(|clipped| &mut clipped.shape) {
            let (rect, fill) = match shape {
                // Only a `Texture` has an id of this kind.
                Shape::Mesh(mesh) if matches!(mesh.texture_id, TextureId::User(_)) => {
                    (mesh.calc_bounds(), Fill::Picture(mesh.texture_id))
                }
                Shape::Rect(rect) if is_background(rect) => (rect.rect, Fill::Colour(rect.fill)),
                _ => continue,
            };
            *shape = Callback::new_paint_callback(rect, fill).into();
        }
    }
}

fn is_background(shape: &RectShape) -> bool {
    shape.fill.is_opaque()
        && shape.rect.area() >= LEAST_AREA
        && shape.corner_radius == CornerRadius::ZERO
        && shape.stroke.is_empty()
        && shape.brush.is_none()
        && (shape.blur_width, shape.angle) == (0.0, 0.0)
}

enum Fill {
    Colour(egui::Color32),
    Picture(TextureId),
}

impl CallbackTrait for Fill {
    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        let Some(pipelines) = resources.get::<Pipelines>() else { return };
        match self {
            Self::Colour(colour) => {
                let rgb = u32::from_le_bytes([colour.r(), colour.g(), colour.b(), 0]);
                pass.set_pipeline(&pipelines.colour);
                pass.draw(0..4, rgb..rgb + 1);
            }
            Self::Picture(id) => {
                let Some((group, size)) = pipelines.pictures.get(id) else { return };
                // egui cuts its viewport to the window, which would squeeze a picture that juts out.
                let corner = (info.viewport.min * info.pixels_per_point).round();
                pass.set_viewport(
                    corner.x,
                    corner.y,
                    size.width as f32,
                    size.height as f32,
                    0.0,
                    1.0,
                );
                pass.set_pipeline(&pipelines.picture);
                pass.set_bind_group(0, group, &[]);
                pass.draw(0..4, 0..1);
            }
        }
    }
}
