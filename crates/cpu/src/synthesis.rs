//! Texture synthesis. See [`askance_model::synthesis`].

use askance_model::colour::TO_OPPONENT;
use askance_model::features::FIRST_LEVEL;
use askance_model::frame::Snapshot;
use askance_model::observer::measured::LossMap;
use askance_model::plan::SynthesisPlan;
use askance_model::synthesis::*;
use askance_model::units::{Rect, Size};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::eye::{Places, look_up, places};
use crate::features::TENSOR;
use crate::finish::View;
use crate::freedom::{Freedom, restrain};
use crate::gain::pooled;
use crate::lanes::{Floats, LANES, dot, exp2_whole, mix, rise, splat};
use crate::loss::field_factor;
use crate::noise::{hash, signed, stream};
use crate::patch::{Full, Scratch, inner_columns, rows};
use crate::srgb;
use crate::stack::{Stack, Texel, pack};
use crate::tiles::{self, HALF_TILE, Tile};

pub struct Synthesis {
    plan: SynthesisPlan,
    /// At the features' first level: the amount of detail.
    amount: Stack,
    /// For each pixel: the red, green and blue that the bands removed, as `(1 + light) / 2` so that they fit
    /// a texel, and then the lightness that is left.
    pub detail: Stack,
}

impl Synthesis {
    pub fn new(plan: SynthesisPlan, size: Size) -> Self {
        Self {
            plan,
            amount: Stack::new(size, FIRST_LEVEL, FIRST_LEVEL),
            detail: Stack::new(size, 0, 0),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.detail.snapshot("synthesis_detail", 0, |[red, green, blue, lightness]| {
            [2.0 * red - 1.0, 2.0 * green - 1.0, 2.0 * blue - 1.0, lightness]
        })
    }

    pub fn prepare(&mut self, level: Level, freedom: &Freedom) {
        let (texels, size) = self.amount.level_mut(FIRST_LEVEL);
        tiles::for_each(texels, size, HALF_TILE, |tile| {
            Scratch::with(|scratch| {
                freedom.features[0].load(
                    TENSOR,
                    tile.rect,
                    rows(tile.rect.size().height, 1),
                    &mut scratch.half[..3],
                );
                dispatch!(level, simd => measure_amount(simd, size, tile, scratch));
            });
        });
    }
}

#[simd]
fn measure_amount<S: Simd>(simd: S, size: Size, tile: &Tile<Texel>, scratch: &Scratch) {
    let ([xx, _, yy, _], mut output) = (&scratch.half, tile.rows());
    for y in rows(tile.rect.size().height, 0) {
        for x in inner_columns(tile.rect.size().width) {
            let amount = (pooled(simd, xx, x, y) + pooled(simd, yy, x, y)).sqrt();
            let start =
                y as usize * size.width.next_multiple_of(LANES) + tile.rect.left + x as usize;
            pack([amount; 4], &mut output[start..]);
        }
    }
}

/// Stores the picture less `scratch.seen` in a tile of [`Synthesis::detail`].
#[simd]
pub fn store_detail<S: Simd>(simd: S, view: &View, tile: &Tile<Texel>, scratch: &Scratch) {
    let (rect, picture, seen, mut output) = (tile.rect, &view.picture, &scratch.seen, tile.rows());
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
            let mut texel = [dot(TO_OPPONENT[0], kept).max(0.0).sqrt(); 4];
            for channel in 0..3 {
                texel[channel] = (whole[channel] - kept[channel]).mul_add(0.5, 0.5);
            }
            let start =
                y as usize * picture.size.width.next_multiple_of(LANES) + rect.left + x as usize;
            pack(texel, &mut output[start..]);
        }
    }
}

/// Fills `scratch.seen` with the picture, its own detail exchanged for that of other places.
#[simd]
pub fn synthesise<S: Simd>(
    simd: S,
    (synthesis, loss_map): (&Synthesis, Option<&LossMap>),
    view: &View,
    freedom: &Stack,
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
            let [amount, ..] = synthesis.amount.bilinear(zero + FIRST_LEVEL as f32, place);
            let mut share = zero + 1.0;
            if synthesis.plan.has_loss {
                let (r, own) =
                    (view.sight.eccentricity(place), synthesis.detail.texel(zero, place));
                share = look_up(&synthesis.plan.table, r)[1]
                    / field_factor(loss_map, &view.sight, place, r);
                for channel in 0..3 {
                    light[channel] += own[channel].mul_add(2.0, -1.0) * (share - 1.0);
                }
            }
            if rise(BLANK, amount).simd_gt(0.0).any_true() {
                let change = exchange(synthesis, view, freedom, place, amount);
                for channel in 0..3 {
                    light[channel] += share * change[channel];
                }
            }
            for channel in 0..3 {
                scratch.seen[channel].set(Full::at(x, y), light[channel]);
            }
        }
    }
}

/// The sums of the sheets' weights to the powers 1, 2, 3, 4 and 6.
type Powers<S> = [Floats<S>; 5];

/// The light to add at `place`, which has this `amount` of detail.
#[inline(always)]
fn exchange<S: Simd>(
    synthesis: &Synthesis,
    view: &View,
    freedom: &Stack,
    place: Places<S>,
    amount: Floats<S>,
) -> [Floats<S>; 3] {
    let (zero, busy) = (splat(amount.simd, 0.0), rise(BLANK, amount));
    let own = synthesis.detail.texel(zero, place);
    let own_detail =
        [own[0].mul_add(2.0, -1.0), own[1].mul_add(2.0, -1.0), own[2].mul_add(2.0, -1.0)];
    let level = look_up(&synthesis.plan.table, view.sight.eccentricity(place))[0];
    let per_tolerance = (amount.max(BLANK[0]) * TOLERANCE).recip();
    let mut powers: Powers<S> = [zero; 5];
    for (sum, power) in powers.iter_mut().zip([1, 2, 3, 4, 6]) {
        *sum += OWN_WEIGHT.powi(power);
    }
    // Each sheet's detail less the pixel's own, summed by weight and by weight cubed.
    let (mut soft, mut sharp) = ([zero; 3], [zero; 3]);
    for sheet in 0..SHEETS {
        let Offset { pixels, window } = offset(view, freedom, sheet, level, place);
        let other = synthesis.detail.texel(zero, [place[0] + pixels[0], place[1] + pixels[1]]);
        let unlike = (other[3] - own[3]) * per_tolerance;
        let weight = busy * window / unlike.mul_add(unlike, 1.0);
        let (square, cube) = (weight * weight, weight * weight * weight);
        for (sum, power) in
            powers.iter_mut().zip([weight, square, cube, square * square, cube * cube])
        {
            *sum += power;
        }
        let lighter = (own[3] + DARKEST) / (other[3] + DARKEST);
        let scale = (lighter * lighter.sqrt()).min(MOST_BOOST);
        for channel in 0..3 {
            let change = other[channel].mul_add(2.0, -1.0).mul_sub(scale, own_detail[channel]);
            soft[channel] = change.mul_add(weight, soft[channel]);
            sharp[channel] = change.mul_add(cube, sharp[channel]);
        }
    }
    let strong = rise(STRONG_DETAIL, amount / (own[3] + DARKEST));
    let reach = mix(energy_keeping_reach(powers).min(MOST_REACH), zero + 1.0, strong);
    for channel in 0..3 {
        soft[channel] =
            mix(soft[channel] * powers[0].recip(), sharp[channel] * powers[2].recip(), reach);
    }
    soft
}

/// With `a` the soft mean's weights and `b` the sharp one's, the `t` at which `|a + t (b - a)|` is 1.
/// That is the root of `gap t² + 2 lead t + |a|² - 1`, where `lead` is `a·(b - a)` and `gap` is `|b - a|²`.
#[inline(always)]
fn energy_keeping_reach<S: Simd>(
    [firsts, squares, cubes, fourths, sixths]: Powers<S>,
) -> Floats<S> {
    let (per_soft, per_sharp) = (firsts.recip(), cubes.recip());
    let soft_square = squares * per_soft * per_soft;
    let lead = fourths * per_soft * per_sharp - soft_square;
    let gap = (sixths * per_sharp * per_sharp - soft_square - lead * 2.0).max(LEAST_GAP);
    (lead.mul_add(lead, gap * (-soft_square + 1.0).max(0.0)).sqrt() - lead) / gap
}

struct Offset<S: Simd> {
    pixels: Places<S>,
    /// Falls to zero at the tile's edges, and where the sheet changes level.
    window: Floats<S>,
}

/// Where a `sheet` leads from `place`. Sheets change level at staggered eccentricities, so that while one
/// fades out and in again the others have weight.
#[inline(always)]
fn offset<S: Simd>(
    view: &View,
    freedom: &Stack,
    sheet: usize,
    level: Floats<S>,
    place: Places<S>,
) -> Offset<S> {
    let staggered = level + (sheet as f32 + 0.5) / SHEETS as f32;
    let (level, phase) = (staggered.floor(), staggered - staggered.floor());
    let mut window = (phase.min(-phase + 1.0) * (2 * SHEETS) as f32).min(1.0);
    let mut middle = place;
    for axis in 0..2 {
        let (cells, parity) =
            (place[axis].mul_add(exp2_whole(-level), -0.5), (sheet >> axis & 1) as f32);
        middle[axis] = ((cells - parity) * 0.5 + 0.5).floor().mul_add(2.0, parity);
        window *= -(cells - middle[axis]).abs() + 1.0;
    }
    // The noise is fixed to the whole picture, of which this may be a piece.
    let [left, top] = view.eye.origin;
    let skipped =
        [(exp2_whole(-level) * left as f32).floor(), (exp2_whole(-level) * top as f32).floor()];
    let bits = hash(middle[0] + skipped[0], middle[1] + skipped[1], stream(view.seed, level));
    let random = [signed(bits), signed(bits << Y_BITS_LOWER)];
    let longer = random[0].abs().max(random[1].abs()).max(1e-6);
    let length = longer.mul_add(OFFSET[1] - OFFSET[0], OFFSET[0]) / longer * exp2_whole(level);
    let matrix = freedom.texel(level, middle);
    let [x, y] = restrain(matrix, [random[0] * length, random[1] * length]);
    Offset { pixels: [(x + 0.5).floor(), (y + 0.5).floor()], window }
}
