//! Adding a level's weighted layers to what is seen of the coarser levels.

use askance_model::plan::BandsPlan;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::blur::{Base, blur};
use crate::finish::View;
use crate::gain::{ENERGY_MARGIN, HalfTile, split, weigh};
use crate::patch::{Full, Half, Scratch, enlarge, enlarge_inner, inner_columns, quad, rows};
use crate::planes::Planes;

/// The channels of what a level hands on: the light seen, the sums of [`weigh`], and at level 1
/// the light with its colour faded.
pub const SEEN: usize = 0;
pub const FADING: usize = 3;
pub const FADED: usize = 7;

/// What a tile of one level is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub level: usize,
    pub plan: &'a BandsPlan,
    pub base: Base<'a>,
    pub next_base: &'a Planes,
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
    let Scratch { base, fine, coarse, seen, between, half, gain, fading, .. } = scratch;
    let half_tile = HalfTile { level: sources.level + 1, rect: tile.at_level(1) };
    let half_height = half_tile.rect.size().height;
    sources.next_seen.load(SEEN, half_tile.rect, rows(half_height, 1), &mut half[..3]);
    enlarge_inner(simd, &half[..3], half_tile.rect.size(), seen);
    if let Some(sums) = sources.next_fading {
        sums.load(sums.channels.min(FADED) - 4, half_tile.rect, rows(half_height, 1), fading);
    }

    let nearest = view.eye.nearest(covered(half_tile));
    let layers = &sources.plan.levels[sources.level].layers;
    let layers = &layers[layers.partition_point(|layer| layer.reach <= nearest)..];
    let Some(widest) = layers.last() else { return };
    let lead = widest.blur.as_ref().map_or(0, |kernel| kernel.lead());
    let even_tile = Rect { bottom: tile.top + 2 * half_height, ..tile };
    sources.base.load(simd, even_tile, 2 * ENERGY_MARGIN + lead, base);
    sources.next_base.load(0, half_tile.rect, rows(half_height, ENERGY_MARGIN + 1), &mut half[..3]);
    enlarge(simd, &half[..3], rows(half_height, ENERGY_MARGIN), coarse);

    for layer in layers.iter().rev() {
        if let Some(kernel) = &layer.blur {
            for channel in 0..3 {
                let rows = rows(2 * half_height, 2 * ENERGY_MARGIN);
                blur(simd, kernel, &base[channel], rows, between, &mut fine[channel]);
            }
        }
        split(simd, if layer.blur.is_some() { fine } else { base }, coarse, half_height, half);
        half.iter_mut()
            .for_each(|energy| energy.repeat_edges(half_tile.rect, sources.next_base.size));
        weigh(simd, (layer, sources.plan.thresholds), &view.sight, half_tile, half, gain, fading);
        gain.repeat_edges(half_tile.rect, sources.next_base.size);
        add(simd, half_tile.rect, gain, coarse, seen);
        std::mem::swap(fine, coarse);
    }
    fading.iter_mut().for_each(|sums| sums.repeat_edges(half_tile.rect, sources.next_base.size));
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
