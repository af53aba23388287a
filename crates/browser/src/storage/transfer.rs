//! A storage state, into a browser and out of it. Only a page of its origin can reach local storage,
//! so a tab visits each origin, and is answered with an empty page in place of the network.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use url::Url;

use super::{Cookie, Item, Origin, StorageState};
use crate::Cause;
use crate::connection::{BROWSER, Connection, Errand};
use crate::protocol::Request;

const WRITE: &str =
    "(items) => items.forEach(({ name, value }) => localStorage.setItem(name, value))";
const READ: &str = "() => Object.keys(localStorage).sort().map((name) => ({ name, value: localStorage.getItem(name) }))";

/// Blocks until it is done. Gives a warning if the browser would not take some cookies.
pub fn restore(connection: &mut Connection, state: &StorageState) -> Result<Option<String>, Cause> {
    let mut errand = Errand::new(connection);
    let live: Vec<_> = state.cookies.iter().filter(|cookie| !cookie.has_expired()).collect();
    for cookie in &live {
        let cookies = json!([for_browser(cookie)]);
        match errand.ask::<IgnoredAny>(
            BROWSER,
            Request::SetCookies { cookies, browser_context_id: errand.context() },
        ) {
            Ok(_) | Err(Cause::Protocol(_)) => {}
            Err(cause) => return Err(cause),
        }
    }
    // Chromium drops some cookies without an error, so only its jar shows which it took.
    let key = |cookie: &Cookie| (cookie.name.clone(), cookie.value.clone(), cookie.host());
    let taken: HashSet<_> = jar(&mut errand)?.iter().map(key).collect();
    let refused = live.iter().filter(|cookie| !taken.contains(&key(cookie))).count();
    for Origin { origin, local_storage, .. } in &state.origins {
        visit::<IgnoredAny>(&mut errand, origin, WRITE, json!(local_storage))?;
    }
    Ok((refused > 0).then(|| {
        format!(
            "the browser would not take {refused} of the storage state's {} cookies, as it takes none with sameSite \"None\" that is not secure; if the login is gone, save it again from Chromium",
            state.cookies.len()
        )
    }))
}

fn for_browser(cookie: &Cookie) -> Cookie {
    let partition_key = cookie.partition_key.as_ref().map(|site| {
        // A file that does not say has, most likely, a cookie that the site in the tab set for itself.
        let is_third_party = || {
            let top = site.as_str().and_then(|site| Url::parse(site).ok());
            let top = top.as_ref().and_then(Url::host_str).unwrap_or_default();
            !format!(".{}", cookie.host()).ends_with(&format!(".{top}"))
        };
        let is_cross_site = cookie.has_cross_site_ancestor.unwrap_or_else(is_third_party);
        json!({"topLevelSite": site, "hasCrossSiteAncestor": is_cross_site})
    });
    let expires = cookie.expires.filter(|&seconds| seconds >= 0.0);
    Cookie { expires, partition_key, has_cross_site_ancestor: None, ..cookie.clone() }
}

fn jar(errand: &mut Errand) -> Result<Vec<Cookie>, Cause> {
    #[derive(Deserialize)]
    struct Jar {
        cookies: Vec<Cookie>,
    }
    Ok(errand
        .ask::<Jar>(BROWSER, Request::Cookies { browser_context_id: errand.context() })?
        .cookies)
}

/// All cookies, and the local storage of `origins`. Blocks until it is done.
pub fn collect(
    connection: &mut Connection,
    origins: impl IntoIterator<Item = String>,
) -> Result<StorageState, Cause> {
    let mut errand = Errand::new(connection);
    let mut cookies = jar(&mut errand)?;
    for cookie in &mut cookies {
        if let Some(mut key) = cookie.partition_key.take() {
            cookie.has_cross_site_ancestor = key["hasCrossSiteAncestor"].as_bool();
            cookie.partition_key = Some(key["topLevelSite"].take());
        }
        // Playwright requires it, and this is what browsers take for none.
        cookie.same_site.get_or_insert_with(|| "Lax".into());
    }
    let mut state = StorageState { cookies, origins: Vec::new() };
    for origin in origins {
        let local_storage: Vec<Item> = visit(&mut errand, &origin, READ, Value::Null)?;
        if !local_storage.is_empty() {
            state.origins.push(Origin { origin, local_storage, indexed_db: Vec::new() });
        }
    }
    Ok(state)
}

fn visit<T: DeserializeOwned>(
    errand: &mut Errand,
    origin: &str,
    function: &str,
    value: Value,
) -> Result<T, Cause> {
    errand.visit(origin, function, value)?.map_err(|_| {
        Cause::BadStorageState(format!("the local storage of {origin} is full or out of reach"))
    })
}
