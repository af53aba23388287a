//! Gathers samples and fixations into trials, and checks their times.

use std::collections::HashMap;

use crate::table::Place;
use crate::{Fixation, Options, Recording, Result, Sample, Trial};

const HOUR_MS: f64 = 3_600_000.0;
const LONGEST_TRIAL_MS: f64 = 24.0 * HOUR_MS;
/// Two eyes' rows can be out of order by less than this. A longer step back is a new trial.
const DISORDER_MS: f64 = 100.0;
const MOST_TRIALS: usize = 1_000_000;
/// In pixels. A position past this is a code for lost data.
pub const FARTHEST: f64 = 1e6;

/// What tells one trial from another. Empty where the file does not say.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    pub participant: &'a str,
    /// Often made from the participant's name, so never shown.
    pub session: &'a str,
    pub stimulus: &'a str,
    pub label: &'a str,
}

impl<'a> Names<'a> {
    /// Letter case tells no trials apart.
    fn folded(self) -> [String; 4] {
        self.key().map(str::to_ascii_lowercase)
    }

    fn key(self) -> [&'a str; 4] {
        [self.participant, self.session, self.stimulus, self.label]
    }
}

#[derive(Default)]
struct Gathered {
    key: [String; 4],
    trial: Trial,
    /// Whether the recording ran on into the next trial.
    runs_on: bool,
}

#[derive(Default)]
pub struct Collector {
    gathered: Vec<Gathered>,
    current: usize,
    by_key: HashMap<[String; 4], usize>,
    warnings: Vec<String>,
    has_stepped_back: bool,
}

impl Collector {
    pub fn trial(&mut self) -> &mut Trial {
        if self.gathered.is_empty() {
            self.begin(Names::default());
        }
        &mut self.gathered[self.current].trial
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.gathered.iter().map(|gathered| &gathered.trial)
    }

    /// Starts a trial.
    pub fn begin(&mut self, names: Names) {
        let named = |name: &str| (!name.is_empty()).then(|| name.to_owned());
        let trial = Trial {
            stimulus: named(names.stimulus),
            label: named(names.label),
            ..Trial::default()
        };
        self.current = self.gathered.len();
        self.gathered.push(Gathered { key: names.folded(), trial, runs_on: false });
    }

    /// Starts a trial, and says whether it is in the same session. If so, the one before lasts until it.
    pub fn run_on(&mut self, names: Names) -> bool {
        let before =
            self.gathered.last_mut().filter(|before| before.key[..2] == names.folded()[..2]);
        let runs_on = before.map(|before| before.runs_on = true).is_some();
        self.begin(names);
        runs_on
    }

    pub fn is_in(&self, names: Names) -> bool {
        self.gathered.get(self.current).is_some_and(|gathered| {
            gathered
                .key
                .iter()
                .zip(names.key())
                .all(|(known, name)| known.eq_ignore_ascii_case(name))
        })
    }

    /// Goes back to the trial of these names, or starts it.
    pub fn resume(&mut self, names: Names) {
        if self.is_in(names) {
            return;
        }
        self.current = *self.by_key.entry(names.folded()).or_insert(self.gathered.len());
        if self.current == self.gathered.len() {
            self.begin(names);
        }
    }

    /// For rows that turn out to be fixations.
    pub fn drop_samples(&mut self) {
        self.gathered.iter_mut().for_each(|gathered| gathered.trial.samples.clear());
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// No position means that the sample was lost.
    pub fn sample(&mut self, place: Place, time_ms: f64, position: Option<[f64; 2]>) -> Result<()> {
        let before = self.trial().samples.last().map(|sample| sample.time_ms);
        self.check_step(place, before, time_ms)?;
        let [x, y] =
            position.filter(is_near).map_or([f32::NAN; 2], |at| at.map(|value| value as f32));
        self.trial().samples.push(Sample { time_ms, x, y });
        Ok(())
    }

    pub fn fixation(&mut self, place: Place, fixation: Fixation) -> Result<()> {
        if !(0.0..=HOUR_MS).contains(&fixation.duration_ms) {
            let lasts = fixation.duration_ms;
            return Err(format!(
                "{place}: a fixation of {lasts} ms is not from 0 to an hour; correct it, or its unit"
            ));
        }
        // Each eye's fixations are listed as they end, so their starts may be far out of order.
        let before = self.trial().fixations.last().filter(|_| fixation.eye.is_none());
        let before = before.map(|before| before.start_ms);
        self.check_step(place, before, fixation.start_ms)?;
        if is_near(&[fixation.x, fixation.y]) {
            self.trial().fixations.push(fixation);
        }
        Ok(())
    }

    fn check_step(&mut self, place: Place, before_ms: Option<f64>, time_ms: f64) -> Result<()> {
        if self.gathered.len() > MOST_TRIALS {
            return Err(format!("{place}: is past the limit of a million trials; split the file"));
        }
        let step = time_ms - before_ms.unwrap_or(time_ms);
        if !step.is_finite() || step > HOUR_MS {
            let hours = step / HOUR_MS;
            return Err(format!(
                "{place}: the time jumps by {hours:.1} hours; correct it, split the file there, or name the unit in the header, as in time_us"
            ));
        }
        if step < -DISORDER_MS {
            if !std::mem::replace(&mut self.has_stepped_back, true) {
                self.warn(format!("{place}: the time goes back, which starts a new trial; if it is one trial, sort the rows by time"));
            }
            let Gathered { key, trial: old, .. } = &self.gathered[self.current];
            let (stimulus, label) = (old.stimulus.clone(), old.label.clone());
            let trial =
                Trial { stimulus, label, samples: Vec::new(), fixations: Vec::new(), ..*old };
            let key = key.clone();
            self.current = self.gathered.len();
            self.by_key.insert(key.clone(), self.current);
            self.gathered.push(Gathered { key, trial, runs_on: false });
        }
        Ok(())
    }

    /// `why_lost` says what marks a sample as lost in this format.
    pub fn finish(
        mut self,
        format: &'static str,
        why_lost: &str,
        options: Options,
    ) -> Result<Recording> {
        self.gathered
            .retain(|Gathered { trial, .. }| trial.samples.len() + trial.fixations.len() > 0);
        if !self.trials().any(Trial::is_usable) {
            return Err(match self.trials().map(|trial| trial.samples.len()).sum() {
                0 => format!(
                    "is {format}, but has no usable sample or fixation; export it again with its gaze data"
                ),
                count => format!(
                    "has no usable sample: all {count} are lost ({why_lost}); check that the tracker found the eyes"
                ),
            });
        }
        let numbers = participant_numbers(&self.gathered);
        let (mut trials, mut next_start) = (Vec::new(), None);
        for (Gathered { mut trial, runs_on, .. }, number) in
            self.gathered.into_iter().zip(numbers).rev()
        {
            next_start = Some(start_at_zero(&mut trial, next_start.filter(|_| runs_on)));
            if trial.duration_ms > LONGEST_TRIAL_MS {
                return Err("has a trial past the limit of 24 hours; check the times and their unit, or split the file".into());
            }
            trial.participant = number;
            trial.screen = options.resolution.or(trial.screen);
            fractions_to_pixels(&mut trial);
            trials.push(trial);
        }
        trials.reverse();
        Ok(Recording { format, trials, warnings: self.warnings })
    }
}

fn is_near(position: &[f64; 2]) -> bool {
    position.iter().all(|value| value.abs() <= FARTHEST)
}

/// Short numbers are kept. Anything else could identify someone.
fn participant_numbers(trials: &[Gathered]) -> Vec<u32> {
    let names = || trials.iter().map(|gathered| gathered.key[0].as_str());
    let own = names().map(|name| name.parse().ok().filter(|&number: &u32| number < 1000));
    own.collect::<Option<_>>().unwrap_or_else(|| {
        let mut numbers = HashMap::new();
        let mut number = |name| {
            let next = numbers.len() as u32 + 1;
            *numbers.entry(name).or_insert(next)
        };
        names().map(&mut number).collect()
    })
}

/// Sorts, sets the duration and counts times from the start, which it returns by the file's clock.
fn start_at_zero(trial: &mut Trial, next_start_ms: Option<f64>) -> f64 {
    let Trial { samples, fixations, .. } = trial;
    if !samples.is_sorted_by_key(|sample| sample.time_ms) {
        samples.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
    }
    fixations.sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
    let (start, end) = match (samples.first(), samples.last()) {
        (Some(first), Some(last)) => (first.time_ms, last.time_ms),
        _ => {
            (fixations[0].start_ms, fixations.iter().map(Fixation::end_ms).fold(f64::MIN, f64::max))
        }
    };
    let end = next_start_ms.filter(|next| (0.0..HOUR_MS).contains(&(next - end))).unwrap_or(end);
    samples.iter_mut().for_each(|sample| sample.time_ms -= start);
    fixations.iter_mut().for_each(|fixation| fixation.start_ms -= start);
    trial.duration_ms = end - start;
    start
}

fn fractions_to_pixels(trial: &mut Trial) {
    let Some([width, height]) = trial.screen.filter(|_| trial.in_fractions) else { return };
    trial.in_fractions = false;
    for sample in &mut trial.samples {
        (sample.x, sample.y) = (sample.x * width as f32, sample.y * height as f32);
    }
    for fixation in &mut trial.fixations {
        (fixation.x, fixation.y) = (fixation.x * f64::from(width), fixation.y * f64::from(height));
    }
}
