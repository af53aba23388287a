//! The site's wasm module: the viewer's page and its workers.

#![cfg(target_family = "wasm")]

pub use askance_viewer::web::*;
