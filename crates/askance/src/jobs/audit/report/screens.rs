//! One input's screens, held until its findings say which parts the report needs.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageFormat, RgbaImage};

use crate::internal::html::pictures::cropped;
use crate::scene::Bounds;

/// Screens are held as they are up to the first number of bytes, and as PNG files up to the second. Later ones are dropped.
const MOST_BYTES: [usize; 2] = [48 << 20, 192 << 20];

enum Held {
    Pixels(RgbaImage),
    Png(Vec<u8>),
}

#[derive(Default)]
pub struct Screens {
    held: HashMap<usize, Held>,
    bytes: usize,
}

impl Screens {
    /// The first is kept whatever its size.
    pub fn keep(&mut self, index: usize, image: RgbaImage) {
        let [as_pixels, in_all] = MOST_BYTES;
        if self.held.is_empty() || self.bytes + image.len() <= as_pixels {
            self.bytes += image.len();
            self.held.insert(index, Held::Pixels(image));
        } else if self.bytes < in_all {
            let mut file = Vec::new();
            let encoder =
                PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up);
            if image.write_with_encoder(encoder).is_ok() {
                file.shrink_to_fit();
                self.bytes += file.len();
                self.held.insert(index, Held::Png(file));
            }
        }
    }

    pub(super) fn has(&self, index: usize) -> bool {
        self.held.contains_key(&index)
    }

    /// The pixels of a `part` of a screen, which is measured from that screen's corner.
    pub(super) fn part(&self, index: usize, part: Bounds) -> Result<RgbaImage> {
        let screen = match self.held.get(&index).context("a screen was not kept")? {
            Held::Pixels(image) => Cow::Borrowed(image),
            Held::Png(file) => Cow::Owned(
                image::load_from_memory_with_format(file, ImageFormat::Png)?.into_rgba8(),
            ),
        };
        Ok(cropped(&screen, part))
    }
}
