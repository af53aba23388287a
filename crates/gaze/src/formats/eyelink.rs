//! EyeLink's ASC files, as `edf2asc` writes them.

use std::io::{BufRead, BufReader, Read};

use crate::collect::{Collector, Names};
use crate::table::{Marks, Place};
use crate::{Eye, Fixation, Options, Placement, Recording, Result, quoted, unreadable};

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

#[derive(Default)]
struct Asc {
    collector: Collector,
    marks: Marks,
    /// In the block that is being recorded, which is none between `END` and `START`.
    eyes: usize,
    origin: [f64; 2],
    screen: Option<[u32; 2]>,
    has_gaze_coords: bool,
    /// Whether a `TRIALID` began the present trial. If not, each block is a trial.
    is_announced: bool,
}

pub fn read(text: impl Read, options: Options) -> Result<Recording> {
    let (mut text, mut bytes, mut asc) = (BufReader::new(text), Vec::new(), Asc::default());
    for number in 1.. {
        bytes.clear();
        if text.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
            break;
        }
        match asc.line(&String::from_utf8_lossy(&bytes), Place::Line(number)) {
            Err(_) if !bytes.ends_with(b"\n") && bytes[0].is_ascii_digit() => {
                asc.collector
                    .warn(format!("line {number}, the last, is cut short and was left out"));
            }
            outcome => outcome?,
        }
    }
    asc.collector.finish("EyeLink ASC", "no eye has a position", options)
}

impl Asc {
    fn line(&mut self, line: &str, place: Place) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            return if self.eyes > 0 { self.sample(&mut words, place) } else { Ok(()) };
        }
        match words.next().unwrap_or_default() {
            "START" => {
                self.eyes = words.filter(|&word| word == "LEFT" || word == "RIGHT").count().max(1);
                let trial = self.collector.trial();
                if !self.is_announced && trial.samples.len() + trial.fixations.len() > 0 {
                    self.collector.begin(Names::default());
                }
                self.collector.trial().screen = self.screen;
            }
            "END" => self.eyes = 0,
            "SAMPLES" | "EVENTS" => {
                if let Some(kind @ ("HREF" | "PUPIL")) = words.next() {
                    return Err(format!(
                        "{place}: positions are {kind}, not on the screen; convert the EDF file again with `edf2asc -sg -eg`"
                    ));
                }
            }
            "EFIX" => {
                let eye = Some(if words.next() == Some("R") { Eye::Right } else { Eye::Left });
                let [start_ms, _, duration_ms, x, y] = self.numbers(&mut words, place)?;
                let at = [x - self.origin[0], y - self.origin[1]];
                self.collector.fixation(
                    place,
                    Fixation { eye, ..Fixation::new(at, start_ms, duration_ms) },
                )?;
            }
            // A time comes first, and sometimes an offset from it.
            "MSG" => self.message(
                &words
                    .skip_while(|word| self.marks.number(word, place).is_some())
                    .collect::<Vec<_>>(),
            ),
            _ => {}
        }
        Ok(())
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
            *number = self.marks.number(word, place).ok_or_else(|| {
                format!("{place}: {} is not a number; correct or remove that line", quoted(word))
            })?;
        }
        Ok(numbers)
    }

    /// The mean of the eyes that were found.
    fn sample<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a str>,
        place: Place,
    ) -> Result<()> {
        let [time_ms] = self.numbers(words, place)?;
        let (mut sum, mut found) = ([0.0; 2], 0.0);
        for _ in 0..self.eyes {
            let [x, y] = self.numbers(words, place)?;
            let _pupil = words.next();
            if !(x + y).is_nan() {
                (sum, found) = ([sum[0] + x, sum[1] + y], found + 1.0);
            }
        }
        let position =
            (found > 0.0).then(|| [0, 1].map(|axis| sum[axis] / found - self.origin[axis]));
        self.collector.sample(place, time_ms, position)
    }

    fn message(&mut self, words: &[&str]) {
        match *words {
            [name @ ("DISPLAY_COORDS" | "GAZE_COORDS"), ref values @ ..] => {
                let numbers: Vec<f64> = values
                    .iter()
                    .filter_map(|word| word.trim_end_matches(',').parse().ok())
                    .collect();
                let is_gaze = name == "GAZE_COORDS";
                if let ([left, top, right, bottom], true) =
                    (numbers.try_into().unwrap_or([f64::NAN; 4]), is_gaze || !self.has_gaze_coords)
                    && Placement::at([left, top], [right - left, bottom - top]).is_some()
                {
                    // Some programs give the last pixel, and some the size. Screens have even sides.
                    self.screen = Some(
                        [right - left, bottom - top].map(|side| (side as u32).next_multiple_of(2)),
                    );
                    (self.origin, self.has_gaze_coords) = ([left, top], is_gaze);
                    if self.eyes > 0 {
                        self.collector.trial().screen = self.screen;
                    }
                }
            }
            ["TRIALID", ref label @ ..] => {
                let label = label.join(" ");
                let names = Names { label: &label, ..Names::default() };
                match (self.eyes > 0, self.is_announced) {
                    (false, _) => self.collector.begin(names),
                    (true, true) => _ = self.collector.run_on(names),
                    (true, false) => self.collector.trial().label = Some(label),
                }
                self.is_announced = true;
                self.collector.trial().screen = self.screen;
            }
            ["!V", "IMGLOAD", how, ref rest @ ..] => self.picture(how, rest),
            _ => {}
        }
    }

    /// Data Viewer's `IMGLOAD FILL file`, or `CENTER` or `TOP_LEFT` with `file [x y [width height]]`.
    fn picture(&mut self, how: &str, words: &[&str]) {
        let (path, numbers) = words.split_at(
            words.iter().rposition(|word| word.parse::<f64>().is_err()).map_or(0, |last| last + 1),
        );
        let numbers: Vec<f64> = numbers
            .iter()
            .filter_map(|word| word.parse().ok())
            .filter(|number: &f64| number.is_finite())
            .collect();
        let anchor = if how == "CENTER" { 0.5 } else { 0.0 };
        let trial = self.collector.trial();
        trial.stimulus = path.join(" ").rsplit(['/', '\\']).next().map(String::from);
        trial.media = match (how, &numbers[..]) {
            ("FILL", _) => Some(Placement::Stretch),
            (_, &[x, y, width, height]) => {
                Placement::at([x - anchor * width, y - anchor * height], [width, height])
            }
            (_, &[x, y]) => Some(Placement::Unscaled { anchor: [anchor; 2], at: [x, y] }),
            ("CENTER", _) => Some(Placement::Centre),
            _ => Some(Placement::PIXEL_FOR_PIXEL),
        };
    }
}
