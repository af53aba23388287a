//! How much of a layer is seen, worked out at half its resolution.

use askance_model::bands::AMPLITUDE_PER_RMS;
use askance_model::colour::{GLARE, TO_OPPONENT};
use askance_model::plan::{BandsPlan, LayerPlan};
use askance_model::thresholds::FULL_CONTRAST;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Sight, look_up, places};
use crate::lanes::{Floats, LANES, dot, load, mix4, splat, store};
use crate::loss::{field_factor, lessened};
use crate::patch::{Full, Half, rows};

/// Half-resolution rows of energy needed round a tile: one to pool, one to enlarge the gain.
pub const ENERGY_MARGIN: usize = 2;

/// A layer's table is read on rows this many pixels of the picture apart, or half as many at level 0, and interpolated
/// between them. For a typical observer nothing in it changes over less than about six times that.
const TABLE_SPACING: usize = 16;

/// Turns `coarse` into the layer, `fine` minus `coarse`. Fills `energy` with the layer's mean
/// square in each opponent channel, and then the mean luminance, over each 2x2 pixels.
#[simd]
pub fn split<S: Simd>(
    simd: S,
    fine: &[Box<Full>; 3],
    coarse: &mut [Box<Full>; 3],
    half: Size,
    energy: &mut [Box<Half>; 4],
) {
    for y in rows(half.height, ENERGY_MARGIN) {
        for x in Half::columns(half.width) {
            let first = Full::at(2 * x, 2 * y);
            let left = split_pair(simd, fine, coarse, first);
            let right = split_pair(simd, fine, coarse, first + LANES);
            for channel in 0..4 {
                let (even, odd) = left[channel].deinterleave(right[channel]);
                energy[channel].set(Half::at(x, y), (even + odd) * 0.25);
            }
        }
    }
}

/// Splits the vector at `index` and the one below it, and gives the sums of their energy.
#[inline(always)]
fn split_pair<S: Simd>(
    simd: S,
    fine: &[Box<Full>; 3],
    coarse: &mut [Box<Full>; 3],
    index: usize,
) -> [Floats<S>; 4] {
    let zero = splat(simd, 0.0);
    let (mut sums, mut upper, mut lower) = ([zero; 4], [zero; 3], [zero; 3]);
    for channel in 0..3 {
        let fine = &fine[channel].0[index..][..Full::STRIDE + LANES];
        let coarse = &mut coarse[channel].0[index..][..Full::STRIDE + LANES];
        let means = [load(simd, coarse, 0), load(simd, coarse, Full::STRIDE)];
        upper[channel] = load(simd, fine, 0) - means[0];
        lower[channel] = load(simd, fine, Full::STRIDE) - means[1];
        store(coarse, 0, upper[channel]);
        store(coarse, Full::STRIDE, lower[channel]);
        sums[3] = (means[0] + means[1]).mul_add(TO_OPPONENT[0][channel], sums[3]);
    }
    for channel in 0..3 {
        let (upper, lower) = (dot(TO_OPPONENT[channel], upper), dot(TO_OPPONENT[channel], lower));
        sums[channel] = upper.mul_add(upper, lower * lower);
    }
    sums
}

/// The 3x3 binomial mean.
#[inline(always)]
pub fn pooled<S: Simd>(simd: S, energy: &Half, x: isize, y: isize) -> Floats<S> {
    let sides = across(simd, energy, x, y - 1) + across(simd, energy, x, y + 1);
    across(simd, energy, x, y).mul_add(2.0, sides) * (1.0 / 16.0)
}

/// The binomial sum of three in a row.
#[inline(always)]
fn across<S: Simd>(simd: S, energy: &Half, x: isize, y: isize) -> Floats<S> {
    let near = &energy.0[Half::at(x - 1, y)..][..LANES + 2];
    load(simd, near, 1).mul_add(2.0, load(simd, near, 0) + load(simd, near, 2))
}

/// A layer's local contrast in each opponent channel, from the `energy` that [`split`] gave.
#[inline(always)]
pub fn contrasts<S: Simd>(simd: S, energy: &[Box<Half>; 4], x: isize, y: isize) -> [Floats<S>; 3] {
    let luminance = pooled(simd, &energy[3], x, y).max(0.0) + GLARE;
    let mut contrasts = [splat(simd, AMPLITUDE_PER_RMS) / luminance; 3];
    for channel in 0..3 {
        contrasts[channel] *= pooled(simd, &energy[channel], x, y).sqrt();
    }
    contrasts
}

/// A tile of the level above a layer's own.
#[derive(Clone, Copy)]
pub struct HalfTile {
    pub level: usize,
    pub rect: Rect,
}

/// Fills `gain`, which applies to red, green and blue alike, so it is the largest of the three opponent
/// channels' gains. Colour that this keeps too much of is faded later, by the ratio of the `fading` sums:
/// `[red-green lost, yellow-violet lost, red-green in all, yellow-violet in all]`.
#[simd]
pub fn weigh<S: Simd>(
    simd: S,
    (plan, layer): (&BandsPlan, &LayerPlan),
    sight: &Sight,
    tile: HalfTile,
    energy: &[Box<Half>; 4],
    gain: &mut Half,
    fading: &mut [Box<Half>; 4],
) {
    let spacing =
        if layer.loss.is_some() { 1 } else { (TABLE_SPACING >> tile.level.max(2)).max(1) } as isize;
    for x in Half::columns(tile.rect.size().width) {
        let first = places(simd, tile.level, tile.rect, x, -spacing);
        let mut ends = [look_up(&layer.table, sight.eccentricity(first)); 2];
        for y in rows(tile.rect.size().height, 1) {
            let past = y & (spacing - 1);
            if past == 0 || y == -1 {
                let lower = places(simd, tile.level, tile.rect, x, y - past + spacing);
                ends = [ends[1], look_up(&layer.table, sight.eccentricity(lower))];
            }
            let row = mix4(ends[0], ends[1], splat(simd, past as f32 / spacing as f32));
            let contrast = contrasts(simd, energy, x, y);
            let (mut kept, mut k) = ([row[0]; 3], splat(simd, 1.0));
            if let Some(loss) = &layer.loss {
                let place = places(simd, tile.level, tile.rect, x, y);
                let r = sight.eccentricity(place);
                let loss = look_up(loss, r);
                k = loss[0] * field_factor(plan.loss_map.as_deref(), sight, place, r);
                for channel in 0..3 {
                    kept[channel] *= lessened(contrast[channel], loss[1 + channel], k);
                }
            }
            for channel in 0..3 {
                kept[channel] *= if plan.thresholds {
                    above(contrast[channel], k * row[1 + channel])
                } else {
                    row[1 + channel]
                };
            }
            let (index, carrier) = (Half::at(x, y), kept[0].max(kept[1]).max(kept[2]));
            gain.set(index, carrier);
            for chroma in 0..2 {
                let contrast = contrast[1 + chroma];
                let lost =
                    contrast.mul_add(carrier - kept[1 + chroma], fading[chroma].get(simd, index));
                let total = contrast.mul_add(carrier, fading[2 + chroma].get(simd, index));
                fading[chroma].set(index, lost);
                fading[2 + chroma].set(index, total);
            }
        }
    }
}

/// The gain of [`askance_model::thresholds`].
#[inline(always)]
fn above<S: Simd>(contrast: Floats<S>, rise: Floats<S>) -> Floats<S> {
    let share = rise / contrast.max(1e-6).min(FULL_CONTRAST);
    (-share).mul_add(share, 1.0).max(0.0).sqrt()
}
