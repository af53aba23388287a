//! Verdicts on the elements of a picture, and its attention and clutter. It draws nothing and needs no
//! files, so it builds for the web. Users get it through `askance`.

#![deny(missing_docs)]

mod advice;
mod attention;
mod blocks;
mod clutter;
mod coloured;
mod figure;
mod groups;
mod judge;
mod light;
mod lines;
mod look;
mod plane;
mod reach;
mod readable;
mod salience;
#[allow(missing_docs)]
mod scan;
mod spot;
mod target;
mod things;
mod visible;

pub use advice::{Advice, Score};
pub use judge::Judge;
pub use look::Look;
pub use reach::Reach;
pub use salience::Feature;
#[doc(hidden)]
pub use scan::{Glimpses, Scan};
pub use target::{Target, Verdict};
