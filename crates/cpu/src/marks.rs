//! The marks of a picture, and which of them owns each place. See [`askance_model::marks`].

mod candidates;
mod claims;
mod describe;
mod find;
mod mark;
mod neighbours;
mod network;
mod outline;
mod pairs;
mod pieces;
mod shape;
mod sides;
mod starts;
mod tones;
mod walk;

use std::ops::Range;

use askance_model::crowding::NEIGHBOURS;
use askance_model::frame::Snapshot;
use askance_model::marks::*;
use askance_model::plan::MarksPlan;
use askance_model::units::{Rect, Size};

pub use self::candidates::Candidate;
pub use self::find::Found;
pub use self::mark::Mark;
pub use self::neighbours::{could_crowd, own_parts};
use self::pieces::Pieces;
use self::sides::Sides;
use crate::divisor::Divisor;

/// Marks are named by the number of their cell.
pub struct Marks {
    pub plan: MarksPlan,
    sides: Sides,
    pieces: Pieces,
    /// No side of a mark is longer.
    longest: usize,
    /// The grid's size in cells. `cells` holds each cell's mark, packed; 0 for none.
    pub grid: Size,
    by_grid_width: Divisor,
    cells: Vec<u32>,
    /// For each 32 cells of a row, one bit a cell: set if it has a mark.
    occupied: Vec<u32>,
    /// The winning claim on each pixel of the next level; 0 for none.
    claims: Vec<u32>,
    /// For each block, one bit a cell: set if the cell has a mark that is not inside another, as an O's hole is.
    exposed: Vec<u32>,
    /// Meaningful only for cells that hold a mark.
    neighbours: Vec<[u32; NEIGHBOURS]>,
    /// How far from each mark's box the search for them went.
    reaches: Vec<u16>,
    /// The neighbour that each mark would change places with.
    favourites: Vec<u32>,
}

impl Marks {
    pub fn new(plan: MarksPlan, picture: Size) -> Self {
        let size = picture.at_level(plan.level);
        let grid = size.divided(MARK_CELL);
        Self {
            plan,
            sides: Sides::new(size),
            pieces: Pieces::default(),
            longest: 0,
            grid,
            by_grid_width: Divisor::new(grid.width),
            cells: vec![0; grid.area()],
            occupied: vec![0; grid.divided([32, 1]).area()],
            claims: vec![0; size.at_level(1).area()],
            exposed: vec![0; grid.divided(MARK_BLOCK).area()],
            neighbours: vec![[0; NEIGHBOURS]; grid.area()],
            reaches: vec![0; grid.area()],
            favourites: vec![0; grid.area()],
        }
    }

    pub fn snapshots(&self) -> [Snapshot; 4] {
        let of = |stage, words: Vec<u32>| Snapshot {
            stage,
            level: self.plan.level,
            values: words.into_iter().map(f64::from).collect(),
        };
        [
            of("sides", self.sides.all_words()),
            of("shape", self.cells.clone()),
            of("neighbours", self.neighbours.concat()),
            of("pairs", self.claims.clone()),
        ]
    }

    /// A cell's column and row.
    #[inline]
    fn place_of(&self, cell: usize) -> [usize; 2] {
        let row = self.by_grid_width.quotient(cell);
        [cell - row * self.grid.width, row]
    }

    #[inline]
    pub fn get(&self, cell: usize) -> Option<Mark> {
        let bits = self.cells[cell];
        (bits != 0).then(|| Mark::unpacked(bits, self.place_of(cell)))
    }

    /// The marks in a rectangle of cells, each with its cell.
    #[inline]
    pub fn within(&self, cells: Rect) -> impl Iterator<Item = (usize, Mark)> {
        // The row and the word of `occupied` that are being gone through, and its bits that are left.
        let (mut row, mut word, mut bits) = (cells.top, cells.left / 32, None);
        let (across, end) = (self.grid.width.div_ceil(32), cells.right.div_ceil(32));
        std::iter::from_fn(move || {
            while row < cells.bottom && word < end {
                let left = bits.get_or_insert(self.occupied[row * across + word]);
                while *left != 0 {
                    let column = 32 * word + left.trailing_zeros() as usize;
                    *left &= *left - 1;
                    if (cells.left..cells.right).contains(&column) {
                        let cell = row * self.grid.width + column;
                        return Some((cell, Mark::unpacked(self.cells[cell], [column, row])));
                    }
                }
                (row, word) =
                    if word + 1 < end { (row, word + 1) } else { (row + 1, cells.left / 32) };
                bits = None;
            }
            None
        })
    }

    pub fn neighbours_of(&self, cell: usize) -> impl Iterator<Item = Mark> {
        let listed = self.neighbours[cell].into_iter().filter(|&other| other != NO_CELL);
        listed.filter_map(|other| self.get(other as usize))
    }

    /// The mark that a mark changes places with, and its cell: two do if each is the other's favourite.
    #[inline]
    pub fn partner(&self, cell: usize) -> Option<(usize, Mark)> {
        let other = self.favourites[cell] as usize;
        (*self.favourites.get(other)? as usize == cell).then(|| Some((other, self.get(other)?)))?
    }

    /// The box round a mark and its partner.
    pub fn pair(&self, cell: usize) -> Option<Mark> {
        Some(self.partner(cell)?.1.joined(self.get(cell)?))
    }

    /// The cells of all marks that may own a pixel of `area`, which is in pixels of the picture.
    pub fn cells_round(&self, area: Rect) -> Rect {
        let reach = 2 * self.plan.tallest as usize + MARK_MARGIN;
        self.cells_in(area.at_level(self.plan.level).grown(reach, self.sides.size))
    }

    /// The cells of all marks whose boxes, or whose pairs', may overlap an `area` of the picture.
    pub fn cells_along(&self, area: Rect) -> Rect {
        self.cells_in(area.at_level(self.plan.level).grown(self.widest_pair(), self.sides.size))
    }

    /// No side of a pair's box is longer: two marks, and the gap between them.
    pub fn widest_pair(&self) -> usize {
        5 * self.longest / 2 + 2
    }

    /// The cells that cover pixels of the plan's level.
    fn cells_in(&self, Rect { left, top, right, bottom }: Rect) -> Rect {
        let [width, height] = MARK_CELL;
        Rect {
            left: left / width,
            top: top / height,
            right: right.div_ceil(width),
            bottom: bottom.div_ceil(height),
        }
    }

    /// The numbers of all the cells in the rows of `cells`.
    fn in_rows(&self, cells: Rect) -> Range<usize> {
        cells.top * self.grid.width..cells.bottom * self.grid.width
    }

    /// The block that holds a cell, and the cell's bit in it.
    fn exposure(&self, cell: usize) -> (usize, u32) {
        let [column, row] = self.place_of(cell);
        let block =
            row / MARK_BLOCK[1] * self.grid.width.div_ceil(MARK_BLOCK[0]) + column / MARK_BLOCK[0];
        (block, 1 << (row % MARK_BLOCK[1] * MARK_BLOCK[0] + column % MARK_BLOCK[0]))
    }

    pub fn is_exposed(&self, cell: usize) -> bool {
        let (block, bit) = self.exposure(cell);
        self.exposed[block] & bit != 0
    }
}

/// The numbers of the bits that are set, from the lowest.
fn set_bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
