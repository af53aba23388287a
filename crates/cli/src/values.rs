//! Option values, as people type them.

use askance_model::geometry::MAX_GAZE;

/// A finite number, with a decimal point or comma.
pub fn number(text: &str) -> Result<f64, String> {
    let finite = text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
    finite.ok_or_else(|| "expected a number, such as 45 or 0.5".into())
}

/// Device pixels per CSS pixel, such as `2` or `2x`.
pub fn scale(text: &str) -> Result<f64, String> {
    let scale = number(text.trim_end_matches(['x', 'X']))?;
    (0.1..=16.0)
        .contains(&scale)
        .then_some(scale)
        .ok_or_else(|| "expected a scale from 0.1 to 16".into())
}

pub fn seconds(text: &str) -> Result<std::time::Duration, String> {
    let seconds =
        number(text.trim_end_matches('s')).ok().filter(|seconds| (0.0..=600.0).contains(seconds));
    seconds
        .map(std::time::Duration::from_secs_f64)
        .ok_or_else(|| "expected seconds, from 0 to 600".into())
}

pub fn timeout(text: &str) -> Result<std::time::Duration, String> {
    let time = seconds(text).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "expected seconds, more than 0 and at most 600".into())
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = number(text).ok().filter(|rate| (1.0..=240.0).contains(rate));
    rate.ok_or_else(|| "expected frames a second, from 1 to 240".into())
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

#[derive(Clone, Copy, Debug)]
enum Coordinate {
    Pixels(f64),
    Percent(f64),
}

/// A point in pixels, or in percent of a picture whose size is not yet known.
#[derive(Clone, Copy, Debug)]
pub struct Gaze([Coordinate; 2]);

impl Gaze {
    pub fn parse(text: &str) -> Result<Self, String> {
        let coordinate = |text: &str| {
            let text = text.trim();
            let within = |text: &str| number(text).ok().filter(|value| value.abs() <= MAX_GAZE);
            match text.strip_suffix('%') {
                Some(percent) => within(percent).map(Coordinate::Percent),
                None => within(text.trim_end_matches("px")).map(Coordinate::Pixels),
            }
        };
        // With decimal commas, only a semicolon can part the two numbers.
        let parts: Vec<_> =
            text.split(if text.contains(';') { ';' } else { ',' }).map(coordinate).collect();
        match parts[..] {
            [Some(x), Some(y)] => Ok(Self([x, y])),
            _ => Err(format!(
                "expected X,Y in pixels (at most {MAX_GAZE} either way) or percent, such as 620,300 or 50%,25%"
            )),
        }
    }

    pub fn on(self, width: u32, height: u32) -> [f64; 2] {
        let resolve = |coordinate, side: u32| match coordinate {
            Coordinate::Pixels(pixels) => pixels,
            Coordinate::Percent(percent) => percent / 100.0 * f64::from(side),
        };
        [resolve(self.0[0], width), resolve(self.0[1], height)]
    }
}
