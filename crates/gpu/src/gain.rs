//! The passes that measure each layer's local contrast, and turn it into a gain.

use askance_model::units::Size;
use wgpu::TextureView;

use crate::graph::Graph;
use crate::layers::Layers;
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;
use crate::stage::{Area, Stage};

/// The cells that one workgroup of contrast.wgsl measures.
const MEASURED_BLOCK: Size = Size { width: 14, height: 14 };

const CHANNELS: [&str; 3] = ["luminance", "red_green", "blue_yellow"];

/// For each of [`CHANNELS`], a texel holds the contrasts of a level's layers.
pub type Contrasts = [TextureView; 3];

pub fn measure_ahead(graph: &mut Graph, layers: &Layers) -> Contrasts {
    let contrasts = CHANNELS.map(|_| graph.level(layers.level + 1));
    let outputs = [0, 1, 2].map(|channel| Write(CHANNELS[channel], &contrasts[channel]));
    let stage = Stage::new(
        "contrast",
        shader!("layers", "contrast", "contrast_ahead"),
        graph.whole(layers.level + 1),
    );
    layers.add_pass(graph, stage.in_blocks(MEASURED_BLOCK), &outputs);
    contrasts
}

/// Gives `[gains, fading]` at the next level's size. Without `contrasts`, they are measured now.
pub fn weigh(
    graph: &mut Graph,
    layers: &Layers,
    contrasts: Option<&Contrasts>,
    next_fading: &TextureView,
) -> [TextureView; 2] {
    let level = layers.level;
    let losses = layers.plans.iter().flat_map(|layer| &layer.loss);
    let all: Vec<_> = layers.plans.iter().map(|layer| &layer.table).chain(losses).collect();
    let (tables, map) = graph.tables_and_map(&all, layers.loss_map);
    let (gains, fading) = (layers.cells(graph), layers.cells(graph));
    let mut resources = vec![
        ReadArray("tables", "vec4f", &tables),
        Read("next_fading", next_fading),
        Write("gains", &gains),
        Write("fading", &fading),
    ];
    resources.extend(
        CHANNELS
            .into_iter()
            .zip(contrasts.into_iter().flatten())
            .map(|(name, view)| Read(name, view)),
    );
    let area =
        if level == 0 { Area::Fine { level: 1, margin: 1 } } else { Area::Needed(level + 1) };
    let stage = match contrasts {
        Some(_) => {
            Stage::new("gain", shader!("table", "loss", "layers", "gain", "gain_ahead"), area)
        }
        None => Stage::new(
            "gain",
            shader!("table", "loss", "layers", "contrast", "gain", "gain_measuring"),
            area,
        )
        .in_blocks(MEASURED_BLOCK),
    };
    let shader =
        format!("const HAS_LOSS = {};\n{map}{}", all.len() > layers.plans.len(), stage.shader);
    layers.add_pass(graph, Stage { shader: &shader, ..stage }, &resources);
    [gains, fading]
}
