//! Search displays: shapes scattered on a plain ground.

use askance::{Error, Layout, Picture, Region};
use fastrand::Rng;

use crate::checks::verdict;
use crate::style::{Button, blend};

const PPD: f64 = 45.0;
/// Items lie in cells of this many pixels, each a little off its centre. The eye is on the middle one.
const CELL: usize = 72;
const CELLS: [usize; 2] = [9, 7];
const JITTER: f32 = 8.0;

#[derive(Clone, Copy)]
pub enum Shape {
    Disc,
    Bar,
    T,
    L,
}

#[derive(Clone, Copy)]
pub struct Item {
    pub shape: Shape,
    pub colour: [u8; 3],
    /// Clockwise from upright.
    pub turn_deg: f32,
    /// Its length, up to 1.1.
    pub size_deg: f32,
}

impl Item {
    /// How much of the pixel at `offset` from its centre it covers.
    fn cover(self, [x, y]: [f32; 2]) -> f32 {
        let ((sine, cosine), half) =
            (self.turn_deg.to_radians().sin_cos(), self.size_deg * PPD as f32 / 2.0);
        let at = [x * cosine + y * sine, y * cosine - x * sine];
        let part = |centre: [f32; 2], half_size, radius| {
            // A button is measured from the centre of its pixel (0, 0).
            Button { centre: [0, 1].map(|axis| centre[axis] - at[axis] + 0.5), half_size, radius }
                .cover(0, 0)
        };
        let (thin, edge) = (half / 5.0, half * 0.8);
        match self.shape {
            Shape::Disc => part([0.0; 2], [half; 2], half),
            Shape::Bar => part([0.0; 2], [thin, half], 0.0),
            Shape::T => {
                part([0.0; 2], [thin, half], 0.0).max(part([0.0, -edge], [half, thin], 0.0))
            }
            Shape::L => {
                part([-edge, 0.0], [thin, half], 0.0).max(part([0.0, edge], [half, thin], 0.0))
            }
        }
    }
}

/// `stands_out` for the first of `items`, which are given random places.
pub fn stands_out(items: &[Item], ground: [u8; 3], rng: &mut Rng) -> Result<f64, Error> {
    let ([width, height], count) = (CELLS.map(|cells| cells * CELL), CELLS[0] * CELLS[1]);
    let mut cells: Vec<_> = (0..count).filter(|&cell| cell != count / 2).collect();
    rng.shuffle(&mut cells);
    let corner = |cell: usize| [cell % CELLS[0] * CELL, cell / CELLS[0] * CELL];
    let mut rgb = vec![ground; width * height];
    for (item, &cell) in items.iter().zip(&cells) {
        let ([left, top], centre) =
            (corner(cell), [(); 2].map(|()| CELL as f32 / 2.0 + JITTER * (2.0 * rng.f32() - 1.0)));
        for (x, y) in (0..CELL * CELL).map(|index| (index % CELL, index / CELL)) {
            let cover = item.cover([x as f32 - centre[0], y as f32 - centre[1]]);
            rgb[(top + y) * width + left + x] = blend(ground, item.colour, cover);
        }
    }
    let ([x, y], picture) =
        (corner(cells[0]), Picture::new(rgb.as_flattened(), width, height, Layout::Rgb)?);
    let gaze = [width, height].map(|side| side as f64 / 2.0);
    Ok(verdict(&picture, PPD, Region::new(x, y, CELL, CELL), gaze)?.stands_out)
}
