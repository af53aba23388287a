//! The values of one row, and messages that say where a bad one is.

use std::borrow::Cow;
use std::fmt;

use csv::ByteRecord;

use super::{Column, Header, Marks};
use crate::{Result, quoted};

/// Both count from 1.
#[derive(Clone, Copy)]
pub enum Place {
    Line(u64),
    /// In JSON, which may be all on one line.
    Entry(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Entry(number) => write!(formatter, "entry {number}"),
        }
    }
}

pub struct Row<'a> {
    pub header: &'a Header,
    pub cells: &'a ByteRecord,
    pub marks: &'a Marks,
    pub place: Place,
}

impl Row<'_> {
    /// Empty if the table lacks the column, or the row stops short of it.
    pub fn text(&self, column: impl Into<Option<Column>>) -> Cow<'_, str> {
        let cell = column.into().and_then(|column| self.cells.get(column.0));
        let cell = cell.unwrap_or_default().trim_ascii();
        // The first is several times as quick.
        str::from_utf8(cell).map_or_else(|_| String::from_utf8_lossy(cell), Cow::Borrowed)
    }

    pub fn says(&self, column: impl Into<Option<Column>>, word: &str) -> bool {
        self.text(column).eq_ignore_ascii_case(word)
    }

    /// Whether a flag is 0, false or the like.
    pub fn denies(&self, column: Option<Column>) -> bool {
        const DENIALS: [&str; 7] = ["0", "0.0", "0,0", "false", "no", "invalid", "not mapped"];
        column.is_some() && DENIALS.iter().any(|word| self.says(column, word))
    }

    pub fn reaches(&self, column: Column) -> bool {
        column.0 < self.cells.len()
    }

    pub(super) fn repeats_header(&self) -> bool {
        (0..self.header.len().min(3))
            .map(Column)
            .all(|column| self.says(column, self.header.label(column)))
    }

    /// `None` if it is missing.
    pub fn number(&self, column: impl Into<Option<Column>>) -> Result<Option<f64>> {
        let Some(column) = column.into() else { return Ok(None) };
        let text = self.text(column);
        match self.marks.number(&text, self.place, column.0) {
            Some(number) => Ok(number.is_finite().then_some(number)),
            None => Err(self.fault(column, &format!("is {}, not a number", quoted(&text)))),
        }
    }

    pub fn required(&self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.fault(column, "is missing"))
    }

    pub fn position(&self, columns: impl Into<Option<[Column; 2]>>) -> Result<Option<[f64; 2]>> {
        let Some([x, y]) = columns.into() else { return Ok(None) };
        Ok(self.number(x)?.zip(self.number(y)?).map(<[f64; 2]>::from))
    }

    pub fn fault(&self, column: Column, problem: &str) -> String {
        format!(
            "{}: {} {problem}; correct or remove that row",
            self.place,
            quoted(self.header.label(column))
        )
    }
}
