//! Tells the formats apart.

mod eyelink;
mod gazepoint;
mod json;
mod plain;
mod pupil;
mod tobii;

use std::io::Read;

use crate::table::{Header, Table};
use crate::{Options, Recording, Result};

/// Gives `None`, having read nothing, for a table that is not its own.
type Reader = fn(&Table, &mut dyn Read, Options) -> Option<Result<Recording>>;

/// The plain table is last, since others' columns can pass for its own.
const TABLES: [Reader; 5] =
    [tobii::read, gazepoint::read, pupil::read_core, pupil::read_neon, plain::read];

/// `rest` follows `head`.
pub fn read(head: &[u8], rest: &mut dyn Read, options: Options) -> Result<Recording> {
    if head.trim_ascii().is_empty() {
        return Err("is empty, so it has no usable sample; export it again".into());
    }
    if head.iter().take(1000).any(|&byte| byte == 0) {
        return Err(
            "is not text; export a workbook as CSV, and convert an EDF file with edf2asc".into()
        );
    }
    if json::is_json(head) {
        return json::read(head.chain(rest), options);
    }
    if eyelink::is_asc(head) {
        return eyelink::read(head.chain(rest), options);
    }
    let mut widest = Header::new(std::iter::empty::<&str>());
    for table in Table::candidates(head) {
        if let Some(outcome) = TABLES.iter().find_map(|read| read(&table, rest, options)) {
            return outcome;
        }
        if table.header.len() > widest.len() && !table.is_spaced() {
            widest = table.header;
        }
    }
    Err(unknown(&widest))
}

fn unknown(header: &Header) -> String {
    let found = if header.len() == 0 { "none".into() } else { header.list() };
    format!(
        "is no gaze table that askance knows. Columns found: {found}. Columns needed: x, y, and time or duration; name them so in a header, or export from EyeLink, Tobii, Gazepoint or Pupil with the usual columns"
    )
}
