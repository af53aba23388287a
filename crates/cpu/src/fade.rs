//! Colour decay: fading what lies outside the surround's range, without turning its hue.

use askance_model::colour::{
    COLOURFULNESS, COLOURLESS, GLARE, LEAST_FADE, LEAST_PURITY, RESTORED_FROM, TO_CONES,
    TO_OPPONENT, from_cones,
};
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::places;
use crate::lanes::{Floats, LANES, cube_root, dot, mix4, splat};
use crate::patch::{Half, Scratch, inner_columns, quad, rows};
use crate::surround::Surround;

/// Fades the colour of `scratch.seen`, which is a `tile` of `level`, by the share in `scratch.fading`.
#[simd]
pub fn fade<S: Simd>(
    simd: S,
    surround: &Surround,
    level: usize,
    tile: Rect,
    scratch: &mut Scratch,
) {
    let Scratch { seen, fading, .. } = scratch;
    let (half, zero) = (tile.at_level(1).size(), splat(simd, 0.0));
    let (from_cones, to_top) = (from_cones(), 1.0 / (1 << surround.top) as f32);
    for x in inner_columns(half.width) {
        // For the left and the right vector, the range and the means along two rows of the top level. Many
        // rows lie between the same two.
        let (mut between, mut ends) = (None, [[[zero; 4]; 4]; 2]);
        for y in rows(half.height, 0) {
            let mut shares = None;
            for (part, index) in quad(x, y).into_iter().enumerate() {
                let row = 2 * y + part as isize / 2;
                let height = ((tile.top as isize + row) as f32 + 0.5) * (1 << level) as f32;
                let (upper, lower, down) = surround.range.rows_at(height * to_top);
                if between.replace(upper) != Some(upper) {
                    for (side, ends) in ends.iter_mut().enumerate() {
                        let across =
                            places(simd, level, tile, 2 * x + (side * LANES) as isize, row)[0]
                                * to_top;
                        *ends = [
                            surround.range.along_row(across, upper),
                            surround.range.along_row(across, lower),
                            surround.means.along_row(across, upper),
                            surround.means.along_row(across, lower),
                        ];
                    }
                }
                let (ends, down) = (&ends[part % 2], splat(simd, down));
                let light =
                    [seen[0].get(simd, index), seen[1].get(simd, index), seen[2].get(simd, index)];
                let (colour, excess) = outside(light, mix4(ends[0], ends[1], down));
                let fades = excess[0].abs().max(excess[1].abs()).simd_gt(LEAST_FADE);
                if !fades.any_true() {
                    continue;
                }
                let shares = match &mut shares {
                    Some(shares) => shares,
                    none => none.insert(lost_shares(simd, fading, x, y)),
                };
                let [mut outside, mut lost, mut in_all] = [zero; 3];
                for chroma in 0..2 {
                    let weighted = colour[chroma] * COLOURFULNESS[chroma];
                    outside = weighted.mul_add(excess[chroma], outside);
                    lost = (weighted * excess[chroma]).mul_add(shares[chroma][part], lost);
                    in_all = weighted.mul_add(colour[chroma], in_all);
                }
                let light = [light[0].max(0.0), light[1].max(0.0), light[2].max(0.0)];
                let [.., weighted, weight] = mix4(ends[2], ends[3], down);
                let per_all = splat(simd, 1.0) / in_all;
                let restored = (outside * per_all * (1.0 / RESTORED_FROM)).min(1.0);
                let pure = purified(light, [weighted, weight + LEAST_PURITY], restored);
                let paler = paler(light, pure, lost * per_all, &from_cones);
                for channel in 0..3 {
                    seen[channel].set(index, fades.select(paler[channel], light[channel]));
                }
            }
        }
    }
}

/// For red-green and yellow-violet: the colour of `light`, and the part of that outside `range`.
#[inline(always)]
fn outside<S: Simd>(
    light: [Floats<S>; 3],
    range: [Floats<S>; 4],
) -> ([Floats<S>; 2], [Floats<S>; 2]) {
    let luminance = dot(TO_OPPONENT[0], light).max(0.0) + GLARE;
    let colour = [dot(TO_OPPONENT[1], light), dot(TO_OPPONENT[2], light)];
    let mut excess = colour;
    for chroma in 0..2 {
        excess[chroma] -=
            colour[chroma].max(-range[chroma] * luminance).min(range[2 + chroma] * luminance);
    }
    (colour, excess)
}

/// For the same two, the share of the contrast that is lost in each vector of a [`quad`].
#[inline(always)]
fn lost_shares<S: Simd>(
    simd: S,
    fading: &[Box<Half>; 4],
    x: isize,
    y: isize,
) -> [[Floats<S>; 4]; 2] {
    let mut shares = [fading[0].enlarged(simd, x, y), fading[1].enlarged(simd, x, y)];
    for chroma in 0..2 {
        let total = fading[2 + chroma].enlarged(simd, x, y);
        for part in 0..4 {
            shares[chroma][part] /= total[part] + COLOURLESS;
        }
    }
    shares
}

/// `light`, less a `share` of the white that keeps it below the purity `weighted / weight`.
#[inline(always)]
fn purified<S: Simd>(
    light: [Floats<S>; 3],
    [weighted, weight]: [Floats<S>; 2],
    share: Floats<S>,
) -> [Floats<S>; 3] {
    let (least, most) =
        (light[0].min(light[1]).min(light[2]), light[0].max(light[1]).max(light[2]));
    let at_purity = (most - least) * weight / weighted.max(weight * 1e-6);
    let white = (most + GLARE - at_purity).max(0.0).min(least) * share;
    [light[0] - white, light[1] - white, light[2] - white]
}

/// `(grey, hue, chroma²)`: the mean of the cones' cube roots, each root less that mean, and `hue`'s squared length.
#[inline(always)]
fn cone_roots<S: Simd>(light: [Floats<S>; 3]) -> (Floats<S>, [Floats<S>; 3], Floats<S>) {
    let mut roots = light;
    for cone in 0..3 {
        roots[cone] = cube_root(dot(TO_CONES[cone], light).max(1e-9));
    }
    let grey = (roots[0] + roots[1] + roots[2]) * (1.0 / 3.0);
    let hue = [roots[0] - grey, roots[1] - grey, roots[2] - grey];
    (grey, hue, hue[0].mul_add(hue[0], hue[1].mul_add(hue[1], hue[2] * hue[2])))
}

/// The hue of `pure` with the luminance of `light`, and its chroma less a `share`.
#[inline(always)]
fn paler<S: Simd>(
    light: [Floats<S>; 3],
    pure: [Floats<S>; 3],
    share: Floats<S>,
    from_cones: &[[f32; 3]; 3],
) -> [Floats<S>; 3] {
    let ((grey, _, chroma), (_, hue, pure_chroma)) = (cone_roots(light), cone_roots(pure));
    let length = (chroma / pure_chroma.max(1e-12)).sqrt() * (-share + 1.0);
    let mut paler = [splat(share.simd, 0.0); 3];
    for cone in 0..3 {
        let root = hue[cone].mul_add(length, grey);
        for channel in 0..3 {
            paler[channel] =
                (root * root * root).mul_add(from_cones[cone][channel], paler[channel]);
        }
    }
    let scale = dot(TO_OPPONENT[0], light) / dot(TO_OPPONENT[0], paler);
    [paler[0] * scale, paler[1] * scale, paler[2] * scale]
}
