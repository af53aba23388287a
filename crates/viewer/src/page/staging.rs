//! A live page on the stage.

use anyhow::Result;
use eframe::egui::{Rect, Ui, Vec2};

use super::Page;
use crate::look::Look;
use crate::stage::{Scene, Stage};

/// Browsers lay out no smaller than this.
const LEAST_ZOOM: f32 = 0.5;

impl Page {
    /// As [`Stage::arrange`].
    pub fn arrange(
        &mut self,
        ui: &Ui,
        stage: &mut Stage,
        look: &Look,
        true_size: f32,
    ) -> Result<Option<Scene>> {
        let (response, room) = stage.take_input(ui, &self.title(), true);
        let density = ui.pixels_per_point();
        stage.wanted_zoom = stage.wanted_zoom.map(|zoom| zoom.max(LEAST_ZOOM));
        // A device keeps its width, so it can be no larger than the stage allows.
        let fitting = self.window().map_or(f32::INFINITY, |window| room.x / (window.x * true_size));
        stage.zoom = stage.wanted_zoom.unwrap_or(1.0).min(fitting);
        let size = self.lay_out(ui.ctx(), room, true_size * stage.zoom);
        let corner = self.window().map_or(Vec2::ZERO, |_| ((room - size) / 2.0).floor());
        self.forward(
            ui,
            &response,
            Rect::from_min_size(stage.rect.min + corner / density, size / density),
        );
        if response.hovered() || response.dragged() {
            ui.ctx().set_cursor_icon(self.cursor);
        }
        self.frame.clone().map(|frame| stage.scene(ui, &response, look, frame, corner)).transpose()
    }
}
