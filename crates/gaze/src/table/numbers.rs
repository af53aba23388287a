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
    /// A bit for each column that has such a value.
    doubtful_columns: Cell<u128>,
}

#[derive(Default)]
pub struct Marks {
    point: Mark,
    comma: Mark,
    /// A bit for each column that has a whole number.
    whole_columns: Cell<u128>,
}

impl Mark {
    fn note(&self, mark: char, text: &str, place: Place, bit: u128) {
        if self.is_decimal.get() {
            return;
        }
        let Some((whole, rest)) = text.trim_start_matches('-').split_once(mark) else { return };
        if rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            self.doubt.get_or_init(|| (place, text.into()));
            self.doubtful_columns.update(|bits| bits | bit);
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
    pub fn number(&self, text: &str, place: Place, column: usize) -> Option<f64> {
        let bit = 1 << (column % 128);
        if let Ok(number) = text.parse::<f64>() {
            self.point.note('.', text, place, bit);
            if !self.point.is_decimal.get() && number.is_finite() && !text.contains('.') {
                self.whole_columns.update(|bits| bits | bit);
            }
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
            seen.note(mark, &text, place, bit);
            seen.is_decimal.update(|known| known || is_grouped);
        }
        format!("{}.{fraction}", whole.replace(['.', ',', ' '], "")).parse().ok()
    }

    /// Once every value has been seen: fails if a mark that was read as decimal may not be.
    pub fn check(&self, separator: u8) -> Result<()> {
        let comma =
            self.comma.unsettled().filter(|_| separator != b';' || self.point.is_decimal.get());
        // As `1.110` among whole numbers, from a spreadsheet that keeps its commas for decimals.
        let may_group =
            separator != b',' && self.point.doubtful_columns.get() & self.whole_columns.get() != 0;
        match comma.or(self.point.unsettled().filter(|_| may_group || self.comma.is_decimal.get()))
        {
            Some((place, text)) => Err(format!(
                "{place}: {} could be a decimal or thousands; save the file with decimal points and no thousands separators",
                quoted(text)
            )),
            None => Ok(()),
        }
    }
}
