//! The fields behind `glance`, for a region of the picture.

use std::sync::Arc;

use askance_model::csf::Channel;
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::plan::FieldsPlan;
use askance_model::units::{Rect, Size};
use fearless_simd::Level;
use rayon::prelude::*;

use crate::Cpu;
use crate::change::Change;
use crate::laps::Laps;
use crate::letter::{Letter, rms_contrast};
use crate::marks::{Mark, Marks};
use crate::planes::Planes;
use crate::reduce::reduce_all;
use crate::visibility::Visibility;

/// One value for each pixel of a region, in rows.
pub struct Fields {
    pub contrast: Vec<f32>,
    pub features: Vec<f32>,
    pub load: Vec<f32>,
    pub legibility: Vec<f32>,
}

/// What the fields need of a picture, for any gaze.
pub struct Survey {
    simd: Level,
    plan: Arc<FieldsPlan>,
    /// From level 1 to the top.
    bases: Vec<Planes>,
    visibility: Visibility,
    marks: Marks,
    /// The RMS contrast of each cell's mark.
    contrasts: Vec<f32>,
}

impl Survey {
    pub fn new(cpu: Cpu, plan: Arc<FieldsPlan>, picture: Frame) -> Self {
        let (size, top) = (picture.size, plan.levels.len());
        let mut bases: Vec<_> =
            (1..=top).map(|level| Planes::new(size.at_level(level), 3)).collect();
        reduce_all(cpu.level, &plan.levels, picture, Change::whole(size), &mut bases);
        let mut marks = Marks::new(plan.marks, size);
        marks.find(cpu.level, picture, &Laps::unheard());
        let contrast = |cell| {
            marks.get(cell).map_or(0.0, |mark| {
                rms_contrast(&picture, Channel::Achromatic, mark.enlarged(plan.marks.level))
            })
        };
        let contrasts = (0..marks.grid.area()).into_par_iter().map(contrast).collect();
        Self {
            simd: cpu.level,
            plan,
            bases,
            visibility: Visibility::new(size, top),
            marks,
            contrasts,
        }
    }

    /// `picture` must be the one surveyed.
    pub fn fields(&mut self, picture: Frame, eye: Eye, region: Rect) -> Fields {
        let mut contrast = self.visibility.measure(
            self.simd,
            &self.plan.levels,
            picture,
            &self.bases,
            eye,
            region,
        );
        let Size { width, height } = region.size();
        if self.plan.field.map.is_some() {
            contrast.par_iter_mut().enumerate().for_each(|(index, contrast)| {
                let pixel = [region.left + index % width, region.top + index / width];
                *contrast /=
                    self.plan.field.factor(eye.in_field(pixel.map(|it| it as f64 + 0.5))) as f32;
            });
        }
        let [mut features, mut load, mut legibility] = [(); 3].map(|()| vec![0.0; width * height]);
        let rows = (
            features.par_chunks_mut(width),
            load.par_chunks_mut(width),
            legibility.par_chunks_mut(width),
        );
        rows.into_par_iter().enumerate().for_each(|(row, (features, load, legibility))| {
            let (y, level) = (region.top + row, self.plan.marks.level);
            let mut last = (None, None);
            for (column, x) in (region.left..region.right).enumerate() {
                let cell = self.marks.owner(x >> (level + 1), y >> (level + 1));
                if cell != last.0 {
                    last = (cell, cell.and_then(|cell| self.judge(&eye, cell)));
                }
                if let Some((mark, values)) = last.1 {
                    features[column] =
                        if mark.contains([x as i32, y as i32]) { values[0] } else { 0.0 };
                    (load[column], legibility[column]) = (values[1], values[2]);
                }
            }
        });
        Fields { contrast, features, load, legibility }
    }

    /// The cell's mark, in pixels of the picture, and its `[features per pixel, load, legibility]`.
    fn judge(&self, eye: &Eye, cell: usize) -> Option<(Mark, [f32; 3])> {
        let mark = self.marks.get(cell)?;
        let letter = Letter::new(&self.marks, cell, mark, self.contrasts[cell]);
        let standing = letter.standing(&self.plan, eye);
        let legibility = standing.clear() * letter.strong_enough(&self.plan, &standing);
        let mark = mark.enlarged(self.plan.marks.level);
        let features =
            f32::from(self.marks.is_exposed(cell)) / (mark.sides[0] * mark.sides[1]) as f32;
        Some((mark, [features, standing.load, legibility]))
    }
}
