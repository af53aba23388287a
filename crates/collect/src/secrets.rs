//! Keeping cookies, tokens and typed text out of what is said about a page.

use std::borrow::Cow;

use askance_scene::inventory::Inventory;
use percent_encoding::percent_decode_str;
use url::{Position, Url, form_urlencoded};

/// Shorter text is in every address by chance.
const SHORTEST: usize = 3;
const MASK: &str = "…";

/// In a path or a route, a value may follow any of these, as in `;jsessionid=…`.
const BEFORE_VALUES: [char; 4] = ['?', ';', '&', '='];

/// A parameter whose name holds one of these has a secret for its value.
const SECRET_NAMES: [&str; 9] =
    ["auth", "credential", "jwt", "key", "pass", "secret", "session", "sig", "token"];
/// So has any parameter whose value is this long and mixes letters with digits.
const SHORTEST_TOKEN: usize = 8;

/// An address that may be printed or stored. It has no user name or password, and `…` stands for its
/// query, for a fragment that is no route, and for any value in its path or route.
pub fn printable_address(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return MASK.into() };
    let Some(site) = site(&url) else { return other_scheme(&url) };
    let mut printable = site + &printable_path(&url);
    if url.query().is_some_and(|query| !query.is_empty()) {
        printable += &format!("?{MASK}");
    }
    match (route(&url), url.fragment()) {
        (Some(route), _) => printable + "#" + &value_masked(route),
        (_, None | Some("")) => printable,
        (_, Some(_)) => printable + "#" + MASK,
    }
}

/// Still percent-encoded. A file's path is its name, whatever it holds.
pub fn printable_path(url: &Url) -> String {
    match url.scheme() {
        "file" => url.path().into(),
        _ => url.path().split('/').map(value_masked).collect::<Vec<_>>().join("/"),
    }
}

/// The same for text that is no valid address, in which anything before an `@` may be a password.
pub fn printable_text(text: &str) -> String {
    let start = text.rfind('@').unwrap_or(0);
    let end = text.find(['?', '#', ';']).map_or(text.len(), |at| at + 1);
    let mask = |is_cut| if is_cut { MASK } else { "" };
    let kept = text.get(start..end).unwrap_or_default();
    format!("{}{kept}{}", mask(start > 0), mask(end < text.len() && !kept.is_empty()))
}

fn value_masked(text: &str) -> String {
    text.find(BEFORE_VALUES).map_or_else(|| text.into(), |at| format!("{}{MASK}", &text[..=at]))
}

/// What comes before the path of a web page or a file.
fn site(url: &Url) -> Option<String> {
    matches!(url.scheme(), "http" | "https" | "file")
        .then(|| format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]))
}

/// A `data:` or `blob:` address may hold anything.
fn other_scheme(url: &Url) -> String {
    let is_blank = url.scheme() == "about" && url.path() == "blank";
    format!("{}:{}", url.scheme(), if is_blank { url.path() } else { MASK })
}

/// A fragment that names a page of a single-page application, such as `/login` or `!/login`.
pub fn route(url: &Url) -> Option<&str> {
    url.fragment().filter(|fragment| fragment.trim_start_matches('!').starts_with('/'))
}

/// In lower case.
#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST {
            self.0.push(secret.to_lowercase());
        }
    }

    /// Adds what a page might repeat of its own address. A plain value such as that of `tab=home` counts
    /// only together with its name, or no element could be named by that word.
    pub fn add_from(&mut self, url: &Url) {
        self.add(&percent_decode_str(url.password().unwrap_or_default()).decode_utf8_lossy());
        for (name, value) in parameters(url) {
            match &*value {
                "" if !name.contains('/') && is_token(&name) => self.add(&name),
                "" => {}
                _ if is_secret(&name, &value) => self.add(&value),
                _ => self.add(&format!("{name}={value}")),
            }
        }
    }

    /// Masks every text of an `inventory` that repeats a secret.
    pub fn mask_all(&self, inventory: &mut Inventory) {
        inventory.texts_mut().into_iter().for_each(|text| *text = self.mask(text).into());
    }

    /// All of `text`, or none if it holds a secret.
    pub fn mask<'a>(&self, text: &'a str) -> &'a str {
        let plain = percent_decode_str(text).decode_utf8_lossy().to_lowercase();
        // Addresses write a space in all these ways.
        let spaced = plain.replace(['+', '-', '_'], " ");
        // A selector escapes punctuation with a backslash, and a leading digit such as 7 as `\37 `.
        let unescaped = plain.replacen("\\3", "", 1).replace(['\\', ' '], "");
        let spellings = [spaced, unescaped, plain, text.to_lowercase()];
        let holds = |secret: &String| {
            spellings.iter().any(|text| text.contains(secret) || is_cut_within(text, secret))
        };
        if self.0.iter().any(holds) { MASK } else { text }
    }

    /// An address that a page chose, less the parts that carry tokens: credentials, query, `;jsessionid`,
    /// and a fragment unless it is a route such as `#/login`.
    pub fn address(&self, url: &str) -> String {
        let Ok(url) = Url::parse(url) else { return MASK.into() };
        let Some(site) = site(&url) else { return other_scheme(&url) };
        let masked =
            |path: &str| path.split('/').map(|part| self.mask(part)).collect::<Vec<_>>().join("/");
        let cut = |path: &str| masked(path.split(BEFORE_VALUES).next().unwrap_or_default());
        let path = if url.scheme() == "file" { masked(url.path()) } else { cut(url.path()) };
        site + &path + &route(&url).map_or_else(String::new, |route| format!("#{}", cut(route)))
    }
}

/// The names and values in an address's query and fragment.
pub fn parameters(url: &Url) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    let parts = [url.query(), url.fragment()].into_iter().flatten();
    parts
        .flat_map(|part| part.split(['?', ';']))
        .flat_map(|it| form_urlencoded::parse(it.as_bytes()))
}

/// Whether a parameter's value is a secret even without its name.
pub fn is_secret(name: &str, value: &str) -> bool {
    let is_named = SECRET_NAMES.iter().any(|word| name.to_lowercase().contains(word));
    value.len() >= SHORTEST && (is_named || is_token(value))
}

fn is_token(text: &str) -> bool {
    text.len() >= SHORTEST_TOKEN
        && text.contains(char::is_alphabetic)
        && text.contains(char::is_numeric)
        && !text.contains(char::is_whitespace)
}

/// Whether `text` was shortened with `…` partway through `secret`, as a long name is.
fn is_cut_within(text: &str, secret: &str) -> bool {
    let start = &secret[..secret.floor_char_boundary(SHORTEST_TOKEN)];
    text.strip_suffix(MASK).is_some_and(|kept| {
        kept.match_indices(start).any(|(at, _)| secret.starts_with(&kept[at..]))
    })
}
