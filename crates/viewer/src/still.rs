//! A picture or a video's frame, zoomed and scrolled, in the screen's pixels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use askance::internal::{Content, Input, Run, Scale, Source};
use askance::jobs::{Control, Page};
use askance_media::video::Info;
use eframe::egui::{Vec2, vec2};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;

/// Height over width from which a picture is a page: fitted by its width alone, and scrolled.
const TALL: f32 = 1.6;

pub struct Still {
    pub name: String,
    pub path: Option<PathBuf>,
    pub video: Option<Info>,
    pub marked: Option<Scale>,
    /// Screen pixels of the zoomed picture that lie left of the stage and above it.
    pub scroll: Vec2,
    image: RgbaImage,
    resizer: Resizer,
    last: Option<(Crop, Arc<RgbaImage>)>,
    /// A point of the picture, and whether it has yet to be scrolled to.
    followed: Option<(Vec2, bool)>,
}

/// A part of the zoomed picture, all in screen pixels.
#[derive(Clone, Copy, PartialEq)]
struct Crop {
    whole: Vec2,
    corner: Vec2,
    size: Vec2,
}

impl Still {
    pub fn new(
        name: &str,
        mut image: RgbaImage,
        marked: Option<Scale>,
        background: [u8; 3],
    ) -> Self {
        askance::internal::flatten(&mut image, background);
        let (name, resizer) = (name.into(), Resizer::new());
        Self {
            name,
            path: None,
            video: None,
            marked,
            scroll: Vec2::ZERO,
            image,
            resizer,
            last: None,
            followed: None,
        }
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
        (self.image, self.last) = (image, None);
    }

    /// Scrolls to a point of the picture each time that it moves out of view.
    pub fn keep_in_view(&mut self, point: Vec2) {
        if self.followed.is_none_or(|(last, _)| last != point) {
            self.followed = Some((point, true));
        }
    }

    /// Of the pixels last made visible: their corner in the zoomed picture, and its magnification.
    pub fn placement(&self) -> ([f64; 2], [f64; 2]) {
        let (corner, whole) = self
            .last
            .as_ref()
            .map_or((Vec2::ZERO, self.size()), |(crop, _)| (crop.corner, crop.whole));
        (
            [corner.x.into(), corner.y.into()],
            [0, 1].map(|axis| f64::from(whole[axis]) / f64::from(self.size()[axis])),
        )
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.image.width() as f32, self.image.height() as f32)
    }

    /// The screen pixels per picture pixel at which it fills `stage`.
    pub fn fit(&self, stage: Vec2) -> f32 {
        let ratios = stage / self.size();
        if self.size().y > TALL * self.size().x { ratios.x } else { ratios.min_elem() }
    }

    /// Its size on the screen.
    pub fn zoomed(&self, magnification: f32) -> Vec2 {
        (self.size() * magnification).round().max(Vec2::splat(1.0))
    }

    /// The same `Arc` for as long as the pixels are the same. At a magnification of 1 they are the
    /// picture's own.
    pub fn visible(&mut self, stage: Vec2, magnification: f32) -> Result<Arc<RgbaImage>> {
        let whole = self.zoomed(magnification);
        let size = whole.min(stage);
        if let Some((point, is_new)) = &mut self.followed
            && std::mem::take(is_new)
        {
            let place = *point * magnification;
            for axis in [0, 1] {
                if !(0.0..size[axis]).contains(&(place[axis] - self.scroll[axis])) {
                    self.scroll[axis] = place[axis] - size[axis] / 2.0;
                }
            }
        }
        self.scroll = self.scroll.clamp(Vec2::ZERO, whole - size);
        let crop = Crop { whole, corner: self.scroll.round(), size };
        if let Some((_, pixels)) = self.last.as_ref().filter(|last| last.0 == crop) {
            return Ok(pixels.clone());
        }
        let pixels = Arc::new(self.resample(crop)?);
        self.last = Some((crop, pixels.clone()));
        Ok(pixels)
    }

    fn resample(&mut self, Crop { whole, corner, size }: Crop) -> Result<RgbaImage> {
        let sides = self.size();
        let span = |axis: usize| {
            let back = |at: f32| f64::from(at) * f64::from(sides[axis]) / f64::from(whole[axis]);
            let start = back(corner[axis]);
            // Rounding must not carry the far edge past the picture's.
            (start, back(size[axis]).min(f64::from(sides[axis]) - start))
        };
        let ((left, width), (top, height)) = (span(0), span(1));
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
            .use_alpha(false)
            .crop(left, top, width, height);
        let mut pixels = RgbaImage::new(size.x as u32, size.y as u32);
        let from =
            ImageRef::new(self.image.width(), self.image.height(), &self.image, PixelType::U8x4)?;
        let mut to =
            Image::from_slice_u8(size.x as u32, size.y as u32, &mut pixels, PixelType::U8x4)?;
        self.resizer.resize(&from, &mut to, &options)?;
        Ok(pixels)
    }
}
