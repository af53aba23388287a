//! A picture's MIP levels and bands, as the renderer makes them.

use anyhow::Result;
use askance::{Mode, Stages};
use askance_draw::{Panel, sheet};
use askance_model::bands::{self, BAND_COUNT};
use askance_model::colour::decode_srgb;
use image::{DynamicImage, Rgba, RgbaImage};

use super::{Subject, crop_round, fitted};

const LEVELS: u32 = 8;
const PANEL: [u32; 2] = [480, 360];

/// A band's light is multiplied by this before it is added to mid grey.
const BAND_BOOST: f32 = 3.0;

pub fn levels(subject: &Subject) -> Result<DynamicImage> {
    let panel = |level: u32| {
        let seen = subject.render([0.0; 2], |settings| {
            settings.mode = Mode::Mip;
            settings.fovea_deg = 0.0;
            settings.mip_level = Some(level.into());
        })?;
        let size = subject.size().at_level(level as usize);
        let label =
            format!("Level {level}: {}x{}, cell {} px", size.width, size.height, 1 << level);
        Ok(Panel { label, image: fitted(&seen, PANEL[0]) })
    };
    let panels: Vec<_> = (0..LEVELS).map(panel).collect::<Result<_>>()?;
    Ok(sheet("The MIP chain: each level halves both sides", &panels, 4))
}

/// Band `k` is what the output loses when it is switched off after all finer ones.
pub fn bands(subject: &Subject, gaze: [f64; 2]) -> Result<DynamicImage> {
    let gaussian = |k: usize| {
        let seen = subject.render(gaze, |settings| {
            settings.stages = Some(Stages::default());
            settings.fovea_deg = 0.0;
            settings.band_gains[..k].fill(0.0);
        })?;
        Ok(crop_round(&seen, gaze, PANEL).0.into_rgba32f())
    };
    let gaussians: Vec<_> = (0..=BAND_COUNT).map(gaussian).collect::<Result<_>>()?;
    let panel = |(band, pair): (usize, &[image::Rgba32FImage])| {
        let image = RgbaImage::from_fn(pair[0].width(), pair[0].height(), |x, y| {
            let light =
                |c: usize| decode_srgb(pair[0][(x, y)][c]) - decode_srgb(pair[1][(x, y)][c]);
            let shown = |c: usize| (128.0 + 255.0 * BAND_BOOST * light(c)) as u8;
            Rgba([shown(0), shown(1), shown(2), 255])
        });
        Panel {
            label: format!("Band {band}: {:.2} cycles per degree", bands::centre(band).0),
            image: image.into(),
        }
    };
    let panels: Vec<_> = gaussians.windows(2).enumerate().map(panel).collect();
    Ok(sheet(&format!("Twelve half-octave bands, times {BAND_BOOST}; grey is zero"), &panels, 4))
}
