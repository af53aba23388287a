//! A picture or a video's frame, zoomed and scrolled, in the screen's pixels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use askance::files::video::Info;
use askance::files::{FirstPicture, Input, Scale};
use askance::jobs::{Control, Device, Page};
use fast_image_resize::Resizer;
use image::RgbaImage;

use crate::pane::{Crop, Pane};

/// Where a pasted picture's scale comes from.
pub const OF_THIS_SCREEN: &str = "this screen's";

pub struct Still {
    pub name: String,
    pub path: Option<PathBuf>,
    pub video: Option<Info>,
    pub marked: Option<Scale>,
    pub pane: Pane,
    pub pixels: Pixels,
}

pub struct Pixels {
    pub whole: Arc<RgbaImage>,
    resizer: Resizer,
    last: Option<(Crop, Arc<RgbaImage>)>,
}

impl Still {
    pub fn new(
        name: &str,
        mut image: RgbaImage,
        marked: Option<Scale>,
        background: [u8; 3],
    ) -> Self {
        askance::figures::flatten(&mut image, background);
        let pane = Pane::new(image.dimensions().into());
        let pixels = Pixels { whole: image.into(), resizer: Resizer::new(), last: None };
        Self { name: name.into(), path: None, video: None, marked, pane, pixels }
    }

    /// A picture, or a video's first frame, with what in the file could not be honoured.
    pub fn load(path: &Path, background: [u8; 3]) -> Result<(Self, Vec<String>)> {
        let FirstPicture { image, marked, video, warnings, .. } = Input::new(path)?.first_picture(
            &Page::default(),
            Default::default(),
            &Control::default(),
        )?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let still = Self::new(&name, image.into_rgba8(), marked, background);
        Ok((Self { path: Some(path.to_owned()), video, ..still }, warnings))
    }

    /// With an opaque frame of the same size.
    pub fn replace(&mut self, image: RgbaImage) {
        (self.pixels.whole, self.pixels.last) = (image.into(), None);
    }

    /// A screenshot that was pasted, but is of a handheld device, is not of this screen.
    pub fn scale_on(&self, device: Option<Device>) -> Option<Scale> {
        let is_handheld = matches!(device, Some(Device::Phone | Device::Tablet));
        self.marked.filter(|scale| !is_handheld || scale.source != OF_THIS_SCREEN)
    }
}

impl Pixels {
    /// The same `Arc` for as long as the pixels are the same.
    pub fn within(&mut self, crop: Crop) -> Result<Arc<RgbaImage>> {
        if let Some((_, pixels)) = self.last.as_ref().filter(|last| last.0 == crop) {
            return Ok(pixels.clone());
        }
        let pixels = Arc::new(crop.of(&self.whole, &mut self.resizer)?);
        self.last = Some((crop, pixels.clone()));
        Ok(pixels)
    }
}
