//! Functions of eccentricity, sampled for the back ends.

use crate::units::Degrees;

pub const TABLE_ROWS: usize = 512;

/// Tables end here: anything farther out is treated as being this far.
pub const FIELD_EDGE: Degrees = Degrees(90.0);

/// Eccentricity `r` is at row `sqrt(r * ROW_SCALE)`, so rows crowd where the model changes fast.
pub const ROW_SCALE: f32 = ((TABLE_ROWS - 1) * (TABLE_ROWS - 1)) as f32 / FIELD_EDGE.0 as f32;

/// Four functions of eccentricity, read with linear interpolation between rows.
#[derive(Clone, Debug)]
pub struct Table {
    pub rows: Vec<[f32; 4]>,
}

impl Table {
    pub fn new(function: impl Fn(Degrees) -> [f64; 4]) -> Self {
        let row = |index: usize| function(eccentricity(index)).map(|value| value as f32);
        Self { rows: (0..TABLE_ROWS).map(row).collect() }
    }

    #[inline]
    pub fn at(&self, r: Degrees) -> [f32; 4] {
        let position = (r.0 as f32 * ROW_SCALE).sqrt().min((TABLE_ROWS - 1) as f32);
        let row = (position as usize).min(TABLE_ROWS - 2);
        let (near, far, share) = (self.rows[row], self.rows[row + 1], position - row as f32);
        std::array::from_fn(|column| near[column] + (far[column] - near[column]) * share)
    }

    /// The eccentricity from which on the first function is zero; infinite if it never is.
    pub fn reach(&self) -> Degrees {
        match self.rows.iter().rposition(|row| row[0] > 0.0) {
            None => Degrees(0.0),
            Some(last) if last + 1 == TABLE_ROWS => Degrees(f64::INFINITY),
            Some(last) => eccentricity(last + 1),
        }
    }
}

fn eccentricity(row: usize) -> Degrees {
    Degrees((row * row) as f64 / f64::from(ROW_SCALE))
}
