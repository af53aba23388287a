//! All that surrounds the stage, and that full screen leaves out.

use eframe::egui::{self, Align, Layout, Rect, Ui, UiBuilder};

use super::Viewer;
use crate::source::{Opened, Source};
use crate::stage::Scene;
use crate::{panel, status, theme, welcome};

/// Where the lines of the readout go.
pub(super) struct Readout {
    status: Rect,
    live: Option<Rect>,
}

impl Viewer {
    /// Before the stage, which gets the room that is left.
    pub(super) fn show_controls(&mut self, ui: &mut Ui) -> Readout {
        let ctx = &ui.ctx().clone();
        let mut actions = Vec::new();
        let toolbar = egui::Panel::top("toolbar").frame(theme::bar(ui, 8));
        let entered = toolbar
            .show(ui, |ui| self.toolbar.show(ui, &self.source, self.panel_shown, &mut actions));
        if let Some(text) = entered.inner {
            self.open(ctx, move |options| Opened::text(&text, options));
        }
        if self.is_first_run && self.tracker.is_none() && welcome::show(ui) {
            self.store("the welcome will be shown again");
            ctx.request_repaint();
        }
        // Its room is taken now, and filled when this frame's figures are known.
        let status = egui::Panel::bottom("status").frame(theme::bar(ui, 2)).exact_size(28.0);
        let status = status.show(ui, |ui| ui.max_rect()).inner;
        let live = (self.tracker.is_some() || self.log.is_some()).then(|| {
            let bar = egui::Panel::bottom("live").frame(theme::bar(ui, 2)).exact_size(28.0);
            bar.show(ui, |ui| ui.max_rect()).inner
        });
        if self.panel_shown {
            let panel = egui::Panel::right("controls").frame(theme::bar(ui, 4));
            panel.exact_size(panel::WIDTH).resizable(false).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let screen = match (&self.replay, self.calibration) {
                        (Some(_), _) => "The participant's, at this zoom",
                        (None, Some(_)) => "Measured with a card and a distance",
                        (None, None) => "Assumed: a laptop at 50 cm",
                    };
                    let state = panel::State {
                        is_pinned: self.stage.pinned,
                        is_recording: self.recorder.is_some(),
                        device: self.options.geometry.display,
                        is_dark: matches!(self.source, Source::Page(_))
                            .then_some(self.options.page.dark),
                        screen,
                        judging: &self.judging,
                    };
                    panel::show(ui, &mut self.look, &state, &mut actions)
                        .unwrap_or_else(|problem| self.notices.problem(problem));
                });
            });
        }
        if let Some(timeline) = &mut self.timeline {
            let bar = egui::Panel::bottom("timeline").frame(theme::bar(ui, 6)).exact_size(38.0);
            bar.show(ui, |ui| timeline.show(ui, self.replay.as_ref(), &mut actions));
        }
        for action in actions {
            self.perform(ctx, action);
            ctx.request_repaint();
        }
        Readout { status, live }
    }

    pub(super) fn show_readout(&self, ui: &mut Ui, readout: Readout, scene: Option<&Scene>) {
        let activity = self.activity(ui.ctx());
        let mut line = ui.new_child(UiBuilder::new().max_rect(readout.status));
        status::show(&mut line, scene, &self.look.settings, &self.stage, &self.surface, activity);
        if let Some(rect) = readout.live {
            let line = UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
            self.show_live_status(&mut ui.new_child(line));
        }
    }

    fn activity(&self, ctx: &egui::Context) -> &'static str {
        match &self.source {
            _ if ctx.input(|input| !input.raw.hovered_files.is_empty()) => "Drop it to open it",
            _ if self.opening.is_some() => "Opening…",
            _ if self.judging.is_choosing => "Drag a box round the target, or click it",
            _ if self.recorder.is_some() => "Recording the gaze. T stops and saves",
            _ if self.replay.is_some() => "Space plays. J and K step through the fixations",
            Source::Page(page) if page.loading => "Loading…",
            _ if self.tracker.is_some() => "F11 shows the stimulus alone",
            Source::Page(_) if self.stage.pinned => "Look at the cross. Alt+click lets it go",
            Source::Page(_) => {
                "The pointer is the eye. Alt+click pins it. Hold Alt+O for the original"
            }
            Source::Still(_) if self.stage.pinned => "Look at the cross. A click lets it go",
            Source::Still(_) => "The pointer is the eye. A click pins it. Hold O for the original",
        }
    }
}
