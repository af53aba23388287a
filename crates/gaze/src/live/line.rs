//! One line of a stream. Unlike a table's row, it has no neighbours to show what a comma means.

use serde_json::{Map, Value};

/// In bytes.
pub const LONGEST_LINE: usize = 16 * 1024;

/// What programs print for no value, besides NaN.
const MISSING: [&str; 6] = ["", ".", "null", "none", "na", "n/a"];

pub enum Line {
    Empty,
    /// The names of an x and a y, in that order.
    Header,
    Sample {
        position: Option<[f64; 2]>,
        age_ms: f64,
    },
}

/// `None` for a bad line.
pub fn parse(line: &[u8]) -> Option<Line> {
    let line = str::from_utf8(line).ok().filter(|line| line.len() <= LONGEST_LINE)?;
    let line = line.trim_start_matches('\u{feff}').trim_matches(' ');
    if line.is_empty() {
        return Some(Line::Empty);
    }
    if line.trim_start().starts_with('{') {
        return object(line);
    }
    // As a list or a tuple is printed.
    let within = |[open, close]: [char; 2]| line.strip_prefix(open)?.strip_suffix(close);
    let line = within(['[', ']']).or(within(['(', ')'])).unwrap_or(line);
    pair(line).map(|position| sample(position, 0.0)).or(is_header(line).then_some(Line::Header))
}

fn sample(position: [f64; 2], age_ms: f64) -> Line {
    Line::Sample { position: position.iter().all(|it| it.is_finite()).then_some(position), age_ms }
}

/// NaN if it is missing.
fn value(text: &str) -> Option<f64> {
    let text = text.trim().trim_matches('"');
    let is_missing = MISSING.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_missing { Some(f64::NAN) } else { text.parse().ok() }
}

fn pair(line: &str) -> Option<[f64; 2]> {
    let plain = |(x, y)| Some([value(x)?, value(y)?]);
    (line.split_once(',').and_then(plain))
        .or_else(|| line.split_once([';', '\t']).and_then(with_decimal_commas))
        .or_else(|| line.trim().split_once([' ', '\t']).and_then(plain))
        .or_else(|| value(line).filter(|alone| alone.is_nan()).map(|lost| [lost; 2]))
}

fn with_decimal_commas((x, y): (&str, &str)) -> Option<[f64; 2]> {
    let cells = [x.trim(), y.trim()];
    // `1,234` may be over a thousand, unless the other value shows that commas are decimal.
    let may_be_thousands = |cell: &str| {
        matches!(cell.trim_start_matches('-').as_bytes(), [b'1'..=b'9', b',', _, _, _])
    };
    let is_decimal = |cell: &str| cell.contains(',') && !may_be_thousands(cell);
    // `512,300;` may be a whole sample.
    let is_ambiguous = cells.iter().any(|cell| cell.contains(','))
        && (cells.contains(&"") || !cells.into_iter().any(is_decimal));
    let [x, y] = cells.map(|cell| value(&cell.replace(',', ".")).filter(|_| cell != ","));
    Some([x?, y?]).filter(|_| !is_ambiguous)
}

fn is_header(line: &str) -> bool {
    let line = line.to_lowercase();
    let names = line.split_once([',', ';', '\t']).or(line.split_once(' '));
    let is_axis = |name: &str, axis: char| {
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        !name.contains([',', ';', '\t'])
            && words.any(|word| word != "px" && (word.starts_with(axis) || word.ends_with(axis)))
    };
    names.is_some_and(|(x, y)| is_axis(x, 'x') && is_axis(y, 'y'))
}

fn object(line: &str) -> Option<Line> {
    // Python writes these words, which JSON lacks.
    let mended = || {
        let words = ["-Infinity", "Infinity", "NaN"];
        words.iter().fold(line.to_owned(), |line, word| line.replace(word, "null"))
    };
    let fields: Map<String, Value> =
        serde_json::from_str(line).or_else(|_| serde_json::from_str(&mended())).ok()?;
    let field = |name: &str| {
        fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, field)| field)
    };
    let number = |field: &Value| match field {
        Value::Null => Some(f64::NAN),
        Value::String(text) => value(text),
        _ => field.as_f64(),
    };
    // Two clocks that disagree a little can make an age negative. No age, or NaN, is 0 too.
    let age_ms = field("age_ms").map_or(Some(0.0), number)?.max(0.0);
    let position = [number(field("x")?)?, number(field("y")?)?];
    age_ms.is_finite().then(|| sample(position, age_ms))
}
