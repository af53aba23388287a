//! Colour decay: fading what lies outside the surround's range, without turning its hue.

use askance_model::colour::{
    COLOURFULNESS, COLOURLESS, GLARE, LEAST_FADE, LEAST_PURITY, PURITY_GAIN, RESTORED_FROM,
    TO_CONES, TO_OPPONENT, from_cones,
};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::lanes::{Bounded, LANES, Wide, cube_root, dot, opponent, ramp, splat};
use crate::rows::{Cells, Columns, Quads, Ring, Row, widened};
use crate::surround::Surround;

/// The first four are the surround's range, and the others its weighted purity and that weight. Each is for the left
/// and for the right pixels of the cells.
type Surrounding = [[Row; 6]; 2];

#[derive(Zeroable)]
pub struct FadeRows {
    /// On the two rows of the top level that the present row lies between, by their parity.
    surround: [Surrounding; 2],
}

/// A tile whose colour is being faded, from the top down.
pub struct Fading<'a> {
    surround: &'a Surround,
    tile: Cells,
    /// The rows of the top level that [`FadeRows`] holds.
    held: [Option<usize>; 2],
    from_cones: [[f32; 3]; 3],
}

impl<'a> Fading<'a> {
    pub fn new(surround: &'a Surround, tile: Cells) -> Self {
        Self { surround, tile, held: [None; 2], from_cones: from_cones() }
    }

    /// The width of a pixel, in pixels of the top level.
    #[inline(always)]
    fn to_top(&self) -> f32 {
        0.5 / (1 << (self.surround.top - self.tile.level)) as f32
    }

    /// Interpolates row `y` of the top level across the tile. A vector spans few texels, so each is added with its weight.
    #[inline(always)]
    fn stretch<S: Simd>(&self, simd: S, y: usize, sides: &mut Surrounding) {
        let (ranges, means) = (self.surround.range.row(y), self.surround.means.row(y));
        for (side, rows) in sides.iter_mut().enumerate() {
            for x in Columns::of(self.tile.width()).each() {
                let first = (2 * (self.tile.rect.left + x as usize) + side) as f32 + 0.5;
                let place = ramp(simd).mul_add(2.0, first).mul_add(self.to_top(), -0.5);
                let place = place.at_least(0.0).at_most((ranges.len() - 1) as f32);
                let mut sums = [splat(simd, 0.0); 6];
                for texel in place[0] as usize..(place[LANES - 1] as usize + 2).min(ranges.len()) {
                    let weight = (-(place - texel as f32).abs() + 1.0).at_least(0.0);
                    for value in 0..6 {
                        let own =
                            if value < 4 { ranges[texel][value] } else { means[texel][value - 2] };
                        sums[value] = weight.mul_add(own, sums[value]);
                    }
                }
                for value in 0..6 {
                    rows[value].set(x, sums[value]);
                }
            }
        }
    }
}

/// Fades the colour of some `columns` of row `y` of `seen`, by the shares that the `sums` give.
#[simd]
pub fn fade<S: Simd>(
    simd: S,
    job: &mut Fading,
    (columns, y): (Columns, isize),
    sums: &Ring<[Row; 4]>,
    seen: &mut [Quads; 3],
    rows: &mut FadeRows,
) {
    let sums = job.tile.round(sums, y);
    for lower in 0..2 {
        let own_y = (2 * (job.tile.rect.top + y as usize) + lower) as f32 + 0.5;
        let (above, below, down) = job.surround.range.rows_at(own_y * job.to_top());
        let [left, right] = [2 * lower, 2 * lower + 1];
        for x in columns.with(0).each() {
            let mut light = [Wide::splat(simd, 0.0); 3];
            for (light, seen) in light.iter_mut().zip(&*seen) {
                *light = seen[left].get(simd, x).combine(seen[right].get(simd, x));
            }
            let [luminance, colour @ ..] = opponent(light);
            if !colour[0].abs().at_least(colour[1].abs()).simd_gt(LEAST_FADE).any_true() {
                continue;
            }
            for row in [above, below] {
                if job.held[row % 2].replace(row) != Some(row) {
                    job.stretch(simd, row, &mut rows.surround[row % 2]);
                }
            }
            let span =
                Span { ends: [&rows.surround[above % 2], &rows.surround[below % 2]], x, down };
            let excess = outside(luminance, colour, &span);
            let fades = excess[0].abs().at_least(excess[1].abs()).simd_gt(LEAST_FADE);
            if !fades.any_true() {
                continue;
            }
            let shares = lost_shares(simd, [sums[1], sums[2 * lower]], x);
            let weighted = [colour[0] * COLOURFULNESS[0], colour[1] * COLOURFULNESS[1]];
            let per_all =
                Wide::splat(simd, 1.0) / weighted[0].mul_add(colour[0], weighted[1] * colour[1]);
            let outside = [weighted[0] * excess[0], weighted[1] * excess[1]];
            let lost = outside[0].mul_add(shares[0], outside[1] * shares[1]);
            let restored =
                ((outside[0] + outside[1]) * per_all * (1.0 / RESTORED_FROM)).at_most(1.0);
            let light = [light[0].at_least(0.0), light[1].at_least(0.0), light[2].at_least(0.0)];
            let purity = span.at(simd, 4) / (span.at(simd, 5) + LEAST_PURITY);
            let paler =
                paler(light, white(light, purity) * restored, lost * per_all, &job.from_cones);
            for channel in 0..3 {
                let sides = fades.select(paler[channel], light[channel]).split();
                seen[channel][left].set(x, sides.0);
                seen[channel][right].set(x, sides.1);
            }
        }
    }
}

/// The left and the right pixels of a vector of cells, which lie this far `down` between two rows of the top level.
struct Span<'a> {
    ends: [&'a Surrounding; 2],
    x: isize,
    down: f32,
}

impl Span<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, value: usize) -> Wide<S> {
        let [above, below] = self.ends;
        let upper = above[0][value].get(simd, self.x).combine(above[1][value].get(simd, self.x));
        let lower = below[0][value].get(simd, self.x).combine(below[1][value].get(simd, self.x));
        (lower - upper).mul_add(self.down, upper)
    }
}

/// For red-green and yellow-violet: the part of a `colour` that lies outside the range.
#[inline(always)]
fn outside<S: Simd>(luminance: Wide<S>, mut colour: [Wide<S>; 2], span: &Span) -> [Wide<S>; 2] {
    let (simd, luminance) = (luminance.simd, luminance.at_least(0.0) + GLARE);
    for chroma in 0..2 {
        colour[chroma] -= colour[chroma]
            .at_least(span.at(simd, chroma) * -luminance)
            .at_most(span.at(simd, 2 + chroma) * luminance);
    }
    colour
}

/// For the same two, the share of the contrast that is lost. The pixels lie in the `own` row of sums, on the side of the `other`.
#[inline(always)]
fn lost_shares<S: Simd>(simd: S, [own, other]: [&[Row; 4]; 2], x: isize) -> [Wide<S>; 2] {
    // Sixteen times their values.
    let mut sums = [Wide::splat(simd, 0.0); 4];
    for sum in 0..4 {
        let [own, other] = [widened(simd, &own[sum], x), widened(simd, &other[sum], x)];
        sums[sum] = own[0].combine(own[1]).mul_add(3.0, other[0].combine(other[1]));
    }
    [sums[0] / (sums[2] + 16.0 * COLOURLESS), sums[1] / (sums[3] + 16.0 * COLOURLESS)]
}

/// The white in `light` that keeps it below the purity of its `place`. See [`PURITY_GAIN`].
#[inline(always)]
fn white<S: Simd>(light: [Wide<S>; 3], place: Wide<S>) -> Wide<S> {
    let (least, most) = (
        light[0].at_most(light[1]).at_most(light[2]),
        light[0].at_least(light[1]).at_least(light[2]),
    );
    // Purities are times `most`.
    let (own, place) = (most - least, place * most);
    let wanted = (place * PURITY_GAIN).at_most(place + place - own).at_least(1e-9);
    (most - most * own / wanted).at_least(0.0).at_most(least)
}

/// `(grey, hue, chroma²)`: the mean of the `cones`' cube roots, each root less that mean, and `hue`'s squared length.
#[inline(always)]
fn roots_of<S: Simd>(mut cones: [Wide<S>; 3]) -> (Wide<S>, [Wide<S>; 3], Wide<S>) {
    for cone in &mut cones {
        *cone = cube_root(cone.at_least(1e-9));
    }
    let grey = (cones[0] + cones[1] + cones[2]) * (1.0 / 3.0);
    let hue = [cones[0] - grey, cones[1] - grey, cones[2] - grey];
    (grey, hue, hue[0].mul_add(hue[0], hue[1].mul_add(hue[1], hue[2] * hue[2])))
}

/// The hue that `light` has without some `white`, with its own luminance, and its chroma less a `share`.
#[inline(always)]
fn paler<S: Simd>(
    light: [Wide<S>; 3],
    white: Wide<S>,
    share: Wide<S>,
    from_cones: &[[f32; 3]; 3],
) -> [Wide<S>; 3] {
    let cones = [dot(TO_CONES[0], light), dot(TO_CONES[1], light), dot(TO_CONES[2], light)];
    let ((grey, mut hue, chroma), mut length) = (roots_of(cones), -share + 1.0);
    if white.simd_gt(0.0).any_true() {
        // White excites each cone alike.
        let (_, pure, pure_chroma) =
            roots_of([cones[0] - white, cones[1] - white, cones[2] - white]);
        (hue, length) = (pure, length * (chroma / pure_chroma.at_least(1e-12)).sqrt());
    }
    let mut paler = [Wide::splat(share.simd, 0.0); 3];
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
