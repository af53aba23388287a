//! `askance replay`: its options, and which trials go with which stimuli.

mod outputs;
mod scanpath;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use askance::{Mode, Renderer};
use askance_gaze::{Placement, Recording, Trial};
use askance_imaging::Inputs;
use clap::builder::Resettable;

use self::outputs::{Replay, Stimulus, Targets};
use crate::options::{BackendOption, ModelOptions, choice};
use crate::{remark, values};

/// A list of trials in a message stops here.
const MOST_LISTED: usize = 30;

/// How to read a recording and lay it on a picture.
#[derive(clap::Args)]
#[command(next_help_heading = "Recording")]
pub struct RecordingOptions {
    /// The trial, by its number in `askance gaze`
    #[arg(long, value_name = "N", requires = "recording")]
    pub trial: Option<std::num::NonZeroUsize>,
    /// Where the stimulus lay: fit, centre, stretch, or LEFT,TOP,WIDTHxHEIGHT in screen pixels [default: as the file says, else fit]
    #[arg(long, value_name = "WHERE", allow_hyphen_values = true, requires = "recording")]
    pub placement: Option<Placement>,
    /// A plain table's x and y are fractions of the screen
    #[arg(long, requires = "recording")]
    pub fractions: bool,
    /// The time in the trial at which the video starts
    #[arg(long, value_name = "MS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = values::number, requires = "recording")]
    pub offset: f64,
}

/// With a recording, `--resolution` has a use of its own.
pub fn resolution_alone(argument: clap::Arg) -> clap::Arg {
    argument.requires(Resettable::Reset)
}

#[derive(clap::Args)]
#[command(mut_arg("resolution", resolution_alone))]
pub struct Arguments {
    /// The picture or video that was shown, or a folder that holds those that the recording names
    stimulus: PathBuf,
    /// An eye tracker's export, or a table of x, y and time
    #[arg(long, value_name = "FILE")]
    recording: PathBuf,
    /// The video to write: MP4, WebM, MOV or GIF [default: NAME.askance.mp4, unless other outputs are named]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Write one still for each fixation
    #[arg(long, value_name = "DIR")]
    stills: Option<PathBuf>,
    /// Write one picture in which each place is seen from the fixation nearest to it
    #[arg(long, value_name = "FILE|DIR")]
    cumulative: Option<PathBuf>,
    /// Replay every trial; the outputs are then folders
    #[arg(long, conflicts_with = "trial")]
    all: bool,
    /// Draw the fixations and the path between them
    #[arg(long)]
    scanpath: bool,
    /// Put the original on the left
    #[arg(long)]
    beside: bool,
    /// Frames a second, over a picture; a video keeps its own [default: 30]
    #[arg(long, value_name = "N", value_parser = values::frame_rate)]
    fps: Option<f64>,
    /// How the periphery is modelled
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Mode::ALL, Mode::name))]
    mode: Mode,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    reading: RecordingOptions,
    #[command(flatten)]
    model: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.model.setup(arguments.mode, None)?;
    if let Some(unused) = arguments.model.unused_in(arguments.mode) {
        remark(format_args!("warning: {unused}"));
    }
    let options = askance_gaze::Options {
        resolution: arguments.model.resolution(),
        fractions: arguments.reading.fractions,
    };
    let recording = askance_gaze::read(&arguments.recording, options)?;
    for warning in &recording.warnings {
        remark(format_args!("warning: {}: {warning}", arguments.recording.display()));
    }
    let chosen = choose(arguments, &recording)?;
    let stimuli: Vec<_> =
        chosen.iter().map(|(_, trial)| stimulus_of(&arguments.stimulus, trial)).collect();
    let files = stimuli.iter().flatten().chain([&arguments.recording]);
    let inputs = Inputs::new(files.map(PathBuf::as_path));
    let renderer = Renderer::new(arguments.backend.backend)?;

    let mut failed = 0;
    for (&(number, trial), path) in chosen.iter().zip(stimuli) {
        let done = path.and_then(|path| {
            let targets = targets(arguments, &path, number)?;
            replay(arguments, &renderer, trial, &path, &targets, &inputs)
        });
        match done {
            Err(error) if arguments.all => {
                remark(format_args!("error: trial {number}: {error:#}"));
                failed += 1;
            }
            done => done?,
        }
    }
    ensure!(failed == 0, "{failed} of {} trials were not replayed", chosen.len());
    Ok(())
}

/// With their numbers, from 1.
fn choose<'a>(arguments: &Arguments, recording: &'a Recording) -> Result<Vec<(usize, &'a Trial)>> {
    let numbered = || (1..).zip(&recording.trials);
    let (count, wanted) = (recording.trials.len(), arguments.reading.trial.map(usize::from));
    if arguments.all || (count == 1 && wanted.is_none()) {
        return Ok(numbered().collect());
    }
    if let Some(one) = numbered().find(|(number, _)| Some(*number) == wanted) {
        return Ok(vec![one]);
    }
    let lines = numbered()
        .take(MOST_LISTED)
        .map(|(number, trial)| format!("\n  {number}: {}", trial.describe()));
    let more = if count > MOST_LISTED { "\n  and more, which `askance gaze` lists" } else { "" };
    let holds = if count == 1 { "one trial".into() } else { format!("{count} trials") };
    bail!(
        "{}: holds {holds}; choose with --trial N, or give --all{}{more}",
        arguments.recording.display(),
        lines.collect::<String>()
    )
}

/// In a folder, the file with the stimulus's name, or else its stem, in any letter case.
fn stimulus_of(given: &Path, trial: &Trial) -> Result<PathBuf> {
    if !given.is_dir() {
        return Ok(given.to_owned());
    }
    let folder = given.display();
    let named = trial.stimulus.as_deref().with_context(|| {
        format!("{folder}: is a folder, but the recording names no stimulus; name the file")
    })?;
    let name = named.rsplit(['/', '\\']).next().unwrap_or(named).to_lowercase();
    let entries = given
        .read_dir()
        .with_context(|| format!("{folder}: cannot be listed; check its permissions"))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let with = |part: fn(&Path) -> Option<&std::ffi::OsStr>| {
        files.iter().find(|file| {
            part(file).is_some_and(|part| part.to_string_lossy().to_lowercase() == name)
        })
    };
    let found = with(Path::file_name).or_else(|| with(Path::file_stem)).cloned();
    found.with_context(|| {
        format!(
            "{folder}: has no stimulus {name:?}; put it there, or name its file and give --trial"
        )
    })
}

fn targets(arguments: &Arguments, stimulus: &Path, number: usize) -> Result<Targets> {
    let mut name = stimulus.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if arguments.all {
        name += &format!("-trial-{number}");
    }
    let place = |given: &PathBuf, ending: &str| {
        let is_folder =
            given.is_dir() || given.to_string_lossy().ends_with(std::path::is_separator);
        let is_file =
            askance_video::is_output(given) || askance_media::output_format(given).is_ok();
        ensure!(
            is_folder || !(arguments.all && is_file),
            "{}: names a file, but --all needs a folder",
            given.display()
        );
        Ok(if is_folder || arguments.all {
            given.join(format!("{name}{ending}"))
        } else {
            given.clone()
        })
    };
    let mut video = arguments.output.as_ref().map(|given| place(given, ".mp4")).transpose()?;
    let cumulative =
        arguments.cumulative.as_ref().map(|given| place(given, "-cumulative.png")).transpose()?;
    let stills = arguments
        .stills
        .as_ref()
        .map(|folder| if arguments.all { folder.join(&name) } else { folder.clone() });
    if video.is_none() && cumulative.is_none() && stills.is_none() {
        video = Some(format!("{name}.askance.mp4").into());
    }
    if let Some(video) = video.as_ref().filter(|video| !askance_video::is_output(video)) {
        bail!(
            "{}: names no video; end it with .mp4, .webm, .mov or .gif, or give --cumulative for a picture",
            video.display()
        );
    }
    if let Some(picture) = &cumulative {
        askance_media::output_format(picture)?;
        ensure!(
            video != cumulative,
            "{}: is named for two outputs; give each its own",
            picture.display()
        );
    }
    Ok(Targets { video, stills, cumulative })
}

fn replay(
    arguments: &Arguments,
    renderer: &Renderer,
    trial: &Trial,
    path: &Path,
    targets: &Targets,
    inputs: &Inputs,
) -> Result<()> {
    let (model, mode) = (&arguments.model, arguments.mode);
    let (stimulus, size, scale) =
        Stimulus::open(path, model.setup(mode, None)?.settings.background)?;
    let screen_ppd = |ratio: f64| {
        let setup = model.setup_on_screen(mode, scale, Some(ratio));
        setup.map_or(askance_model::REFERENCE_PPD, |setup| setup.settings.viewing.ppd() / ratio)
    };
    let track = trial
        .on_picture(size, arguments.reading.placement, screen_ppd)
        .with_context(|| arguments.recording.display().to_string())?;
    let setup = model.setup_on_screen(mode, scale, track.picture_per_screen_pixel)?;
    remark(format_args!("{mode} at {} on {}", setup.assumed, renderer.description()));
    remark(format_args!("{}: {}", path.display(), track.mapping));
    if track.share_off_picture > 0.5 {
        remark(format_args!(
            "warning: {:.0}% of the gaze falls off the picture; check --placement, --resolution and --fractions",
            100.0 * track.share_off_picture
        ));
    }
    Replay { arguments, renderer, stimulus, track, setup, inputs }.write(targets)
}
