//! The caller's pixels, checked and brought into one layout.

use askance_model::frame::Depth;
use askance_model::units::{Size, differ};
use rayon::prelude::*;

use crate::Error;

/// The most pixels that a picture may have.
pub const MAX_PIXELS: usize = 128_000_000;

/// The most pixels along either side of a picture.
pub const MAX_SIDE: usize = 262_144;

/// Pixels that one task converts: few enough to stay in its core's cache.
pub(crate) const BATCH: usize = 1 << 14;

/// The type of one channel of a pixel: `u8`, `u16`, or `f32` from 0 to 1. All hold sRGB values,
/// not linear light.
pub trait Sample: sealed::Sample {}

impl Sample for u8 {}
impl Sample for u16 {}
impl Sample for f32 {}

pub(crate) mod sealed {
    use askance_model::frame::Depth;

    pub trait Sample: bytemuck::Pod + PartialOrd + Into<f32> + Send + Sync {
        const DEPTH: Depth;
        const FULL: Self;

        /// The sample nearest to a value from 0 to `FULL`.
        fn nearest(value: f32) -> Self;
    }

    impl Sample for u8 {
        const DEPTH: Depth = Depth::U8;
        const FULL: Self = Self::MAX;

        fn nearest(value: f32) -> Self {
            (value + 0.5) as Self
        }
    }

    impl Sample for u16 {
        const DEPTH: Depth = Depth::U16;
        const FULL: Self = Self::MAX;

        fn nearest(value: f32) -> Self {
            (value + 0.5) as Self
        }
    }

    impl Sample for f32 {
        const DEPTH: Depth = Depth::F32;
        const FULL: Self = 1.0;

        fn nearest(value: f32) -> Self {
            value
        }
    }
}

/// The channels of each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// One sample.
    Grey,
    /// Red, green, blue.
    Rgb,
    /// Red, green, blue and alpha, not premultiplied.
    Rgba,
}

impl Layout {
    fn channels(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Rgb => 3,
            Self::Rgba => 4,
        }
    }
}

/// Borrowed sRGB pixels, in rows from the top with no padding.
#[derive(Clone, Copy)]
pub struct Picture<'a, S: Sample> {
    samples: &'a [S],
    pub(crate) size: Size,
    layout: Layout,
}

impl<'a, S: Sample> Picture<'a, S> {
    /// Fails if the picture is empty or past [`MAX_PIXELS`] or [`MAX_SIDE`], if `samples` has the
    /// wrong length, or if a float lies outside 0 to 1.
    pub fn new(
        samples: &'a [S],
        width: usize,
        height: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        let sides = 1..=MAX_SIDE;
        if !sides.contains(&width)
            || !sides.contains(&height)
            || width.saturating_mul(height) > MAX_PIXELS
        {
            return Err(Error::Picture(format!(
                "the picture is {width}x{height}, but must have 1 to {MAX_SIDE} pixels a side and at most {} megapixels",
                MAX_PIXELS / 1_000_000
            )));
        }
        let expected = width * height * layout.channels();
        if samples.len() != expected {
            return Err(Error::Picture(format!(
                "a {width}x{height} {layout:?} picture needs {expected} samples, but {} were given",
                samples.len()
            )));
        }
        if S::DEPTH == Depth::F32
            && let Some(index) =
                samples.iter().position(|sample| !(S::zeroed()..=S::FULL).contains(sample))
        {
            let (pixel, value) = (index / layout.channels(), samples[index].into());
            return Err(Error::Picture(format!(
                "the pixel at ({}, {}) holds {value}, but float samples must be sRGB values from 0 to 1",
                pixel % width,
                pixel / width
            )));
        }
        Ok(Self { samples, size: Size::new(width, height), layout })
    }

    /// Whether these are its very pixels from number `first` on.
    pub(crate) fn has(&self, first: usize, pixels: &[[S; 4]]) -> bool {
        let own = || bytemuck::cast_slice::<_, u8>(&self.samples[4 * first..][..4 * pixels.len()]);
        self.layout == Layout::Rgba && !differ(own(), bytemuck::cast_slice(pixels))
    }

    /// Fills `opaque` from pixel `first` on. Alpha is composited on the sRGB values, as browsers and viewers do it.
    pub(crate) fn flatten(&self, background: [u8; 3], first: usize, opaque: &mut [[S; 4]]) {
        let full: f32 = S::FULL.into();
        let background = background.map(|value| f32::from(value) / 255.0 * full);
        let over_background = |pixel: [S; 4]| {
            let alpha = pixel[3].into() / full;
            let blend =
                |c: usize| S::nearest(pixel[c].into() * alpha + background[c] * (1.0 - alpha));
            if pixel[3] == S::FULL { pixel } else { [blend(0), blend(1), blend(2), S::FULL] }
        };
        let samples = &self.samples[first * self.layout.channels()..]
            [..opaque.len() * self.layout.channels()];
        match self.layout {
            Layout::Grey => convert(samples, opaque, |[grey]| [grey, grey, grey, S::FULL]),
            Layout::Rgb => {
                convert(samples, opaque, |[red, green, blue]| [red, green, blue, S::FULL])
            }
            Layout::Rgba => {
                opaque.as_flattened_mut().copy_from_slice(samples);
                // Without an early exit, this test runs on vectors.
                if opaque.iter().fold(false, |any, pixel| any | (pixel[3] != S::FULL)) {
                    convert(samples, opaque, over_background);
                }
            }
        }
    }
}

/// A picture's size, its depth, and its pixels as opaque RGBA, held in whole words.
pub fn opaque<S: Sample>(
    picture: &Picture<S>,
    background: [u8; 3],
) -> Result<(Size, Depth, Vec<u32>), Error> {
    let bytes = picture.size.area() * S::DEPTH.bytes_per_pixel();
    crate::check_room(bytes)?;
    let mut words = vec![0; bytes / 4];
    let batches = bytemuck::cast_slice_mut(&mut words).par_chunks_mut(BATCH).enumerate();
    batches.for_each(|(batch, opaque)| picture.flatten(background, batch * BATCH, opaque));
    Ok((picture.size, S::DEPTH, words))
}

fn convert<S: Copy, const N: usize>(
    samples: &[S],
    pixels: &mut [[S; 4]],
    to_rgba: impl Fn([S; N]) -> [S; 4],
) {
    for (pixel, &given) in pixels.iter_mut().zip(samples.as_chunks().0) {
        *pixel = to_rgba(given);
    }
}
