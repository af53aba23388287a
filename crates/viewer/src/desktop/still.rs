//! A picture or a video's frame, zoomed and scrolled, in the screen's pixels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use askance::internal::{Content, Input, Run, Scale, Source};
use askance::jobs::{Control, Page};
use askance_media::video::Info;
use fast_image_resize::Resizer;
use image::RgbaImage;

use crate::pane::{Crop, Pane, Placement, UNMOVED};

pub struct Still {
    pub name: String,
    pub path: Option<PathBuf>,
    pub video: Option<Info>,
    pub marked: Option<Scale>,
    pub pane: Pane,
    pub pixels: Pixels,
}

pub struct Pixels {
    image: RgbaImage,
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
        askance::internal::flatten(&mut image, background);
        let pane = Pane::new(image.dimensions().into());
        let pixels = Pixels { image, resizer: Resizer::new(), last: None };
        Self { name: name.into(), path: None, video: None, marked, pane, pixels }
    }

    /// A picture, or a video's first frame, with what in the file could not be honoured.
    pub fn load(path: &Path, background: [u8; 3]) -> Result<(Self, Vec<String>)> {
        let (still, report) = Run::of(&Control::default(), |run| {
            let Source { content, marked, .. } =
                Input::new(path)?.open(&Page::default(), Default::default(), run)?;
            let video = if let Content::Video(info) = &content { Some(info.clone()) } else { None };
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let still =
                Self::new(&name, content.into_picture(0.0)?.into_rgba8(), marked, background);
            Ok(Self { path: Some(path.to_owned()), video, ..still })
        })?;
        Ok((still, report.warnings))
    }

    /// With an opaque frame of the same size.
    pub fn replace(&mut self, image: RgbaImage) {
        (self.pixels.image, self.pixels.last) = (image, None);
    }

    /// Of the pixels last made visible.
    pub fn placement(&self) -> Placement {
        self.pixels.last.as_ref().map_or(UNMOVED, |(crop, _)| self.pane.placement(*crop))
    }
}

impl Pixels {
    /// The same `Arc` for as long as the pixels are the same.
    pub fn within(&mut self, crop: Crop) -> Result<Arc<RgbaImage>> {
        if let Some((_, pixels)) = self.last.as_ref().filter(|last| last.0 == crop) {
            return Ok(pixels.clone());
        }
        let pixels = Arc::new(crop.of(&self.image, &mut self.resizer)?);
        self.last = Some((crop, pixels.clone()));
        Ok(pixels)
    }
}
