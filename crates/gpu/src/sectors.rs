//! The passes of the grids of rings and spokes.

use askance_model::plan::SectorsPlan;
use askance_model::units::Size;

use crate::graph::{Area, Graph, Stage};
use crate::shader::Binding::{Read, ReadArray, WriteArray};
use crate::shader::shader;

pub fn build(graph: &mut Graph, plan: &SectorsPlan) {
    graph.begin_render();
    let rings = graph.array(&plan.cells);
    let sums = graph.array(&vec![[0_u32; 8]; plan.cell_count]);
    let means = graph.array(&vec![[0.0_f32; 4]; plan.cell_count]);
    let (rings, sums) =
        (ReadArray("rings", "vec2u", &rings), WriteArray("sums", "atomic<u32>", &sums));
    let spacing = [plan.rings.a.0 as f32, plan.rings.step as f32, 0.0, 0.0];

    let light = graph.light.clone();
    let pool =
        Stage::new("pool", shader!("sectors", "sectors_pool"), graph.whole(0)).with(&spacing);
    graph.add(Stage { block: Size::new(64, 32), ..pool }, &[rings, sums, Read("light", &light)]);

    let mean = Stage::new(
        "mean",
        shader!("sectors", "sectors_mean"),
        Area::Whole(Size::new(plan.cell_count, 1)),
    );
    let mean = Stage { block: Size::new(256, 1), ..mean }.with(&spacing);
    graph.add(mean, &[rings, sums, WriteArray("means", "vec4f", &means)]);

    let paint =
        Stage::new("paint", shader!("srgb", "finish", "sectors", "sectors_paint"), graph.whole(0));
    graph.add_finishing(paint.with(&spacing), &[rings, ReadArray("means", "vec4f", &means)]);
}
