//! Joining what touches or lies near into groups.

use std::collections::HashMap;

use askance_model::units::Rect;

/// Disjoint sets of the numbers from 0. Each is named by its least member.
#[derive(Default)]
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    pub fn name(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.name(first), self.name(second));
        self.0[first.max(second)] = first.min(second);
    }
}

/// Columns `start..end` of one row, and the piece that they are part of.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub piece: usize,
}

/// Finds the connected pieces of a mask, a row at a time.
#[derive(Default)]
pub struct Pieces {
    pub sets: Sets,
    above: Vec<Run>,
}

impl Pieces {
    /// The runs of the next row. Their pieces' numbers count up from 0, and later rows may join them.
    pub fn next_row(&mut self, mask: &[bool], by_corners: bool) -> &[Run] {
        let (mut runs, mut first, mut start) = (Vec::new(), 0, 0);
        let slack = usize::from(by_corners);
        for stretch in mask.chunk_by(|left, right| left == right) {
            let end = start + stretch.len();
            if stretch[0] {
                first +=
                    self.above[first..].iter().take_while(|run| run.end + slack <= start).count();
                let mut touching =
                    self.above[first..].iter().take_while(|run| run.start < end + slack);
                let piece = touching.next().map_or_else(|| self.sets.add(), |run| run.piece);
                touching.for_each(|run| self.sets.join(piece, run.piece));
                runs.push(Run { start, end, piece });
            }
            start = end;
        }
        self.above = runs;
        &self.above
    }
}

/// Rectangles by place, for finding those near another.
pub struct Atlas(HashMap<[usize; 2], Vec<usize>>);

impl Atlas {
    /// Cells are pixels of this level.
    const LEVEL: usize = 6;

    pub fn new(rects: &[Rect]) -> Self {
        let mut cells = HashMap::<_, Vec<_>>::new();
        for (index, &rect) in rects.iter().enumerate() {
            Self::cells(rect).for_each(|cell| cells.entry(cell).or_default().push(index));
        }
        Self(cells)
    }

    fn cells(rect: Rect) -> impl Iterator<Item = [usize; 2]> {
        let Rect { left, top, right, bottom } = rect.at_level(Self::LEVEL);
        (top..bottom).flat_map(move |y| (left..right).map(move |x| [x, y]))
    }

    /// All that overlap `rect` and some that do not, perhaps more than once.
    pub fn near(&self, rect: Rect) -> impl Iterator<Item = usize> {
        Self::cells(rect).filter_map(|cell| self.0.get(&cell)).flatten().copied()
    }
}

/// The indices of `rects`, in groups. Two that belong together lie within the `reach` of one of them.
pub fn groups(
    rects: &[Rect],
    reach: impl Fn(Rect) -> Rect,
    belong_together: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let (atlas, mut sets) = (Atlas::new(rects), Sets((0..rects.len()).collect()));
    for (index, &rect) in rects.iter().enumerate() {
        for other in atlas.near(reach(rect)).filter(|&other| belong_together(index, other)) {
            sets.join(index, other);
        }
    }
    let mut groups = vec![Vec::new(); rects.len()];
    (0..rects.len()).for_each(|index| groups[sets.name(index)].push(index));
    groups.retain(|group| !group.is_empty());
    groups
}
