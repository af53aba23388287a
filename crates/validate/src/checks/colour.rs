//! The loss of colour.

use askance::{Error, Mode, Renderer};
use askance_draw::{Axis, Chart, PALETTE, Series, Style};
use askance_model::colour::{from_opponent, to_opponent};
use askance_model::csf::Channel;

use super::gratings::loss_db;
use super::{Effort, NO_LIMIT, each, settings};
use crate::grating::Grating;
use crate::light::Light;
use crate::report::{Check, Figure, Report};

const ECCENTRICITIES: [f64; 3] = [10.0, 15.0, 20.0];

/// Each channel with the most contrast that sRGB has room for, and what people lose of large discs
/// from 10° to 20° in dB (the data set hansen2009 of the castleCSF repository).
const CHANNELS: [(Channel, &str, f64, f64); 2] =
    [(Channel::RedGreen, "red-green", 0.15, 8.0), (Channel::YellowViolet, "blue-yellow", 0.9, 2.0)];

pub fn run(renderer: &Renderer, _: Effort, report: &mut Report) -> Result<(), Error> {
    let glance = settings(Mode::Glance, 45.0);
    let (mut series, mut losses, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    for ((channel, name, contrast, human), colour) in
        CHANNELS.into_iter().zip([PALETTE[1], PALETTE[0]])
    {
        let grating = |r| Grating { channel, frequency_cpd: 0.75, contrast, eccentricity_deg: r };
        let measured = each(&ECCENTRICITIES, |&r| loss_db(renderer, &glance, grating(r)))?;
        let points = ECCENTRICITIES
            .iter()
            .zip(&measured)
            .map(|(&r, loss)| [r, loss - measured[0]])
            .collect();
        series.push(Series {
            label: format!("glance, {name}"),
            colour,
            style: Style::Line,
            points,
        });
        series.push(Series {
            label: format!("people, {name}"),
            colour,
            style: Style::Dots,
            points: vec![[20.0, human]],
        });
        losses.push(measured[2] - measured[0]);

        // The share of its colour that a disc 1° wide keeps at 20°.
        let kept = |contrast: f64| {
            let tint =
                from_opponent()[channel as usize].map(|part| 0.3 + 0.3 * part * contrast as f32);
            let disc = Light::from_fn(300, 300, |x, y| {
                if (x as f64 - 150.0).hypot(y as f64 - 150.0) < 22.5 { tint } else { [0.3; 3] }
            });
            let colour =
                |light: &Light| f64::from(to_opponent(light.at(150, 150))[channel as usize]);
            Ok::<_, Error>(
                100.0 * colour(&disc.seen(renderer, &glance, [150.0 - 20.0 * 45.0, 150.0])?)
                    / colour(&disc),
            )
        };
        gaps.push(kept(contrast)? - kept(contrast / 10.0)?);
    }
    let check = Check::new(
        "Red-green's loss less blue-yellow's",
        Mode::Glance,
        vec![losses[0] - losses[1]],
        " dB",
        1.0..=NO_LIMIT,
    );
    report.checks.push(check.under("10° to 20°, gratings of 0.75 cpd").tuned(false));
    let check = Check::new(
        "Colour kept by a strong disc, less by a pale one",
        Mode::Glance,
        gaps,
        " points",
        10.0..=NO_LIMIT,
    );
    report.checks.push(check.under("1° discs at 20°, both channels").tuned(false));
    let x = Axis::linear("eccentricity (°)", &[10.0, 15.0, 20.0]);
    let y = Axis::linear("loss of sensitivity since 10° (dB)", &[0.0, 3.0, 6.0, 9.0, 12.0, 15.0]);
    let caption =
        "Colour. askance: gratings of 0.75 cycles per degree. People: large discs (hansen2009).";
    report.figures.push(Figure { name: "colour", caption, chart: Chart { x, y, series } });
    Ok(())
}
