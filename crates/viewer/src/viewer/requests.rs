//! Doing what the user asks for.

use anyhow::Result;
use askance::internal::emulation;
use askance_browser::{Command, StorageState};
use eframe::egui::{self, Event, Key, Modifiers};

use super::{Dialog, Viewer};
use crate::action::{self, Action, Listener};
use crate::page::Page;
use crate::source::{self, Opened, Source, in_background};
use crate::{Options, calibration, stage};

impl Viewer {
    pub(super) fn adopt(&mut self, opened: Opened) {
        let device = self.options.geometry.display;
        let source = match (opened, &self.source) {
            (Opened::Recording(recording, trial), _) => {
                return self
                    .open_recording(recording, trial)
                    .unwrap_or_else(|problem| self.notices.problem(problem));
            }
            (Opened::Login(state, warnings), _) => return self.log_in(state, warnings),
            (Opened::Page(address), Source::Page(page)) if page.is_started() => {
                return page.send(Command::Navigate(address));
            }
            (Opened::Page(address), _) => {
                let (emulation, storage_state) =
                    (emulation(device, self.options.page.dark), self.login.clone());
                let options =
                    askance_browser::Options { emulation, storage_state, ..Default::default() };
                Source::Page(Page::new(address, options, device).into())
            }
            (Opened::Still(still, warnings), _) => {
                warnings.into_iter().for_each(|warning| self.notices.problem(warning));
                Source::Still(still)
            }
        };
        self.stop_recorder();
        match (std::mem::replace(&mut self.source, source), &mut self.source) {
            // A file read again stays where it was.
            (Source::Still(old), Source::Still(new))
                if old.path.is_some() && old.path == new.path =>
            {
                new.scroll = old.scroll
            }
            _ => {
                self.stage.wanted_zoom = None;
                self.judging.clear_target();
            }
        }
        (self.player, self.replay) = (None, None);
        self.rewind();
    }

    fn log_in(&mut self, state: StorageState, warnings: Vec<String>) {
        self.notices.news(format_args!("Loaded {state:?}"));
        warnings.into_iter().for_each(|warning| self.notices.problem(warning));
        if let Source::Page(page) = &self.source {
            page.send(Command::LoadState(state.clone()));
        }
        self.login = Some(state);
    }

    /// After the device or the colour scheme has changed.
    fn emulate(&mut self) {
        if let Source::Page(page) = &mut self.source {
            page.device = self.options.geometry.display;
            page.send(Command::Emulate(emulation(page.device, self.options.page.dark)));
        }
    }

    pub(super) fn open(
        &mut self,
        ctx: &egui::Context,
        open: impl FnOnce(&Options) -> Result<Opened> + Send + 'static,
    ) {
        let options = self.options.clone();
        self.opening = Some(in_background(ctx, move || Some(open(&options))));
    }

    /// Acts on shortcuts, drops and pastes, and says whether the original is wanted.
    pub(super) fn take_input(&mut self, ctx: &egui::Context) -> bool {
        let page = if let Source::Page(page) = &self.source { Some(page) } else { None };
        if self.dialog.is_some() || page.is_some_and(|page| page.has_dialog()) {
            return false;
        }
        if self.full_screen.is_on
            && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            self.full_screen.set(ctx, false);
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

    pub(super) fn perform(&mut self, ctx: &egui::Context, action: Action) {
        match (action, &mut self.source) {
            (Action::Open, _) => self.opening = Some(source::by_dialog(ctx, self.options.clone())),
            (Action::Save | Action::SaveAs, _) => self.save_wanted = Some(action == Action::SaveAs),
            (Action::EditAddress, _) => {
                self.full_screen.set(ctx, false);
                self.toolbar.edit_address();
            }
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
            (Action::SaveLogin, Source::Page(page)) => page.send(Command::SaveState),
            (Action::Back | Action::Forward | Action::Scroll(_) | Action::SaveLogin, _) => {}
            (Action::Zoom(steps), _) => self.stage.step_zoom(steps),
            (Action::TrueSize, _) => self.stage.wanted_zoom = Some(1.0),
            (Action::Fit, _) => self.stage.wanted_zoom = None,
            (Action::MoveGaze(by), source) => {
                let beyond = self.stage.move_gaze(by);
                if let Source::Still(still) = source {
                    still.scroll += beyond * ctx.pixels_per_point();
                }
            }
            (Action::Play, _) => self.timeline.iter_mut().for_each(|timeline| timeline.toggle()),
            (Action::Step(forwards), _) => self.step(forwards),
            (Action::Trial(trial), _) => self.choose_trial(trial),
            (Action::CloseRecording, _) => {
                self.replay = None;
                self.rewind();
            }
            (Action::Record, _) => self.toggle_recorder(),
            (Action::Pin, _) if self.tracker.is_some() => {
                self.notices.news("A live gaze cannot be pinned")
            }
            (Action::Pin, _) => self.stage.toggle_pin(),
            (Action::Device(device), _) => {
                (self.options.geometry.display, self.stage.wanted_zoom) = (device, None);
                self.emulate();
                if let Some(trial) = self.replay.as_ref().map(|replay| replay.trial) {
                    self.choose_trial(trial);
                }
            }
            (Action::Dark, _) => {
                self.options.page.dark ^= true;
                self.emulate();
            }
            (Action::Mode(mode), _) => match self.look.change(|settings| settings.mode = mode) {
                Ok(()) => (self.look.layer, self.judging.map) = (None, None),
                Err(problem) => self.notices.problem(problem),
            },
            (Action::Split, _) => self.look.toggle_split(),
            (Action::MoveSplit(by), _) => self.look.move_split(by),
            (Action::Rings, _) => self.look.rings ^= true,
            (Action::NextGrid, _) => self.look.next_grid(),
            (Action::NextLevel | Action::NextBand, _) => {
                self.judging.map = None;
                if action == Action::NextLevel {
                    self.look.next_level()
                } else {
                    self.look.next_band()
                }
            }
            (Action::NoLayer, _) => (self.look.layer, self.judging.map) = (None, None),
            (Action::ChooseTarget, _) => self.judging.is_choosing ^= true,
            (Action::TargetAtGaze, _) => self.judging.wants_gazed = true,
            (Action::ClearTarget, _) => self.judging.clear_target(),
            (Action::Map(map), _) => {
                self.judging.map = Some(map).filter(|&map| self.judging.map != Some(map))
            }
            (Action::NextMap, _) => self.judging.next_map(),
            (Action::SaveReport(with_dialog), _) => self.report_wanted = Some(with_dialog),
            (Action::Panel, _) => self.panel_shown ^= true,
            (Action::FullScreen, _) => self.full_screen.set(ctx, !self.full_screen.is_on),
            (Action::Help, _) => self.dialog = Some(Dialog::Help),
            (Action::Calibrate, _) => {
                self.dialog =
                    Some(Dialog::Calibration(self.calibration.unwrap_or(calibration::ASSUMED)));
            }
        }
    }
}
