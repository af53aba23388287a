//! The viewer's state, and one frame of it.

use std::path::PathBuf;

use anyhow::Result;
use askance_browser::Command;
use askance_imaging::Record;
use eframe::egui::{self, Event, Key, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use crate::action::{self, Action, Listener};
use crate::calibration::{self, Outcome};
use crate::look::Look;
use crate::notices::Notices;
use crate::page::Page;
use crate::source::{self, Opened, Pending, Source, finished, in_background};
use crate::stage::{self, Scene, Stage};
use crate::stored::{self, Calibration};
use crate::surface::Surface;
use crate::toolbar::Toolbar;
use crate::{Options, help, panel, saving, status, theme};

enum Dialog {
    Help,
    Calibration(Calibration),
}

pub struct Viewer {
    options: Options,
    pub source: Source,
    look: Look,
    pub stage: Stage,
    pub surface: Surface,
    calibration: Option<Calibration>,
    toolbar: Toolbar,
    notices: Notices,
    panel_shown: bool,
    dialog: Option<Dialog>,
    opening: Option<Pending<Opened>>,
    saving: Option<Pending<PathBuf>>,
    /// Whether this frame is to be saved, and if so whether with a dialog.
    save_wanted: Option<bool>,
    title: String,
}

impl Viewer {
    pub fn new(ctx: &egui::Context, state: RenderState, options: Options, opened: Opened) -> Self {
        theme::install(ctx);
        let mut viewer = Self {
            source: Source::Page(Box::default()),
            look: Look { settings: options.settings.clone(), ..Look::default() },
            stage: Stage::default(),
            surface: Surface::new(state, options.backend),
            calibration: None,
            toolbar: Toolbar::default(),
            notices: Notices::default(),
            panel_shown: true,
            dialog: None,
            opening: None,
            saving: None,
            save_wanted: None,
            title: String::new(),
            options,
        };
        viewer.adopt(opened);
        match viewer.options.settings_file.as_deref().map_or(Ok(None), stored::read) {
            Ok(calibration) => viewer.calibration = calibration,
            Err(problem) => viewer.notices.problem(problem),
        }
        viewer
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.catch_up(ctx);
        let original = self.take_input(ctx);
        self.look.settings.viewing = calibration::viewing(ctx, self.calibration);

        let mut actions = Vec::new();
        let toolbar = egui::Panel::top("toolbar").frame(theme::bar(ui, 8));
        let entered = toolbar
            .show(ui, |ui| self.toolbar.show(ui, &self.source, self.panel_shown, &mut actions));
        if let Some(text) = entered.inner {
            self.open(ctx, move |options| Opened::text(&text, options));
        }
        // Its room is taken now, and filled when this frame's figures are known.
        let status = egui::Panel::bottom("status").frame(theme::bar(ui, 2)).exact_size(28.0);
        let status = status.show(ui, |ui| ui.max_rect()).inner;
        if self.panel_shown {
            let panel = egui::Panel::right("controls").frame(theme::bar(ui, 4));
            panel.exact_size(panel::WIDTH).resizable(false).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let calibrated = self.calibration.is_some();
                    panel::show(
                        ui,
                        &mut self.look,
                        &mut self.stage.pinned,
                        calibrated,
                        &mut actions,
                    );
                });
            });
        }
        for action in actions {
            self.perform(ctx, action);
            ctx.request_repaint();
        }

        let is_saving = self.save_wanted.is_some();
        let centre = egui::CentralPanel::no_frame().frame(egui::Frame::NONE.fill(theme::STAGE));
        let scene =
            centre.show(ui, |ui| self.show_stage(ui, original)).inner.unwrap_or_else(|problem| {
                self.notices.problem(&problem);
                if problem.is::<askance_gpu::GpuError>() && self.surface.give_up_gpu() {
                    ctx.request_repaint();
                }
                None
            });
        let mut readout = ui.new_child(egui::UiBuilder::new().max_rect(status));
        let settings = &self.look.settings;
        status::show(
            &mut readout,
            scene.as_ref(),
            settings,
            &self.stage,
            &self.surface,
            self.activity(ctx),
        );
        if !is_saving {
            self.notices.show(ctx, self.stage.rect);
            self.show_dialogs(ctx);
        }
    }

    fn show_stage(&mut self, ui: &mut Ui, original: bool) -> Result<Option<Scene>> {
        let (true_size, save_wanted) =
            (self.true_size(ui.pixels_per_point()), self.save_wanted.take());
        let Some(scene) = self.stage.arrange(ui, &mut self.source, &self.look, true_size)? else {
            return Ok(None);
        };
        self.stage.paint(ui, &scene, &mut self.surface, &self.look, original)?;
        let Some(with_dialog) = save_wanted else {
            self.stage.handles(ui, &scene, &mut self.source, &mut self.look, true_size);
            return Ok(Some(scene));
        };
        let look = &self.look;
        let request = saving::Request {
            rect: scene.rect.intersect(self.stage.rect),
            record: Record {
                backend: self.surface.renderer().backend(),
                gazes: vec![scene.eye.gaze],
                overlay: original
                    || look.rings
                    || look.cells
                    || look.split.is_some()
                    || look.layer.is_some()
                    || self.stage.marks_gaze(),
                settings: look.settings.clone(),
            },
            folder: self.options.folder.clone(),
            stem: self.source.stem(),
            input: self.source.file(),
            with_dialog,
        };
        self.saving = Some(saving::start(ui.ctx(), request));
        Ok(Some(scene))
    }

    /// Screen pixels for each of a picture's pixels, or a page's CSS pixels, at 100%.
    fn true_size(&self, density: f32) -> f32 {
        match (self.options.ppd, &self.source) {
            (Some(ppd), _) => (self.look.settings.viewing.ppd() / ppd) as f32,
            (None, Source::Still(still)) => density / still.scale as f32,
            (None, Source::Page(_)) => density,
        }
    }

    fn activity(&self, ctx: &egui::Context) -> &'static str {
        match &self.source {
            _ if ctx.input(|input| !input.raw.hovered_files.is_empty()) => "Drop it to open it",
            _ if self.opening.is_some() => "Opening…",
            Source::Page(page) if page.loading => "Loading…",
            Source::Page(_) if self.stage.pinned => "Look at the cross. Alt+click lets it go",
            Source::Page(_) => "Alt+click pins the gaze. Hold Alt+O for the original",
            Source::Still(_) if self.stage.pinned => "Look at the cross. A click lets it go",
            Source::Still(_) => "Click to pin the gaze. Hold O for the original",
        }
    }

    fn catch_up(&mut self, ctx: &egui::Context) {
        match finished(&mut self.opening) {
            Some(Ok(opened)) => self.adopt(opened),
            Some(Err(problem)) => self.notices.problem(problem),
            None => {}
        }
        match finished(&mut self.saving) {
            Some(Ok(path)) => self.notices.news(format_args!("Saved {}", path.display())),
            Some(Err(problem)) => self.notices.problem(problem),
            None => {}
        }
        if let Source::Page(page) = &mut self.source {
            page.catch_up(ctx, &mut self.notices);
        }
        if self.title != self.source.title() {
            self.title = self.source.title().into();
            // Window systems refuse some control characters, which a page may put in its title.
            let title = self.title.replace(char::is_control, " ");
            ctx.send_viewport_cmd(ViewportCommand::Title(format!("{title} - askance")));
        }
    }

    pub fn adopt(&mut self, opened: Opened) {
        self.notices.clear();
        self.source = match (opened, &mut self.source) {
            (Opened::Page(address), Source::Page(page)) if page.is_started() => {
                return page.send(Command::Navigate(address));
            }
            (Opened::Page(address), _) => Source::Page(Page::new(address).into()),
            (Opened::Still(mut still, warning), old) => {
                warning.into_iter().for_each(|warning| self.notices.problem(warning));
                if let Source::Still(old) = old
                    && old.path.is_some()
                    && old.path == still.path
                {
                    // A file read again stays where it was.
                    still.scroll = old.scroll;
                    return *old = still;
                }
                Source::Still(still)
            }
        };
        self.stage.wanted_zoom = None;
    }

    fn open(
        &mut self,
        ctx: &egui::Context,
        open: impl FnOnce(&Options) -> Result<Opened> + Send + 'static,
    ) {
        let options = self.options.clone();
        self.opening = Some(in_background(ctx, move || Some(open(&options))));
    }

    /// Acts on shortcuts, drops and pastes, and says whether the original is wanted.
    fn take_input(&mut self, ctx: &egui::Context) -> bool {
        let page = if let Source::Page(page) = &self.source { Some(page) } else { None };
        if self.dialog.is_some() || page.is_some_and(|page| page.has_dialog()) {
            return false;
        }
        let mut listener = match ctx.memory(|memory| memory.focused()) {
            _ if ctx.text_edit_focused() => Listener::TextField,
            Some(id) if id != stage::id() => Listener::Control,
            _ if page.is_some() => Listener::Page,
            _ => Listener::Picture,
        };
        for action in ctx.input_mut(|input| action::take_shortcuts(input, &mut listener)) {
            self.perform(ctx, action);
        }
        let (events, dropped) =
            ctx.input(|input| (input.events.clone(), input.raw.dropped_files.first().cloned()));
        if let Some(file) = dropped {
            self.open(ctx, move |options| Opened::input(file.path(), options));
        }
        let density = ctx.pixels_per_point().into();
        for event in events {
            match event {
                Event::PasteImage(image) => {
                    self.open(ctx, move |options| Opened::pasted(&image, density, options))
                }
                Event::Paste(text) if matches!(listener, Listener::Picture | Listener::Control) => {
                    self.open(ctx, move |options| Opened::text(&text, options));
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => self.notices.clear(),
                _ => {}
            }
        }
        ctx.input(|input| action::original_is_held(input, listener))
    }

    fn perform(&mut self, ctx: &egui::Context, action: Action) {
        match (action, &mut self.source) {
            (Action::Open, _) => self.opening = Some(source::by_dialog(ctx, self.options.clone())),
            (Action::Save | Action::SaveAs, _) => self.save_wanted = Some(action == Action::SaveAs),
            (Action::EditAddress, _) => self.toolbar.edit_address(),
            (Action::Back | Action::Forward | Action::Reload, Source::Page(page)) => {
                self.notices.clear();
                page.send(match action {
                    Action::Back => Command::Back,
                    Action::Forward => Command::Forward,
                    _ => Command::Reload,
                });
            }
            (Action::Reload, Source::Still(still)) => {
                if let Some(path) = still.path.clone() {
                    self.open(ctx, move |options| Opened::input(&path, options));
                }
            }
            (Action::Scroll(heights), Source::Still(still)) => {
                let by = heights * self.stage.rect.height() * ctx.pixels_per_point();
                still.scroll.y = (still.scroll.y + by).clamp(0.0, f32::MAX);
            }
            (Action::Back | Action::Forward | Action::Scroll(_), _) => {}
            (Action::Zoom(steps), _) => self.stage.step_zoom(steps),
            (Action::TrueSize, _) => self.stage.wanted_zoom = Some(1.0),
            (Action::Fit, _) => self.stage.wanted_zoom = None,
            (Action::MoveGaze(by), source) => {
                let beyond = self.stage.move_gaze(by);
                if let Source::Still(still) = source {
                    still.scroll += beyond * ctx.pixels_per_point();
                }
            }
            (Action::Pin, _) => self.stage.pinned ^= true,
            (Action::Mode(mode), _) => (self.look.settings.mode, self.look.layer) = (mode, None),
            (Action::Split, _) => self.look.toggle_split(),
            (Action::MoveSplit(by), _) => self.look.move_split(by),
            (Action::Rings, _) => self.look.rings ^= true,
            (Action::NextGrid, _) => self.look.next_grid(),
            (Action::NextLevel, _) => self.look.next_level(),
            (Action::NextBand, _) => self.look.next_band(),
            (Action::NoLayer, _) => self.look.layer = None,
            (Action::Panel, _) => self.panel_shown ^= true,
            (Action::Help, _) => self.dialog = Some(Dialog::Help),
            (Action::Calibrate, _) => {
                self.dialog =
                    Some(Dialog::Calibration(self.calibration.unwrap_or(calibration::ASSUMED)));
            }
        }
    }

    fn show_dialogs(&mut self, ctx: &egui::Context) {
        let stays = match (&mut self.dialog, &mut self.source) {
            (None, Source::Page(page)) => return page.show_dialog(ctx),
            (None, _) => return,
            (Some(Dialog::Help), _) => help::show(ctx),
            (Some(Dialog::Calibration(draft)), _) => {
                let outcome = calibration::dialog(ctx, draft);
                if let Some(Outcome::Keep(calibration)) = outcome {
                    self.calibration = calibration;
                    let written = self
                        .options
                        .settings_file
                        .as_ref()
                        .map(|file| stored::write(file, calibration));
                    if let Some(Err(problem)) = written {
                        self.notices.problem(
                            problem.context("the calibration holds only until the window closes"),
                        );
                    }
                }
                outcome.is_none()
            }
        };
        if !stays {
            self.dialog = None;
            ctx.request_repaint();
        }
    }
}
