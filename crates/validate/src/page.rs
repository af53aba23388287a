//! A page of text, boxes and rules whose geometry is known.

use askance_model::units::Rect;

use crate::letters::{Ink, Typeface};

pub const SIZE: [usize; 2] = [1440, 900];
const WORDS: &str = "we see very little of a page at once and the rest is a texture of lines and boxes that only seems to be there in full ";

/// Text set in and round the boxes, as near to their edges as pages set it.
pub struct Page {
    pub text: Ink,
    /// Filled boxes, and rules one pixel thick.
    pub shapes: Vec<Rect>,
    /// A part with nothing in it or near it.
    pub blank: Rect,
}

impl Page {
    pub fn new() -> Self {
        let rect = |left, top, width, height| Rect {
            left,
            top,
            right: left + width,
            bottom: top + height,
        };
        let (mut text, mut shapes) =
            (Ink::new(SIZE[0], SIZE[1]), vec![rect(40, 70, 1360, 1), rect(1001, 100, 1, 470)]);
        write(&mut text, rect(40, 35, 1360, 24));
        write(&mut text, rect(40, 90, 945, 200));
        for card in [
            rect(43, 320, 290, 250),
            rect(361, 320, 290, 250),
            rect(679, 320, 290, 250),
            rect(1030, 100, 370, 230),
        ] {
            shapes.push(card);
            write(
                &mut text,
                rect(
                    card.left + 16,
                    card.top + 14,
                    card.size().width - 32,
                    card.size().height - 28,
                ),
            );
        }
        for top in [380, 429, 478, 527] {
            shapes.push(rect(1030, top + 36, 370, 1));
            write(&mut text, rect(1030, top, 370, 24));
        }
        Self { text, shapes, blank: rect(0, 760, SIZE[0], 140) }
    }

    /// Grey text on a ground that may slope from left to right, with boxes a little darker or lighter.
    pub fn grey(&self, ground: [f32; 2], boxes: f32, ink: f32) -> Vec<u8> {
        self.paint(|x, in_shape, cover| {
            let ground = ground[0] + (ground[1] - ground[0]) * x as f32 / SIZE[0] as f32;
            let behind = if in_shape { boxes } else { ground };
            [behind + (ink - behind) * cover; 3]
        })
    }

    /// RGB from each pixel's column, whether it is in a shape, and how much text covers it.
    pub fn paint(&self, colour: impl Fn(usize, bool, f32) -> [f32; 3]) -> Vec<u8> {
        let pixel = |(index, &cover): (usize, &f32)| {
            let (x, y) = (index % SIZE[0], index / SIZE[0]);
            let inside = |shape: &Rect| {
                (shape.left..shape.right).contains(&x) && (shape.top..shape.bottom).contains(&y)
            };
            colour(x, self.shapes.iter().any(inside), cover).map(|value| value.round() as u8)
        };
        self.text.cover.iter().enumerate().flat_map(pixel).collect()
    }

    /// In pixels, to the nearest edge of any shape.
    pub fn distance_to_edge(&self, x: f64, y: f64) -> f64 {
        let distance = |shape: &Rect| {
            let beyond_x = (shape.left as f64 - x).max(x - shape.right as f64);
            let beyond_y = (shape.top as f64 - y).max(y - shape.bottom as f64);
            if beyond_x.min(beyond_y) > 0.0 {
                beyond_x.hypot(beyond_y)
            } else {
                beyond_x.max(beyond_y).abs()
            }
        };
        self.shapes.iter().map(distance).fold(f64::MAX, f64::min)
    }
}

/// Fills `area` with 16 px text on lines 24 px apart.
pub fn write(ink: &mut Ink, area: Rect) {
    let typeface = Typeface::sans();
    let size = typeface.size_at(16.0);
    let mut letters = WORDS.chars().cycle().skip(area.left + area.top);
    for top in (area.top..=area.bottom - 24).step_by(24) {
        let mut x = area.left as f32;
        while let Some(letter) = letters.next().filter(|_| x + size < area.right as f32) {
            let advance = typeface.advance(letter, size);
            typeface.draw(ink, letter, size, [x + advance / 2.0, top as f32 + 12.0]);
            x += advance;
        }
    }
}
