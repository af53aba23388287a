//! From a selector to a point on the screen, in whichever frame it matches.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::collector::Outcome;
use crate::{Collector, Driver, Frame, Problem, Scope, Wait};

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

#[derive(Default)]
pub struct Found {
    /// In the page's CSS pixels, from the screen's top left.
    pub at: [f64; 2],
    /// The frame whose scripts hold the element as `state.found`. None is the page itself.
    pub frame: Option<Frame>,
}

impl<D: Driver> Collector<D> {
    /// Whether any element that is shown matches a selector.
    pub async fn shows(&mut self, selector: &str) -> Outcome<bool, D> {
        let aim = Aim { purpose: Purpose::Find, scroll: None };
        self.despite_navigation(async |page| Ok(page.locate(selector, aim).await?.is_ok())).await
    }

    /// The first match that serves: in the page itself, else in a frame. The inner error says why there is none.
    pub(crate) async fn locate(
        &mut self,
        selector: &str,
        aim: Aim,
    ) -> Outcome<Result<Found, Problem>, D> {
        let mut nearest = match self.call(Scope::Page, "locate", json!([selector, aim])).await? {
            Located::At(at) => return Ok(Ok(Found { at, frame: None })),
            miss => miss,
        };
        let frames = match nearest {
            Located::Absent | Located::Hidden => self.driver.frames().await?,
            _ => Vec::new(),
        };
        for frame in &frames {
            match self.locate_in(frame, &frames, selector, aim).await? {
                Some(Located::At(at)) => return Ok(Ok(Found { at, frame: Some(frame.clone()) })),
                Some(Located::Absent) | None => {}
                Some(miss) => nearest = miss,
            }
        }
        let selector = selector.to_owned();
        Ok(Err(match nearest {
            Located::Invalid => Problem::BadSelector(selector),
            Located::Hidden => Problem::NoVisibleMatch(selector),
            Located::Elsewhere => Problem::NotTogether(selector),
            Located::Disabled => Problem::Disabled(selector),
            Located::Covered(by) => Problem::Covered { selector, by },
            Located::Absent | Located::At(_) => Problem::NoMatch(selector),
        }))
    }

    /// Finds a match in one frame, and follows its point out through the frames that hold that one.
    async fn locate_in(
        &mut self,
        frame: &Frame,
        all: &[Frame],
        selector: &str,
        aim: Aim,
    ) -> Outcome<Option<Located>, D> {
        let mut located =
            self.call_if_there(Scope::Within(frame), "locate", json!([selector, aim])).await?;
        let mut inner = Some(frame);
        while let (Some(Located::At(at)), Some(frame)) = (&located, inner) {
            let arguments = json!([at, aim]);
            located = self.call_if_there(Scope::Owner(frame), "locateFrame", arguments).await?;
            inner = all.iter().find(|outer| Some(&outer.id) == frame.parent.as_ref());
        }
        Ok(located)
    }

    /// Waits up to `patience` for a match that serves, and for it to stop moving.
    pub(crate) async fn await_match(
        &mut self,
        selector: &str,
        purpose: Purpose,
        patience: Duration,
    ) -> Outcome<Found, D> {
        let aim = Aim { purpose, scroll: (purpose != Purpose::Find).then_some(Scroll::Center) };
        let (end, mut before) = (self.clock() + patience, None);
        loop {
            let is_late = self.clock() >= end;
            match self.despite_navigation(async |page| page.locate(selector, aim).await).await? {
                Ok(found) if is_late || aim.scroll.is_none() || before == Some(found.at) => {
                    return Ok(found);
                }
                Ok(found) => before = Some(found.at),
                Err(problem) if is_late || matches!(problem, Problem::BadSelector(_)) => {
                    return Err(problem.into());
                }
                Err(_) => before = None,
            }
            self.driver.wait(Wait::For(POLL)).await?;
        }
    }
}
