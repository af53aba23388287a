//! From a selector to a point on the screen, in whichever frame it matches.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::page::{Frame, Page};
use crate::{BrowserError, Cause};

const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Nothing opaque may lie over it.
    Look,
    /// Nothing may take the pointer from it.
    Point,
    /// As `Point`, and it must be enabled.
    Click,
    /// It is shown, wherever that is.
    Find,
}

/// How what is out of view is brought in.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scroll {
    Center,
    Nearest,
}

#[derive(Clone, Copy, Serialize)]
pub struct Aim {
    pub purpose: Purpose,
    pub scroll: Option<Scroll>,
}

/// What `locate.js` returns.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Located {
    Invalid,
    Absent,
    Hidden,
    Elsewhere,
    Disabled,
    Covered(String),
    At([f64; 2]),
}

pub struct Found {
    /// In the page's CSS pixels, from the screen's top left.
    pub at: [f64; 2],
    /// Whose scripts hold the element as `found`.
    pub frame: Frame,
}

impl Page {
    /// The first match that serves: in the page itself, else in a frame. The inner error says why there is none.
    pub fn locate(
        &mut self,
        selector: &str,
        aim: Aim,
    ) -> Result<Result<Found, Cause>, BrowserError> {
        let main = self.main_frame();
        let mut nearest = match self.run_in(&main, "locate", json!([selector, aim]))? {
            Located::At(at) => return Ok(Ok(Found { at, frame: main })),
            miss => miss,
        };
        let frames = if matches!(nearest, Located::Absent | Located::Hidden) {
            self.frames()?
        } else {
            Vec::new()
        };
        for frame in frames.iter().filter(|frame| frame.parent.is_some()) {
            match self.locate_in(frame, &frames, selector, aim) {
                Ok(Located::At(at)) => return Ok(Ok(Found { at, frame: frame.clone() })),
                // Frames come and go.
                Ok(Located::Absent) | Err(BrowserError { cause: Cause::Protocol(_), .. }) => {}
                miss => nearest = miss?,
            }
        }
        let selector = selector.to_owned();
        Ok(Err(match nearest {
            Located::Invalid => Cause::BadSelector(selector),
            Located::Hidden => Cause::NoVisibleMatch(selector),
            Located::Elsewhere => Cause::NotTogether(selector),
            Located::Disabled => Cause::Disabled(selector),
            Located::Covered(by) => Cause::Covered { selector, by: self.secrets.mask(&by).into() },
            Located::Absent | Located::At(_) => Cause::NoMatch(selector),
        }))
    }

    fn locate_in(
        &mut self,
        frame: &Frame,
        all: &[Frame],
        selector: &str,
        aim: Aim,
    ) -> Result<Located, BrowserError> {
        let located = self.run_in(frame, "locate", json!([selector, aim]))?;
        self.outwards(located, frame, all, aim)
    }

    /// Where a frame's top left lies on the screen, if it is shown.
    pub fn corner_of(
        &mut self,
        frame: &Frame,
        all: &[Frame],
        aim: Aim,
    ) -> Result<Option<[f64; 2]>, BrowserError> {
        let located = self.outwards(Located::At([0.0; 2]), frame, all, aim)?;
        Ok(if let Located::At(corner) = located { Some(corner) } else { None })
    }

    /// From a point of a frame to that of the screen, through the frames that hold it.
    fn outwards<'a>(
        &mut self,
        mut located: Located,
        mut inner: &'a Frame,
        all: &'a [Frame],
        aim: Aim,
    ) -> Result<Located, BrowserError> {
        while let (Located::At(at), Some(outer)) =
            (&located, all.iter().find(|it| Some(&it.id) == inner.parent.as_ref()))
        {
            located = self.run_on_owner(inner, outer, "locateFrame", json!([at, aim]))?;
            inner = outer;
        }
        Ok(located)
    }

    /// Waits up to `patience` for a match that serves, and for it to stop moving.
    pub fn await_match(
        &mut self,
        selector: &str,
        aim: Aim,
        patience: Duration,
    ) -> Result<Found, BrowserError> {
        let (end, mut before) = (Instant::now() + patience, None);
        loop {
            let is_late = Instant::now() >= end;
            match self.despite_navigation(|page| page.locate(selector, aim))? {
                Ok(found) if is_late || aim.scroll.is_none() || before == Some(found.at) => {
                    return Ok(found);
                }
                Ok(found) => before = Some(found.at),
                Err(cause) if is_late || matches!(cause, Cause::BadSelector(_)) => {
                    return Err(cause.into());
                }
                Err(_) => before = None,
            }
            self.pause(POLL)?;
        }
    }
}
