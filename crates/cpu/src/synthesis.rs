//! Texture synthesis. See [`askance_model::synthesis`].

use askance_model::colour::TO_OPPONENT;
use askance_model::frame::{Frame, Snapshot};
use askance_model::observer::measured::LossMap;
use askance_model::plan::SynthesisPlan;
use askance_model::synthesis::*;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::eye::{Places, look_up, places};
use crate::finish::View;
use crate::lanes::{Floats, LANES, dot, exp2_whole, mix, splat};
use crate::loss::field_factor;
use crate::matching::Matching;
use crate::patch::{Full, Scratch, inner_columns, rows};
use crate::srgb;
use crate::stack::{Stack, Texel, pack};
use crate::statistics::{Grid, Statistics, find_long_edges, halve};
use crate::tiles::Tile;

/// Added to an offset, since a texel holds no negative numbers.
const OFFSET_BIAS: i32 = 1 << 15;

pub struct Synthesis {
    plan: SynthesisPlan,
    /// Of level 1, and then of the samples of each level of cells.
    colours: Grid<[u8; 4]>,
    statistics: Vec<Statistics>,
    /// Of level 2.
    pub on_long_edge: Grid<bool>,
    /// Each cell's, in pixels of the picture.
    offsets: Stack,
    /// For each pixel: the red, green and blue that the bands removed, as `(1 + light) / 2` so that they fit a texel.
    /// Then the lightness that is left, plus [`DARKEST`]; or zero on a long edge.
    pub detail: Stack,
}

impl Synthesis {
    pub fn new(plan: SynthesisPlan, size: Size) -> Self {
        const { assert!(FINEST_CELLS == 3, "the first samples are made from level 1") };
        let levels = FINEST_CELLS..=plan.coarsest_cells;
        Self {
            colours: Grid::new(size.at_level(1)),
            statistics: levels.map(|level| Statistics::new(size.at_level(level - 1))).collect(),
            on_long_edge: Grid::new(size.at_level(2)),
            offsets: Stack::new(size, FINEST_CELLS, plan.coarsest_cells),
            detail: Stack::new(size, 0, 0),
            plan,
        }
    }

    pub fn offset_snapshots(&self) -> impl Iterator<Item = Snapshot> {
        let in_pixels = |[x, y, ..]: [f64; 4]| {
            let [x, y] = [x, y].map(|it| (it * 65535.0).round() - f64::from(OFFSET_BIAS));
            [x, y, 0.0, 0.0]
        };
        (FINEST_CELLS..=self.plan.coarsest_cells)
            .map(move |level| self.offsets.snapshot("matching", level, in_pixels))
    }

    pub fn snapshot(&self) -> Snapshot {
        self.detail.snapshot("synthesis_detail", 0, |[red, green, blue, lightness]| {
            [2.0 * red - 1.0, 2.0 * green - 1.0, 2.0 * blue - 1.0, lightness]
        })
    }

    pub fn prepare(&mut self, picture: Frame, seed: u32) {
        halve(picture, &mut self.colours);
        find_long_edges(&self.colours, &mut self.on_long_edge);
        for index in 0..self.statistics.len() {
            let (finer, own) = self.statistics.split_at_mut(index);
            own[0].fill(
                finer.last().map_or(&self.colours, |it| &it.colours),
                finer.last(),
                &self.on_long_edge,
            );
            let (level, farthest) = (FINEST_CELLS + index, self.plan.farthest_match);
            let matching = Matching { statistics: &own[0], level, farthest, seed };
            let (texels, size) = self.offsets.level_mut(level);
            texels.par_chunks_mut(size.width.next_multiple_of(LANES)).enumerate().for_each(
                |(y, row)| {
                    for (x, texel) in row[..size.width].iter_mut().enumerate() {
                        let [x, y] = matching
                            .offset([x as i32, y as i32])
                            .map(|it| (it + OFFSET_BIAS) as u16);
                        *texel = [x, y, 0, 0];
                    }
                },
            );
        }
    }
}

/// Stores the picture less `scratch.seen` in a tile of [`Synthesis::detail`].
#[simd]
pub fn store_detail<S: Simd>(
    simd: S,
    view: &View,
    on_long_edge: &Grid<bool>,
    Tile { rect, lines }: Tile<Texel>,
    scratch: &Scratch,
) {
    let (picture, seen) = (&view.picture, &scratch.seen);
    for y in rows(rect.size().height, 0) {
        for x in inner_columns(rect.size().width) {
            let index = Full::at(x, y);
            let whole = srgb::read(
                simd,
                picture,
                picture.row(rect.top + y as usize),
                rect.left as isize + x,
            );
            let kept =
                [seen[0].get(simd, index), seen[1].get(simd, index), seen[2].get(simd, index)];
            let mut is_free = [0.0; LANES];
            for (four, column) in
                is_free.chunks_exact_mut(4).zip((rect.left as i32 + x as i32) / 4..)
            {
                four.fill(f32::from(!on_long_edge.at([column, (rect.top as i32 + y as i32) / 4])));
            }
            let lightness = dot(TO_OPPONENT[0], kept).max(0.0).sqrt() + DARKEST;
            let mut texel = [lightness * Floats::load_array(simd, is_free); 4];
            for channel in 0..3 {
                texel[channel] = (whole[channel] - kept[channel]).mul_add(0.5, 0.5);
            }
            pack(texel, &mut lines[y as usize][x as usize..]);
        }
    }
}

/// Fills `scratch.seen` with the picture, its own detail exchanged for that of other places.
#[simd]
pub fn synthesise<S: Simd>(
    simd: S,
    (synthesis, loss_map): (&Synthesis, Option<&LossMap>),
    view: &View,
    tile: Rect,
    scratch: &mut Scratch,
) {
    let (zero, picture) = (splat(simd, 0.0), &view.picture);
    for y in rows(tile.size().height, 0) {
        for x in inner_columns(tile.size().width) {
            let place = places(simd, 0, tile, x, y);
            let mut light = srgb::read(
                simd,
                picture,
                picture.row(tile.top + y as usize),
                tile.left as isize + x,
            );
            let (r, own) = (view.sight.eccentricity(place), synthesis.detail.first_texel(place));
            let [level, mut share, ..] = look_up(&synthesis.plan.table, r);
            if synthesis.plan.has_loss {
                share /= field_factor(loss_map, &view.sight, place, r);
            } else {
                share = zero + 1.0;
            }
            let change = exchange(synthesis, picture.size, level, place, own);
            for channel in 0..3 {
                let detail = own[channel].mul_add(2.0, -1.0);
                light[channel] += change[channel].mul_add(share, detail * (share - 1.0));
            }
            for channel in 0..3 {
                scratch.seen[channel].set(Full::at(x, y), light[channel]);
            }
        }
    }
}

/// The sums of the sheets' weights to the powers 1 to 4.
type Powers<S> = [Floats<S>; 4];

/// The light to add at `place`, whose texel of detail is `own`, and whose cells are of about this `level`.
#[inline(always)]
fn exchange<S: Simd>(
    synthesis: &Synthesis,
    size: Size,
    level: Floats<S>,
    place: Places<S>,
    own: [Floats<S>; 4],
) -> [Floats<S>; 3] {
    let zero = splat(level.simd, 0.0);
    let mut powers: Powers<S> = [zero; 4];
    for (sum, power) in powers.iter_mut().zip(1..) {
        *sum += OWN_WEIGHT.powi(power);
    }
    // Each sheet's texel less the pixel's own, summed by weight and by weight squared.
    let (mut soft, mut sharp) = ([zero; 3], [zero; 3]);
    // Each step is taken for all sheets before the next, so that their lookups overlap.
    let mut offsets = [Offset { source: place, weight: zero }; SHEETS];
    for sheet in 0..SHEETS {
        offsets[sheet] = offset(&synthesis.offsets, sheet, level, place);
    }
    let mut others = [own; SHEETS];
    for (other, Offset { mut source, .. }) in others.iter_mut().zip(offsets) {
        // The picture's borders are mirrors.
        for (along, side) in source.iter_mut().zip([size.width, size.height]) {
            *along = along.abs().min(-along.abs() + 2.0 * side as f32);
        }
        *other = synthesis.detail.first_texel(source);
    }
    for (other, Offset { weight, .. }) in others.into_iter().zip(offsets) {
        let weight = own[3].min(other[3]).simd_gt(0.0).select(weight, zero);
        let (square, lighter) = (weight * weight, own[3] / other[3].max(DARKEST));
        let scale = (lighter * lighter.sqrt() * DARKER_ALLOWED).min(1.0);
        for (sum, power) in
            powers.iter_mut().zip([weight, square, square * weight, square * square])
        {
            *sum += power;
        }
        for channel in 0..3 {
            let change = (other[channel] - 0.5).mul_sub(scale, own[channel] - 0.5);
            soft[channel] = change.mul_add(weight, soft[channel]);
            sharp[channel] = change.mul_add(square, sharp[channel]);
        }
    }
    let reach = energy_keeping_reach(powers).min(MOST_REACH);
    let (per_soft, per_sharp) = (powers[0].recip(), powers[1].recip());
    for channel in 0..3 {
        soft[channel] = mix(soft[channel] * per_soft, sharp[channel] * per_sharp, reach) * 2.0;
    }
    soft
}

/// With `a` the soft mean's weights and `b` the sharp one's, the `t` at which `|a + t (b - a)|` is 1.
/// That is the root of `gap t² + 2 lead t + |a|² - 1`, where `lead` is `a·(b - a)` and `gap` is `|b - a|²`.
#[inline(always)]
fn energy_keeping_reach<S: Simd>([firsts, squares, cubes, fourths]: Powers<S>) -> Floats<S> {
    let (per_soft, per_sharp) = (firsts.recip(), squares.recip());
    let soft_square = squares * per_soft * per_soft;
    let lead = cubes * per_soft * per_sharp - soft_square;
    let gap = (fourths * per_sharp * per_sharp - soft_square - lead * 2.0).max(LEAST_GAP);
    (lead.mul_add(lead, gap * (-soft_square + 1.0).max(0.0)).sqrt() - lead) / gap
}

#[derive(Clone, Copy)]
struct Offset<S: Simd> {
    source: Places<S>,
    /// Falls to zero at the patch's edges, and where the sheet changes level.
    weight: Floats<S>,
}

/// Where a `sheet` leads from `place`. Sheets change level at staggered eccentricities, so that while one
/// fades out and in again the others have weight.
#[inline(always)]
fn offset<S: Simd>(offsets: &Stack, sheet: usize, level: Floats<S>, place: Places<S>) -> Offset<S> {
    let staggered = level + (sheet as f32 + 0.5) / SHEETS as f32;
    let (level, phase) = (staggered.floor(), staggered - staggered.floor());
    let mut weight = (phase.min(-phase + 1.0) * (2 * SHEETS) as f32).min(1.0);
    let mut middle = place;
    for axis in 0..2 {
        let (cells, parity) =
            (place[axis].mul_add(exp2_whole(-level), -0.5), (sheet >> axis & 1) as f32);
        middle[axis] = ((cells - parity) * 0.5 + 0.5).floor().mul_add(2.0, parity);
        weight *= -(cells - middle[axis]).abs() + 1.0;
    }
    let (stored, mut source) = (offsets.texel(level, middle), place);
    for axis in 0..2 {
        source[axis] += stored[axis].mul_add(65535.0, 0.5).floor() - OFFSET_BIAS as f32;
    }
    Offset { source, weight }
}
