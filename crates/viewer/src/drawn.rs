//! Learning that a frame is on its way to the screen.

use std::sync::Mutex;

use eframe::egui::{PaintCallbackInfo, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait};

struct Once<F>(Mutex<Option<F>>);

impl<F: FnOnce() + Send> CallbackTrait for Once<F> {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        _: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        if let Some(then) = self.0.lock().ok().and_then(|mut then| then.take()) {
            then();
        }
    }
}

/// Calls `then` as the window draws this frame, which is after any wait for the screen to have room
/// for it. A frame that is never drawn does not call it.
pub fn when_drawn(ui: &Ui, then: impl FnOnce() + Send + 'static) {
    ui.painter().add(Callback::new_paint_callback(ui.max_rect(), Once(Mutex::new(Some(then)))));
}
