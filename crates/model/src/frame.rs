//! The form in which pictures reach the back ends.

use crate::units::Size;

/// The type of each sample: `u8`, `u16`, or `f32` in 0..1, in the machine's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    U8,
    U16,
    F32,
}

impl Depth {
    #[inline]
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::U8 => 4,
            Self::U16 => 8,
            Self::F32 => 16,
        }
    }

    /// The sRGB values of one pixel, from 0 to 1, with its alpha, which fills a vector.
    #[inline(always)]
    pub fn decode(self, pixel: &[u8]) -> [f32; 4] {
        std::array::from_fn(|channel| match self {
            Self::U8 => f32::from(pixel[channel]) * (1.0 / 255.0),
            Self::U16 => {
                f32::from(u16::from_ne_bytes(pixel.as_chunks().0[channel])) * (1.0 / 65535.0)
            }
            Self::F32 => f32::from_ne_bytes(pixel.as_chunks().0[channel]),
        })
    }

    /// Writes the red, green and blue of one pixel, from sRGB values from 0 to 1.
    #[inline]
    pub fn encode(self, rgb: [f32; 3], pixel: &mut [u8]) {
        for (channel, value) in rgb.into_iter().enumerate() {
            match self {
                Self::U8 => pixel[channel] = (value * 255.0 + 0.5) as u8,
                Self::U16 => {
                    pixel.as_chunks_mut().0[channel] =
                        ((value * 65535.0 + 0.5) as u16).to_ne_bytes()
                }
                Self::F32 => pixel.as_chunks_mut().0[channel] = value.to_ne_bytes(),
            }
        }
    }
}

/// Opaque sRGB pixels as RGBA, in rows with no padding. Outputs have the same layout.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub size: Size,
    pub depth: Depth,
    pub bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn row_bytes(&self) -> usize {
        self.size.width * self.depth.bytes_per_pixel()
    }

    #[inline]
    pub fn row(&self, y: usize) -> &'a [u8] {
        &self.bytes[y * self.row_bytes()..][..self.row_bytes()]
    }

    /// One pixel. The last row and column repeat.
    #[inline]
    pub fn bytes_at(&self, x: usize, y: usize) -> &'a [u8] {
        let index = y.min(self.size.height - 1) * self.size.width + x.min(self.size.width - 1);
        &self.bytes[index * self.depth.bytes_per_pixel()..][..self.depth.bytes_per_pixel()]
    }

    /// The same pixel's sRGB values, from 0 to 1.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> [f32; 3] {
        let [red, green, blue, _] = self.depth.decode(self.bytes_at(x, y));
        [red, green, blue]
    }
}

/// What one stage left behind at one level, so that the back ends can be compared stage by stage.
pub struct Snapshot {
    /// The name of the stage's file.
    pub stage: &'static str,
    pub level: usize,
    /// In rows, with each pixel's channels together.
    pub values: Vec<f64>,
}
