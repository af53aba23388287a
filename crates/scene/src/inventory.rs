//! All that is on a whole page or a picture, each thing as it is painted when it is scrolled to. Colours are sRGB.

use crate::Bounds;
pub use crate::estimate::Estimate;
use crate::interaction::{Action, Obstacle, TabStop};

/// What an audit judges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    /// The picture's pixels to each CSS pixel.
    pub scale: f64,
    /// Where each screen that was measured lies in the whole page.
    pub screens: Vec<Bounds>,
    /// The index of the first of them that shows the page after all its steps.
    pub first_screen: usize,
    /// The text, element by element.
    pub passages: Vec<Passage>,
    /// The controls that have no words, and the fields.
    pub controls: Vec<Control>,
    /// The links that lie in running text.
    pub links: Vec<Link>,
    /// The small plain shapes, such as status dots and a legend's keys.
    pub swatches: Vec<Swatch>,
    /// In the order in which Tab reaches them.
    pub tab_stops: Vec<TabStop>,
    /// The steps that were watched.
    pub actions: Vec<Action>,
    /// What is there, but could not be measured.
    pub unmeasured: Vec<Unmeasured>,
    /// How many things are disabled, hidden on purpose, or kept for screen readers.
    pub exempt: usize,
    /// For each selector of the parts that were asked about, how many elements it matches.
    pub part_counts: Vec<usize>,
    /// Whether one of the page's own style sheets did not load.
    pub lacks_styles: bool,
}

/// Which element something is, and where.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    /// A CSS selector that finds it alone in its document. In a picture it is a box, such as `24,16,90x34`.
    pub selector: String,
    /// The selector of the frame that holds it, if one does.
    pub frame: Option<String>,
    /// The start of its words, or else its label. A field is named by its label, never by its value.
    pub text: String,
    /// Its box in the whole page, in the picture's pixels.
    pub bounds: Bounds,
    /// The index of the first screen that shows it.
    pub screen: usize,
    /// What is known of it whatever the layout.
    pub traits: Traits,
}

/// What does not change when an element is moved or restyled. A picture's elements have none.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
pub struct Traits {
    /// Its tag's name.
    pub tag: String,
    /// Its test id, its id or its field's name, unless those look generated.
    pub id: String,
    /// The indices of the parts that were asked about, and that it is or lies in.
    pub parts: Vec<usize>,
}

/// A colour, and the colour that lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Paint {
    /// As it is on the screen, after any opacity, filter or veil.
    pub foreground: [u8; 3],
    /// Likewise.
    pub background: [u8; 3],
}

/// One element's own text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// Its element.
    pub identity: Identity,
    /// How it is styled.
    pub style: TextStyle,
    /// There is at least one.
    pub words: Vec<Word>,
}

/// What a page's styles say of some text. Sizes are in CSS pixels.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextStyle {
    /// The pseudo-element that styles it, such as `::placeholder`. It is empty for most text.
    pub pseudo: String,
    /// The font's size as drawn, after any transform.
    pub font_size: f64,
    /// How many times larger it is drawn than its `font-size` says.
    pub magnified: f64,
    /// The height of its small letters as drawn, or of a character if it is in ideographs.
    pub letter_height: f64,
    /// Whether it is in Chinese, Japanese or Korean.
    pub is_ideographs: bool,
    /// Whether its weight is 700 or more.
    pub is_bold: bool,
    /// Whether it is in an SVG picture, and so has a `fill` in place of a `color`.
    pub is_svg: bool,
    /// Its colour, without the alpha. None if it is filled with a gradient or a picture.
    pub colour: Option<[u8; 3]>,
    /// The alpha of that colour, from 0 to 1.
    pub alpha: f32,
    /// The colour of a stroke round its letters.
    pub outline: Option<[u8; 3]>,
    /// The product of its own opacity and of all those above it.
    pub opacity: f32,
    /// The selector of the element with the lowest of those, unless all are 1.
    pub faded_by: Option<String>,
    /// Whether its own element has a background, which a backing must then lie over.
    pub has_background: bool,
    /// Whether it has a shadow, which lies over any backing.
    pub has_shadow: bool,
    /// Whether it is in a control that is styled as disabled, though its markup does not say so.
    pub looks_disabled: bool,
    /// In a picture, where no style is known: how far the truth may be from all this, and from the words' paints.
    #[serde(skip)]
    pub estimate: Option<Estimate>,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            pseudo: String::new(),
            font_size: 0.0,
            magnified: 1.0,
            letter_height: 0.0,
            is_ideographs: false,
            is_bold: false,
            is_svg: false,
            colour: None,
            alpha: 1.0,
            outline: None,
            opacity: 1.0,
            faded_by: None,
            has_background: false,
            has_shadow: false,
            looks_disabled: false,
            estimate: None,
        }
    }
}

/// One word, or all of a field's text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// It is empty for what is typed into a field.
    pub text: String,
    /// Its box in the whole page.
    pub bounds: Bounds,
    /// The index of the screen on which it was measured.
    pub screen: usize,
    /// One for each stretch of about a letter's width, and at least one. Each foreground is as it would be
    /// painted if the text's colour had no [`alpha`](TextStyle::alpha).
    pub paints: Vec<Paint>,
}

/// A control that is known by something other than words.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// Its element.
    pub identity: Identity,
    /// What shows where it is.
    pub sign: Sign,
    /// The two colours of that which have the most contrast.
    pub paint: Paint,
    /// The opacity that its styles give that, from 0 to 1.
    pub opacity: f32,
    /// Where that gets its colour. None if it is a picture.
    pub styling: Option<Styling>,
}

/// Where a colour is set.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Styling {
    /// The CSS property.
    pub property: String,
    /// The selector of what has that property, unless it is the control itself.
    pub part: Option<String>,
}

/// What shows where a control is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// An icon, or a lone letter that serves as one.
    Icon,
    /// A field's border or fill.
    Edge,
}

/// A link that has other text on its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Its element.
    pub identity: Identity,
    /// Whether anything but its colour sets it apart, such as an underline or a weight.
    pub has_cue: bool,
    /// Its own colours.
    pub paint: Paint,
    /// The colour of the text round it.
    pub around: [u8; 3],
}

/// A small shape in one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// Its element. The text is that of its row or its label.
    pub identity: Identity,
    /// Its fill.
    pub colour: [u8; 3],
    /// Swatches of one shape, in like places of one document, have the same set.
    pub set: [usize; 2],
    /// Whether it is a key to a chart, whose label says nothing of where its colour is used.
    pub is_key: bool,
}

/// Something that could not be measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmeasured {
    /// Its element.
    pub identity: Identity,
    /// What could not be measured of it.
    pub aspects: Vec<Aspect>,
    /// A clause such as "it is covered by `#banner`".
    pub why: String,
}

/// The things that are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The colours of text.
    TextColour,
    /// The size of text.
    TextSize,
    /// Icons, and the edges of fields.
    Controls,
    /// Links and swatches.
    Cues,
    /// What shows the focus.
    Focus,
    /// What follows a step.
    Feedback,
}

impl Paint {
    /// The same, with the foreground at an `opacity` from 0 to 1.
    pub fn faded(self, opacity: f32) -> Self {
        Self { foreground: mixed(self.background, self.foreground, opacity), ..self }
    }

    /// WCAG 2's contrast ratio, from 1 to 21.
    pub fn ratio(self) -> f32 {
        askance_model::wcag::contrast_ratio([self.foreground, self.background])
    }
}

/// The colour that is a `share` of the way from one to another, as a browser mixes them.
pub fn mixed(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    let part = |at: usize| f32::from(from[at]) + share * (f32::from(to[at]) - f32::from(from[at]));
    [0, 1, 2].map(|at| part(at).round() as u8)
}

impl Inventory {
    /// Every text that the page chose, any of which may repeat a secret. Single words are not among them, so
    /// show one only if its passage's text has it.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let (mut identities, mut texts) = (Vec::new(), Vec::new());
        for Passage { identity, style, .. } in &mut self.passages {
            identities.push(identity);
            texts.extend(&mut style.faded_by);
        }
        for Unmeasured { identity, why, .. } in &mut self.unmeasured {
            identities.push(identity);
            texts.push(why);
        }
        let mut obstacles = Vec::new();
        for TabStop { identity, obstacle, style, .. } in &mut self.tab_stops {
            texts.extend(&mut style.host);
            identities.push(identity);
            obstacles.extend(obstacle);
        }
        for Action { used, messages, .. } in &mut self.actions {
            identities.push(used);
            for message in messages {
                identities.push(&mut message.identity);
                obstacles.extend(&mut message.obstacle);
            }
        }
        for obstacle in obstacles {
            if let Obstacle::Covered { by, .. } = obstacle {
                texts.push(by);
            }
        }
        identities.extend(self.controls.iter_mut().map(|it| &mut it.identity));
        identities.extend(self.links.iter_mut().map(|it| &mut it.identity));
        identities.extend(self.swatches.iter_mut().map(|it| &mut it.identity));
        for Identity { selector, frame, text, traits, .. } in identities {
            texts.extend([selector, text, &mut traits.id].into_iter().chain(frame));
        }
        texts
    }
}
