//! Two pictures of one screen, and where they differ.

use askance_engine::{Error, Picture, Sample};
use askance_model::changes::{LEAST_STEP, WIDESPREAD};
use askance_model::frame::{Depth, Frame};
use askance_model::units::{Rect, Size};

/// A screen, or a part of one, before and after something happened.
pub struct Difference {
    size: Size,
    /// Where the pictures' top left corner is on the screen.
    pub(super) corner: [usize; 2],
    pictures: [(Depth, Vec<u32>); 2],
    /// How much each pixel differs in the primary that differs most, of 255.
    steps: Vec<u8>,
}

impl Difference {
    /// Fails unless they are of one size. What is transparent in them is taken to lie on white.
    pub fn new<B: Sample, A: Sample>(
        before: &Picture<B>,
        after: &Picture<A>,
    ) -> Result<Self, Error> {
        let (size, before_depth, before) = askance_engine::opaque(before, [255; 3])?;
        let (after_size, after_depth, after) = askance_engine::opaque(after, [255; 3])?;
        if size != after_size {
            return Err(Error::Picture(format!(
                "the picture before is {}x{}, and the one after {}x{}; take both of the same screen, at one size",
                size.width, size.height, after_size.width, after_size.height
            )));
        }
        let pictures = [(before_depth, before), (after_depth, after)];
        let mut difference = Self { size, corner: [0; 2], pictures, steps: Vec::new() };
        let [before, after] = difference.frames();
        let step = |x: usize, y: usize| match before.bytes_at(x, y) == after.bytes_at(x, y) {
            true => 0,
            false => {
                let both = before.pixel(x, y).into_iter().zip(after.pixel(x, y));
                (255.0 * both.map(|(from, to)| (to - from).abs()).fold(0.0, f32::max)).round() as u8
            }
        };
        let rows = (0..size.height).flat_map(|y| (0..size.width).map(move |x| step(x, y)));
        difference.steps = rows.collect();
        Ok(difference)
    }

    /// The same, if the pictures are of a part of the screen that has this top left corner.
    pub fn placed(self, corner: [usize; 2]) -> Self {
        Self { corner, ..self }
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn frames(&self) -> [Frame<'_>; 2] {
        self.pictures.each_ref().map(|(depth, words)| Frame {
            size: self.size,
            depth: *depth,
            bytes: bytemuck::cast_slice(words),
        })
    }

    pub(super) fn steps_along(&self, y: usize, Rect { left, right, .. }: Rect) -> &[u8] {
        &self.steps[y * self.size.width..][left..right]
    }

    /// The box round the pixels that have changed within a part.
    pub(super) fn changed_in(&self, part: Rect) -> Option<Rect> {
        self.stepped_in(part, LEAST_STEP)
    }

    fn stepped_in(&self, part: Rect, least: u8) -> Option<Rect> {
        let of_row = |y: usize| {
            let (steps, is_changed) = (self.steps_along(y, part), |step: &u8| *step >= least);
            let [first, last] =
                [steps.iter().position(is_changed)?, steps.iter().rposition(is_changed)?];
            Some(Rect {
                left: part.left + first,
                top: y,
                right: part.left + last + 1,
                bottom: y + 1,
            })
        };
        (part.top..part.bottom).filter_map(of_row).reduce(Rect::joined)
    }

    /// The box of each group of changed cells that touch. None if the change is widespread.
    pub(super) fn separate(&self, cell: usize) -> Option<Vec<Rect>> {
        let Size { width: columns, height: rows } = self.size.divided([cell; 2]);
        let cells_from = |least: u8| {
            let changed = |index: usize| {
                let [left, top] = [index % columns, index / columns].map(|it| it * cell);
                let rect = Rect { left, top, right: left + cell, bottom: top + cell };
                self.stepped_in(rect.cut_to(Rect::of(self.size)), least)
            };
            let cells: Vec<_> = (0..columns * rows).map(changed).collect();
            let share = cells.iter().flatten().count() as f64 / cells.len() as f64;
            (share < WIDESPREAD.0).then_some(cells)
        };
        // Slight steps all over are noise, as from JPEG.
        let mut cells = cells_from(LEAST_STEP).or_else(|| cells_from(WIDESPREAD.1))?;
        let mut groups = Vec::new();
        for first in 0..cells.len() {
            let Some(mut group) = cells[first].take() else { continue };
            let mut unexplored = vec![first];
            while let Some(index) = unexplored.pop() {
                let beside = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
                for y in beside(index / columns, rows) {
                    for near in beside(index % columns, columns).map(|x| y * columns + x) {
                        if let Some(rect) = cells[near].take() {
                            group = group.joined(rect);
                            unexplored.push(near);
                        }
                    }
                }
            }
            groups.push(group);
        }
        Some(groups)
    }
}
