//! What collecting needs of a browser.

use std::time::Duration;

use image::RgbaImage;
use serde::Serialize;
use serde_json::Value;

use crate::{Error, Key};

/// One tab of a browser. A call that fails because its frame or page has gone gives
/// [`Problem::Unanswered`](crate::Problem::Unanswered), and so does a script that throws.
#[expect(async_fn_in_trait, reason = "a page is collected on one thread")]
pub trait Driver {
    /// The driver's own failures, such as a crash or a timeout. Each ends the collecting.
    type Failure;

    /// The frames within the page, each after its parent.
    async fn frames(&mut self) -> Result<Vec<Frame>, Error<Self::Failure>>;

    /// Calls the JavaScript `function` with one argument, and awaits its result. What it leaves on the
    /// global object must still be there at the next call.
    async fn evaluate(
        &mut self,
        scope: Scope<'_>,
        function: &str,
        argument: Value,
    ) -> Result<Value, Error<Self::Failure>>;

    /// A picture of the window, or of a part of the page, in device pixels. It must not change the layout.
    async fn screenshot(&mut self, clip: Option<Clip>) -> Result<RgbaImage, Error<Self::Failure>>;

    /// Does what a person would with the pointer or the keyboard.
    async fn input(&mut self, input: Input<'_>) -> Result<(), Error<Self::Failure>>;

    /// Lets the page run.
    async fn wait(&mut self, until: Wait) -> Result<(), Error<Self::Failure>>;

    /// How things stand now.
    fn status(&self) -> Status;
}

/// A frame within the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub id: String,
    /// The frame that holds it. None if the page itself does.
    pub parent: Option<String>,
}

/// Where a script runs.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Page,
    Within(&'a Frame),
    /// In the frame's parent, with its `<iframe>` element as `this`.
    Owner(&'a Frame),
}

impl<'a> From<Option<&'a Frame>> for Scope<'a> {
    fn from(frame: Option<&'a Frame>) -> Self {
        frame.map_or(Self::Page, Self::Within)
    }
}

/// A part of the page, in CSS pixels from the top left of its document.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// How much it is magnified, besides the device's own scale.
    pub scale: f64,
    /// The same part as left, top, width and height in the window's CSS pixels, if it lies within the window.
    #[serde(skip)]
    pub in_window: Option<[f64; 4]>,
}

/// Points are in CSS pixels from the window's top left.
pub enum Input<'a> {
    Move([f64; 2]),
    /// A click, or a tap on a touch screen. A tab that it opens becomes the driver's.
    Click([f64; 2]),
    /// Types over the selection. Empty text deletes it.
    Type(&'a str),
    /// Presses a key and lets it go. A tab that Enter opens becomes the driver's.
    Press(&'a Key),
}

pub enum Wait {
    /// Until the page's `load` event.
    Load,
    For(Duration),
}

#[derive(Clone, Copy)]
pub struct Status {
    /// The time on a clock that never goes back.
    pub clock: Duration,
    /// How long no request has been open.
    pub network_idle: Duration,
    /// A count that grows whenever the tab sets out for another page.
    pub navigations: u64,
    /// A count that grows whenever the page opens one of the browser's own dialogs, or begins a download.
    pub dialogs: u64,
    /// Whether it has a touch screen, and no pointer that can hover.
    pub has_touch: bool,
}
