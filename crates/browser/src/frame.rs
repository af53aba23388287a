//! Pictures as the browser sends them: PNG, since its JPEG halves the resolution of colour.

use std::io::Cursor;
use std::time::Instant;

use image::RgbaImage;
use png::{ColorType, Transformations};

use crate::{BrowserError, Cause, Viewport};

pub struct PageFrame {
    /// Opaque sRGB, of the size that [`Viewport::pixels`] gives.
    pub image: RgbaImage,
    /// The viewport that it shows.
    pub viewport: Viewport,
    /// When its message had been read from the pipe, before any decoding.
    pub received: Instant,
}

/// Decodes the `data` of a screencast message or a screenshot.
pub fn decode_frame(base64: &str) -> Result<RgbaImage, BrowserError> {
    let bytes = base64_simd::STANDARD.decode_to_vec(base64).map_err(Cause::protocol)?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    // A pipe does not damage what it carries.
    decoder.ignore_checksums(true);
    let mut reader = decoder.read_info().map_err(Cause::protocol)?;
    let (width, height) = reader.info().size();
    if reader.output_color_type().0 != ColorType::Rgba || width.max(height) > 2 * Viewport::MAX_SIDE
    {
        return Err(Cause::protocol("a frame is grey or too large").into());
    }
    let mut image = RgbaImage::new(width, height);
    reader.next_frame(&mut image).map_err(Cause::protocol)?;
    Ok(image)
}

/// The width and height, from the header alone.
pub(crate) fn dimensions(base64: &str) -> Option<[u32; 2]> {
    let header = base64_simd::STANDARD.decode_to_vec(base64.get(..32)?).ok()?;
    let number = |at: usize| Some(u32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    Some([number(16)?, number(20)?])
}

/// Crops, or repeats the last row and column. At fractional scales the browser rounds its own way.
pub(crate) fn fitted(image: RgbaImage, [width, height]: [u32; 2]) -> RgbaImage {
    if image.dimensions() == (width, height) {
        return image;
    }
    let mut fitted = RgbaImage::new(width, height);
    let (old_row, new_row) = (4 * image.width() as usize, 4 * width as usize);
    let shared = old_row.min(new_row);
    for (y, row) in fitted.chunks_exact_mut(new_row).enumerate() {
        let source = &image.as_raw()[y.min(image.height() as usize - 1) * old_row..][..shared];
        row[..shared].copy_from_slice(source);
        for pixel in row[shared..].chunks_exact_mut(4) {
            pixel.copy_from_slice(&source[shared - 4..]);
        }
    }
    fitted
}
