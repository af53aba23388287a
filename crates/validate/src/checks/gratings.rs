//! The loss of contrast sensitivity with eccentricity.

use std::f64::consts::PI;

use askance::{Error, Mode, Renderer, Settings};
use askance_draw::{Axis, Chart, PALETTE, Series, Style};
use askance_model::csf::Csf;
use askance_model::units::{CyclesPerDegree, Degrees};

use super::{Effort, NO_LIMIT, each, settings};
use crate::grating::Grating;
use crate::report::{Check, Figure, Report};

/// Enough for the finest grating.
pub const PPD: f64 = 90.0;

/// Eccentricities, and for each frequency the human loss in dB at as many of them as were measured.
type Study = (&'static [f64], &'static [(f64, &'static [f64])]);

/// The data sets virsu1979 and virsu1982 of the castleCSF repository.
const STUDIES: [Study; 2] = [
    (
        &[5.0, 10.0, 15.0, 20.0, 25.0, 30.0],
        &[
            (0.5, &[9.7, 9.6, 11.8, 15.7, 18.0, 20.7]),
            (1.0, &[7.6, 7.5, 9.5, 17.4, 22.0, 26.7]),
            (2.0, &[6.5, 9.3, 13.9, 24.9, 34.2, 41.0]),
            (4.0, &[7.2, 14.4, 26.3, 44.1]),
            (8.0, &[12.6, 26.2]),
            (16.0, &[18.2]),
        ],
    ),
    (
        &[1.5, 4.0, 7.5, 14.0, 30.0],
        &[
            (1.0, &[3.0, 8.2, 11.7, 16.2, 22.4]),
            (2.0, &[3.6, 7.7, 11.2, 16.1, 29.8]),
            (3.0, &[4.0, 7.6, 7.8, 13.9]),
            (4.0, &[3.6, 7.5, 12.5, 19.5]),
            (6.1, &[3.9, 8.1, 14.0, 24.3]),
            (8.0, &[3.9, 8.1, 17.7]),
            (11.3, &[4.8, 10.0, 23.2]),
            (16.0, &[5.2]),
            (22.6, &[7.3]),
        ],
    ),
];

/// Each human point: its frequency, its eccentricity and the loss in dB.
pub fn points() -> Vec<(f64, f64, f64)> {
    let rows = STUDIES
        .iter()
        .flat_map(|&(places, rows)| rows.iter().map(move |&(f, losses)| (f, places, losses)));
    rows.flat_map(|(f, places, losses)| {
        places.iter().zip(losses).map(move |(&r, &loss)| (f, r, loss))
    })
    .collect()
}

pub fn foveal_threshold(settings: &Settings, grating: Grating) -> f64 {
    let (f, csf) = (grating.frequency_cpd, Csf::new(grating.channel, settings.luminance_cd_m2));
    1.0 / csf.sensitivity(CyclesPerDegree(f), Degrees(0.0), PI * (1.5 / f).powi(2))
}

/// How many dB the input's contrast must exceed the foveal threshold for the output's to reach it.
/// The search ends at `grating.contrast`.
pub fn loss_db(renderer: &Renderer, settings: &Settings, grating: Grating) -> Result<f64, Error> {
    let foveal = foveal_threshold(settings, grating);
    let (mut unseen, mut seen) = (foveal, grating.contrast);
    for _ in 0..8 {
        let contrast = (unseen * seen).sqrt();
        let gain = Grating { contrast, ..grating }.response(renderer, settings)?.gain;
        *(if gain * contrast < foveal { &mut unseen } else { &mut seen }) = contrast;
    }
    Ok(20.0 * ((unseen * seen).sqrt() / foveal).log10())
}

pub fn run(renderer: &Renderer, effort: Effort, report: &mut Report) -> Result<(), Error> {
    let points = points();
    let mut series = vec![Series {
        label: String::new(),
        colour: askance_draw::INK,
        style: Style::Thin,
        points: vec![[0.0; 2], [50.0; 2]],
    }];
    for (&mode, colour) in effort
        .pick(&[Mode::Contrast][..], &[Mode::Contrast, Mode::Bands, Mode::Mip])
        .iter()
        .zip(PALETTE)
    {
        let loss = |&(f, r, human): &(f64, f64, f64)| {
            Ok([
                human,
                loss_db(
                    renderer,
                    &settings(mode, PPD),
                    Grating { contrast: 1.0, ..Grating::achromatic(f, r) },
                )?,
            ])
        };
        let pairs = each(&points, loss)?;
        let errors = |least_cpd: f64| -> Vec<f64> {
            let fine = points.iter().zip(&pairs).filter(|((f, ..), _)| *f >= least_cpd);
            fine.map(|(_, [human, ours])| ours - human).collect()
        };
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let (all, fine) = (errors(0.0), errors(6.0));
        let rms = mean(&all.iter().map(|error| error * error).collect::<Vec<_>>()).sqrt();
        let checks = [
            ("Grating thresholds, RMS error", rms, -NO_LIMIT..=3.5, all.len()),
            ("Grating thresholds, mean signed error", mean(&all), -1.5..=1.5, all.len()),
            ("The same at 6 cpd and above", mean(&fine), -3.0..=3.0, fine.len()),
        ];
        // Errors of both signs could cancel in a control, so only its RMS is checked.
        let control = mode != Mode::Contrast;
        for (name, error, allowed, count) in checks.into_iter().take(if control { 1 } else { 3 }) {
            let check = Check::new(name, mode, vec![error], " dB", allowed).control(control);
            report.checks.push(check.under(format!("{count} human points")));
        }
        series.push(Series { label: mode.to_string(), colour, style: Style::Dots, points: pairs });
    }
    let ticks = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0];
    report.figures.push(Figure {
        name: "gratings",
        caption: "Loss of sensitivity to gratings against the fovea. On the line, askance loses what people lose.",
        chart: Chart { x: Axis::linear("people's loss (dB)", &ticks), y: Axis::linear("loss measured on the output (dB)", &ticks), series },
    });
    Ok(())
}
