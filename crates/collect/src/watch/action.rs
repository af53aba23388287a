//! Watching an action that the driver's owner does, such as a line of a test.

use askance_scene::inventory::Identity;
use serde::Deserialize;
use serde_json::json;

use super::{Document, Patience, READING, Used, Watcher, filling, pressing};
use crate::collector::Outcome;
use crate::{Collector, Driver, Error, Frame, Log, Problem, Request};

/// What `takeUse` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Use {
    used: Option<Used>,
    /// The type of the event that began it.
    event: String,
    key: String,
    at: f64,
    corner: [f64; 2],
    is_picture_stale: bool,
}

impl<D: Driver> Collector<D> {
    /// Logs what follows `act`, as seen from the last thing that it clicks, fills or presses a key on.
    pub async fn watch_action(
        &mut self,
        wanted: &Request,
        log: &mut Log<'_>,
        act: impl AsyncFnOnce(&mut D) -> Outcome<(), D>,
    ) -> Outcome<(), D> {
        let begin = async |page: &mut Self| page.before_step(None, wanted).await;
        let (_, window, mut pixels) = self.despite_navigation(begin).await?;
        let frames = self.driver.frames().await?;
        let documents: Vec<_> =
            [None].into_iter().chain(frames.iter().cloned().map(Some)).collect();
        for frame in &documents {
            self.call_if_there::<()>(frame.as_ref().into(), "awaitUse", json!([READING])).await?;
        }
        let before = self.driver.status();
        act(&mut self.driver).await?;
        let uses = self.take_uses(documents).await?;
        let in_use = || uses.iter().filter(|(_, it)| it.used.is_some());
        pixels.is_stale = in_use().count() > 1 || in_use().any(|(_, it)| it.is_picture_stale);
        let last = in_use().max_by(|first, second| first.1.at.total_cmp(&second.1.at));
        let (verb, submits) = match last.map(|(_, it)| (it.event.as_str(), it.key.parse())) {
            Some(("pointerdown" | "click", _)) => self.clicking(),
            Some((_, Ok(key))) => pressing(&key),
            Some(_) => filling(),
            None => ("acting on".into(), true),
        };
        let holder = last.map(|(frame, _)| frame.clone());
        let mut watcher =
            Watcher { page: self, log, window, frames, documents: Vec::new(), pixels };
        let used = watcher.adopt(uses, holder).await?;
        watcher.log_action(1, verb, used, Patience { submits, awaited: None, before }).await?;
        self.settle().await
    }

    /// There are none if the page has gone to another.
    async fn take_uses(
        &mut self,
        documents: Vec<Option<Frame>>,
    ) -> Outcome<Vec<(Option<Frame>, Use)>, D> {
        let mut uses = Vec::new();
        for frame in documents {
            match self.call::<Option<Use>>(frame.as_ref().into(), "takeUse", json!([])).await {
                Ok(Some(its_own)) => uses.push((frame, its_own)),
                Ok(None) | Err(Error::Page(Problem::Unanswered(_))) if frame.is_none() => break,
                Ok(None) | Err(Error::Page(Problem::Unanswered(_))) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(uses)
    }
}

impl<D: Driver> Watcher<'_, '_, D> {
    /// Takes over the watches that the `uses` began. Gives what was used in the document of the `holder`, and the gaze on it.
    async fn adopt(
        &mut self,
        uses: Vec<(Option<Frame>, Use)>,
        holder: Option<Option<Frame>>,
    ) -> Outcome<(Identity, Option<[f64; 2]>), D> {
        let corner = uses.first().map_or([0.0; 2], |(_, it)| it.corner);
        let place = self.window.view.window.moved(self.window.view_at(corner).corner);
        let screen =
            self.log.add_screen(place, (!self.pixels.is_stale).then(|| self.pixels.before.clone()));
        let mut last = (Identity { selector: "body".into(), screen, ..Identity::default() }, None);
        for (frame, Use { used, .. }) in uses {
            let Some((first_view, _)) = self.view_of(frame.as_ref(), corner, None).await? else {
                continue;
            };
            let is_used = holder.as_ref() == Some(&frame);
            last = used.filter(|_| is_used).map_or(last, |it| it.placed(&first_view, screen));
            self.documents.push(Document {
                frame,
                is_used,
                first_view,
                pictured: Default::default(),
            });
        }
        Ok(last)
    }
}
