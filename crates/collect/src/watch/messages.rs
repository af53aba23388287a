//! Picturing each message once it has arrived, with and without itself, so that what moves to make room for it is no part of it.

use askance_scene::Bounds;
use askance_scene::interaction::{Message, MessageKind, Obstacle, Patch};
use image::RgbaImage;
use serde::Deserialize;
use serde_json::json;

use super::{Document, Watcher};
use crate::collector::Outcome;
use crate::view::{Named, View};
use crate::{Driver, patches};

/// In CSS pixels: how far outside its box a message's shadow or a field's ring is pictured.
const MARGIN: f64 = 12.0;

/// A message that has arrived, and can be pictured.
#[derive(Deserialize)]
pub struct Ready {
    number: usize,
    #[serde(rename = "box")]
    bounds: Bounds,
    obstacle: Option<Obstacle>,
    /// Its own element, if that was there before with other words.
    own: Option<Moved>,
    field: Option<Moved>,
}

/// An element's box before the step and now.
#[derive(Clone, Copy, Deserialize)]
struct Moved {
    was: Bounds,
    now: Bounds,
}

/// What `endWatch` returns of each message.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Told {
    number: usize,
    identity: Named,
    kind: MessageKind,
    words: usize,
    #[serde(rename = "box")]
    bounds: Bounds,
    gone_after_s: Option<f64>,
    has_focus: bool,
}

pub struct Pictured {
    view: View,
    screen: usize,
    place: Bounds,
    obstacle: Option<Obstacle>,
    patches: Vec<Patch>,
    is_rewritten: bool,
}

impl<D: Driver> Watcher<'_, '_, D> {
    /// `index` is that of the document, and `corner` the page's.
    pub(super) async fn picture(
        &mut self,
        index: usize,
        corner: [f64; 2],
        ready: Vec<Ready>,
    ) -> Outcome<(), D> {
        let frame = self.documents[index].frame.clone();
        let (scope, numbers) = (frame.as_ref().into(), ready.iter().map(|it| it.number));
        let with = self.page.photograph(&self.window.framing).await?;
        self.page.call_if_there::<()>(scope, "veil", json!([numbers.collect::<Vec<_>>()])).await?;
        let without = self.page.photograph(&self.window.framing).await?;
        self.page.call_if_there::<()>(scope, "veil", json!([[]])).await?;
        let screen = self.log.inventory.screens.len();
        for Ready { number, bounds, obstacle, own, field } in ready {
            let Some((view, outer)) = self.view_of(frame.as_ref(), corner, Some(bounds)).await?
            else {
                continue;
            };
            let (first_view, margin) = (&self.documents[index].first_view, MARGIN * view.scale);
            // `shift` leads from a place in the later picture to the same place in the earlier.
            let patch = |earlier: &RgbaImage, part: Bounds, shift: [f64; 2]| {
                let window = self.window.view.window;
                let part = part
                    .grown(margin)
                    .common(view.window)
                    .common(window.moved(shift.map(|it| -it)));
                let part = Bounds::from(part.rounded().map(|it| it as f64));
                let [earlier, later] =
                    [patches::cropped(earlier, part.moved(shift))?, patches::cropped(&with, part)?];
                patches::patch(&earlier, &later, part.start.map(|it| it as usize))
            };
            let since_step = |Moved { was, now }: Moved, part: Bounds| {
                let (was, now) = (first_view.on_screen(was), view.on_screen(now));
                let shift = [0, 1].map(|axis| (was.start[axis] - now.start[axis]).round());
                // What keeps its middle or its right edge has grown, and not moved.
                let shift =
                    [if was.sides()[0] == now.sides()[0] { shift[0] } else { 0.0 }, shift[1]];
                patch(&self.pixels.before, part, shift)
            };
            let place = view.on_screen(bounds);
            let was_on_screen = |it: &Moved| {
                !self.pixels.is_stale
                    && first_view.on_screen(it.was).common(first_view.window).area() > 0.0
            };
            let of_message = match own.filter(was_on_screen) {
                Some(own) => since_step(own, place),
                None => patch(&without, place, [0.0; 2]),
            };
            let of_field = field
                .filter(was_on_screen)
                .and_then(|it| since_step(it, view.on_screen(it.now).grown(-margin / 2.0)));
            let (patches, is_rewritten) =
                (of_message.into_iter().chain(of_field).collect(), own.is_some());
            let pictured = Pictured {
                view,
                screen,
                place,
                obstacle: obstacle.or(outer),
                patches,
                is_rewritten,
            };
            self.documents[index].pictured.insert(number, pictured);
        }
        self.add_screen(&self.window.view_at(corner), with);
        Ok(())
    }

    /// Ends the watch in each document.
    pub(super) async fn messages(
        &mut self,
        corner: [f64; 2],
        last_screen: usize,
    ) -> Outcome<Vec<Message>, D> {
        let mut messages = Vec::new();
        for Document { frame, mut pictured, .. } in std::mem::take(&mut self.documents) {
            let told =
                self.page.call_if_there::<Vec<Told>>(frame.as_ref().into(), "endWatch", json!([]));
            let (told, now) = (told.await?, self.view_of(frame.as_ref(), corner, None).await?);
            let Some((told, (now, _))) = told.zip(now) else { continue };
            for Told { number, identity, kind, words, bounds, gone_after_s, has_focus } in told {
                let pictured = pictured.remove(&number);
                let (view, screen, place) =
                    pictured.as_ref().map_or((&now, last_screen, now.on_screen(bounds)), |it| {
                        (&it.view, it.screen, it.place)
                    });
                let identity = view.identity(identity, place, screen);
                let is_rewritten = pictured.as_ref().is_some_and(|it| it.is_rewritten);
                let (obstacle, patches) =
                    pictured.map_or((None, None), |it| (it.obstacle, Some(it.patches)));
                messages.push(Message {
                    identity,
                    kind,
                    words,
                    place,
                    obstacle,
                    patches,
                    gone_after_s,
                    is_rewritten,
                    has_focus,
                });
            }
        }
        Ok(messages)
    }
}
