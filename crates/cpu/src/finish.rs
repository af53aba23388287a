//! The last stage of every mode: restore the fovea and encode the output.

use askance_model::Plan;
use askance_model::frame::{Depth, Frame};
use askance_model::geometry::Eye;
use askance_model::units::{Degrees, Rect};
use fearless_simd::Level;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::{Sight, places};
use crate::lanes::{Floats, LANES, load, mix, rise};
use crate::laps::Laps;
use crate::patch::{Full, Scratch};
use crate::prefetch::{AHEAD, prefetch};
use crate::rows::{Columns, Quads, put_pairs};
use crate::tiles::{TILE, Tile};
use crate::{Wanted, srgb};

/// One picture under one gaze.
pub struct View<'a> {
    pub simd: Level,
    pub picture: Frame<'a>,
    pub eye: Eye,
    pub sight: Sight,
    pub fovea: Degrees,
    /// Holds all of the fovea and its soft edge.
    pub fovea_window: Rect,
    pub seed: u32,
    /// The part to render, in whole tiles. The output holds only this.
    pub area: Rect,
    /// The output may hold anything outside this part of the area.
    pub region: Rect,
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
        let fovea_window = eye.window(Degrees(2.0 * fovea.0), picture.size);
        Self {
            simd,
            picture,
            eye,
            sight,
            fovea,
            fovea_window,
            seed,
            area,
            region: area,
            wanted: &|_| true,
            laps,
        }
    }

    /// Whether any of the fovea is restored within a `part` of the picture.
    #[inline]
    fn restores(&self, part: Rect) -> bool {
        self.fovea_window.overlaps(part) && self.eye.nearest(part).0 < 2.0 * self.fovea.0
    }
}

/// Finishes a tile from the light in `scratch.seen`.
#[simd]
pub fn finish<S: Simd>(simd: S, view: &View, scratch: &Scratch, Tile { rect, lines }: Tile<u8>) {
    for (y, line) in lines.iter_mut().enumerate() {
        let start = Full::at(0, y as isize);
        let [red, green, blue] = &scratch.seen;
        let light = [&red.0[start..], &green.0[start..], &blue.0[start..]];
        finish_line(simd, view, [rect.left, rect.top + y], light, line);
    }
}

/// Finishes a tile's row `y` of cells. `light` gives a vector of them: one channel of one of their four pixels.
#[inline(always)]
pub fn finish_cells<S: Simd>(
    simd: S,
    view: &View,
    y: isize,
    tile: &mut Tile<u8>,
    light: impl Fn(usize, usize, isize) -> Floats<S>,
) {
    let (rect, width) = (tile.rect, tile.rect.size().width);
    for line in tile.lines.iter().skip(2 * y as usize + AHEAD).take(2) {
        prefetch(simd, line, 4 * TILE.width);
    }
    let is_plain = view.picture.depth == Depth::U8 && width.is_multiple_of(2 * LANES);
    for (lower, line) in tile.lines.iter_mut().skip(2 * y as usize).take(2).enumerate() {
        let (top, first) = (rect.top + 2 * y as usize + lower, 2 * (lower & 1));
        if is_plain && !view.restores(Rect { top, bottom: top + 1, ..rect }) {
            for (x, bytes) in Columns::of(width / 2).each().zip(line.chunks_exact_mut(8 * LANES)) {
                let even = [light(0, first, x), light(1, first, x), light(2, first, x)];
                let odd = [light(0, first + 1, x), light(1, first + 1, x), light(2, first + 1, x)];
                srgb::write_pairs([even, odd], bytes);
            }
            continue;
        }
        let mut rgb = [[0.0; TILE.width]; 3];
        for (channel, pixels) in rgb.iter_mut().enumerate() {
            for x in Columns::of(width.div_ceil(2)).each() {
                put_pairs(pixels, x, [light(channel, first, x), light(channel, first + 1, x)]);
            }
        }
        finish_line(simd, view, [rect.left, top], [&rgb[0], &rgb[1], &rgb[2]], line);
    }
}

/// The same from `seen`.
#[simd]
pub fn finish_seen<S: Simd>(
    simd: S,
    view: &View,
    seen: &[Quads; 3],
    y: isize,
    tile: &mut Tile<u8>,
) {
    finish_cells(
        simd,
        view,
        y,
        tile,
        #[inline(always)]
        |channel, part, x| seen[channel][part].get(simd, x),
    );
}

/// The `line` starts at this pixel of the picture. `light` fills whole vectors.
#[simd]
fn finish_line<S: Simd>(
    simd: S,
    view: &View,
    [left, top]: [usize; 2],
    light: [&[f32]; 3],
    line: &mut [u8],
) {
    let (depth, pixel) = (view.picture.depth, view.picture.depth.bytes_per_pixel());
    let rect = Rect { left, top, right: left + line.len() / pixel, bottom: top + 1 };
    let (restores, mut spare) = (view.restores(rect), [0; srgb::MOST_BYTES]);
    for (x, bytes) in (0..).step_by(LANES).zip(line.chunks_mut(LANES * pixel)) {
        let light = [load(simd, light[0], x), load(simd, light[1], x), load(simd, light[2], x)];
        if bytes.len() == LANES * pixel && !restores {
            srgb::write(light, depth, bytes);
        } else {
            encode_with_fovea(simd, view, (rect, x), light, &mut spare);
            bytes.copy_from_slice(&spare[..bytes.len()]);
        }
    }
}

/// One vector, from column `x` of a `line`.
#[inline(always)]
fn encode_with_fovea<S: Simd>(
    simd: S,
    view: &View,
    (line, x): (Rect, usize),
    mut light: [Floats<S>; 3],
    bytes: &mut [u8],
) {
    let (picture, fovea, column) = (&view.picture, view.fovea.0 as f32, line.left + x);
    let (pixel, source) = (picture.depth.bytes_per_pixel(), picture.row(line.top));
    let r = view.sight.eccentricity(places(simd, 0, line, x as isize, 0));
    if r.simd_lt(2.0 * fovea).any_true() {
        let sharp = srgb::read(simd, picture, source, column as isize);
        for channel in 0..3 {
            light[channel] = mix(sharp[channel], light[channel], rise([fovea, 2.0 * fovea], r));
        }
    }
    srgb::write(light, picture.depth, bytes);
    // Decoding and encoding need not return a float exactly.
    let exact = if fovea > 0.0 { r.simd_le(fovea).to_bitmask() } else { 0 };
    let lanes = if exact == 0 { 0 } else { LANES.min(line.right - column) };
    for lane in (0..lanes).filter(|lane| exact >> lane & 1 == 1) {
        bytes[lane * pixel..][..pixel].copy_from_slice(&source[(column + lane) * pixel..][..pixel]);
    }
}
