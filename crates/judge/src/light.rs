//! Reading a picture as linear light.

use std::sync::LazyLock;

use askance_model::colour::decode_srgb;
use askance_model::frame::{Depth, Frame};

static DECODED: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| decode_srgb(value as f32 / 255.0)));

/// The mean linear sRGB of one of the squares of `side` pixels that tile the picture.
#[inline]
pub fn light_at(picture: &Frame, [column, row]: [usize; 2], side: usize) -> [f32; 3] {
    let (decoded, mut sum) = (&*DECODED, [0.0; 3]);
    for y in row * side..(row + 1) * side {
        for x in column * side..(column + 1) * side {
            let light = match (picture.depth, picture.bytes_at(x, y)) {
                (Depth::U8, bytes) => [0, 1, 2].map(|channel| decoded[usize::from(bytes[channel])]),
                _ => picture.pixel(x, y).map(decode_srgb),
            };
            sum = [0, 1, 2].map(|channel| sum[channel] + light[channel]);
        }
    }
    sum.map(|sum| sum / (side * side) as f32)
}
