//! Numbers as spreadsheets save them.

use std::cell::{Cell, OnceCell};

use super::Place;
use crate::{Result, quoted};

const MISSING: [&str; 8] = ["", ".", "-", "na", "n/a", "#n/a", "null", "none"];

/// What a file has shown of its use of a point, or of a comma.
#[derive(Default)]
struct Mark {
    is_decimal: Cell<bool>,
    /// The first value, such as `1,234`, in which it could group thousands.
    doubt: OnceCell<(Place, String)>,
}

#[derive(Default)]
pub struct Marks {
    point: Mark,
    comma: Mark,
}

impl Mark {
    fn note(&self, mark: char, text: &str, place: Place) {
        if self.is_decimal.get() {
            return;
        }
        let Some((whole, rest)) = text.trim_start_matches('-').split_once(mark) else { return };
        if rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            self.doubt.get_or_init(|| (place, text.into()));
        } else {
            self.is_decimal.set(true);
        }
    }

    fn unsettled(&self) -> Option<&(Place, String)> {
        self.doubt.get().filter(|_| !self.is_decimal.get())
    }
}

impl Marks {
    /// NaN for a value that is missing, and `None` for one that is no number.
    pub fn number(&self, text: &str, place: Place) -> Option<f64> {
        if let Ok(number) = text.parse() {
            self.point.note('.', text, place);
            return Some(number);
        }
        if MISSING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Some(f64::NAN);
        }
        let text = text.replace('−', "-").replace(['\u{a0}', '\u{202f}', '\'', '’', '"'], "");
        let decimal = text.chars().rfind(|letter| ".,".contains(*letter));
        let decimal = decimal.filter(|&mark| text.matches(mark).count() == 1);
        let (whole, fraction) =
            decimal.and_then(|mark| text.split_once(mark)).unwrap_or((&text, "0"));
        let mut groups = whole.split(['.', ',', ' ']).skip(1).peekable();
        let is_grouped = groups.peek().is_some();
        if groups.any(|group| group.len() != 3) {
            return None;
        }
        if let Some(mark) = decimal {
            let seen = if mark == ',' { &self.comma } else { &self.point };
            seen.note(mark, &text, place);
            seen.is_decimal.update(|known| known || is_grouped);
        }
        format!("{}.{fraction}", whole.replace(['.', ',', ' '], "")).parse().ok()
    }

    /// Once every value has been seen: fails if a mark that was read as decimal may not be.
    pub fn check(&self, expects_commas: bool) -> Result<()> {
        let comma =
            self.comma.unsettled().filter(|_| !expects_commas || self.point.is_decimal.get());
        match comma.or(self.point.unsettled().filter(|_| self.comma.is_decimal.get())) {
            Some((place, text)) => Err(format!(
                "{place}: {} could be a decimal or thousands; save the file with decimal points and no thousands separators",
                quoted(text)
            )),
            None => Ok(()),
        }
    }
}
