//! The viewer's state, and one frame of it.

mod controls;
mod live;
mod requests;
mod time;

use std::time::Instant;

use anyhow::Result;
use askance::Backend;
use askance::jobs::{Check, Place, Save};
use askance_browser::StorageState;
use eframe::egui::{self, CursorIcon, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use crate::calibration::{self, Outcome};
use crate::full_screen::FullScreen;
use crate::judging::Judging;
use crate::log::Log;
use crate::look::Look;
use crate::notices::Notices;
use crate::player::Player;
use crate::recorder::Recorder;
use crate::replay::Replay;
use crate::source::{Opened, Pending, Source, finished};
use crate::stage::{Scene, Shows, Stage};
use crate::stored::{self, Calibration};
use crate::surface::Surface;
use crate::timeline::Timeline;
use crate::toolbar::Toolbar;
use crate::tracker::Tracker;
use crate::{Options, help, saving, theme};

enum Dialog {
    Help,
    Calibration(Calibration),
}

pub struct Viewer {
    options: Options,
    pub source: Source,
    look: Look,
    judging: Judging,
    pub stage: Stage,
    pub surface: Surface,
    calibration: Option<Calibration>,
    timeline: Option<Timeline>,
    player: Option<Player>,
    replay: Option<Replay>,
    recorder: Option<Recorder>,
    pub tracker: Option<Tracker>,
    log: Option<Log>,
    /// Of its failure.
    has_told_of_log: bool,
    full_screen: FullScreen,
    toolbar: Toolbar,
    notices: Notices,
    panel_shown: bool,
    dialog: Option<Dialog>,
    opening: Option<Pending<Opened>>,
    saving: Option<Pending<saving::Saved>>,
    /// Whether this frame is to be saved, and if so whether with a dialog.
    save_wanted: Option<bool>,
    /// The same for a report.
    report_wanted: Option<bool>,
    title: String,
    /// What the next live page starts with.
    login: Option<StorageState>,
    /// Until the settings file exists.
    is_first_run: bool,
}

impl Viewer {
    pub fn new(
        ctx: &egui::Context,
        state: RenderState,
        options: Options,
        opened: Vec<Opened>,
        log: Option<Log>,
    ) -> Self {
        theme::install(ctx);
        let mut viewer = Self {
            source: Source::Page(Box::default()),
            look: Look { settings: options.settings.clone(), ..Look::default() },
            judging: Judging::default(),
            stage: Stage::default(),
            surface: Surface::new(state, options.backend),
            calibration: None,
            timeline: None,
            player: None,
            replay: None,
            recorder: None,
            tracker: options.gaze_from.clone().map(|stream| Tracker::new(ctx, stream)),
            log,
            has_told_of_log: false,
            full_screen: FullScreen::new(options.full_screen),
            toolbar: Toolbar::default(),
            notices: Notices::default(),
            panel_shown: true,
            dialog: None,
            opening: None,
            saving: None,
            save_wanted: None,
            report_wanted: None,
            title: String::new(),
            login: None,
            is_first_run: options.settings_file.as_ref().is_some_and(|file| !file.exists()),
            options,
        };
        opened.into_iter().for_each(|opened| viewer.adopt(opened));
        match viewer.options.settings_file.as_deref().map_or(Ok(None), stored::read) {
            Ok(calibration) => viewer.calibration = calibration,
            Err(problem) => viewer.notices.problem(problem),
        }
        viewer
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, began) = (&ui.ctx().clone(), Instant::now());
        self.catch_up(ctx);
        let original = self.take_input(ctx);

        if self.replay.is_none() {
            self.look.settings.viewing = calibration::viewing(ctx, self.calibration);
        }

        let readout = (!self.full_screen.is_on).then(|| self.show_controls(ui));
        self.follow_clock(ctx);
        let is_saving = self.save_wanted.is_some();
        let centre = egui::CentralPanel::no_frame().frame(egui::Frame::NONE.fill(theme::STAGE));
        let scene =
            centre.show(ui, |ui| self.show_stage(ui, original)).inner.unwrap_or_else(|problem| {
                self.notices.problem(&problem);
                if matches!(problem.downcast_ref(), Some(askance::Error::Gpu(_)))
                    && self.surface.give_up_gpu()
                {
                    ctx.request_repaint();
                }
                None
            });
        if let Some(scene) = &scene {
            self.account_for(ui, scene, began);
        }
        match readout {
            Some(readout) => self.show_readout(ui, readout, scene.as_ref()),
            None => self.show_live_tag(ui),
        }
        if self.full_screen.is_on && ctx.memory(|memory| memory.top_modal_layer().is_none()) {
            ctx.set_cursor_icon(CursorIcon::None);
        }
        if !is_saving {
            // In full screen they wait, unless there is no stimulus and they may say why.
            if !self.full_screen.is_on || scene.is_none() {
                self.notices.show(ctx, self.stage.rect);
            }
            self.show_dialogs(ctx);
        }
    }

    fn show_stage(&mut self, ui: &mut Ui, original: bool) -> Result<Option<Scene>> {
        let (true_size, save_wanted) = (self.true_size(ui.ctx())?, self.save_wanted.take());
        self.follow_tracker(ui);
        let Some(mut scene) = self.stage.arrange(ui, &mut self.source, &self.look, true_size)?
        else {
            return Ok(None);
        };
        self.direct_gaze(&mut scene)?;
        let has_marks = !self.full_screen.is_on;
        let shows = match self.judging.map {
            _ if original => Shows::Original,
            Some(_) if has_marks => Shows::UnderMap,
            _ => Shows::Look,
        };
        self.stage.paint(ui, &scene, &mut self.surface, &self.look, shows)?;
        if has_marks {
            self.stage.mark(ui, &scene, &mut self.surface, &self.look, shows);
        }
        if has_marks && !original {
            self.judging.show(ui, &scene, &self.look.judged(), self.source.placement())?;
        }
        if let Some(with_dialog) = self.report_wanted.take() {
            self.save_report(ui.ctx(), &scene, with_dialog);
        }
        let Some(with_dialog) = save_wanted else {
            if has_marks {
                self.stage.handles(ui, &scene, &mut self.source, &mut self.look, true_size);
            }
            return Ok(Some(scene));
        };
        let look = &self.look;
        let mut job = Save::default();
        (job.backend, job.settings) = (self.surface.renderer().backend(), look.settings.clone());
        job.display = self.options.geometry.display;
        job.gazes = vec![scene.eye.gaze];
        let is_marked = look.rings
            || look.cells
            || look.split.is_some()
            || self.judging.map.is_some()
            || self.judging.has_target()
            || scene.marks_gaze;
        job.overlay = original || look.layer.is_some() || (has_marks && is_marked);
        let request = saving::Request {
            rect: scene.rect.intersect(self.stage.rect),
            job,
            to: self.destination(with_dialog),
        };
        self.saving = Some(saving::start(ui.ctx(), request));
        Ok(Some(scene))
    }

    /// On the target, or with none on all the blocks of marks. Unless the gaze is held, from the likeliest
    /// first fixation: a pointer that has gone to the button says nothing.
    fn save_report(&mut self, ctx: &egui::Context, scene: &Scene, with_dialog: bool) {
        let mut job = Check::default();
        (job.settings, job.backend) = (self.look.judged(), Backend::Cpu);
        job.geometry.viewing = Some(job.settings.viewing);
        let is_meant = scene.marks_gaze || scene.pointer.is_some();
        job.gazes.extend(is_meant.then(|| scene.eye.gaze.map(Place::Pixels)));
        job.targets.extend(
            self.judging
                .region
                .map(|it| format!("Target={},{},{}x{}", it.x, it.y, it.width, it.height)),
        );
        self.saving = Some(saving::report(
            ctx,
            job,
            self.source.title().into(),
            scene.pixels.clone(),
            self.destination(with_dialog),
        ));
    }

    fn destination(&self, with_dialog: bool) -> saving::Destination {
        saving::Destination {
            folder: self.options.folder.clone(),
            stem: self.source.stem(),
            input: self.source.file(),
            with_dialog,
        }
    }

    /// Screen pixels for each of a picture's pixels, or a page's CSS pixels, at 100%.
    fn true_size(&self, ctx: &egui::Context) -> Result<f32> {
        let Options { geometry, settings, .. } = &self.options;
        let marked = if let Source::Still(still) = &self.source { still.marked } else { None };
        let assumed = geometry.resolve(settings, marked, None)?;
        let scale = assumed.scale.unwrap_or(1.0);
        // Unless the user gives angles, a CSS pixel is a point, as it is in a browser.
        let per_pixel = match geometry.viewing.is_some() || geometry.display.is_some() {
            true => {
                calibration::viewing(ctx, self.calibration).ppd() / assumed.settings.viewing.ppd()
            }
            false => f64::from(ctx.pixels_per_point()) / scale,
        };
        Ok((per_pixel * if matches!(self.source, Source::Page(_)) { scale } else { 1.0 }) as f32)
    }

    fn catch_up(&mut self, ctx: &egui::Context) {
        self.full_screen.catch_up(ctx);
        match finished(&mut self.opening) {
            Some(Ok(opened)) => {
                self.notices.clear();
                self.adopt(opened);
            }
            Some(Err(problem)) => self.notices.problem(problem),
            None => {}
        }
        match finished(&mut self.saving) {
            Some(Ok(saved)) => saved.announce(&mut self.notices),
            Some(Err(problem)) => self.notices.problem(problem),
            None => {}
        }
        if !self.has_told_of_log
            && let Some(failure) = self.log.as_ref().and_then(Log::failure)
        {
            self.notices.problem(failure);
            self.has_told_of_log = true;
        }
        if let Source::Page(page) = &mut self.source {
            page.catch_up(ctx, &mut self.notices);
            if let Some(state) = page.state.take() {
                self.saving = Some(saving::login(ctx, state, self.destination(true)));
            }
        }
        if self.title != self.source.title() {
            self.title = self.source.title().into();
            // Window systems refuse some control characters, which a page may put in its title.
            let title = self.title.replace(char::is_control, " ");
            ctx.send_viewport_cmd(ViewportCommand::Title(format!("{title} - askance")));
        }
    }

    /// Writes the settings file. `otherwise` is what follows if that fails.
    fn store(&mut self, otherwise: &'static str) {
        self.is_first_run = false;
        let written =
            self.options.settings_file.as_ref().map(|file| stored::write(file, self.calibration));
        if let Some(Err(problem)) = written {
            self.notices.problem(problem.context(otherwise));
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
                    self.store("the calibration holds only until the window closes");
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
