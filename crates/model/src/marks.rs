//! *Marks*: the letters, digits and small symbols of a picture, which are what crowding acts on.
//!
//! They are found once for each picture, in whole numbers, so that both back ends find the same:
//!
//! 1. Each pixel near an edge is on its dark *side*, its light side, or both.
//! 2. Each connected piece of one side is walked round, which gives its *outline*.
//! 3. An outline is kept if it is drawn in strokes of one tone. Letters that touch are
//!    cut apart by their proportions.
//!
//! Lengths are in pixels of the level that [`FINEST_PPD`] chooses. *Tones* are sRGB values from 0 to
//! 255, so that light on dark measures as dark on light does.

use crate::units::Degrees;

/// A denser picture is halved until it has at most this many pixels per degree.
pub const FINEST_PPD: f64 = 100.0;

/// Marks cannot be sought at a coarser level than this, which the greatest density needs.
pub const COARSEST_LEVEL: usize = 4;

/// The shares of red, green and blue in a tone, in 256ths (the luma of ITU-R BT.601).
pub const TONE_WEIGHTS: [u32; 3] = [77, 150, 29];

/// A pixel's side is judged against the tones this many pixels round it.
pub const SIDE_RADIUS: usize = 2;

/// Tones that span less than this are no edge.
pub const FAINTEST_STEP: u32 = 14;

/// A side holds the tones within this many eighths of the span from its own end. More than half, so
/// that hairlines hold their letters together.
pub const SIDE_EIGHTHS: u32 = 6;

/// Smaller pieces are specks and punctuation.
pub const SHORTEST: usize = 4;

/// Larger pieces are layout and drawings.
pub const TALLEST: Degrees = Degrees(2.6);
pub const WIDEST: Degrees = Degrees(14.0);

/// A longer outline is given up, which bounds the time that any picture takes.
pub const MOST_STEPS: usize = 4096;

/// `[allowance, period]`. A step of a walk is *open* if the pixel outside it is not on the opposite side. A walk is
/// given up past `allowance + steps / period` open steps, which rejects the rim round a letter.
pub const OPEN_STEPS: [u32; 2] = [4, 12];

/// Tones are sampled at this many places each way across a piece.
pub const SAMPLES: usize = 12;

/// `[base, soft]`. A piece has two tones if its samples lie, on average, within `base + soft / height` of the
/// step from the nearer tone. `soft` allows for anti-aliased edges, which weigh more in small letters.
pub const MOST_GREY: [f32; 2] = [0.11, 1.6];

/// Text over a photograph, or with an outline or a shadow, has more than two tones. It counts if they
/// span this step, and if ink of one tone covers this share of what the outline encloses.
pub const OVERLAID_STEP: u32 = 96;
pub const OVERLAID_INK: f32 = 0.4;

/// A tone is ink if it is within so many eighths of the way from the ink to the ground. Over a
/// photograph, much of the ground may be nearer to the ink than to its own far end, so less is allowed.
pub const INK_EIGHTHS: u32 = 4;
pub const OVERLAID_INK_EIGHTHS: u32 = 1;
pub const SOLID_INK_EIGHTHS: u32 = 2;

/// Shares of a box: the least that any outline encloses; for touching letters, `[least enclosed, most inked]`.
pub const LEAST_INK: f32 = 0.07;
pub const RUN_INK: [f32; 2] = [0.14, 0.8];

/// The most of a letter's box that ink outside its outline may cover, as a slanted neighbour's does.
pub const FOREIGN_INK: f32 = 0.18;

/// The most of the line round a letter's box that may be ink. More means a piece of a longer contour.
pub const INKED_FRAME: f32 = 0.2;

/// An outline is *plain*, as of a button, badge or card, if it is at most this much longer than its
/// box's and encloses at least this share of the box. Wide ones may have a tail, as tooltips do.
pub const PLAIN_LENGTH: f32 = 1.04;
pub const PLAIN_WIDE_LENGTH: f32 = 1.15;
pub const PLAIN_FILL: f32 = 0.72;

/// A plain outline that encloses this share of its box has square corners.
pub const SQUARE_FILL: f32 = 0.92;

/// Widths over heights: of the widest stem, the narrowest disc, and the widest letter O.
pub const STEM_ASPECT: f32 = 0.45;
pub const DISC_ASPECT: f32 = 0.94;
pub const ROUND_LETTER_ASPECT: f32 = 1.3;

/// The hole of an O is at least this share of its width; the 1 on a badge is narrower.
pub const LEAST_HOLE: f32 = 0.2;

/// No badge or button is shorter. A shorter plain outline is taken for a small letter whose gaps have closed.
pub const SHORTEST_BADGE: Degrees = Degrees(0.28);

/// A piece is a solid shape if a square in its middle, this share of its longer side, is all ink.
/// It is sampled at `CORE_SAMPLES` places each way.
pub const SOLID_CORE: f32 = 0.42;
pub const CORE_SAMPLES: u32 = 4;

/// A piece this many times wider than tall is a row of letters, each [`LETTER_ASPECT`] wide.
pub const ROW_ASPECT: f32 = 1.75;
pub const LETTER_ASPECT: f32 = 0.85;

/// A piece this many times taller than wide is a column of letters, if its outline is also this much
/// longer than its box's, which that of an l or a bracket is not.
pub const COLUMN_ASPECT: f32 = 2.0;
pub const COLUMN_LENGTH: f32 = 1.35;

/// A mark is *balanced* if the centre of its area is within this share of its height of the middle.
/// It can then be turned upside down without leaving its line, as a b or a p cannot.
pub const BALANCE: f32 = 0.07;

/// Marks are kept in a grid of cells of this width and height. Of two centred in one, the taller stays.
pub const MARK_CELL: [usize; 2] = [4, 8];

/// Neighbours are sought by square blocks of this many cells across and down, one bit of a word for each.
pub const MARK_BLOCK: [usize; 2] = [8, 4];
pub const BLOCK_SIDE: usize = MARK_BLOCK[0] * MARK_CELL[0];

/// A cell holds its mark in one word. Each field is `[lowest bit, number of bits]`. The height is on top,
/// so that the taller of two marks is the greater word.
pub const HEIGHT_FIELD: [u32; 2] = [23, 9];
pub const WIDTH_FIELD: [u32; 2] = [14, 9];
/// The step in tone from the ground to the ink, in units of `STEP_UNIT`.
pub const STEP_FIELD: [u32; 2] = [8, 6];
pub const STEP_UNIT: u32 = 4;
pub const BALANCED_FIELD: [u32; 2] = [5, 1];
/// Where the mark's middle pixel lies within the cell.
pub const ROW_FIELD: [u32; 2] = [2, 3];
pub const COLUMN_FIELD: [u32; 2] = [0, 2];

/// A mark's *claim* on a place is a word: its cell in this many low bits, then its longer side, and on
/// top whether the place is inside its box. The greatest claim owns the place.
pub const CELL_BITS: u32 = 22;

/// In a list of cells, an empty slot.
pub const NO_CELL: u32 = u32::MAX;

/// A mark owns its box and this many pixels round it, over which the next level blurs its ink.
pub const MARK_MARGIN: usize = 3;
