//! EyeLink's ASC files, as `edf2asc` writes them.

mod messages;

use std::io::{BufRead, BufReader, Read};

use crate::collect::{Collector, Names};
use crate::table::{Marks, Place};
use crate::{Eye, Fixation, Options, Recording, Result, quoted, unreadable};

pub fn is_asc(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).lines().any(|line| {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.next()) {
            (Some("MSG" | "START"), Some(time)) => time.parse::<f64>().is_ok(),
            (Some("EFIX"), Some("L" | "R")) | (Some("**"), Some("CONVERTED")) => true,
            _ => false,
        }
    })
}

/// A fixation that has had its `SFIX`, and the samples since.
#[derive(Clone, Copy)]
struct Begun {
    start_ms: f64,
    last_ms: f64,
    /// The time from the sample before the last.
    period_ms: f64,
    sum: [f64; 2],
    count: f64,
}

struct Asc<'a> {
    collector: Collector<'a>,
    marks: Marks,
    /// Those in the block that is being recorded, which is none between `END` and `START`.
    eyes: &'static [Eye],
    /// Left and right.
    begun: [Option<Begun>; 2],
    origin: [f64; 2],
    screen: Option<[u32; 2]>,
    has_gaze_coords: bool,
    /// Whether a `TRIALID` began the present trial. If not, each block is a trial.
    is_announced: bool,
    /// The number and time of the present video's first `VFRAME`, until its start is known.
    frame: Option<(f64, f64)>,
}

pub fn read(text: impl Read, options: &Options) -> Result<Recording> {
    let mut asc = Asc {
        collector: Collector::new(options),
        marks: Marks::default(),
        eyes: &[],
        begun: [None; 2],
        origin: [0.0; 2],
        screen: None,
        has_gaze_coords: false,
        is_announced: false,
        frame: None,
    };
    let (mut text, mut bytes) = (BufReader::new(text), Vec::new());
    for number in 1.. {
        bytes.clear();
        if text.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
            asc.end_block(Place::Line(number))?;
            break;
        }
        let line =
            str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Into::into);
        match asc.line(&line, Place::Line(number)) {
            Err(_)
                if !bytes.ends_with(b"\n")
                    && (bytes[0].is_ascii_digit() || bytes.starts_with(b"EFIX")) =>
            {
                asc.collector
                    .warn(format!("line {number}, the last, is cut short and was left out"));
            }
            outcome => outcome?,
        }
    }
    asc.collector.finish("EyeLink ASC", "no eye has a position")
}

impl Asc<'_> {
    fn line(&mut self, line: &str, place: Place) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            if self.eyes.is_empty() {
                self.collector.left_out.add("sample", "outside any START and END");
                return Ok(());
            }
            return self.sample(&mut words, place);
        }
        let eye = |word| if word == Some("R") { Eye::Right } else { Eye::Left };
        match words.next().unwrap_or_default() {
            "START" => {
                self.end_block(place)?;
                self.eyes = match (line.contains("LEFT"), line.contains("RIGHT")) {
                    (true, true) => &[Eye::Left, Eye::Right],
                    (false, true) => &[Eye::Right],
                    (_, false) => &[Eye::Left],
                };
                let trial = self.collector.trial();
                if !self.is_announced && trial.samples.len() + trial.fixations.len() > 0 {
                    self.collector.begin(Names::default());
                }
                self.collector.trial().screen = self.screen;
            }
            "END" => self.end_block(place)?,
            "SAMPLES" | "EVENTS" => {
                if let Some(kind @ ("HREF" | "PUPIL")) = words.next() {
                    return Err(format!(
                        "{place}: positions are {kind}, not on the screen; convert the EDF file again with `edf2asc -sg -eg`"
                    ));
                }
            }
            "SFIX" => {
                let (eye, [start_ms]) = (eye(words.next()), self.numbers(&mut words, place)?);
                self.close_fixation(eye, place)?;
                self.begun[eye as usize] = Some(Begun {
                    start_ms,
                    last_ms: start_ms,
                    period_ms: 0.0,
                    sum: [0.0; 2],
                    count: 0.0,
                });
            }
            "SSACC" | "SBLINK" => self.close_fixation(eye(words.next()), place)?,
            "EFIX" => {
                let (eye, [start_ms, _, duration_ms, x, y]) =
                    (eye(words.next()), self.numbers(&mut words, place)?);
                self.begun[eye as usize] = None;
                self.fixation(eye, Fixation::new([x, y], start_ms, duration_ms), place)?;
            }
            "MSG" => self.message(&words.collect::<Vec<_>>(), place),
            _ => {}
        }
        Ok(())
    }

    fn fixation(&mut self, eye: Eye, fixation: Fixation, place: Place) -> Result<()> {
        let (x, y) = (fixation.x - self.origin[0], fixation.y - self.origin[1]);
        let fixation = Fixation { x, y, eye: Some(eye), ..fixation };
        self.collector.share_back(fixation);
        self.collector.fixation(place, fixation)
    }

    /// One that never had its `EFIX` is the mean of its samples.
    fn close_fixation(&mut self, eye: Eye, place: Place) -> Result<()> {
        let Some(Begun { start_ms, last_ms, period_ms, sum, count }) =
            self.begun[eye as usize].take()
        else {
            return Ok(());
        };
        let duration_ms = (last_ms + period_ms - start_ms).max(0.0);
        self.fixation(eye, Fixation::new(sum.map(|sum| sum / count), start_ms, duration_ms), place)
    }

    fn end_block(&mut self, place: Place) -> Result<()> {
        self.eyes = &[];
        [Eye::Left, Eye::Right].into_iter().try_for_each(|eye| self.close_fixation(eye, place))
    }

    /// NaN for each `.`.
    fn numbers<'a, const N: usize>(
        &self,
        words: &mut impl Iterator<Item = &'a str>,
        place: Place,
    ) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let word = words.next().ok_or_else(|| {
                format!("{place}: has too few values; correct or remove that line")
            })?;
            *number = self.marks.number(word, place, 0).ok_or_else(|| {
                format!("{place}: {} is not a number; correct or remove that line", quoted(word))
            })?;
        }
        Ok(numbers)
    }

    fn sample<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a str>,
        place: Place,
    ) -> Result<()> {
        let ([time_ms], mut found) = (self.numbers(words, place)?, [None; 2]);
        for &eye in self.eyes {
            let [x, y] = self.numbers(words, place)?;
            let _pupil = words.next();
            if (x + y).is_nan() {
                continue;
            }
            found[eye as usize] = Some([x - self.origin[0], y - self.origin[1]]);
            if let Some(Begun { last_ms, period_ms, sum, count, .. }) =
                &mut self.begun[eye as usize]
            {
                (*period_ms, *last_ms, *sum, *count) =
                    (time_ms - *last_ms, time_ms, [sum[0] + x, sum[1] + y], *count + 1.0);
            }
        }
        let position = self.collector.of_eyes(found);
        self.collector.sample(place, time_ms, position)
    }
}
