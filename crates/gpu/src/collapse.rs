//! The passes that add the weighted layers together, from the top level down to the output.

use wgpu::TextureView;

use crate::gain::{self, Contrasts};
use crate::graph::Graph;
use crate::kept::{RGB, Source};
use crate::layers::Layers;
use crate::shader::Binding::{Read, ReadArray, Write};
use crate::shader::shader;
use crate::stage::{Area, QUARTERED_BLOCK, Stage};
use crate::surround::Surround;
use crate::synthesis::Synthesis;

/// What the levels so far hand to the next finer one.
pub struct Collapse<'a> {
    surround: &'a Surround,
    seen: TextureView,
    /// The sums of gain.wgsl.
    fading: TextureView,
    /// From level 1: `seen` with its colour faded, which is final away from the gaze.
    faded: TextureView,
}

impl<'a> Collapse<'a> {
    pub fn from_top(base: &TextureView, surround: &'a Surround) -> Self {
        Self { surround, seen: base.clone(), fading: surround.kept.clone(), faded: base.clone() }
    }

    /// Adds one level. Level 0 writes the output.
    pub fn add(
        &mut self,
        graph: &mut Graph,
        layers: &Layers,
        contrasts: Option<&Contrasts>,
        synthesis: Option<&Synthesis>,
    ) {
        let [gains, fading] = gain::weigh(graph, layers, contrasts, &self.fading);
        let (level, next_seen, colour) =
            (layers.level, self.seen.clone(), self.surround.bindings());
        let inputs = [
            Read("next_seen", &next_seen),
            Read("gains", &gains),
            Read("fading", &fading),
            colour[0],
            colour[1],
        ];
        let pass = |graph: &mut Graph, stage, own: &[_]| {
            layers.add_pass(graph, stage, &[&inputs, own].concat())
        };
        let finest =
            |name, shader| Stage::new(name, shader, Area::Output).in_blocks(QUARTERED_BLOCK);
        let coarser = |shader| Stage::new("collapse", shader, Area::Needed(level));
        let (source, light, output) =
            (graph.source.clone(), graph.light.clone(), graph.output.clone());
        // What this level makes; the last one, unless synthesis follows, makes the output.
        let made = match (level, synthesis) {
            (0, None) => output,
            (1, None) => graph.texture(layers.fine_size),
            _ => graph.level(level),
        };
        let faded =
            if level == 1 && synthesis.is_none() { graph.level(1) } else { self.faded.clone() };
        match (level, synthesis) {
            (0, Some(synthesis)) => {
                let stage = finest("collapse", shader!("layers", "collapse", "synthesis_detail"));
                let edges = ReadArray("on_long_edge", "u32", &synthesis.on_long_edge);
                pass(graph, stage, &[Read("light", &light), edges, Write("detail", &made)]);
                graph.keep("synthesis_detail", 0, &[1.0; 4], Source::Texture(made.clone()));
                let inputs =
                    [Read("detail", &made), Read("fading", &self.fading), colour[0], colour[1]];
                synthesis.finish(graph, layers.parameters.surround_scale, &inputs);
            }
            (0, None) => {
                let stage = finest(
                    "finish",
                    shader!("srgb", "finish", "layers", "collapse", "fade", "collapse_finest"),
                );
                pass(
                    graph,
                    stage,
                    &[
                        Read("source", &source),
                        Read("light", &light),
                        Read("faded", &faded),
                        Write("output", &made),
                    ],
                );
            }
            (1, None) => {
                let stage = coarser(shader!("layers", "collapse", "fade", "collapse_half"));
                pass(graph, stage, &[Write("seen", &made), Write("faded", &faded)]);
                graph.keep("fade", 1, RGB, Source::Texture(faded.clone()));
            }
            _ => {
                pass(
                    graph,
                    coarser(shader!("layers", "collapse", "collapse_coarse")),
                    &[Write("seen", &made)],
                );
                if layers.parameters.surround_scale > 0.0 {
                    graph.keep("gain", level, &[1.0; 4], Source::Enlarged(fading.clone()));
                }
                graph.keep("collapse", level, RGB, Source::Texture(made.clone()));
            }
        }
        (self.seen, self.faded) = (made, faded);
        if !layers.is_above_bands {
            self.fading = fading;
        }
    }
}
