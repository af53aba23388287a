//! Fetching a file through the browser, so that it has the same login, proxy and certificates as the pages.

use serde::Deserialize;
use serde_json::json;

use crate::connection::{Errand, PATIENCE};
use crate::{Address, BrowserError, Cause, Options, Page, Viewport};

const FETCH: &str = "async ([url, mostBytes, ms]) => {
    const reply = await fetch(url, { mode: 'same-origin', signal: AbortSignal.timeout(ms) });
    const reader = new FileReader();
    reader.readAsDataURL((await reply.blob()).slice(0, mostBytes));
    await new Promise((resolve) => (reader.onloadend = resolve));
    return { status: reply.status, base64: reader.result.split(',')[1] ?? '' };
}";

#[derive(Deserialize)]
struct Fetched {
    status: u16,
    base64: String,
}

/// The first `most_bytes` of what is at a web `address`. No redirect to another origin is followed.
pub fn fetch(
    address: &Address,
    most_bytes: u64,
    options: &Options,
) -> Result<Vec<u8>, BrowserError> {
    let fetch = || {
        let viewport = Viewport { width: 400, height: 300, scale: 1.0 };
        let mut page =
            Page::open(address, options, viewport, false).map_err(|error| error.cause)?;
        page.connection.log_in(address);
        let time = options.timeout.min(PATIENCE.mul_f64(0.9));
        let arguments = json!([address.in_full(), most_bytes, time.as_millis()]);
        let origin = address.url().origin().ascii_serialization();
        match Errand::new(&mut page.connection).visit(&origin, FETCH, arguments)? {
            Ok(Fetched { status: status @ 400.., .. }) => Err(Cause::Http(status)),
            Ok(Fetched { base64, .. }) => {
                base64_simd::STANDARD.decode_to_vec(base64).map_err(Cause::protocol)
            }
            Err(_) => Err(Cause::NotFetched),
        }
    };
    fetch().map_err(|cause| cause.at(address))
}
