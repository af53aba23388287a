//! The last stage of every mode: restore the fovea and encode the output.

use askance_model::Plan;
use askance_model::frame::{Depth, Frame};
use askance_model::geometry::Eye;
use askance_model::units::{Degrees, Rect, Size};
use fearless_simd::Level;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Sight, places};
use crate::lanes::{LANES, load, mix, rise};
use crate::laps::Laps;
use crate::patch::{Full, Scratch, inner_columns};
use crate::tiles::{TILE, Tile};
use crate::{Wanted, srgb};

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
    /// Other tiles of the area may be left out.
    pub wanted: Wanted<'a>,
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
        let (sight, fovea) = (Sight::new(&eye), plan.fovea);
        Self { simd, picture, eye, sight, fovea, seed, area, wanted: &|_| true, laps }
    }
}

#[simd]
pub fn finish<S: Simd>(simd: S, view: &View, scratch: &mut Scratch, tile: &Tile<u8>) {
    let (depth, rect, Scratch { seen, encoded, .. }) = (view.picture.depth, tile.rect, scratch);
    let (pixel, stride) = (depth.bytes_per_pixel(), TILE.width * depth.bytes_per_pixel());
    if view.eye.nearest(rect).0 < 2.0 * view.fovea.0 {
        encode_with_fovea(simd, view, rect, seen, encoded);
    } else if depth == Depth::U8 {
        // Naming the usual depth lets the compiler choose among its branches once.
        encode(simd, Depth::U8, rect.size(), seen, encoded);
    } else {
        encode(simd, depth, rect.size(), seen, encoded);
    }
    let (length, mut rows) = (rect.size().width * pixel, tile.rows());
    for (row, encoded) in
        rows.chunks_mut(view.area.size().width * pixel).zip(encoded.chunks(stride))
    {
        row[(rect.left - view.area.left) * pixel..][..length].copy_from_slice(&encoded[..length]);
    }
}

#[inline(always)]
fn encode<S: Simd>(simd: S, depth: Depth, tile: Size, seen: &[Box<Full>; 3], encoded: &mut [u8]) {
    let vector = LANES * depth.bytes_per_pixel();
    let rows = encoded.chunks_exact_mut(TILE.width * depth.bytes_per_pixel()).take(tile.height);
    for (y, row) in rows.enumerate() {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| &seen[channel].0[Full::at(0, y as isize)..][..TILE.width]);
        for (x, bytes) in
            (0..tile.width.min(TILE.width)).step_by(LANES).zip(row.chunks_exact_mut(vector))
        {
            srgb::write(
                [load(simd, red, x), load(simd, green, x), load(simd, blue, x)],
                depth,
                bytes,
            );
        }
    }
}

#[inline(always)]
fn encode_with_fovea<S: Simd>(
    simd: S,
    view: &View,
    rect: Rect,
    seen: &[Box<Full>; 3],
    encoded: &mut [u8],
) {
    let (picture, fovea) = (&view.picture, view.fovea.0 as f32);
    let pixel = picture.depth.bytes_per_pixel();
    for y in 0..rect.size().height {
        let source = picture.row(rect.top + y);
        for x in inner_columns(rect.size().width) {
            let index = Full::at(x, y as isize);
            let mut light =
                [seen[0].get(simd, index), seen[1].get(simd, index), seen[2].get(simd, index)];
            let bytes = &mut encoded[(y * TILE.width + x as usize) * pixel..];
            let r = view.sight.eccentricity(places(simd, 0, rect, x, y as isize));
            if r.simd_lt(2.0 * fovea).any_true() {
                let sharp = srgb::read(simd, picture, source, rect.left as isize + x);
                for channel in 0..3 {
                    light[channel] =
                        mix(sharp[channel], light[channel], rise([fovea, 2.0 * fovea], r));
                }
            }
            srgb::write(light, picture.depth, bytes);
            // Decoding and encoding need not return a float exactly.
            let (column, exact) = (rect.left + x as usize, r.simd_le(fovea).to_bitmask());
            let lanes = if exact == 0 { 0 } else { LANES.min(rect.right - column) };
            for lane in (0..lanes).filter(|lane| exact >> lane & 1 == 1) {
                bytes[lane * pixel..][..pixel]
                    .copy_from_slice(&source[(column + lane) * pixel..][..pixel]);
            }
        }
    }
}
