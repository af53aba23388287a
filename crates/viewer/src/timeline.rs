//! The clock of a video or a recording, and the bar that shows it.

use eframe::egui::{self, Button, ComboBox, Slider, Ui, vec2};

use crate::action::Action;
use crate::replay::Replay;

#[derive(Default)]
pub struct Timeline {
    pub time_ms: f64,
    start_ms: f64,
    end_ms: f64,
    pub playing: bool,
    /// When the clock last moved, in egui's seconds.
    ticked: Option<f64>,
}

impl Timeline {
    pub fn new([start_ms, end_ms]: [f64; 2], playing: bool) -> Self {
        Self { time_ms: start_ms, start_ms, end_ms, playing, ..Self::default() }
    }

    pub fn toggle(&mut self) {
        self.playing ^= true;
        if self.playing && self.time_ms >= self.end_ms {
            self.time_ms = self.start_ms;
        }
    }

    /// Pauses there.
    pub fn seek(&mut self, time_ms: f64) {
        (self.time_ms, self.playing) = (time_ms.min(self.end_ms).max(self.start_ms), false);
    }

    pub fn tick(&mut self, ctx: &egui::Context) {
        let now = ctx.input(|input| input.time);
        let since = std::mem::replace(&mut self.ticked, self.playing.then_some(now));
        if self.playing {
            self.time_ms += since.map_or(0.0, |then| 1000.0 * (now - then));
            if self.time_ms >= self.end_ms {
                self.seek(self.end_ms);
            }
            ctx.request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, replay: Option<&Replay>, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            let play = Button::new(if self.playing { "Pause" } else { "Play" });
            if ui.add_sized(vec2(64.0, 24.0), play).on_hover_text("Space").clicked() {
                actions.push(Action::Play);
            }
            if let Some(replay) = replay {
                trials(ui, replay, actions);
            }
            let label = ui.label("Time");
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
            let mut seconds = self.time_ms / 1000.0;
            let slider = Slider::new(&mut seconds, self.start_ms / 1000.0..=self.end_ms / 1000.0);
            let slider =
                slider.clamping(egui::SliderClamping::Edits).fixed_decimals(2).suffix(" s");
            if ui.add(slider.smart_aim(false)).labelled_by(label.id).changed() {
                self.seek(1000.0 * seconds);
            }
        });
    }
}

fn trials(ui: &mut Ui, replay: &Replay, actions: &mut Vec<Action>) {
    let (all, mut chosen) = (&replay.recording.trials, replay.trial);
    if all.len() > 1 {
        let list = ComboBox::from_id_salt("trial").selected_text(format!("Trial {}", chosen + 1));
        list.show_ui(ui, |ui| {
            for (index, trial) in all.iter().enumerate() {
                ui.selectable_value(
                    &mut chosen,
                    index,
                    format!("{}: {}", index + 1, trial.describe()),
                );
            }
        });
    }
    actions.extend((chosen != replay.trial).then_some(Action::Trial(chosen)));
    if ui.button("Close recording").clicked() {
        actions.push(Action::CloseRecording);
    }
}
