//! How much of a layer is seen, worked out for cells of 2x2 pixels.

use askance_model::plan::{BandsPlan, LayerPlan};
use askance_model::thresholds::FULL_CONTRAST;
use askance_model::units::Rect;
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Sight, look_up, places};
use crate::lanes::{Bounded, Floats, mix, splat};
use crate::layers::contrasts;
use crate::loss::{field_factor, lessened};
use crate::rows::{Cells, Columns, MARGIN, Ring, Row};

/// A layer's table is read on rows this many pixels of the picture apart, or half as many at level 0, and interpolated
/// between them. For a typical observer nothing in it changes over less than about six times that.
const TABLE_SPACING: usize = 16;

#[derive(Zeroable)]
pub struct GainRows {
    /// The layer's table, on the two rows that the present one lies between.
    table: [[Row; 4]; 2],
    /// It applies to red, green and blue alike, so it is the largest of the three opponent channels' gains.
    pub gain: Ring<Row>,
}

/// One layer of one tile, under one gaze.
#[derive(Clone, Copy)]
pub struct Weighing<'a> {
    pub plan: &'a BandsPlan,
    pub layer: &'a LayerPlan,
    pub sight: &'a Sight,
    pub tile: Cells,
    /// The cells in which it is weighed, with one more all round.
    pub part: Rect,
}

/// Fills row `y` of the gain. Rows must come in turn, from the one above its part. Colour that the gain keeps too much of
/// is faded later, by the ratio of the `fading` sums: `[red-green lost, yellow-violet lost, red-green in all,
/// yellow-violet in all]`.
#[simd]
pub fn weigh<S: Simd>(
    simd: S,
    job: &Weighing,
    y: isize,
    pooled: &Ring<[Row; 4]>,
    GainRows { table, gain }: &mut GainRows,
    fading: &mut [Row; 4],
) {
    let Weighing { layer, sight, tile, part, .. } = *job;
    let columns = Columns::within(part);
    let spacing =
        if layer.loss.is_some() { 1 } else { (TABLE_SPACING >> tile.level.max(2)).max(1) };
    let (key, past) = (y >> spacing.ilog2(), y & (spacing as isize - 1));
    let first_unread = if y == tile.within(part.top as isize - 1) { key } else { key + 1 + past };
    for key in first_unread..key + 2 {
        for x in columns.with(MARGIN).each() {
            let place = places(simd, tile.level, tile.rect, x, key * spacing as isize);
            let values = look_up(&layer.table, sight.eccentricity(place));
            for column in 0..4 {
                table[key as usize % 2][column].set(x, values[column]);
            }
        }
    }
    let ends = [&table[key as usize % 2], &table[(key + 1) as usize % 2]];
    let (row, pooled) = ((ends, past as f32 / spacing as f32), tile.round(pooled, y));
    // Naming the usual observer lets the compiler choose among its branches once.
    if layer.loss.is_none() {
        weigh_row::<S, false>(simd, job, y, row, pooled, &mut gain[y], fading);
    } else {
        weigh_row::<S, true>(simd, job, y, row, pooled, &mut gain[y], fading);
    }
    tile.repeat_edges(&mut gain[y]);
}

/// The row lies this far `down` between the two `ends` of the table.
#[inline(always)]
fn weigh_row<S: Simd, const HAS_LOSS: bool>(
    simd: S,
    &Weighing { plan, layer, sight, tile, part }: &Weighing,
    y: isize,
    (ends, down): ([&[Row; 4]; 2], f32),
    pooled: [&[Row; 4]; 3],
    gain: &mut Row,
    fading: &mut [Row; 4],
) {
    let columns = Columns::within(part);
    for x in columns.with(MARGIN).each() {
        let mut row = [splat(simd, down); 4];
        for column in 0..4 {
            row[column] =
                mix(ends[0][column].get(simd, x), ends[1][column].get(simd, x), row[column]);
        }
        // Contrasts and gains are squared until their roots are needed.
        let squares = contrasts(simd, pooled, x);
        let (mut capped, mut kept, mut k) = (squares, [splat(simd, 1.0); 3], splat(simd, 1.0));
        for square in &mut capped {
            *square = square.at_least(1e-12).at_most(FULL_CONTRAST * FULL_CONTRAST);
        }
        if HAS_LOSS && let Some(loss) = &layer.loss {
            let place = places(simd, tile.level, tile.rect, x, y);
            let r = sight.eccentricity(place);
            let loss = look_up(loss, r);
            k = loss[0] * field_factor(plan.loss_map.as_deref(), sight, place, r);
            for channel in 0..3 {
                kept[channel] = lessened(capped[channel], loss[1 + channel], k);
            }
        }
        for channel in 0..3 {
            let own = row[1 + channel];
            kept[channel] = row[0]
                * if plan.thresholds {
                    (kept[channel] * above(capped[channel], k * own)).sqrt()
                } else {
                    own * kept[channel].sqrt()
                };
        }
        let carrier = kept[0].at_least(kept[1]).at_least(kept[2]);
        gain.set(x, carrier);
        for chroma in 0..2 {
            let contrast = squares[1 + chroma].sqrt();
            let lost = contrast.mul_add(carrier - kept[1 + chroma], fading[chroma].get(simd, x));
            let total = contrast.mul_add(carrier, fading[2 + chroma].get(simd, x));
            fading[chroma].set(x, lost);
            fading[2 + chroma].set(x, total);
        }
    }
}

/// The square of the gain of [`askance_model::thresholds`], from that of the contrast.
#[inline(always)]
fn above<S: Simd>(contrast: Floats<S>, rise: Floats<S>) -> Floats<S> {
    (splat(rise.simd, 1.0) - rise * rise / contrast).at_least(0.0)
}
