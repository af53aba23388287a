//! Measuring a whole page, screen by screen, each thing as it is painted when it is scrolled to.
//!
//! Each stop takes two pictures. In one the text is drawn thickly, so that some pixels have just its colour,
//! through any opacity, filter or veil. In the other the text and the icons are taken out, which shows what lies
//! behind them. A third is taken only if some text made no difference, to tell invisible text from covered text.

mod colours;
mod stop;
mod tally;

use std::time::Duration;

use askance_scene::Bounds;
use askance_scene::inventory::Inventory;
use image::RgbaImage;
use serde::Deserialize;
use serde_json::json;

use self::colours::Pictures;
use self::stop::{Ended, Left, Stop};
use self::tally::Tally;
use crate::collector::Outcome;
use crate::view::View;
use crate::whole::Framing;
use crate::{Collector, Driver, Frame, Keeper, Log, Problem, Request, Scope, Wait};

/// The most pieces of text and controls, and the most screens, that one page may have.
const MOST_ITEMS: usize = 100_000;
const MOST_SCREENS: usize = 500;

/// A document is given up once most of what was in view has moved while it was pictured, at so many stops.
const MOST_RESTLESS_STOPS: usize = 15;

/// How long a stop waits for what its scrolling began to fetch, and how long all stops together do.
const NETWORK_PATIENCE: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(6)];

/// What [`Collector::sweep`] gives.
pub struct Swept {
    pub inventory: Inventory,
    /// Whether the page or one of its panes kept growing, so that only its start was measured.
    pub is_cut: bool,
}

impl Swept {
    /// The warning for a page that is cut. It follows the page's name.
    pub const CUT: &str = "keeps growing as it is scrolled, so only its start was audited";
}

/// What `beginSweep` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Begun {
    items: usize,
    screens: f64,
    is_empty: bool,
}

/// One sweep, while it goes on.
struct Sweeper<'a, 'k, D> {
    page: &'a mut Collector<D>,
    keep: &'a mut Option<Keeper<'k>>,
    framing: &'a Framing,
    /// That of the page itself.
    view: View,
    tally: Tally,
    frames: Vec<Frame>,
    items: usize,
    is_empty: bool,
    waited: Duration,
    /// In the current document.
    restless_stops: usize,
}

impl<D: Driver> Collector<D> {
    /// Of the request, only the window and the limits matter. The page then gets back its styles, scrolling and focus.
    pub async fn sweep(&mut self, wanted: &Request, log: &mut Log<'_>) -> Outcome<Swept, D> {
        let of_steps = std::mem::take(&mut log.inventory);
        let work = async |page: &mut Self| {
            page.call_everywhere("rememberPlace").await?;
            page.call_everywhere("holdStill").await?;
            let window = page.window(wanted).await?;
            let sweeper = Sweeper {
                page,
                keep: &mut log.keep,
                framing: &window.framing,
                view: window.view.clone(),
                tally: Tally::new(of_steps.clone(), &window.view),
                frames: Vec::new(),
                items: 0,
                is_empty: true,
                waited: Duration::ZERO,
                restless_stops: 0,
            };
            let Swept { inventory, is_cut } = sweeper.all().await?;
            let lacks_styles = page.call(Scope::Page, "lacksStyles", json!([])).await?;
            log.inventory =
                Inventory { part_counts: page.count_parts().await?, lacks_styles, ..inventory };
            if log.walks_focus {
                page.walk(&window, log).await?;
            }
            Ok(Swept { inventory: std::mem::take(&mut log.inventory), is_cut })
        };
        self.then_restored(work).await
    }
}

impl<D: Driver> Sweeper<'_, '_, D> {
    async fn all(mut self) -> Outcome<Swept, D> {
        let mut is_cut = self.document(0, None, self.view.clone()).await? == Some(true);
        // Scrolling may have loaded more of them.
        self.frames = self.page.driver.frames().await?;
        for (number, frame) in (1..).zip(self.frames.clone()) {
            let Some(view) = self.show(number, &frame, None).await? else { continue };
            match self.document(number, Some(&frame), view.clone()).await? {
                Some(its_own) => is_cut |= its_own,
                None => self.tally.add_unread(&view),
            }
        }
        if self.is_empty {
            return Err(Problem::Blank.into());
        }
        Ok(Swept { inventory: self.tally.finish(), is_cut })
    }

    /// Says whether it was cut. None if it is a frame that did not load, or stopped answering.
    async fn document(
        &mut self,
        number: usize,
        frame: Option<&Frame>,
        mut view: View,
    ) -> Outcome<Option<bool>, D> {
        let scope = Scope::from(frame);
        let limits = json!([MOST_ITEMS, MOST_SCREENS]);
        let begun = self.page.call_if_there::<Option<Begun>>(scope, "beginSweep", limits).await?;
        let Some(Begun { items, screens, is_empty }) = begun.flatten() else { return Ok(None) };
        (self.items, self.is_empty) = (self.items + items, self.is_empty && is_empty);
        if self.items > MOST_ITEMS || screens > MOST_SCREENS as f64 {
            return Err(Problem::TooLong { items: MOST_ITEMS, screens: MOST_SCREENS }.into());
        }
        // A page that scrolls itself back would never be got through.
        let mut idle_stops = 0;
        self.restless_stops = 0;
        while idle_stops < screens as usize * 2 + 100 && self.restless_stops < MOST_RESTLESS_STOPS {
            let Some(has_measured) = self.stop(scope, &mut view).await? else { return Ok(None) };
            idle_stops = if has_measured { 0 } else { idle_stops + 1 };
            let next =
                self.page.call_if_there::<Option<Bounds>>(scope, "nextStop", json!([])).await?;
            let Some(anchor) = next.flatten() else { break };
            if let Some(frame) = frame {
                let Some(moved) = self.show(number, frame, Some(anchor)).await? else { break };
                view = moved;
            }
        }
        let ended = self.page.call_if_there::<Ended>(scope, "endSweep", json!([])).await?;
        Ok(ended.map(|ended| self.tally.end(ended, view)))
    }

    /// Scrolls a box of a frame into view, through each frame that holds it. None if no scrolling shows the frame.
    async fn show(
        &mut self,
        number: usize,
        frame: &Frame,
        anchor: Option<Bounds>,
    ) -> Outcome<Option<View>, D> {
        let places = self.page.places_of("showFrame", (Some(frame), &self.frames), anchor).await?;
        Ok(places.map(|places| self.view.clone().of_frame(number, places)))
    }

    /// Measures what is in view, and says whether there was anything. None if the frame has gone.
    async fn stop(&mut self, scope: Scope<'_>, view: &mut View) -> Outcome<Option<bool>, D> {
        self.page.call_if_there::<()>(scope, "arrive", json!([])).await?;
        self.wait_for_network(scope).await?;
        let gathered = self.page.call_if_there::<Stop>(scope, "gather", json!([view.region()]));
        let Some(mut stop) = gathered.await? else { return Ok(None) };
        view.set_corner(stop.corner);
        self.tally.add_unmeasured(std::mem::take(&mut stop.unmeasured), view);
        let (mut measured, has_things) = (Vec::new(), !stop.things.is_empty());
        if has_things {
            let screen = self.tally.add_screen(view);
            if let Some(keep) = self.keep {
                keep(screen, self.page.photograph(self.framing).await?);
            }
            stop.place(view);
            let bold = self.painted(scope, "paintBold", json!([])).await?;
            let behind = self.painted(scope, "paintBehind", json!([[]])).await?;
            let pictures = Pictures { front: &bold, behind: &behind, scale: self.tally.scale() };
            measured = stop.measure(pictures);
            let doubtful = stop.doubtful(&measured, pictures);
            if !doubtful.is_empty() {
                let stark = self.painted(scope, "paintBehind", json!([doubtful])).await?;
                stop.find_invisible(&mut measured, Pictures { front: &stark, ..pictures });
            }
        }
        let left =
            self.page.call_if_there::<Left>(scope, "leaveStop", json!([stop::unseen(&measured)]));
        let Some(Left { moved, unmeasured }) = left.await? else { return Ok(None) };
        self.tally.add_unmeasured(unmeasured, view);
        self.restless_stops += usize::from(2 * moved.len() > stop.things.len());
        let all = stop.things.into_iter().zip(measured).enumerate();
        for (_, (thing, measured)) in all.filter(|(index, _)| !moved.contains(index)) {
            self.tally.add(thing, measured, view);
        }
        Ok(Some(has_things))
    }

    async fn painted(
        &mut self,
        scope: Scope<'_>,
        function: &str,
        arguments: serde_json::Value,
    ) -> Outcome<RgbaImage, D> {
        self.page.call_if_there::<()>(scope, function, arguments).await?;
        self.page.photograph(self.framing).await
    }

    /// Scrolling may have begun to fetch a background, a font or more of the page.
    async fn wait_for_network(&mut self, scope: Scope<'_>) -> Outcome<(), D> {
        const POLL: Duration = Duration::from_millis(20);
        let (start, [each, all]) = (self.page.clock(), NETWORK_PATIENCE);
        let end = start + each.min(all.saturating_sub(self.waited));
        let is_busy =
            |page: &Collector<D>| page.driver.status().network_idle < POLL && page.clock() < end;
        if is_busy(self.page) {
            while is_busy(self.page) {
                self.page.driver.wait(Wait::For(POLL)).await?;
            }
            self.waited += self.page.clock() - start;
            self.page.call_if_there::<()>(scope, "arrive", json!([])).await?;
        }
        Ok(())
    }
}
