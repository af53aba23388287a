//! The viewer's delays: from an event to the GPU having drawn the whole window, off screen.

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askance::Backend;
use askance_gaze::live::{Coordinates, Stream};
use askance_model::units::Size;
use askance_viewer::egui::{Event, vec2};
use askance_viewer::{Offscreen, Options};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};
use serde::Serialize;

use super::{FULL_HD, Timing, ULTRA_HD, WARM_UP, pictures};
use crate::remark;

const PATIENCE: Duration = Duration::from_secs(30);

/// 2 kHz, as the fastest trackers have.
const SAMPLE_PERIOD: Duration = Duration::from_micros(500);

/// Each key moves all of its text.
const PAGE: &str =
    "<!doctype html><body style='font: 18px/26px sans-serif; overflow: hidden'><script>
  const text = 'Most of what we see, we see out of the corner of the eye. '.repeat(400);
  let start = 0;
  (onkeydown = () => { document.body.textContent = 'm'.repeat(start++ % 9) + text; })();
</script>";

#[derive(Serialize)]
pub struct Delay {
    pub window: [usize; 2],
    pub what: &'static str,
    pub delay: Timing,
}

#[derive(Serialize)]
pub struct Delays {
    pub device: String,
    pub rows: Vec<Delay>,
}

pub fn measure(backend: Backend, seconds: Duration) -> Result<Delays> {
    let mut delays = Delays { device: String::new(), rows: Vec::new() };
    for (size, density) in [(FULL_HD, 1.0), (ULTRA_HD, 2.0)] {
        remark(format_args!("timing the viewer at {}x{}", size.width, size.height));
        let open = |input| {
            let options = Options { input, backend, ..Options::default() };
            let mut window =
                Offscreen::new(options, [size.width as u32, size.height as u32], density)?;
            window.frame(Vec::new()).map(|()| window)
        };
        let mut add = |what, times_ms| {
            delays.rows.push(Delay {
                window: [size.width, size.height],
                what,
                delay: Timing::of(times_ms),
            });
        };
        let mut window = open(None)?;
        delays.device = window.description();
        let (whole, decoding) = decoded_frames(&mut window, density, seconds)?.into_iter().unzip();
        add("a page's frame, decoded and drawn", whole);
        add("its decoding alone", decoding);
        add("pointer to frame", pointer_moves(&mut window, seconds)?);
        add("gaze sample to frame", gaze_samples(backend, size, density, seconds)?);
        match askance_browser::find() {
            Ok(browser) => {
                let folder = tempfile::tempdir_in(askance_browser::shared_folder(&browser)?)?;
                let page = folder.path().join("page.html");
                std::fs::write(&page, PAGE)?;
                let (whole, own) =
                    page_changes(&mut open(Some(page))?, seconds)?.into_iter().unzip();
                add("page change to frame, from the key", whole);
                add("page change to frame, askance's share", own);
            }
            Err(error) => remark(error),
        }
    }
    Ok(delays)
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn repeat<T>(seconds: Duration, mut once: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
    let (start, mut results) = (Instant::now(), Vec::new());
    while results.len() < WARM_UP + 20 || start.elapsed() < seconds {
        results.push(once(results.len())?);
    }
    Ok(results.split_off(WARM_UP))
}

fn pointer_moves(window: &mut Offscreen, seconds: Duration) -> Result<Vec<f64>> {
    repeat(seconds, |frame| {
        let wander = |speed: f32| 0.5 + 0.35 * (speed * frame as f32).sin();
        let place = window.stage().lerp_inside(vec2(wander(0.7), wander(1.1)));
        let start = Instant::now();
        window.frame(vec![Event::PointerMoved(place)])?;
        window.draw().map(|()| ms_since(start))
    })
}

/// From the writing of a sample to a pipe, in full screen and full of text.
fn gaze_samples(backend: Backend, size: Size, density: f32, seconds: Duration) -> Result<Vec<f64>> {
    let (reader, writer) = std::io::pipe()?;
    let stream = Stream::new(reader, Coordinates { fractions: true, ..Coordinates::default() });
    let options =
        Options { backend, gaze_from: Some(stream), full_screen: true, ..Options::default() };
    let [width, height] = [size.width as u32, size.height as u32];
    let mut window = Offscreen::new(options, [width, height], density)?;
    let text = RgbaImage::from_raw(width, height, pictures::page(size));
    window.show_page_frame(text.context("the page has another size")?);
    window.frame(Vec::new())?;

    let (sender, written) = mpsc::channel();
    std::thread::spawn(move || write_samples(writer, &sender));
    let (mut written, mut shown) = (written.into_iter().enumerate(), None);
    repeat(seconds, |_| {
        while window.gaze_sample() == shown {
            ensure!(window.wait_for_wake(PATIENCE), "no gaze sample arrived");
            window.frame(Vec::new())?;
        }
        window.draw()?;
        let drawn = Instant::now();
        shown = window.gaze_sample();
        let sample = written.find(|&(number, _)| Some(number) == shown);
        Ok((drawn - sample.context("the gaze samples stopped")?.1).as_secs_f64() * 1000.0)
    })
}

/// Says when it wrote each, until nobody listens.
fn write_samples(mut pipe: impl Write, written: &mpsc::Sender<Instant>) {
    let start = Instant::now();
    for number in 0_u32.. {
        std::thread::sleep((SAMPLE_PERIOD * number).saturating_sub(start.elapsed()));
        let wander = |speed: f64| 0.5 + 0.35 * (speed * f64::from(number)).sin();
        let line = format!("{:.4},{:.4}\n", wander(0.07), wander(0.11));
        if written.send(Instant::now()).is_err() || pipe.write_all(line.as_bytes()).is_err() {
            return;
        }
    }
}

/// askance's share of a page's change, where there may be no browser to send the frames; and the decoding's.
fn decoded_frames(
    window: &mut Offscreen,
    density: f32,
    seconds: Duration,
) -> Result<Vec<(f64, f64)>> {
    let stage = window.stage().size() * density;
    let text = pictures::page_at(Size::new(stage.x as usize, stage.y as usize), density);
    let text = RgbaImage::from_raw(stage.x as u32, stage.y as u32, text)
        .context("the page has another size")?;
    // Two take turns, since the viewer spends nothing on a frame that it has already.
    let mut messages = Vec::new();
    for text in [image::imageops::flip_horizontal(&text), text] {
        let mut png = Vec::new();
        // As Chromium 156 encodes its frames. At 4K this one is half as large again as its frame of `PAGE`.
        let encoder =
            PngEncoder::new_with_quality(&mut png, CompressionType::Level(1), FilterType::Up);
        DynamicImage::from(text).into_rgb8().write_with_encoder(encoder)?;
        messages.push(base64_simd::STANDARD.encode_to_string(png));
    }
    let mut spare = Vec::new();
    repeat(seconds, |number| {
        let start = Instant::now();
        let frame =
            askance_browser::decode_frame(&messages[number % 2], std::mem::take(&mut spare))?;
        let decoding = ms_since(start);
        spare = window.show_page_frame(frame).unwrap_or_default().into_raw();
        window.frame(Vec::new())?;
        window.draw().map(|()| (ms_since(start), decoding))
    })
}

/// From the key, and from the arrival of the browser's frame.
fn page_changes(window: &mut Offscreen, seconds: Duration) -> Result<Vec<(f64, f64)>> {
    let next_frame = |window: &mut Offscreen, after: Instant| loop {
        if let Some(received) = window.page_frame_received().filter(|&received| received > after) {
            return Ok((ms_since(after), ms_since(received)));
        }
        ensure!(window.wait_for_wake(PATIENCE), "the browser sent no frame");
        window.frame(Vec::new())?;
        window.draw()?;
    };
    next_frame(window, Instant::now())?;
    repeat(seconds, |_| {
        // The browser may follow a change with a second frame, which is not the next key's.
        while window.wait_for_wake(Duration::from_millis(400)) {
            window.frame(Vec::new())?;
        }
        let start = Instant::now();
        window.frame(vec![Event::Text("x".into())])?;
        window.draw()?;
        next_frame(window, start)
    })
}
