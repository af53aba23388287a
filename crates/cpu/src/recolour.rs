//! Giving a picture an observer's colours, before either back end sees it.

use askance_model::frame::{Depth, Frame};
use askance_model::observer::colour::Recolouring;
use askance_model::units::Size;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::lanes::{LANES, dot};
use crate::{Cpu, srgb};

const BATCH_PIXELS: usize = 1 << 14;

/// `bytes` are opaque RGBA.
pub fn recolour(cpu: Cpu, recolouring: &Recolouring, depth: Depth, bytes: &mut [u8]) {
    bytes.par_chunks_mut(BATCH_PIXELS * depth.bytes_per_pixel()).for_each(
        |batch| dispatch!(cpu.level, simd => recolour_batch(simd, recolouring, depth, batch)),
    );
}

#[simd]
fn recolour_batch<S: Simd>(simd: S, recolouring: &Recolouring, depth: Depth, batch: &mut [u8]) {
    let mut encoded = [0; LANES * Depth::F32.bytes_per_pixel()];
    let [first, second] = recolouring.matrices;
    for bytes in batch.chunks_mut(LANES * depth.bytes_per_pixel()) {
        let size = Size::new(bytes.len() / depth.bytes_per_pixel(), 1);
        let light = srgb::read(simd, &Frame { size, depth, bytes }, bytes, 0);
        let (takes_second, mut seen) = (dot(recolouring.divide, light).simd_lt(0.0), light);
        for row in 0..3 {
            seen[row] = takes_second.select(dot(second[row], light), dot(first[row], light));
        }
        srgb::write(seen, depth, &mut encoded);
        bytes.copy_from_slice(&encoded[..bytes.len()]);
    }
}
