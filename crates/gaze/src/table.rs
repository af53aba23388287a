//! The one table reader: finds the header and the separator, and hands over rows.

mod header;
mod numbers;
mod row;

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder, Terminator};

pub use self::header::{Column, Header};
pub use self::numbers::Marks;
pub use self::row::{Clock, Place, Row};
use crate::{Result, unreadable};

/// A space comes last, since names may hold spaces.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// Lines of titles and settings above the header.
const LONGEST_PREAMBLE: usize = 200;

/// A line taken as a header, with one of the separators.
pub struct Table<'a> {
    pub header: Header,
    /// The text above the header.
    pub preamble: &'a [u8],
    /// What has been read of the text below it.
    below: &'a [u8],
    line: u64,
    separator: u8,
    newline: u8,
}

impl<'a> Table<'a> {
    /// Each way to read the start of a file, with the earliest header first.
    pub fn candidates(head: &'a [u8]) -> impl Iterator<Item = Self> {
        let newline = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut end = 0;
        let lines = head.split_inclusive(move |&byte| byte == newline).take(LONGEST_PREAMBLE);
        (1..).zip(lines).flat_map(move |(line, text)| {
            let preamble = &head[..end];
            end += text.len();
            let below = &head[end..];
            SEPARATORS.into_iter().filter(|separator| text.contains(separator)).filter_map(
                move |separator| {
                    let mut cells = reader(text.trim_ascii_end(), separator, newline)
                        .into_byte_records()
                        .next()?
                        .ok()?;
                    close_up(&mut cells, separator);
                    let header = Header::new(cells.iter().map(String::from_utf8_lossy));
                    Some(Self { header, preamble, below, line, separator, newline })
                },
            )
        })
    }

    pub fn is_spaced(&self) -> bool {
        self.separator == b' '
    }

    /// The numbers in a column, as far as the file has been read.
    pub fn first_numbers(&self, column: Column) -> Vec<f64> {
        let mut numbers = Vec::new();
        // The last row may be cut. Other faults are met again when the whole is read.
        let _ = self.rows(&mut std::io::empty(), |row| {
            numbers.extend(row.number(column)?);
            Ok(())
        });
        numbers
    }

    /// Leaves out empty rows, remarks and repeats of the header. `rest` follows the file's head.
    pub fn rows(
        &self,
        rest: &mut dyn Read,
        mut each: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let ending = [self.newline];
        let mut reader =
            reader(self.below.chain(rest).chain(&ending[..]), self.separator, self.newline);
        let (mut cells, marks, mut line) = (ByteRecord::new(), Marks::default(), self.line);
        let mut is_unclosed = false;
        while reader.read_byte_record(&mut cells).map_err(|error| unreadable(error.into()))? {
            let inner_newlines =
                cells.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            is_unclosed = cells.as_slice().last() == Some(&self.newline);
            let last_line = self.line + reader.position().line() - 1;
            line = (line + 1).max(last_line.saturating_sub(inner_newlines));
            close_up(&mut cells, self.separator);
            let row = Row {
                header: &self.header,
                cells: &cells,
                marks: &marks,
                place: Place::Line(line),
            };
            let is_empty = |cell: &[u8]| cell.trim_ascii().is_empty();
            if cells.iter().all(is_empty) || is_remark(&cells[0]) || row.repeats_header() {
                continue;
            }
            if !cells.iter().skip(self.header.len()).all(is_empty) {
                let (found, named) = (cells.len(), self.header.len());
                return Err(format!(
                    "line {line}: has {found} values under {named} names; correct it, or with decimal commas separate by semicolons"
                ));
            }
            each(&row)?;
        }
        if is_unclosed {
            return Err(format!(
                "line {line}: a quotation mark is never closed; close or remove it"
            ));
        }
        marks.check(self.separator == b';')
    }
}

fn reader<R: Read>(text: R, separator: u8, newline: u8) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder.terminator(Terminator::Any(newline)).from_reader(text)
}

/// Runs of spaces line columns up, and hold no empty cells.
fn close_up(cells: &mut ByteRecord, separator: u8) {
    if separator == b' ' {
        *cells = cells.iter().filter(|&cell| !matches!(cell, b"" | b"#")).collect();
    }
}

/// By a row's first cell: a comment, or a spreadsheet's sums.
fn is_remark(first: &[u8]) -> bool {
    first.starts_with(b"# ") || first.eq_ignore_ascii_case(b"total")
}
