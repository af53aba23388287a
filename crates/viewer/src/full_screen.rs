//! Whether the window fills the screen, with nothing but the stimulus.

use eframe::egui::{Context, ViewportCommand};

pub struct FullScreen {
    pub is_on: bool,
    /// What the system said last. It may be slow to follow a request, or never do so.
    reported: bool,
}

impl FullScreen {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, reported: false }
    }

    pub fn set(&mut self, ctx: &Context, is_on: bool) {
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(is_on));
        }
    }

    /// Follows the system's own ways in and out.
    pub fn catch_up(&mut self, ctx: &Context) {
        let reported = ctx.input(|input| input.viewport().fullscreen);
        if let Some(now) = reported.filter(|&now| now != self.reported) {
            (self.is_on, self.reported) = (now, now);
        }
    }
}
