//! Where a page is, from what people type.

use std::fmt;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::{BrowserError, Cause};
use askance_collect::secrets::{
    Secrets, is_secret, parameters, printable_address, printable_path, printable_text, route,
};

pub(crate) const BLANK: &str = "about:blank";
const HTML_EXTENSIONS: [&str; 5] = ["html", "htm", "xhtml", "mhtml", "mht"];
/// The pictures that a browser shows.
const PICTURE_EXTENSIONS: [&str; 9] =
    ["png", "jpg", "jpeg", "jfif", "webp", "gif", "bmp", "avif", "svg"];
/// Leaves room for an ending within the 255 bytes that file systems allow a name.
const MAX_STEM_BYTES: usize = 100;

/// An `http`, `https` or `file` URL, or `about:blank`. It prints without the parts that may be secret.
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
        let is_absent = || input.symlink_metadata().is_err();
        match input.to_str().map(str::trim) {
            Some(text) if is_url(text) => Some(Self::of_url(text)),
            Some(text) if starts_with_host(text) && is_absent() => Some(Self::of_host(text)),
            // The error for a missing file would print all of it.
            Some(text) if may_hold_a_secret(text) && is_absent() => Some(Err(refusal(
                text,
                "no file has that name, and it does not start with https://, http:// or file://",
            ))),
            _ => (is_html(input) && !input.is_dir()).then(|| Self::of_file(input)),
        }
    }

    pub fn file(&self) -> Option<PathBuf> {
        (self.0.scheme() == "file").then(|| self.0.to_file_path().ok())?
    }

    /// False for a local file that is not an ordinary one, or that is neither a page nor a picture. A
    /// browser would show the text of any other file, and the names in a folder.
    pub fn is_page_or_picture(&self) -> bool {
        let is_known = |path: &Path| is_html(path) || has_extension(path, &PICTURE_EXTENSIONS);
        // A missing file gets the browser's own error.
        let is_allowed = |path: PathBuf| match path.canonicalize() {
            Ok(real) => real.is_file() && is_known(&real),
            Err(_) => is_known(&path),
        };
        self.0.scheme() != "file" || self.file().is_some_and(is_allowed)
    }

    /// With its query and fragment, for the browser and an address bar alone. It has no user name or
    /// password: in a page's own address, those make every relative `fetch` throw.
    pub fn in_full(&self) -> String {
        without_credentials(self.0.as_str())
    }

    /// All of it, secrets too, so never to be shown.
    pub fn url(&self) -> &Url {
        &self.0
    }

    /// Safe as a file name: a file's own stem, or else the host, port and path.
    pub fn stem(&self) -> String {
        let path = printable_path(&self.0);
        let path = percent_decode_str(&path).decode_utf8_lossy();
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
            let route = route(url).and_then(|route| route.split('?').next()).unwrap_or_default();
            let [path, route] = [url.path(), route].map(|path| path.trim_end_matches(['!', '/']));
            format!("{host} {:?} {path} {route}", url.port())
        };
        Url::parse(url).is_ok_and(|url| gist(&url) == gist(&self.0))
    }

    /// Its origin, and the user name and password for that, if it has them.
    pub(crate) fn login(&self) -> Option<(String, [String; 2])> {
        let login = [self.0.username(), self.0.password().unwrap_or_default()];
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        (login != [""; 2]).then(|| (self.0.origin().ascii_serialization(), login.map(decoded)))
    }

    /// Whether `text` repeats a parameter that has a secret for its value, as a selector of a link may.
    pub(crate) fn has_its_token_in(&self, text: &str) -> bool {
        let text = percent_decode_str(text).decode_utf8_lossy();
        parameters(&self.0)
            .any(|(name, value)| is_secret(&name, &value) && text.contains(&format!("={value}")))
    }

    pub(crate) fn tell(&self, secrets: &mut Secrets) {
        secrets.add_from(&self.0);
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
        f.pad(&printable_address(self.0.as_str()))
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

fn refusal(text: &str, reason: impl fmt::Display) -> BrowserError {
    Cause::BadAddress(reason.to_string()).at(printable_text(text))
}

/// Whether `text` has `name=value` after a `?` or a `#`, or starts with `user:password@`.
fn may_hold_a_secret(text: &str) -> bool {
    let first = text.split(['/', '\\']).next().unwrap_or_default();
    text.split_once(['?', '#']).is_some_and(|(_, rest)| rest.contains('='))
        || first.split_once(':').is_some_and(|(_, rest)| rest.contains('@'))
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
    let first = text.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    let has_port = first
        .rsplit_once(':')
        .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    has_port
        || first == "localhost"
        || first.parse::<std::net::Ipv4Addr>().is_ok()
        || first
            .rsplit_once('.')
            .is_some_and(|(name, domain)| !name.is_empty() && is_top_level_domain(domain))
}

/// Takes IANA's domains and those that are reserved for local use, but none that is better known as a file's ending.
fn is_top_level_domain(ending: &str) -> bool {
    let is_of_files = matches!(ending, "ai" | "md" | "mov" | "ps" | "py" | "sh" | "zip");
    matches!(ending, "local" | "localhost" | "test") || tld::exist(ending) && !is_of_files
}

fn is_html(path: &Path) -> bool {
    has_extension(path, &HTML_EXTENSIONS)
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|ending| known.iter().any(|it| ending.eq_ignore_ascii_case(it)))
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
