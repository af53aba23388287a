//! Makes stimuli, passes them through the shipped renderer, and measures what comes out.

pub mod grating;
pub mod light;
