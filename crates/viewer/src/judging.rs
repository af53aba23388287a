//! Verdicts on a chosen target as the gaze moves, and the maps that come from the same survey. Every place is in the
//! pixels of the scene's source.

mod paint;
mod survey;
mod surveyor;

use std::sync::Arc;

use anyhow::Result;
use askance::Settings;
use askance::live::Area;
use eframe::egui::{ColorImage, CursorIcon, Pos2, Sense, TextureHandle, TextureOptions, Ui};

use self::paint::Painter;
pub use self::paint::letter_tint;
pub use self::survey::Answer;
use self::survey::{Heat, Question};
use self::surveyor::Surveyor;
use crate::stage::{self, Scene};

/// Laid over the original, in place of the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Attention,
    Clutter,
    Legibility,
}

#[derive(Clone, Copy)]
enum Choice {
    /// The element there, once there is a survey.
    At([f64; 2]),
    /// Opposite corners.
    Box([[f64; 2]; 2]),
}

#[derive(Default)]
pub struct Judging {
    pub map: Option<Map>,
    /// Whether the next drag or click on the stage chooses a target.
    pub is_choosing: bool,
    /// Whether the element under the gaze is to be chosen.
    pub wants_gazed: bool,
    /// Whether a corner of the target is to be set at the gaze.
    pub wants_corner: bool,
    /// The verdict or what stands in its way, a line each, and then any advice.
    pub lines: [Vec<String>; 2],
    /// What was last drawn over the stage.
    pub shown: Option<Answer>,
    /// Whether a map or a verdict is wanted, and was not ready for the last frame.
    pub is_waiting: bool,
    choice: Option<Choice>,
    /// The first corner of a box that is being drawn.
    corner: Option<[f64; 2]>,
    /// Whether a box is asked for, since no element was found.
    has_missed: bool,
    heat: Option<(Arc<Heat>, TextureHandle)>,
    surveyor: Surveyor,
}

impl Map {
    pub const ALL: [Self; 3] = [Self::Attention, Self::Clutter, Self::Legibility];
}

impl Judging {
    pub fn has_target(&self) -> bool {
        self.choice.is_some()
    }

    pub fn stop_choosing(&mut self) {
        (self.is_choosing, self.corner, self.has_missed) = (false, None, false);
    }

    pub fn clear_target(&mut self) {
        self.choice = None;
        self.stop_choosing();
    }

    /// For another picture, or the same file read again. What was found in the last must not stand for it.
    pub fn forget_survey(&mut self) {
        (self.surveyor, self.heat, self.shown) = Default::default();
    }

    /// Through the maps, and then to none.
    pub fn next_map(&mut self) {
        self.map = Map::ALL.get(self.map.map_or(0, |map| map as usize + 1)).copied();
    }

    /// The part of the target that lies within the source, if any.
    pub fn region(&self, scene: &Scene) -> Option<Area> {
        let Choice::Box(corners) = self.choice? else { return None };
        area_between(corners, scene)
    }

    /// Takes the pointer if a target is being chosen, and draws over the stage.
    pub fn show(&mut self, ui: &Ui, scene: &Scene, settings: &Settings) -> Result<()> {
        let before = (std::mem::take(&mut self.lines), self.is_choosing);
        if std::mem::take(&mut self.wants_gazed) {
            self.choose(Choice::At(scene.gaze()));
        }
        if self.is_choosing {
            self.follow_choosing(ui, scene);
        }
        (self.shown, self.is_waiting) = (None, false);
        if self.choice.is_some() || self.map.is_some() {
            let question = Question {
                gaze: scene.gaze(),
                is_held: scene.marks_gaze,
                map: self.map,
                element_at: if let Some(Choice::At(at)) = self.choice { Some(at) } else { None },
                target: self.region(scene),
            };
            match self.surveyor.ask(ui.ctx(), &scene.source, settings, question)? {
                Ok(answer) => self.present(ui, scene, answer),
                Err(problem) => {
                    self.is_waiting = problem.is_none();
                    self.lines[0] = vec![problem.unwrap_or("Surveying…".into())];
                }
            }
        } else {
            self.forget_survey();
        }
        if self.has_missed {
            self.lines[0].push("No element is there. Drag a box round it.".into());
        }
        // The panel was drawn before the stage.
        if (&self.lines, self.is_choosing) != (&before.0, before.1) {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn choose(&mut self, choice: Choice) {
        self.choice = Some(choice);
        self.stop_choosing();
    }

    /// Corners that enclose nothing stand for the element there.
    fn follow_choosing(&mut self, ui: &Ui, scene: &Scene) {
        let response =
            ui.interact(scene.rect, stage::id().with("choosing"), Sense::CLICK | Sense::DRAG);
        let place = |at: Pos2| {
            let from_corner = (at - scene.rect.min) * ui.pixels_per_point();
            scene.in_source([from_corner.x.into(), from_corner.y.into()])
        };
        let (origin, pointer) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let is_released = response.clicked() || response.drag_stopped();
        let now = pointer.filter(|_| is_released || response.dragged()).map_or(scene.gaze(), place);
        let has_corner = self.corner.is_some();
        if response.dragged() {
            self.corner = origin.map(place);
        }
        let wants_corner = std::mem::take(&mut self.wants_corner);
        let corners = [self.corner.unwrap_or(now), now];
        if is_released || (wants_corner && has_corner) {
            self.choose(
                area_between(corners, scene).map_or(Choice::At(now), |_| Choice::Box(corners)),
            );
        } else if wants_corner {
            self.corner = Some(now);
        } else if self.corner.is_some() {
            Painter::new(ui, scene).frame(corners);
        }
        response.on_hover_cursor(CursorIcon::Crosshair);
    }

    fn present(&mut self, ui: &Ui, scene: &Scene, answer: Answer) {
        let painter = Painter::new(ui, scene);
        if let Some(heat) = &answer.heat {
            let last = self.heat.take().filter(|last| Arc::ptr_eq(&last.0, heat));
            let (heat, texture) = self.heat.insert(last.unwrap_or_else(|| {
                let size = [heat.image.width(), heat.image.height()].map(|side| side as usize);
                let image = ColorImage::from_rgba_unmultiplied(size, &heat.image);
                (heat.clone(), ui.ctx().load_texture("heat", image, TextureOptions::LINEAR))
            }));
            painter.heat(texture.id(), &heat.title);
        } else if self.map.is_some() {
            painter.legibility(&answer.letters);
        }
        match (self.choice, answer.element, &answer.verdict) {
            (_, Some([x, y, width, height]), _) => {
                let corners = [[x, y], [x + width, y + height]];
                self.choice = Some(Choice::Box(corners.map(|it| it.map(|edge| edge as f64))));
                ui.ctx().request_repaint();
            }
            (.., Some(verdict)) => {
                painter.target(verdict);
                self.lines = verdict.lines.clone();
            }
            (Some(Choice::At(_)), ..) => {
                (self.choice, self.is_choosing, self.has_missed) = (None, true, true);
            }
            (Some(Choice::Box(_)), ..) => self.lines[0].push("The target is off screen.".into()),
            (None, ..) => {}
        }
        self.shown = Some(answer);
    }
}

/// The part of a box that lies within the source, if any.
fn area_between([from, to]: [[f64; 2]; 2], scene: &Scene) -> Option<Area> {
    let span = |axis: usize, side: u32| {
        let [start, end] = [from[axis].min(to[axis]), from[axis].max(to[axis])]
            .map(|edge| (edge.round() as usize).min(side as usize));
        (end > start).then_some((start, end - start))
    };
    let ((x, width), (y, height)) =
        (span(0, scene.source.width())?, span(1, scene.source.height())?);
    Some([x, y, width, height])
}
