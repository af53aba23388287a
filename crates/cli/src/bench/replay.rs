//! Reading a long recording, and a replay beside the encoder alone.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askance::jobs::Control;
use askance::{Backend, Layout, Picture, Renderer, Settings};
use askance_gaze::{Options, Track};
use askance_media::video::{self, Writer};
use flate2::Compression;
use flate2::write::GzEncoder;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{FULL_HD, cpu, pictures};

const SIZE: [u32; 2] = [FULL_HD.width as u32, FULL_HD.height as u32];
const HOUR_MS: u32 = 3_600_000;
/// A fixation, and the saccade that follows it.
const REST_MS: u32 = 250;
const MOVE_MS: u32 = 40;
const FRAMES_PER_SECOND: f64 = 30.0;

/// Of an hour at 1000 Hz, from the file to fixations on a picture.
#[derive(Deserialize, Serialize)]
pub struct Reading {
    pub seconds: f64,
    pub peak_mb: Option<f64>,
}

#[derive(Serialize)]
pub struct Replay {
    pub device: String,
    pub hour_as_csv: Reading,
    pub hour_as_asc: Reading,
    pub hour_as_gzipped_csv: Reading,
    /// At 1080p over a still picture, to MP4.
    pub frames_per_second: f64,
    /// Given the same frames, ready made.
    pub encoder_frames_per_second: f64,
    /// The same frames, with nothing encoded.
    pub renderer_frames_per_second: f64,
}

/// Fixations all over the screen, with a tracker's noise.
fn write_recording(
    path: &Path,
    header: &str,
    duration_ms: u32,
    row: fn(u32, [f64; 2]) -> String,
) -> Result<()> {
    let (mut file, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    file.write_all(header.as_bytes())?;
    let (mut from, mut to) = ([0.0; 2], [960.0, 540.0]);
    for time in 0..duration_ms {
        let phase = time % (REST_MS + MOVE_MS);
        if phase == 0 {
            (from, to) = (to, SIZE.map(|side| f64::from(side) * random.f64()));
        }
        let moved = f64::from(phase.saturating_sub(REST_MS)) / f64::from(MOVE_MS);
        let at =
            [0, 1].map(|axis| from[axis] + moved * (to[axis] - from[axis]) + 8.0 * random.f64());
        file.write_all(row(time, at).as_bytes())?;
    }
    Ok(file.flush()?)
}

fn track(path: &Path) -> Result<Track> {
    let recording = askance_gaze::read(path, &Options::default())?;
    Ok(recording.trials[0].on_picture(SIZE, None, |_| askance_model::REFERENCE_PPD)?)
}

pub fn own_reading(path: &Path) -> Result<Reading> {
    let start = Instant::now();
    track(path)?;
    Ok(Reading { seconds: start.elapsed().as_secs_f64(), peak_mb: cpu::resident_peak_mb().ok() })
}

/// In a process of its own, for the sake of the peak.
fn reading(path: &Path) -> Result<Reading> {
    let child = crate::own_process()?.args(["bench", "--reading-of"]).arg(path).output()?;
    ensure!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
    Ok(serde_json::from_slice(&child.stdout)?)
}

/// The replay lasts twenty times `seconds`, and at least one second and at most thirty.
pub fn measure(backend: Backend, seconds: Duration) -> Result<Replay> {
    video::find()?;
    let folder = tempfile::tempdir()?;
    let (recording, video) = (folder.path().join("gaze"), folder.path().join("replay.mp4"));
    let csv = |duration_ms| {
        write_recording(&recording, "t,x,y\n", duration_ms, |time, [x, y]| {
            format!("{time},{x:.1},{y:.1}\n")
        })
    };
    let hour_as_csv = csv(HOUR_MS).and_then(|()| reading(&recording))?;
    let packed = folder.path().join("gaze.gz");
    let mut encoder = GzEncoder::new(File::create(&packed)?, Compression::fast());
    std::io::copy(&mut File::open(&recording)?, &mut encoder)?;
    encoder.finish()?;
    let hour_as_gzipped_csv = reading(&packed)?;
    write_recording(&recording, "START\t0\tLEFT\tRIGHT\n", HOUR_MS, |time, [x, y]| {
        let eye = format!("\t{x:7.1}\t{y:7.1}\t  300.0");
        format!("{time}{eye}{eye}\t.....\n")
    })?;
    let hour_as_asc = reading(&recording)?;

    let frames = (20.0 * seconds.as_secs_f64()).clamp(1.0, 30.0).round() * FRAMES_PER_SECOND;
    let duration_ms = 1000.0 * frames / FRAMES_PER_SECOND;
    let track = csv(duration_ms as u32).and_then(|()| track(&recording))?;
    let image = RgbaImage::from_raw(SIZE[0], SIZE[1], pictures::page(FULL_HD))
        .context("the page has another size")?;
    let (renderer, settings) = (Renderer::new(backend)?, Settings::default());
    let rate = |start: Instant| frames / start.elapsed().as_secs_f64();

    let mut job = askance::jobs::Replay::new(folder.path().join("page.png"), &recording);
    job.output = Some(video.clone());
    image.save(&job.stimulus)?;
    let (start, gazes) = (Instant::now(), |time_ms| track.steady_gaze_at(time_ms));
    job.run(&Control::default().with_renderer(renderer.clone()))?;
    let frames_per_second = rate(start);

    let times: Vec<_> =
        (0..frames as u32).map(|frame| 1000.0 * f64::from(frame) / FRAMES_PER_SECOND).collect();
    let rests: Vec<_> = times.chunk_by(|&a, &b| gazes(a) == gazes(b)).collect();
    let mut prepared = renderer
        .prepare(&Picture::new(&image, FULL_HD.width, FULL_HD.height, Layout::Rgba)?, &settings)?;
    let (mut ready, start) = (vec![image.to_vec(); rests.len()], Instant::now());
    for (rest, frame) in rests.iter().zip(&mut ready) {
        prepared.render_into(track.steady_gaze_at(rest[0]), frame)?;
    }
    let (renderer_frames_per_second, start) = (rate(start), Instant::now());
    let mut writer = Writer::create(&video, SIZE, FRAMES_PER_SECOND, None)?;
    for (rest, frame) in rests.iter().zip(&ready) {
        rest.iter().try_for_each(|&time_ms| writer.write(frame, time_ms))?;
    }
    writer.finish(duration_ms, &false.into())?;
    Ok(Replay {
        device: renderer.description().to_string(),
        hour_as_csv,
        hour_as_asc,
        hour_as_gzipped_csv,
        frames_per_second,
        encoder_frames_per_second: rate(start),
        renderer_frames_per_second,
    })
}
