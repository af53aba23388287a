//! The last stage of every mode: restore the fovea and encode the output.

use askance_model::Plan;
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::units::{Degrees, Rect};
use fearless_simd::Level;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Sight, places};
use crate::lanes::{LANES, mix, rise};
use crate::laps::Laps;
use crate::patch::{Full, Scratch, inner_columns};
use crate::srgb;
use crate::tiles::{TILE, Tile};

/// One picture under one gaze.
pub struct View<'a> {
    pub simd: Level,
    pub picture: Frame<'a>,
    pub eye: Eye,
    pub sight: Sight,
    pub fovea: Degrees,
    pub seed: u32,
    /// The part to render, in whole tiles. The output holds only this.
    pub area: Rect,
    pub laps: &'a Laps,
}

impl<'a> View<'a> {
    pub fn new(
        simd: Level,
        plan: &Plan,
        picture: Frame<'a>,
        eye: Eye,
        seed: u32,
        area: Rect,
        laps: &'a Laps,
    ) -> Self {
        Self { simd, picture, eye, sight: Sight::new(&eye), fovea: plan.fovea, seed, area, laps }
    }
}

#[simd]
pub fn finish<S: Simd>(simd: S, view: &View, scratch: &mut Scratch, tile: &Tile<u8>) {
    let (picture, rect, fovea) = (&view.picture, tile.rect, view.fovea.0 as f32);
    let pixel = picture.depth.bytes_per_pixel();
    let near_fovea = view.eye.nearest(rect).0 < 2.0 * view.fovea.0;
    let (Scratch { seen, encoded, .. }, stride) = (scratch, TILE.width * pixel);
    for y in 0..rect.size().height {
        let source = picture.row(rect.top + y);
        for x in inner_columns(rect.size().width) {
            let index = Full::at(x, y as isize);
            let mut light =
                [seen[0].get(simd, index), seen[1].get(simd, index), seen[2].get(simd, index)];
            let bytes = &mut encoded[y * stride + x as usize * pixel..];
            if !near_fovea {
                srgb::write(light, picture.depth, bytes);
                continue;
            }
            let r = view.sight.eccentricity(places(simd, 0, rect, x, y as isize));
            let sharp = srgb::read(simd, picture, source, rect.left as isize + x);
            for channel in 0..3 {
                light[channel] = mix(sharp[channel], light[channel], rise([fovea, 2.0 * fovea], r));
            }
            srgb::write(light, picture.depth, bytes);
            // Decoding and encoding need not return a float exactly.
            let column = rect.left + x as usize;
            for lane in (0..LANES.min(rect.right - column)).filter(|&lane| r[lane] <= fovea) {
                bytes[lane * pixel..][..pixel]
                    .copy_from_slice(&source[(column + lane) * pixel..][..pixel]);
            }
        }
    }
    let (length, mut rows) = (rect.size().width * pixel, tile.rows());
    for (row, encoded) in
        rows.chunks_mut(view.area.size().width * pixel).zip(encoded.chunks(stride))
    {
        row[(rect.left - view.area.left) * pixel..][..length].copy_from_slice(&encoded[..length]);
    }
}
