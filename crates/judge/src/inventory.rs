//! A screenshot's text as the audit takes it: where it is, its colours and its size, each within bounds.

mod heights;
mod ink;
mod passages;
mod phrase;

use askance_cpu::{Cpu, Letter};
use askance_engine::{Error, Picture, Sample, Settings, Viewing, check_room, fields_plan};
use askance_model::REFERENCE_PPD;
use askance_model::frame::Frame;
use askance_model::units::{PixelsPerDegree, Rect};
use askance_scene::Bounds;
use askance_scene::inventory::{Aspect, Identity, Inventory, Unmeasured};
use rayon::prelude::*;

use self::phrase::Phrase;
use crate::{coloured, lines};

/// The most that finding the letters takes, beside the picture itself.
const BYTES_PER_PIXEL: usize = 12;

/// What no picture tells.
const UNTOLD: [(&[Aspect], &str); 2] = [
    (
        &[Aspect::TextColour, Aspect::TextSize],
        "a picture may hold text that was not found, such as a lone letter or what is very faint or tiny",
    ),
    (
        &[Aspect::Controls, Aspect::Cues, Aspect::Focus],
        "a picture does not say which things are links, controls or fields, so audit the page for those",
    ),
];

/// Finds and measures the text of a screenshot that has `scale` pixels to each CSS pixel. Anything transparent is taken to lie on white.
///
/// Fails if the picture is all of one colour, since nothing could then be judged.
pub fn inventory_of<S: Sample>(picture: &Picture<S>, scale: f64) -> Result<Inventory, Error> {
    // Letters have the same pixels from any distance.
    let (ppd, mut settings) = (PixelsPerDegree(REFERENCE_PPD * scale), Settings::default());
    settings.viewing = Viewing::Ppd(ppd.0);
    settings.validate()?;
    let (size, depth, pixels) = askance_engine::opaque(picture, settings.background)?;
    check_room(size.area().saturating_mul(BYTES_PER_PIXEL))?;
    let frame = Frame { size, depth, bytes: bytemuck::cast_slice(&pixels) };
    if frame.bytes.chunks(depth.bytes_per_pixel()).all(|pixel| pixel == frame.bytes_at(0, 0)) {
        return Err(Error::Picture(
            "is blank, all of one colour; take the screenshot again once the page has loaded, or give a transparent picture its background"
                .into(),
        ));
    }
    let (cpu, plan) = (Cpu::detect(), fields_plan(&settings).marks);
    let mut lines = lines::find(cpu, plan, ppd, frame, Letter::all(cpu, plan, frame));
    lines.extend(coloured::lines(cpu, plan, ppd, frame, &lines));
    let phrases: Vec<_> = lines
        .par_iter()
        .flat_map_iter(|line| Phrase::all(frame, line, plan.level, scale))
        .collect();

    let whole = identity(Rect::of(size));
    let untold = |(aspects, why): (&[Aspect], &str)| Unmeasured {
        identity: whole.clone(),
        aspects: aspects.into(),
        why: why.into(),
    };
    Ok(Inventory {
        scale,
        screens: vec![whole.bounds],
        passages: passages::of(&phrases, size, scale),
        unmeasured: UNTOLD.map(untold).into(),
        ..Inventory::default()
    })
}

/// A part of a picture is named by its box.
fn identity(rect: Rect) -> Identity {
    let bounds = Bounds::from(rect);
    let [left, top, width, height] = bounds.rounded();
    Identity { selector: format!("{left},{top},{width}x{height}"), bounds, ..Identity::default() }
}
