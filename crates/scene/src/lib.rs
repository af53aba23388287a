//! One screen as the judge gets it: its pixels, how it is viewed, and what is known to be on it.
//! A scene holds measurements, and judges nothing. Lengths are in its own pixels.

#![deny(missing_docs)]

mod bounds;
mod contents;
mod element;
mod estimate;
pub mod interaction;
pub mod inventory;
mod text;

use askance_model::frame::Depth;
use askance_model::settings::Viewing;
use askance_model::units::Size;

pub use self::bounds::Bounds;
pub use self::contents::Contents;
pub use self::element::{Element, Role, SCREEN_OVERLAP, State};
pub use self::text::{Font, PaintedLetter, TextRun};

/// What is in view at one time.
pub struct Scene {
    /// The width and height.
    pub size: Size,
    /// The type of each sample of `pixels`.
    pub depth: Depth,
    /// Opaque sRGB as RGBA, in rows from the top. Words keep samples of any depth aligned.
    pub pixels: Vec<u32>,
    /// How large it is at the eye.
    pub viewing: Viewing,
    /// What a page's document says is there. A picture has none, so its letters and elements are found in its pixels.
    pub document: Option<Contents>,
}
