//! What is done to a page before its picture is taken.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something done to a page before its picture is taken. Most name their element by a CSS selector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Step {
    /// Click it, or on a phone or a tablet tap it.
    Click(String),
    /// Leave the pointer on it.
    Hover(String),
    /// Replace a field's text, or choose a list's option.
    Fill {
        /// The field, or its label.
        selector: String,
        /// The text, which is in no message, record or report.
        #[serde(default, skip_serializing_if = "Secret::is_empty")]
        text: Secret,
    },
    /// Fill a field from an environment variable, which keeps a password out of the request.
    FillEnv {
        /// The field, or its label.
        selector: String,
        /// The variable's name.
        variable: String,
    },
    /// Press a key, such as Enter, Tab or Shift+Tab, on whatever has the focus.
    #[schemars(title = "key")]
    Press(String),
    /// Wait until a match is shown.
    WaitFor(String),
    /// Take every match out of the page.
    Hide(String),
    /// Scroll it to the middle of the window.
    Scroll(String),
    /// Scroll down by so many CSS pixels, or up if negative.
    ScrollBy(f64),
}

/// Text that `Debug` does not show. Make it with `into`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Into<String>> From<T> for Secret {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("…")
    }
}
