//! Eccentricity for several places at a time, and lookups in the model's tables.

use askance_model::geometry::Eye;
use askance_model::table::{ROW_SCALE, TABLE_ROWS, Table};
use askance_model::units::Rect;
use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use crate::lanes::{Bounded, Floats, LANES, atan2, mix4, ramp, splat, transposed, whole};

/// x and y, in pixels of the picture.
pub type Places<S> = [Floats<S>; 2];

/// The centres of a vector of pixels of `level`, from (`x`, `y`) within a `tile` of that level.
#[inline(always)]
pub fn places<S: Simd>(simd: S, level: usize, tile: Rect, x: isize, y: isize) -> Places<S> {
    let scale = (1 << level) as f32;
    let (x, y) = ((tile.left as isize + x) as f32 + 0.5, (tile.top as isize + y) as f32 + 0.5);
    [(ramp(simd) + x) * scale, splat(simd, y * scale)]
}

/// An [`Eye`] in single precision.
#[derive(Clone, Copy)]
pub struct Sight {
    pub gaze: [f32; 2],
    degrees_per_pixel: f32,
    /// The eye's position and its line of sight.
    screen: Option<([f32; 3], [f32; 3])>,
}

impl Sight {
    pub fn new(eye: &Eye) -> Self {
        let single = |vector: [f64; 3]| vector.map(|value| value as f32);
        Self {
            gaze: eye.gaze.map(|value| value as f32),
            degrees_per_pixel: (1.0 / eye.ppd.0) as f32,
            screen: eye.position.map(single).zip(eye.line_of_sight().map(single)),
        }
    }

    /// In degrees.
    #[inline(always)]
    pub fn eccentricity<S: Simd>(&self, place: Places<S>) -> Floats<S> {
        let Some((position, sight)) = self.screen else {
            let (x, y) = (place[0] - self.gaze[0], place[1] - self.gaze[1]);
            return x.mul_add(x, y * y).sqrt() * self.degrees_per_pixel;
        };
        let (x, y, z) = (place[0] - position[0], place[1] - position[1], position[2]);
        let cross_x = y * sight[2] - z * sight[1];
        let cross_y = x * sight[2] - z * sight[0];
        let cross_z = x * sight[1] - y * sight[0];
        let sine = (cross_x * cross_x + cross_y * cross_y + cross_z * cross_z).sqrt();
        atan2(sine, x * sight[0] + y * sight[1] + z * sight[2]).to_degrees()
    }
}

#[inline(always)]
pub fn look_up<S: Simd>(table: &Table, eccentricity: Floats<S>) -> [Floats<S>; 4] {
    let position = (eccentricity * ROW_SCALE).sqrt().at_most((TABLE_ROWS - 1) as f32);
    let row = position.floor().at_most((TABLE_ROWS - 2) as f32);
    let (Some(rows), simd) = (table.rows.first_chunk::<TABLE_ROWS>(), row.simd) else {
        unreachable!()
    };
    let (indices, mut ends) = (whole(row).to_array(), [[f32x4::splat(simd, 0.0); LANES]; 2]);
    for lane in 0..LANES {
        // The constant limit leaves no bounds to check.
        let index = (indices[lane] as usize).min(TABLE_ROWS - 2);
        ends[0][lane] = f32x4::load_array_ref(simd, &rows[index]);
        ends[1][lane] = f32x4::load_array_ref(simd, &rows[index + 1]);
    }
    mix4(transposed(ends[0]), transposed(ends[1]), position - row)
}
