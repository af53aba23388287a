//! Bringing decoded samples to plain sRGB.

use image::DynamicImage;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformExecutor, TransformOptions};

/// Converts RGB or RGBA samples from an ICC profile, clipping colours that sRGB lacks. A grey
/// profile is applied to the red samples.
pub fn to_srgb(image: &mut DynamicImage, profile: &[u8]) -> Result<(), String> {
    let source = ColorProfile::new_from_slice(profile).map_err(|error| error.to_string())?;
    let (layout, channels) =
        if image.color().has_alpha() { (Layout::Rgba, 4) } else { (Layout::Rgb, 3) };
    let (from, picked): (_, &[usize]) = match (source.color_space, layout) {
        (DataColorSpace::Rgb, _) => (layout, &[0, 1, 2, 3][..channels]),
        (DataColorSpace::Gray, Layout::Rgba) => (Layout::GrayAlpha, &[0, 3]),
        (DataColorSpace::Gray, _) => (Layout::Gray, &[0]),
        (other, _) => return Err(format!("it is for {other:?} samples")),
    };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let narrow = || source.create_transform_8bit(from, &srgb, layout, options);
    let wide = || source.create_transform_16bit(from, &srgb, layout, options);
    match image {
        DynamicImage::ImageRgb8(samples) => {
            narrow().and_then(|to| apply(&*to, samples, channels, picked))
        }
        DynamicImage::ImageRgba8(samples) => {
            narrow().and_then(|to| apply(&*to, samples, channels, picked))
        }
        DynamicImage::ImageRgb16(samples) => {
            wide().and_then(|to| apply(&*to, samples, channels, picked))
        }
        DynamicImage::ImageRgba16(samples) => {
            wide().and_then(|to| apply(&*to, samples, channels, picked))
        }
        _ => Ok(()),
    }
    .map_err(|error| error.to_string())
}

fn apply<S: Copy + Default>(
    transform: &dyn TransformExecutor<S>,
    samples: &mut [S],
    channels: usize,
    picked: &[usize],
) -> Result<(), CmsError> {
    let mut given = Vec::new();
    for batch in samples.chunks_mut(4096 * channels) {
        given.clear();
        if picked.len() == channels {
            given.extend_from_slice(batch);
        } else {
            given.extend(
                batch
                    .chunks(channels)
                    .flat_map(|pixel| picked.iter().map(|&channel| pixel[channel])),
            );
        }
        transform.transform(&given, batch)?;
    }
    Ok(())
}

pub fn unpremultiply(image: &mut DynamicImage) {
    let divided =
        |value: u32, alpha: u32, full: u32| ((value * full + alpha / 2) / alpha.max(1)).min(full);
    match image {
        DynamicImage::ImageRgba8(image) => {
            for [colour @ .., alpha] in image.as_chunks_mut::<4>().0 {
                *colour = colour.map(|value| divided(value.into(), (*alpha).into(), 0xff) as u8);
            }
        }
        DynamicImage::ImageRgba16(image) => {
            for [colour @ .., alpha] in image.as_chunks_mut::<4>().0 {
                *colour = colour.map(|value| divided(value.into(), (*alpha).into(), 0xffff) as u16);
            }
        }
        _ => {}
    }
}
