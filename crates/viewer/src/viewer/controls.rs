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
        let entered = toolbar.show(ui, |ui| {
            self.toolbar.show(ui, &self.source, self.view.panel_shown, &mut actions)
        });
        if let Some(text) = entered.inner {
            self.open(ctx, move |options| Opened::text(&text, options));
        }
        if self.is_first_run && self.tracker.is_none() && welcome::show(ui) {
            self.store("the welcome will be shown again");
            ctx.request_repaint();
        }
        let status = status::reserve(ui, "status");
        let live =
            (self.tracker.is_some() || self.log.is_some()).then(|| status::reserve(ui, "live"));
        let state = panel::State {
            is_recording: self.recorder.is_some(),
            picture: self.picture_geometry().ok().flatten(),
            device: self.options.geometry.display,
            is_dark: matches!(self.source, Source::Page(_)).then_some(self.options.page.dark),
            is_replaying: self.replay.is_some(),
        };
        self.view.show_panel(ui, state, &mut actions);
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
        status::show(ui, readout.status, scene, &self.view, &self.surface.speed(), activity);
        if let Some(rect) = readout.live {
            let line = UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
            self.show_live_status(&mut ui.new_child(line));
        }
    }

    fn activity(&self, ctx: &egui::Context) -> &'static str {
        match &self.source {
            _ if ctx.input(|input| !input.raw.hovered_files.is_empty()) => "Drop it to open it",
            _ if self.opening.is_some() => "Opening…",
            _ if self.view.judging.is_choosing => status::hint(&self.view),
            _ if self.recorder.is_some() => "Recording the gaze. T stops and saves",
            _ if self.replay.is_some() => "Space plays. J and K step through the fixations",
            Source::Page(page) if page.loading => "Loading…",
            _ if self.tracker.is_some() => "F11 shows the stimulus alone",
            Source::Page(_) if self.view.stage.pinned => "Look at the cross. Alt+click lets it go",
            Source::Page(_) => {
                "The pointer is the eye. Alt+click pins it. Hold Alt+O for the original"
            }
            Source::Still(_) => status::hint(&self.view),
        }
    }
}
