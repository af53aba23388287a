//! What the viewer asks of its page, and through it of the workers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use eframe::egui;
use image::RgbaImage;
use js_sys::{Array, Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::work::Request;

#[wasm_bindgen]
extern "C" {
    /// `host` in `crates/site/static/page.js`, which says what each method does.
    pub type Host;
    #[wasm_bindgen(method)]
    fn call(this: &Host, worker: &str, request: &str, payload: JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn frame(this: &Host, is_still: bool) -> Promise;
    #[wasm_bindgen(method)]
    pub fn pick(this: &Host);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, kind: &str, bytes: Uint8Array);
    #[wasm_bindgen(method)]
    pub fn notify(this: &Host, text: &str, is_problem: bool);
    #[wasm_bindgen(method)]
    pub fn tell(this: &Host, state: &str);
    #[wasm_bindgen(method, catch)]
    pub fn stored(this: &Host) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn store(this: &Host, text: &str) -> Result<(), JsValue>;
}

#[derive(Clone)]
pub struct Link {
    pub host: Rc<Host>,
    /// Of the canvas that is in use.
    pub ctx: Rc<RefCell<egui::Context>>,
}

/// Work under way, which wakes the viewer when it is done.
pub struct Pending<T>(Rc<Cell<Option<Result<T>>>>);

/// Empties `pending` when its work is over.
pub fn finished<T>(pending: &mut Option<Pending<T>>) -> Option<Result<T>> {
    pending.as_ref()?.0.take().inspect(|_| *pending = None)
}

pub fn error(thrown: JsValue) -> anyhow::Error {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => anyhow!(String::from(error.message())),
        None => anyhow!("{thrown:?}"),
    }
}

/// RGBA as a payload.
pub fn rows(rgba: Uint8Array, width: u32) -> JsValue {
    Array::of2(&rgba, &width.into()).into()
}

pub fn pixels(image: &RgbaImage) -> JsValue {
    rows(Uint8Array::from(&image.as_raw()[..]), image.width())
}

impl Link {
    pub fn new(host: Host) -> Self {
        Self { host: Rc::new(host), ctx: Rc::default() }
    }

    pub fn wake(&self) {
        self.ctx.borrow().request_repaint();
    }

    /// The reply's bytes stay outside this module's memory until they are asked for.
    pub async fn call<T: DeserializeOwned>(
        &self,
        request: Request,
        payload: JsValue,
    ) -> Result<(T, Uint8Array)> {
        let called = self.host.call(request.worker(), &serde_json::to_string(&request)?, payload);
        let reply = Array::from(&JsFuture::from(called).await.map_err(error)?);
        Ok((
            serde_json::from_str(&reply.get(0).as_string().unwrap_or_default())?,
            reply.get(1).unchecked_into(),
        ))
    }

    pub fn start<T: 'static>(
        &self,
        work: impl AsyncFnOnce(&Self) -> Result<T> + 'static,
    ) -> Pending<T> {
        let (outcome, link) = (Rc::new(Cell::new(None)), self.clone());
        let pending = Pending(outcome.clone());
        spawn_local(async move {
            outcome.set(Some(work(&link).await));
            link.wake();
        });
        pending
    }
}
