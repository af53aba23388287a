//! What a page shows when it is used: each stop of the Tab key, and what follows each step.
//! An [`Identity`]'s box is in the whole page. All other places are on the screen, in the picture's pixels.

use serde::{Deserialize, Serialize};

use crate::Bounds;
use crate::inventory::Identity;

/// One part of the screen, without something and with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// Its top left corner.
    pub corner: [usize; 2],
    /// Its width and height.
    pub size: [usize; 2],
    /// Opaque sRGB as RGBA, in rows from the top.
    pub without: Vec<u8>,
    /// Likewise.
    pub with: Vec<u8>,
}

/// An element that Tab gives the focus to.
#[derive(Clone, Debug, PartialEq)]
pub struct TabStop {
    /// Its element.
    pub identity: Identity,
    /// The point that someone who looks at it fixates.
    pub centre: [f64; 2],
    /// That of the stop before, as the screen was then. None if the walk began here, or the stop before was not on the screen.
    pub from: Option<[f64; 2]>,
    /// Whether anything was scrolled to show it.
    pub has_scrolled: bool,
    /// All that its focus changes. None if no pixel does.
    pub indicator: Option<Patch>,
    /// What keeps the element itself from being seen.
    pub obstacle: Option<Obstacle>,
    /// Whether the pixels round it change by themselves, which may hide its indicator.
    pub is_among_movement: bool,
    /// The mean colour round it, in sRGB.
    pub backdrop: [u8; 3],
    /// What its styles say.
    pub style: FocusStyle,
}

/// What a page's styles say of an element that has the focus.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FocusStyle {
    /// Whether it has the browser's own ring, in the browser's colour.
    pub has_browsers_ring: bool,
    /// Whether it shows a caret.
    pub takes_text: bool,
    /// Whether a ring outside its box would be cut off on two sides or more.
    pub is_hemmed_in: bool,
    /// Whether its only sign is a label, as with a box to tick that the page draws.
    pub is_shown_by_label: bool,
    /// The selector of the host of its shadow tree, if it is in one.
    pub host: Option<String>,
    /// The declarations that the focus changes. They are the same for elements of one style.
    pub changes: String,
}

/// Why an element is not seen.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Obstacle {
    /// It lies outside the window, or outside what shows of its pane.
    OffScreen,
    /// It is transparent, or has no size.
    Invisible,
    /// A script takes the focus from it at once.
    GivesUpFocus,
    /// Something lies over all of it.
    Covered {
        /// That thing's selector.
        by: String,
        /// Whether that thing is fixed or sticky.
        is_pinned: bool,
        /// If it is a bar: the side of the window that it lies along, `top` or `bottom`, and how many CSS pixels it takes from it.
        bar: Option<(String, f64)>,
    },
}

/// A step in which something was used, and what followed.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// The step's place among all the steps, from 1.
    pub number: usize,
    /// What was done, such as `clicking` or `pressing Enter on`.
    pub verb: String,
    /// What was used. Its screen is the one just before the step.
    pub used: Identity,
    /// The point on it that is looked at. None if a key was pressed and nothing on the screen had the focus.
    pub gaze: Option<[f64; 2]>,
    /// Whether the step scrolled anything.
    pub has_scrolled: bool,
    /// What came of it.
    pub response: Response,
    /// In the order in which they appeared.
    pub messages: Vec<Message>,
    /// The index of the screen at the end.
    pub last_screen: usize,
}

/// What a page did after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Response {
    /// It went to another page or view.
    NewPage,
    /// It opened a menu, a dialog or a panel, or began a download.
    Opened,
    /// It showed a message, or changed in another way.
    Changed,
    /// A spinner or words of progress came and went, and left nothing behind.
    OnlyProgress,
    /// Nothing changed that would not have anyway.
    Nothing,
    /// It was still busy or changing when the time was up.
    Restless,
    /// It showed no message, and there is no picture from just before the step to compare it with.
    Unknown,
}

/// Something that appeared after a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// Its element. Its screen is the first on which it was at rest.
    pub identity: Identity,
    /// What its markup says that it is.
    pub kind: MessageKind,
    /// How many words it has.
    pub words: usize,
    /// Its box, which may lie outside the screen.
    pub place: Bounds,
    /// What keeps it from being seen.
    pub obstacle: Option<Obstacle>,
    /// The message itself, and then any change in its field. There are none if it went before a picture could be taken.
    pub patches: Option<Vec<Patch>>,
    /// For how many seconds it was shown, if it went while it was watched.
    pub gone_after_s: Option<f64>,
    /// Whether it changes words that were there before, as a count does.
    pub is_rewritten: bool,
    /// Whether the step moved the focus to it, or to its field.
    pub has_focus: bool,
}

/// The kinds of message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MessageKind {
    /// An alert, a toast, or the content of a live region.
    Notice,
    /// It belongs to one field, as that field's error does.
    Field,
    /// Any other new text.
    Text,
    /// A change with no words, if that is all that a step does.
    Picture,
}
