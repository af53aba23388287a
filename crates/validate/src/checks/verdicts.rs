//! `readable` for text that is looked at, and `visible` beside the thresholds for gratings. `letters` and
//! `words` hold `readable` to the readers.

use askance::{Error, Layout, Mode, Picture, Region, Renderer};

use super::gratings::{PPD, foveal_threshold, loss_db, points};
use super::{Effort, NO_LIMIT, each, settings, verdict};
use crate::grating::Grating;
use crate::letters::{Ink, Typeface};
use crate::report::{Check, Report};
use crate::style::{BLUE_BUTTON, DARK_ON_LIGHT, LIGHT_ON_DARK, Palette};

const HEADLINE: &[&str] = &["Fresh bread daily"];
const PARAGRAPH: &[&str] = &[
    "Orders that are placed before noon leave",
    "the mill on the same day, and will be with",
    "you by the weekend. Little gift boxes are",
    "filled with a choice of flour, oil and salt.",
];

/// With the eye on its middle, which in a paragraph is between two lines.
fn fixated(
    lines: &[&str],
    typeface: &Typeface,
    font_px: f32,
    palette: Palette,
    scale: f32,
) -> Result<f64, Error> {
    let (size, pitch) = (typeface.size_at(font_px * scale), 1.5 * font_px * scale);
    let widest = lines.iter().map(|line| typeface.width(line, size)).fold(0.0, f32::max);
    let mut ink =
        Ink::new((widest + 2.0 * pitch) as usize, (pitch * (lines.len() + 1) as f32) as usize);
    let (width, height) = (ink.width, ink.height);
    for (number, line) in (1_u8..).zip(lines) {
        typeface.write(&mut ink, line, size, [width as f32 / 2.0, pitch * f32::from(number)]);
    }
    let rgb = palette.paint_within(&ink, |_| 1.0);
    let (picture, whole) =
        (Picture::new(&rgb, width, height, Layout::Rgb)?, Region::new(0, 0, width, height));
    let gaze = [width, height].map(|side| side as f64 / 2.0);
    Ok(verdict(&picture, 45.0 * f64::from(scale), whole, gaze)?.readable.unwrap_or(0.0))
}

/// How many dB over the fovea's threshold a grating is when `visible` crosses 0.5.
fn crossing_db(grating: Grating) -> Result<f64, Error> {
    let foveal = foveal_threshold(&settings(Mode::Glance, PPD), grating);
    let mut contrast = foveal;
    for _ in 0..3 {
        let (stimulus, gaze) = Grating { contrast, ..grating }.stimulus(PPD);
        let (width, height, samples) = (stimulus.width, stimulus.height, stimulus.samples());
        // Whole bars, so that the box holds both a light one and a dark one.
        let rows = (PPD / grating.frequency_cpd.min(1.0)) as usize;
        let target = Region::new(width / 2 - 8, (height - rows) / 2, 16, rows);
        let visible =
            verdict(&Picture::new(&samples, width, height, Layout::Rgb)?, PPD, target, gaze)?
                .visible;
        // Its odds go nearly as the square of the contrast.
        contrast = (contrast * ((1.0 - visible) / visible).sqrt()).min(1.0);
    }
    Ok(20.0 * (contrast / foveal).log10())
}

pub fn run(renderer: &Renderer, effort: Effort, report: &mut Report) -> Result<(), Error> {
    let typefaces = [Typeface::plain_four(), Typeface::other_four()].concat();
    let headlines = [20.0, 28.0, 40.0, 64.0, 110.0, 180.0].map(|font_px| (HEADLINE, font_px));
    let paragraphs = [12.0, 14.0, 16.0, 20.0].map(|font_px| (PARAGRAPH, font_px));
    let texts = headlines.into_iter().chain(paragraphs);
    let cases = texts.flat_map(|text| typefaces.iter().map(move |typeface| (text, typeface)));
    let cases: Vec<_> = cases.enumerate().step_by(effort.pick(5, 1)).collect();
    let scores = each(&cases, |&(index, ((lines, font_px), typeface))| {
        let scale = if index % 4 == 1 && font_px < 100.0 { 2.0 } else { 1.0 };
        fixated(
            lines,
            typeface,
            font_px,
            [DARK_ON_LIGHT, LIGHT_ON_DARK, BLUE_BUTTON][index % 3],
            scale,
        )
    })?;
    let check = Check::new(
        "A fixated headline or paragraph is `readable`",
        Mode::Glance,
        scores,
        "",
        0.5..=NO_LIMIT,
    );
    report.checks.push(
        check
            .under(format!("{} texts of 12 to 180 px, in eight typefaces", cases.len()))
            .tuned(false),
    );

    let points: Vec<_> = points().into_iter().step_by(effort.pick(4, 1)).collect();
    let errors = each(&points, |&(f, r, human)| {
        let grating = Grating { contrast: 1.0, ..Grating::achromatic(f, r) };
        let crossing = crossing_db(grating)?;
        Ok([
            crossing - loss_db(renderer, &settings(Mode::Contrast, PPD), grating)?,
            crossing - human,
        ])
    })?;
    let name = "Where `visible` crosses 0.5, less the output's grating threshold";
    let check = Check::new(
        name,
        Mode::Glance,
        errors.iter().map(|error| error[0]).collect(),
        " dB",
        -3.0..=3.0,
    );
    report.checks.push(check.under(format!("{} gratings", points.len())));
    let mean = errors.iter().map(|error| error[1]).sum::<f64>() / errors.len() as f64;
    let check = Check::new(
        "The same less people's, on average",
        Mode::Glance,
        vec![mean],
        " dB",
        -3.0..=3.0,
    );
    report.checks.push(check.under(format!("{} human points", points.len())));
    Ok(())
}
