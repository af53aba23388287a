//! The laws of crowding.

use askance::{Error, Mode, Renderer};
use askance_draw::{Axis, Chart, INK, PALETTE, Series, Style};

use super::{Effort, NO_LIMIT, each};
use crate::letters::Typeface;
use crate::reader::Reader;
use crate::report::{Check, Figure, Report};
use crate::trial::{INNER, NONE, OBLIQUE, OUTER, RADIAL, Setup, TANGENTIAL, Task};

/// The cases of one run: an eccentricity and a direction each.
type Places = [(f64, f64)];

const THREE_PLACES: [(f64, f64); 3] = [(5.0, 180.0), (10.0, 45.0), (20.0, 270.0)];

/// Between the reach of an inner flanker and that of an outer one, as a share of `r`.
const ONE_FLANKER_SPACING: f64 = 0.27;

/// Failures in these, at 30 and 45 ppd and dark on light, led to changes in the model.
const TUNED_TYPEFACES: [&str; 3] = ["sans", "serif", "mono"];

struct Run<'a> {
    setup: Setup<'a>,
    places: &'a Places,
    trials: usize,
    tuned: bool,
}

pub fn run(renderer: &Renderer, effort: Effort, report: &mut Report) -> Result<(), Error> {
    let typefaces = effort.pick(
        vec![Typeface::sans()],
        vec![
            Typeface::sans(),
            Typeface::serif(),
            Typeface::mono(),
            Typeface::bold_oblique(),
            Typeface::serif_italic(),
            Typeface::mono_bold(),
        ],
    );
    let readers = each(&typefaces, |typeface| Ok(Reader::of_sloan(typeface)))?;
    let plain = Setup {
        renderer,
        mode: Mode::Glance,
        ppd: 45.0,
        light_on_dark: false,
        typeface: &typefaces[0],
        reader: &readers[0],
    };
    let all_round: Vec<_> = [5.0, 10.0, 20.0]
        .into_iter()
        .flat_map(|r| (0..8).map(move |step| (r, 45.0 * f64::from(step))))
        .collect();
    let (trials, few) = (effort.pick(60, 100), &THREE_PLACES[..effort.pick(1, 3)]);

    let mut series = Vec::new();
    let main = Run { setup: plain, places: effort.pick(few, &all_round), trials, tuned: true };
    for (label, points) in ["radial", "tangential"].into_iter().zip(main.all_laws(report)?) {
        series.push(Series {
            label: format!("glance, {label}"),
            colour: PALETTE[series.len()],
            style: Style::Dots,
            points,
        });
    }
    if effort == Effort::Full {
        let others = typefaces.iter().zip(&readers).skip(1).map(|(typeface, reader)| Setup {
            typeface,
            reader,
            ..plain
        });
        let variants = [
            Setup { light_on_dark: true, ..plain },
            Setup { ppd: 30.0, ..plain },
            Setup { ppd: 90.0, ..plain },
        ];
        for setup in variants.into_iter().chain(others) {
            let tuned = TUNED_TYPEFACES.contains(&setup.typeface.name)
                && setup.ppd <= 45.0
                && !setup.light_on_dark;
            Run { setup, places: few, trials, tuned }.all_laws(report)?;
        }
        report.figures.push(accuracy_figure(plain, trials)?);
    }
    for mode in [Mode::Mip, Mode::Bands] {
        let control = Run { setup: Setup { mode, ..plain }, places: few, trials, tuned: false };
        control.flanked(report)?;
        control.radial(report)?;
    }
    for (label, share, style) in
        [("people, radial", 0.3, Style::Line), ("people, tangential", 0.3 * 0.55, Style::Thin)]
    {
        series.push(Series {
            label: label.into(),
            colour: INK,
            style,
            points: vec![[0.0; 2], [25.0, 25.0 * share]],
        });
    }
    let x = Axis::linear("eccentricity (°)", &[0.0, 5.0, 10.0, 15.0, 20.0, 25.0]);
    let y = Axis::linear("critical spacing (°)", &[0.0, 2.0, 4.0, 6.0, 8.0]);
    let caption =
        "The spacing law: a dot for each direction from the gaze. People: Kurzawski et al. 2023.";
    report.figures.push(Figure { name: "spacing", caption, chart: Chart { x, y, series } });
    Ok(())
}

impl Run<'_> {
    fn add(&self, report: &mut Report, check: Check) {
        let Setup { typeface, ppd, light_on_dark, .. } = self.setup;
        let polarity = if light_on_dark { ", light on dark" } else { "" };
        let conditions = format!(
            "{}, {ppd} ppd{polarity}; {} x {} trials",
            typeface.name,
            check.values.len(),
            self.trials
        );
        report.checks.push(check.under(conditions).tuned(self.tuned));
    }

    /// Gives the radial and tangential critical spacings in degrees, by eccentricity.
    fn all_laws(&self, report: &mut Report) -> Result<[Vec<[f64; 2]>; 2], Error> {
        let (setup, mode, trials) = (self.setup, self.setup.mode, self.trials);
        let lone = each(self.places, |&(r, direction)| {
            Ok(setup.repeat(Task::new(r, direction, NONE, 0.0), trials)?.percent_right)
        })?;
        self.add(
            report,
            Check::new(
                "Lone letter at twice the smallest size, read",
                mode,
                lone,
                "%",
                95.0..=NO_LIMIT,
            ),
        );
        self.flanked(report)?;
        let radial = self.radial(report)?;

        let tangential = each(self.places, |&(r, direction)| {
            setup.critical_spacing(Task::new(r, direction, TANGENTIAL, 0.0), trials)
        })?;
        let ratios = tangential
            .iter()
            .zip(&radial)
            .map(|(tangential, radial)| tangential / radial)
            .collect();
        self.add(report, Check::new("Tangential over radial spacing", mode, ratios, "", 0.4..=0.7));

        let oblique = each(self.places, |&(r, direction)| {
            Ok(setup.repeat(Task::new(r, direction, OBLIQUE, 0.15), trials)?.percent_right)
        })?;
        self.add(
            report,
            Check::new("Flanked obliquely at 0.15 r, read", mode, oblique, "%", -NO_LIMIT..=40.0),
        );

        // Farther out, doubled letters have strokes as long as the edges of buttons.
        let nearer: Vec<_> =
            self.places.iter().zip(&radial).filter(|((r, _), _)| *r <= 10.0).collect();
        let changes = each(&nearer, |&(&(r, direction), radial)| {
            let doubled = Task { size: 4.0, ..Task::new(r, direction, RADIAL, 0.0) };
            Ok(100.0 * (setup.critical_spacing(doubled, trials)? / radial - 1.0))
        })?;
        self.add(
            report,
            Check::new(
                "Spacing's change with letter size doubled",
                mode,
                changes,
                "%",
                -30.0..=30.0,
            ),
        );

        let gaps = each(self.places, |&(r, direction)| {
            let read = |flanker| {
                setup.repeat(Task::new(r, direction, flanker, ONE_FLANKER_SPACING), trials)
            };
            Ok(read(INNER)?.percent_right - read(OUTER)?.percent_right)
        })?;
        // Two standard errors of a difference between rates near a half.
        let chance = (200.0 * (0.5 / trials as f64).sqrt()).ceil();
        self.add(
            report,
            Check::new(
                "Read with an inner flanker, less with an outer",
                mode,
                gaps,
                " points",
                chance..=NO_LIMIT,
            ),
        );
        Ok([radial, tangential].map(|shares| {
            self.places.iter().zip(shares).map(|(&(r, _), share)| [r, r * share]).collect()
        }))
    }

    fn flanked(&self, report: &mut Report) -> Result<(), Error> {
        let mode = self.setup.mode;
        let outcomes = each(self.places, |&(r, direction)| {
            self.setup.repeat(Task::new(r, direction, RADIAL, 0.2), self.trials)
        })?;
        let read = outcomes.iter().map(|outcome| outcome.percent_right).collect();
        self.add(report, Check::new("Flanked at 0.2 r, read", mode, read, "%", -NO_LIMIT..=40.0));
        if mode == Mode::Glance {
            let ink = outcomes.iter().map(|outcome| 100.0 * outcome.ink).collect();
            self.add(
                report,
                Check::new("Flanked at 0.2 r, ink still there", mode, ink, "%", 70.0..=130.0),
            );
        }
        Ok(())
    }

    fn radial(&self, report: &mut Report) -> Result<Vec<f64>, Error> {
        let spacings = each(self.places, |&(r, direction)| {
            self.setup.critical_spacing(Task::new(r, direction, RADIAL, 0.0), self.trials)
        })?;
        self.add(
            report,
            Check::new(
                "Critical radial spacing",
                self.setup.mode,
                spacings.clone(),
                " r",
                0.25..=0.4,
            ),
        );
        Ok(spacings)
    }
}

fn accuracy_figure(plain: Setup, trials: usize) -> Result<Figure, Error> {
    let spacings: Vec<_> = (2..=10).map(|step| 0.05 * f64::from(step)).collect();
    let mut series = Vec::new();
    for (label, mode, flankers) in [
        ("glance, radial", Mode::Glance, RADIAL),
        ("glance, tangential", Mode::Glance, TANGENTIAL),
        ("glance, inner only", Mode::Glance, INNER),
        ("bands, radial", Mode::Bands, RADIAL),
    ] {
        let setup = Setup { mode, ..plain };
        let points = each(&spacings, |&spacing| {
            Ok([
                spacing,
                setup.repeat(Task::new(10.0, 0.0, flankers, spacing), trials)?.percent_right,
            ])
        })?;
        series.push(Series {
            label: label.into(),
            colour: PALETTE[series.len()],
            style: Style::Line,
            points,
        });
    }
    series.push(Series {
        label: "people's critical radial spacing".into(),
        colour: INK,
        style: Style::Thin,
        points: vec![[0.3, 0.0], [0.3, 100.0]],
    });
    let x = Axis::linear("spacing over eccentricity", &[0.1, 0.2, 0.3, 0.4, 0.5]);
    let y = Axis::linear("letters read (%)", &[0.0, 25.0, 50.0, 75.0, 100.0]);
    Ok(Figure {
        name: "flankers",
        caption: "A letter at 10° between flankers. Blur alone does not crowd it.",
        chart: Chart { x, y, series },
    })
}
