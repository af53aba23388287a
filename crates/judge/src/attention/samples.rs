//! The picture at the model's own resolution.

use askance_model::attention::{CELL, CELL_SAMPLES, HALVING_BLUR, MOST_CELLS, TO_CHANNELS};
use askance_model::frame::Frame;
use askance_model::units::{PixelsPerDegree, Size};
use rayon::prelude::*;

use crate::plane::Plane;

/// How many cells cover a picture.
pub fn grid(picture: Size, ppd: f64) -> Size {
    let smallest = (picture.area() as f64 / MOST_CELLS as f64).sqrt().max(CELL_SAMPLES as f64);
    let side = CELL.at(PixelsPerDegree(ppd)).0.max(smallest);
    let cells = |pixels: usize| ((pixels as f64 / side).round() as usize).clamp(1, MOST_CELLS);
    Size::new(cells(picture.width), cells(picture.height))
}

pub struct Samples {
    /// How many samples lie along a cell's side.
    pub per_cell: usize,
    /// Luma, blue difference and red difference.
    pub channels: [Plane; 3],
}

impl Samples {
    /// Each sample is the mean of the area that it covers.
    pub fn new(picture: Frame, grid: Size) -> Self {
        let size = Size::new(grid.width * CELL_SAMPLES, grid.height * CELL_SAMPLES);
        let mut channels = [(); 3].map(|()| Plane::zeros(size));
        let [luma, blue, red] =
            channels.each_mut().map(|plane| plane.values.par_chunks_mut(size.width));
        let columns: Vec<Vec<_>> =
            (0..size.width).map(|x| covered(x, size.width, picture.size.width).collect()).collect();
        (luma, blue, red).into_par_iter().enumerate().for_each(|(row, (luma, blue, red))| {
            for (y, height) in covered(row, size.height, picture.size.height) {
                for (column, pixels) in columns.iter().enumerate() {
                    let mut tones = [0.0; 3];
                    for &(x, width) in pixels {
                        let pixel = picture.pixel(x, y);
                        (0..3).for_each(|primary| tones[primary] += width * pixel[primary]);
                    }
                    let channel = |[r, g, b]: [f32; 3]| r * tones[0] + g * tones[1] + b * tones[2];
                    luma[column] += height * channel(TO_CHANNELS[0]);
                    blue[column] += height * channel(TO_CHANNELS[1]);
                    red[column] += height * channel(TO_CHANNELS[2]);
                }
            }
        });
        Self { per_cell: CELL_SAMPLES, channels }
    }

    pub fn halved(&self) -> Self {
        let channels = self.channels.each_ref().map(|plane| plane.blurred(HALVING_BLUR).pooled(2));
        Self { per_cell: self.per_cell / 2, channels }
    }
}

/// The pixels under one of `samples` equal parts of a side, each with its share of that part.
fn covered(sample: usize, samples: usize, pixels: usize) -> impl Iterator<Item = (usize, f32)> {
    let edge = |sample: usize| sample as f64 * pixels as f64 / samples as f64;
    overlaps(edge(sample), edge(sample + 1), pixels)
}

/// The units of `0..count` that `from..to` lies on, each with its share of that span.
pub fn overlaps(from: f64, to: f64, count: usize) -> impl Iterator<Item = (usize, f32)> {
    (from as usize..(to.ceil() as usize).min(count)).map(move |unit| {
        let length = to.min(unit as f64 + 1.0) - from.max(unit as f64);
        (unit, (length / (to - from)) as f32)
    })
}
