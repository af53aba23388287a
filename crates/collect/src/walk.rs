//! Walking through a page's Tab order with the real key, once round from wherever the focus is.
//!
//! Each stop takes two small pictures: one with the focus taken off it, and one with it back. They differ by its indicator alone,
//! wherever that is drawn. If they do not differ, scripts get some time, and the whole window is pictured.
//!
//! A picture takes two frames whatever its size. So while nothing scrolls and no script changes the page, the first of the two is cut
//! from one picture of the whole window.

use std::collections::HashSet;
use std::time::Duration;

use askance_scene::Bounds;
use askance_scene::interaction::{FocusStyle, Obstacle, Patch, TabStop};
use askance_scene::inventory::{Aspect, Identity, Unmeasured};
use image::{RgbaImage, imageops};
use serde::Deserialize;
use serde_json::json;

use crate::collector::Outcome;
use crate::view::{Named, View};
use crate::whole::Window;
use crate::{
    Clip, Collector, Driver, Error, Frame, Input, Key, Log, Problem, Scope, Wait, patches,
};

/// The most stops that are measured: in all, and on elements that were made during the walk.
const MOST_STOPS: usize = 1000;
const MOST_NEW_STOPS: usize = 100;
/// The most bytes that their pictures may fill.
const MOST_BYTES: usize = 512 << 20;

/// So many presses may lead nowhere new, as within a date field or a video's controls, before the focus is taken to be stuck.
const MOST_IDLE_PRESSES: usize = 12;
/// So many traps are jumped out of.
const MOST_TRAPS: usize = 10;

/// A picture of the window is worth taking if so many more stops are in it. It is given up once it has misled so often.
const LEAST_FOLLOWERS: usize = 3;
const MOST_MISMATCHES: usize = 5;

/// How long the focus may take to enter a frame from another site.
const CROSSING: Duration = Duration::from_millis(60);

/// What `arriveAtStop` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Arrival {
    /// No element has the focus, as after the last.
    Nowhere,
    Frame,
    /// With the stop's number in its document.
    Again(usize),
    Stop(Box<Arrived>),
}

/// Boxes are in its document's CSS pixels, from the top left of what that shows.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arrived {
    number: usize,
    identity: Named,
    is_new: bool,
    is_in_new_dialog: bool,
    /// It is the same for elements that are styled alike.
    kind: String,
    #[serde(rename = "box")]
    bounds: Bounds,
    centre: [f64; 2],
    /// Where its styles draw, and the larger part to picture.
    near: Bounds,
    region: Bounds,
    movers: Vec<Bounds>,
    /// Whether scripts were changing the document.
    is_scripted: bool,
    /// It differs if anything that holds the stop has been scrolled.
    scrolling: String,
    /// How many of the next few controls are on the screen.
    followers: usize,
    obstacle: Option<Obstacle>,
    style: FocusStyle,
    corner: [f64; 2],
}

/// What `regainFocus` returns.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Regained {
    has_focus: bool,
    has_scrolled: bool,
}

/// What `leaveTrap` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trap {
    identity: Named,
    left: usize,
    has_escaped: bool,
}

/// What one look at a stop shows.
#[derive(Default)]
struct Pictured {
    indicator: Option<Patch>,
    backdrop: Option<[u8; 3]>,
    is_among_movement: bool,
    regained: Regained,
}

/// A stop, by its frame and its number there.
type Place = (Option<String>, usize);

struct Walker<'a, 'k, D> {
    page: &'a mut Collector<D>,
    window: &'a Window,
    log: &'a mut Log<'k>,
    frames: Vec<Frame>,
    /// The kinds of stop, with their obstacles, of which a second look showed nothing either.
    blank_kinds: HashSet<String>,
    /// The last stop's point on the screen, and where that screen is in the page.
    from: Option<[f64; 2]>,
    corner: Option<[f64; 2]>,
    bytes: usize,
    /// The window with no focus, and the `scrolling` that it holds for.
    unfocused: Option<(RgbaImage, String)>,
    mismatches: usize,
}

impl<D: Driver> Collector<D> {
    pub(crate) async fn walk(&mut self, window: &Window, log: &mut Log<'_>) -> Outcome<(), D> {
        self.call_everywhere("beginWalk").await?;
        let (frames, first) = (self.driver.frames().await?, log.inventory.tab_stops.len());
        let (blank_kinds, navigations) = (HashSet::new(), self.driver.status().navigations);
        let mut walker = Walker {
            page: self,
            window,
            log,
            frames,
            blank_kinds,
            from: None,
            corner: None,
            bytes: 0,
            unfocused: None,
            mismatches: 0,
        };
        let why = match walker.all().await {
            Err(Error::Page(Problem::Unanswered(_)))
                if walker.page.driver.status().navigations != navigations =>
            {
                Some("Tab led from it to another page, so any later stops were not reached".into())
            }
            outcome => outcome?,
        };
        let last = log.inventory.tab_stops[first..].last().map(|it| it.identity.clone());
        let page = || Identity { selector: "body".into(), ..Identity::default() };
        why.into_iter().for_each(|why| undecided(log, last.clone().unwrap_or_else(page), why));
        Ok(())
    }
}

fn undecided(log: &mut Log, identity: Identity, why: String) {
    log.inventory.unmeasured.push(Unmeasured { identity, aspects: vec![Aspect::Focus], why });
}

impl<D: Driver> Walker<'_, '_, D> {
    /// Gives the reason if it had to stop short.
    async fn all(&mut self) -> Outcome<Option<String>, D> {
        let (mut first, mut last) = (None::<Place>, None::<Place>);
        let (mut stops, mut new_stops, mut idle, mut traps) = (0, 0, 0, 0);
        // How many stops had been measured when the focus last left the end of the page.
        let (mut end, mut has_jumped) = (None, false);
        let why = loop {
            if !std::mem::take(&mut has_jumped) {
                self.page.driver.input(Input::Press(&Key::named("Tab"))).await?;
            }
            let (frame, arrival) = self.arrive().await?;
            let place = |number| Some((frame.as_ref().map(|it| it.id.clone()), number));
            idle += 1;
            let mut is_closed = false;
            let is_stuck = match arrival {
                Arrival::Stop(arrived) => {
                    (stops, new_stops, idle) =
                        (stops + 1, new_stops + usize::from(arrived.is_new), 0);
                    last = place(arrived.number);
                    first = first.or(last.clone());
                    let is_in_dialog = arrived.is_in_new_dialog && frame.is_none();
                    self.stop(frame.as_ref(), *arrived).await?;
                    is_closed = is_in_dialog && self.close_dialog().await?;
                    is_closed
                }
                Arrival::Nowhere if frame.is_none() => {
                    (end, last, self.from) = (Some(self.log.inventory.tab_stops.len()), None, None);
                    idle > 2
                }
                Arrival::Again(number)
                    if end.is_some() && place(number) == first && last != first =>
                {
                    break None;
                }
                Arrival::Again(number) if place(number) != last => true,
                _ => idle > MOST_IDLE_PRESSES,
            };
            if is_stuck {
                let Trap { identity, left, has_escaped } =
                    self.page.call(Scope::Page, "leaveTrap", json!([])).await?;
                (traps, idle, self.from) = (traps + 1, 0, None);
                has_jumped = has_escaped && traps <= MOST_TRAPS;
                let why = match left {
                    0 => break None,
                    _ if has_jumped && is_closed => continue,
                    _ if has_jumped => {
                        "Tab does not lead on from it to the rest of the page".into()
                    }
                    _ => format!(
                        "Tab does not lead on from it, so {left} more of the page's controls were not reached"
                    ),
                };
                undecided(self.log, self.window.view.identity(identity, Bounds::default(), 0), why);
                if !has_jumped {
                    break None;
                }
            }
            if new_stops >= MOST_NEW_STOPS {
                break Some(format!(
                    "the page keeps making new stops, so the walk ended here, after {MOST_NEW_STOPS} of them"
                ));
            }
            if stops >= MOST_STOPS || self.bytes > MOST_BYTES {
                break Some(format!(
                    "the walk ended here, at its limit, after {stops} stops; hide some parts to reach the rest"
                ));
            }
        };
        if why.is_none() {
            self.log.inventory.tab_stops.rotate_left(end.unwrap_or(0));
        }
        Ok(why)
    }

    /// Says whether Escape closes the dialog that the last stop is in.
    async fn close_dialog(&mut self) -> Outcome<bool, D> {
        self.page.driver.input(Input::Press(&Key::named("Escape"))).await?;
        self.page.call::<()>(Scope::Page, "comeToRest", json!([300, 600])).await?;
        self.page.call(Scope::Page, "hasClosedDialog", json!([])).await
    }

    /// Follows the focus down into whichever frame has it.
    async fn arrive(&mut self) -> Outcome<(Option<Frame>, Arrival), D> {
        let (mut frame, mut has_waited) = (None::<Frame>, self.frames.is_empty());
        loop {
            let arrival =
                self.page.call_if_there(frame.as_ref().into(), "arriveAtStop", json!([false]));
            let arrival = arrival.await?.unwrap_or(Arrival::Nowhere);
            match arrival {
                Arrival::Frame => {
                    let mut inner = self.page.focused_frame(frame.as_ref(), &self.frames).await?;
                    if inner.is_none() {
                        self.frames = self.page.driver.frames().await?;
                        inner = self.page.focused_frame(frame.as_ref(), &self.frames).await?;
                    }
                    if inner.is_none() {
                        return Ok((frame, arrival));
                    }
                    frame = inner;
                }
                Arrival::Nowhere if !has_waited => {
                    self.page.driver.wait(Wait::For(CROSSING)).await?;
                    (frame, has_waited) = (None, true);
                }
                _ => return Ok((frame, arrival)),
            }
        }
    }

    async fn stop(&mut self, frame: Option<&Frame>, mut arrived: Arrived) -> Outcome<(), D> {
        let scope = Scope::from(frame);
        let Some(mut view) = self.view_of(frame, &mut arrived).await? else { return Ok(()) };
        let clip = self.window.clip(view.on_screen(arrived.region).common(view.window), &view);
        let mut pictured = match self.look_quickly(scope, &arrived, &view, clip).await? {
            Some(pictured) => pictured,
            None => {
                self.look(scope, &arrived, &view, clip.map(|(clip, at)| (Some(clip), at))).await?
            }
        };
        let kind = format!("{} {:?}", arrived.kind, arrived.obstacle);
        if pictured.indicator.is_none()
            && pictured.regained.has_focus
            && !self.blank_kinds.contains(&kind)
        {
            if let Some(Arrival::Stop(again)) =
                self.page.call_if_there(scope, "arriveAtStop", json!([true])).await?
            {
                arrived = *again;
                view = self.view_of(frame, &mut arrived).await?.unwrap_or(view);
                let second = self.look(scope, &arrived, &view, Some((None, [0; 2]))).await?;
                pictured = Pictured { backdrop: pictured.backdrop, ..second };
            }
            self.blank_kinds.extend(pictured.indicator.is_none().then_some(kind));
        }
        self.page.call_if_there::<()>(scope, "leaveTabStop", json!([])).await?;

        let Pictured { indicator, backdrop, is_among_movement, regained } = pictured;
        let has_scrolled = regained.has_scrolled || self.corner != Some(view.corner);
        if has_scrolled {
            self.add_screen(&view, indicator.as_ref()).await?;
        }
        let Arrived { identity, bounds, centre, obstacle, style, .. } = arrived;
        let (centre, screen) = (view.point_on_screen(centre), self.log.inventory.screens.len() - 1);
        let identity = view.identity(identity, view.on_screen(bounds), screen);
        let from =
            std::mem::replace(&mut self.from, view.window.contains(centre).then_some(centre));
        if !regained.has_focus && obstacle != Some(Obstacle::GivesUpFocus) {
            let why = "it would not take the focus back, as in a closed shadow tree or a menu that closes";
            undecided(self.log, identity, why.into());
            return Ok(());
        }
        self.bytes += indicator.as_ref().map_or(0, |it| 2 * it.with.len());
        let backdrop = backdrop.unwrap_or([255; 3]);
        let stop = TabStop {
            identity,
            centre,
            from,
            has_scrolled,
            indicator,
            obstacle,
            is_among_movement,
            backdrop,
            style,
        };
        self.log.inventory.tab_stops.push(stop);
        Ok(())
    }

    /// Also adds to the stop whatever hides it in the documents that hold its frame.
    async fn view_of(
        &mut self,
        frame: Option<&Frame>,
        arrived: &mut Arrived,
    ) -> Outcome<Option<View>, D> {
        let places = self.page.places_of("placeFrame", (frame, &self.frames), Some(arrived.bounds));
        let Some(mut places) = places.await? else { return Ok(None) };
        arrived.obstacle =
            arrived.obstacle.take().or_else(|| places.iter_mut().find_map(|it| it.obstacle.take()));
        let mut view = self.window.view.clone().of_frame(0, places);
        view.set_corner(arrived.corner);
        Ok(Some(view))
    }

    /// As [`look`](Self::look), with one new picture. None if that will not do, and the stop is then still without the focus.
    async fn look_quickly(
        &mut self,
        scope: Scope<'_>,
        arrived: &Arrived,
        view: &View,
        part: Option<(Clip, [usize; 2])>,
    ) -> Outcome<Option<Pictured>, D> {
        let scrolling = format!("{:?} {}", view.corner, arrived.scrolling);
        self.unfocused.take_if(|it| arrived.is_scripted || it.1 != scrolling);
        let is_still = !arrived.is_scripted && arrived.movers.is_empty();
        let Some((clip, corner)) = part.filter(|_| is_still) else { return Ok(None) };
        let window = match self.unfocused.take() {
            Some((window, _)) => window,
            None if arrived.followers < LEAST_FOLLOWERS || self.mismatches >= MOST_MISMATCHES => {
                return Ok(None);
            }
            None => self.page.photograph(&self.window.framing).await?,
        };
        let regained = self.regain(scope, false).await?;
        let with = self.page.driver.screenshot(Some(clip)).await?;
        let [left, top] = corner.map(|it| it as f64);
        let without = patches::cropped(
            &window,
            Bounds::from([left, top, with.width().into(), with.height().into()]),
        );
        // The older picture is trusted only if it differs nowhere but where the styles say that it should.
        let near = view.on_screen(arrived.near).moved([-left, -top]).grown(1.0);
        let is_explained =
            |changed: Bounds| !arrived.style.changes.is_empty() && changed.joined(near) == near;
        let Some(without) = without
            .filter(|it| patches::changed(it, &with).is_none_or(|it| is_explained(it.into())))
        else {
            self.mismatches += 1;
            self.page.call_if_there::<()>(scope, "loseFocus", json!([])).await?;
            return Ok(None);
        };
        self.unfocused = Some((window, scrolling));
        let (indicator, backdrop) =
            (patches::patch(&without, &with, corner), Some(patches::mean_colour(&without)));
        Ok(Some(Pictured { indicator, backdrop, is_among_movement: false, regained }))
    }

    /// Pictures a stop that has just lost the focus, and again with it. `part` is a clip, or none for the whole window, with its
    /// corner. There is no part if the stop is off the screen.
    async fn look(
        &mut self,
        scope: Scope<'_>,
        arrived: &Arrived,
        view: &View,
        part: Option<(Option<Clip>, [usize; 2])>,
    ) -> Outcome<Pictured, D> {
        let Some((clip, corner)) = part else {
            return Ok(Pictured {
                regained: self.regain(scope, false).await?,
                ..Pictured::default()
            });
        };
        let is_patient = clip.is_none();
        let without = self.page.driver.screenshot(clip).await?;
        let regained = self.regain(scope, is_patient).await?;
        let mut with = self.page.driver.screenshot(clip).await?;
        let in_picture = |it: Bounds| view.on_screen(it).moved(corner.map(|it| -(it as f64)));
        let (near, mut is_among_movement) = (in_picture(arrived.near), false);
        // A clock or a canvas may have changed too. A third picture tells that from the indicator.
        let is_doubtful = |changed: Bounds| {
            !arrived.movers.is_empty() || (arrived.is_scripted && changed.joined(near) != near)
        };
        if regained.has_focus
            && patches::changed(&without, &with).is_some_and(|it| is_doubtful(it.into()))
        {
            self.page.call_if_there::<()>(scope, "loseFocus", json!([is_patient])).await?;
            let again = self.page.driver.screenshot(clip).await?;
            self.regain(scope, false).await?;
            let movers: Vec<_> = arrived.movers.iter().copied().map(in_picture).collect();
            let moving = patches::movement(&without, &again, &movers);
            is_among_movement = moving.iter().any(|it| it.common(near).area() > 0.0);
            patches::mask(&mut with, &without, &moving);
        }
        let (indicator, backdrop) =
            (patches::patch(&without, &with, corner), Some(patches::mean_colour(&without)));
        let indicator = indicator.filter(|_| regained.has_focus);
        Ok(Pictured { indicator, backdrop, is_among_movement, regained })
    }

    async fn regain(&mut self, scope: Scope<'_>, is_patient: bool) -> Outcome<Regained, D> {
        Ok(self
            .page
            .call_if_there(scope, "regainFocus", json!([is_patient]))
            .await?
            .unwrap_or_default())
    }

    /// Its picture is kept without the `indicator`, so that each stop's own can be put on it.
    async fn add_screen(&mut self, view: &View, indicator: Option<&Patch>) -> Outcome<(), D> {
        let mut image = None;
        if self.log.keep.is_some() && self.unfocused.is_some() {
            image = self.unfocused.as_ref().map(|it| it.0.clone());
        } else if self.log.keep.is_some() {
            let image = image.insert(self.page.photograph(&self.window.framing).await?);
            if let Some(Patch { corner: [x, y], size: [width, height], without, .. }) = indicator
                && let Some(part) =
                    RgbaImage::from_raw(*width as u32, *height as u32, without.clone())
            {
                imageops::replace(image, &part, *x as i64, *y as i64);
            }
        }
        self.corner = Some(view.corner);
        self.log.add_screen(self.window.view.window.moved(view.corner), image);
        Ok(())
    }
}
