//! The passes of the modes that use bands.

use askance_model::plan::{BandsPlan, LayerPlan};
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::Size;
use bytemuck::NoUninit;
use wgpu::TextureView;

use crate::blur::filter;
use crate::graph::{Area, Graph, QUARTERED_BLOCK, Stage};
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;
use crate::surround::find_range;
use crate::synthesis::Synthesis;
use crate::{crowding, freedom};

/// A layer is read this many pixels past its last weight: for the gain's pooling and enlarging.
const LAYER_MARGIN: usize = 8;

/// `Stage` in layers.wgsl.
#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
struct Layers {
    reach: [f32; MAX_LAYERS],
    count: i32,
    level: i32,
    /// Pixels of this level in one of the top level; 0 when colour does not fade.
    surround_scale: f32,
    is_highest: u32,
    thresholds: u32,
    padding: [u32; 3],
}

pub fn build(graph: &mut Graph, plan: &BandsPlan) {
    let mut bases = vec![graph.light.clone()];
    for (level, level_plan) in plan.levels.iter().enumerate() {
        let coarse =
            filter(graph, &level_plan.reduce, &bases[level], level + 1, graph.whole(level + 1));
        bases.push(coarse);
    }
    let top = plan.levels.len();
    // With no fading, the top's base only fills the bindings.
    let [range, mut fading] = match plan.surround {
        Some(surround) => find_range(graph, plan, surround, &bases[surround.from_level]),
        None => [bases[top].clone(), bases[top].clone()],
    };
    let freedom = plan.features.map(|features| freedom::build(graph, features));
    let synthesis = plan
        .synthesis
        .as_ref()
        .zip(freedom.as_ref())
        .map(|(plan, freedom)| Synthesis::prepare(graph, plan, freedom));
    // Unless the picture is displaced, blurs do not depend on the gaze. With synthesis, level 0 has
    // weight in too small a window to be worth blurring whole.
    let ahead = |level| plan.crowding.is_none() && (level > 0 || synthesis.is_none());
    let mut blurred: Vec<_> = (0..top)
        .map(|level| ahead(level).then(|| blur_level(graph, plan, &bases[level], level, true)))
        .collect();
    graph.begin_render();
    if let (Some(crowding), Some(freedom)) = (&plan.crowding, &freedom) {
        bases = crowding::build(graph, plan, crowding, &freedom.chain, &bases);
    }

    let (mut seen, mut faded) = (bases[top].clone(), bases[top].clone());
    for (level, level_plan) in plan.levels.iter().enumerate().rev() {
        let gaussians = blurred[level]
            .take()
            .unwrap_or_else(|| blur_level(graph, plan, &bases[level], level, false));
        let reach = std::array::from_fn(|index| {
            level_plan
                .layers
                .get(index)
                .map_or(0.0, |layer| layer.reach.0.min(f32::MAX.into()) as f32)
        });
        let parameters = Layers {
            reach,
            count: level_plan.layers.len() as i32,
            level: level as i32,
            surround_scale: if plan.surround.is_some() { (1 << (top - level)) as f32 } else { 0.0 },
            is_highest: (level + 1 == top).into(),
            thresholds: plan.thresholds.into(),
            padding: [0; 3],
        };
        let layers = [
            Read("gaussian_0", &gaussians[0]),
            Read("gaussian_1", &gaussians[1]),
            Read("gaussian_2", &gaussians[2]),
            Read("gaussian_3", &gaussians[3]),
            Read("next_base", &bases[level + 1]),
        ];

        let tables = graph.tables(level_plan.layers.iter().map(|layer| &layer.table));
        let (gains, next_fading) = (graph.level(level + 1), fading);
        fading = graph.level(level + 1);
        let area =
            if level == 0 { Area::Fine { level: 1, margin: 1 } } else { graph.whole(level + 1) };
        let weigh = Stage::new("gain", shader!("table", "layers", "gain"), area).with(&parameters);
        let resources = [
            ReadArray("tables", "vec4f", &tables),
            Read("next_fading", &next_fading),
            Write("gains", &gains),
            Write("fading", &fading),
        ];
        graph.add(Stage { block: Size::new(14, 14), ..weigh }, &[&layers[..], &resources].concat());

        let next_seen = seen.clone();
        let weighed = [
            Read("next_seen", &next_seen),
            Read("gains", &gains),
            Read("fading", &fading),
            Read("range", &range),
        ];
        let inputs = [&layers[..], &weighed].concat();
        let whole = graph.whole(level);
        let stage = |name, shader| Stage::new(name, shader, whole).with(&parameters);
        if let (0, Some(synthesis)) = (level, &synthesis) {
            let (light, detail) = (graph.light.clone(), graph.level(0));
            let shader = shader!("layers", "collapse", "synthesis_detail");
            graph.add(
                stage("collapse", shader),
                &[&inputs[..], &[Read("light", &light), Write("detail", &detail)]].concat(),
            );
            let inputs =
                [Read("detail", &detail), Read("range", &range), Read("fading", &next_fading)];
            synthesis.finish(graph, parameters.surround_scale, &inputs);
        } else if level == 0 {
            let shader =
                shader!("srgb", "finish", "layers", "collapse", "surround", "collapse_finest");
            graph.add_finishing(
                Stage { block: QUARTERED_BLOCK, ..stage("finish", shader) },
                &[&inputs[..], &[Read("faded", &faded)]].concat(),
            );
        } else if level == 1 && synthesis.is_none() {
            (seen, faded) = (graph.level(1), graph.level(1));
            let shader = shader!("layers", "collapse", "surround", "collapse_half");
            let outputs = [Write("seen", &seen), Write("faded", &faded)];
            graph.add(stage("collapse", shader), &[&inputs[..], &outputs].concat());
        } else {
            seen = graph.level(level);
            let shader = shader!("layers", "collapse", "collapse_coarse");
            graph.add(stage("collapse", shader), &[&inputs[..], &[Write("seen", &seen)]].concat());
        }
    }
}

/// Each layer's finer Gaussian: `everywhere`, or only where the layer has weight.
fn blur_level(
    graph: &mut Graph,
    plan: &BandsPlan,
    base: &TextureView,
    level: usize,
    everywhere: bool,
) -> [TextureView; MAX_LAYERS] {
    std::array::from_fn(|index| match plan.levels[level].layers.get(index) {
        Some(LayerPlan { blur: Some(kernel), reach, .. }) => {
            let near = Area::Near { reach: *reach, level, margin: LAYER_MARGIN };
            filter(graph, kernel, base, level, if everywhere { graph.whole(level) } else { near })
        }
        _ => base.clone(),
    })
}
