//! Whether a change on the screen is noticed from where the eye is.

mod difference;
mod signal;

use std::sync::Arc;

use askance_cpu::{Cpu, Spectrum};
use askance_engine::{Error, Region, RegionExt, Settings, Viewing, check_room, fields_plan};
use askance_model::changes::{ADVISED, CELL, NOTICED, SURROUND};
use askance_model::geometry::Eye;
use askance_model::observer::Sight;
use askance_model::observer::colour::Recolouring;
use askance_model::plan::FieldsPlan;
use askance_model::units::{PixelsPerDegree, Rect, Size};
use askance_model::verdicts::score;
use askance_scene::Bounds;
use serde::{Deserialize, Serialize};

pub use self::difference::Difference;
use self::signal::{GREY, Signal};
use crate::visible::{Contrast, parts_of};

/// The most that measuring takes for each pixel that it measures.
const BYTES_PER_PIXEL: usize = 48;

/// A change is in view if the field leaves it this share of a typical observer's sensitivity.
const LEAST_LEFT: f64 = 0.05;

/// How many gazes are tried on the way to a change, to find how near it must be.
const APPROACHES: usize = 100;

/// One observer in front of one screen, who may or may not notice what changes on it.
///
/// The difference between two pictures is put on mid grey, as a contrast against the local luminance, and held to the thresholds
/// of [`Verdict::visible`](crate::Verdict::visible). Motion is not modelled. Of the settings, the same matter as to a [`Judge`](crate::Judge).
///
/// ```
/// # use askance_engine::{Layout, Picture, Settings};
/// # use askance_judge::{Difference, Watcher};
/// // A small pale square appears near the right edge.
/// let before = vec![255_u8; 1200 * 100];
/// let mut after = before.clone();
/// (45..55).for_each(|y| after[1200 * y + 1100..][..10].fill(210));
/// let [before, after] = [&before, &after].map(|it| Picture::new(it, 1200, 100, Layout::Grey));
///
/// let (settings, difference) = (Settings::default(), Difference::new(&before?, &after?)?);
/// let change = Watcher::new([1200, 100], &settings)?.change(&difference, None)?.expect("they differ");
/// assert!(change.verdict([1080.0, 50.0])?.noticed > 0.5);
/// assert!(change.verdict([50.0, 50.0])?.noticed < 0.5);
/// # Ok::<(), askance_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Watcher {
    plan: Arc<FieldsPlan>,
    /// The viewing geometry without any magnifier, and with it. Each verdict supplies its own gaze.
    unaided: Eye,
    eye: Eye,
    recolouring: Option<Recolouring>,
}

/// What has changed in one part of a screen, ready to be judged from any gaze. Made by [`Watcher::change`].
#[derive(Clone)]
pub struct Change {
    watcher: Watcher,
    contrast: Contrast,
}

/// What is had of a [`Change`] from one gaze.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangeVerdict {
    /// From the gaze to its nearest part, on the screen and without any magnifier.
    pub distance_deg: f64,
    /// Whether any of it lies in the observer's visual field, and in their magnifier's view.
    pub in_view: bool,
    /// Its contrast over the least that can be seen there.
    pub times_threshold: f64,
    /// From 0 to 1. It is 0.5 at twice the threshold, from which a change is taken to draw the eye.
    pub noticed: f64,
}

impl Watcher {
    /// For a screen of this width and height, in pixels.
    pub fn new([width, height]: [usize; 2], settings: &Settings) -> Result<Self, Error> {
        settings.validate()?;
        let (observer, size) = (&settings.observer, Size::new(width, height));
        let unaided = Eye::new(settings.viewing, size, [0.0; 2])?;
        let eye = unaided.through(observer.magnifier(size));
        let mut at_the_eye = settings.clone();
        at_the_eye.viewing = Viewing::Ppd(eye.ppd.0);
        let plan = fields_plan(&at_the_eye);
        let spot = observer.spot().unwrap_or_else(|| plan.field.spots()[0]);
        Ok(Self { plan, unaided, eye: Eye { spot, ..eye }, recolouring: observer.recolouring() })
    }

    /// The box of each separate change, from the top. None if so much has changed that no one part draws the eye.
    pub fn regions(&self, difference: &Difference) -> Option<Vec<Region>> {
        let rects = difference.separate(pixels(CELL.0, self.unaided.ppd))?;
        Some(rects.into_iter().map(Region::of).collect())
    }

    /// Measures all of a difference, or what lies `within` a box of its pictures. None if nothing there has changed.
    pub fn change(
        &self,
        difference: &Difference,
        within: Option<Region>,
    ) -> Result<Option<Change>, Error> {
        let size = difference.size();
        let wanted = within.map_or(Ok(Rect::of(size)), |region| region.within(size))?;
        let Some(rect) = difference.changed_in(wanted) else { return Ok(None) };
        check_room(rect.size().area().saturating_mul(BYTES_PER_PIXEL))?;
        let surround = pixels(SURROUND.0, self.eye.ppd);
        let signal = Signal::new(difference, rect, surround, self.recolouring.as_ref());
        let (frame, origin) = (signal.frame(), [rect.left, rect.top]);
        let whole = Rect::of(frame.size);
        let spectrum = Spectrum::alone(Cpu::detect(), &self.plan.levels, 0, frame, whole, GREY);
        let parts = parts_of(rect, self.eye.ppd).filter_map(|part| difference.changed_in(part));
        let corner = [0, 1].map(|axis| difference.corner[axis] + origin[axis]);
        let contrast =
            Contrast::of_parts(&spectrum, parts.map(|it| it.relative_to(origin)), corner);
        Ok(Some(Change { watcher: self.clone(), contrast }))
    }

    /// Whether a point is in their visual field, and in their magnifier's view, from a `gaze`.
    pub fn has_in_view(&self, gaze: [f64; 2], point: [f64; 2]) -> bool {
        let eye = Eye { gaze, ..self.eye };
        eye.magnified_view().is_none_or(|view| view.contains(point))
            && self.plan.field.left(eye.foveated().in_field(point)) >= LEAST_LEFT
    }
}

fn pixels(degrees: f64, ppd: PixelsPerDegree) -> usize {
    (degrees * ppd.0).round().max(1.0) as usize
}

impl Change {
    /// The box round all of it, on the screen.
    pub fn region(&self) -> Region {
        Region::of(self.contrast.rects().reduce(Rect::joined).expect("a change has a part"))
    }

    /// The point of it that is nearest to a `gaze`.
    pub fn nearest(&self, gaze: [f64; 2]) -> [f64; 2] {
        let away = |point: &[f64; 2]| (point[0] - gaze[0]).hypot(point[1] - gaze[1]);
        let points = self.contrast.rects().map(|rect| Bounds::from(rect).nearest_to(gaze));
        points.min_by(|first, second| away(first).total_cmp(&away(second))).unwrap_or(gaze)
    }

    /// Its scores from one gaze, which may lie outside the screen.
    pub fn verdict(&self, gaze: [f64; 2]) -> Result<ChangeVerdict, Error> {
        let Watcher { plan, unaided, eye, .. } = &self.watcher;
        let eye = eye.at(gaze)?;
        let times_threshold = self.contrast.ratio(plan, &eye);
        Ok(ChangeVerdict {
            distance_deg: unaided.at(gaze)?.eccentricity(self.nearest(gaze)).0,
            in_view: self.contrast.left(plan, &eye) >= LEAST_LEFT,
            times_threshold,
            noticed: score(times_threshold / NOTICED),
        })
    }

    /// How many pixels from its nearest part a gaze may be, on the way there from `gaze`, for it to be noticed with a quarter to
    /// spare. None if it is not noticed even when it is looked at.
    pub fn noticed_within(&self, gaze: [f64; 2]) -> Option<f64> {
        let (Watcher { plan, eye, .. }, end) = (&self.watcher, self.nearest(gaze));
        let is_noticed = |share: &f64| {
            let gaze = [0, 1].map(|axis| end[axis] + share * (gaze[axis] - end[axis]));
            self.contrast.ratio(plan, &Eye { gaze, ..*eye }) >= ADVISED
        };
        let mut shares = (0..=APPROACHES).rev().map(|step| step as f64 / APPROACHES as f64);
        Some(shares.find(is_noticed)? * (end[0] - gaze[0]).hypot(end[1] - gaze[1]))
    }
}
