//! Keeping cookies, tokens and typed text out of what is said about a page.

use percent_encoding::percent_decode_str;
use url::Url;

/// Shorter text is in every address by chance.
const SHORTEST: usize = 3;
const MASK: &str = "…";

/// In lower case.
#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST {
            self.0.push(secret.to_lowercase());
        }
    }

    /// All of `text`, or none if it holds a secret.
    pub fn mask<'a>(&self, text: &'a str) -> &'a str {
        let plain = percent_decode_str(text).decode_utf8_lossy().to_lowercase();
        // Addresses write a space in all these ways.
        let spellings = [plain.replace(['+', '-', '_'], " "), plain, text.to_lowercase()];
        let holds = |secret: &String| spellings.iter().any(|text| text.contains(secret));
        if self.0.iter().any(holds) { MASK } else { text }
    }

    /// An address that a page chose, less the parts that carry tokens: credentials, query, `;jsessionid`,
    /// and a fragment unless it is a route such as `#/login`.
    pub fn address(&self, url: &str) -> String {
        let Ok(url) = Url::parse(url) else { return MASK.into() };
        let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
        let path = |path: &str| {
            let parts = path.split(['?', ';', '&', '=']).next().unwrap_or_default().split('/');
            parts.map(|part| self.mask(part)).collect::<Vec<_>>().join("/")
        };
        let site = match url.scheme() {
            "http" | "https" => url.origin().ascii_serialization(),
            "file" => "file://".into(),
            other => return format!("{other}:{MASK}"),
        };
        site + &path(url.path())
            + &route.map_or_else(String::new, |route| format!("#{}", path(route)))
    }
}
