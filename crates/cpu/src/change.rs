//! How a picture differs from the one before it.

use askance_model::plan::LevelPlan;
use askance_model::units::{Rect, Size};

/// Each part costs a little whatever its size, so more than this are joined.
const MOST_PARTS: usize = 6;

/// Parts that lie within so many pixels of each other share much of their work, and are joined too.
const NEAR: f64 = 32.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    /// The rows by which the old picture has moved down, as a page does when it is scrolled up. The parts are where the new
    /// one differs from that, and take in the rows that have come into view.
    pub moved: isize,
    parts: [Rect; MOST_PARTS],
    count: usize,
}

impl Change {
    pub fn whole(size: Size) -> Self {
        Self::default().with(Rect::of(size))
    }

    pub fn parts(&self) -> &[Rect] {
        &self.parts[..self.count]
    }

    /// Holds every pixel that may differ from the old one in its place.
    pub fn bounds(&self, size: Size) -> Rect {
        let parts = self.parts().iter().copied();
        if self.moved == 0 { parts.fold(Rect::default(), Rect::joined) } else { Rect::of(size) }
    }

    /// With one more part, which may be empty.
    pub fn with(mut self, part: Rect) -> Self {
        if part.size().area() == 0 {
            return self;
        }
        let gap = |other: &Rect| part.gaps(*other).into_iter().fold(f64::MIN, f64::max);
        let gaps = self.parts().iter().map(gap).enumerate();
        match gaps.min_by(|first, second| first.1.total_cmp(&second.1)) {
            Some((index, gap)) if gap < NEAR || self.count == MOST_PARTS => {
                self.count -= 1;
                self.parts.swap(index, self.count);
                let other = std::mem::take(&mut self.parts[self.count]);
                self.with(part.joined(other))
            }
            _ => {
                self.parts[self.count] = part;
                Self { count: self.count + 1, ..self }
            }
        }
    }

    /// With the parts of another, of the same two pictures.
    pub fn and(self, other: Self) -> Self {
        other.parts().iter().copied().fold(self, Self::with)
    }

    /// This and then a `later` change, as one.
    pub fn then(self, later: Self, size: Size) -> Self {
        match later.moved {
            0 => self.and(later),
            _ if self == Self::default() => later,
            _ => Self::whole(size),
        }
    }

    /// The same for a stage that cannot move what it holds.
    pub fn in_place(self, size: Size) -> Self {
        if self.moved == 0 { self } else { Self::whole(size) }
    }

    /// The change to the next level's base, from that to a `level` of this size.
    pub(crate) fn reduced(self, level: &LevelPlan, size: Size) -> Self {
        // A level that has moved by an odd number of rows is reduced to other values.
        let this = if self.moved % 2 == 0 { self } else { Self::whole(size) };
        let parts = this.parts().iter().map(|&part| level.reduced_from(part, size));
        parts.fold(Self { moved: this.moved / 2, ..Self::default() }, Self::with)
    }

    /// The same, or the whole if that is about as quick. What has moved to or from an edge is counted as changed there, since
    /// each stage repeats its edges.
    pub(crate) fn worth_doing(self, size: Size) -> Self {
        let whole = Rect::of(size);
        let edges = [Rect { bottom: 1, ..whole }, Rect { top: whole.bottom - 1, ..whole }];
        let this = edges.into_iter().filter(|_| self.moved != 0).fold(self, Self::with);
        let area: usize = this.parts().iter().map(|part| part.size().area()).sum();
        if 3 * area > 2 * size.area() { Self::whole(size) } else { this }
    }
}

/// Moves rows of `length` items down by `rows`. Those that nothing moves to stay as they are.
pub fn move_rows<T: Copy>(items: &mut [T], length: usize, rows: isize) {
    let (count, by) = (items.len(), (rows.unsigned_abs() * length).min(items.len()));
    match rows {
        0 => {}
        1.. => items.copy_within(..count - by, by),
        _ => items.copy_within(by.., 0),
    }
}
