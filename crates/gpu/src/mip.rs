//! The passes of `mip` and of the `rect` grid.

use askance_model::plan::MipPlan;
use askance_model::units::Size;
use wgpu::TextureView;

use crate::graph::{Area, Graph, Stage};
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;

pub fn build(graph: &mut Graph, plan: &MipPlan) {
    let chain = build_chain(graph, plan.depth);
    graph.begin_render();
    let shader = if plan.tiled {
        shader!("table", "srgb", "finish", "mip_tiled")
    } else {
        shader!("table", "srgb", "finish", "mip")
    };
    let tables = graph.tables([&plan.levels]);
    let stage = Stage::new("mip", shader, graph.whole(0));
    graph.add_finishing(stage, &[Read("chain", &chain), ReadArray("tables", "vec4f", &tables)]);
}

/// Levels 1 to `depth` of the picture, as the MIP levels of one texture. It is padded with its
/// edges so that each level is exactly half of the last; otherwise the sampler would shift them.
pub fn build_chain(graph: &mut Graph, depth: usize) -> TextureView {
    let top = graph.size.at_level(depth);
    let padded =
        |level: usize| Size::new(top.width << (depth - level), top.height << (depth - level));
    let chain = graph.chain(padded(1), depth);
    let mut fine = graph.light.clone();
    for level in 1..=depth {
        let coarse = chain.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level: level as u32 - 1,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let Size { width, height } = graph.size.at_level(level);
        let last = [width as i32 - 1, height as i32 - 1, 0, 0];
        let stage = Stage::new("chain", shader!("chain"), Area::Whole(padded(level))).with(&last);
        graph.add(stage, &[Read("fine", &fine), Write("coarse", &coarse)]);
        fine = coarse;
    }
    chain.create_view(&Default::default())
}
