//! The pieces that have been walked round, kept so that a change to the picture repeats only the walks that read it.

use askance_model::marks::*;
use askance_model::plan::MarksPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Mark;
use super::shape::{self, Letters};
use super::sides::{Sides, WORD};
use super::starts::{self, Start};
use super::walk::{self, Ending, Walks};

/// Every start within so many pixels of a change is walked again. Whether a pixel is a start depends on all of its word.
const NEAR: usize = WORD + 2;

/// The starts that one task takes.
const TASK: Size = Size { width: 2048, height: 32 };

/// A walk that found letters, or that read beyond [`NEAR`] its start.
struct Piece {
    start: Start,
    /// The sides and tones that it depends on.
    read: Rect,
    letters: Option<Letters>,
}

#[derive(Default)]
pub struct Pieces(Vec<Piece>);

impl Pieces {
    /// For a part of the `sides` and their tones that has `changed`. Gives the box round the letters that may have come or gone.
    pub fn walk_again(
        &mut self,
        simd: Level,
        sides: &Sides,
        plan: &MarksPlan,
        changed: Rect,
    ) -> Rect {
        let near = changed.grown(NEAR, sides.size).in_blocks(Size::new(WORD, 1), sides.size);
        let (mut farther, mut altered) = (Vec::new(), Rect::default());
        self.0.retain(|piece| {
            let is_near = near.contains(piece.start.pixel.map(f64::from));
            let stays = !is_near && !piece.read.overlaps(changed);
            if !stays {
                altered = altered.joined(piece.rect());
                farther.extend((!is_near).then_some(piece.start));
            }
            stays
        });
        let tasks = near.size().divided([TASK.width, TASK.height]);
        let walk = |walks: &mut Walks, task: usize| {
            if task == tasks.area() {
                farther.iter().for_each(|&start| walks.add(sides, start));
            } else {
                let left = near.left + task % tasks.width * TASK.width;
                let top = near.top + task / tasks.width * TASK.height;
                let area = Rect { left, top, right: left + TASK.width, bottom: top + TASK.height };
                let add = &mut |start| walks.add(sides, start);
                dispatch!(simd, simd => starts::each_within(simd, sides, area.cut_to(near), add));
            }
            let mut found = Vec::new();
            let keep = &mut |ending| found.extend(Piece::of(simd, sides, ending));
            dispatch!(simd, simd => walk::finish(simd, walks, (sides, plan), NEAR as i32 - 2, keep));
            found
        };
        let found: Vec<_> = (0..tasks.area() + 1)
            .into_par_iter()
            .with_max_len(2)
            .map_init(Walks::default, walk)
            .collect();
        let altered = found.iter().flatten().map(Piece::rect).fold(altered, Rect::joined);
        self.0.extend(found.into_iter().flatten());
        altered
    }

    /// For sides of this `size` that have moved down by so many `rows`. The top row and the bottom one must then be walked again.
    pub fn move_down(&mut self, rows: isize, size: Size) {
        self.0.retain_mut(|Piece { start, read, letters }| {
            let moved = |y: usize| y.saturating_add_signed(rows).min(size.height);
            (read.top, read.bottom) = (moved(read.top), moved(read.bottom));
            start.pixel[1] += rows as i32;
            letters.iter_mut().for_each(|letters| letters.whole.corner[1] += rows as i32);
            (0..size.height as i32).contains(&start.pixel[1])
        });
    }

    /// At least those whose boxes overlap `area`.
    pub fn marks_in(&self, area: Rect) -> impl Iterator<Item = Mark> {
        let near = self.0.iter().filter(move |piece| piece.read.overlaps(area));
        near.filter_map(|piece| piece.letters.as_ref()).flat_map(Letters::marks)
    }
}

impl Piece {
    fn of(simd: Level, sides: &Sides, Ending { start, passed, outline }: Ending) -> Option<Self> {
        let [left, top, right, bottom] = passed.map(|edge| edge as usize);
        // An outline is judged by tones as far off as its last frame.
        let frames = FRAMES + (FRAMES - 1) * (bottom - top) / 4;
        let margin = if outline.is_some() { frames.max(PLAIN_ROWS) } else { 0 } + 1;
        let read =
            Rect { left, top, right: right + 1, bottom: bottom + 1 }.grown(margin, sides.size);
        let outline = outline.and_then(|outline| outline.of_mark(sides));
        let letters =
            outline.and_then(|it| dispatch!(simd, simd => shape::letters(simd, sides, &it)));
        let [x, y] = start.pixel.map(|place| place as usize);
        let near = Rect { left: x, top: y, right: x + 1, bottom: y + 1 }.grown(NEAR, sides.size);
        (letters.is_some() || read.cut_to(near) != read).then_some(Self { start, read, letters })
    }

    fn rect(&self) -> Rect {
        self.letters.as_ref().map_or(Rect::default(), |letters| letters.whole.rect())
    }
}
