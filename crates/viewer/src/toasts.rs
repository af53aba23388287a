//! Notices, floating over the foot of the stage.

use std::time::Duration;

use eframe::egui::{self, Align2, Rect, RichText, vec2};

use crate::notices::Notices;
use crate::theme::WARNING;

const NEWS_SECONDS: f64 = 4.0;

impl Notices {
    pub fn show(&mut self, ctx: &egui::Context, stage: Rect) {
        let now = ctx.input(|input| input.time);
        self.0.retain_mut(|notice| {
            let left = NEWS_SECONDS - (now - *notice.first_shown.get_or_insert(now));
            if !notice.is_problem && left > 0.0 {
                ctx.request_repaint_after(Duration::from_secs_f64(left));
            }
            notice.is_problem || left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices")).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(stage.center_bottom() - vec2(0.0, 16.0)).show(ctx, |ui| {
            ui.set_max_width((stage.width() - 64.0).min(620.0));
            self.0.retain(|notice| {
                let frame = egui::Frame::popup(ui.style()).inner_margin(12);
                let dismissed = frame.show(ui, |ui| {
                    let text = RichText::new(&notice.text);
                    ui.label(if notice.is_problem { text.color(WARNING) } else { text });
                    notice.is_problem && ui.button("Dismiss (Esc)").clicked()
                });
                !dismissed.inner
            });
        });
    }
}
