//! Pictures as the browser sends them: PNG, since its JPEG halves the resolution of colour.

use std::io::Cursor;
use std::sync::mpsc;
use std::time::Instant;

use image::RgbaImage;
use png::{BitDepth, ColorType};

use crate::{BrowserError, Cause, Viewport};

/// The rows that are given their alpha at a time: few enough to stay in the cache.
const WIDENED_ROWS: usize = 16;

pub struct PageFrame {
    /// Opaque sRGB, of the size that [`Viewport::pixels`] gives.
    pub image: RgbaImage,
    /// The viewport that it shows.
    pub viewport: Viewport,
    /// How far the page was scrolled, to the right and down, in CSS pixels.
    pub scroll: [f64; 2],
    /// When its message had been read from the pipe, before any decoding.
    pub received: Instant,
}

/// Decodes the `data` of a screencast message or a screenshot into `memory`, which may be empty.
/// Fresh memory takes longer to touch than a frame does to decode.
pub fn decode_frame(base64: &str, mut memory: Vec<u8>) -> Result<RgbaImage, BrowserError> {
    let bytes = base64_simd::STANDARD.decode_to_vec(base64).map_err(Cause::protocol)?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    // A pipe does not damage what it carries.
    decoder.ignore_checksums(true);
    let mut reader = decoder.read_info().map_err(Cause::protocol)?;
    let (width, height) = reader.info().size();
    let unusable = || {
        BrowserError::from(Cause::protocol("a frame is too large, interlaced, or not 8-bit colour"))
    };
    let has_alpha = match reader.output_color_type() {
        _ if width.max(height) > 2 * Viewport::MAX_SIDE || reader.info().interlaced => {
            return Err(unusable());
        }
        (ColorType::Rgb, BitDepth::Eight) => false,
        (ColorType::Rgba, BitDepth::Eight) => true,
        _ => return Err(unusable()),
    };
    let length = 4 * width as usize;
    memory.resize(length * height as usize, 0);
    let mut read = |rows: &mut [u8], length| {
        rows.chunks_exact_mut(length).try_for_each(|row| {
            reader.read_row(row).map_err(Cause::protocol)?.map(drop).ok_or_else(unusable)
        })
    };
    if has_alpha {
        read(&mut memory, length)?;
    } else {
        // A PNG is one stream, so only this thread can inflate it. Another widens its rows meanwhile.
        std::thread::scope(|scope| {
            let ((to_widen, inflated), (to_reuse, spares)) =
                (mpsc::sync_channel(4), mpsc::channel());
            scope.spawn(move || {
                for (rgb, rgba) in inflated {
                    add_alpha(Vec::as_slice(&rgb), rgba);
                    let _ = to_reuse.send(rgb);
                }
            });
            memory.chunks_mut(WIDENED_ROWS * length).try_for_each(|rgba| {
                let mut rgb = spares.try_recv().unwrap_or_default();
                rgb.resize(rgba.len() / 4 * 3, 0);
                read(&mut rgb, length / 4 * 3).map(|()| drop(to_widen.send((rgb, rgba))))
            })
        })?;
    }
    RgbaImage::from_raw(width, height, memory).ok_or_else(unusable)
}

/// Widens four pixels at a time. With the decoder's own `ALPHA`, a frame takes about twice as long.
fn add_alpha(rgb: &[u8], rgba: &mut [u8]) {
    let ((fours, rest), (wide_fours, wide_rest)) =
        (rgb.as_chunks::<12>(), rgba.as_chunks_mut::<16>());
    for (from, to) in fours.iter().zip(wide_fours) {
        let [a, b, c] = [0, 1, 2].map(|word| u32::from_le_bytes(from.as_chunks().0[word]));
        let pixels = [a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8];
        to.copy_from_slice(pixels.map(|pixel| (pixel | 0xff00_0000).to_le_bytes()).as_flattened());
    }
    for (&[red, green, blue], to) in rest.as_chunks().0.iter().zip(wide_rest.as_chunks_mut().0) {
        *to = [red, green, blue, 255];
    }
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

#[cfg(test)]
mod tests {
    use image::{DynamicImage, Rgba};
    use png::Filter;

    use super::*;

    #[test]
    fn frames_of_any_width_decode_exactly_into_used_memory() {
        for (width, colour) in
            (1..10).flat_map(|width| [(width, ColorType::Rgb), (width, ColorType::Rgba)])
        {
            let image = RgbaImage::from_fn(width, 3, |x, y| {
                Rgba([x as u8, 90 + y as u8, 200 - x as u8, 255])
            });
            let rgb = DynamicImage::from(image.clone()).into_rgb8();
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, width, 3);
            encoder.set_color(colour);
            let samples = if colour == ColorType::Rgb { rgb.as_raw() } else { image.as_raw() };
            encoder.write_header().unwrap().write_image_data(samples).unwrap();
            let message = base64_simd::STANDARD.encode_to_string(file);
            assert_eq!(decode_frame(&message, vec![7; 50]).unwrap(), image);
        }
    }

    /// Stripes with blank runs between them, in chunks of data as short as Chromium's.
    fn encoded(width: u32, height: u32, filter: Filter) -> (RgbaImage, Vec<u8>) {
        let mut rgb = vec![200; (3 * width * height) as usize];
        for (number, run) in rgb.chunks_mut(331).enumerate() {
            run.iter_mut().take(number % 7).for_each(|sample| *sample = number as u8);
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(filter);
        let mut writer = encoder.write_header().unwrap();
        let mut stream = writer.stream_writer_with_size(4096).unwrap();
        std::io::Write::write_all(&mut stream, &rgb).unwrap();
        stream.finish().unwrap();
        drop(writer);
        let rgba = rgb.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]);
        (RgbaImage::from_raw(width, height, rgba.collect()).unwrap(), file)
    }

    fn decoded(file: &[u8]) -> Result<RgbaImage, BrowserError> {
        decode_frame(&base64_simd::STANDARD.encode_to_string(file), Vec::new())
    }

    #[test]
    fn frames_decode_exactly_whatever_their_filter() {
        for (filter, height) in [(Filter::Up, 500), (Filter::NoFilter, 9), (Filter::Paeth, 500)] {
            let (image, file) = encoded(1001, height, filter);
            assert!(decoded(&file).unwrap() == image, "{filter:?}");
        }
    }

    #[test]
    fn a_frame_cut_short_is_an_error_and_no_damage_panics() {
        let (image, file) = encoded(40, 9, Filter::Up);
        for at in 0..file.len() {
            // The last bytes hold only checksums and the end's mark.
            assert!(decoded(&file[..at]).ok().is_none_or(|all| all == image), "cut at {at}");
            let mut damaged = file.clone();
            damaged[at] ^= 0x11;
            let _ = decoded(&damaged);
        }
        let (_, mut file) = encoded(1001, 100, Filter::Up);
        assert!(decoded(&file[..file.len() / 2]).is_err());
        // The header's height, so that the data end too soon.
        file[23] += 1;
        assert!(decoded(&file).is_err());
    }
}
