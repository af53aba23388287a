//! The passes of crowding, which make a displaced pyramid for the bands to work on.

use askance_model::crowding::{GATE_RINGS, GATE_SPOKES, WARP_LEVELS};
use askance_model::plan::{BandsPlan, CrowdingPlan, WARP_MARGIN};
use askance_model::units::Size;
use wgpu::TextureView;

use crate::blur::filter;
use crate::graph::{Area, Graph, Stage};
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;

/// Gives `bases`, displaced. Level 0 is only made near the gaze.
pub fn build(
    graph: &mut Graph,
    bands: &BandsPlan,
    plan: &CrowdingPlan,
    freedom: &TextureView,
    bases: &[TextureView],
) -> Vec<TextureView> {
    let gate = build_gate(graph, plan, freedom);
    let (field, tables) = (graph.level(1), graph.tables([&plan.table]));
    let stage = Stage::new(
        "displace",
        shader!("table", "noise", "freedom_lookup", "displace"),
        graph.whole(1),
    );
    graph.add(
        stage,
        &[
            ReadArray("tables", "vec4f", &tables),
            Read("freedom", freedom),
            Read("gate", &gate),
            Write("field", &field),
        ],
    );

    let last = bases.len().min(WARP_LEVELS) - 1;
    let names: [_; WARP_LEVELS] = ["base_0", "base_1", "base_2", "base_3", "base_4"];
    let near = Area::Near { reach: bands.fine_reach, level: 0, margin: WARP_MARGIN };
    let mut displaced = vec![graph.level(0), graph.level(1)];
    for (level, area) in [near, graph.whole(1)].into_iter().enumerate() {
        let mut resources = vec![Read("field", &field), Write("displaced", &displaced[level])];
        resources.extend(
            names.iter().enumerate().map(|(index, name)| Read(name, &bases[index.min(last)])),
        );
        let parameters = [level as u32, plan.jacobian.into(), last as u32, 0];
        graph.add(Stage::new("warp", shader!("warp"), area).with(&parameters), &resources);
    }
    for (level, plan) in bands.levels.iter().enumerate().skip(1) {
        displaced.push(filter(
            graph,
            &plan.reduce,
            &displaced[level],
            level + 1,
            graph.whole(level + 1),
        ));
    }
    displaced
}

fn build_gate(graph: &mut Graph, plan: &CrowdingPlan, freedom: &TextureView) -> TextureView {
    let cells = Size::new(GATE_SPOKES, GATE_RINGS);
    let wrapped = Size::new(GATE_SPOKES + 1, GATE_RINGS);
    let [clutter, products, gate] = [wrapped, cells, wrapped].map(|size| graph.texture(size));
    let (rings, taps) = (graph.array(&plan.rings), graph.array(&plan.pooling.taps));
    let rings = ReadArray("rings", "vec4f", &rings);
    let stage = Stage::new("gate", shader!("freedom_lookup", "gate_clutter"), Area::Whole(wrapped));
    graph.add(stage, &[rings, Read("freedom", freedom), Write("clutter", &clutter)]);
    let stage = Stage::new("gate", shader!("features", "gate_products"), Area::Whole(cells));
    graph.add(stage, &[rings, Read("clutter", &clutter), Write("products", &products)]);
    let stage = Stage::new("gate", shader!("features", "gate"), Area::Whole(cells));
    let resources =
        [ReadArray("taps", "f32", &taps), Read("products", &products), Write("gate", &gate)];
    graph.add(Stage { block: Size::new(GATE_SPOKES, 1), ..stage }, &resources);
    gate
}
