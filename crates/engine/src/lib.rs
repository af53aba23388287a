//! Prepares a picture once, and renders it or gives its fields for each gaze, on the back end that
//! suits. It needs no files, clocks or blocking, so it builds for the web. Users get it through `askance`.

#![deny(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod cutting;
mod device;
mod error;
mod executor;
mod fallback;
mod fields;
mod magnified;
mod memory;
mod nearest;
mod observed;
mod picture;
mod pieces;
mod plans;
mod prepared;
pub mod probes;
mod region;
mod renderer;
mod scrolling;
mod shares;

pub use askance_gpu::{GpuError, wgpu};
pub use askance_model::settings::{
    Backend, Curve, Grid, Mode, SettingError, Settings, Stages, Viewing,
};
pub use askance_model::{MODEL_VERSION, Observer};
pub use error::Error;
pub use fields::Fields;
pub use memory::check_room;
pub use picture::{Layout, MAX_PIXELS, MAX_SIDE, Picture, Sample, opaque};
pub use plans::fields_plan;
pub use prepared::Prepared;
pub use region::{Region, RegionExt};
pub use renderer::Renderer;
