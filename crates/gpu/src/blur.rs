//! The passes that blur within a level, and reduce to the next.

use askance_model::kernel::{Kernel, MAX_TAPS};
use askance_model::plan::BandsPlan;
use askance_model::units::Size;
use wgpu::TextureView;

use crate::graph::Graph;
use crate::shader::Binding::{self, Read, Sampler, Write};
use crate::shader::shader;
use crate::stage::{Area, Stage};
use crate::uniform::uniform;
use crate::window::Window;

/// The pixels that one workgroup of each shader makes.
const BLURRED_BLOCK: Size = Size { width: 16, height: 32 };
const REDUCED_BLOCK: Size = Size { width: 56, height: 4 };

type Taps = [[f32; 4]; MAX_TAPS];

uniform! { struct Blurring { taps: Taps, per_texel: [f32; 2], level: u32, radius: f32, wrap: i32 } }
uniform! { struct Reducing { taps: Taps, last: [i32; 2] } }

/// Adds the base of each level that `bases` lacks, each within its `area`.
pub fn reduce_all(
    graph: &mut Graph,
    plan: &BandsPlan,
    mut bases: Vec<TextureView>,
    area: impl Fn(usize) -> Area,
) -> Vec<TextureView> {
    for level in bases.len()..=plan.levels.len() {
        bases.push(reduce(
            graph,
            &plan.levels[level - 1].reduce,
            &bases[level - 1],
            level,
            area(level),
        ));
    }
    bases
}

/// Reduces `source` into a new texture of `level`.
pub fn reduce(
    graph: &mut Graph,
    kernel: &Kernel,
    source: &TextureView,
    level: usize,
    area: Area,
) -> TextureView {
    reduce_where(graph, kernel, (source, level, area), (shader!("reduce_all"), None))
}

/// The same, but only where the `is_stale` of this shader says. It may read one more resource.
pub fn reduce_where(
    graph: &mut Graph,
    kernel: &Kernel,
    (source, level, area): (&TextureView, usize, Area),
    (is_stale, resource): (&str, Option<Binding>),
) -> TextureView {
    let Size { width, height } = graph.size.at_level(level - 1);
    let parameters = Reducing { taps: taps(kernel), last: [width as i32 - 1, height as i32 - 1] };
    let shader = format!("const COUNT = {};\n{is_stale}{}", kernel.taps.len(), shader!("reduce"));
    let (stage, result) =
        (Stage::new("reduce", &shader, area).in_blocks(REDUCED_BLOCK), graph.level(level));
    let resources = [Read("source", source), Write("result", &result)].into_iter().chain(resource);
    graph.add(stage.with(&parameters), &Vec::from_iter(resources));
    result
}

/// Fills `result`, which is of the same level as `source`.
pub fn blur(graph: &mut Graph, kernel: &Kernel, source: &Window, result: &Window) {
    let Window { level, radius, wrap, area, .. } = *result;
    let texture = source.view.texture();
    let per_texel = [texture.width(), texture.height()].map(|side| 1.0 / side as f32);
    let parameters = Blurring { taps: taps(kernel), per_texel, level: level as u32, radius, wrap };
    let shader = format!(
        "const COUNT = {};\nconst SOURCE_WRAPS = {};\nconst RESULT_WRAPS = {};\n{}",
        kernel.taps.len(),
        source.wraps(),
        result.wraps(),
        shader!("blur")
    );
    let resources = [
        Read("source", &source.view),
        Sampler("wrapping", &graph.gpu.wrapping),
        Write("result", &result.view),
    ];
    graph.add(
        Stage::new("blur", &shader, area).in_blocks(BLURRED_BLOCK).with(&parameters),
        &resources,
    );
}

fn taps(kernel: &Kernel) -> Taps {
    let mut taps = Taps::default();
    for (tap, &weight) in taps.iter_mut().zip(&kernel.taps) {
        tap[0] = weight;
    }
    for (index, pair) in kernel.taps.chunks(2).enumerate() {
        let weight: f32 = pair.iter().sum();
        taps[index][1] = weight;
        taps[index][2] = (2 * index) as f32 + (weight - pair[0]) / weight;
    }
    taps
}
