//! Recordings into numbers: what each participant looked at, and what they could have seen and read.

mod maps;
mod rows;
mod trials;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::maps::Maps;
pub use self::rows::{Exposure, Outcome};
use self::trials::{Viewed, open};
use super::check::targets::{self, Wanted};
use super::{Control, Geometry, JobError, Reading, Report};
use crate::internal::{self, Element, Listing, Protected, Run};
use crate::{Judge, Settings, Target};

/// A study of 200 people, 200 trials and 100 targets has fewer.
const MOST_ROWS: usize = 5_000_000;

/// Judges targets from every fixation of some recordings, as `askance check --recording` does.
///
/// ```
/// use askance::jobs::{CheckRecordings, Control};
///
/// let mut job = CheckRecordings::new("../../examples/page.png", ["../../examples/gaze.csv"]);
/// job.targets = vec!["total=1040,292,50x24".into()];
/// let row = &job.run(&Control::default())?.rows[0];
/// assert!(row.target == "total" && row.readable_ms < row.visible_ms);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRecordings {
    /// The picture that was shown, or a folder that holds those that the recordings name.
    pub stimulus: PathBuf,
    /// Eye trackers' exports, or tables of x, y and time.
    pub recordings: Vec<PathBuf>,
    /// Boxes, as in [`Check::targets`](super::Check::targets). Default: the picture's blocks of marks.
    pub targets: Vec<String>,
    /// A table of more.
    pub target_table: Option<PathBuf>,
    /// Whether participants keep the recordings' own IDs, or else their files' names, and are not numbered.
    pub keep_ids: bool,
    /// A file for the rows: CSV, JSON or JSON Lines.
    pub output: Option<PathBuf>,
    /// A folder for the maps of what was never readable.
    pub maps: Option<PathBuf>,
    /// How the recordings are read and laid on the stimulus. Without a trial, all are taken.
    pub reading: Reading,
    /// The model.
    pub settings: Settings,
    /// How the participants viewed the stimulus.
    pub geometry: Geometry,
}

/// What [`CheckRecordings`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exposures {
    /// By recording, trial and target.
    pub rows: Vec<Exposure>,
    /// Its failures are the recordings, trials and stimuli that have no rows.
    pub report: Report,
}

impl Exposures {
    /// The rows under a header. Text that a spreadsheet would run as a formula starts with an apostrophe.
    pub fn to_csv(&self) -> String {
        rows::csv(&self.rows)
    }
}

/// A stimulus at one geometry, with its targets.
struct Surveyed {
    judge: Judge,
    targets: Vec<(Element, Target)>,
}

impl CheckRecordings {
    /// With the defaults.
    pub fn new(
        stimulus: impl Into<PathBuf>,
        recordings: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        Self {
            stimulus: stimulus.into(),
            recordings: recordings.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// A bad recording or stimulus stops nothing, and is listed in [`Report::failures`].
    pub fn run(&self, control: &Control) -> Result<Exposures, JobError> {
        let (rows, report) = Run::of(control, |run| self.tabulate(run))?;
        Ok(Exposures { rows, report })
    }

    fn tabulate(&self, run: &Run) -> Result<Vec<Exposure>> {
        ensure!(!self.recordings.is_empty(), "there are no recordings; name one");
        self.geometry.resolve(&self.settings, None, None)?;
        run.warn_of_unused(&self.settings);
        let encode = self.output.as_deref().map(rows::encoder).transpose()?;
        let wanted = Wanted::all(&self.targets, self.target_table.as_deref(), run)?;
        let (mut trials, failures) = trials::read(self, run)?;
        let inputs = trials
            .iter()
            .map(|trial| &trial.stimulus)
            .chain(&self.recordings)
            .chain(&self.target_table);
        let protected =
            Protected::new(inputs.map(PathBuf::as_path).collect::<std::collections::HashSet<_>>());
        self.output.as_deref().map(|output| protected.check(output)).transpose()?;

        trials.sort_by(|first, second| {
            (&first.stimulus, &first.participant).cmp(&(&second.stimulus, &second.participant))
        });
        let by_stimulus: Vec<_> =
            trials.chunk_by(|first, second| first.stimulus == second.stimulus).collect();
        let stimuli: Vec<_> =
            by_stimulus.iter().map(|trials| trials[0].stimulus.as_path()).collect();
        targets::warn_of_strays(&wanted, self.target_table.as_deref(), &stimuli, run);
        run.expect(by_stimulus.len() + failures.len());
        failures.into_iter().try_for_each(|failure| run.end_part(Err(failure)))?;
        let mut rows = Vec::new();
        for trials in by_stimulus {
            let outcome =
                self.of_stimulus(trials, &wanted, &protected, MOST_ROWS - rows.len(), run);
            run.end_part(outcome.map(|more| rows.extend(more)))?;
        }
        rows.sort_by_key(|row: &Exposure| (row.recording, row.trial));
        if let Some((output, encode)) =
            self.output.as_ref().zip(encode).filter(|_| !rows.is_empty())
        {
            askance_media::write_atomically(output, encode(&rows).as_bytes())
                .map_err(JobError::output)?;
            run.wrote(output);
        }
        Ok(rows)
    }

    /// `trials` are of one stimulus, in the order of their participants.
    fn of_stimulus(
        &self,
        trials: &[Viewed],
        wanted: &[Wanted],
        protected: &Protected,
        room: usize,
        run: &Run,
    ) -> Result<Vec<Exposure>> {
        let path = &trials[0].stimulus;
        let within =
            path.strip_prefix(&self.stimulus).ok().filter(|within| within.components().count() > 0);
        let name = within
            .or(path.file_name().map(Path::new))
            .unwrap_or(path)
            .to_string_lossy()
            .replace('\\', "/");
        let (image, _) = open(path, self.geometry, run)?;
        let mut maps = self
            .maps
            .as_deref()
            .map(|folder| Maps::new(folder, &name, &image, &self.settings, protected));
        let (mut rows, mut surveys) = (Vec::new(), Vec::<(&Settings, Surveyed)>::new());
        for (index, trial) in trials.iter().enumerate() {
            run.advance(index as f64 / trials.len() as f64)?;
            // A trial with no gaze has no geometry of its own.
            let settings =
                trial.settings.as_ref().or(trials.iter().find_map(|it| it.settings.as_ref()));
            let settings = settings.unwrap_or(&self.settings);
            if surveys.last().is_none_or(|last| last.0 != settings) {
                surveys.clear();
                surveys.push((
                    settings,
                    survey(path, &image, settings, wanted, run)
                        .with_context(|| path.display().to_string())?,
                ));
            }
            let Surveyed { judge, targets } = &surveys[0].1;
            ensure!(
                rows.len() + targets.len() <= room,
                "there would be over {MOST_ROWS} rows; give fewer recordings or targets at a time"
            );
            let scan =
                judge.scan(trial.fixations.iter().map(|fixation| [fixation.x, fixation.y]))?;
            let observer = settings.observer.to_string();
            let row = |(element, target): &(Element, Target)| {
                Exposure::new(trial, [&name, &observer], element, target.glimpses(&scan))
            };
            rows.par_extend(targets.par_iter().map(row));
            if let Some(maps) = maps.as_mut().filter(|_| !trial.fixations.is_empty()) {
                maps.add(trial, &judge.letter_boxes(), &judge.ever_legible(&scan), run)?;
            }
        }
        maps.map(|maps| maps.finish(run)).transpose()?;
        Ok(rows)
    }
}

fn survey(
    path: &Path,
    image: &image::DynamicImage,
    settings: &Settings,
    wanted: &[Wanted],
    run: &Run,
) -> Result<Surveyed> {
    let (judge, size) = (internal::judge(image, settings)?, [image.width(), image.height()]);
    let elements = match wanted {
        [] if settings.observer.recolouring().is_none() => targets::found_by(&judge),
        [] => targets::found_by(&internal::typical_judge(image, settings)?),
        _ => targets::placed(wanted, path, size, Listing::default())?,
    };
    if elements.is_empty() {
        bail!("no elements were found in it; give one with --target");
    }
    let measure = |element: Element| {
        let [x, y, width, height] = element.rect.map(|length| length as usize);
        (element, judge.target(crate::Region::new(x, y, width, height)))
    };
    let measured: Vec<_> = elements.into_par_iter().map(measure).collect();
    let mut targets = Vec::new();
    for (element, target) in measured {
        match target {
            Ok(target) => targets.push((element, target)),
            // A block that was found may turn out to be blank.
            Err(_) if wanted.is_empty() => {}
            Err(cause) => run.warn(format!(
                "{}: the target `{}` has no rows, since {cause}",
                path.display(),
                element.name
            )),
        }
    }
    ensure!(!targets.is_empty(), "all its targets are empty; give boxes that hold something");
    Ok(Surveyed { judge, targets })
}
