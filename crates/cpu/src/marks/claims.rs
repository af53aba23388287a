//! Which mark owns each place. Claims are on pixels of the level after the plan's.

use askance_model::marks::*;
use askance_model::units::Rect;
use rayon::prelude::*;

use super::{Mark, Marks};

/// Rows of claims that one task makes.
const STRIP: usize = 64;

#[inline(always)]
fn claimant(claim: u32) -> Option<usize> {
    (claim != 0).then_some((claim & ((1 << CELL_BITS) - 1)) as usize)
}

impl Marks {
    #[inline]
    pub(super) fn claims_across(&self) -> usize {
        self.sides.size.width.div_ceil(2)
    }

    /// The cell of the mark that owns a place.
    #[inline]
    pub fn owner(&self, x: usize, y: usize) -> Option<usize> {
        claimant(self.claims[y * self.claims_across() + x])
    }

    /// For each place of a row, whether it has an owner, and the owner's cell or else 0.
    #[inline(always)]
    pub fn owners(&self, y: usize) -> impl Fn(usize) -> (bool, usize) {
        let row = &self.claims[y * self.claims_across()..][..self.claims_across()];
        #[inline(always)]
        move |x| (row[x] != 0, claimant(row[x]).unwrap_or(0))
    }

    /// Whether any of `area`, in pixels of the picture, has an owner.
    #[inline]
    pub fn claim_any(&self, area: Rect) -> bool {
        let all = Rect::of(self.sides.size).at_level(1);
        let Rect { left, top, right, bottom } = area.at_level(self.plan.level + 1).cut_to(all);
        let row = |y: usize| &self.claims[y * self.claims_across()..][left..right];
        (top..bottom).any(|y| row(y).iter().fold(0, |all, claim| all | claim) != 0)
    }

    /// The pixels of the picture that a mark may own. They may pass its right and bottom edges.
    pub fn claimed_by(&self, cell: usize, mark: Mark) -> Rect {
        let own = self.pair(cell).unwrap_or(mark).rect().grown(MARK_MARGIN, self.sides.size);
        own.at_level(1).enlarged(self.plan.level + 1)
    }

    /// All that a mark can claim, with any partner: a pair is at most twice as tall as either of its marks.
    /// Only the rows are certain.
    #[inline]
    pub(super) fn surroundings(&self, mark: Mark) -> Rect {
        mark.rect().grown(mark.sides[1] as usize + MARK_MARGIN + 2, self.sides.size)
    }

    /// Leaves the rows of `band`, which is in pixels of the plan's level, with the claims of marks on their own boxes.
    pub(super) fn claim_boxes(&mut self, band: Rect) {
        let (across, Rect { top, bottom, .. }) = (self.claims_across(), band.at_level(1));
        self.claims[top * across..bottom * across].fill(0);
        self.claim(band, |_, _, mark| Some(mark));
    }

    /// A mark of a pair also claims the pair's rows, over its own columns and the gap.
    pub(super) fn claim_pairs(&mut self, band: Rect) {
        self.claim(band, |marks, cell, mark| {
            let (_, partner) = marks.partner(cell)?;
            let mut room = mark.joined(partner);
            room.corner[0] += if mark.corner[0] == room.corner[0] { 0 } else { partner.sides[0] };
            room.sides[0] -= partner.sides[0];
            Some(room)
        });
    }

    fn claim(&mut self, band: Rect, room_of: impl Fn(&Self, usize, Mark) -> Option<Mark> + Sync) {
        let (mut claims, across, band) =
            (std::mem::take(&mut self.claims), self.claims_across(), band.at_level(1));
        let strips = claims[band.top * across..band.bottom * across].par_chunks_mut(STRIP * across);
        strips.enumerate().for_each(|(index, rows)| {
            let top = band.top + index * STRIP;
            let strip = Rect { top, bottom: top + rows.len() / across, ..band };
            // From a mark's middle to the end of its surroundings.
            let reach = 3 * self.longest / 2 + 1 + MARK_MARGIN + 2;
            for (cell, mark) in
                self.within(self.cells_in(strip.doubled().grown(reach, self.sides.size)))
            {
                if self.surroundings(mark).at_level(1).overlaps(strip)
                    && let Some(room) = room_of(self, cell, mark)
                {
                    self.claim_room(cell, mark, room, strip, rows);
                }
            }
        });
        self.claims = claims;
    }

    /// Claims the box of `room` and the margin round it, within `strip`, whose claims `rows` holds.
    fn claim_room(&self, cell: usize, mark: Mark, room: Mark, strip: Rect, rows: &mut [u32]) {
        let claim = (mark.sides[0].max(mark.sides[1]) as u32) << CELL_BITS | cell as u32;
        let with_margin = room.rect().grown(MARK_MARGIN, self.sides.size);
        for (rect, claim) in [(with_margin, claim), (room.rect(), 1 << 31 | claim)] {
            let Rect { left, top, right, bottom } =
                rect.at_level(1).cut_to(with_margin.at_level(1)).cut_to(strip);
            for y in top..bottom {
                for own in &mut rows[(y - strip.top) * strip.right..][left..right] {
                    *own = claim.max(*own);
                }
            }
        }
    }

    /// Notes which marks with their middles in `band` lie inside no other. Its claims must be without pairs'.
    pub(super) fn expose(&mut self, band: Rect) {
        let (mut exposed, cells) = (std::mem::take(&mut self.exposed), self.cells_in(band));
        let across = self.grid.width.div_ceil(MARK_BLOCK[0]);
        let rows = exposed.par_chunks_mut(across).enumerate();
        rows.take(cells.bottom.div_ceil(MARK_BLOCK[1])).skip(cells.top / MARK_BLOCK[1]).for_each(
            |(row, blocks)| {
                let cells =
                    Rect { top: row * MARK_BLOCK[1], bottom: (row + 1) * MARK_BLOCK[1], ..cells }
                        .cut_to(cells);
                let bits_before =
                    |end: usize| (1_u64 << ((end - row * MARK_BLOCK[1]) * MARK_BLOCK[0])) - 1;
                let own_bits = (bits_before(cells.bottom) - bits_before(cells.top)) as u32;
                blocks.iter_mut().for_each(|block| *block &= !own_bits);
                for (cell, mark) in self.within(cells) {
                    let [x, y] = mark.middle();
                    let other =
                        self.owner(x as usize / 2, y as usize / 2).filter(|&owner| owner != cell);
                    if !other
                        .and_then(|other| self.get(other))
                        .is_some_and(|other| other.contains([x, y]))
                    {
                        let (block, bit) = self.exposure(cell);
                        blocks[block - row * across] |= bit;
                    }
                }
            },
        );
        self.exposed = exposed;
    }
}
