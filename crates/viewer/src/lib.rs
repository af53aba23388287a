//! The live window: a picture, video or web page, seen with the pointer or a tracker as the eye.
//! A `View` is shown by `desktop` in a window, or by `web` in a browser's tab.
//!
//! Only the part on the screen is rendered, in the screen's own pixels and at the screen's own
//! pixels per degree, so angles stay right under zoom and at any display density.

mod action;
mod calibration;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod help;
mod judging;
mod look;
mod marks;
mod notices;
mod pane;
mod panel;
mod screenshot;
mod stage;
mod status;
mod theme;
mod view;
#[cfg(target_family = "wasm")]
pub mod web;
mod welcome;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{Offscreen, Options, run, settings_file};
pub use eframe::egui;

/// At a scale of 2.
const EXAMPLE: &[u8] = include_bytes!("../example.png");

const IS_WEB: bool = cfg!(target_family = "wasm");
