//! The passes of crowding, which choose between the picture and its twin, mark by mark.

use askance_model::marks::fitted::{FIRST, LAST, SECOND};
use askance_model::marks::{BLOCK_SIDE, BOTH_SIDES, MARK_CELL};
use askance_model::plan::{BandsPlan, CrowdingPlan};
use askance_model::units::Size;
use wgpu::{Buffer, TextureView};

use crate::blur::{reduce, reduce_where};
use crate::graph::Graph;
use crate::kept::{RGB, Source};
use crate::shader::Binding::{self, Read, ReadArray, Write, WriteArray};
use crate::shader::shader;
use crate::stage::{Area, QUARTERED_BLOCK, Stage};
use crate::uniform::uniform;
use crate::window::Window;

/// The words of `sides` that one workgroup searches. Must equal `WORDS` in marks_find.wgsl.
const FINDING_BLOCK: Size = Size { width: 4, height: 32 };

/// The outlines that one workgroup judges at a time. Must equal the size in marks_store.wgsl.
const STORING_BLOCK: Size = Size { width: 32, height: 1 };

/// So many threads have one outline each in a page full of text.
const PIXELS_PER_STORING_THREAD: usize = 96;

/// The side of a square of the picture that is chosen again as a whole: one workgroup's block of level 1.
pub const STALE_SIDE: usize = 2 * QUARTERED_BLOCK.width;

// In marks.wgsl.
uniform! {
    struct Parameters {
        level: u32,
        tallest: i32,
        widest: i32,
        farthest_neighbour: i32,
        acuity_slope: f32,
        spared: f32,
        jacobian: u32,
        chosen_level: u32,
        chosen_radius: f32,
        chosen_wrap: i32,
    }
}

pub struct Crowding {
    parameters: Parameters,
    /// How many cells there are for marks.
    grid: Size,
    cells: Buffer,
    claims: Buffer,
    neighbours: Buffer,
    boxes: Buffer,
    /// In linear light, at levels 0 and 1.
    twin: [TextureView; 2],
}

impl Crowding {
    /// Adds the passes that do not depend on the gaze.
    pub fn prepare(
        graph: &mut Graph,
        bands: &BandsPlan,
        CrowdingPlan { marks, jacobian, spared }: CrowdingPlan,
    ) -> Self {
        let parameters = Parameters {
            level: marks.level as u32,
            tallest: marks.tallest,
            widest: marks.widest,
            farthest_neighbour: marks.farthest_neighbour,
            acuity_slope: marks.acuity_slope,
            spared: spared.0 as f32,
            jacobian: jacobian.into(),
            chosen_level: 0,
            chosen_radius: 0.0,
            chosen_wrap: 0,
        };
        let pixels = graph.size.at_level(marks.level);
        let [tone_words, side_words, grid, blocks] =
            [[4, 1], [32, 1], MARK_CELL, [BLOCK_SIDE; 2]].map(|each| pixels.divided(each));
        let [tones, cells, favourites, claims, exposed] =
            [tone_words, grid, grid, pixels.at_level(1), blocks]
                .map(|size| graph.scratch::<u32>(size));
        let sides = graph.scratch::<[u32; 4]>(side_words);
        // Its length, and then the outlines. Those of one side or core are a pixel apart and four tall, so at most one
        // pixel in ten starts one of each, and objects are rarer.
        let listed = Size::new(pixels.width + 2, pixels.height + 2).divided([2, 1]).area();
        let listed = graph.scratch::<[u32; 4]>(Size::new(listed.div_ceil(4).max(grid.area()), 1));
        // The boxes take the place of the outlines, which are by then no longer needed.
        let (neighbours, boxes) = (graph.scratch::<[u32; 4]>(grid), listed.clone());
        let (source, [twin, twin_light]) = (graph.source.clone(), graph.picture());
        let stage =
            |name, shader, size| Stage::new(name, shader, Area::Whole(size)).with(&parameters);

        graph.add(
            stage("sides", shader!("marks", "tones"), tone_words),
            &[
                Read("source", &source),
                WriteArray("tones", "u32", &tones),
                WriteArray("cells", "u32", &cells),
                WriteArray("claims", "u32", &claims),
                WriteArray("exposed", "u32", &exposed),
                WriteArray("listed", "u32", &listed),
            ],
        );
        let tones = words("tones", &tones);
        graph.add(
            stage("sides", shader!("marks", "sides"), tone_words),
            &[tones, WriteArray("sides", "vec4u", &sides)],
        );
        let (sides_read, rows) = (
            words("sides", &sides),
            (BOTH_SIDES + 1) * side_words.height.next_multiple_of(FINDING_BLOCK.height),
        );
        let finding = stage(
            "outlines",
            shader!("marks", "outline", "marks_find"),
            Size::new(side_words.width, rows),
        );
        graph.add(
            finding.in_blocks(FINDING_BLOCK),
            &[tones, sides_read, atomics("listed", &listed)],
        );
        let threads =
            pixels.area().div_ceil(PIXELS_PER_STORING_THREAD).next_multiple_of(STORING_BLOCK.width);
        let storing = shader!("marks", "outline", "describe", "network", "shape", "marks_store");
        let weights = graph.array(&network_weights());
        graph.add(
            stage("network", storing, Size::new(threads, 1)).in_blocks(STORING_BLOCK),
            &[
                tones,
                sides_read,
                words("listed", &listed),
                ReadArray("weights", "vec4f", &weights),
                atomics("cells", &cells),
            ],
        );
        let found = [words("cells", &cells), words("claims", &claims)];
        graph.add(
            stage("claims", shader!("marks", "claim", "marks_claim"), grid),
            &[found[0], atomics("claims", &claims)],
        );
        graph.add(
            stage("claims", shader!("marks", "marks_lookup", "marks_expose"), grid),
            &[found[0], found[1], atomics("exposed", &exposed)],
        );
        graph.add(
            stage("neighbours", shader!("marks", "marks_lookup", "neighbours"), grid),
            &[
                found[0],
                words("exposed", &exposed),
                WriteArray("neighbours", "vec4u", &neighbours),
                WriteArray("favourites", "u32", &favourites),
            ],
        );
        let favourites = words("favourites", &favourites);
        graph.add(
            stage("claims", shader!("marks", "marks_lookup", "claim", "boxes", "pairs"), grid),
            &[
                found[0],
                favourites,
                atomics("claims", &claims),
                WriteArray("boxes", "vec4u", &boxes),
            ],
        );
        graph.add(
            stage("twin", shader!("srgb", "noise", "marks", "boxes", "twin"), graph.size),
            &[
                found[1],
                ReadArray("boxes", "vec4u", &boxes),
                Read("source", &source),
                Write("twin", &twin),
            ],
        );
        let reduced = reduce(graph, &bands.levels[0].reduce, &twin_light, 1, graph.whole(1));
        for (stage, words) in
            [("sides", &sides), ("shape", &cells), ("neighbours", &neighbours), ("pairs", &claims)]
        {
            graph.keep(stage, marks.level, &[1.0], Source::Words(words.clone()));
        }
        graph.keep("twin", 1, RGB, Source::Texture(reduced.clone()));
        Self { parameters, grid, cells, claims, neighbours, boxes, twin: [twin_light, reduced] }
    }

    /// Adds the passes that fill levels 0 and 1 for a gaze, and level 2, which it gives.
    pub fn choose(
        &self,
        graph: &mut Graph,
        bands: &BandsPlan,
        bases: &[TextureView],
        moved: &[Window; 2],
    ) -> TextureView {
        let jumbled = graph.scratch::<f32>(self.grid);
        let changed = graph.scratch::<u32>(graph.size.divided([STALE_SIDE; 2]));
        let stage = Stage::new(
            "zone",
            shader!("marks", "marks_lookup", "boxes", "changed", "zone"),
            Area::Whole(self.grid),
        );
        let resources = [
            words("cells", &self.cells),
            ReadArray("neighbours", "vec4u", &self.neighbours),
            ReadArray("boxes", "vec4u", &self.boxes),
            WriteArray("jumbled", "f32", &jumbled),
            atomics("changed", &changed),
        ];
        graph.add(stage.with(&self.parameters), &resources);
        graph.keep(
            "zone",
            self.parameters.level as usize,
            &[1.0],
            Source::Floats(jumbled.clone(), 1),
        );
        for window in moved {
            let Window { level, radius, wrap, area, .. } = *window;
            let parameters = Parameters {
                chosen_level: level as u32,
                chosen_radius: radius,
                chosen_wrap: wrap,
                ..self.parameters
            };
            let resources = [
                words("claims", &self.claims),
                words("changed", &changed),
                ReadArray("jumbled", "f32", &jumbled),
                Read("base", &bases[level]),
                Read("twin", &self.twin[level]),
                Write("moved", &window.view),
            ];
            let stage = Stage::new("choose", shader!("marks", "changed", "choose"), area)
                .in_blocks(QUARTERED_BLOCK);
            graph.add(stage.with(&parameters), &resources);
        }
        graph.keep("choose", 1, RGB, Source::Texture(moved[1].view.clone()));
        let stale = (shader!("changed", "reduce_changed"), Some(words("changed", &changed)));
        reduce_where(graph, &bands.levels[1].reduce, (&moved[1].view, 2, Area::Needed(2)), stale)
    }
}

/// As network.wgsl reads them, in whole vectors.
fn network_weights() -> Vec<f32> {
    let all = [FIRST.as_flattened(), SECOND.as_flattened(), &LAST, &[0; 3]];
    all.concat().into_iter().map(f32::from).collect()
}

fn words<'a>(name: &'a str, buffer: &'a Buffer) -> Binding<'a> {
    ReadArray(name, "u32", buffer)
}

fn atomics<'a>(name: &'a str, buffer: &'a Buffer) -> Binding<'a> {
    WriteArray(name, "atomic<u32>", buffer)
}
