//! Cutting, shrinking and simulating the pictures of a report.

use anyhow::Result;
use askance_model::observer::Sight;
use image::{RgbaImage, imageops};

use crate::internal::{PreparedImage, Run};
use crate::scene::Bounds;
use crate::{Backend, Mode, Observer, Settings};

pub fn cropped(image: &RgbaImage, part: Bounds) -> RgbaImage {
    let [left, top, width, height] = part.rounded().map(|it| it as u32);
    imageops::crop_imm(image, left, top, width, height).to_image()
}

/// The same picture, at most so many pixels wide.
pub fn shrunk(image: RgbaImage, width: f64) -> RgbaImage {
    let factor = width / f64::from(image.width());
    if factor >= 1.0 {
        return image;
    }
    let [width, height] =
        [image.width(), image.height()].map(|it| (f64::from(it) * factor).round().max(1.0) as u32);
    imageops::resize(&image, width, height, imageops::FilterType::CatmullRom)
}

/// Each place as it is seen from the nearest of the `gazes`.
pub fn glance(
    painted: RgbaImage,
    settings: &Settings,
    gazes: &[[f64; 2]],
    run: &Run,
) -> Result<RgbaImage> {
    let mut settings = settings.clone();
    (settings.mode, settings.stages) = (Mode::Glance, None);
    settings.observer = with_spot(&settings.observer);
    let mut prepared =
        PreparedImage::new(&run.renderer(Backend::Cpu, 0)?, &painted.into(), &settings)?;
    Ok(prepared.render(gazes, |_| run.check_cancelled())?.into_rgba8())
}

/// Someone with central loss looks with a spot beside it. Without one, the loss would hide whatever they look at.
fn with_spot(observer: &Observer) -> Observer {
    let needs_spot = observer.has_central_loss() && observer.spot().is_none();
    let spot = observer.field().spots().into_iter().next().filter(|_| needs_spot);
    let spot = spot.and_then(|[x, y]| format!("spot:{x},{y}").parse().ok());
    spot.and_then(|it| observer.clone().and(it).ok()).unwrap_or_else(|| observer.clone())
}
