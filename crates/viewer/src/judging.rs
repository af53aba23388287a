//! Verdicts on a chosen target as the gaze moves, and the layers that come from the same survey.

mod paint;

use std::sync::Arc;

use anyhow::Result;
use askance::internal::heat;
use askance::jobs::{Sighting, words};
use askance::{Judge, Layout, Picture, Reach, Region, Settings, Target};
use eframe::egui::{
    self, ColorImage, CursorIcon, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui,
};
use image::RgbaImage;

use crate::source::{Pending, finished, in_background};
use crate::stage::{self, Scene};

/// Laid over the original, in place of the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Attention,
    Clutter,
    Legibility,
}

/// Where the stage's pixels lie in the source's: the first one's place once magnified, and the magnification.
pub type Placement = ([f64; 2], [f64; 2]);

/// A map, and the gaze that it is for.
type MapFrom = (Map, Option<[f64; 2]>);

/// Of the pixels on the stage, as they were when it began.
struct Survey {
    pixels: Arc<RgbaImage>,
    settings: Settings,
    placement: Placement,
    judge: Judge,
}

struct Measured {
    target: Target,
    /// From where it is visible, and readable.
    reaches: [Option<Reach>; 2],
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
    pub region: Option<Region>,
    choice: Option<Choice>,
    survey: Option<Survey>,
    surveying: Option<Pending<Survey>>,
    /// Why the last survey failed, and of what.
    failed: Option<(String, Arc<RgbaImage>)>,
    measured: Option<(Region, Result<Measured, String>)>,
    heat: Option<(MapFrom, TextureHandle)>,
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
            self.keep_up(ui.ctx(), scene, settings, placement);
            self.judge(ui, scene, placement)?;
        } else {
            (self.survey, self.heat) = (None, None);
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

    /// Surveys the stage anew when it has changed, one survey at a time.
    fn keep_up(
        &mut self,
        ctx: &egui::Context,
        scene: &Scene,
        settings: &Settings,
        placement: Placement,
    ) {
        match finished(&mut self.surveying) {
            Some(Ok(survey)) => {
                (self.survey, self.measured, self.heat, self.failed) =
                    (Some(survey), None, None, None)
            }
            Some(Err(problem)) => {
                self.failed = Some((format!("{problem:#}"), scene.pixels.clone()))
            }
            None => {}
        }
        let is_current = |survey: &Survey| {
            Arc::ptr_eq(&survey.pixels, &scene.pixels) && survey.settings == *settings
        };
        let has_failed =
            self.failed.as_ref().is_some_and(|(_, pixels)| Arc::ptr_eq(pixels, &scene.pixels));
        if self.surveying.is_none() && !has_failed && !self.survey.as_ref().is_some_and(is_current)
        {
            let (pixels, settings, size) = (scene.pixels.clone(), settings.clone(), scene.size);
            let survey = move || {
                let judge = Judge::new(
                    &Picture::new(&pixels, size.width, size.height, Layout::Rgba)?,
                    &settings,
                )?;
                // The first look finds the elements.
                judge.look([0.0; 2])?;
                Ok(Survey { pixels, settings, placement, judge })
            };
            self.surveying = Some(in_background(ctx, move || Some(survey())));
        }
    }

    fn judge(&mut self, ui: &Ui, scene: &Scene, placement: Placement) -> Result<()> {
        // A live page is always a little ahead of its survey.
        let fits = |it: &&Survey| {
            it.placement == placement && it.pixels.dimensions() == scene.pixels.dimensions()
        };
        let Some(Survey { judge, .. }) = self.survey.as_ref().filter(fits) else {
            self.lines[0] =
                vec![self.failed.as_ref().map_or("Surveying…".into(), |failed| failed.0.clone())];
            return Ok(());
        };
        let (painter, look) = (paint::Painter::new(ui, scene), judge.look(scene.eye.gaze)?);
        match self.map {
            Some(Map::Legibility) => painter.legibility(judge.legibility(&look)),
            Some(map) => {
                let gaze = (map == Map::Attention && scene.marks_gaze).then_some(scene.eye.gaze);
                let (_, texture) = match self.heat.take().filter(|heat| heat.0 == (map, gaze)) {
                    Some(heat) => self.heat.insert(heat),
                    None => {
                        let image = if map == Map::Clutter {
                            heat::clutter(judge)
                        } else {
                            heat::attention(judge, gaze)?
                        };
                        let size = [image.width(), image.height()].map(|side| side as usize);
                        let image = ColorImage::from_rgba_unmultiplied(size, &image);
                        self.heat.insert((
                            (map, gaze),
                            ui.ctx().load_texture("heat", image, TextureOptions::LINEAR),
                        ))
                    }
                };
                let title = match gaze {
                    _ if map == Map::Clutter => format!("Clutter: {:.0} of 100", judge.clutter()),
                    Some(_) => "Where people look next, from the cross".into(),
                    None => "Where people look first. Pin the gaze for where they look next".into(),
                };
                painter.heat(texture.id(), &title);
            }
            None => {}
        }

        let (corner, magnification) = placement;
        let on_stage =
            |at: [f64; 2]| [0, 1].map(|axis| at[axis] * magnification[axis] - corner[axis]);
        if let Some(Choice::At(at)) = self.choice
            && let Some(Region { x, y, width, height, .. }) = judge.element_at(on_stage(at))
        {
            let in_source = |at: [usize; 2]| {
                [0, 1].map(|axis| (at[axis] as f64 + corner[axis]) / magnification[axis])
            };
            self.choice = Some(Choice::Box([[x, y], [x + width, y + height]].map(in_source)));
        }
        self.region = match self.choice {
            Some(Choice::Box(corners)) if !self.is_choosing => region(corners.map(on_stage), scene),
            _ => None,
        };
        let Some(region) = self.region else {
            self.lines[0].extend(match self.choice {
                Some(Choice::At(_)) => Some("No element is there. Drag a box round it.".into()),
                Some(Choice::Box(_)) if !self.is_choosing => {
                    Some("The target is off screen.".into())
                }
                _ => None,
            });
            return Ok(());
        };
        let measured =
            self.measured.take().filter(|measured| measured.0 == region).unwrap_or_else(|| {
                let measure = |target: Target| Measured {
                    reaches: [Some(target.visible_reach()), target.readable_reach()],
                    target,
                };
                (
                    region,
                    judge
                        .target(region)
                        .map(measure)
                        .map_err(|_| "The box holds nothing but background.".into()),
                )
            });
        match &self.measured.insert(measured).1 {
            Ok(Measured { target, reaches }) => {
                let verdict = target.verdict(&look);
                let sighting =
                    Sighting::new(scene.eye.gaze, 0.0, &verdict, target.advice(&look, &verdict));
                let radii = reaches
                    .iter()
                    .map(|reach| words::reach(reach.as_ref().map(|it| it.radius_deg)));
                let cells = words::verdict(&sighting).into_iter().chain(radii);
                self.lines[0] = words::HEADINGS
                    .iter()
                    .zip(cells)
                    .map(|(heading, cell)| format!("{heading}: {cell}"))
                    .collect();
                self.lines[1] = sighting.advice.into_iter().map(|advice| advice.text).collect();
                painter.target(region, reaches, &self.lines[0][1..3].join("    "));
            }
            Err(problem) => {
                self.lines[0] = vec![problem.clone()];
                painter.target(region, &[None, None], problem);
            }
        }
        Ok(())
    }
}

/// The part of a box that is on the stage, if any.
fn region([from, to]: [[f64; 2]; 2], scene: &Scene) -> Option<Region> {
    let span = |axis: usize, side: usize| {
        let [start, end] = [from[axis].min(to[axis]), from[axis].max(to[axis])]
            .map(|edge| (edge.round() as usize).min(side));
        (end > start).then_some((start, end - start))
    };
    let ((x, width), (y, height)) = (span(0, scene.size.width)?, span(1, scene.size.height)?);
    Some(Region::new(x, y, width, height))
}
