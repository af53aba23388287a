//! The audit of a page that Playwright has open, for `crates/js/package/playwright.cjs`. Requests and replies cross as JSON.

#![cfg(target_family = "wasm")]

#[path = "../../js/src/spelling.rs"]
mod spelling;

use std::any::Any;
use std::path::Path;

use anyhow::{Result, anyhow};
use askance::hosted::{self, EVENTS, Gathered, Reply, Store, Turn};
use askance::jobs::Control;
use askance::options;
use wasm_bindgen::prelude::*;

use self::spelling::SPELLING;

#[wasm_bindgen]
extern "C" {
    /// The verbs of a [`Store`]. Each throws a message that names the file.
    #[derive(Clone)]
    pub type Files;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_file(this: &Files, path: &str) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn write_file(this: &Files, path: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = lock)]
    fn lock_file(this: &Files, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn unlock(this: &Files, path: &str);

    #[wasm_bindgen(js_name = String)]
    fn text_of(value: &JsValue) -> String;
}

fn thrown(error: JsValue) -> anyhow::Error {
    anyhow!("{}", text_of(&error).trim_start_matches("Error: "))
}

struct Lock(Files, String);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.unlock(&self.1);
    }
}

impl Store for Files {
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.read_file(&path.to_string_lossy()).map_err(thrown)
    }

    fn write(&self, path: &Path, text: &str) -> Result<()> {
        self.write_file(&path.to_string_lossy(), text).map_err(thrown)
    }

    fn lock(&self, path: &Path) -> Result<Box<dyn Any>> {
        self.lock_file(&path.to_string_lossy()).map_err(thrown)?;
        Ok(Box::new(Lock(self.clone(), path.to_string_lossy().into())))
    }
}

#[wasm_bindgen]
pub struct Hosted {
    audit: hosted::Hosted,
    gathered: Option<Box<Gathered>>,
    files: Files,
}

fn control() -> Control {
    Control::default().with_spelling(SPELLING)
}

#[wasm_bindgen]
impl Hosted {
    #[wasm_bindgen(constructor)]
    pub fn new(given: &str, hosting: &str, files: Files) -> Result<Hosted, JsError> {
        let job = options::read(&hosted::fields(), serde_json::from_str(given)?, SPELLING)?;
        let audit = hosted::Hosted::new(&job, serde_json::from_str(hosting)?, &files, &control())?;
        Ok(Self { audit, gathered: None, files })
    }

    pub fn events() -> Vec<String> {
        EVENTS.map(String::from).into()
    }

    /// Gives the next request, or none once the page is measured.
    pub fn resume(
        &mut self,
        reply: Option<String>,
        picture: Option<Vec<u8>>,
    ) -> Result<Option<String>, JsError> {
        let mut reply = reply.as_deref().map(serde_json::from_str::<Reply>).transpose()?;
        if let Some((reply, picture)) = reply.as_mut().zip(picture) {
            reply.bytes = picture;
        }
        match self.audit.resume(reply)? {
            Turn::Ask(ask) => Ok(Some(serde_json::to_string(&ask)?)),
            Turn::Done(gathered) => {
                self.gathered = Some(gathered);
                Ok(None)
            }
        }
    }

    pub fn judge(&mut self) -> Result<String, JsError> {
        let gathered =
            self.gathered.take().ok_or_else(|| JsError::new("the page is not measured"))?;
        Ok(serde_json::to_string(&gathered.judge(&self.files, &control())?)?)
    }
}
