//! Doing a visitor's steps.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::collector::Outcome;
use crate::locate::{Found, Purpose};
use crate::{Collector, Driver, Error, Input, Key, Problem, Scope, Step};

/// How long a step waits for its element, as for a banner that comes late. `WaitFor` has the whole timeout.
const PATIENCE: Duration = Duration::from_secs(5);

/// What `beginFilling` returns.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Field {
    Ready,
    Set,
    Unfillable,
    Refused,
}

impl Step {
    /// The selector of the element that it acts on, if it has one.
    pub fn selector(&self) -> Option<&str> {
        match self {
            Self::Fill { selector, .. } | Self::FillEnv { selector, .. } => Some(selector),
            Self::Click(it) | Self::Hover(it) | Self::WaitFor(it) => Some(it),
            Self::Hide(it) | Self::Scroll(it) => Some(it),
            Self::Press(_) | Self::ScrollBy(_) => None,
        }
    }

    /// What it types, which may be a password. Fails if that is in a variable that is not set.
    pub fn typed_text(&self) -> Result<Option<String>, Problem> {
        match self {
            Self::Fill { text, .. } => Ok(Some(text.text().into())),
            Self::FillEnv { selector, variable } => std::env::var(variable)
                .map(Some)
                .map_err(|_| Problem::UnsetVariable(selector.clone())),
            _ => Ok(None),
        }
    }

    /// What it presses. Fails if that is no key.
    pub fn key(&self) -> Result<Option<Key>, Problem> {
        if let Self::Press(name) = self { name.parse().map(Some) } else { Ok(None) }
    }

    /// Names it in a message, without what it types.
    pub fn described(&self) -> String {
        let option = match self {
            Self::Click(_) => "\0[click]",
            Self::Hover(_) => "\0[hover]",
            Self::Fill { .. } | Self::FillEnv { .. } => "\0[fill]",
            Self::WaitFor(_) => "\0[wait_for]",
            Self::Hide(_) => "\0[hide]",
            Self::Scroll(_) => "\0[scroll]",
            Self::Press(key) => return format!("\0[press] {key}"),
            Self::ScrollBy(pixels) => return format!("\0[scroll] {pixels}"),
        };
        format!("{option} {}", self.selector().unwrap_or_default())
    }
}

impl<D: Driver> Collector<D> {
    /// Does a step, and waits for the page to settle.
    pub async fn perform(&mut self, step: &Step) -> Outcome<(), D> {
        let found = self.approach(step).await?;
        self.act(step, found).await?;
        self.settle().await
    }

    /// Finds what a step clicks or fills, and gets ready to use it.
    pub(crate) async fn approach(&mut self, step: &Step) -> Outcome<Option<Found>, D> {
        let patience = PATIENCE.min(self.timeout);
        Ok(Some(match step {
            Step::Click(selector) => {
                // Moving the pointer can close a menu, and so move what it was aimed at.
                if !self.driver.status().has_touch {
                    let found = self.await_match(selector, Purpose::Click, patience).await?;
                    self.driver.input(Input::Move(found.at)).await?;
                }
                self.await_match(selector, Purpose::Click, patience).await?
            }
            Step::Fill { selector, .. } | Step::FillEnv { selector, .. } => {
                self.await_match(selector, Purpose::Find, patience).await?
            }
            _ => return Ok(None),
        }))
    }

    /// `found` is what [`approach`](Self::approach) gave.
    pub(crate) async fn act(&mut self, step: &Step, found: Option<Found>) -> Outcome<(), D> {
        let patience = PATIENCE.min(self.timeout);
        let Found { at, frame } = found.unwrap_or_default();
        match step {
            Step::Click(_) => self.driver.input(Input::Click(at)).await?,
            Step::Hover(selector) => {
                let found = self.await_match(selector, Purpose::Point, patience).await?;
                self.driver.input(Input::Move(found.at)).await?
            }
            Step::Fill { selector, .. } | Step::FillEnv { selector, .. } => {
                let text = step.typed_text()?.unwrap_or_default();
                match self.call(frame.as_ref().into(), "beginFilling", json!([text])).await? {
                    Field::Set => {}
                    Field::Unfillable => return Err(Problem::Unfillable(selector.clone()).into()),
                    Field::Refused => return Err(Problem::ValueRefused(selector.clone()).into()),
                    Field::Ready => self.driver.input(Input::Type(&text)).await?,
                }
            }
            Step::Press(name) => self.driver.input(Input::Press(&name.parse()?)).await?,
            Step::WaitFor(selector) => {
                self.await_match(selector, Purpose::Find, self.timeout).await?;
            }
            Step::Hide(selector) => {
                let frame = match self.await_match(selector, Purpose::Find, patience).await {
                    // A banner's holder often has no size of its own.
                    Err(Error::Page(Problem::NoVisibleMatch(_))) => None,
                    found => found?.frame,
                };
                self.call(frame.as_ref().into(), "hide", json!([selector])).await?
            }
            Step::Scroll(selector) => {
                let Found { frame, .. } =
                    self.await_match(selector, Purpose::Find, patience).await?;
                self.call(frame.as_ref().into(), "scrollToFound", json!([])).await?
            }
            Step::ScrollBy(pixels) => self.call(Scope::Page, "scrollOn", json!([pixels])).await?,
        }
        Ok(())
    }
}
