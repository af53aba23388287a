//! The box-filtered MIP chain.

use askance_model::frame::Frame;
use askance_model::units::Size;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::lanes::{LANES, from_planar, splat, store};
use crate::planes::Texels;
use crate::srgb;

/// Levels from 1 on, in linear light. Level 0 is the picture itself.
pub struct Chain {
    levels: Vec<Texels>,
}

impl Chain {
    pub fn new(picture: Size, depth: usize) -> Self {
        Self { levels: (1..=depth).map(|level| Texels::new(picture.at_level(level))).collect() }
    }

    pub fn level(&self, level: usize) -> &Texels {
        &self.levels[level - 1]
    }

    pub fn fill(&mut self, level: Level, picture: Frame) {
        let first = &mut self.levels[0];
        first.values.par_chunks_mut(first.stride).enumerate().for_each(|(y, row)| {
            dispatch!(level, simd => halve_picture(simd, &picture, y, row.as_flattened_mut()));
        });
        for index in 1..self.levels.len() {
            let (finer, coarser) = self.levels.split_at_mut(index);
            halve(&finer[index - 1], &mut coarser[0]);
        }
    }
}

#[simd]
fn halve_picture<S: Simd>(simd: S, picture: &Frame, y: usize, row: &mut [f32]) {
    let sources = [picture.row(2 * y), picture.row((2 * y + 1).min(picture.size.height - 1))];
    for (vector, texels) in row.chunks_exact_mut(4 * LANES).enumerate() {
        let x = (2 * LANES * vector) as isize;
        let mut mean = [splat(simd, 0.0); 4];
        for source in sources {
            let left = srgb::read(simd, picture, source, x);
            let right = srgb::read(simd, picture, source, x + LANES as isize);
            for channel in 0..3 {
                let (even, odd) = left[channel].deinterleave(right[channel]);
                mean[channel] = (even + odd).mul_add(0.25, mean[channel]);
            }
        }
        let packed = from_planar(mean);
        for part in 0..4 {
            store(texels, part * LANES, packed[part]);
        }
    }
}

fn halve(fine: &Texels, coarse: &mut Texels) {
    let width = coarse.size.width;
    coarse.values.par_chunks_mut(coarse.stride).with_min_len(16).enumerate().for_each(
        |(y, row)| {
            let (upper, lower) = (fine.row(2 * y), fine.row((2 * y + 1).min(fine.size.height - 1)));
            for (x, texel) in row[..width].iter_mut().enumerate() {
                let (left, right) = (2 * x, (2 * x + 1).min(fine.size.width - 1));
                let four = [upper[left], upper[right], lower[left], lower[right]];
                *texel = std::array::from_fn(|c| {
                    (four[0][c] + four[1][c] + four[2][c] + four[3][c]) / 4.0
                });
            }
        },
    );
}
