//! Pictures that explain a rendering or a verdict, and lines to draw over one.

pub use askance_draw::Canvas;

pub use crate::internal::{PreparedImage, flatten, heat, layers, outlines};
