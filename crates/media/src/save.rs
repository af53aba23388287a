//! Writing a picture in the format that its name asks for.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat};

use crate::scale::{DPI_PER_SCALE, METRES_PER_INCH};
use crate::{MediaError, write_atomically};

const JPEG_QUALITY: u8 = 95;

/// What a PNG records beside its pixels.
#[derive(Clone, Copy, Default)]
pub struct Metadata<'a> {
    /// Stored as international text under the keyword `askance`.
    pub record: Option<&'a str>,
    /// Stored as a dpi mark, so that viewers show the picture at its input's size.
    pub scale: Option<f64>,
}

pub fn output_format(path: &Path) -> Result<ImageFormat, MediaError> {
    ImageFormat::from_path(path).ok().filter(ImageFormat::writing_enabled).ok_or_else(|| {
        MediaError::new(path, "names no format that can be written; end it with .png, .jpg, .webp, .tif, .gif or .bmp")
    })
}

/// Drops alpha. PNG and TIFF keep 16-bit samples.
pub fn save(path: &Path, image: &DynamicImage, metadata: Metadata) -> Result<(), MediaError> {
    let bytes = encode(output_format(path)?, image, metadata).map_err(|cause| {
        MediaError::new(path, format!("cannot be encoded ({cause}); write a PNG instead"))
    })?;
    write_atomically(path, &bytes)
}

fn encode(
    format: ImageFormat,
    image: &DynamicImage,
    metadata: Metadata,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let deep = image.color().bytes_per_pixel() > image.color().channel_count();
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Png => encode_png(image, deep, metadata, bytes.get_mut())?,
        ImageFormat::Tiff if deep => image.to_rgb16().write_to(&mut bytes, format)?,
        ImageFormat::Jpeg => image
            .to_rgb8()
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
        _ => image.to_rgb8().write_to(&mut bytes, format)?,
    }
    Ok(bytes.into_inner())
}

fn encode_png(
    image: &DynamicImage,
    deep: bool,
    metadata: Metadata,
    bytes: &mut Vec<u8>,
) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(if deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    // Ten times as quick as the default, which would take longer than all the rest.
    encoder.set_compression(png::Compression::Fast);
    encoder.set_source_srgb(png::SrgbRenderingIntent::RelativeColorimetric);
    encoder.set_pixel_dims(metadata.scale.map(|scale| {
        let per_metre = (scale * DPI_PER_SCALE / METRES_PER_INCH).round() as u32;
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }
    }));
    if let Some(record) = metadata.record {
        encoder.add_itxt_chunk("askance".into(), record.into())?;
    }
    let samples = if deep {
        image.to_rgb16().iter().flat_map(|sample| sample.to_be_bytes()).collect()
    } else {
        image.to_rgb8().into_raw()
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()
}
