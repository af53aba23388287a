//! Option values, as people type them.

use askance::jobs::{Geometry, Place, Replay};
use askance_model::geometry::MAX_GAZE;

/// A finite number, with a decimal point or comma.
pub fn number(text: &str) -> Result<f64, String> {
    let finite = text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
    finite.ok_or_else(|| "expected a number, such as 45 or 0.5".into())
}

fn within(text: &str, what: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let value = number(text).ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected {what} from {} to {}", range.start(), range.end()))
}

/// Device pixels per CSS pixel, such as `2` or `2x`.
pub fn scale(text: &str) -> Result<f64, String> {
    within(text.trim_end_matches(['x', 'X']), "a scale", Geometry::SCALES)
}

pub fn seconds(text: &str) -> Result<std::time::Duration, String> {
    within(text.trim_end_matches('s'), "seconds,", 0.0..=600.0)
        .map(std::time::Duration::from_secs_f64)
}

pub fn timeout(text: &str) -> Result<std::time::Duration, String> {
    let time = seconds(text).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "expected seconds, more than 0 and at most 600".into())
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    within(text, "frames a second,", Replay::FRAME_RATES)
}

/// A length with its unit, in centimetres.
pub fn length_cm(text: &str) -> Result<f64, String> {
    const UNITS: [(&str, f64); 7] = [
        ("mm", 0.1),
        ("cm", 1.0),
        ("m", 100.0),
        ("in", 2.54),
        ("inch", 2.54),
        ("inches", 2.54),
        ("\"", 2.54),
    ];
    let text = text.trim().to_lowercase();
    let in_unit = |(unit, cm): (&str, f64)| Some(number(text.strip_suffix(unit)?).ok()? * cm);
    UNITS
        .into_iter()
        .find_map(in_unit)
        .ok_or_else(|| "expected a length with its unit, such as 27in or 60cm".into())
}

pub fn resolution(text: &str) -> Result<[u32; 2], String> {
    let sides = text.split_once(['x', 'X', '×']);
    let parsed = sides.and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    parsed.ok_or_else(|| "expected a width and a height in pixels, such as 2560x1440".into())
}

pub fn colour(text: &str) -> Result<[u8; 3], String> {
    let text = text.trim().to_lowercase();
    let digits = match text.trim_start_matches('#') {
        "white" => "ffffff".into(),
        "black" => "000000".into(),
        short if short.len() == 3 => short.chars().flat_map(|digit| [digit; 2]).collect(),
        long => long.to_owned(),
    };
    match u32::from_str_radix(&digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => {
            Ok([red, green, blue])
        }
        _ => Err("expected white, black or a hex colour such as 1a2b3c".into()),
    }
}

/// The text itself, if the library will be able to parse it.
pub fn checked<T: std::str::FromStr>(text: &str) -> Result<String, T::Err> {
    text.parse::<T>().map(|_| text.into())
}

/// A point in pixels or in percent.
pub fn gaze(text: &str) -> Result<[Place; 2], String> {
    let place = |text: &str| {
        let text = text.trim();
        let within = |text: &str| number(text).ok().filter(|value| value.abs() <= MAX_GAZE);
        match text.strip_suffix('%') {
            Some(percent) => within(percent).map(|percent| Place::Fraction(percent / 100.0)),
            None => within(text.trim_end_matches("px")).map(Place::Pixels),
        }
    };
    // With decimal commas, only a semicolon can part the two numbers.
    let parts: Vec<_> = text.split(if text.contains(';') { ';' } else { ',' }).map(place).collect();
    match parts[..] {
        [Some(x), Some(y)] => Ok([x, y]),
        _ => Err(format!(
            "expected X,Y in pixels (at most {MAX_GAZE} either way) or percent, such as 620,300 or 50%,25%"
        )),
    }
}
