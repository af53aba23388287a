//! A storage state, into a browser and out of it. Only a page of its origin can reach local storage,
//! so a tab visits each origin, and is answered with an empty page in place of the network.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::{Cookie, Item, Origin, StorageState};
use crate::Cause;
use crate::connection::{BROWSER, Connection, Errand};
use crate::protocol::{Argument, Called, Request, World};

const WRITE: &str =
    "(items) => items.forEach(({ name, value }) => localStorage.setItem(name, value))";
const READ: &str = "() => Object.keys(localStorage).sort().map((name) => ({ name, value: localStorage.getItem(name) }))";

/// Blocks until it is done.
pub fn restore(connection: &mut Connection, state: &StorageState) -> Result<(), Cause> {
    let mut errand = Errand::new(connection);
    for (number, cookie) in (1..).zip(&state.cookies) {
        let mut cookie = cookie.clone();
        cookie.expires = cookie.expires.filter(|&seconds| seconds >= 0.0);
        cookie.partition_key = cookie
            .partition_key
            .map(|site| json!({"topLevelSite": site, "hasCrossSiteAncestor": true}));
        let refused = |cause| match cause {
            Cause::Protocol(_) => {
                Cause::BadStorageState(format!("the browser refuses cookie {number}"))
            }
            other => other,
        };
        errand
            .ask::<IgnoredAny>(BROWSER, Request::SetCookies { cookies: json!([cookie]) })
            .map_err(refused)?;
    }
    for Origin { origin, local_storage, .. } in &state.origins {
        visit::<IgnoredAny>(&mut errand, origin, WRITE, json!(local_storage))?;
    }
    Ok(())
}

/// All cookies, and the local storage of `origins`. Blocks until it is done.
pub fn collect(
    connection: &mut Connection,
    origins: impl IntoIterator<Item = String>,
) -> Result<StorageState, Cause> {
    #[derive(Deserialize)]
    struct Jar {
        cookies: Vec<Cookie>,
    }
    let mut errand = Errand::new(connection);
    let Jar { mut cookies } = errand.ask(BROWSER, Request::Cookies)?;
    for cookie in &mut cookies {
        cookie.partition_key =
            cookie.partition_key.take().map(|mut key| key["topLevelSite"].take());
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
    let (session, frame) = errand.tab()?;
    errand.ask::<IgnoredAny>(&session, Request::Navigate { url: origin })?;
    let world: World = errand.ask(&session, Request::world(&frame))?;
    let called: Called =
        errand.ask(&session, Request::call(function, &[Argument { value }], world.into()))?;
    called.value().map_err(|_| {
        Cause::BadStorageState(format!("the local storage of {origin} is full or out of reach"))
    })
}
