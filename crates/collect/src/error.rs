//! Why a page could not be collected, in words that say what to do.

use std::time::Duration;

/// `F` is the driver's own kind of failure.
#[derive(Debug)]
pub enum Error<F> {
    Driver(F),
    Page(Problem),
}

impl<F> From<Problem> for Error<F> {
    fn from(problem: Problem) -> Self {
        Self::Page(problem)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("`{0}` is not a valid CSS selector; give one such as `h1` or `#buy`")]
    BadSelector(String),
    #[error("the selector `{0}` matches nothing; check it against the page")]
    NoMatch(String),
    #[error("the selector `{0}` matches nothing visible; choose an element that is shown")]
    NoVisibleMatch(String),
    #[error(
        "`{selector}` is covered by `{by}`; first close that with \0[click], or give \0[hide] '{by}'"
    )]
    Covered { selector: String, by: String },
    #[error("`{0}` is not on one screen with the rest of \0[look_at]; give \0[full_page]")]
    NotTogether(String),
    #[error("`{0}` is disabled; first do the steps that enable it")]
    Disabled(String),
    #[error(
        "`{0}` is not a field that can be changed; choose an input, a text area or a list, or use \0[click]"
    )]
    Unfillable(String),
    #[error("`{0}` does not take that text; give one of a list's options, or a date as 2030-12-31")]
    ValueRefused(String),
    #[error(
        "\0[press] `{0}` names no key; give one such as Enter, Tab, Shift+Tab, Escape, Space, ArrowDown or Control+s"
    )]
    BadKey(String),
    /// The variable is not named, since someone may have given the password in place of its name.
    #[error("\0[fill_env] {0}: its variable is not set; export it, and give its name without a $")]
    UnsetVariable(String),
    #[error("kept going to other pages for {} s; give the address of the one to judge", .0.as_secs_f64())]
    Restless(Duration),
    #[error(
        "would be {width}x{height}, past the limit of {} megapixels or {max_side} pixels a side; capture less of it, or at a lower scale",
        max_pixels / 1_000_000
    )]
    TooLarge { width: u64, height: u64, max_pixels: u64, max_side: u64 },
    #[error("shows over {0} letters at once, which is past the limit; capture less of it")]
    TooMuchText(usize),
    #[error(
        "has over {items} pieces of text and controls, or over {screens} screens, which is past the limit; take parts out with \0[hide], or audit a shorter page"
    )]
    TooLong { items: usize, screens: usize },
    #[error(
        "is blank, with no text, controls or pictures in its document; if it is slow to show, give \0[wait_for], and check that its scripts load"
    )]
    Blank,
    #[error("the browser gave an unexpected answer ({0}); try again, or update the browser")]
    Unanswered(String),
}
