//! Doing a step, and watching the page until it rests, so that a message which comes and goes is caught.
//!
//! Scripts find the new text. If there is no message, whole pictures say whether anything else has changed.

mod action;
mod messages;
mod pixels;

use std::collections::HashMap;
use std::time::Duration;

use askance_model::changes::{LONGEST_READING_S, READING_S};
use askance_scene::Bounds;
use askance_scene::interaction::{Action, Obstacle, Response};
use askance_scene::inventory::Identity;
use image::RgbaImage;
use serde::Deserialize;
use serde_json::json;

use self::messages::{Pictured, Ready};
use self::pixels::Pixels;
use crate::collector::Outcome;
use crate::locate::Found;
use crate::view::{Named, View};
use crate::whole::Window;
use crate::{
    Collector, Driver, Error, Frame, Key, Log, Problem, Request, Scope, Status, Step, Wait,
};

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// How long a document is watched before its first step, in which a clock ticks at least once.
const LEARNING: Duration = ms(1100);
const POLL: Duration = ms(40);
/// A page rests once nothing has come or gone for this long.
const QUIET: Duration = ms(500);
/// How long an answer is waited for: after typing or a key that submits nothing, after a click or Enter that has changed something,
/// and after one that has not.
const LEAST: [Duration; 3] = [ms(1000), ms(2000), ms(3000)];
/// How long a page may stay busy or keep changing. A message that has come by then still gets its time to be read.
const MOST: Duration = ms(10_000);

/// How long a message takes to read, as the scripts are told.
const READING: [f64; 3] = [READING_S[0], READING_S[1], LONGEST_READING_S];

/// What `beginWatch` returns. Here and below, boxes are in a document's CSS pixels, from the top left of what it shows.
#[derive(Deserialize)]
struct Used {
    identity: Named,
    #[serde(rename = "box")]
    bounds: Bounds,
    gaze: Option<[f64; 2]>,
}

impl Used {
    /// The element, and the gaze on the screen.
    fn placed(self, view: &View, screen: usize) -> (Identity, Option<[f64; 2]>) {
        let identity = view.identity(self.identity, view.on_screen(self.bounds), screen);
        (identity, self.gaze.map(|it| view.point_on_screen(it)))
    }
}

/// What `pollWatch` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Poll {
    has_scrolled: bool,
    is_new_page: bool,
    has_opened: bool,
    /// Whether what was used shows another state, or has passed the focus on.
    has_reacted: bool,
    /// Whether a spinner or words of progress are shown, and whether any have been.
    is_busy: bool,
    was_busy: bool,
    /// Whether what was used is disabled.
    is_waiting: bool,
    has_message: bool,
    /// Whether a message has yet to be shown for its time.
    is_reading: bool,
    quiet_ms: f64,
    ready: Vec<Ready>,
    corner: [f64; 2],
}

/// One document that is watched.
struct Document {
    frame: Option<Frame>,
    /// Whether it holds what was used.
    is_used: bool,
    /// Where it was before the step.
    first_view: View,
    pictured: HashMap<usize, Pictured>,
}

struct Watcher<'a, 'k, D> {
    page: &'a mut Collector<D>,
    log: &'a mut Log<'k>,
    window: Window,
    frames: Vec<Frame>,
    /// The page itself is first.
    documents: Vec<Document>,
    pixels: Pixels,
}

impl<D: Driver> Collector<D> {
    /// Does the step of `steps` at `index`. If the `log` asks for that and the step uses something, what follows is logged.
    pub async fn perform_logged(
        &mut self,
        (steps, index): (&[Step], usize),
        wanted: &Request,
        log: &mut Log<'_>,
    ) -> Outcome<(), D> {
        let (step, key) = (&steps[index], steps[index].key()?);
        log.begins_on_a_stop = key.as_ref().is_some_and(|it| it.name == "Tab");
        let (verb, submits) = match (step, &key) {
            _ if !log.watches_steps => return self.perform(step).await,
            (Step::Click(_), _) => self.clicking(),
            (Step::Fill { .. } | Step::FillEnv { .. }, _) => filling(),
            (_, Some(key)) => pressing(key),
            _ => return self.perform(step).await,
        };
        let awaited = steps.get(index + 1).filter(|it| matches!(it, Step::WaitFor(_)));
        let begin = async |page: &mut Self| page.before_step(Some(step), wanted).await;
        let (found, window, pixels) = self.despite_navigation(begin).await?;
        let frames = self.driver.frames().await?;
        let mut watcher =
            Watcher { page: self, log, window, frames, documents: Vec::new(), pixels };
        let (used, gaze) = watcher.begin(found.as_ref().map(|it| &it.frame)).await?;
        let before = watcher.page.driver.status();
        watcher.page.act(step, found).await?;
        let patience = Patience { submits, awaited: awaited.and_then(Step::selector), before };
        watcher.log_action(index + 1, verb, (used, gaze), patience).await?;
        self.settle().await
    }

    fn clicking(&self) -> Doing {
        (["clicking", "tapping"][usize::from(self.driver.status().has_touch)].into(), true)
    }

    /// Learns what changes by itself, gets ready for any step, and pictures the page.
    async fn before_step(
        &mut self,
        step: Option<&Step>,
        wanted: &Request,
    ) -> Outcome<(Option<Found>, Window, Pixels), D> {
        let approach = async |page: &mut Self| match step {
            Some(step) => page.approach(step).await,
            None => Ok(None),
        };
        self.call_everywhere("beginLearning").await?;
        let has_learnt: bool = self.call(Scope::Page, "hasLearnt", json!([])).await?;
        let window = self.window(wanted).await?;
        self.driver.wait(Wait::For(if has_learnt { Duration::ZERO } else { LEARNING })).await?;
        self.call_everywhere("endLearning").await?;
        if let Some(found) = approach(self).await?.filter(|_| !matches!(step, Some(Step::Click(_))))
        {
            self.call::<()>(found.frame.as_ref().into(), "revealFound", json!([])).await?;
        }
        self.call::<()>(Scope::Page, "comeToRest", json!([100, 400])).await?;
        let earlier = self.photograph(&window.framing).await?;
        let found = approach(self).await?;
        self.call_everywhere("notePicturedTexts").await?;
        let pixels = Pixels::new(earlier, self.photograph(&window.framing).await?);
        Ok((found, window, pixels))
    }
}

/// What a step does, as [`Action::verb`], and whether that may send something.
type Doing = (String, bool);

fn filling() -> Doing {
    ("filling in".into(), false)
}

fn pressing(key: &Key) -> Doing {
    (format!("pressing {key} on"), !key.name.starts_with(['T', 'A']) || key.control)
}

/// What decides how long a step is watched.
struct Patience<'a> {
    /// Whether it may send something, and so be answered late.
    submits: bool,
    /// The selector that the next step waits for.
    awaited: Option<&'a str>,
    before: Status,
}

impl<D: Driver> Watcher<'_, '_, D> {
    /// `found` is the frame of the element that is used, or none if a key is pressed. Gives that element, and the gaze on it.
    async fn begin(
        &mut self,
        found: Option<&Option<Frame>>,
    ) -> Outcome<(Identity, Option<[f64; 2]>), D> {
        let mut holder = found.cloned().flatten();
        while found.is_none()
            && let Some(inner) = self.page.focused_frame(holder.as_ref(), &self.frames).await?
        {
            holder = Some(inner);
        }
        let (mut used, mut gaze) = (Identity::default(), None);
        let corner = self.page.call(Scope::Page, "pageCorner", json!([])).await?;
        let screen = self.add_screen(&self.window.view_at(corner), self.pixels.before.clone());
        for frame in [None].into_iter().chain(self.frames.clone().into_iter().map(Some)) {
            let used_is =
                (frame == holder).then_some(if found.is_some() { "found" } else { "focused" });
            let arguments = json!([used_is, READING]);
            let Some(view) = self.view_of(frame.as_ref(), corner, None).await?.map(|it| it.0)
            else {
                continue;
            };
            let begun = self.page.call_if_there::<Option<Used>>(
                frame.as_ref().into(),
                "beginWatch",
                arguments,
            );
            let Some(its_own) = begun.await? else { continue };
            if let Some(its_own) = its_own {
                (used, gaze) = its_own.placed(&view, screen);
            }
            self.documents.push(Document {
                is_used: frame == holder,
                frame,
                first_view: view,
                pictured: HashMap::new(),
            });
        }
        Ok((used, gaze))
    }

    /// Follows a step that has just been done, and logs it.
    async fn log_action(
        mut self,
        number: usize,
        verb: String,
        (used, gaze): (Identity, Option<[f64; 2]>),
        patience: Patience<'_>,
    ) -> Outcome<(), D> {
        let (last_screen, response, navigations) =
            (used.screen, Response::NewPage, patience.before.navigations);
        let mut action = Action {
            number,
            verb,
            used,
            gaze,
            has_scrolled: false,
            response,
            messages: Vec::new(),
            last_screen,
        };
        match self.follow(&mut action, patience).await {
            Err(Error::Page(Problem::Unanswered(_)))
                if self.page.driver.status().navigations != navigations => {}
            outcome => outcome?,
        }
        self.log.inventory.actions.push(action);
        Ok(())
    }

    /// `corner` is the page's. Also gives whatever hides a box of a frame, in the documents that hold it.
    async fn view_of(
        &mut self,
        frame: Option<&Frame>,
        corner: [f64; 2],
        bounds: Option<Bounds>,
    ) -> Outcome<Option<(View, Option<Obstacle>)>, D> {
        self.page.view_of(self.window.view_at(corner), (frame, &self.frames), bounds).await
    }

    fn add_screen(&mut self, view: &View, image: RgbaImage) -> usize {
        self.log.add_screen(self.window.view.window.moved(view.corner), Some(image))
    }

    /// Fills in the action's response and messages. It is left as it is if the page goes.
    async fn follow(&mut self, action: &mut Action, patience: Patience<'_>) -> Outcome<(), D> {
        let (start, most) = (self.page.clock(), MOST.min(self.page.timeout));
        let mut is_awaited = patience.awaited.is_some();
        let (response, corner) = loop {
            self.page.driver.wait(Wait::For(POLL)).await?;
            let Some((polls, has_lost_frame)) = self.poll().await? else { return Ok(()) };
            let any = |fact: fn(&Poll) -> bool| polls.iter().any(fact);
            let (status, corner) = (self.page.driver.status(), polls[0].corner);
            let (spent, has_message) = (status.clock - start, any(|it| it.has_message));
            action.has_scrolled = any(|it| it.has_scrolled);
            let is_new_page = has_lost_frame || any(|it| it.is_new_page);
            let has_opened = any(|it| it.has_opened) || status.dialogs != patience.before.dialogs;
            let is_plain = has_message
                || is_new_page
                || has_opened
                || action.has_scrolled
                || any(|it| it.has_reacted);
            // A request that was open before the step, as for a stream of events, is not its answer.
            let is_fetching = patience.before.network_idle > POLL && status.network_idle < 5 * POLL;
            let is_busy = any(|it| it.is_busy);
            if !is_plain && !is_busy && self.pixels.is_due(spent) {
                let (image, unrelated) = (
                    self.page.photograph(&self.window.framing).await?,
                    self.unrelated(corner).await?,
                );
                self.pixels.add(image, &unrelated, spent, is_fetching || any(|it| it.was_busy));
            }
            if let Some(selector) = patience.awaited.filter(|_| is_awaited) {
                is_awaited = !self.page.shows(selector).await?;
            }
            let has_changed = is_plain || self.pixels.has_changed();
            let least = match patience.submits && !is_new_page && !has_opened {
                false => LEAST[0],
                true => LEAST[if has_changed && !any(|it| it.is_waiting) { 1 } else { 2 }],
            };
            let is_changing = polls.iter().any(|it| it.quiet_ms < QUIET.as_millis() as f64);
            let is_pending = is_busy
                || is_changing
                || (!has_message && (is_fetching || self.pixels.is_doubtful(spent)));
            let is_over = match spent < most {
                true => spent >= least && !is_pending && !is_awaited && !any(|it| it.is_reading),
                false if is_awaited => spent >= self.page.timeout,
                false => !any(|it| it.is_reading) || is_changing || spent >= 2 * most,
            };
            let response = match is_over {
                false => continue,
                true if is_new_page => Response::NewPage,
                true if has_opened => Response::Opened,
                true if is_changing || (!has_message && is_busy) => Response::Restless,
                true if has_changed => Response::Changed,
                true if is_pending || self.pixels.is_mostly_moving() => Response::Restless,
                true if self.pixels.is_stale => Response::Unknown,
                true if any(|it| it.was_busy) => Response::OnlyProgress,
                true => Response::Nothing,
            };
            if is_plain {
                self.pixels.forget();
            }
            break (response, corner);
        };
        let view = self.window.view_at(corner);
        let last = match self.log.keep {
            Some(_) => Some(self.page.photograph(&self.window.framing).await?),
            None => None,
        };
        action.last_screen = self.log.add_screen(view.window.moved(view.corner), last);
        action.messages = self.messages(corner, action.last_screen).await?;
        if action.messages.is_empty() && response == Response::Changed {
            action.messages.extend(self.pixels.as_message(
                &action.used,
                action.last_screen,
                view.corner,
            ));
        }
        action.response = response;
        Ok(())
    }

    /// Asks each document, and pictures the messages that have arrived. Also says whether a frame has gone to another page. None if the page has.
    async fn poll(&mut self) -> Outcome<Option<(Vec<Poll>, bool)>, D> {
        let (mut polls, mut has_lost_frame) = (Vec::<Poll>::new(), false);
        for index in 0..self.documents.len() {
            let frame = self.documents[index].frame.clone();
            let poll = self.page.call_if_there::<Option<Poll>>(
                frame.as_ref().into(),
                "pollWatch",
                json!([]),
            );
            match poll.await?.flatten() {
                None if index == 0 => return Ok(None),
                None => has_lost_frame |= self.documents[index].is_used,
                Some(mut poll) => {
                    let corner = polls.first().unwrap_or(&poll).corner;
                    if !poll.ready.is_empty() {
                        self.picture(index, corner, std::mem::take(&mut poll.ready)).await?;
                    }
                    polls.push(poll);
                }
            }
        }
        Ok((!polls.is_empty()).then_some((polls, has_lost_frame)))
    }

    /// On the screen: the boxes in which a change says nothing of the step, and those of pictures that may move.
    async fn unrelated(&mut self, corner: [f64; 2]) -> Outcome<[Vec<Bounds>; 2], D> {
        let mut all = [Vec::new(), Vec::new()];
        for frame in self.documents.iter().map(|it| it.frame.clone()).collect::<Vec<_>>() {
            let Some((view, _)) = self.view_of(frame.as_ref(), corner, None).await? else {
                continue;
            };
            let lists = self.page.call_if_there::<[Vec<Bounds>; 2]>(
                frame.as_ref().into(),
                "unrelatedBoxes",
                json!([]),
            );
            for (all, own) in all.iter_mut().zip(lists.await?.unwrap_or_default()) {
                all.extend(own.into_iter().map(|it| view.on_screen(it).common(view.window)));
            }
        }
        Ok(all)
    }
}
