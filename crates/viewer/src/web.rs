//! The viewer in a browser's tab. The page's thread only draws: every pixel is decoded, resized, rendered and
//! judged in a worker, by another instance of the same module. `crates/site` has the page.

mod examiner;
mod host;
mod picture;
mod saving;
mod stored;
mod surface;
mod tab;
mod work;

use std::cell::RefCell;
use std::rc::Rc;

use eframe::egui;
use wasm_bindgen::prelude::*;

use self::host::{Host, Link};
use self::tab::Tab;
pub use self::work::Work;
use crate::action::Action;

/// The page's handle on the viewer.
#[wasm_bindgen]
pub struct Viewer {
    tab: Rc<RefCell<Tab>>,
    runner: eframe::WebRunner,
}

struct App(Rc<RefCell<Tab>>);

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.borrow_mut().show(ui);
    }
}

#[wasm_bindgen]
impl Viewer {
    /// `backend` is `auto`, `gpu` or `cpu`.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, backend: &str, is_on_phone: bool) -> Result<Self, JsError> {
        let tab = Tab::new(Link::new(host), backend.parse()?, is_on_phone);
        Ok(Self { tab: Rc::new(RefCell::new(tab)), runner: eframe::WebRunner::new() })
    }

    /// Call it again with a new canvas if this one's context is lost. Nothing else is.
    pub async fn attach(&self, canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
        let tab = self.tab.clone();
        let create = move |creation: &eframe::CreationContext| -> Result<Box<dyn eframe::App>, _> {
            tab.borrow_mut().attach(&creation.egui_ctx);
            Ok(Box::new(App(tab)))
        };
        // Dithering would add noise to pixels that are meant to be exact.
        let options = eframe::WebOptions { dithering: false, ..Default::default() };
        self.runner.start(canvas, options, Box::new(create)).await
    }

    /// `file` is a `Blob` or an `ImageBitmap`. `scale` is for a picture that has no mark of its own.
    pub fn open(&self, name: String, file: JsValue, scale: Option<f64>) {
        self.tab.borrow_mut().picture.open(name, file, scale);
    }

    /// Starts or stops asking the host for the frames of a capture.
    pub fn watch(&self, is_on: bool) {
        self.tab.borrow_mut().picture.watch(is_on);
    }

    /// Does what one of the page's buttons says.
    pub fn press(&self, button: &str) -> Result<(), JsError> {
        self.tab.borrow_mut().request(match button {
            "png" => Action::Save,
            "report" => Action::SaveReport(false),
            "controls" => Action::Panel,
            "keys" => Action::Help,
            _ => return Err(JsError::new(&format!("there is no button {button}"))),
        });
        Ok(())
    }
}
