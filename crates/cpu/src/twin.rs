//! The picture with the ink of every mark jumbled within its own box, and the box round each pair
//! then mirrored.

use askance_model::frame::{Depth, Frame};
use askance_model::units::Rect;
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::jumble::{self, Jumble};
use crate::marks::{Mark, Marks};

/// The rows that one task makes.
const STRIP: usize = 32;

pub struct Jumbling<'a> {
    pub marks: &'a Marks,
    pub picture: Frame<'a>,
    pub seed: u32,
    pub jacobian: bool,
}

/// Working memory for one strip.
#[derive(Default)]
struct Spare {
    jumbling: jumble::Spare,
    /// The pixels of one box, or of all pairs' boxes.
    boxes: Vec<u8>,
    /// The cells of each pair, and its box.
    pairs: Vec<([usize; 2], Mark)>,
}

/// Some whole rows of the twin.
struct Strip<'a, const BYTES: usize> {
    marks: &'a Marks,
    rect: Rect,
    pixels: &'a mut [[u8; BYTES]],
}

impl Jumbling<'_> {
    /// Makes an `area` of the `twin`, which has the layout of the picture, and gives the part that this changes.
    pub fn fill(&self, simd: Level, area: Rect, twin: &mut [u32]) -> Rect {
        let (size, length) = (self.picture.size, self.picture.row_bytes() / 4);
        // A pair's pixels come from all across its box.
        let read = area.grown(self.marks.widest_pair() << self.marks.plan.level, size);
        let (per_pixel, is_whole) = (length / size.width, area == Rect::of(size));
        let strips = twin[area.top * length..area.bottom * length].par_chunks_mut(STRIP * length);
        let fill = |(spare, new): &mut (Spare, Vec<u32>), (number, words): (usize, &mut [u32])| {
            let top = area.top + number * STRIP;
            let rect = Rect { top, bottom: top + words.len() / length, ..read };
            if is_whole {
                dispatch!(simd, simd => fill_strip(simd, self, rect, cast_slice_mut(words), spare));
                return rect;
            }
            new.resize(words.len(), 0);
            dispatch!(simd, simd => fill_strip(simd, self, rect, cast_slice_mut(new), spare));
            let columns = area.left * per_pixel..area.right * per_pixel;
            let take_row = |((old, new), y): ((&mut [u32], &[u32]), usize)| {
                let (old, new) = (&mut old[columns.clone()], &new[columns.clone()]);
                let part = Rect::of_difference(cast_slice(old), cast_slice(new), 4 * per_pixel, y);
                old.copy_from_slice(new);
                let Rect { left, right, .. } = part;
                if left < right {
                    Rect { left: area.left + left, right: area.left + right, ..part }
                } else {
                    part
                }
            };
            let rows = words.chunks_mut(length).zip(new.chunks(length)).zip(top..);
            rows.map(take_row).fold(Rect::default(), Rect::joined)
        };
        strips.enumerate().map_init(Default::default, fill).reduce(Rect::default, Rect::joined)
    }

    /// `bytes` are the whole rows of `rect`, and may hold anything beside it. A pixel has `BYTES`.
    #[inline(always)]
    fn fill_pixels<S: Simd, const BYTES: usize>(
        &self,
        simd: S,
        depth: Depth,
        rect: Rect,
        bytes: &mut [u8],
        Spare { jumbling, boxes, pairs }: &mut Spare,
    ) {
        let (marks, picture) = (self.marks, &Frame { depth, ..self.picture });
        let (level, width) = (marks.plan.level, picture.size.width);
        for (row, y) in bytes.chunks_mut(width * BYTES).zip(rect.top..) {
            let columns = rect.left * BYTES..rect.right * BYTES;
            row[columns.clone()].copy_from_slice(&picture.row(y)[columns]);
        }
        let mut strip = Strip::<BYTES> {
            marks,
            rect: Rect { left: 0, right: width, ..rect },
            pixels: bytes.as_chunks_mut().0,
        };
        pairs.clear();
        for (cell, mark) in marks.within(marks.cells_along(rect)) {
            let own = mark.enlarged(level).rect();
            if own.overlaps(rect) {
                let rows = rect.top.max(own.top) - own.top..rect.bottom.min(own.bottom) - own.top;
                boxes.resize(boxes.len().max(rows.len() * own.size().width * BYTES), 0);
                let pixels = boxes.as_chunks_mut().0;
                let jumble = Jumble::new(mark, level, self.seed);
                jumble.draw::<S, BYTES>(simd, (picture, self.jacobian), rows, pixels, jumbling);
                strip.lay([cell; 2], mark, pixels, Marks::get);
            }
            if let Some((other, partner)) = marks.partner(cell).filter(|&(other, _)| other > cell) {
                let pair = mark.joined(partner);
                pairs.extend(
                    pair.enlarged(level).rect().overlaps(rect).then_some(([cell, other], pair)),
                );
            }
        }
        // Pairs' boxes may overlap, so all are read before any is written.
        let area_of = |pair: Mark| {
            pair.enlarged(level).rect().cut_to(Rect { left: 0, right: usize::MAX, ..rect })
        };
        let count: usize = pairs.iter().map(|&(_, pair)| area_of(pair).size().area()).sum();
        boxes.resize(boxes.len().max(count * BYTES), 0);
        let mut mirrored = boxes.as_chunks_mut::<BYTES>().0.iter_mut();
        for Rect { left, top, right, bottom } in pairs.iter().map(|&(_, pair)| area_of(pair)) {
            for row in strip.pixels.chunks_exact(width).take(bottom - rect.top).skip(top - rect.top)
            {
                for (x, pixel) in (left..right).rev().zip(&mut mirrored) {
                    *pixel = row[x.min(width - 1)];
                }
            }
        }
        let mut rest = boxes.as_chunks_mut().0;
        for &(cells, pair) in pairs.iter() {
            let own;
            (own, rest) = rest.split_at_mut(area_of(pair).size().area());
            strip.lay(cells, pair, own, Marks::pair);
        }
    }
}

#[simd]
fn fill_strip<S: Simd>(simd: S, job: &Jumbling, rect: Rect, bytes: &mut [u8], spare: &mut Spare) {
    // Naming the depth lets the compiler choose among its branches once.
    match job.picture.depth {
        Depth::U8 => job.fill_pixels::<S, 4>(simd, Depth::U8, rect, bytes, spare),
        Depth::U16 => job.fill_pixels::<S, 8>(simd, Depth::U16, rect, bytes, spare),
        Depth::F32 => job.fill_pixels::<S, 16>(simd, Depth::F32, rect, bytes, spare),
    }
}

impl<const BYTES: usize> Strip<'_, BYTES> {
    /// Writes the `new` pixels of the strip's rows of a box, but for those that do not belong to the marks in `cells`.
    /// `box_of` gives the like box of another mark.
    #[inline(always)]
    fn lay(
        &mut self,
        cells: [usize; 2],
        own: Mark,
        new: &mut [[u8; BYTES]],
        box_of: impl Fn(&Marks, usize) -> Option<Mark>,
    ) {
        let (marks, level, width) = (self.marks, self.marks.plan.level, self.rect.right);
        let (whole, stride) = (own.enlarged(level).rect(), own.enlarged(level).sides[0] as usize);
        let area = whole.cut_to(self.rect);
        let (pixels, claims) = (area.at_level(level), area.at_level(level + 1));
        // The last rival, and its box. A box has few.
        let mut rival = (usize::MAX, None);
        for row in claims.top..claims.bottom {
            let owners = marks.owners(row);
            for column in claims.left..claims.right {
                let (is_owned, owner) = owners(column);
                if is_owned && cells.contains(&owner) {
                    continue;
                }
                if rival.0 != owner && is_owned {
                    rival = (owner, box_of(marks, owner));
                }
                let claim = Rect { left: column, top: row, right: column + 1, bottom: row + 1 };
                let Rect { left, top, right, bottom } = claim.doubled().cut_to(pixels);
                for x in left..right {
                    // Claims are two pixels wide, so a pixel may be of the mark that won the one beside it.
                    let beside = (x + 2 * (x & 1)).saturating_sub(1).min((width - 1) >> level);
                    let (is_beside_owned, beside) = owners(beside / 2);
                    let may_be_own = is_owned && is_beside_owned && cells.contains(&beside);
                    for y in top..bottom {
                        if may_be_own
                            && !rival.1.is_some_and(|it: Mark| it.contains([x as i32, y as i32]))
                        {
                            continue;
                        }
                        let kept = Rect { left: x, top: y, right: x + 1, bottom: y + 1 }
                            .enlarged(level)
                            .cut_to(area);
                        for (y, x) in (kept.top..kept.bottom)
                            .flat_map(|y| (kept.left..kept.right).map(move |x| (y, x)))
                        {
                            new[(y - area.top) * stride + x - area.left] =
                                self.pixels[(y - self.rect.top) * width + x];
                        }
                    }
                }
            }
        }
        let rows = self.pixels[(area.top - self.rect.top) * width..].chunks_mut(width);
        for (row, new) in rows.zip(new.chunks(stride)).take(area.size().height) {
            let count = area.size().width;
            row[area.left..area.right].copy_from_slice(&new[..count]);
        }
    }
}
