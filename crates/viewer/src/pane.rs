//! A picture's zoom and scroll, and the part of it that they bring on to the stage.

use anyhow::Result;
use eframe::egui::{Vec2, vec2};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;

/// Height over width from which a picture is a page: fitted by its width alone, and scrolled.
const TALL: f32 = 1.6;

/// Where the stage's pixels lie in the source's: the first one's place once magnified, and the magnification.
pub type Placement = ([f64; 2], [f64; 2]);

/// Of pixels that are the source's own.
pub const UNMOVED: Placement = ([0.0; 2], [1.0; 2]);

pub struct Pane {
    /// In the picture's pixels.
    pub size: Vec2,
    /// Screen pixels of the zoomed picture that lie left of the stage and above it.
    pub scroll: Vec2,
    /// A point of the picture, and whether it has yet to be scrolled to.
    followed: Option<(Vec2, bool)>,
}

/// A part of the zoomed picture, all in screen pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Crop {
    whole: [f32; 2],
    corner: [f32; 2],
    pub size: [u32; 2],
}

impl Pane {
    pub fn new([width, height]: [u32; 2]) -> Self {
        Self { size: vec2(width as f32, height as f32), scroll: Vec2::ZERO, followed: None }
    }

    /// Scrolls to a point of the picture each time that it moves out of view.
    pub fn keep_in_view(&mut self, point: Vec2) {
        if self.followed.is_none_or(|(last, _)| last != point) {
            self.followed = Some((point, true));
        }
    }

    pub fn placement(&self, Crop { whole, corner, .. }: Crop) -> Placement {
        (
            corner.map(f64::from),
            [0, 1].map(|axis| f64::from(whole[axis]) / f64::from(self.size[axis])),
        )
    }

    /// The screen pixels per picture pixel at which it fills `stage`.
    pub fn fit(&self, stage: Vec2) -> f32 {
        let ratios = stage / self.size;
        if self.size.y > TALL * self.size.x { ratios.x } else { ratios.min_elem() }
    }

    /// Its size on the screen.
    pub fn zoomed(&self, magnification: f32) -> Vec2 {
        (self.size * magnification).round().max(Vec2::splat(1.0))
    }

    pub fn crop(&mut self, stage: Vec2, magnification: f32) -> Crop {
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
        Crop {
            whole: whole.into(),
            corner: self.scroll.round().into(),
            size: [size.x as u32, size.y as u32],
        }
    }
}

impl Crop {
    /// At a magnification of 1 the pixels are the picture's own.
    pub fn of(self, image: &RgbaImage, resizer: &mut Resizer) -> Result<RgbaImage> {
        let Self { whole, corner, size } = self;
        let sides = [image.width(), image.height()];
        let span = |axis: usize| {
            let back = |at: f32| f64::from(at) * f64::from(sides[axis]) / f64::from(whole[axis]);
            let start = back(corner[axis]);
            // Rounding must not carry the far edge past the picture's.
            (start, back(size[axis] as f32).min(f64::from(sides[axis]) - start))
        };
        let ((left, width), (top, height)) = (span(0), span(1));
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
            .use_alpha(false)
            .crop(left, top, width, height);
        let mut pixels = RgbaImage::new(size[0], size[1]);
        let from = ImageRef::new(image.width(), image.height(), image, PixelType::U8x4)?;
        let mut to = Image::from_slice_u8(size[0], size[1], &mut pixels, PixelType::U8x4)?;
        resizer.resize(&from, &mut to, &options)?;
        Ok(pixels)
    }
}
