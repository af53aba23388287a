//! The passes of displacement.

use askance_model::displacement::WARP_LEVELS;
use askance_model::plan::DisplacementPlan;
use wgpu::TextureView;

use crate::graph::Graph;
use crate::kept::{RGB, Source};
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;
use crate::stage::Stage;
use crate::uniform::uniform;
use crate::window::Window;

uniform! { struct Warping { level: u32, jacobian: u32, last: u32, radius: f32, wrap: i32 } }

/// Adds the passes that fill levels 0 and 1 for a gaze.
pub fn build(
    graph: &mut Graph,
    plan: &DisplacementPlan,
    freedom: &TextureView,
    bases: &[TextureView],
    moved: &[Window; 2],
) {
    let (field, tables) = (graph.level(1), graph.tables([&plan.table]));
    let shader = shader!("table", "noise", "freedom_lookup", "displace");
    graph.add(
        Stage::new("displace", shader, graph.whole(1)),
        &[ReadArray("tables", "vec4f", &tables), Read("freedom", freedom), Write("field", &field)],
    );
    graph.keep("displace", 1, &[1.0; 2], Source::Texture(field.clone()));

    let last = bases.len().min(WARP_LEVELS) - 1;
    let names: [_; WARP_LEVELS] = ["base_0", "base_1", "base_2", "base_3", "base_4"];
    for displaced in moved {
        let mut resources = vec![Read("field", &field), Write("displaced", &displaced.view)];
        resources.extend(
            names.iter().enumerate().map(|(index, name)| Read(name, &bases[index.min(last)])),
        );
        let Window { level, radius, wrap, area, .. } = *displaced;
        let parameters = Warping {
            level: level as u32,
            jacobian: plan.jacobian.into(),
            last: last as u32,
            radius,
            wrap,
        };
        graph.add(Stage::new("warp", shader!("warp"), area).with(&parameters), &resources);
    }
    graph.keep("warp", 1, RGB, Source::Texture(moved[1].view.clone()));
}
