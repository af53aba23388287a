//! Cookies and local storage, as Playwright's `storageState` files hold them. Nothing here prints a value.

mod transfer;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

pub(crate) use self::transfer::{collect, restore};
use crate::{BrowserError, Cause};
use askance_collect::secrets::Secrets;

/// Browsers allow an origin 5 MB of local storage.
const MOST_BYTES: u64 = 64 << 20;
/// Each takes a page load.
const MOST_ORIGINS: usize = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

/// The DevTools protocol has the same names.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    domain: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// Seconds since 1970, or -1 for a cookie of the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<String>,
    /// The top-level site: Playwright's text, which the protocol wraps in an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<Value>,
    /// The rest of the partition's key, under Playwright's name for it.
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

impl Cookie {
    fn has_expired(&self) -> bool {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        self.expires.is_some_and(|at| (0.0..now).contains(&at))
    }

    /// In lower case, and without the dot that admits subdomains.
    fn host(&self) -> String {
        let of_url = || Some(Url::parse(self.url.as_ref()?).ok()?.host_str()?.to_owned());
        self.domain
            .clone()
            .or_else(of_url)
            .unwrap_or_default()
            .trim_start_matches('.')
            .to_lowercase()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    #[serde(default, rename = "indexedDB", skip_serializing)]
    indexed_db: Vec<Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

impl fmt::Debug for StorageState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} cookies, and the storage of {} origins",
            self.cookies.len(),
            self.origins.len()
        )
    }
}

impl StorageState {
    /// Whether a file starts as these do, and so is no other kind of JSON.
    pub fn is_in(path: &Path) -> bool {
        let mut start = Vec::new();
        let _ = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        let start: String = String::from_utf8_lossy(&start).split_whitespace().collect();
        ["{\"cookies\":", "{\"origins\":"]
            .iter()
            .any(|key| start.trim_start_matches('\u{feff}').starts_with(key))
    }

    pub fn read(path: &Path) -> Result<Self, BrowserError> {
        if path.to_string_lossy().trim_start().starts_with('{') && !path.exists() {
            return Err(Cause::BadStorageState("it is JSON, not a file's name".into())
                .at("\0[storage_state]"));
        }
        let refusal = |reason: String| Cause::BadStorageState(reason).at(path.display());
        let mut text = String::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text));
        if read.map_err(|error| refusal(error.to_string()))? as u64 > MOST_BYTES {
            return Err(refusal("it is past the limit of 64 MiB".into()));
        }
        // The parser's own message would quote what it found.
        let state: Self =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                let what = if error.is_data() {
                    "a list of `cookies` with a `name` and a `value` each"
                } else {
                    "JSON"
                };
                refusal(format!(
                    "line {}, column {}: expected {what}",
                    error.line(),
                    error.column()
                ))
            })?;
        let is_web = |it: &Origin| {
            Url::parse(&it.origin).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        };
        match state.origins.iter().position(|origin| !is_web(origin)) {
            Some(index) => {
                Err(refusal(format!("origin {} is not an http or https address", index + 1)))
            }
            None if state.origins.len() > MOST_ORIGINS => {
                Err(refusal(format!("it has over {MOST_ORIGINS} origins")))
            }
            None => Ok(state),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it has only text for keys") + "\n"
    }

    /// What the browser will not be given.
    pub fn warnings(&self) -> Vec<String> {
        let expired = self.cookies.iter().filter(|it| it.has_expired()).count();
        let has_databases = self.origins.iter().any(|origin| !origin.indexed_db.is_empty());
        let all = self.cookies.len();
        let expired = (expired > 0).then(|| {
            format!(
                "{expired} of its {all} cookies have expired; if the login is gone, save it again"
            )
        });
        let databases = has_databases.then(|| "its IndexedDB data is not loaded; if the login is kept there, log in with \0[fill] and \0[click]".into());
        expired.into_iter().chain(databases).collect()
    }

    pub(crate) fn origins(&self) -> impl Iterator<Item = String> {
        self.origins.iter().map(|it| it.origin.clone())
    }

    pub(crate) fn tell(&self, secrets: &mut Secrets) {
        let items = self.origins.iter().flat_map(|origin| &origin.local_storage);
        let values = self.cookies.iter().map(|it| &it.value).chain(items.map(|it| &it.value));
        values.for_each(|value| secrets.add(value));
    }
}
