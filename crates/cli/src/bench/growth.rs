//! How the cost of `glance` grows: with the number of gazes, with the area that a new picture changes, and with a scroll.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askance::{Backend, Layout, Picture, Renderer, Settings};
use askance_model::units::Size;
use image::RgbaImage;
use serde::Serialize;

use super::{Case, FULL_HD, Timing, pictures};
use crate::remark;

const TALL_PAGE: Size = Size { width: 1440, height: 19_800 };
const FIXATIONS: usize = 40;

/// Each takes seconds, so there are fewer than of other frames.
const TALL_RUNS: usize = 3;

/// Of the part that changes: a word, a card, a quarter of the window and all of it.
const CHANGES: [[usize; 2]; 4] = [[64, 24], [320, 240], [960, 540], [1920, 1080]];

/// One click of a mouse's wheel, in pixels.
pub const SCROLL: usize = 100;

#[derive(Serialize)]
pub struct Growth {
    pub device: String,
    /// What is timed on a tall page, with its median milliseconds for one gaze and for many.
    pub gazes: Vec<(&'static str, [f64; 2])>,
    /// The sides of the part of a 1080p page that changes under a still gaze.
    pub changes: Vec<([usize; 2], Timing)>,
    /// The same page, scrolled by [`SCROLL`] rows.
    pub scroll: Timing,
}

pub fn measure(backend: Backend, seconds: Duration) -> Result<Growth> {
    let renderer = Renderer::new(backend)?;
    remark(format_args!("timing changes and many gazes on {}", renderer.description()));
    let changes = CHANGES.into_iter().map(|sides| Ok((sides, change(&renderer, sides, seconds)?)));
    let changes = changes.collect::<Result<_>>()?;
    let scroll = scroll(&renderer, seconds)?;
    Ok(Growth { device: renderer.description(), gazes: many_gazes(&renderer)?, changes, scroll })
}

/// Two pages take turns, which have other text in the middle.
fn change(renderer: &Renderer, [width, height]: [usize; 2], seconds: Duration) -> Result<Timing> {
    let rgba = &pictures::page(FULL_HD);
    let case = Case { name: "text", size: FULL_HD, rgba, settings: Settings::default(), seconds };
    let (mut other, shifted) = (rgba.clone(), case.shifted());
    for y in (FULL_HD.height - height) / 2..(FULL_HD.height + height) / 2 {
        let start = 4 * (y * FULL_HD.width + (FULL_HD.width - width) / 2);
        other[start..][..4 * width].copy_from_slice(&shifted[start..][..4 * width]);
    }
    in_turn(renderer, &case, &other)
}

/// The page goes down and up in turn.
fn scroll(renderer: &Renderer, seconds: Duration) -> Result<Timing> {
    let page = pictures::page(Size::new(FULL_HD.width, FULL_HD.height + SCROLL));
    let (rgba, lower) = (&page[..4 * FULL_HD.area()], &page[4 * FULL_HD.width * SCROLL..]);
    in_turn(
        renderer,
        &Case { name: "text", size: FULL_HD, rgba, settings: Settings::default(), seconds },
        lower,
    )
}

/// As the viewer takes each new frame under a still gaze.
fn in_turn(renderer: &Renderer, case: &Case, other: &[u8]) -> Result<Timing> {
    let (mut prepared, mut output) =
        (renderer.prepare(&case.picture()?, &case.settings)?, other.to_vec());
    let mut pictures = case.in_turn_with(other)?;
    case.by_wall_clock(|_| {
        prepared.update(&pictures())?;
        Ok(prepared.render_over(case.gaze(0), &mut output).map(drop)?)
    })
}

fn median_ms(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let timed = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64() * 1000.0)
    };
    Ok(Timing::of((0..TALL_RUNS).map(timed).collect::<Result<_>>()?).median_ms)
}

/// The fixations go down the page, from side to side.
fn many_gazes(renderer: &Renderer) -> Result<Vec<(&'static str, [f64; 2])>> {
    let Size { width, height } = TALL_PAGE;
    let fixation = |number: usize| {
        let number = number as f64;
        [
            (0.5 + 0.35 * (0.7 * number).sin()) * width as f64,
            (number + 0.5) / FIXATIONS as f64 * height as f64,
        ]
    };
    let gazes: Vec<_> = (0..FIXATIONS).map(fixation).collect();
    let both = |work: &mut dyn FnMut(&[[f64; 2]]) -> Result<()>| -> Result<_> {
        Ok([median_ms(|| work(&gazes[FIXATIONS / 2..][..1]))?, median_ms(|| work(&gazes))?])
    };
    let page = RgbaImage::from_raw(width as u32, height as u32, pictures::page(TALL_PAGE));
    let (page, folder) = (page.context("the page has another size")?, tempfile::tempdir()?);
    let [input, output] = ["page.png", "seen.png"].map(|name| folder.path().join(name));
    page.save(&input)?;
    let process = both(&mut |gazes| {
        let mut render = crate::own_process()?;
        render.arg("render").arg(&input).arg("-o").arg(&output);
        render.args(["--backend", renderer.backend().name()]);
        render.args(gazes.iter().map(|[x, y]| format!("--gaze={x},{y}")));
        let done = render.stdin(Stdio::null()).output()?;
        ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        Ok(())
    })?;
    let picture = Picture::new(&page, width, height, Layout::Rgba)?;
    let prepare = || renderer.prepare(&picture, &Settings::default());
    let library = both(&mut |gazes| Ok(prepare()?.render_nearest(gazes).map(drop)?))?;
    let mut prepared = prepare()?;
    let rendering = both(&mut |gazes| Ok(prepared.render_nearest(gazes).map(drop)?))?;
    Ok(vec![
        ("`askance render`, whole process", process),
        ("`prepare` and `render_nearest`", library),
        ("`render_nearest` alone", rendering),
    ])
}
