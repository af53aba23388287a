//! The three grids: the shape of their cells, and the picture pooled in them.

use std::f64::consts::TAU;

use anyhow::Result;
use askance::{Grid, Mode};
use askance_draw::{Canvas, Colour, INK, Panel, sheet};
use askance_model::geometry::Eye;
use askance_model::sectors::{Rings, SPOKE_PHASE};
use askance_model::units::Degrees;
use image::DynamicImage;

use super::{Subject, crop_round};

const PANEL: [u32; 2] = [760, 640];
const SQUARE: Colour = [0, 170, 80];
const STRETCHED: Colour = [225, 30, 30];

/// Cells are fully green up to the first ratio of sides, and fully red from the second.
const RATIOS: [f64; 2] = [1.3, 2.0];

pub fn draw(subject: &Subject, gaze: [f64; 2]) -> Result<DynamicImage> {
    let eye = Eye::new(subject.settings.viewing, subject.size(), gaze)?;
    let rings =
        Rings { a: Degrees(subject.settings.cmf_a_deg), step: subject.settings.sector_step };
    let (mut shapes, mut pooled) = (Vec::new(), Vec::new());
    for &grid in Grid::ALL {
        let seen = subject
            .render(gaze, |settings| (settings.mode, settings.grid) = (Mode::Sectors, grid))?;
        let (image, corner) = crop_round(&seen, gaze, PANEL);
        let cell = |x: u32, y: u32| {
            cell_at(
                grid,
                rings,
                &eye,
                [f64::from(corner[0] + x) + 0.5, f64::from(corner[1] + y) + 0.5],
            )
        };
        let mut canvas = Canvas::new(image.width(), image.height(), askance_draw::PAPER);
        for (x, y) in (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y))) {
            let (name, aspect) = cell(x, y);
            let stretch = askance_model::smoothstep(RATIOS[0], RATIOS[1], aspect.max(1.0 / aspect));
            let colour = [0, 1, 2].map(|c| {
                (f64::from(SQUARE[c]) * (1.0 - stretch) + f64::from(STRETCHED[c]) * stretch) as u8
            });
            canvas.blend(x.into(), y.into(), colour, 0.6);
            if cell(x + 1, y).0 != name || cell(x, y + 1).0 != name {
                canvas.blend(x.into(), y.into(), INK, 0.6);
            }
        }
        shapes.push(Panel { label: format!("{grid}: cells"), image: canvas.image });
        pooled.push(Panel { label: format!("{grid}: the picture pooled"), image });
    }
    shapes.append(&mut pooled);
    Ok(sheet(
        "Three grids round the gaze: green cells are near square, red ones stretched 2:1 or more",
        &shapes,
        Grid::ALL.len(),
    ))
}

/// Something that tells the cell from its neighbours, and its aspect ratio.
fn cell_at(grid: Grid, rings: Rings, eye: &Eye, place: [f64; 2]) -> ([i64; 3], f64) {
    if grid == Grid::Rect {
        let square = |level: i32| place.map(|value| (value / f64::from(level).exp2()).floor());
        let whole = |&level: &i32| {
            let centre = square(level).map(|index| (index + 0.5) * f64::from(level).exp2());
            rings.rect_level(eye.eccentricity(centre), eye.ppd) >= f64::from(level)
        };
        let level = (0..=10).rev().find(whole).unwrap_or(0);
        return ([level.into(), square(level)[0] as i64, square(level)[1] as i64], 1.0);
    }
    let ring = rings.ring_at(eye.eccentricity(place));
    let spokes = f64::from(rings.spokes(grid, ring));
    let turn = (place[1] - eye.gaze[1]).atan2(place[0] - eye.gaze[0]) / TAU + 0.5;
    ([ring as i64, ((turn * spokes + SPOKE_PHASE) % spokes) as i64, 0], rings.aspect(grid, ring))
}
