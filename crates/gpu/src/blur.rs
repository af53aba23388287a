//! The pass that blurs within a level, or reduces to the next.

use askance_model::kernel::{Kernel, MAX_TAPS};
use askance_model::units::Size;
use bytemuck::NoUninit;
use wgpu::TextureView;

use crate::graph::{Area, Graph, Stage};
use crate::shader::Binding::{Read, Write};
use crate::shader::shader;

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

/// Blurs or reduces `source` into a new texture of `level`.
pub fn filter(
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
