//! Picturing one stop's indicator.
//!
//! A stop takes two small pictures: one with the focus taken off it, and one with it back. They differ by its indicator alone,
//! however that is drawn. If they hardly differ, scripts get some time, and the whole window is pictured.
//!
//! A picture takes two frames whatever its size. So while nothing scrolls and no script changes the page, the first of the two is cut
//! from one picture of the whole window.

use std::collections::HashSet;

use askance_scene::Bounds;
use askance_scene::interaction::Patch;
use image::RgbaImage;
use serde::Deserialize;
use serde_json::json;

use super::{Arrival, Arrived, Walker};
use crate::collector::Outcome;
use crate::view::View;
use crate::{Clip, Driver, Frame, Scope, patches};

/// A picture of the window is worth taking if so many more stops are in it. It is given up once it has misled so often.
const LEAST_FOLLOWERS: usize = 3;
const MOST_MISMATCHES: usize = 5;

/// What `regainFocus` returns.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Regained {
    pub has_focus: bool,
    pub has_scrolled: bool,
}

#[derive(Default)]
pub struct Pictured {
    pub indicator: Option<Patch>,
    pub backdrop: Option<[u8; 3]>,
    pub is_among_movement: bool,
    pub regained: Regained,
}

impl Pictured {
    /// Whether it shows nothing, or as little as the start of a script's animation would.
    fn is_blank(&self) -> bool {
        const SLIGHT_STEP: u8 = 12;
        let is_slight = |(without, with): (&u8, &u8)| without.abs_diff(*with) < SLIGHT_STEP;
        self.indicator.as_ref().is_none_or(|it| it.without.iter().zip(&it.with).all(is_slight))
    }
}

/// What is kept from stop to stop.
#[derive(Default)]
pub struct Camera {
    /// The kinds of stop that showed nothing even when scripts were given time. The next of each is pictured in the whole window at once.
    blank_kinds: HashSet<String>,
    /// The window with no focus, and the scrolling that it holds for.
    unfocused: Option<(RgbaImage, String)>,
    mismatches: usize,
}

/// The part of the screen that is pictured. Its boxes are in its own pixels.
struct Shot {
    /// None for the whole window.
    clip: Option<Clip>,
    corner: [usize; 2],
    near: Bounds,
    movers: Vec<Bounds>,
}

impl Shot {
    fn new(clip: Option<(Clip, [usize; 2])>, arrived: &Arrived, view: &View) -> Self {
        let corner = clip.map_or([0; 2], |it| it.1);
        let own = |it: Bounds| view.on_screen(it).moved(corner.map(|it| -(it as f64)));
        let movers = arrived
            .movers
            .iter()
            .filter(|it| clip.is_none() || it.common(arrived.region).area() > 0.0);
        Self {
            clip: clip.map(|it| it.0),
            corner,
            near: own(arrived.near).grown(1.0),
            movers: movers.copied().map(own).collect(),
        }
    }

    /// Whether two pictures differ anywhere that the stop's styles do not draw.
    fn has_strays(&self, without: &RgbaImage, with: &RgbaImage) -> bool {
        patches::changed(without, with).is_some_and(|it| self.near.joined(it.into()) != self.near)
    }

    fn pictured(&self, without: &RgbaImage, with: &RgbaImage, regained: Regained) -> Pictured {
        Pictured {
            indicator: patches::patch(without, with, self.corner).filter(|_| regained.has_focus),
            backdrop: patches::cropped(without, self.near).as_ref().map(patches::mean_colour),
            is_among_movement: false,
            regained,
        }
    }
}

impl<D: Driver> Walker<'_, '_, D> {
    /// Pictures a stop that has just lost the focus, and gives it back. None if its frame has gone.
    pub(super) async fn picture(
        &mut self,
        frame: Option<&Frame>,
        arrived: &mut Arrived,
    ) -> Outcome<Option<(View, Pictured)>, D> {
        let Some(mut view) = self.place(frame, arrived).await? else { return Ok(None) };
        let (scope, kind) = (
            Scope::from(frame),
            format!("{} {:?} {}", arrived.kind, arrived.obstacle, arrived.style.changes),
        );
        let is_known_blank = self.camera.blank_kinds.contains(&kind);
        let clip = self.window.clip(view.on_screen(arrived.region).common(view.window), &view);
        let shot = Shot::new(clip.filter(|_| !is_known_blank), arrived, &view);
        let mut pictured = match self.look_quickly(scope, &shot, arrived, &view).await? {
            Some(pictured) => pictured,
            None => self.look(scope, &shot, false).await?,
        };
        if pictured.is_blank() && pictured.regained.has_focus && !is_known_blank {
            if let Some(Arrival::Stop(again)) =
                self.page.call_if_there(scope, "arriveAtStop", json!([true])).await?
            {
                *arrived = *again;
                view = self.place(frame, arrived).await?.unwrap_or(view);
                pictured = self.look(scope, &Shot::new(None, arrived, &view), true).await?;
            }
            self.camera.blank_kinds.extend(pictured.is_blank().then_some(kind));
        }
        Ok(Some((view, pictured)))
    }

    /// Also adds to the stop whatever hides it in the documents that hold its frame.
    async fn place(
        &mut self,
        frame: Option<&Frame>,
        arrived: &mut Arrived,
    ) -> Outcome<Option<View>, D> {
        let page = self.window.view_at(arrived.corner);
        let (view, outer) =
            self.page.view_of(page, (frame, &self.frames), Some(arrived.bounds)).await?.unzip();
        arrived.obstacle = arrived.obstacle.take().or(outer.flatten());
        Ok(view)
    }

    /// With one new picture. None if that will not do, and the stop is then still without the focus.
    async fn look_quickly(
        &mut self,
        scope: Scope<'_>,
        shot: &Shot,
        arrived: &Arrived,
        view: &View,
    ) -> Outcome<Option<Pictured>, D> {
        let scrolling = format!("{:?} {}", view.corner, arrived.scrolling);
        self.camera.unfocused.take_if(|it| arrived.is_scripted || it.1 != scrolling);
        if arrived.is_scripted || !shot.movers.is_empty() {
            return Ok(None);
        }
        let is_worth_it =
            arrived.followers >= LEAST_FOLLOWERS && self.camera.mismatches < MOST_MISMATCHES;
        let window = match self.camera.unfocused.take() {
            Some((window, _)) => window,
            None if is_worth_it => self.page.photograph(&self.window.framing).await?,
            None => return Ok(None),
        };
        let regained = self.regain(scope, false).await?;
        let with = self.page.driver.screenshot(shot.clip).await?;
        let [left, top] = shot.corner.map(|it| it as f64);
        let without = patches::cropped(
            &window,
            Bounds::from([left, top, with.width().into(), with.height().into()]),
        );
        // The older picture is trusted only if it differs nowhere but where the styles say that it should.
        let is_trusted = |it: &RgbaImage| match arrived.style.changes.is_empty() {
            true => patches::changed(it, &with).is_none(),
            false => !shot.has_strays(it, &with),
        };
        let Some(without) = without.filter(is_trusted) else {
            self.camera.mismatches += 1;
            self.page.call_if_there::<()>(scope, "loseFocus", json!([])).await?;
            return Ok(None);
        };
        self.camera.unfocused = Some((window, scrolling));
        Ok(Some(shot.pictured(&without, &with, regained)))
    }

    /// With two new pictures. If a clock or a canvas may have changed too, a third tells that from the indicator.
    async fn look(
        &mut self,
        scope: Scope<'_>,
        shot: &Shot,
        is_patient: bool,
    ) -> Outcome<Pictured, D> {
        let without = self.page.driver.screenshot(shot.clip).await?;
        let regained = self.regain(scope, is_patient).await?;
        let mut with = self.page.driver.screenshot(shot.clip).await?;
        let (mut moving, may_move) = (Vec::new(), !shot.movers.is_empty() && without != with);
        if regained.has_focus && (may_move || shot.has_strays(&without, &with)) {
            self.page.call_if_there::<()>(scope, "loseFocus", json!([is_patient])).await?;
            moving = patches::movement(
                &without,
                &self.page.driver.screenshot(shot.clip).await?,
                &shot.movers,
            );
            self.regain(scope, false).await?;
            patches::mask(&mut with, &without, &moving);
        }
        let is_among_movement = moving.iter().any(|it| it.common(shot.near).area() > 0.0);
        Ok(Pictured { is_among_movement, ..shot.pictured(&without, &with, regained) })
    }

    async fn regain(&mut self, scope: Scope<'_>, is_patient: bool) -> Outcome<Regained, D> {
        Ok(self
            .page
            .call_if_there(scope, "regainFocus", json!([is_patient]))
            .await?
            .unwrap_or_default())
    }
}
