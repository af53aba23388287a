//! Times, whether they are numbers or dates.

use chrono::{DateTime, FixedOffset, NaiveDateTime, NaiveTime};

use super::{Column, Row};
use crate::{Result, quoted};

const DAY_MS: f64 = 86_400_000.0;
/// Whole numbers with more digits than this do not fit a float.
const MOST_DIGITS: usize = 15;

#[derive(Default)]
pub struct Clock {
    /// Taken from each time before it is rounded: nanoseconds since 1970 have too many digits.
    pub origin: Option<i64>,
    /// Whether the times are dates or times of day, which are read as milliseconds.
    pub has_dates: bool,
    /// The last time of day, with the days that have passed.
    latest_ms: f64,
}

impl Clock {
    /// In the file's own unit.
    pub fn read(&mut self, row: &Row, column: Column) -> Result<f64> {
        let text = row.text(column);
        if text.contains(':') {
            self.has_dates = true;
            let fault = || {
                row.fault(
                    column,
                    &format!("is {}, not a time such as 2030-12-31T23:59:59.999", quoted(&text)),
                )
            };
            return self.date(&text.replace(',', ".")).ok_or_else(fault);
        }
        let whole = (text.len() > MOST_DIGITS || self.origin.is_some())
            .then(|| text.parse().ok())
            .flatten();
        match whole {
            Some(whole) => Ok(self.since_origin(whole)),
            None => Ok(row.required(column)? - self.origin.unwrap_or(0) as f64),
        }
    }

    fn since_origin(&mut self, time: i64) -> f64 {
        time.saturating_sub(*self.origin.get_or_insert(time)) as f64
    }

    fn date(&mut self, text: &str) -> Option<f64> {
        let zoned = || text.parse().ok().map(|time: DateTime<FixedOffset>| time.naive_utc());
        if let Some(time) = text.replacen(' ', "T", 1).parse::<NaiveDateTime>().ok().or_else(zoned)
        {
            return Some(self.since_origin(time.and_utc().timestamp_micros()) / 1e3);
        }
        // Any other date could be read two ways, and only the time of day matters.
        let time: NaiveTime = text.rsplit(' ').next()?.parse().ok()?;
        let time_ms = (time - NaiveTime::MIN).as_seconds_f64() * 1e3;
        self.latest_ms = time_ms + ((self.latest_ms - time_ms) / DAY_MS).round() * DAY_MS;
        Some(self.latest_ms)
    }
}
