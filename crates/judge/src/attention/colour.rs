//! Patches that differ from their surround, from the rest of the picture, or look like faces.

use std::f32::consts::TAU;

use askance_model::attention::*;
use askance_model::smoothstep;
use askance_model::units::Size;

use super::edges::Edges;
use super::samples::Samples;
use crate::plane::Plane;

/// A patch less its surround. `sigma` is the patch's, in cells.
fn against_surround(cells: &Plane, sigma: f32) -> Plane {
    cells.blurred(sigma).zip(&cells.blurred(SURROUND_RATIO * sigma), |patch, round| patch - round)
}

/// How far each patch is from its surround in `[colour, luma]`.
pub fn contrasts(cells: &[Plane; 3]) -> [Plane; 2] {
    let [luma, blue, red] = cells.each_ref().map(|plane| against_surround(plane, PATCH));
    [blue.zip(&red, f32::hypot), luma.map(f32::abs)]
}

/// From 0 to 1, how far a patch is the only one of its colour, or of its lightness and size.
pub fn oddness([luma, blue, red]: &[Plane; 3]) -> Plane {
    let [blue, red] = [blue, red].map(|plane| against_surround(plane, ODD_PATCHES[0]));
    let luma = against_surround(luma, ODD_PATCHES[1]);
    alone(&unusual_colour(&blue, &red)).zip(&alone(&luma.map(f32::abs)), f32::max)
}

/// The length of each colour contrast, shortened along the hues that the picture uses most.
fn unusual_colour(blue: &Plane, red: &Plane) -> Plane {
    let moment = |a: &Plane, b| a.zip(b, |a, b| a * b).mean();
    let moments = [moment(blue, blue), moment(red, red), moment(blue, red)];
    let spread = (moments[0] + moments[1]).max(f32::MIN_POSITIVE);
    let [bb, rr, br] = moments.map(|moment| moment / spread);
    let (bb, rr) = (bb + HUE_TOLERANCE, rr + HUE_TOLERANCE);
    let determinant = bb * rr - br * br;
    blue.zip(red, |b, r| ((rr * b * b - 2.0 * br * b * r + bb * r * r) / determinant).sqrt())
}

/// Near 1 on a patch that has most of the picture's `contrast`, and 0 where many share it.
fn alone(contrast: &Plane) -> Plane {
    let (energy, window) = (contrast.map(|value| value.powi(4)), TAU * ODD_WINDOW * ODD_WINDOW);
    let total = energy.sum() + window * FAINTEST_ODD.powi(4);
    // The blur's mirrors count a patch at the border up to four times, which this undoes.
    let Size { width, height } = contrast.size;
    let images = |at: usize, cells: usize| {
        let gap = 2.0 * (at.min(cells - 1 - at) as f32 + 0.5) / ODD_WINDOW;
        1.0 + (-0.5 * gap * gap).exp()
    };
    let counted = Plane::from_fn(contrast.size, |x, y| images(x, width) * images(y, height));
    let nearby = energy.blurred(ODD_WINDOW).zip(&counted, |sum, times| sum / times);
    let most = contrast.max().max(FAINTEST_ODD);
    let rise = |[from, to]: [f32; 2], x: f32| smoothstep(from.into(), to.into(), x.into()) as f32;
    nearby.zip(contrast, |nearby, own| {
        rise(ODD_SHARE, nearby * window / total) * rise(ODD_EXTENT, own / most)
    })
}

/// Blobs of skin colour that have detail in them. `edges` are those of `samples`.
pub fn faces(samples: &Samples, edges: &Edges) -> Plane {
    let [_, blue, red] = &samples.channels;
    let skin = blue.zip(red, |blue, red| {
        let strength = (red - SKIN_RED[0]) / SKIN_RED[1];
        let hue = (blue - SKIN_HUE * red) / SKIN_HUE_SPREAD;
        (-0.5 * (strength * strength + hue * hue)).exp()
    });
    let detailed = skin.zip(&edges.luma, |skin, slope| skin * (slope / SKIN_SLOPE).min(1.0));
    let cells = detailed.pooled(samples.per_cell);
    let [face, surround] = FACE.map(|sigma| cells.blurred(sigma));
    face.zip(&surround, |face, surround| ((face - surround).max(0.0) + FAINTEST_FACE).sqrt())
}
