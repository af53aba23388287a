//! A picture that is ready to have any part of it judged.

use std::sync::{Arc, OnceLock};

use askance_cpu::{Cpu, Letter, Spectrum, recolour};
use askance_engine::{
    Error, Picture, Region, RegionExt, Sample, Settings, Viewing, check_room, fields_plan,
};
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::observer::Sight;
use askance_model::observer::colour::Recolouring;
use askance_model::observer::field::LOOKED_AT;
use askance_model::plan::{FieldsPlan, MarksPlan};
use askance_model::units::{PixelsPerDegree, Rect};
use askance_model::verdicts::{FIXATED_CELLS, LEAST_CLUTTER};
use askance_scene::{Contents, Element, Scene, State};

use crate::attention::{Attention, Features};
use crate::clutter::clutter;
use crate::groups::Atlas;
use crate::lines::{self, Line};
use crate::plane::Plane;
use crate::print::Print;
use crate::things::{Sketch, Thing};
use crate::{Look, blocks, coloured, plate, spot};

/// The most that a survey takes, beside the picture itself.
const BYTES_PER_PIXEL: usize = 32;

/// Of [`askance_model::verdicts::BACKGROUND_SIDES`], the one at which buttons are things and cards are background.
const BUTTON_SCALE: usize = 1;

/// Says what can be seen and read of a scene's elements, from where, and what draws the eye.
///
/// It works on the CPU, from the same fields as [`Mode::Glance`](askance_engine::Mode::Glance). Of the
/// settings, only `viewing`, `cmf_a_deg`, `luminance_cd_m2`, `background` and `observer` matter. An observer
/// with central loss looks with the spot that makes the most of the letters at each gaze legible, unless one is given.
/// Behind a magnifier, places are still in the picture's own pixels.
///
/// ```
/// # use askance_engine::{Layout, Picture, Region, Settings};
/// # use askance_judge::Judge;
/// // A row of crosses, 20 pixels apart.
/// let on_cross = |x: usize, y: usize| x.abs_diff(10).min(y.abs_diff(20)) < 1 && x.abs_diff(10).max(y.abs_diff(20)) < 8;
/// let grey: Vec<u8> = (0..600 * 40).map(|at| if on_cross(at % 20, at / 600) { 0 } else { 255 }).collect();
/// let judge = Judge::new(&Picture::new(&grey, 600, 40, Layout::Grey)?, &Settings::default())?;
///
/// let (one_cross, look) = (judge.target(Region::new(300, 10, 20, 20))?, judge.look([30.0, 20.0])?);
/// let verdict = one_cross.verdict(&look);
/// assert!(verdict.visible > 0.5 && verdict.readable == Some(0.0));
/// assert_eq!(one_cross.advice(&look, &verdict)[0].why, "its letters are crowded there");
/// # Ok::<(), askance_engine::Error>(())
/// ```
pub struct Judge {
    /// What there is to judge is found in this, so that it is the same for every observer.
    pub(crate) scene: Scene,
    pub(crate) plan: Arc<FieldsPlan>,
    /// The viewing geometry. Each look supplies its own gaze.
    pub(crate) eye: Eye,
    /// The observer's colours if they differ, and the picture in them.
    pub(crate) recoloured: Option<(Recolouring, Vec<u32>)>,
    /// The places in the field that may be looked with.
    spots: Vec<[f64; 2]>,
    /// The letters that were found in the pixels.
    pub(crate) lines: Vec<Line>,
    lines_by_place: Atlas,
    /// The letters of the scene's document, if it has one.
    pub(crate) print: Option<Print>,
    pub(crate) spectrum: Spectrum,
    pub(crate) sketch: Sketch,
    /// What most targets are compared with, and what panels are.
    pub(crate) things: [OnceLock<Arc<[Thing]>>; 2],
    features: Features,
    attention: Attention,
    /// The elements that are found in the pixels, if there is no document.
    found: OnceLock<Vec<Element>>,
}

impl Judge {
    /// Surveys a picture, and finds its letters and elements in its pixels.
    pub fn new<S: Sample>(picture: &Picture<S>, settings: &Settings) -> Result<Self, Error> {
        Self::with_document(picture, None, settings)
    }

    /// Surveys a picture of a page, with what the page's `document` says is in it.
    pub fn with_document<S: Sample>(
        picture: &Picture<S>,
        document: Option<Contents>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        settings.validate()?;
        let (size, depth, pixels) = askance_engine::opaque(picture, settings.background)?;
        Self::of_scene(Scene { size, depth, pixels, viewing: settings.viewing, document }, settings)
    }

    fn of_scene(scene: Scene, settings: &Settings) -> Result<Self, Error> {
        let Scene { size, depth, .. } = scene;
        check_room(size.area().saturating_mul(BYTES_PER_PIXEL))?;
        let unaided = Eye::new(scene.viewing, size, [0.0; 2])?;
        let eye = unaided.through(settings.observer.magnifier(size));
        let mut at_the_eye = settings.clone();
        at_the_eye.viewing = Viewing::Ppd(eye.ppd.0);
        let (cpu, plan) = (Cpu::detect(), fields_plan(&at_the_eye));
        // Letters, things and attention are found on the screen as it is, and so are the same behind a magnifier.
        let (marks_plan, ppd) = (MarksPlan::new(settings), unaided.ppd);
        let frame = Frame { size, depth, bytes: bytemuck::cast_slice(&scene.pixels) };
        let recoloured = settings.observer.recolouring().map(|recolouring| {
            let mut words = scene.pixels.clone();
            recolour(cpu, &recolouring, depth, bytemuck::cast_slice_mut(&mut words));
            (recolouring, words)
        });
        let seen = recoloured
            .as_ref()
            .map_or(frame, |it| Frame { bytes: bytemuck::cast_slice(&it.1), ..frame });
        let of_marks = || {
            let marks = Letter::all(cpu, marks_plan, frame);
            let rects: Vec<_> = marks.iter().map(|it| it.rect().cut_to(Rect::of(size))).collect();
            rayon::join(
                || {
                    let mut lines = lines::find(cpu, marks_plan, ppd, frame, marks);
                    lines.extend(coloured::lines(cpu, marks_plan, ppd, frame, &lines));
                    lines
                },
                || Features::new(seen, ppd.0, &rects),
            )
        };
        let of_light = || (Spectrum::of(cpu, &plan.levels, seen), Sketch::new(seen, ppd));
        let ((mut lines, features), (spectrum, sketch)) = rayon::join(of_marks, of_light);
        if recoloured.is_some() {
            lines
                .iter_mut()
                .flat_map(|line| &mut line.letters)
                .for_each(|it| *it = it.measured_in(&seen));
        }
        let print = scene.document.as_ref().map(|document| {
            let (marks, recolouring) =
                (lines.iter().flat_map(|line| &line.letters), recoloured.as_ref().map(|it| &it.0));
            Print::new(&document.text, marks, (&plan, &eye, size), recolouring)
        });
        Ok(Self {
            lines_by_place: Atlas::new(&lines.iter().map(|line| line.rect).collect::<Vec<_>>()),
            attention: Attention::new(&features),
            found: OnceLock::new(),
            spots: settings.observer.spot().map_or_else(|| plan.field.spots(), |spot| vec![spot]),
            recoloured,
            plan,
            eye,
            scene,
            lines,
            print,
            spectrum,
            sketch,
            things: Default::default(),
            features,
        })
    }

    pub(crate) fn frame(&self) -> Frame<'_> {
        let Scene { size, depth, ref pixels, .. } = self.scene;
        Frame { size, depth, bytes: bytemuck::cast_slice(pixels) }
    }

    /// The screen's own pixels per degree, without any magnifier.
    pub(crate) fn screen_ppd(&self) -> PixelsPerDegree {
        PixelsPerDegree(self.scene.viewing.ppd())
    }

    /// The picture in the observer's colours.
    pub(crate) fn frame_as_seen(&self) -> Frame<'_> {
        let pixels = self.recoloured.as_ref().map_or(&self.scene.pixels, |it| &it.1);
        Frame { bytes: bytemuck::cast_slice(pixels), ..self.frame() }
    }

    /// Each line that comes near a part of the picture.
    pub(crate) fn lines_near(&self, rect: Rect) -> impl Iterator<Item = &Line> {
        let mut lines: Vec<_> = self.lines_by_place.near(rect).collect();
        lines.sort_unstable();
        lines.dedup();
        lines.into_iter().map(|line| &self.lines[line])
    }

    pub(crate) fn eye_on(&self, gaze: [f64; 2]) -> Result<Eye, Error> {
        let eye = self.eye.at(gaze)?;
        let window = (self.spots.len() > 1).then(|| eye.window(LOOKED_AT, self.scene.size));
        let near = window
            .filter(|rect| rect.size().area() > 0)
            .into_iter()
            .flat_map(|rect| self.lines_near(rect));
        Ok(spot::best(&self.plan, &self.spots, eye, near.flat_map(|line| &line.letters)))
    }

    /// What is lost, or lies outside a magnifier's view, does not draw the eye.
    fn next_fixation(&self, eye: &Eye) -> Plane {
        let (fovea, field) = (eye.foveated(), &self.plan.field);
        let view = eye.magnified_view();
        let left = |point| match view {
            Some(view) if !view.contains(point) => 0.0,
            _ if field.is_whole() => 1.0,
            _ => field.left(fovea.in_field(point)),
        };
        self.attention.next(eye.gaze, left)
    }

    /// The elements on this screen. A picture's default targets are its blocks of letters, from the top: headings,
    /// paragraphs, labels with their buttons, and lone symbols. Its other shapes follow. Each is named by its box.
    pub fn elements(&self) -> &[Element] {
        let of_rect = |rect: Rect, is_default_target| {
            let name =
                format!("{},{},{}x{}", rect.left, rect.top, rect.size().width, rect.size().height);
            Element { is_default_target, ..Element::of_box(name, rect.into()) }
        };
        let in_pixels = || {
            let (things, ppd) = (self.sketch.things(BUTTON_SCALE), self.screen_ppd());
            let blocks = blocks::of_marks(self.frame(), ppd, &self.lines, things);
            let shapes =
                blocks::shapes(ppd, &blocks, things).into_iter().map(|it| of_rect(it, false));
            blocks.into_iter().map(|it| of_rect(it, true)).chain(shapes).collect()
        };
        self.scene
            .document
            .as_ref()
            .map_or_else(|| self.found.get_or_init(in_pixels), |it| &it.elements)
    }

    /// Each element that is on show, with its index and its box.
    fn shown(&self) -> impl Iterator<Item = (usize, Rect)> {
        let shown = self.elements().iter().enumerate().filter(|it| it.1.state == State::Shown);
        shown.filter_map(|(index, element)| Some((index, element.bounds.within(self.scene.size)?)))
    }

    /// The box of each default target that is on show.
    pub fn blocks(&self) -> Vec<Region> {
        let targets = self.shown().filter(|&(index, _)| self.elements()[index].is_default_target);
        targets.map(|(_, rect)| Region::of(rect)).collect()
    }

    /// Whether there is nothing to judge: every pixel has one colour, or there are no elements, no letters and hardly a detail.
    pub fn is_blank(&self) -> bool {
        let Frame { depth, bytes, .. } = self.frame();
        bytes[depth.bytes_per_pixel()..] == bytes[..bytes.len() - depth.bytes_per_pixel()]
            || (self.lines.is_empty()
                && self.shown().next().is_none()
                && self.clutter() < LEAST_CLUTTER)
    }

    /// Puts the eye on `gaze`, which may lie outside the picture.
    pub fn look(&self, gaze: [f64; 2]) -> Result<Look, Error> {
        let eye = self.eye_on(gaze)?;
        Ok(Look::new(eye, self.scene.size, self.next_fixation(&eye), self.shown()))
    }

    /// The likeliest place of a first look.
    pub fn first_fixation(&self) -> [f64; 2] {
        let first = self.attention.first();
        let held = first.blurred(FIXATED_CELLS);
        let Plane { size, values } = first.zip(&held, |own, held| own * held.powi(3));
        let best = (0..values.len())
            .fold(0, |best, cell| if values[cell] > values[best] { cell } else { best });
        [
            (best % size.width, size.width, self.scene.size.width),
            (best / size.width, size.height, self.scene.size.height),
        ]
        .map(|(cell, cells, pixels)| ((cell as f64 + 0.5) * pixels as f64 / cells as f64).floor())
    }

    /// Where people look first or, from a `gaze`, next. One value for each pixel, in rows; they sum to one.
    pub fn attention(&self, gaze: Option<[f64; 2]>) -> Result<Vec<f32>, Error> {
        let mut values = self.at_full_size(&self.attention_cells(gaze)?)?;
        let sum: f64 = values.iter().map(|&value| f64::from(value)).sum();
        values.iter_mut().for_each(|value| *value /= sum as f32);
        Ok(values)
    }

    /// How busy the picture looks, on a scale like people's ratings from 0 to 100.
    pub fn clutter(&self) -> f64 {
        clutter(&self.features).0
    }

    /// Where that comes from, on the same scale. One value for each pixel, in rows.
    pub fn clutter_map(&self) -> Result<Vec<f32>, Error> {
        self.at_full_size(&self.clutter_cells())
    }

    fn at_full_size(&self, cells: &Plane) -> Result<Vec<f32>, Error> {
        check_room(self.scene.size.area() * size_of::<f32>())?;
        Ok(cells.stretched(self.scene.size).values)
    }

    /// [`attention`](Self::attention) in cells a third of a degree wide, and in proportion only.
    pub fn attention_cells(&self, gaze: Option<[f64; 2]>) -> Result<Plane, Error> {
        let eye = gaze.map(|gaze| self.eye_on(gaze)).transpose()?;
        Ok(eye.map_or_else(|| self.attention.first(), |eye| self.next_fixation(&eye)))
    }

    /// [`clutter_map`](Self::clutter_map) in cells a third of a degree wide.
    pub fn clutter_cells(&self) -> Plane {
        clutter(&self.features).1
    }

    /// The smallest of the nearest elements, if any is within a degree of a point. In a picture, a label comes with its button.
    pub fn element_at(&self, [x, y]: [f64; 2]) -> Option<Region> {
        let away = |rect: &Rect| {
            let (across, down) = (
                x.clamp(rect.left as f64, rect.right as f64),
                y.clamp(rect.top as f64, rect.bottom as f64),
            );
            (x - across).hypot(y - down)
        };
        let is_label = |index: usize| {
            self.scene.document.is_none() && self.elements()[index].is_default_target
        };
        let whole = |(index, rect): (usize, Rect)| {
            let holds_another = |plate: &Rect| {
                self.shown()
                    .any(|(other, it)| other != index && is_label(other) && it.overlaps(*plate))
            };
            let is_wanted =
                is_label(index) && plate::is_within_reach(rect, [x, y], self.screen_ppd());
            let plate = is_wanted.then(|| plate::behind(self.frame(), rect)).flatten();
            plate.filter(|it| !holds_another(it)).map_or(rect, |it| it.grown(1, self.scene.size))
        };
        let near = self.shown().map(whole).filter(|rect| away(rect) <= self.screen_ppd().0);
        near.min_by_key(|rect| (away(rect) as usize, rect.size().area())).map(Region::of)
    }

    /// The maps that attention and clutter are fitted on.
    pub fn features(&self) -> &[Plane] {
        self.features.planes()
    }

    /// Each letter's box, and its legibility.
    pub fn legibility(&self, look: &Look) -> impl Iterator<Item = (Region, f64)> {
        let letters = self.lines.iter().flat_map(|line| &line.letters);
        letters.map(|it| {
            (Region::of(it.rect()), crate::readable::legibility(it, &self.plan, &look.eye))
        })
    }
}
