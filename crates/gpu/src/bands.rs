//! The passes of the modes that use bands.

use askance_model::kernel::{Kernel, MAX_TAPS};
use askance_model::plan::{BandsPlan, SurroundPlan};
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::Size;
use bytemuck::NoUninit;
use wgpu::TextureView;

use crate::graph::{Area, Graph, Stage};
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;

/// A layer is read this many pixels past its last weight: for the gain's pooling and enlarging.
const LAYER_MARGIN: usize = 8;

/// `Stage` in blur.wgsl.
#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
struct Filter {
    /// Each tap's weight; and for each pair of taps, its weight and its offset.
    taps: [[f32; 4]; MAX_TAPS],
    count: i32,
    stride: i32,
    lead: i32,
    padding: i32,
}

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
    graph.begin_render();

    let (mut seen, mut faded) = (bases[top].clone(), bases[top].clone());
    for (level, level_plan) in plan.levels.iter().enumerate().rev() {
        let mut gaussians = [0; MAX_LAYERS].map(|_| bases[level].clone());
        let mut reach = [0.0; MAX_LAYERS];
        for (index, layer) in level_plan.layers.iter().enumerate() {
            reach[index] = layer.reach.0.min(f32::MAX.into()) as f32;
            if let Some(kernel) = &layer.blur {
                let area = Area::Near { reach: layer.reach, level, margin: LAYER_MARGIN };
                gaussians[index] = filter(graph, kernel, &bases[level], level, area);
            }
        }
        let parameters = Layers {
            reach,
            count: level_plan.layers.len() as i32,
            level: level as i32,
            surround_scale: if plan.surround.is_some() { (1 << (top - level)) as f32 } else { 0.0 },
            is_highest: (level + 1 == top).into(),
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
        if level == 0 {
            let shader =
                shader!("srgb", "finish", "layers", "collapse", "surround", "collapse_finest");
            graph.add_finishing(
                stage("finish", shader),
                &[&inputs[..], &[Read("faded", &faded)]].concat(),
            );
        } else if level == 1 {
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

/// Blurs or reduces `source` into a new texture of `level`.
fn filter(
    graph: &mut Graph,
    kernel: &Kernel,
    source: &TextureView,
    level: usize,
    area: Area,
) -> TextureView {
    let mut taps = [[0.0; 4]; MAX_TAPS];
    for (tap, &weight) in taps.iter_mut().zip(&kernel.taps) {
        tap[0] = weight;
    }
    for (index, pair) in kernel.taps.chunks(2).enumerate() {
        let weight: f32 = pair.iter().sum();
        taps[index][1] = weight;
        taps[index][2] = (2 * index) as f32 + (weight - pair[0]) / weight;
    }
    let (stride, lead) = (kernel.stride(), kernel.lead() as i32);
    let parameters =
        Filter { taps, count: kernel.taps.len() as i32, stride: stride as i32, lead, padding: 0 };
    let name = if stride == 1 { "blur" } else { "reduce" };
    let stage =
        Stage { block: Size::new(16, 32 / stride), ..Stage::new(name, shader!("blur"), area) };
    let result = graph.level(level);
    graph.add(stage.with(&parameters), &[Read("source", source), Write("result", &result)]);
    result
}

/// The range of colour round each place, and the fading sums that the top level starts with.
fn find_range(
    graph: &mut Graph,
    plan: &BandsPlan,
    surround: SurroundPlan,
    base: &TextureView,
) -> [TextureView; 2] {
    let mut chromaticity = graph.level(surround.from_level);
    let stage =
        Stage::new("surround", shader!("surround_chromaticity"), graph.whole(surround.from_level));
    graph.add(stage, &[Read("base", base), Write("chromaticity", &chromaticity)]);
    let top = plan.levels.len();
    for level in surround.from_level..top {
        chromaticity = filter(
            graph,
            &plan.levels[level].reduce,
            &chromaticity,
            level + 1,
            graph.whole(level + 1),
        );
    }
    let radius = surround.radius as i32;
    let range = [[radius, -1, 0, 0], [2 * radius, 1, 0, 0]].iter().fold(
        chromaticity.clone(),
        |values, parameters| {
            let range = graph.level(top);
            let stage = Stage::new("surround", shader!("surround_range"), graph.whole(top));
            graph.add(stage.with(parameters), &[Read("values", &values), Write("range", &range)]);
            range
        },
    );
    let kept = graph.level(top);
    let stage = Stage::new("surround", shader!("surround_kept"), graph.whole(top));
    graph.add(
        stage,
        &[Read("chromaticity", &chromaticity), Read("range", &range), Write("kept", &kept)],
    );
    [range, kept]
}
