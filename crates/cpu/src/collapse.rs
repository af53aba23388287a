//! Adding a level's weighted layers to what is seen of the coarser levels.

use askance_model::geometry::Eye;
use askance_model::kernel::Kernel;
use askance_model::plan::{BandsPlan, LayerPlan};
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::blur::{Base, blur};
use crate::finish::View;
use crate::gain::{ENERGY_MARGIN, HalfTile, split, weigh};
use crate::lanes::{LANES, splat};
use crate::patch::{Full, Half, Scratch, enlarge, enlarge_inner, inner_columns, quad, rows};
use crate::planes::Planes;

/// First channel of the RGB light seen so far, in the planes that a level hands to the next finer one.
pub const SEEN: usize = 0;
/// First channel of the four fading sums of [`weigh`], in the same planes.
pub const FADING: usize = 3;
/// Level 1 only: first channel of the RGB light with its colour faded, which is final away from the gaze.
pub const FADED: usize = 7;

/// One level's layers, and the Gaussians that they lie between.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub level: usize,
    pub layers: &'a [LayerPlan],
    pub base: Base<'a>,
    pub next_base: &'a Planes,
}

/// What a tile of one level is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub layers: Layers<'a>,
    pub plan: &'a BandsPlan,
    /// What is seen at the next level, from channel [`SEEN`].
    pub next_seen: &'a Planes,
    /// The next level's fading sums, in its last four channels before [`FADED`].
    pub next_fading: Option<&'a Planes>,
}

/// Leaves the tile in `scratch.seen`, and the fading sums at half resolution in `scratch.fading`.
#[simd]
pub fn collapse<S: Simd>(
    simd: S,
    view: &View,
    sources: Sources,
    tile: Rect,
    scratch: &mut Scratch,
) {
    let Scratch { seen, half, fading, .. } = scratch;
    let half_tile = HalfTile { level: sources.layers.level + 1, rect: tile.at_level(1) };
    let (half_rows, half_size) =
        (rows(half_tile.rect.size().height, 1), sources.layers.next_base.size);
    sources.next_seen.load(SEEN, half_tile.rect, half_rows.clone(), &mut half[..3]);
    enlarge_inner(simd, &half[..3], half_tile.rect.size(), seen);
    if let Some(sums) = sources.next_fading {
        sums.load(sums.channels.min(FADED) - 4, half_tile.rect, half_rows, fading);
    }
    let layers = load_layers(simd, Some(&view.eye), sources.layers, half_tile, scratch);
    let is_blank = layers.is_empty() || is_blank(simd, layers, half_tile.rect.size(), scratch);
    for layer in layers.iter().rev().filter(|_| !is_blank) {
        split_layer(simd, layer, half_tile, half_size, scratch);
        let Scratch { fine, coarse, seen, half, gain, fading, .. } = scratch;
        weigh(simd, (sources.plan, layer), &view.sight, half_tile, half, gain, fading);
        gain.repeat_edges(half_tile.rect, half_size);
        add(simd, half_tile.rect, gain, coarse, seen);
        std::mem::swap(fine, coarse);
    }
    scratch.fading.iter_mut().for_each(|sums| sums.repeat_edges(half_tile.rect, half_size));
}

/// Gives the layers that have weight in a tile, or without an eye all. If there are any, loads
/// `scratch.base`, and `scratch.coarse` with the next base enlarged.
#[simd]
pub fn load_layers<'a, S: Simd>(
    simd: S,
    eye: Option<&Eye>,
    Layers { layers, base, next_base, .. }: Layers<'a>,
    half: HalfTile,
    scratch: &mut Scratch,
) -> &'a [LayerPlan] {
    let (nearest, height) = (eye.map(|eye| eye.nearest(covered(half))), half.rect.size().height);
    let layers = &layers[layers.partition_point(|layer| Some(layer.reach) <= nearest)..];
    if !layers.is_empty() {
        base.load(simd, half.rect.doubled(), margin_for(layers), &mut scratch.base);
        next_base.load(0, half.rect, rows(height, ENERGY_MARGIN + 1), &mut scratch.half[..3]);
        enlarge(simd, &scratch.half[..3], half.rect.size(), ENERGY_MARGIN, &mut scratch.coarse);
    }
    layers
}

/// Whether all that [`load_layers`] has loaded is of one colour, so that the layers hold nothing.
#[simd]
fn is_blank<S: Simd>(simd: S, layers: &[LayerPlan], half: Size, scratch: &Scratch) -> bool {
    /// What filtering a flat area may change it by, in light.
    const ROUNDING: f32 = 1e-6;
    // The outermost columns of an enlarged patch are spoilt.
    let spans = [
        (&scratch.base, margin_for(layers), 0),
        (&scratch.coarse, 2 * ENERGY_MARGIN, Full::MARGIN / 2),
    ];
    for (patches, margin, spoilt) in spans {
        for (patch, base) in patches.iter().zip(&scratch.base) {
            let (colour, last) = (
                base.0[Full::at(0, 0)],
                (2 * half.width + Full::MARGIN - spoilt) as isize - LANES as isize,
            );
            for y in rows(2 * half.height, margin) {
                let mut most = splat(simd, 0.0);
                for x in Full::columns(2 * half.width) {
                    let index = Full::at((x + spoilt as isize).min(last), y);
                    most = most.max((patch.get(simd, index) - colour).abs());
                }
                if most.simd_gt(ROUNDING).any_true() {
                    return false;
                }
            }
        }
    }
    true
}

/// The rows of the base that `layers` need above and below a tile.
fn margin_for(layers: &[LayerPlan]) -> usize {
    2 * ENERGY_MARGIN
        + layers.last().and_then(|widest| widest.blur.as_ref()).map_or(0, Kernel::lead)
}

/// Turns `scratch.coarse` into the layer, and fills `scratch.half` with its energy. The layer's finer
/// Gaussian, which is the next one's coarser, is left in `scratch.fine`.
#[simd]
pub fn split_layer<S: Simd>(
    simd: S,
    layer: &LayerPlan,
    tile: HalfTile,
    half_size: Size,
    scratch: &mut Scratch,
) {
    let Scratch { base, fine, coarse, half, .. } = scratch;
    let size = tile.rect.size();
    if let Some(kernel) = &layer.blur {
        for channel in 0..3 {
            let rows = rows(2 * size.height, 2 * ENERGY_MARGIN);
            blur(simd, kernel, &base[channel], 2 * size.width, rows, &mut fine[channel]);
        }
    }
    split(simd, if layer.blur.is_some() { fine } else { base }, coarse, size, half);
    half.iter_mut().for_each(|energy| energy.repeat_edges(tile.rect, half_size));
}

/// The pixels of the picture under a tile's gains, margin included.
fn covered(HalfTile { level, rect }: HalfTile) -> Rect {
    Rect {
        left: rect.left.saturating_sub(1) << level,
        top: rect.top.saturating_sub(1) << level,
        right: (rect.right + 1) << level,
        bottom: (rect.bottom + 1) << level,
    }
}

#[simd]
fn add<S: Simd>(
    simd: S,
    half: Rect,
    gain: &Half,
    layer: &[Box<Full>; 3],
    seen: &mut [Box<Full>; 3],
) {
    for y in rows(half.size().height, 0) {
        for x in inner_columns(half.size().width) {
            let (gains, indices) = (gain.enlarged(simd, x, y), quad(x, y));
            for channel in 0..3 {
                for part in 0..4 {
                    let before = seen[channel].get(simd, indices[part]);
                    let sum = layer[channel].get(simd, indices[part]).mul_add(gains[part], before);
                    seen[channel].set(indices[part], sum);
                }
            }
        }
    }
}
