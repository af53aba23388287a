//! One mark, and the word that stores it.

use askance_model::crowding::WIDTH_AS_SIZE;
use askance_model::marks::*;
use askance_model::units::Rect;

/// In pixels of the plan's level.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub corner: [i32; 2],
    pub sides: [i32; 2],
    /// The step in tone from the ground to the ink, in units of [`STEP_UNIT`].
    pub step: i32,
    pub is_balanced: bool,
    /// An icon or a small picture, which never changes places.
    pub is_object: bool,
}

impl Mark {
    /// The pixel that decides its cell.
    pub(super) fn middle(self) -> [i32; 2] {
        [0, 1].map(|axis| self.corner[axis] + self.sides[axis] / 2)
    }

    /// Twice the centre, which is whole.
    pub fn doubled_centre(self) -> [i32; 2] {
        [0, 1].map(|axis| 2 * self.corner[axis] + self.sides[axis])
    }

    pub fn size(self) -> f32 {
        (self.sides[1] as f32).max(WIDTH_AS_SIZE * self.sides[0] as f32)
    }

    pub fn contains(self, pixel: [i32; 2]) -> bool {
        (0..2).all(|axis| ((pixel[axis] - self.corner[axis]) as u32) < self.sides[axis] as u32)
    }

    /// The box round both.
    pub fn joined(self, other: Self) -> Self {
        let corner = [0, 1].map(|axis| self.corner[axis].min(other.corner[axis]));
        let end = |mark: Self, axis: usize| mark.corner[axis] + mark.sides[axis];
        let sides = [0, 1].map(|axis| end(self, axis).max(end(other, axis)) - corner[axis]);
        Self { corner, sides, ..self }
    }

    /// One that advice has enlarged may start outside the picture, and is then moved in.
    #[inline]
    pub fn rect(self) -> Rect {
        let [[left, top], [width, height]] =
            [self.corner, self.sides].map(|pair| pair.map(|length| length.max(0) as usize));
        Rect { left, top, right: left + width, bottom: top + height }
    }

    /// The same box at a level that is finer by `levels`.
    pub fn enlarged(self, levels: usize) -> Self {
        let scaled = |pair: [i32; 2]| pair.map(|length| length << levels);
        Self { corner: scaled(self.corner), sides: scaled(self.sides), ..self }
    }

    /// The word that its cell holds.
    pub(super) fn packed(self) -> u32 {
        let ([width, height], [x, y]) = (self.sides, self.middle());
        let field = |[lowest, _]: [u32; 2], value: i32| (value as u32) << lowest;
        field(HEIGHT_FIELD, height)
            | field(WIDTH_FIELD, width)
            | field(STEP_FIELD, self.step)
            | field(OBJECT_FIELD, self.is_object.into())
            | field(BALANCED_FIELD, self.is_balanced.into())
            | field(ROW_FIELD, y % MARK_CELL[1] as i32)
            | field(COLUMN_FIELD, x % MARK_CELL[0] as i32)
    }

    #[inline]
    pub(super) fn unpacked(word: u32, [column, row]: [usize; 2]) -> Self {
        let field = |[lowest, count]: [u32; 2]| (word >> lowest & ((1 << count) - 1)) as i32;
        let sides = [field(WIDTH_FIELD), field(HEIGHT_FIELD)];
        let middle = [
            (column * MARK_CELL[0]) as i32 + field(COLUMN_FIELD),
            (row * MARK_CELL[1]) as i32 + field(ROW_FIELD),
        ];
        let corner = [0, 1].map(|axis| middle[axis] - sides[axis] / 2);
        let [is_balanced, is_object] = [BALANCED_FIELD, OBJECT_FIELD].map(|it| field(it) == 1);
        Self { corner, sides, step: field(STEP_FIELD), is_balanced, is_object }
    }
}
