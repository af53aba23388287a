//! What gratings show of the bands.

use std::f64::consts::PI;

use askance::{Mode, Stages, Viewing};
use askance_validate::grating::Grating;

use crate::support::*;

/// The ideal Gaussian G_k's gain, in closed form. G_0 is the picture.
fn gaussian_gain(k: usize, f: f64) -> f64 {
    let sigma = 0.5 * (k as f64 / 2.0).exp2() / 45.0;
    if k == 0 { 1.0 } else { (-2.0 * (PI * sigma * f).powi(2)).exp() }
}

#[test]
fn each_band_peaks_half_an_octave_from_the_next() {
    // At this density the pixels hold every band with room to spare.
    let without = |band: usize| {
        settings(Mode::Bands, |settings| {
            (settings.stages, settings.viewing) = (Some(Stages::default()), Viewing::Ppd(90.0));
            settings.band_gains[band] = 0.0;
        })
    };
    for renderer in both() {
        let loss = |band: usize, f: f64| {
            1.0 - Grating::achromatic(f, 10.0).response(renderer, &without(band)).unwrap().gain
        };
        for band in 1..12 {
            let centre = 16.9 / (band as f64 / 2.0).exp2();
            let [below, at, above] =
                [-0.25_f64, 0.0, 0.25].map(|octaves| loss(band, centre * octaves.exp2()));
            let peak_octaves = 0.25 * (above - below) / (2.0 * (2.0 * at - above - below));
            assert!(peak_octaves.abs() < 0.1, "band {band} peaks {peak_octaves} octaves off");
            assert!((at - 0.25).abs() < 0.025, "band {band} has gain {at}");
        }
        // Band 0 holds everything finer than band 1.
        assert!(loss(0, 34.0) > 0.9 && loss(0, 4.0) < 0.1);
    }
}

#[test]
fn measured_gain_matches_the_ideal_filters() {
    for renderer in both() {
        for ppd in [30.0, 45.0, 90.0] {
            let bands = settings(Mode::Bands, |settings| settings.viewing = Viewing::Ppd(ppd));
            for (r, f) in [2.0, 5.0, 10.0, 20.0, 40.0]
                .into_iter()
                .flat_map(|r| [0.5, 2.0, 4.0, 8.0].map(|f| (r, f)))
            {
                let weighted = |k: usize| {
                    let above_cutoff =
                        (16.9 / (k as f64 / 2.0).exp2() / (22.5 * 2.78 / (r + 2.78))).log2();
                    let t = (above_cutoff + 0.5).clamp(0.0, 1.0);
                    (1.0 - t * t * (3.0 - 2.0 * t))
                        * (gaussian_gain(k + 1, f) - gaussian_gain(k, f)).abs()
                };
                let ideal = gaussian_gain(12, f) + (0..12).map(weighted).sum::<f64>();
                let measured = Grating::achromatic(f, r).response(renderer, &bands).unwrap().gain;
                assert!(
                    (measured - ideal).abs() < 0.03,
                    "{f} cpd at {r}°, {ppd} ppd: {measured} for {ideal}"
                );
            }
        }
    }
}

#[test]
fn bands_leak_less_above_the_cutoff_than_mip() {
    for renderer in both() {
        for r in [10.0, 20.0, 40.0] {
            let cutoff = 22.5 * 2.78 / (r + 2.78);
            let leak = |which: Mode| -> f64 {
                let total = |times: f64| {
                    Grating::achromatic(times * cutoff, r)
                        .response(renderer, &mode(which))
                        .unwrap()
                        .total
                };
                [2.0, 2.4, 2.9, 3.4].map(total).iter().sum::<f64>() / 4.0
            };
            let (bands, mip) = (leak(Mode::Bands), leak(Mode::Mip));
            assert!(bands < 0.02 && bands < mip / 5.0, "at {r}° bands leak {bands} and mip {mip}");
        }
    }
}

#[test]
fn bands_have_no_kinks_along_eccentricity() {
    // The slope against ln(r + a) changes by little from one step to the next.
    let sharpest_bend = |renderer, which: Mode, f: f64| {
        let eccentricity = |step: i32| 4.0 * (0.03 * f64::from(step)).exp() - 2.78;
        let gain = |step| {
            Grating::achromatic(f, eccentricity(step))
                .response(renderer, &mode(which))
                .unwrap()
                .gain
        };
        let gains: Vec<_> = (0..70).map(gain).collect();
        gains
            .windows(3)
            .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs())
            .fold(0.0, f64::max)
    };
    for (renderer, f) in [(&*CPU, 3.0), (&*CPU, 7.0), (&*GPU, 7.0)] {
        let (bands, mip) =
            (sharpest_bend(renderer, Mode::Bands, f), sharpest_bend(&CPU, Mode::Mip, f));
        assert!(bands < 0.003 && mip > 0.006, "at {f} cpd bands bend by {bands} and mip by {mip}");
    }
}
