//! A real-time peripheral-vision simulator: given a picture and a point of gaze, it shows what a
//! person can make of the rest.
//!
//! Prepare a picture once, then render any number of gazes:
//!
//! ```
//! use askance::{Backend, Layout, Picture, Renderer, Settings, Viewing};
//!
//! // One-pixel black and white stripes.
//! let stripes: Vec<u8> = (0..800 * 100).map(|index| if index % 2 == 0 { 0 } else { 255 }).collect();
//! let picture = Picture::new(&stripes, 800, 100, Layout::Grey)?;
//!
//! let mut settings = Settings::default();
//! settings.viewing = Viewing::Ppd(45.0);
//! let mut prepared = Renderer::new(Backend::Cpu)?.prepare(&picture, &settings)?;
//!
//! let rgba = prepared.render([100.0, 50.0])?;
//! let red = |x: usize| rgba[4 * (50 * 800 + x)];
//! assert_eq!([red(100), red(101)], [0, 255]); // Sharp at the gaze,
//! assert!(red(700).abs_diff(188) <= 1); // and pooled in linear light 13° away.
//! # Ok::<(), askance::Error>(())
//! ```
//!
//! A [`Judge`] says of each element whether it can be seen and read, and from where.
//!
//! [`jobs`] does the same for files, web pages, videos and recordings. With `default-features = false`
//! they are left out, and the crate needs no image codecs, browser or ffmpeg, and builds for the web.
//!
//! The other modules serve front ends. [`options`] lists a job's options and reads them, and [`text`] makes
//! messages fit to show. [`model`], [`files`], [`recordings`], [`browser`], [`figures`] and [`live`] have the parts
//! that a viewer is made of, and [`hosted`] audits a page that a test has open. These may change in any release.

#![deny(missing_docs)]

/// The version of wgpu whose types [`Renderer::on_device`] and [`Prepared::texture`] use.
pub use askance_engine::wgpu;
pub use askance_engine::{
    Backend, Curve, Error, Fields, GpuError, Grid, Layout, MAX_PIXELS, MAX_SIDE, MODEL_VERSION,
    Mode, Observer, Picture, Prepared, Region, Renderer, Sample, SettingError, Settings, Stages,
    Viewing, check_room,
};
pub use askance_judge::*;

#[cfg(feature = "pages")]
pub mod browser;
#[cfg(feature = "files")]
pub mod figures;
#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "files")]
pub mod hosted;
#[cfg(feature = "files")]
mod internal;
#[cfg(feature = "files")]
pub mod jobs;
#[cfg(feature = "files")]
pub mod live;
pub mod model;
#[cfg(feature = "files")]
pub mod options;
#[cfg(feature = "files")]
pub mod recordings;
#[cfg(feature = "files")]
pub mod text;
