//! The levels from 1 on, each of which hands what is seen of it to the next finer one.

use std::ops::Range;

use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::collapse::{Collapsing, FADED, FADING, Rows, SEEN, Sources, collapse};
use crate::fade::{Fading, fade};
use crate::finish::View;
use crate::planes::PlanesTile;
use crate::prefetch::AHEAD;
use crate::rows::{Columns, Quads, Row, enlarged, join, put_pairs};
use crate::surround::Surround;

/// Makes one `tile`. It stores one of its `parts` as it is seen, with its fading sums, and the other with its colour
/// faded. Either may be empty.
#[simd]
pub fn hand_on<S: Simd>(
    simd: S,
    view: &View,
    (sources, surround): (Sources, Option<&Surround>),
    tile: Rect,
    parts: [Rect; 2],
    rows: &mut Rows,
    mut output: PlanesTile,
) {
    let needed = parts[0].joined(parts[1]);
    if needed == Rect::default() {
        return;
    }
    let mut job = Collapsing::new(simd, view, sources, [tile, needed]);
    let mut fading = surround.map(|surround| Fading::new(surround, job.tile()));
    let [unfaded, faded] = parts.map(|part| {
        if part == Rect::default() {
            part
        } else {
            part.relative_to([tile.left, tile.top]).at_level(1)
        }
    });
    let height = tile.size().height;
    for y in job.rows().map(|y| y as usize) {
        collapse(simd, &mut job, y as isize, rows);
        let lines = 2 * y..height.min(2 * y + 2);
        if (unfaded.top..unfaded.bottom).contains(&y) {
            let columns = Columns::within(unfaded);
            store(simd, &rows.seen, SEEN, (columns, lines.clone()), &mut output);
            if sources.next_fading.is_some() {
                let sums = job.tile().round(&rows.fading, y as isize);
                store_enlarged(simd, sums, (columns, lines.clone()), &mut output);
            }
        }
        if (faded.top..faded.bottom).contains(&y) {
            let columns = Columns::within(faded);
            if let Some(fading) = &mut fading {
                fade(
                    simd,
                    fading,
                    (columns, y as isize),
                    &rows.fading,
                    &mut rows.seen,
                    &mut rows.fade,
                );
            }
            store(simd, &rows.seen, FADED, (columns, lines), &mut output);
        }
    }
}

/// Stores some `columns` of a row of cells, which has these `lines` of pixels, from channel `first` on.
#[inline(always)]
fn store<S: Simd>(
    simd: S,
    light: &[Quads; 3],
    first: usize,
    (columns, lines): (Columns, Range<usize>),
    output: &mut PlanesTile,
) {
    for y in lines {
        for (channel, quads) in (first..).zip(light) {
            output.prefetch(simd, y + AHEAD, channel, columns);
            join(
                simd,
                [&quads[y % 2 * 2], &quads[y % 2 * 2 + 1]],
                columns,
                output.line(y, channel),
            );
        }
    }
}

/// The same for the middle one of three rows of fading sums.
#[inline(always)]
fn store_enlarged<S: Simd>(
    simd: S,
    [above, own, below]: [&[Row; 4]; 3],
    (columns, lines): (Columns, Range<usize>),
    output: &mut PlanesTile,
) {
    for sum in 0..4 {
        for y in lines.clone() {
            output.prefetch(simd, y + AHEAD, FADING + sum, columns);
        }
        let [upper, lower] = output.two_lines(lines.start, FADING + sum);
        for x in columns.each() {
            let parts = enlarged(simd, [&above[sum], &own[sum], &below[sum]], x);
            put_pairs(upper, x, [parts[0], parts[1]]);
            put_pairs(lower, x, [parts[2], parts[3]]);
        }
    }
}
