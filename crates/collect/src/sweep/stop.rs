//! What the scripts say of one stop, and what its pictures add to that.

use askance_model::wcag::luminance;
use askance_scene::Bounds;
use askance_scene::inventory::{Paint, Styling, TextStyle};
use serde::Deserialize;

use super::colours::{NamedColour, Pictures, TextBox};
use crate::view::{Named, View};

/// What `gather` returns. Its boxes are in its document's CSS pixels, until they are placed in the picture.
#[derive(Deserialize)]
pub struct Stop {
    pub things: Vec<Thing>,
    pub unmeasured: Vec<Missed>,
    /// Where the screen's top left corner is in the document.
    pub corner: [f64; 2],
}

/// What `leaveStop` returns.
#[derive(Deserialize)]
pub struct Left {
    /// The indices of the things that moved between the pictures. They will be measured again.
    pub moved: Vec<usize>,
    pub unmeasured: Vec<Missed>,
}

/// What `endSweep` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ended {
    pub exempt: usize,
    pub is_cut: bool,
    pub unmeasured: Vec<Missed>,
    pub corner: [f64; 2],
}

/// An item that could not be measured.
#[derive(Deserialize)]
pub struct Missed {
    pub identity: Named,
    /// As `Item` has it in `items.js`.
    pub kind: String,
    pub bounds: Bounds,
    pub why: String,
}

/// The part of an item that is in view.
#[derive(Deserialize)]
pub struct Thing {
    /// The item's, within its document.
    pub number: usize,
    pub identity: Named,
    /// One for each word, or else one.
    pub boxes: Vec<Bounds>,
    /// The part of the screen in which it is not cut off.
    view: Bounds,
    pub about: About,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum About {
    Text(Box<Text>),
    Icon {
        colours: Vec<NamedColour>,
        styling: Option<Styling>,
        opacity: f32,
    },
    /// A list or a box to tick `is_drawn_inside`, and so is shown by more than its edge.
    Field {
        is_drawn_inside: bool,
        wrappers: Vec<Bounds>,
        styling: Styling,
        opacity: f32,
    },
    Swatch {
        colour: [u8; 3],
        set: String,
        label: String,
        is_key: bool,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Text {
    pub style: TextStyle,
    /// One for each box. There are none if the boxes of its letters are not known.
    pub words: Vec<String>,
    /// The top and bottom of its capitals, as shares of a word's box, if its words are level.
    rows: Option<[f64; 2]>,
    /// Whether it is hidden from screen readers.
    pub is_silent: bool,
    pub link: Option<LinkInText>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LinkInText {
    pub link: Named,
    pub has_cue: bool,
    pub around: [u8; 3],
    pub around_alpha: f32,
}

/// What was found in one of a thing's boxes. It has no paints if nothing of the thing shows there.
#[derive(Default)]
pub struct Found {
    pub bounds: Bounds,
    pub paints: Vec<Paint>,
}

/// One for each of a thing's boxes.
pub type Measured = Vec<Found>;

impl Stop {
    /// Maps its boxes into the picture, and its sizes to the page's CSS pixels.
    pub fn place(&mut self, view: &View) {
        for thing in &mut self.things {
            thing.view = view.on_screen(thing.view).common(view.window);
            thing.boxes.iter_mut().for_each(|it| *it = view.on_screen(*it));
            match &mut thing.about {
                About::Field { wrappers, .. } => {
                    wrappers.iter_mut().for_each(|it| *it = view.on_screen(*it))
                }
                About::Text(text) => {
                    let TextStyle { font_size, letter_height, magnified, .. } = &mut text.style;
                    [font_size, letter_height, magnified]
                        .into_iter()
                        .for_each(|it| *it *= view.magnified());
                    text.rows = text.rows.filter(|_| view.is_level());
                }
                _ => {}
            }
        }
    }

    /// The boxes of all the words that lie in an area, which are no part of whatever else is sought there.
    fn words_in(&self, area: Bounds) -> Vec<Bounds> {
        let has_words =
            |it: &&Thing| matches!(&it.about, About::Text(text) if !text.words.is_empty());
        let words = self.things.iter().filter(has_words).flat_map(|it| &it.boxes);
        words.map(|word| word.grown(2.0)).filter(|word| word.common(area).area() > 0.0).collect()
    }

    fn text_box<'a>(&self, thing: &Thing, text: &'a Text, bounds: Bounds) -> TextBox<'a> {
        let (top, height) = (bounds.start[1], bounds.sides()[1]);
        let band = text.rows.map_or(bounds, |[from, to]| Bounds {
            start: [bounds.start[0], top + from * height],
            end: [bounds.end[0], (top + to * height).max(top + from * height + 1.0)],
        });
        let others = if text.words.is_empty() { self.words_in(bounds) } else { Vec::new() };
        TextBox {
            bounds: band.common(thing.view),
            is_tight: text.rows.is_some(),
            style: &text.style,
            others,
        }
    }

    pub fn measure(&self, pictures: Pictures) -> Vec<Measured> {
        let found = |thing: &Thing, bounds: Bounds| {
            let paint = match &thing.about {
                About::Text(text) => {
                    let found = pictures.text(&self.text_box(thing, text, bounds));
                    return if text.words.is_empty() { found } else { Found { bounds, ..found } };
                }
                About::Icon { colours, .. } => {
                    pictures.icon(bounds, colours, &self.words_in(bounds))
                }
                About::Field { is_drawn_inside, wrappers, .. } => {
                    pictures.field(bounds, wrappers, *is_drawn_inside)
                }
                About::Swatch { colour, .. } => {
                    Some(Paint { foreground: *colour, background: pictures.background(bounds) })
                }
            };
            Found { bounds, paints: paint.into_iter().collect() }
        };
        self.things
            .iter()
            .map(|thing| thing.boxes.iter().map(|&it| found(thing, it)).collect())
            .collect()
    }

    /// The index of each text that made no difference somewhere, with a CSS colour that would show there.
    pub fn doubtful(
        &self,
        measured: &[Measured],
        pictures: Pictures,
    ) -> Vec<(usize, &'static str)> {
        let all = self.things.iter().zip(measured).enumerate();
        let colour = |(index, (thing, measured)): (usize, (&Thing, &Measured))| {
            let (&bounds, _) =
                thing.boxes.iter().zip(measured).find(|it| it.1.paints.is_empty())?;
            let is_light = luminance(pictures.background(bounds)) > 0.2;
            matches!(thing.about, About::Text(_))
                .then_some((index, if is_light { "#000" } else { "#fff" }))
        };
        all.filter_map(colour).collect()
    }

    /// Text that shows in another colour, and not in its own, has the colour of its background.
    pub fn find_invisible(&self, measured: &mut [Measured], stark: Pictures) {
        for (thing, measured) in self.things.iter().zip(measured) {
            let About::Text(text) = &thing.about else { continue };
            let style = TextStyle { colour: None, ..text.style.clone() };
            for (&bounds, own) in
                thing.boxes.iter().zip(measured).filter(|it| it.1.paints.is_empty())
            {
                let found =
                    stark.text(&TextBox { style: &style, ..self.text_box(thing, text, bounds) });
                own.paints.extend(found.paints.iter().map(|paint| paint.faded(0.0)));
                own.bounds = if text.words.is_empty() { found.bounds } else { bounds };
            }
        }
    }
}

/// As `leaveStop` takes them.
pub fn unseen(measured: &[Measured]) -> Vec<(usize, usize, bool)> {
    let of_thing = |(index, all): (usize, &Measured)| {
        let is_blank = |found: &Found| found.paints.is_empty();
        Some((index, all.iter().position(is_blank)?, all.iter().all(is_blank)))
    };
    measured.iter().enumerate().filter_map(of_thing).collect()
}
