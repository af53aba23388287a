//! Where a page is, from what people type.

use std::fmt;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::{BrowserError, Cause};

pub(crate) const BLANK: &str = "about:blank";
const HTML_EXTENSIONS: [&str; 5] = ["html", "htm", "xhtml", "mhtml", "mht"];
/// Leaves room for an ending within the 255 bytes that file systems allow a name.
const MAX_STEM_BYTES: usize = 100;

/// An `http`, `https` or `file` URL, or `about:blank`. It prints without user name or password.
#[derive(Clone, PartialEq)]
pub struct Address(Url);

impl Address {
    /// What is typed in an address bar: a URL, a bare host or the path of a file.
    ///
    /// A bare host gets `https`, unless it is an IP address, a name without a dot, under
    /// `.localhost`, or has a port other than 443.
    pub fn parse(text: &str) -> Result<Self, BrowserError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(Cause::BadAddress("it is empty".into()).into());
        }
        if is_url(text) {
            return Self::of_url(text);
        }
        if let (Some(rest), Some(home)) = (text.strip_prefix("~/"), std::env::home_dir()) {
            return Self::of_file(&home.join(rest));
        }
        let (path, first) = (Path::new(text), text.split(['/', '\\']).next().unwrap_or_default());
        let names_host = first.contains(':') || first == "localhost" || first.contains('.');
        let is_file = path.is_absolute()
            || path.is_file()
            || matches!(first, "" | "." | "..")
            || is_html(path) && (first == text || !names_host);
        if is_file { Self::of_file(path) } else { Self::of_host(text) }
    }

    /// `Some` if a command-line input is a URL, an HTML file, or plainly a host and no file; `None` for
    /// pictures and folders.
    pub fn of_input(input: &Path) -> Option<Result<Self, BrowserError>> {
        match input.to_str().map(str::trim) {
            Some(text) if is_url(text) => Some(Self::of_url(text)),
            Some(text) if starts_with_host(text) && input.symlink_metadata().is_err() => {
                Some(Self::of_host(text))
            }
            _ => (is_html(input) && !input.is_dir()).then(|| Self::of_file(input)),
        }
    }

    pub fn file(&self) -> Option<PathBuf> {
        (self.0.scheme() == "file").then(|| self.0.to_file_path().ok())?
    }

    /// Safe as a file name: a file's own stem, or else the host, port and path.
    pub fn stem(&self) -> String {
        let path = percent_decode_str(self.0.path()).decode_utf8_lossy();
        let path = Path::new(&*path);
        let whole = if self.0.scheme() == "file" {
            path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        } else {
            let port = self.0.port().map(|port| port.to_string()).unwrap_or_default();
            let path = if is_html(path) { path.with_extension("") } else { path.to_owned() };
            format!("{}/{port}/{}", self.0.host_str().unwrap_or_default(), path.display())
        };
        let words = whole.split(|c: char| !c.is_alphanumeric() && !"._@".contains(c));
        let mut stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
        match stem.trim_matches(['.', '-']) {
            "" => "page".into(),
            name if is_windows_device(name) => format!("page-{name}"),
            name => name.into(),
        }
    }

    /// Whether `url` differs only in what servers and routers tidy: `https`, `www`, a last slash, the query.
    pub(crate) fn is_spelt(&self, url: &str) -> bool {
        let gist = |url: &Url| {
            let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
            let route =
                url.fragment().filter(|fragment| fragment.starts_with('/')).unwrap_or_default();
            let [path, route] = [url.path(), route].map(|path| path.trim_end_matches('/'));
            format!("{host} {:?} {path} {route}", url.port())
        };
        Url::parse(url).is_ok_and(|url| gist(&url) == gist(&self.0))
    }

    /// For the browser alone.
    pub(crate) fn with_credentials(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) fn of_url(text: &str) -> Result<Self, BrowserError> {
        let url = Url::parse(text).map_err(|error| refusal(text, error))?;
        if matches!(url.scheme(), "http" | "https" | "file") || url.as_str() == BLANK {
            return Ok(Self(url));
        }
        Err(refusal(text, format_args!("{} addresses are not supported", url.scheme())))
    }

    fn of_host(text: &str) -> Result<Self, BrowserError> {
        let with = |scheme| Url::parse(&format!("{scheme}://{text}")).map_err(|e| refusal(text, e));
        let secure = with("https")?;
        let is_public = matches!(secure.host(), Some(Host::Domain(name))
            if name.contains('.') && !name.ends_with(".localhost"));
        let plain = with("http")?;
        let is_secure = plain.port() == Some(443) || is_public && secure.port().is_none();
        Ok(Self(if is_secure { secure } else { plain }))
    }

    fn of_file(path: &Path) -> Result<Self, BrowserError> {
        // The browser would undo `..` by the text alone, which is wrong after a link.
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        let resolved = climbs.then(|| path.canonicalize().ok()).flatten();
        let absolute = resolved.or_else(|| std::path::absolute(path).ok());
        let url = absolute.and_then(|path| Url::from_file_path(path).ok());
        let url = url.ok_or_else(|| refusal(&path.to_string_lossy(), "it is not a usable path"))?;
        Self::of_url(url.as_str())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&without_credentials(self.0.as_str()))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Address({self})")
    }
}

pub(crate) fn without_credentials(url: &str) -> String {
    let Ok(mut parsed) = Url::parse(url) else { return url.to_owned() };
    // These fail only for kinds of URL that cannot hold credentials.
    let _ = (parsed.set_username(""), parsed.set_password(None));
    parsed.into()
}

/// In text that does not parse, anything before an `@` may be a password.
fn refusal(text: &str, reason: impl fmt::Display) -> BrowserError {
    let shown = text.rsplit_once('@').map_or(text.to_owned(), |(_, rest)| format!("…@{rest}"));
    Cause::BadAddress(reason.to_string()).at(shown)
}

/// Unlike `localhost:3000` and `C:\page.html`, which also parse as a scheme and a path.
fn is_url(text: &str) -> bool {
    const WITHOUT_SLASHES: [&str; 7] =
        ["about", "data", "file", "http", "https", "javascript", "mailto"];
    text.split_once(':').is_some_and(|(scheme, rest)| {
        let is_scheme =
            scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        is_scheme && rest.starts_with("//") || WITHOUT_SLASHES.contains(&&*scheme.to_lowercase())
    })
}

/// A mistyped file's name must not be looked up on the network, so only clear cases count.
fn starts_with_host(text: &str) -> bool {
    const DOMAINS: [&str; 24] = [
        "app",
        "au",
        "br",
        "ca",
        "ch",
        "co",
        "com",
        "de",
        "dev",
        "edu",
        "es",
        "eu",
        "fr",
        "gov",
        "io",
        "it",
        "jp",
        "local",
        "localhost",
        "net",
        "nl",
        "org",
        "test",
        "uk",
    ];
    let first = text.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    let has_port = first
        .rsplit_once(':')
        .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    has_port
        || first == "localhost"
        || first.parse::<std::net::Ipv4Addr>().is_ok()
        || first
            .rsplit_once('.')
            .is_some_and(|(name, domain)| !name.is_empty() && DOMAINS.contains(&domain))
}

fn is_html(path: &Path) -> bool {
    let is_known = |ending: &_| HTML_EXTENSIONS.iter().any(|known| ending == *known);
    path.extension().is_some_and(|ending| is_known(ending.to_ascii_lowercase().as_os_str()))
}

/// Windows reserves these names, whatever follows a dot.
fn is_windows_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(
        first.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
