//! Tobii Studio 2 and 3, and Pro Lab. All repeat a fixation on each of its rows.

use std::io::Read;

use crate::collect::{Collector, Names};
use crate::table::{Clock, Column, Header, Row, Table};
use crate::{Fixation, Options, Placement, Recording, Result};

const ON_SCREEN: [&str; 3] = ["gazepoint# adcspx", "gazepoint# dacspx", "gazepoint# "];
/// These follow a page as it scrolls.
const ON_MEDIA: [&str; 2] = ["mappedgazedatapoint#", "gazepoint# mcspx"];
const FIXATION_ON_SCREEN: [&str; 2] = ["fixationpoint# dacspx", "fixationpoint# "];
const FIXATION_ON_MEDIA: [&str; 2] = ["mappedfixationpoint#", "fixationpoint# mcspx"];
const DURATION: [&str; 3] = ["fixationduration", "gazeeventduration", "eyemovementeventduration"];
/// A step in time of this many units is microseconds: 1200 Hz is 833, and fixations are shorter.
const LEAST_STEP_US: f64 = 700.0;

struct Columns {
    time: Column,
    gaze: Option<[Column; 2]>,
    gaze_on_media: Option<[Column; 2]>,
    validity: [Option<Column>; 2],
    sensor: Option<Column>,
    fixation: Option<[Column; 2]>,
    fixation_is_on_media: bool,
    kind: Option<Column>,
    index: Option<Column>,
    duration: Option<Column>,
    names: [Option<Column>; 3],
    screen: [Option<Column>; 2],
    media_corner: Option<[Column; 2]>,
    media_size: [Option<Column>; 2],
}

impl Columns {
    fn find(header: &Header) -> Option<Self> {
        let one = |name| header.find(&[name]);
        let on_screen = header.pair(&FIXATION_ON_SCREEN);
        let columns = Self {
            time: header.find(&["recordingtimestamp", "timestamp"])?,
            gaze: header.pair(&ON_SCREEN),
            gaze_on_media: header.pair(&ON_MEDIA),
            validity: ["validityleft", "validityright"].map(one),
            sensor: one("sensor"),
            fixation: on_screen.or(header.pair(&FIXATION_ON_MEDIA)),
            fixation_is_on_media: on_screen.is_none(),
            kind: header.find(&["eyemovementtype", "gazeeventtype"]),
            index: header.find(&["fixationindex", "eyemovementtypeindex"]),
            duration: header.find(&DURATION),
            names: [
                one("participantname"),
                one("recordingname"),
                header.find(&[
                    "presentedstimulusname",
                    "stimuliname",
                    "medianame",
                    "presentedmedianame",
                ]),
            ],
            screen: ["recordingresolutionwidth", "recordingresolutionheight"].map(one),
            media_corner: header.pair(&["presentedmediaposition#", "mediapos#"]),
            media_size: [
                ["presentedmediawidth", "mediawidth"],
                ["presentedmediaheight", "mediaheight"],
            ]
            .map(|names| header.find(&names)),
        };
        (columns.has_samples() || columns.fixation.and(columns.duration).is_some())
            .then_some(columns)
    }

    fn has_samples(&self) -> bool {
        self.gaze.or(self.gaze_on_media).is_some()
    }

    /// Whether an eye was found, or `None` for a row that is an event. Pro Lab says it in words.
    fn was_found(&self, row: &Row) -> Option<bool> {
        let any_says = |words: &[&str]| {
            self.validity.iter().any(|&eye| words.iter().any(|word| row.says(eye, word)))
        };
        match self.validity {
            _ if self.sensor.is_some() && !row.says(self.sensor, "Eye Tracker") => None,
            [None, None] => Some(true),
            _ if any_says(&["0", "1", "0.0", "1.0", "Valid"]) => Some(true),
            eyes => (self.sensor.is_some() || eyes.iter().any(|&eye| !row.says(eye, "")))
                .then_some(false),
        }
    }
}

pub fn read(table: &Table, rest: &mut dyn Read, options: Options) -> Option<Result<Recording>> {
    let columns = Columns::find(&table.header)?;
    Some(read_rows(table, &columns, rest, options))
}

fn read_rows(
    table: &Table,
    columns: &Columns,
    rest: &mut dyn Read,
    options: Options,
) -> Result<Recording> {
    let header = &table.header;
    let is_pro_lab = header.label(columns.time).to_lowercase().contains("recording timestamp")
        || columns.sensor.or(header.find(&["eyemovementtype"])).is_some();
    let is_bare = is_pro_lab && !header.has_unit(columns.time);
    let bare_ms = if is_bare && usual_step(table.first_numbers(columns.time)) >= LEAST_STEP_US {
        1e-3
    } else {
        1.0
    };
    let mut clock = Clock::new(header, columns.time, bare_ms)?;
    let duration_unit_ms =
        columns.duration.map_or(Ok(1.0), |column| header.unit_ms(column, 1.0))?;
    let (resolution, stated_screen) =
        (header.find(&["recordingresolution"]), screen_in_preamble(table.preamble));

    let mut collector = Collector::default();
    // The latest fixation's number and start, and whether it has had a position.
    let (mut number, mut start_ms, mut is_kept) = (None, 0.0, false);
    table.rows(rest, |row| {
        let Some(was_found) = columns.was_found(row) else { return Ok(()) };
        let time_ms = clock.read(row, columns.time)?;
        let [participant, session, stimulus] = &columns.names.map(|column| row.text(column));
        let names = Names { participant, session, stimulus, label: "" };
        if !collector.is_in(names) {
            if !collector.run_on(names) {
                number = None;
            }
            let stated =
                pair(row, columns.screen)?.or(sides(&row.text(resolution))).or(stated_screen);
            collector.trial().screen = stated
                .filter(|sides| sides.iter().all(|side| *side >= 1.0))
                .map(|sides| sides.map(|side| side as u32));
        }
        let corner = row.position(columns.media_corner)?.unwrap_or_default();
        let from_media = |[x, y]: [f64; 2]| [x + corner[0], y + corner[1]];
        if collector.trial().media.is_none() {
            let is_all_on_media = columns.gaze.is_none() && columns.fixation_is_on_media;
            let media = pair(row, columns.media_size)?.and_then(|size| Placement::at(corner, size));
            collector.trial().media =
                media
                    .or(is_all_on_media
                        .then_some(Placement::Unscaled { anchor: [0.0; 2], at: corner }));
        }
        // Studio 2 writes 0,0 for no position.
        let position = |columns| row.position(columns).map(|at| at.filter(|&at| at != [0.0; 2]));
        if columns.has_samples() {
            let on_media = position(columns.gaze_on_media)?
                .filter(|_| columns.media_corner.is_some() || columns.gaze.is_none());
            let gaze = on_media.map(from_media).or(position(columns.gaze)?);
            collector.sample(row.place, time_ms, gaze.filter(|_| was_found))?;
        }

        let is_fixation = columns.kind.is_none() || row.says(columns.kind, "Fixation");
        let duration = row.number(columns.duration)?.filter(|_| is_fixation);
        let at = position(columns.fixation)?;
        // With no index, a fixation is known by its position.
        let now = row
            .number(columns.index)?
            .or(at.filter(|_| columns.index.is_none()).map(|[x, y]| x + 1e5 * y));
        let (Some(now), Some(duration)) = (now, duration) else { return Ok(()) };
        if number.replace((now, duration)) != Some((now, duration)) {
            (start_ms, is_kept) = (time_ms, false);
        }
        let Some(at) = at.filter(|_| !is_kept) else { return Ok(()) };
        is_kept = true;
        let at = if columns.fixation_is_on_media { from_media(at) } else { at };
        collector.fixation(row.place, Fixation::new(at, start_ms, duration * duration_unit_ms))
    })?;
    let format = if is_pro_lab { "Tobii Pro Lab" } else { "Tobii Studio" };
    collector.finish(format, "no eye is valid, or the gaze point is empty", options)
}

fn pair(row: &Row, [first, second]: [Option<Column>; 2]) -> Result<Option<[f64; 2]>> {
    Ok(row.number(first)?.zip(row.number(second)?).map(<[f64; 2]>::from))
}

fn usual_step(times: Vec<f64>) -> f64 {
    let mut steps: Vec<_> =
        times.array_windows().map(|[a, b]| b - a).filter(|&step| step > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(0.0)
}

/// From `1280 x 1024`.
fn sides(text: &str) -> Option<[f64; 2]> {
    let mut numbers = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    Some([numbers.next()?, numbers.next()?])
}

fn screen_in_preamble(preamble: &[u8]) -> Option<[f64; 2]> {
    let text = String::from_utf8_lossy(preamble).to_lowercase();
    sides(text.split_once("resolution")?.1.lines().next()?)
}
