//! A video's frames, decoded on another thread to follow a time.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use askance::files::MediaError;
use askance::files::video::{Frame, Info, Reader};
use eframe::egui;
use image::RgbaImage;

/// To go further ahead than this, seeking is quicker than decoding.
const SEEK_MS: f64 = 2000.0;

type Newest = Mutex<Option<Result<RgbaImage, MediaError>>>;

pub struct Player {
    times: Sender<f64>,
    asked_ms: f64,
    newest: Arc<Newest>,
}

impl Player {
    /// The thread, and its ffmpeg, end when this is dropped.
    pub fn start(ctx: &egui::Context, info: &Info) -> Self {
        let ((times, wanted), newest) = (mpsc::channel(), Arc::<Newest>::default());
        let decoder = Decoder { info: info.clone(), open: None, reached_ms: 0.0 };
        let (ctx, outlet) = (ctx.clone(), newest.clone());
        std::thread::spawn(move || decoder.follow(&wanted, &outlet, &ctx));
        Self { times, asked_ms: 0.0, newest }
    }

    /// Asks for the frame at a time, and gives one that has arrived since the last call.
    pub fn frame(&mut self, time_ms: f64) -> Option<Result<RgbaImage, MediaError>> {
        if std::mem::replace(&mut self.asked_ms, time_ms) != time_ms {
            let _ = self.times.send(time_ms);
        }
        self.newest.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

struct Decoder {
    info: Info,
    /// With the frame after the one on show.
    open: Option<(Reader, Option<Frame>)>,
    reached_ms: f64,
}

impl Decoder {
    fn follow(mut self, wanted: &Receiver<f64>, outlet: &Newest, ctx: &egui::Context) {
        while let Ok(first) = wanted.recv() {
            let time_ms = wanted.try_iter().last().unwrap_or(first);
            if let Some(outcome) = self.advance(time_ms).transpose() {
                *outlet.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
                ctx.request_repaint();
            }
        }
    }

    /// None if the frame on show is still the right one.
    fn advance(&mut self, time_ms: f64) -> Result<Option<RgbaImage>, MediaError> {
        let ahead_ms = time_ms - std::mem::replace(&mut self.reached_ms, time_ms);
        let mut due = None;
        let (mut reader, mut next) =
            match self.open.take().filter(|_| (0.0..SEEK_MS).contains(&ahead_ms)) {
                Some(open) => open,
                None => {
                    let mut reader = Reader::open(&self.info, time_ms)?;
                    due = reader.next_frame()?.map(|frame| frame.image);
                    let next = reader.next_frame()?;
                    (reader, next)
                }
            };
        while let Some(frame) = next.take_if(|frame| frame.time_ms <= time_ms) {
            due.replace(frame.image).into_iter().for_each(|skipped| reader.reuse(skipped));
            next = reader.next_frame()?;
        }
        self.open = Some((reader, next));
        Ok(due)
    }
}
