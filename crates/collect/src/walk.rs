//! Walking through a page's Tab order with the real key, once round from wherever the focus is.

mod look;

use std::time::Duration;

use askance_scene::Bounds;
use askance_scene::interaction::{FocusStyle, Obstacle, Patch, TabStop};
use askance_scene::inventory::{Aspect, Identity, Unmeasured};
use image::{RgbaImage, imageops};
use serde::Deserialize;
use serde_json::json;

use self::look::{Camera, Pictured};
use crate::collector::Outcome;
use crate::view::{Named, View};
use crate::whole::Window;
use crate::{Collector, Driver, Error, Frame, Input, Key, Log, Problem, Scope, Wait};

/// The most stops that are measured: in all, and on elements that were made during the walk.
const MOST_STOPS: usize = 1000;
const MOST_NEW_STOPS: usize = 100;
/// The most bytes that their pictures may fill.
const MOST_BYTES: usize = 512 << 20;

/// So many presses may lead nowhere new, as within a date field or a video's controls, before the focus is taken to be stuck.
const MOST_IDLE_PRESSES: usize = 12;
/// So many traps are jumped out of.
const MOST_TRAPS: usize = 10;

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

/// What `leaveTrap` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trap {
    identity: Named,
    left: usize,
    has_escaped: bool,
}

/// A stop, by its frame and its number there.
type Place = (Option<String>, usize);

struct Walker<'a, 'k, D> {
    page: &'a mut Collector<D>,
    window: &'a Window,
    log: &'a mut Log<'k>,
    frames: Vec<Frame>,
    /// The last stop's point on the screen, and where that screen is in the page.
    from: Option<[f64; 2]>,
    corner: Option<[f64; 2]>,
    bytes: usize,
    camera: Camera,
}

impl<D: Driver> Collector<D> {
    pub(crate) async fn walk(&mut self, window: &Window, log: &mut Log<'_>) -> Outcome<(), D> {
        self.call_everywhere("beginWalk").await?;
        let (frames, first) = (self.driver.frames().await?, log.inventory.tab_stops.len());
        let navigations = self.driver.status().navigations;
        let mut walker = Walker {
            page: self,
            window,
            log,
            frames,
            from: None,
            corner: None,
            bytes: 0,
            camera: Camera::default(),
        };
        let why = match walker.all().await {
            Err(Error::Page(Problem::Unanswered(_)))
                if walker.page.driver.status().navigations != navigations =>
            {
                log.has_walked_away = true;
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
        let (mut end, mut has_jumped) = (None, self.log.begins_on_a_stop);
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
        let Some((view, pictured)) = self.picture(frame, &mut arrived).await? else {
            return Ok(());
        };
        let is_kept = self.page.call_if_there(frame.into(), "leaveTabStop", json!([])).await?;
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
        if !(regained.has_focus && is_kept == Some(true))
            && obstacle != Some(Obstacle::GivesUpFocus)
        {
            let why = "it would not keep the focus, as in a trap, a closed shadow tree or a menu that closes";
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

    /// Its picture is kept without the `indicator`, so that each stop's own can be put on it.
    async fn add_screen(&mut self, view: &View, indicator: Option<&Patch>) -> Outcome<(), D> {
        let mut image = None;
        if self.log.keep.is_some() {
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
