//! One level's layers, as the shaders that include layers.wgsl see them.

use askance_model::observer::measured::LossMap;
use askance_model::plan::{BandsPlan, LayerPlan};
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::Size;
use wgpu::TextureView;

use crate::blur::blur;
use crate::graph::Graph;
use crate::shader::Binding::{self, Read};
use crate::stage::Stage;
use crate::uniform::uniform;
use crate::window::{Window, fine_size};

/// A layer is read this many pixels past its last weight: for the gain's pooling and enlarging.
const MARGIN: usize = 8;

const NAMES: [&str; MAX_LAYERS] = ["gaussian_0", "gaussian_1", "gaussian_2", "gaussian_3"];

uniform! {
    pub struct Parameters {
        reach: [f32; MAX_LAYERS],
        wraps: [i32; MAX_LAYERS],
        level: u32,
        surround_scale: f32,
        is_highest: u32,
        thresholds: u32,
        per_fine_texel: [f32; 2],
    }
}

pub struct Layers<'a> {
    pub level: usize,
    pub plans: &'a [LayerPlan],
    pub parameters: Parameters,
    pub loss_map: Option<&'a LossMap>,
    /// Whether it is the octave above the bands, whose colour does not fade.
    pub is_above_bands: bool,
    /// That of a texture that holds only the fine window, which without synthesis is all that level 0 takes from level 1.
    pub fine_size: Size,
    in_fine_window: bool,
    /// Each layer's finer Gaussian. The base fills the slots of layers that the level lacks.
    gaussians: [Window; MAX_LAYERS],
    next_base: TextureView,
}

impl<'a> Layers<'a> {
    pub fn everywhere(
        graph: &mut Graph,
        plan: &'a BandsPlan,
        bases: &[TextureView],
        level: usize,
    ) -> Self {
        let base = Window::whole(graph, level, bases[level].clone());
        Self::blurred(graph, plan, base, &bases[level + 1], |graph, _| {
            Window::whole(graph, level, graph.level(level))
        })
    }

    /// Blurs only where each layer has weight.
    pub fn near_gaze(
        graph: &mut Graph,
        plan: &'a BandsPlan,
        base: Window,
        next_base: &TextureView,
    ) -> Self {
        let level = base.level;
        Self::blurred(graph, plan, base, next_base, |graph, layer| {
            Window::near(graph, plan, level, layer.reach, MARGIN)
        })
    }

    /// `room` makes the window for a layer's blur.
    fn blurred(
        graph: &mut Graph,
        plan: &'a BandsPlan,
        base: Window,
        next_base: &TextureView,
        room: impl Fn(&Graph, &LayerPlan) -> Window,
    ) -> Self {
        let (level, top, plans) = (base.level, plan.band_top, &plan.levels[base.level].layers);
        let gaussians = std::array::from_fn(|index| match plans.get(index) {
            Some(layer @ LayerPlan { blur: Some(kernel), .. }) => {
                let result = room(graph, layer);
                blur(graph, kernel, &base, &result);
                result
            }
            _ => base.clone(),
        });
        let reach = |layer: &LayerPlan| layer.reach.0.min(f32::MAX.into()) as f32;
        let fine_size = fine_size(plan, graph.size, graph.stretch);
        let parameters = Parameters {
            per_fine_texel: [fine_size.width, fine_size.height].map(|side| 1.0 / side as f32),
            reach: std::array::from_fn(|index| plans.get(index).map_or(0.0, reach)),
            wraps: gaussians.each_ref().map(|gaussian| gaussian.wrap),
            level: level as u32,
            surround_scale: if plan.surround.is_some() && level < top {
                (1 << (top - level)) as f32
            } else {
                0.0
            },
            is_highest: (level + 1 == top).into(),
            thresholds: plan.thresholds.into(),
        };
        let (loss_map, is_above_bands) = (plan.loss_map.as_deref(), level == top);
        Self {
            level,
            plans,
            parameters,
            loss_map,
            is_above_bands,
            fine_size,
            in_fine_window: level == 0 && plan.synthesis.is_none(),
            gaussians,
            next_base: next_base.clone(),
        }
    }

    /// A new texture for what the level's cells hold.
    pub fn cells(&self, graph: &Graph) -> TextureView {
        if self.in_fine_window {
            graph.texture(self.fine_size)
        } else {
            graph.level(self.level + 1)
        }
    }

    /// Adds a pass that reads these layers, besides its own `resources`.
    pub fn add_pass(&self, graph: &mut Graph, stage: Stage, resources: &[Binding]) {
        let shader = format!(
            "const LAYERS = {};\nconst IN_FINE_WINDOW = {};\n{}",
            self.plans.len(),
            self.in_fine_window,
            stage.shader
        );
        let gaussians =
            NAMES.into_iter().zip(&self.gaussians).map(|(name, it)| Read(name, &it.view));
        let all =
            gaussians.chain([Read("next_base", &self.next_base)]).chain(resources.iter().copied());
        graph.add(
            Stage { shader: &shader, ..stage }.with(&self.parameters),
            &all.collect::<Vec<_>>(),
        );
    }
}
