//! Collects a web page: does a visitor's steps, waits for the page to rest, takes its picture, and measures
//! its elements and letters. It reaches the browser only through a [`Driver`], and needs no files, clock or
//! threads, so it builds for the web.

mod collector;
pub mod devtools;
mod driver;
mod error;
mod key;
mod locate;
mod log;
mod painted;
mod patches;
mod picture;
pub mod secrets;
mod step;
mod steps;
mod survey;
mod sweep;
mod view;
mod walk;
mod watch;
mod whole;

pub use self::collector::Collector;
pub use self::driver::{Clip, Driver, Frame, Input, Scope, Status, Wait};
pub use self::error::{Error, Problem};
pub use self::key::Key;
pub use self::log::{Keeper, Log};
pub use self::picture::{Collected, Request};
pub use self::step::{Secret, Step};
pub use self::sweep::Swept;
