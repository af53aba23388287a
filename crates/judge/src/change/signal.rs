//! A change as a picture of its own: mid grey where nothing changed, and elsewhere the change's contrast.

use askance_model::changes::FLARE;
use askance_model::colour::{GLARE, decode_srgb, encode_srgb, to_opponent};
use askance_model::frame::{Depth, Frame};
use askance_model::observer::colour::Recolouring;
use askance_model::units::{Rect, Size};

use super::Difference;

/// In sRGB from 0 to 1.
pub const GREY: [f32; 3] = [0.5; 3];

const DEPTH: Depth = Depth::U16;

pub struct Signal {
    size: Size,
    words: Vec<u32>,
}

impl Signal {
    /// Of a `rect` of the difference. The local luminance is the mean within `surround` pixels.
    pub fn new(
        difference: &Difference,
        rect: Rect,
        surround: usize,
        recolouring: Option<&Recolouring>,
    ) -> Self {
        let (frames, grey) = (difference.frames(), decode_srgb(GREY[0]));
        let luminance = MeanLuminance::new(frames, rect.grown(surround, difference.size()));
        let mut plain = [0_u32; DEPTH.bytes_per_pixel() / 4];
        DEPTH.encode(GREY, bytemuck::cast_slice_mut(&mut plain));
        let mut words = plain.repeat(rect.size().area());
        for (row, y) in words.chunks_mut(plain.len() * rect.size().width).zip(rect.top..) {
            let pixels = row.chunks_mut(plain.len()).zip(difference.steps_along(y, rect));
            for ((pixel, _), x) in pixels.zip(rect.left..).filter(|((_, step), _)| **step > 0) {
                let [before, after] = frames.map(|frame| {
                    let light = frame.pixel(x, y).map(decode_srgb);
                    recolouring.map_or(light, |it| it.of(light))
                });
                let gain = (grey + GLARE) / (luminance.round(x, y, surround) + FLARE);
                let light = [0, 1, 2].map(|it| grey + gain * (after[it] - before[it]));
                let colour = light.map(|it| encode_srgb(it.clamp(0.0, 1.0)));
                DEPTH.encode(colour, bytemuck::cast_slice_mut(pixel));
            }
        }
        Self { size: rect.size(), words }
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame { size: self.size, depth: DEPTH, bytes: bytemuck::cast_slice(&self.words) }
    }
}

/// The luminance of a part of two pictures, as a summed-area table.
struct MeanLuminance {
    rect: Rect,
    /// It has a row and a column of zeros first.
    sums: Vec<f64>,
}

impl MeanLuminance {
    fn new(frames: [Frame; 2], rect: Rect) -> Self {
        let light: [f32; 256] = std::array::from_fn(|level| decode_srgb(level as f32 / 255.0));
        let luminance = |frame: Frame, x: usize, y: usize| {
            to_opponent(frame.pixel(x, y).map(|it| light[(255.0 * it + 0.5) as u8 as usize]))[0]
        };
        let stride = rect.size().width + 1;
        let mut sums = vec![0.0; stride];
        for y in rect.top..rect.bottom {
            let mut along = 0.0;
            sums.push(0.0);
            for x in rect.left..rect.right {
                along += f64::from(luminance(frames[0], x, y) + luminance(frames[1], x, y)) / 2.0;
                sums.push(sums[sums.len() - stride] + along);
            }
        }
        Self { rect, sums }
    }

    fn round(&self, x: usize, y: usize, reach: usize) -> f32 {
        let (Rect { left, top, .. }, size) = (self.rect, self.rect.size());
        let pixel = Rect { left: x, top: y, right: x + 1, bottom: y + 1 };
        let part = pixel.relative_to([left, top]).grown(reach, size);
        let at = |x: usize, y: usize| self.sums[y * (size.width + 1) + x];
        let sum =
            at(part.right, part.bottom) - at(part.left, part.bottom) - at(part.right, part.top)
                + at(part.left, part.top);
        (sum / part.size().area() as f64) as f32
    }
}
