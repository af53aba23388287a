//! What can go wrong, in words that say what to do.

use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use askance_collect::Problem;

use crate::Address;

#[derive(Clone, Debug, PartialEq)]
pub struct BrowserError {
    /// The page concerned, without the parts of its address that may be secret.
    pub address: Option<String>,
    pub cause: Cause,
}

impl std::error::Error for BrowserError {}

impl fmt::Display for BrowserError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.address {
            Some(address) => write!(f, "{address}: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl From<Cause> for BrowserError {
    fn from(cause: Cause) -> Self {
        Self { address: None, cause }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("not a web address ({0}); give an http, https or file URL, or an HTML file")]
    BadAddress(String),
    #[error(
        "no browser was found; install Chrome, Chromium or Edge, or set ASKANCE_BROWSER to the path of one"
    )]
    NoBrowser,
    #[error(
        "no browser was found at {}; set ASKANCE_BROWSER to the path of Chrome, Chromium or Edge, or unset it",
        .0.display()
    )]
    NoSuchBrowser(PathBuf),
    #[error(
        "the browser {} did not start ({reason}); set ASKANCE_BROWSER to a working Chrome, Chromium or Edge",
        program.display()
    )]
    DidNotStart { program: PathBuf, reason: String },
    #[error("no browser profile can be made in {} ({reason}); free some space there, or choose another temporary folder", folder.display())]
    NoProfile { folder: PathBuf, reason: String },
    #[error("the browser crashed or was closed; load the page again")]
    BrowserCrashed,
    #[error("cancelled")]
    Cancelled,
    #[error("the page crashed, perhaps for lack of memory; load it again")]
    PageCrashed,
    #[error("the page was closed, by itself or by the browser; load it again")]
    PageClosed,
    /// Holds Chromium's name for the failure, as `Certificate` does.
    #[error("cannot be reached: {}; check the address and the connection", explained(.0))]
    Unreachable(String),
    #[error("cannot be read: {}; check the name and its permissions", explained(.0))]
    Unreadable(String),
    #[error(
        "the browser is not allowed to read it, as happens with a Snap or Flatpak; move it to a folder in your home that is not hidden, serve it on localhost, or set ASKANCE_BROWSER to another browser"
    )]
    Confined,
    #[error(
        "is on another origin than its sitemap or list, and was not opened; leave it out with `skip`, or name it as a page of its own"
    )]
    OtherOrigin,
    #[error(
        "cannot be fetched; check that the server is running, that its certificate is trusted, and that it does not redirect to another origin"
    )]
    NotFetched,
    #[error("is neither a page nor a picture in an ordinary file; name one of those")]
    NotAPage,
    #[error(
        "led to the login at {0}, and did not get past it; give a fresh \0[storage_state], or steps that fill in the right name and password and click its button. For the login itself, give its own address"
    )]
    Login(String),
    #[error("its certificate is not trusted: {}; mend the certificate, or have the system trust its issuer", explained(.0))]
    Certificate(String),
    #[error("the server answered with HTTP error {0}; {remedy}", remedy = http_remedy(*.0))]
    Http(u16),
    #[error("is a download, and downloads are refused; fetch it with another program")]
    Download,
    #[error("the page asks for a file, and uploads are not supported; use an ordinary browser")]
    FileChooser,
    #[error("did not finish loading within {} s; try again, or allow it more time", .0.as_secs_f64())]
    NeverSettled(Duration),
    #[error("the page has not responded for {} s; wait, or load it again", .0.as_secs_f64())]
    Unresponsive(Duration),
    #[error(transparent)]
    Page(#[from] Problem),
    #[error(
        "a selector repeats a token from the address, and would put it in reports and records; match without it, as in a[href^='/account']"
    )]
    SecretSelector,
    #[error("step {number} ({step}) failed: {error}")]
    Step { number: usize, step: String, error: Box<BrowserError> },
    #[error("the tab is now at {now}, where {cause}")]
    Moved { now: String, cause: Box<Cause> },
    #[error(
        "cannot be used as a storage state ({0}); save one from the viewer, or with Playwright's storageState"
    )]
    BadStorageState(String),
    #[error(
        "a viewport of {width}x{height} at scale {scale} cannot be shown; keep each side from 1 to {} device pixels",
        crate::Viewport::MAX_SIDE
    )]
    BadViewport { width: u32, height: u32, scale: f64 },
    #[error("the browser gave an unexpected answer ({0}); try again, or update the browser")]
    Protocol(String),
}

impl Cause {
    pub(crate) fn at(self, address: impl fmt::Display) -> BrowserError {
        BrowserError { address: Some(address.to_string()), cause: self }
    }

    pub(crate) fn protocol(detail: impl fmt::Display) -> Self {
        Self::Protocol(detail.to_string())
    }

    /// From an error of Chromium's network stack, such as `net::ERR_CERT_DATE_INVALID`, in loading `url`.
    pub(crate) fn of_network(error: &str, url: &str) -> Self {
        let name = error.trim_start_matches("net::").to_owned();
        let file = Address::of_url(url).ok().and_then(|address| address.file());
        let can_be_read = |file: &PathBuf| file.is_file() && File::open(file).is_ok();
        match name.as_str() {
            "ERR_INVALID_AUTH_CREDENTIALS" => Self::Http(401),
            "ERR_BLOCKED_BY_CLIENT" if url.starts_with("file:") => Self::NotAPage,
            "ERR_BLOCKED_BY_CLIENT" => Self::OtherOrigin,
            "ERR_FILE_NOT_FOUND" | "ERR_ACCESS_DENIED"
                if file.as_ref().is_some_and(can_be_read) =>
            {
                Self::Confined
            }
            "ERR_FILE_NOT_FOUND" | "ERR_ACCESS_DENIED" => Self::Unreadable(name),
            _ if name.starts_with("ERR_CERT") => Self::Certificate(name),
            _ => Self::Unreachable(name),
        }
    }
}

fn explained(name: &str) -> String {
    let meaning = match name {
        "ERR_ABORTED" | "ERR_EMPTY_RESPONSE" => "the server sent no page",
        "ERR_CERT_AUTHORITY_INVALID" => "it is self-signed or its issuer is unknown",
        "ERR_CERT_COMMON_NAME_INVALID" => "it is for another host",
        "ERR_CERT_DATE_INVALID" => "it is out of date",
        "ERR_CONNECTION_REFUSED" => "the connection was refused",
        "ERR_FILE_NOT_FOUND" => "there is no such file",
        "ERR_NAME_NOT_RESOLVED" => "the host's name is unknown",
        "ERR_SSL_PROTOCOL_ERROR" => "the server may speak http, not https",
        "ERR_UNSAFE_PORT" => "browsers refuse that port",
        _ => return name.to_owned(),
    };
    format!("{meaning} ({name})")
}

fn http_remedy(status: u16) -> &'static str {
    match status {
        401 => {
            "check the login: the steps, \0[storage_state], or a user name and password in the address"
        }
        403 => {
            "give a login with \0[storage_state], or \0[display] if it refuses headless browsers"
        }
        429 | 500.. => "try again later",
        _ => "check the address",
    }
}
