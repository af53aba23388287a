//! The frequency response of `mip` and `bands`, measured with gratings.

use anyhow::Result;
use askance::{Mode, Renderer, Settings, Viewing};
use askance_draw::{Axis, Chart, PALETTE, Panel, Series, Style, sheet};
use askance_validate::grating::Grating;
use image::DynamicImage;

const ECCENTRICITIES_DEG: [f64; 5] = [2.0, 5.0, 10.0, 20.0, 40.0];
const FREQUENCIES_CPD: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const STEPS_PER_OCTAVE: i32 = 6;

pub fn draw(renderer: &Renderer, mut settings: Settings) -> Result<DynamicImage> {
    let ppd = settings.viewing.ppd();
    settings.viewing = Viewing::Ppd(ppd);
    let frequencies = (0..=(FREQUENCIES_CPD.len() as i32 - 1) * STEPS_PER_OCTAVE)
        .map(|step| FREQUENCIES_CPD[0] * (f64::from(step) / f64::from(STEPS_PER_OCTAVE)).exp2())
        .filter(|&frequency| frequency < ppd / 2.0);
    let mut panels = Vec::new();
    for mode in [Mode::Mip, Mode::Bands] {
        settings.mode = mode;
        let mut series = Vec::new();
        for (r, colour) in ECCENTRICITIES_DEG.into_iter().zip(PALETTE) {
            let point =
                |f: f64| Ok([f, Grating::achromatic(f, r).response(renderer, &settings)?.total]);
            let points = frequencies.clone().map(point).collect::<Result<_>>()?;
            series.push(Series { label: format!("{r}°"), colour, style: Style::Line, points });
        }
        let x = Axis::logarithmic("cycles per degree", &FREQUENCIES_CPD);
        let y = Axis::logarithmic(
            "contrast out over contrast in, aliases included",
            &[0.001, 0.01, 0.1, 1.0],
        );
        panels.push(Panel { label: mode.to_string(), image: Chart { x, y, series }.draw() });
    }
    Ok(sheet(
        &format!("Frequency response, measured on the output at {ppd:.0} pixels per degree"),
        &panels,
        2,
    ))
}
