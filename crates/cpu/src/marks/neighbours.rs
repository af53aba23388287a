//! The nearest marks that could crowd a mark, wherever the gaze may be.

use askance_model::crowding::*;
use askance_model::marks::{BLOCK_SIDE, MARK_BLOCK, NO_CELL};

use super::{Mark, Marks, set_bits};

pub fn could_crowd(other: Mark, mark: Mark) -> bool {
    other.size() > SMALLER_NEIGHBOUR[0] * mark.size()
        && other.size() < LARGER_NEIGHBOUR[1] * mark.size()
        && other.step as f32 > FAINTER_NEIGHBOUR[0] * mark.step as f32
}

/// The neighbours' cells, nearest first, and how far from the mark's box a change to other marks could alter them. The
/// search goes outwards by rings of blocks. Centres lie on half pixels, so distances are doubled, and then squared, which
/// keeps them whole.
pub fn nearest(marks: &Marks, cell: usize, mark: Mark) -> ([u32; NEIGHBOURS], u16) {
    let (blocks, [x, y]) = (marks.grid.divided(MARK_BLOCK), mark.doubled_centre());
    let side = BLOCK_SIDE as i32;
    let [home_x, home_y] = mark.middle().map(|middle| middle / side);
    let reach = ((SEARCH_SIZES * mark.size()) as i32).min(marks.plan.farthest_neighbour);
    let mut found = [(4 * reach * reach, NO_CELL); NEIGHBOURS];
    // The least from a doubled centre to those in a block, along one axis.
    let gap = |centre: i32, block: i32| {
        (2 * side * block - centre).max(centre + 1 - 2 * side * (block + 1)).max(0)
    };
    for ring in 0..=reach / side + 1 {
        if (2 * (ring - 1) * side).max(0).pow(2) > found[NEIGHBOURS - 1].0 {
            break;
        }
        for row in (home_y - ring).max(0)..(home_y + ring + 1).min(blocks.height as i32) {
            let (below, mut column) = (gap(y, row).pow(2), home_x - ring);
            let step = if (row - home_y).abs() == ring { 1 } else { 2 * ring };
            while column <= home_x + ring && below <= found[NEIGHBOURS - 1].0 {
                if (column as usize) < blocks.width
                    && below + gap(x, column).pow(2) <= found[NEIGHBOURS - 1].0
                {
                    search_block(marks, [column as usize, row as usize], (cell, mark), &mut found);
                }
                column += step;
            }
        }
    }
    let searched = ((found[NEIGHBOURS - 1].0 as f32).sqrt() / 2.0) as u16 + 2;
    let marks = found.map(|(distance, other)| {
        (other != NO_CELL).then(|| marks.get(other as usize)).flatten().map(|it| (distance, it))
    });
    let is_own = own_parts(mark, marks);
    (std::array::from_fn(|index| if is_own[index] { NO_CELL } else { found[index].1 }), searched)
}

/// `found` holds the nearest so far, in order, each with its distance and its cell.
#[inline(always)]
fn search_block(
    marks: &Marks,
    [column, row]: [usize; 2],
    (cell, mark): (usize, Mark),
    found: &mut [(i32, u32); NEIGHBOURS],
) {
    let [x, y] = mark.doubled_centre();
    for bit in set_bits(marks.exposed[row * marks.grid.width.div_ceil(MARK_BLOCK[0]) + column]) {
        let place = [
            column * MARK_BLOCK[0] + bit % MARK_BLOCK[0],
            row * MARK_BLOCK[1] + bit / MARK_BLOCK[0],
        ];
        let other_cell = place[1] * marks.grid.width + place[0];
        let other = Mark::unpacked(marks.cells[other_cell], place);
        let [other_x, other_y] = other.doubled_centre();
        let entry = ((other_x - x).pow(2) + (other_y - y).pow(2), other_cell as u32);
        // As one number, an entry takes its place with no branch to predict.
        let key = |(distance, cell): (i32, u32)| (distance as u64) << 32 | u64::from(cell);
        if key(entry) < key(found[NEIGHBOURS - 1]) && other_cell != cell && could_crowd(other, mark)
        {
            let mut farther = key(entry);
            for held in found.iter_mut() {
                let nearer = farther.min(key(*held));
                farther = farther.max(key(*held));
                *held = ((nearer >> 32) as i32, nearer as u32);
            }
        }
    }
}

/// Which of a mark's nearest neighbours are parts of the same symbol. Each comes with its doubled distance, squared.
pub fn own_parts(mark: Mark, nearest: [Option<(i32, Mark)>; NEIGHBOURS]) -> [bool; NEIGHBOURS] {
    let within = |sizes: f32, entry: Option<(i32, Mark)>| {
        entry.is_some_and(|(distance, other)| {
            let longest = other.sides.into_iter().chain(mark.sides).fold(0, i32::max);
            let limit = (2.0 * sizes * longest as f32) as i32;
            distance < limit * limit
        })
    };
    let is_part = nearest.map(|entry| within(SAME_SYMBOL[0], entry));
    let in_word = is_part == [true; NEIGHBOURS]
        || (0..NEIGHBOURS).any(|index| !is_part[index] && within(SAME_SYMBOL[1], nearest[index]));
    is_part.map(|is_part| is_part && !in_word)
}
