//! Between picture files and the library: what the command and the viewer both do.

mod inputs;
pub mod layers;
pub mod outlines;
pub mod overlay;
mod record;
mod render;

pub use inputs::Inputs;
pub use record::Record;
pub use render::{PreparedImage, flatten, load, render};
