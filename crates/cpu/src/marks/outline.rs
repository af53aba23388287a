//! The outline of a connected piece of one side.

use askance_model::marks::*;

use super::sides::Sides;

pub struct Outline {
    /// Its kind; see [`FIRST_CORE`].
    pub side: usize,
    pub corner: [i32; 2],
    pub size: [i32; 2],
    /// In sides of pixels.
    pub length: u32,
    /// How many of those have no opposite side beyond them.
    pub open: u32,
    /// In pixels, holes included.
    pub area: i32,
    /// Twice the sum, over that area, of the distance below the top.
    pub moment: i32,
}

impl Outline {
    /// Twice its area times the distance from the centre of that to its middle row.
    #[inline]
    pub fn off_centre(&self) -> i32 {
        let rim = if self.side == BOTH_SIDES { 2 * SIDE_RADIUS as i32 } else { 0 };
        (self.moment - self.area * (self.size[1] + rim)).abs()
    }

    /// See [`PLAIN_ROWS`] and [`SHADOW_STEP`].
    #[inline]
    fn is_on_plain(&self, sides: &Sides) -> bool {
        let ([left, top], [width, height], away) = (self.corner, self.size, PLAIN_ROWS as i32);
        let range_in = |rows: [i32; 2]| {
            let (mut least, mut most) = (255, 0);
            for step in 0..FRAME_SAMPLES {
                for y in rows {
                    let tone = sides.tone(left + along(width, step), y);
                    (least, most) = (tone.min(least), tone.max(most));
                }
            }
            (least, most)
        };
        let (least, most) = range_in([top - away, top + height - 1 + away]);
        let (darker, lighter) = (least - SHADOW_STEP as i32, most + SHADOW_STEP as i32);
        let has_shadow = || {
            let (least, most) = range_in([top + height / 2, top + height]);
            least < darker && most > lighter
        };
        most - least <= PLAIN_SPAN as i32 && !(darker > 0 && lighter < 255 && has_shadow())
    }

    /// The same if it could be a mark. An object's outline lies [`SIDE_RADIUS`] outside it, and its box is drawn in.
    pub fn of_mark(self, sides: &Sides) -> Option<Self> {
        if self.side != BOTH_SIDES {
            let is_repeat = || self.side >= FIRST_CORE && self.is_on_plain(sides);
            return (self.size[1] >= SHORTEST as i32 && !is_repeat()).then_some(self);
        }
        let size = self.size.map(|side| side - 2 * SIDE_RADIUS as i32);
        let (shorter, longer) = (size[0].min(size[1]), size[0].max(size[1]));
        let corner = self.corner.map(|edge| edge + SIDE_RADIUS as i32);
        (shorter >= SMALLEST_OBJECT as i32 && longer <= OBJECT_ASPECT as i32 * shorter)
            .then_some(Self { corner, size, ..self })
    }
}

/// The place of one of the [`FRAME_SAMPLES`] along a side of this length.
#[inline(always)]
pub fn along(length: i32, step: usize) -> i32 {
    length * (2 * step as i32 + 1) / (2 * FRAME_SAMPLES as i32)
}
