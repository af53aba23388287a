//! Any table with x, y, and a time or a duration. A duration or an end makes the rows fixations.

use std::io::Read;

use crate::collect::{Collector, Names};
use crate::table::{Clock, Column, Header, Row, Table};
use crate::{Fixation, Options, Recording, Result, Trial};

const POSITION: &[&str] = &[
    "#",
    "gaze#",
    "#gaze",
    "gazepoint#",
    "gazeposition#",
    "fixation#",
    "fix#",
    "pos#",
    "#pos",
    "position#",
    "#position",
    "#coordinate",
    "screen#",
    "mouse#",
    "norm#",
];
const TIME: &[&str] =
    &["time", "t", "timestamp", "ts", "start", "starttime", "onset", "elapsed", "ms", "seconds"];
const DURATION: &[&str] = &["duration", "dur", "fixationduration", "fixduration", "fixdur"];
const END: &[&str] = &["end", "endtime"];
const PARTICIPANT: &[&str] = &[
    "participant",
    "participantid",
    "participantname",
    "subject",
    "subjectid",
    "observer",
    "user",
];
const STIMULUS: &[&str] = &["stimulus", "stimulusname", "image", "imagename", "picture", "media"];
const TRIAL: &[&str] = &["trial", "trialid", "trialindex", "trialnumber"];

/// Trackers write one of these as both x and y when they lose the eyes.
const LOST_CODES: [f64; 7] = [0.0, -1.0, -999.0, -9999.0, 9999.0, 32767.0, -32768.0];
/// No tracker is faster.
const HIGHEST_RATE_HZ: f64 = 5000.0;

/// Where a plain table keeps each thing.
pub struct Columns {
    position: [Column; 2],
    time: Option<(Column, Clock)>,
    /// With the milliseconds in its unit.
    duration: Option<(Column, f64)>,
    end: Option<Column>,
    valid: Option<Column>,
    names: [Option<Column>; 3],
    in_fractions: bool,
}

/// The rows so far.
#[derive(Default)]
pub struct Plain {
    pub collector: Collector,
    coded_as_lost: usize,
}

pub fn read(table: &Table, rest: &mut dyn Read, options: Options) -> Option<Result<Recording>> {
    Some(Columns::find(&table.header, options)?.and_then(|mut columns| {
        let mut plain = Plain::default();
        table.rows(rest, |row| plain.add(row, &mut columns, ""))?;
        plain.finish("a plain table", options)
    }))
}

impl Columns {
    pub fn x(&self) -> Column {
        self.position[0]
    }

    pub fn find(header: &Header, options: Options) -> Option<Result<Self>> {
        let (position, time, duration) =
            (header.pair(POSITION)?, header.find(TIME), header.find(DURATION));
        time.or(duration)?;
        let columns = || {
            position
                .into_iter()
                .chain(time)
                .chain(duration)
                .try_for_each(|column| header.check_unique(column))?;
            let clock = |column| {
                let bare = if header.find(&["seconds"]) == Some(column) { 1e3 } else { 1.0 };
                Clock::new(header, column, bare).map(|clock| (column, clock))
            };
            Ok(Self {
                position,
                time: time.map(clock).transpose()?,
                duration: duration
                    .map(|column| header.unit_ms(column, 1.0).map(|unit| (column, unit)))
                    .transpose()?,
                end: header.find(END),
                valid: header.find(&["valid", "isvalid"]),
                names: [PARTICIPANT, STIMULUS, TRIAL].map(|names| header.find(names)),
                in_fractions: header.is_in_fractions(position[0])? == Some(true)
                    || options.fractions,
            })
        };
        Some(columns())
    }
}

impl Plain {
    /// Rows of different `group`s are in different trials.
    pub fn add(&mut self, row: &Row, columns: &mut Columns, group: &str) -> Result<()> {
        if let Some(&short) = columns.position.iter().find(|&&column| !row.reaches(column)) {
            return Err(row.fault(short, "is missing"));
        }
        let [participant, stimulus, label] = &columns.names.map(|column| row.text(column));
        self.collector.resume(Names { participant, session: group, stimulus, label });
        self.collector.trial().in_fractions = columns.in_fractions;

        let is_valid =
            !["0", "0.0", "false", "no"].iter().any(|word| row.says(columns.valid, word));
        let position = row.position(columns.position)?.filter(|_| is_valid);
        let (time_ms, end_ms) = match &mut columns.time {
            Some((time, clock)) => {
                (clock.read(row, *time)?, columns.end.map(|end| clock.read(row, end)).transpose()?)
            }
            // Until the trial is finished, its duration is that of the rows so far.
            None => (self.collector.trial().duration_ms, None),
        };
        let duration_ms = match columns.duration {
            Some((column, unit_ms)) => Some(row.required(column)? * unit_ms),
            None => end_ms.map(|end_ms| end_ms - time_ms),
        };
        let Some(duration_ms) = duration_ms else {
            let is_code = position.is_some_and(|[x, y]| x == y && LOST_CODES.contains(&x));
            self.coded_as_lost += usize::from(is_code);
            return self.collector.sample(row.place, time_ms, position.filter(|_| !is_code));
        };
        self.collector.trial().duration_ms += duration_ms;
        position.map_or(Ok(()), |at| {
            self.collector.fixation(row.place, Fixation::new(at, time_ms, duration_ms))
        })
    }

    pub fn finish(self, format: &'static str, options: Options) -> Result<Recording> {
        let why_lost = "x or y is empty, NaN, or a code such as 0,0";
        let mut recording = self.collector.finish(format, why_lost, options)?;
        let Recording { trials, warnings, .. } = &mut recording;
        if self.coded_as_lost > 0 {
            warnings.push(format!(
                "{} of its samples are at exactly 0,0 or a like code, and count as lost",
                self.coded_as_lost
            ));
        }
        if trials.iter().all(looks_like_fractions) {
            warnings.push("every position is within a pixel of the corner; if they are fractions of the screen, give --fractions".into());
        }
        if let Some(rate) = trials[0].rate_hz().filter(|&rate| rate > HIGHEST_RATE_HZ) {
            warnings.push(format!("its times make {rate:.0} samples a second; if they are in seconds, name the column time_s"));
        }
        Ok(recording)
    }
}

fn looks_like_fractions(trial: &Trial) -> bool {
    let samples = trial.samples.iter().flat_map(|sample| [sample.x, sample.y].map(f64::from));
    let mut values =
        samples.chain(trial.fixations.iter().flat_map(|fixation| [fixation.x, fixation.y]));
    !trial.in_fractions && !values.any(|value| value.abs() > 2.0)
}
