//! How many letters of running text can be read in one fixation.

use askance::{Error, Mode, Renderer};
use askance_draw::{Axis, Chart, INK, PALETTE, Series, Style};
use fastrand::Rng;

use super::{Effort, each};
use crate::letters::{Ink, Typeface};
use crate::reader::{Reader, Target};
use crate::report::{Check, Figure, Report};
use crate::trial::Setup;

/// Letters each side of the gaze that are read, and that are set.
const READ: usize = 14;
const SET: usize = 22;
const LINES: usize = 5;

/// A place counts if this share of its letters is read, as in Legge's measure of the visual span.
const CRITERION: f64 = 80.0;

/// The percent read at each place of the middle line, from left to right.
fn profile(setup: Setup, trials: u64) -> Result<Vec<f64>, Error> {
    let css_px = setup.ppd as f32 / 45.0;
    let size = setup.typeface.size_at(16.0 * css_px);
    let pitch = [setup.typeface.advance('m', size), 24.0 * css_px];
    let read = each(&(0..trials).collect::<Vec<_>>(), |&trial| {
        let mut rng = Rng::with_seed(trial);
        let corner = pitch.map(|pitch| pitch * (1.0 + rng.f32()));
        let place = |column: usize, line: usize| {
            [corner[0] + pitch[0] * column as f32, corner[1] + pitch[1] * line as f32]
        };
        let far = place(2 * SET + 2, LINES + 1);
        let mut ink = Ink::new(far[0] as usize, far[1] as usize);
        // Random letters, so that only seeing can name them.
        let text: Vec<Vec<char>> =
            (0..LINES).map(|_| (0..=2 * SET).map(|_| rng.lowercase()).collect()).collect();
        for (line, letters) in text.iter().enumerate() {
            for (column, &letter) in letters.iter().enumerate() {
                setup.typeface.draw(&mut ink, letter, size, place(column, line));
            }
        }
        let seen = setup.show(&ink, place(SET, LINES / 2).map(f64::from), &mut rng)?;
        let target =
            |column| Target { centre: place(column, LINES / 2), size, ppd: setup.ppd as f32 };
        let right =
            |column| setup.reader.read(&seen, target(column), &mut rng) == text[LINES / 2][column];
        Ok((SET - READ..=SET + READ).map(right).collect::<Vec<_>>())
    })?;
    Ok((0..=2 * READ)
        .map(|place| {
            100.0 * read.iter().filter(|trial| trial[place]).count() as f64 / trials as f64
        })
        .collect())
}

pub fn run(renderer: &Renderer, effort: Effort, report: &mut Report) -> Result<(), Error> {
    let (typeface, trials) = (Typeface::mono(), effort.pick(40, 200));
    let reader = Reader::of_text(&typeface);
    let plain = Setup {
        renderer,
        mode: Mode::Glance,
        ppd: 45.0,
        light_on_dark: false,
        typeface: &typeface,
        reader: &reader,
    };
    let modes =
        [Mode::Glance, Mode::Bands, Mode::Mip].map(|mode| (Setup { mode, ..plain }, "", true));
    let variants = [
        (Setup { light_on_dark: true, ..plain }, ", light on dark", false),
        (Setup { ppd: 90.0, ..plain }, ", scale 2", false),
    ];
    let mut series = Vec::new();
    for (setup, variant, tuned) in modes.into_iter().chain(variants).take(effort.pick(3, 5)) {
        let percents = profile(setup, trials)?;
        let readable = |percent: &&f64| **percent >= CRITERION;
        let span = percents[READ..].iter().take_while(readable).count()
            + percents[..READ].iter().rev().take_while(readable).count();
        let check = Check::new(
            "Letters of 16 px text read round the gaze",
            setup.mode,
            vec![span as f64],
            "",
            8.0..=15.0,
        );
        report.checks.push(
            check
                .under(format!("mono{variant}; {trials} trials of {} letters", percents.len()))
                .tuned(tuned),
        );
        if variant.is_empty() {
            let points = percents
                .iter()
                .enumerate()
                .map(|(place, &percent)| [place as f64 - READ as f64, percent])
                .collect();
            series.push(Series {
                label: setup.mode.to_string(),
                colour: PALETTE[series.len()],
                style: Style::Line,
                points,
            });
        }
    }
    let people = vec![[-5.0, 0.0], [-5.0, CRITERION], [5.0, CRITERION], [5.0, 0.0]];
    series.push(Series {
        label: "people's span".into(),
        colour: INK,
        style: Style::Thin,
        points: people,
    });
    let x = Axis::linear("letters from the gaze", &[-15.0, -10.0, -5.0, 0.0, 5.0, 10.0, 15.0]);
    let y = Axis::linear("letters read (%)", &[0.0, 20.0, 40.0, 60.0, 80.0, 100.0]);
    let caption = "Running text. People read about ten letters in a fixation (Legge et al. 1997).";
    report.figures.push(Figure { name: "reading", caption, chart: Chart { x, y, series } });
    Ok(())
}
