//! A live gaze, brought from the screen into the window.

use std::io::Write;
use std::time::Duration;

use askance::recordings::{Heard, State, Stream};
use askance::text::Spelling;
use eframe::egui::{self, Pos2, pos2};

/// egui draws twice for a request with no delay, and the second frame would hold up the next sample.
const AT_ONCE: Duration = Duration::from_nanos(1);

/// The monitor that the window is on, in physical pixels.
#[derive(Clone, Copy)]
pub struct Screen {
    pub size: [f64; 2],
    /// The top left of the window's contents, from the monitor's. `None` if the system keeps that secret.
    pub window_corner: Option<[f64; 2]>,
}

pub struct Tracker {
    pub stream: Stream,
    /// As of this frame.
    pub heard: Heard,
    pub state: State,
    /// Without one, the window is taken to fill it.
    pub screen: Option<Screen>,
    /// What has gone to stderr.
    told: Vec<String>,
    spelling: Spelling,
}

impl Tracker {
    pub fn new(ctx: &egui::Context, stream: Stream, spelling: Spelling) -> Self {
        let ctx = ctx.clone();
        stream.on_news(move || ctx.request_repaint_after(AT_ONCE));
        let (heard, state) = (Heard::default(), State::Waiting);
        Self { stream, heard, state, screen: None, told: Vec::new(), spelling }
    }

    /// Takes the newest sample, and gives the gaze in the window's points.
    pub fn catch_up(&mut self, ctx: &egui::Context) -> Option<Pos2> {
        self.heard = self.stream.take();
        // Asked first, so that a stall cannot begin between the two and go unseen.
        if let Some(patience) = self.heard.patience() {
            ctx.request_repaint_after(patience);
        }
        self.state = self.heard.state();
        for problem in self.fault().into_iter().chain(self.heard.complaint()) {
            if !self.told.contains(&problem) {
                let _ =
                    writeln!(std::io::stderr(), "warning: {}", self.spelling.printable(&problem));
                self.told.push(problem);
            }
        }

        let density = ctx.pixels_per_point();
        let window = ctx.viewport_rect().size() * density;
        let size = self.screen.map_or([window.x.into(), window.y.into()], |screen| screen.size);
        let corner = self.screen.and_then(|screen| screen.window_corner).unwrap_or_default();
        let [x, y] = self.heard.on_screen(size)?;
        Some(pos2((x - corner[0]) as f32, (y - corner[1]) as f32) / density)
    }

    /// Why the gaze on show is not where the eye is, if there is reason to think so.
    pub fn fault(&self) -> Option<String> {
        let unplaced = self.screen.filter(|screen| screen.window_corner.is_none()).map(
            |_| "This desktop does not say where the window is, so the gaze is off; press F11",
        );
        let fault = self.heard.failure().or(self.heard.doubt().or(unplaced).map(String::from));
        fault.map(|fault| self.spelling.spell(&fault))
    }

    /// If no samples are coming.
    pub fn silence(&self) -> Option<&'static str> {
        match self.state {
            State::Waiting => Some("Waiting for gaze"),
            State::Stalled => Some("Gaze stalled"),
            State::Ended => Some("Gaze ended"),
            State::Live | State::Lost => None,
        }
    }
}
