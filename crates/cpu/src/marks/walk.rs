//! Walking round connected pieces of one side, many at a time.
//!
//! A walk goes along the edges of pixels from the top left corner of its start, with the piece on its left hand. It is
//! given up if its start is not the piece's first pixel, or the piece is open or too large. Each step waits for the last, so
//! each lane of a vector takes a walk of its own. After a round of steps, the walks that go on are packed together.

use askance_model::marks::*;
use askance_model::plan::MarksPlan;
use fearless_simd::i32x4;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::outline::Outline;
use super::set_bits;
use super::sides::{CORNER_PIXELS, Sides};
use super::starts::Start;
use crate::lanes::{Ints, LANES, Shorts};

/// The walks' fields. A *place* is the depth below the start in the high half of a word, and in the low half the column from
/// the start's, plus [`HOME`]. So a place that comes before the start is a lesser number.
const FIRST_CORNER: usize = 0;
const SIDE: usize = 1;
/// In the low half, the bits of a corner's pixels that are of the piece's kind. In the high half, those of the opposite side.
const KINDS: usize = 2;
const CORNER: usize = 3;
const PLACE: usize = 4;
/// The numbers of the four bytes of a direction's entry in a table. Each direction is a turn to the left from the last.
const DIRECTION: usize = 5;
/// Places with the least and with the greatest of each half so far.
const LEAST: usize = 6;
const MOST: usize = 7;
const OPEN: usize = 8;
const AREA: usize = 9;
const MOMENT: usize = 10;
const FIELDS: usize = 11;

const HOME: i32 = 1 << 14;
const DOWN: i32 = 0x0302_0100;
const LEFT_TURN: i32 = 0x0404_0404;

/// How a walk ended.
pub struct Ending {
    pub start: Start,
    /// The `[left, top, right, bottom]` of the corners that it passed.
    pub passed: [i32; 4],
    /// If it came back to its start.
    pub outline: Option<Outline>,
}

#[derive(Default)]
pub struct Walks {
    fields: [Vec<i32>; FIELDS],
}

impl Walks {
    #[inline]
    pub fn add(&mut self, sides: &Sides, Start { pixel: [x, y], side }: Start) {
        let (own, opposite) =
            if side == BOTH_SIDES { (0b11, 0) } else { (1 << side, 2 >> (side % 2)) };
        let corner = y * sides.corners_across() as i32 + x;
        // An object has no opposite side, and so no limit on open steps.
        let open = if side == BOTH_SIDES { i32::MIN / 2 } else { 0 };
        let kinds = (own | opposite << 16) * 0x1111;
        let all = [corner, side as i32, kinds, corner, HOME, DOWN, HOME, HOME, open, 0, 0];
        self.fields.iter_mut().zip(all).for_each(|(field, value)| field.push(value));
    }
}

/// A vector of walks.
#[derive(Clone, Copy)]
struct Lanes<S: Simd>([Ints<S>; FIELDS]);

/// Takes every walk to its end. It visits those that come back, and those that pass over `far` pixels from their starts.
#[simd]
pub fn finish<S: Simd>(
    simd: S,
    walks: &mut Walks,
    (sides, plan): (&Sides, &MarksPlan),
    far: i32,
    visit: &mut dyn FnMut(Ending),
) {
    let (mut count, mut length) = (walks.fields[0].len(), 0);
    // A lane with no walk still reads a corner.
    walks.fields.iter_mut().for_each(|field| field.resize(count + LANES, 0));
    let [widest, most_steps] = [plan.widest, MOST_STEPS as i32];
    let [shorter_widest, fewer_steps] = SHORTER_WALK.map(|times| times as i32 * plan.tallest);
    while count > 0 {
        let (round, mut kept) = ((length / 3).clamp(4, 32), 0);
        for first in (0..count).step_by(LANES) {
            let mut lanes = Lanes([Ints::splat(simd, 0); FIELDS]);
            for (lanes, field) in lanes.0.iter_mut().zip(&walks.fields) {
                *lanes = Ints::from_slice(simd, &field[first..first + LANES]);
            }
            let numbers = Ints::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
            let is_walk = numbers.simd_lt((count - first).min(LANES) as i32);
            let (goes_on, lengths) = lanes.step(sides, is_walk.to_vector(), length..length + round);

            let (depth, [left, right]) = (lanes.0[MOST] >> 16, lanes.columns());
            let is_shorter = lanes.0[SIDE].simd_ge(FIRST_CORE as i32);
            let limit = |shorter, other| (Ints::splat(simd, shorter), Ints::splat(simd, other));
            let (widths, steps) = (limit(shorter_widest, widest), limit(fewer_steps, most_steps));
            let fits = depth.simd_le(plan.tallest)
                & (right - left).simd_le(is_shorter.select(widths.0, widths.1))
                & lengths.simd_le(is_shorter.select(steps.0, steps.1));
            let (goes_on, is_back) =
                (goes_on.simd_ne(0) & fits, lanes.0[PLACE].simd_eq(HOME) & fits);
            let is_far = depth.max(right).max(-left).simd_gt(far);
            let backs = is_back.to_bitmask();
            for lane in set_bits((is_walk & !goes_on & (is_back | is_far)).to_bitmask() as u32) {
                visit(lanes.ending(sides, lane, (backs >> lane & 1 == 1).then_some(lengths[lane])));
            }
            for (lanes, field) in lanes.0.iter().zip(&mut walks.fields) {
                lanes.compress(goes_on).store_slice(&mut field[kept..kept + LANES]);
            }
            kept += goes_on.to_bitmask().count_ones() as usize;
        }
        (count, length) = (kept, length + round);
    }
    walks.fields.iter_mut().for_each(Vec::clear);
}

/// Each lane's entry of a table of the directions: down, right, up and left.
#[inline(always)]
fn by_direction<S: Simd>(table: [i32; 4], directions: Ints<S>) -> Ints<S> {
    let table = Ints::block_splat(i32x4::load_array(directions.simd, table));
    table.swizzle_dyn_within_blocks(directions.to_bytes())
}

impl<S: Simd> Lanes<S> {
    /// Takes the steps that follow these `lengths`, in the lanes where all bits are set in `goes_on`. Gives the same for
    /// those that still go on, and each walk's length.
    #[inline(always)]
    fn step(
        &mut self,
        sides: &Sides,
        mut goes_on: Ints<S>,
        lengths: std::ops::Range<i32>,
    ) -> (Ints<S>, Ints<S>) {
        let (it, simd, row) = (&mut self.0, goes_on.simd, sides.corners_across() as i32);
        let [upper_left, lower_left, upper_right, lower_right] = CORNER_PIXELS;
        // The pixel that is ahead on the left. A turn to the right gives the one ahead on the right, and another the one
        // behind that.
        let on_left = [lower_right, upper_right, upper_left, lower_left];
        let on_right = [lower_left, lower_right, upper_right, upper_left];
        let behind = [upper_left, lower_left, lower_right, upper_right];
        let (opposite, mut walked) = (it[KINDS] >> 16, Ints::splat(simd, lengths.start));
        for before in lengths {
            let direction = it[DIRECTION];
            it[CORNER] += by_direction([row, 1, -row, -1], direction) & goes_on;
            it[PLACE] += by_direction([1 << 16, 1, -1 << 16, -1], direction) & goes_on;
            let (corners, mut pixels) = (it[CORNER].to_array(), [0; LANES]);
            for lane in 0..LANES {
                pixels[lane] = sides.corner(corners[lane] as u32 as usize).into();
            }
            let pixels = Ints::load_array(simd, pixels);

            let depth = it[PLACE] >> 16;
            let strip = depth * (by_direction([0, 1, 0, -1], direction) & goes_on);
            it[AREA] += strip;
            it[MOMENT] += strip * depth;
            let halves: Shorts<S> = it[PLACE].bitcast();
            it[LEAST] = halves.min(it[LEAST].bitcast::<Shorts<S>>()).bitcast();
            it[MOST] = halves.max(it[MOST].bitcast::<Shorts<S>>()).bitcast();
            walked -= goes_on;
            goes_on &= it[PLACE].simd_gt(HOME).to_vector();
            it[OPEN] -=
                (pixels & opposite & by_direction(behind, direction)).simd_eq(0).to_vector()
                    & goes_on;
            let allowed = OPEN_STEPS[0] + (before as u32 + 1) / OPEN_STEPS[1];
            goes_on &= it[OPEN].simd_le(allowed as i32).to_vector();

            // To the right, straight on or to the left.
            let own = pixels & it[KINDS];
            let is_right_empty = (own & by_direction(on_right, direction)).simd_eq(0);
            let is_left_empty = (own & by_direction(on_left, direction)).simd_eq(0).to_vector();
            let turn =
                is_right_empty.select(is_left_empty & LEFT_TURN, Ints::splat(simd, 3 * LEFT_TURN));
            it[DIRECTION] = (direction + turn) & 0x0f0f_0f0f;
        }
        (goes_on, walked)
    }

    /// The leftmost and the rightmost so far, from the start's.
    #[inline(always)]
    fn columns(&self) -> [Ints<S>; 2] {
        [(self.0[LEAST] & 0xffff) - HOME, (self.0[MOST] & 0xffff) - HOME]
    }

    /// A walk that came back has a `length`.
    #[inline(always)]
    fn ending(&self, sides: &Sides, lane: usize, length: Option<i32>) -> Ending {
        let (it, row) = (&self.0, sides.corners_across() as i32);
        let (x, y, side) =
            (it[FIRST_CORNER][lane] % row, it[FIRST_CORNER][lane] / row, it[SIDE][lane] as usize);
        let [left, right] =
            [it[LEAST][lane], it[MOST][lane]].map(|place| x + (place & 0xffff) - HOME);
        let depth = it[MOST][lane] >> 16;
        let outline = length.map(|length| Outline {
            side,
            corner: [left, y],
            size: [right - left, depth],
            length: length as u32,
            open: it[OPEN][lane].max(0) as u32,
            area: it[AREA][lane],
            moment: it[MOMENT][lane],
        });
        Ending {
            start: Start { pixel: [x, y], side },
            passed: [left, y, right, y + depth],
            outline,
        }
    }
}
