//! Verdicts on a chosen target as the gaze moves, and the layers that come from the same survey.

mod paint;
mod survey;

use std::sync::Arc;

use anyhow::Result;
use askance::Settings;
use eframe::egui::{
    self, ColorImage, CursorIcon, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui,
};
use serde::{Deserialize, Serialize};

pub use self::survey::{Answer, Question, Survey};
use self::survey::{Area, Heat};
use crate::pane::Placement;
use crate::stage::{self, Scene};

/// Laid over the original, in place of the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Map {
    Attention,
    Clutter,
    Legibility,
}

/// Keeps a [`Survey`] of the stage, without holding up the window.
pub trait Examiner {
    /// Until there is a survey that fits the scene, gives why the last one failed, if it did.
    fn ask(
        &mut self,
        ctx: &egui::Context,
        of: (&Scene, &Settings, Placement),
        question: Question,
    ) -> Result<Result<Answer, Option<String>>>;

    /// Nothing is being asked.
    fn rest(&mut self);
}

enum Choice {
    /// The element there, once there is a survey.
    At([f64; 2]),
    /// Opposite corners, in the source's pixels.
    Box([[f64; 2]; 2]),
}

#[derive(Default)]
pub struct Judging {
    pub map: Option<Map>,
    /// Whether the next drag or click on the stage chooses a target.
    pub is_choosing: bool,
    /// Whether the element under the gaze is to be chosen.
    pub wants_gazed: bool,
    /// The verdict or what stands in its way, a line each, and then any advice.
    pub lines: [Vec<String>; 2],
    /// The target, within the stage's pixels.
    pub region: Option<Area>,
    choice: Option<Choice>,
    pub heat: Option<(Arc<Heat>, TextureHandle)>,
}

impl Map {
    pub const ALL: [Self; 3] = [Self::Attention, Self::Clutter, Self::Legibility];
}

impl Judging {
    pub fn has_target(&self) -> bool {
        self.choice.is_some()
    }

    pub fn clear_target(&mut self) {
        (self.choice, self.region, self.is_choosing) = (None, None, false);
    }

    /// Through the maps, and then to none.
    pub fn next_map(&mut self) {
        self.map = Map::ALL.get(self.map.map_or(0, |map| map as usize + 1)).copied();
    }

    /// Takes the pointer if a target is being chosen, and draws over the stage.
    pub fn show(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        settings: &Settings,
        placement: Placement,
        examiner: &mut impl Examiner,
    ) -> Result<()> {
        let (corner, magnification) = placement;
        let in_source =
            |at: [f64; 2]| [0, 1].map(|axis| (at[axis] + corner[axis]) / magnification[axis]);
        if std::mem::take(&mut self.wants_gazed) {
            self.choice = Some(Choice::At(in_source(scene.eye.gaze)));
        }
        if self.is_choosing {
            self.choose(ui, scene, in_source);
        }
        let before = std::mem::take(&mut self.lines);
        if self.choice.is_some() || self.map.is_some() {
            let question = self.question(scene, placement);
            match examiner.ask(ui.ctx(), (scene, settings, placement), question)? {
                Ok(answer) => self.present(ui, scene, placement, question, answer),
                Err(problem) => self.lines[0] = vec![problem.unwrap_or("Surveying…".into())],
            }
        } else {
            examiner.rest();
            self.heat = None;
        }
        // The panel was drawn before the stage.
        if self.lines != before {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn choose(&mut self, ui: &Ui, scene: &Scene, in_source: impl Fn([f64; 2]) -> [f64; 2]) {
        let response =
            ui.interact(scene.rect, stage::id().with("choosing"), Sense::CLICK | Sense::DRAG);
        let place = |at: Pos2| {
            in_source(
                [0, 1].map(|axis| f64::from((at - scene.rect.min)[axis] * ui.pixels_per_point())),
            )
        };
        let (origin, now) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if let (true, Some(from), Some(to)) = (response.dragged(), origin, now) {
            self.choice = Some(Choice::Box([from, to].map(place)));
            paint::frame(&ui.painter_at(scene.rect), Rect::from_two_pos(from, to));
        } else if let (true, Some(at)) = (response.clicked(), now) {
            self.choice = Some(Choice::At(place(at)));
        }
        self.is_choosing = !(response.clicked() || response.drag_stopped());
        response.on_hover_cursor(CursorIcon::Crosshair);
    }

    fn question(&mut self, scene: &Scene, (corner, magnification): Placement) -> Question {
        let on_stage =
            |at: [f64; 2]| [0, 1].map(|axis| at[axis] * magnification[axis] - corner[axis]);
        self.region = match self.choice {
            Some(Choice::Box(corners)) if !self.is_choosing => region(corners.map(on_stage), scene),
            _ => None,
        };
        Question {
            gaze: scene.eye.gaze,
            is_held: scene.marks_gaze,
            map: self.map,
            element_at: if let Some(Choice::At(at)) = self.choice {
                Some(on_stage(at))
            } else {
                None
            },
            target: self.region,
        }
    }

    /// Leaves out what answers an earlier question about another map or target.
    fn present(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        (corner, magnification): Placement,
        asked: Question,
        answer: Answer,
    ) {
        let painter = paint::Painter::new(ui, scene);
        match answer.heat {
            _ if asked.map != answer.question.map => {}
            Some(heat) => {
                let (heat, texture) =
                    self.heat.take().filter(|last| Arc::ptr_eq(&last.0, &heat)).unwrap_or_else(
                        || {
                            let image = ColorImage::from_rgba_unmultiplied(heat.size, &heat.rgba);
                            (heat, ui.ctx().load_texture("heat", image, TextureOptions::LINEAR))
                        },
                    );
                painter.heat(texture.id(), &heat.title);
                self.heat = Some((heat, texture));
            }
            None if asked.map.is_some() => painter.legibility(&answer.letters),
            None => {}
        }
        if (asked.element_at, asked.target) != (answer.question.element_at, answer.question.target)
        {
            return;
        }
        if let Some([x, y, width, height]) = answer.element {
            let in_source = |at: [usize; 2]| {
                [0, 1].map(|axis| (at[axis] as f64 + corner[axis]) / magnification[axis])
            };
            self.choice = Some(Choice::Box([[x, y], [x + width, y + height]].map(in_source)));
            ui.ctx().request_repaint();
        } else if let Some((area, verdict)) = asked.target.zip(answer.verdict) {
            painter.target(area, &verdict.outlines, &verdict.in_short);
            self.lines = verdict.lines;
        } else {
            self.lines[0].extend(match self.choice {
                Some(Choice::At(_)) => Some("No element is there. Drag a box round it.".into()),
                Some(Choice::Box(_)) if !self.is_choosing => {
                    Some("The target is off screen.".into())
                }
                _ => None,
            });
        }
    }
}

/// The part of a box that is on the stage, if any.
fn region([from, to]: [[f64; 2]; 2], scene: &Scene) -> Option<Area> {
    let span = |axis: usize, side: usize| {
        let [start, end] = [from[axis].min(to[axis]), from[axis].max(to[axis])]
            .map(|edge| (edge.round() as usize).min(side));
        (end > start).then_some((start, end - start))
    };
    let ((x, width), (y, height)) = (span(0, scene.size.width)?, span(1, scene.size.height)?);
    Some([x, y, width, height])
}
