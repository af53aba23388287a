//! Texture synthesis: the detail that the bands removed is put back from other places nearby.
//!
//! Each of four *sheets* tiles the picture, and gives each tile a random whole-pixel offset along
//! the directions that are free there. A pixel takes its detail from the sheets whose offsets lead
//! to a place like its own. Moving detail whole keeps its energy in each band and orientation.

pub const SHEETS: usize = 4;

/// The cutoff is lowered to this share. Where kept and moved detail overlap they add to less
/// than the input, and this puts that dip below the frequencies that `bands` removes.
pub const CUTOFF_SHARE: f64 = 0.6;

/// A tile is two cells wide, and a cell about this many sector widths.
pub const CELL: f64 = 0.85;

/// The length of an offset in cells, where all directions are free.
pub const OFFSET: [f32; 2] = [0.45, 0.9];

/// Two places are alike if what is left of their lightness differs by less than this many times the
/// pixel's own amount of detail, which is the root of its gradient's mean square.
pub const TOLERANCE: f32 = 0.85;

/// A pixel with the first amount of detail keeps its own, so blank areas gain no grain. With the
/// second it takes from other places freely. In sRGB values from 0 to 1.
pub const BLANK: [f32; 2] = [0.001, 0.006];

/// Detail is scaled by the lightness of its new place over that of its old, to the power 1.5. It then
/// seldom falls below black, and the mean is kept. This is the most that it is scaled up.
pub const MOST_BOOST: f32 = 1.08;

/// The weight of a pixel's own detail, which stays where no sheet leads to a like place.
pub const OWN_WEIGHT: f32 = 0.027;

/// A mean of unrelated details is weaker than they are, yet details that agree, as along an edge, must
/// not be strengthened. So the result goes from the weighted mean, through the mean with those weights
/// cubed, on to where the weights and their squares both add to one; but at most this many times as far.
pub const MOST_REACH: f32 = 2.2;

/// Going past the second mean would take detail below black where it is strong beside the lightness.
/// That fades out between these ratios of the two.
pub const STRONG_DETAIL: [f32; 2] = [0.7, 1.6];
