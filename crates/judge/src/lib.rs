//! Verdicts on the elements of a scene, and its attention and clutter. It draws nothing and needs no
//! files, so it builds for the web. Users get it through `askance`.

#![deny(missing_docs)]

mod advice;
mod answer;
mod attention;
mod blocks;
mod change;
mod clutter;
mod coloured;
mod comfort;
mod company;
mod figure;
mod groups;
mod icon;
mod inventory;
mod judge;
mod light;
mod lines;
mod look;
mod measuring;
mod outlines;
mod plane;
mod plate;
mod print;
mod reach;
mod readable;
mod salience;
mod scan;
mod spot;
mod target;
mod things;
mod visible;

pub use advice::{Advice, Score};
pub use answer::{Answer, Answers};
pub use askance_scene as scene;
pub use change::{Change, ChangeVerdict, Difference, Watcher};
pub use inventory::inventory_of;
pub use judge::Judge;
pub use look::Look;
pub use outlines::outlines;
pub use plane::Plane;
pub use reach::Reach;
pub use salience::Feature;
pub use scan::{Glimpses, Scan};
pub use target::{Target, Verdict};
