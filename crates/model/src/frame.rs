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
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::U8 => 4,
            Self::U16 => 8,
            Self::F32 => 16,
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
    pub fn row_bytes(&self) -> usize {
        self.size.width * self.depth.bytes_per_pixel()
    }

    pub fn row(&self, y: usize) -> &'a [u8] {
        &self.bytes[y * self.row_bytes()..][..self.row_bytes()]
    }
}
