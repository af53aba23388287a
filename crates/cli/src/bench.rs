//! `askance bench`: how long each mode takes on this machine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use askance::{Backend, Layout, Mode, Picture, Renderer, Settings};
use askance_draw::{Align, Canvas, INK, PALETTE, PAPER};
use askance_gpu::{Engine, Gpu};
use askance_model::Plan;
use askance_model::frame::{Depth, Frame};
use askance_model::geometry::Eye;
use askance_model::units::Size;
use serde::Serialize;

use crate::options::BackendOption;
use crate::{print, remark};

const SIZES: [Size; 2] = [Size { width: 1920, height: 1080 }, Size { width: 3840, height: 2160 }];
const TIME_PER_FIGURE: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendOption,
}

/// Median milliseconds a frame.
#[derive(Serialize)]
struct Row {
    device: String,
    size: String,
    mode: Mode,
    new_gaze_ms: f64,
    new_picture_ms: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let backend = arguments.backend.backend;
    let gpu = match backend {
        Backend::Gpu => Some(Gpu::open(true)?),
        Backend::Auto => Gpu::open(false)
            .inspect_err(|_| remark("no hardware GPU; --backend gpu times a software one"))
            .ok(),
        _ => None,
    };
    let gpu = gpu.map(Arc::new);
    let mut rows = Vec::new();
    for size in SIZES {
        let page = page(size);
        for &mode in Mode::ALL {
            let mut settings = Settings::default();
            settings.mode = mode;
            let row = |device: String, [new_gaze_ms, new_picture_ms]: [f64; 2]| Row {
                device,
                size: format!("{}x{}", size.width, size.height),
                mode,
                new_gaze_ms,
                new_picture_ms,
            };
            if backend != Backend::Gpu {
                let renderer = Renderer::new(Backend::Cpu)?;
                rows.push(row(renderer.description(), on_cpu(&renderer, &page, size, &settings)?));
            }
            if let Some(gpu) = &gpu {
                rows.push(row(gpu.name(), on_gpu(gpu, &page, size, &settings)?));
            }
        }
    }
    if arguments.json {
        return print(serde_json::to_string_pretty(&rows)?);
    }
    print(
        "| Device | Size | Mode | New gaze (ms) | New picture and gaze (ms) |\n|---|---|---|--:|--:|",
    )?;
    rows.iter().try_for_each(|Row { device, size, mode, new_gaze_ms, new_picture_ms }| {
        print(format_args!(
            "| {device} | {size} | {mode} | {new_gaze_ms:.3} | {new_picture_ms:.3} |"
        ))
    })
}

fn page(size: Size) -> Vec<u8> {
    let mut canvas = Canvas::new(size.width as u32, size.height as u32, PAPER);
    let sentence =
        "Most of what we see, we see out of the corner of the eye. ".repeat(size.width / 400 + 1);
    for line in 0..size.height / 26 {
        let colour = if line % 5 == 0 { PALETTE[line % PALETTE.len()] } else { INK };
        canvas.text(
            &sentence[line * 7 % 50..],
            [20.0, 26.0 * line as f32],
            18.0,
            Align::Left,
            colour,
        );
    }
    canvas.image.into_bytes()
}

/// The median time of `frame`, with the gaze wandering over the picture.
fn median_ms(size: Size, mut frame: impl FnMut([f64; 2]) -> Result<Option<f64>>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || start.elapsed() < TIME_PER_FIGURE {
        let wander = |speed: f64, side: usize| {
            (0.5 + 0.35 * (speed * times.len() as f64).sin()) * side as f64
        };
        let began = Instant::now();
        let own = frame([wander(0.7, size.width), wander(1.1, size.height)])?;
        times.push(own.unwrap_or(began.elapsed().as_secs_f64() * 1000.0));
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn on_cpu(renderer: &Renderer, rgba: &[u8], size: Size, settings: &Settings) -> Result<[f64; 2]> {
    let picture = Picture::new(rgba, size.width, size.height, Layout::Rgba)?;
    let (mut prepared, mut output) = (renderer.prepare(&picture, settings)?, rgba.to_vec());
    let new_gaze =
        median_ms(size, |gaze| Ok(prepared.render_into(gaze, &mut output).map(|()| None)?))?;
    let new_picture = median_ms(size, |gaze| {
        prepared.update(&picture)?;
        Ok(prepared.render_into(gaze, &mut output).map(|()| None)?)
    })?;
    Ok([new_gaze, new_picture])
}

/// By the GPU's clock, with the picture and the output in GPU memory.
fn on_gpu(gpu: &Arc<Gpu>, rgba: &[u8], size: Size, settings: &Settings) -> Result<[f64; 2]> {
    let mut engine = Engine::new(gpu.clone(), Plan::new(settings, size)?, size, Depth::U8)?;
    engine.upload(Frame { size, depth: Depth::U8, bytes: rgba }, [0, 0])?;
    engine.prepare()?;
    let mut time = |new_picture: bool| {
        median_ms(size, |gaze| {
            Ok(Some(
                engine.timed(Eye::new(settings.viewing, size, gaze)?, new_picture, false)?[0].1,
            ))
        })
    };
    Ok([time(false)?, time(true)?])
}
