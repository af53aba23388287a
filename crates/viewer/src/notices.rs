//! Messages that float over the foot of the stage.

use std::time::Duration;

use askance::internal::printable;
use eframe::egui::{self, Align2, Rect, RichText, vec2};

use crate::theme::WARNING;

const NEWS_SECONDS: f64 = 4.0;
const MOST: usize = 3;

struct Notice {
    text: String,
    is_problem: bool,
    /// By egui's clock.
    first_shown: Option<f64>,
}

/// News goes by itself; a problem stays until it is dismissed.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn news(&mut self, text: impl std::fmt::Display) {
        self.add(printable(text), false);
    }

    /// Also goes to stderr, where it can be copied from.
    pub fn problem(&mut self, text: impl std::fmt::Display) {
        use std::io::Write;
        let text = printable(text);
        if self.0.iter().all(|notice| notice.text != text) {
            let _ = writeln!(std::io::stderr(), "{text}");
            self.add(text, true);
        }
    }

    fn add(&mut self, text: String, is_problem: bool) {
        if self.0.len() == MOST {
            self.0.remove(0);
        }
        self.0.push(Notice { text, is_problem, first_shown: None });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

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
