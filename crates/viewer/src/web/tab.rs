//! The tab's state, and one frame of it.

use anyhow::Result;
use askance::jobs::Geometry;
use askance::{Backend, Settings};
use eframe::egui::{self, Ui};
use js_sys::Uint8Array;

use super::examiner::Asker;
use super::host::{self, Link};
use super::picture::{Picture, Shown};
use super::saving::Saving;
use super::stored::Stored;
use super::surface::Surface;
use crate::action::{self, Action, Listener};
use crate::judging::Examiner;
use crate::stage::{self, Scene};
use crate::view::View;
use crate::{calibration, panel, status, theme, welcome};

pub struct Tab {
    link: Link,
    view: View,
    geometry: Geometry,
    pub picture: Picture,
    surface: Surface,
    asker: Asker,
    saving: Saving,
    is_welcomed: bool,
    /// As last read or written. None if what is stored cannot be used, and so is left alone.
    stored: Option<Stored>,
    /// From the page's buttons.
    requests: Vec<Action>,
    /// What the page was last told.
    told: String,
}

impl Tab {
    pub fn new(link: Link, backend: Backend, is_on_phone: bool) -> Self {
        let read = Stored::read(&link.host);
        let stored = read.as_ref().cloned().unwrap_or_default();
        let mut view = View::new(stored.settings);
        (view.calibration, view.is_on_phone, view.panel_shown) =
            (stored.calibration, is_on_phone, stored.panel_shown);
        (view.look.rings, view.look.split) = (stored.rings, stored.split);
        if let Err(cause) = &read {
            view.notices.problem(format_args!(
                "The stored settings cannot be used ({cause}), and are left as they are. To keep new ones, allow or clear this site's data."
            ));
        }
        let (mut geometry, mut picture) = (Geometry::default(), Picture::new(&link));
        geometry.display = stored.device;
        picture.open("example".into(), host::rows(Uint8Array::from(crate::EXAMPLE), 0), Some(2.0));
        Self {
            view,
            geometry,
            picture,
            surface: Surface::new(&link, backend),
            asker: Asker::new(&link),
            saving: Saving::new(&link),
            is_welcomed: stored.is_welcomed,
            stored: read.ok(),
            requests: Vec::new(),
            told: String::new(),
            link,
        }
    }

    /// Textures belong to one canvas.
    pub fn attach(&mut self, ctx: &egui::Context) {
        theme::install(ctx);
        self.link.ctx.replace(ctx.clone());
        self.surface.forget();
        self.view.judging.heat = None;
    }

    pub fn request(&mut self, action: Action) {
        self.requests.push(action);
        self.link.wake();
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.catch_up(ctx);
        let original = self.take_input(ctx);
        self.view.look.settings.viewing = calibration::viewing(ctx, self.view.screen());
        self.is_welcomed = self.is_welcomed || welcome::show(ui, self.view.is_on_phone);
        let readout = (!theme::is_narrow(ctx)).then(|| status::reserve(ui, "status"));
        let state = panel::State {
            is_recording: None,
            device: self.geometry.display,
            is_dark: None,
            is_replaying: false,
        };
        self.view.show_panel(ui, state, &mut self.requests);
        if !self.requests.is_empty() {
            ctx.request_repaint();
        }
        let centre = theme::stage(ui);
        let scene =
            centre.show(ui, |ui| self.show_stage(ui, original)).inner.unwrap_or_else(|problem| {
                self.view.notices.problem(format_args!("{problem:#}"));
                None
            });
        self.picture.go_on(!self.surface.is_busy(), ctx.pixels_per_point().into());
        if let (Some(rect), Some(speed)) = (readout, &self.surface.speed) {
            status::show(ui, rect, scene.as_ref(), &self.view, speed, status::hint(&self.view));
        }
        self.view.show_dialog(ctx);
        self.store();
        self.tell(ctx, scene.as_ref());
    }

    fn catch_up(&mut self, ctx: &egui::Context) {
        if self.picture.catch_up(&mut self.view.notices) {
            self.surface.forget();
            self.asker.rest();
            self.view.stage.wanted_zoom = None;
            self.view.judging.clear_target();
        }
        self.surface.catch_up();
        self.surface.failure.take().inspect(|failure| self.view.notices.problem(failure));
        self.asker.catch_up();
        self.saving.catch_up(ctx, &mut self.view.notices);
    }

    /// Says whether the original is wanted.
    fn take_input(&mut self, ctx: &egui::Context) -> bool {
        let (mut listener, has_keys) = (Listener::of(ctx, false), !self.view.has_dialog());
        if has_keys {
            self.requests
                .extend(ctx.input_mut(|input| action::take_shortcuts(input, &mut listener)));
        }
        for action in std::mem::take(&mut self.requests) {
            match action {
                Action::Open => self.link.host.pick(),
                Action::Save | Action::SaveAs => self.saving.wants_view = true,
                Action::SaveReport(_) => self.saving.wants_report = true,
                Action::Device(device) => {
                    (self.geometry.display, self.view.stage.wanted_zoom) = (device, None)
                }
                _ => self.view.perform(
                    ctx,
                    action,
                    self.picture.shown.as_mut().map(|shown| &mut shown.pane),
                ),
            }
        }
        has_keys && ctx.input(|input| action::original_is_held(input, listener))
    }

    fn show_stage(&mut self, ui: &Ui, original: bool) -> Result<Option<Scene>> {
        let (view, picture, ctx) = (&mut self.view, &mut self.picture, ui.ctx());
        let Some(Shown { name, marked, pane }) = &mut picture.shown else { return Ok(None) };
        let [true_size, _] = view.true_size(ctx, self.geometry, &Settings::default(), *marked)?;
        let pixels = |crop| picture.crops.within(crop);
        let Some(scene) = view.stage.arrange(ui, (name, pane), &view.look, true_size, pixels)?
        else {
            return Ok(None);
        };
        let (name, makers) = (name.clone(), (&mut self.surface, &mut self.asker));
        view.paint(ui, (&scene, picture.placement()), makers, [original, true])?;

        // What is saved must be what its record says, and not the last rendering.
        let can_save = !self.surface.is_busy() && !self.saving.is_busy() && !view.has_dialog();
        if can_save && std::mem::take(&mut self.saving.wants_view) {
            let mut job = view.save_job(ctx, &scene, [original, true]);
            job.backend = self.surface.speed.as_ref().map_or(Backend::Cpu, |speed| speed.backend);
            job.display = self.geometry.display;
            self.saving.view(ctx, &name, scene.rect.intersect(view.stage.rect), job);
        }
        if can_save && std::mem::take(&mut self.saving.wants_report) {
            match view.report_job(&scene, &name) {
                Ok(job) => self.saving.report(&name, &scene.pixels, job),
                Err(problem) => view.notices.problem(problem),
            }
        }
        if self.saving.is_taking_view() {
            return Ok(Some(scene));
        }
        view.stage.handles(
            ui,
            &scene,
            picture.shown.as_mut().map(|shown| &mut shown.pane),
            &mut view.look,
            true_size,
        );
        Ok(Some(scene))
    }

    fn store(&mut self) {
        let View { look, calibration, panel_shown, .. } = &self.view;
        let mut settings = look.settings.clone();
        settings.viewing = Settings::default().viewing;
        let now = Stored {
            calibration: *calibration,
            device: self.geometry.display,
            settings,
            panel_shown: *panel_shown,
            rings: look.rings,
            split: look.split,
            is_welcomed: self.is_welcomed,
            ..Stored::default()
        };
        if self.stored.as_ref().is_some_and(|stored| *stored != now) {
            let written = now.write(&self.link.host);
            self.stored = written.is_ok().then_some(now);
            if let Err(cause) = written {
                self.view.notices.problem(format_args!(
                    "Settings hold only until a reload, since they cannot be stored ({cause})."
                ));
            }
        }
    }

    /// All that the page shows as text. `State` in `page.js` has the fields.
    fn tell(&mut self, ctx: &egui::Context, scene: Option<&Scene>) {
        for notice in self.view.notices.0.drain(..) {
            self.link.host.notify(&notice.text, notice.is_problem);
        }
        let Self { view, picture, saving, .. } = &*self;
        let activity = match scene {
            _ if picture.is_opening() => "Opening…",
            _ if saving.is_busy() || saving.wants_view || saving.wants_report => "Saving…",
            None => "Preparing…",
            Some(_) if !self.surface.has_texture() && self.surface.is_busy() => "Preparing…",
            Some(_) => "",
        };
        let (corner, magnification) = picture.placement();
        let in_picture = |at: [f64; 2]| {
            [0, 1].map(|axis| ((at[axis] + corner[axis]) / magnification[axis]).round())
        };
        let target = view.judging.region.map(|[x, y, width, height]| {
            let [from, to] =
                [[x, y], [x + width, y + height]].map(|at| in_picture(at.map(|edge| edge as f64)));
            [from[0], from[1], to[0] - from[0], to[1] - from[1]]
        });
        let is_busy = self.surface.is_busy() || self.asker.is_busy() || picture.crops.is_busy();
        let state = serde_json::json!({
            "name": picture.shown.as_ref().map(|shown| &shown.name),

            "activity": activity,
            "isBusy": is_busy || !activity.is_empty() || ctx.has_requested_repaint(),
            "speed": self.surface.speed.as_ref().map(|it| (it.backend, &it.description, &it.reason)),
            "gaze": scene.map(|scene| in_picture(scene.eye.gaze)),
            "target": target,
            "zoom": view.stage.zoom,
            "isChoosing": view.judging.is_choosing,
            "looking": format!("{}, observer {}", view.look.settings.mode, view.look.settings.observer),
            "verdict": view.judging.lines,
            "panelShown": view.panel_shown,
            "stageHasKeys": !view.has_dialog() && ctx.memory(|memory| memory.focused().is_none_or(|id| id == stage::id())),
        })
        .to_string();
        if self.told != state {
            self.link.host.tell(&state);
            self.told = state;
        }
    }
}
