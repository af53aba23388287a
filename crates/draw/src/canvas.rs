//! Antialiased drawing on an RGBA picture with 8 or 16 bits a sample.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use image::{DynamicImage, Rgba, RgbaImage};

pub type Colour = [u8; 3];
pub type Point = [f32; 2];

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font parses")
});

/// Which part of a line of text lies at the given point. Its middle is at the point's height.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
}

/// Anything that falls outside the picture is left out.
pub struct Canvas {
    pub image: DynamicImage,
}

impl Canvas {
    pub fn new(width: u32, height: u32, [red, green, blue]: Colour) -> Self {
        Self { image: RgbaImage::from_pixel(width, height, Rgba([red, green, blue, 255])).into() }
    }

    pub fn blend(&mut self, x: i64, y: i64, colour: Colour, opacity: f32) {
        let (Ok(x), Ok(y), opacity) = (x.try_into(), y.try_into(), opacity.clamp(0.0, 1.0)) else {
            return;
        };
        let mixed = |old: f32, new: f32| old + (new - old) * opacity + 0.5;
        for (channel, new) in colour.into_iter().map(f32::from).enumerate() {
            if let Some(pixel) =
                self.image.as_mut_rgba8().and_then(|image| image.get_pixel_mut_checked(x, y))
            {
                pixel[channel] = mixed(pixel[channel].into(), new) as u8;
            } else if let Some(pixel) =
                self.image.as_mut_rgba16().and_then(|image| image.get_pixel_mut_checked(x, y))
            {
                pixel[channel] = mixed(pixel[channel].into(), new * 257.0) as u16;
            }
        }
    }

    /// The whole pixels from `from` to `to`, grown by `margin` and cut to the picture.
    fn pixels(
        &self,
        from: Point,
        to: Point,
        margin: f32,
    ) -> impl Iterator<Item = (i64, i64)> + use<> {
        let span = |axis: usize, side: u32| {
            let (least, most) =
                (from[axis].min(to[axis]) - margin, from[axis].max(to[axis]) + margin);
            (least.floor() as i64).max(0)..(most.ceil() as i64).min(side.into())
        };
        let (columns, rows) = (span(0, self.image.width()), span(1, self.image.height()));
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    pub fn rect(&mut self, from: Point, to: Point, colour: Colour, opacity: f32) {
        for (x, y) in self.pixels(from, to, 0.0) {
            self.blend(x, y, colour, opacity);
        }
    }

    /// With round ends, so a line of no length is a disc.
    pub fn line(&mut self, from: Point, to: Point, width: f32, colour: Colour) {
        let along = [to[0] - from[0], to[1] - from[1]];
        let square = (along[0] * along[0] + along[1] * along[1]).max(1e-6);
        for (x, y) in self.pixels(from, to, width / 2.0 + 1.0) {
            let offset = [x as f32 + 0.5 - from[0], y as f32 + 0.5 - from[1]];
            let share = ((offset[0] * along[0] + offset[1] * along[1]) / square).clamp(0.0, 1.0);
            let distance = (offset[0] - share * along[0]).hypot(offset[1] - share * along[1]);
            if distance < width / 2.0 + 0.5 {
                self.blend(x, y, colour, width / 2.0 + 0.5 - distance);
            }
        }
    }

    pub fn text(&mut self, text: &str, at: Point, size: f32, align: Align, colour: Colour) {
        let font = FONT.as_scaled(size);
        let mut x = match align {
            Align::Left => at[0],
            Align::Centre => at[0] - text_width(text, size) / 2.0,
            Align::Right => at[0] - text_width(text, size),
        };
        let baseline = (at[1] + (font.ascent() + font.descent()) / 2.0).round();
        for id in text.chars().map(|character| font.glyph_id(character)) {
            if let Some(outline) =
                font.outline_glyph(id.with_scale_and_position(size, point(x, baseline)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    self.blend(
                        corner.x as i64 + i64::from(x),
                        corner.y as i64 + i64::from(y),
                        colour,
                        coverage,
                    );
                });
            }
            x += font.h_advance(id);
        }
    }
}
