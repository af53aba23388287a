//! What the network is told of an outline. See [`INPUTS`].

use askance_model::marks::*;
use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i16x16, u8x16};

use super::outline::{Outline, along};
use super::sides::Sides;

pub struct Description {
    /// The step in tone from the background to the foreground.
    pub step: i32,
    pub inputs: [u8; INPUTS],
}

const INNER: usize = SAMPLES * SAMPLES;

const _: () = assert!(INNER.is_multiple_of(16) && FRAME_SAMPLES.is_power_of_two());

/// The top, bottom, left and right of each frame, and some spare to fill a vector.
const FRAME_SIDES: usize = (4 * FRAMES).next_multiple_of(16);

/// Each inner sample's column and row, in 144ths of the box. No two share either, or a hairline could lie between them all.
const PLACES: [[u32; INNER]; 2] = {
    let (mut places, mut sample) = ([[0; INNER]; 2], 0);
    while sample < INNER {
        let (row, column) = (sample / SAMPLES, sample % SAMPLES);
        places[0][sample] = (column * SAMPLES + row) as u32;
        places[1][sample] = (row * SAMPLES + SAMPLES - 1 - column) as u32;
        sample += 1;
    }
    places
};

/// The sampled tones of a piece. They are inverted for a light one, so that its foreground is always low.
struct Tones {
    inner: [u8; INNER],
    frames: [[u8; FRAME_SIDES]; FRAME_SAMPLES],
}

impl Tones {
    #[inline(always)]
    fn of(sides: &Sides, outline: &Outline) -> Self {
        let Outline { side, corner: [left, top], size: [width, height], .. } = *outline;
        let (stride, last) =
            (sides.size.width, [sides.size.width, sides.size.height].map(|side| side as i32 - 1));
        // The distance between samples, in 65536ths of a pixel. It is rounded up by too little to move any.
        let [across, down] = outline.size.map(|side| ((side as u32) << 16).div_ceil(INNER as u32));
        let (mut offsets, mut inner) = ([0; INNER], [0; INNER]);
        for (sample, offset) in offsets.iter_mut().enumerate() {
            *offset = ((PLACES[1][sample] * down) >> 16) * stride as u32
                + ((PLACES[0][sample] * across) >> 16);
        }
        let tones = &sides.tones[top as usize * stride + left as usize..];
        for (sample, offset) in inner.iter_mut().zip(&offsets) {
            *sample = tones[*offset as usize];
        }
        let (mut rows, mut columns) = ([[0; 2]; FRAMES], [[0; 2]; FRAMES]);
        for frame in 0..FRAMES {
            let away = 1 + frame as i32 + frame as i32 * height / 4;
            rows[frame] = [top - away, top + height - 1 + away]
                .map(|y| y.clamp(0, last[1]) as usize * stride);
            columns[frame] =
                [left - away, left + width - 1 + away].map(|x| x.clamp(0, last[0]) as usize);
        }
        let mut frames = [[0; FRAME_SIDES]; FRAME_SAMPLES];
        for (step, samples) in frames.iter_mut().enumerate() {
            let (x, row) = (
                (left + along(width, step)) as usize,
                (top + along(height, step)) as usize * stride,
            );
            for frame in 0..FRAMES {
                for end in 0..2 {
                    samples[4 * frame + end] = sides.tones[rows[frame][end] + x];
                    samples[4 * frame + 2 + end] = sides.tones[row + columns[frame][end]];
                }
            }
        }
        let is_light =
            if side == BOTH_SIDES { sides.tone(left - 1, top - 1) < 128 } else { side % 2 == 1 };
        for tones in [&mut inner[..], frames.as_flattened_mut()] {
            tones.iter_mut().for_each(|tone| *tone ^= 255 * u8::from(is_light));
        }
        Self { inner, frames }
    }
}

/// None if its tones span too little.
#[inline(always)]
pub fn describe<S: Simd>(simd: S, sides: &Sides, outline: &Outline) -> Option<Description> {
    let Tones { inner, frames } = Tones::of(sides, outline);
    let foreground = i32::from(inner.iter().copied().fold(255, u8::min));
    // A stem fills its box, and has its background only round it.
    let round =
        frames.iter().flat_map(|sides| &sides[..4]).map(|&tone| i32::from(tone)).sum::<i32>();
    let background =
        (round / (4 * FRAME_SAMPLES as i32)).max(inner.iter().copied().fold(0, u8::max).into());
    let step = background - foreground;
    if step < FAINTEST_STEP as i32 {
        return None;
    }
    let [low, high] = SCALED_TONES.map(|tone| tone as i32);
    let scale = ((high - low) << 8) / step;

    let mut inputs = [0; INPUTS];
    let (samples, rest) = inputs.split_at_mut(INNER);
    let (of_frames, rest) = rest.split_at_mut(16 * FRAMES);
    let (histogram, of_outline) = rest.split_at_mut(HISTOGRAM_BINS);
    // No inner tone lies outside the step, so this fits in 16 bits.
    for (input, &tone) in samples.iter_mut().zip(&inner) {
        *input = low as u8 + ((u16::from(tone - foreground as u8) * scale as u16) >> 8) as u8;
    }
    let bin_width = (high - low) as usize / HISTOGRAM_BINS;
    for (bin, count) in histogram.iter_mut().enumerate() {
        let (end, mut counts) =
            ((low as usize + bin * bin_width + bin_width) as u8, i8x16::splat(simd, 0));
        for tones in samples.chunks_exact(16) {
            counts -= u8x16::from_slice(simd, tones).simd_lt(end).to_vector();
        }
        *count = counts.reduce_sum() as u8;
    }
    let mut scaled = [[0; FRAME_SIDES]; FRAME_SAMPLES];
    for (scaled, &tone) in scaled.as_flattened_mut().iter_mut().zip(frames.as_flattened()) {
        *scaled = (low + (((i32::from(tone) - foreground) * scale) >> 8)).clamp(0, 255) as i16;
    }
    let [mut sum, mut least, mut most, mut inked] = [i16x16::splat(simd, 0); 4];
    least += 255;
    for tones in scaled {
        let tones = i16x16::load_array(simd, tones);
        (sum, least, most) = (sum + tones, least.min(tones), most.max(tones));
        inked -= (tones + tones).simd_lt((low + high) as i16).to_vector();
    }
    let statistics =
        [sum >> FRAME_SAMPLES.ilog2(), least, most, (inked * 255) >> FRAME_SAMPLES.ilog2()];
    for (index, input) in of_frames.iter_mut().enumerate() {
        *input = statistics[index % 4][index / 4] as u8;
    }
    for (input, value) in of_outline.iter_mut().zip(measures(outline, foreground, background)) {
        *input = value.min(255) as u8;
    }
    Some(Description { step, inputs })
}

/// Each is then held to a byte. Some come at two scales, so that both small and large values are told apart.
#[inline(always)]
fn measures(outline: &Outline, foreground: i32, background: i32) -> [i32; MEASURES] {
    let Outline { side, size: [width, height], area, .. } = *outline;
    let (length, step) = (outline.length as i32, background - foreground);
    [
        height,
        8 * height,
        width,
        8 * width,
        255 * width / (width + height),
        FULL_BOX as i32 * area / (width * height),
        64 * length / (width + height),
        16 * area / length,
        1024 * outline.open as i32 / length,
        outline.off_centre() / (1 + area * height / 512),
        255 * i32::from(side == BOTH_SIDES),
        (512 * length / (width + height) - PLAIN_LENGTH as i32).max(0),
        foreground,
        255 * i32::from(side / 2 == FIRST_CORE / 2),
        step,
        4 * step,
    ]
}
