//! The order of the stages that find marks. After a small change to the picture, each works only on the
//! rows that the change can reach. A *band* is such rows, whole, in pixels of the plan's level.

use askance_model::crowding::NEIGHBOURS;
use askance_model::frame::Frame;
use askance_model::marks::*;
use askance_model::units::{Rect, Size};
use bytemuck::cast_slice;
use fearless_simd::Level;
use rayon::prelude::*;

use super::{Mark, Marks, neighbours, pairs, tones};
use crate::change::Change;
use crate::laps::Laps;

/// What a change to the picture has done to the marks, in pixels of the picture.
#[derive(Default)]
pub struct Found {
    /// Where the twin may differ.
    pub redrawn: Change,
    /// Where places have other owners.
    pub claims: Change,
}

impl Marks {
    pub fn find(&mut self, simd: Level, picture: Frame, laps: &Laps) {
        self.find_again(simd, picture, Change::whole(picture.size), laps);
    }

    /// The picture must be the last one, but for the `change`.
    pub fn find_again(
        &mut self,
        simd: Level,
        picture: Frame,
        change: Change,
        laps: &Laps,
    ) -> Found {
        let (level, size, all) = (self.plan.level, self.sides.size, Change::whole(picture.size));
        let change = if change.moved % (1 << level) == 0 { change } else { all };
        if change.moved != 0 {
            self.sides.move_down(change.moved >> level);
            self.pieces.move_down(change.moved >> level, size);
        }
        let parts = change.parts().iter().map(|part| part.at_level(level));
        parts.clone().for_each(|part| tones::fill(simd, picture, level, part, &mut self.sides));
        let judged = parts.clone().map(|part| part.grown(SIDE_RADIUS, size));
        judged.clone().for_each(|part| self.sides.judge(simd, part));
        laps.end("sides");
        let walked = judged.map(|part| self.pieces.walk_again(simd, &self.sides, &self.plan, part));
        let walked = walked.fold(Change::default(), Change::with);
        // Marks that have moved lie otherwise in their cells, so all that follows from the cells is done afresh.
        if change.bounds(picture.size) == Rect::of(picture.size) {
            self.longest = 0;
            self.fill_cells(Rect::of(size));
            laps.end("outlines");
            self.relate(Rect::of(size), None);
            laps.end("neighbours");
            return Found { redrawn: all, claims: all };
        }
        let altered = walked.parts().iter().map(|&part| self.refill_cells(self.band(part)));
        let altered = altered.fold(Change::default(), Change::with);
        laps.end("outlines");
        let found = self.follow(altered, parts, picture.size);
        laps.end("neighbours");
        found
    }

    /// Brings claims and neighbours up to date with what has `altered` among the marks, and with the changed `parts`.
    fn follow(
        &mut self,
        altered: Change,
        parts: impl Iterator<Item = Rect>,
        picture: Size,
    ) -> Found {
        let (level, size, across) = (self.plan.level, self.sides.size, self.claims_across());
        let in_picture = |part: Rect, level| part.enlarged(level).cut_to(Rect::of(picture));
        let (mut found, mut redrawn) = (Found::default(), Vec::new());
        for &part in altered.parts() {
            let mut before = Vec::new();
            redrawn.push(self.relate(part, Some(&mut before)));
            let rows = before.iter().flat_map(|(top, old)| {
                old.chunks(across).zip(self.claims.chunks(across).skip(*top)).zip(*top..)
            });
            for claims in rows
                .map(|((old, new), y)| Rect::of_difference(cast_slice(old), cast_slice(new), 4, y))
            {
                found.claims = found.claims.with(in_picture(claims, level + 1));
            }
        }
        // Any of a mark's pixels may go anywhere in its box.
        redrawn.extend(parts.map(|part| {
            let near =
                self.within(self.cells_along(part.enlarged(level))).map(|(_, mark)| mark.rect());
            near.filter(|rect| rect.overlaps(part)).fold(part, Rect::joined)
        }));
        for part in
            redrawn.into_iter().chain(found.claims.parts().iter().map(|it| it.at_level(level)))
        {
            let Rect { left, right, .. } = part.grown(self.widest_pair(), size);
            found.redrawn = found.redrawn.with(in_picture(Rect { left, right, ..part }, level));
        }
        found
    }

    /// Makes the claims and finds the neighbours that depend on what has `altered`. Gives that, with the surroundings of the
    /// marks that have a new favourite. `before` gets the claims as they were: runs of rows, each with the number of its first.
    fn relate(&mut self, altered: Rect, mut before: Option<&mut Vec<(usize, Vec<u32>)>>) -> Rect {
        let across = self.claims_across();
        let mut band = self.band(altered);
        let mut keep = |marks: &Self, rows: Rect| {
            let Rect { top, bottom, .. } = rows.at_level(1);
            if let Some(before) = before.as_mut().filter(|_| top < bottom) {
                before.push((top, marks.claims[top * across..bottom * across].to_vec()));
            }
        };
        keep(self, band);
        self.claim_boxes(band);
        self.expose(band);
        let paired = self.find_neighbours(altered);
        if band.joined(paired) != band {
            let wider = self.band(band.joined(paired));
            keep(self, Rect { bottom: band.top, ..wider });
            keep(self, Rect { top: band.bottom.next_multiple_of(2), ..wider });
            band = wider;
            self.claim_boxes(band);
        }
        self.claim_pairs(band);
        altered.joined(paired)
    }

    /// In whole cells.
    fn band(&self, area: Rect) -> Rect {
        area.in_blocks(Size::new(self.sides.size.width, MARK_CELL[1]), self.sides.size)
    }

    fn fill_cells(&mut self, band: Rect) {
        let (rows, across) = (self.cells_in(band), self.grid.width.div_ceil(32));
        let cells = self.in_rows(rows);
        self.cells[cells.clone()].fill(0);
        self.occupied[rows.top * across..rows.bottom * across].fill(0);
        self.pieces.marks_in(band).for_each(|mark| {
            let [column, row] = [0, 1].map(|axis| mark.middle()[axis] as usize / MARK_CELL[axis]);
            let cell = row * self.grid.width + column;
            if cells.contains(&cell) {
                self.cells[cell] = mark.packed().max(self.cells[cell]);
                self.occupied[row * across + column / 32] |= 1 << (column % 32);
            }
            self.longest = self.longest.max(mark.sides[0].max(mark.sides[1]) as usize);
        });
    }

    /// The same. Gives the surroundings of the marks that have come, gone or changed.
    fn refill_cells(&mut self, band: Rect) -> Rect {
        let cells = self.in_rows(self.cells_in(band));
        let before = self.cells[cells.clone()].to_vec();
        self.fill_cells(band);
        let words = cells.zip(before).map(|(cell, old)| (cell, [old, self.cells[cell]]));
        let altered = words.filter(|(_, [old, new])| old != new).flat_map(|(cell, words)| {
            let place = self.place_of(cell);
            words.into_iter().filter(|&word| word != 0).map(move |word| Mark::unpacked(word, place))
        });
        altered.map(|mark| self.surroundings(mark)).fold(Rect::default(), Rect::joined)
    }

    /// For the marks whose search reaches what has `altered`. Gives the surroundings of those that have a new favourite.
    fn find_neighbours(&mut self, altered: Rect) -> Rect {
        let (mut lists, mut favourites) =
            (std::mem::take(&mut self.neighbours), std::mem::take(&mut self.favourites));
        let mut reaches = std::mem::take(&mut self.reaches);
        let cells = self
            .cells_in(altered.grown(self.plan.farthest_neighbour as usize + 1, self.sides.size));
        let width = self.grid.width;
        let rows = lists[self.in_rows(cells)]
            .par_chunks_mut(width)
            .zip(favourites[self.in_rows(cells)].par_chunks_mut(width))
            .zip(reaches[self.in_rows(cells)].par_chunks_mut(width));
        type Row<'a> = ((&'a mut [[u32; NEIGHBOURS]], &'a mut [u32]), &'a mut [u16]);
        let find_in_row = |(((lists, favourites), reaches), row): (Row, usize)| {
            let mut changed = Rect::default();
            for (cell, mark) in self.within(Rect { top: row, bottom: row + 1, ..cells }) {
                let column = cell - row * width;
                if mark
                    .rect()
                    .grown(usize::from(reaches[column]), self.sides.size)
                    .overlaps(altered)
                {
                    (lists[column], reaches[column]) = neighbours::nearest(self, cell, mark);
                    let favourite = pairs::favourite(self, mark, &lists[column]);
                    if std::mem::replace(&mut favourites[column], favourite) != favourite {
                        changed = changed.joined(self.surroundings(mark));
                    }
                }
            }
            changed
        };
        let changed = rows
            .zip(cells.top..cells.bottom)
            .with_min_len(4)
            .map(find_in_row)
            .reduce(Rect::default, Rect::joined);
        (self.neighbours, self.favourites, self.reaches) = (lists, favourites, reaches);
        changed
    }
}
