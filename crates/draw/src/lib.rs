//! Text, lines, charts and sheets of labelled panels, for figures and overlays.

mod canvas;
// On the web, plotters draws text only through a page.
#[cfg(not(target_family = "wasm"))]
mod chart;
mod sheet;

pub use canvas::{Align, Canvas, Colour, Point, text_width};
#[cfg(not(target_family = "wasm"))]
pub use chart::{Axis, Chart, Series, Style};
pub use sheet::{Panel, sheet};

pub const INK: Colour = [32, 36, 44];
pub const PAPER: Colour = [255, 255, 255];

/// Told apart with any common colour blindness (Okabe & Ito 2008).
pub const PALETTE: [Colour; 6] =
    [[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [230, 159, 0], [86, 180, 233]];
