//! One trial's video, stills and cumulative picture.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use askance::Renderer;
use askance_draw::Canvas;
use askance_gaze::{Fixation, Track};
use askance_imaging::{Inputs, PreparedImage, Record};
use askance_media::Scale;
use askance_video::{Info, Reader};
use image::{DynamicImage, RgbaImage};

use super::{Arguments, scanpath};
use crate::film::{self, Film, Footage, Marks};
use crate::options::Setup;
use crate::{print, remark};

const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

/// A recording that ends this long before its video is worth a warning.
const SHORTFALL_MS: f64 = 1000.0;

pub enum Stimulus {
    /// As loaded, and opaque in 8 bits.
    Picture(DynamicImage, RgbaImage),
    Video(PathBuf, Info),
}

impl Stimulus {
    /// With its size, and its scale if the file says.
    pub fn open(path: &Path, background: [u8; 3]) -> Result<(Self, [u32; 2], Option<Scale>)> {
        let warn = |warning: &Option<String>| {
            warning
                .iter()
                .for_each(|warning| remark(format_args!("warning: {}: {warning}", path.display())));
        };
        if askance_video::is_video(path) {
            let info = askance_video::probe(path)?;
            warn(&info.warning);
            return Ok((
                Self::Video(path.to_owned(), info.clone()),
                [info.width, info.height],
                Scale::of(path),
            ));
        }
        let loaded = askance_imaging::load(path)?;
        warn(&loaded.warning);
        let mut opaque = loaded.image.to_rgba8();
        askance_imaging::flatten(&mut opaque, background);
        let size = opaque.dimensions().into();
        Ok((Self::Picture(loaded.image, opaque), size, loaded.scale))
    }
}

pub struct Targets {
    pub video: Option<PathBuf>,
    pub stills: Option<PathBuf>,
    pub cumulative: Option<PathBuf>,
}

pub struct Replay<'a> {
    pub arguments: &'a Arguments,
    pub renderer: &'a Renderer,
    pub stimulus: Stimulus,
    pub track: Track,
    pub setup: Setup,
    pub inputs: &'a Inputs,
}

impl Replay<'_> {
    pub fn write(&self, targets: &Targets) -> Result<()> {
        for file in targets.video.iter().chain(&targets.cumulative) {
            self.inputs.protect(file)?;
        }
        ensure!(
            !self.track.fixations.is_empty()
                || (targets.stills.is_none() && targets.cumulative.is_none()),
            "{}: the gaze never rests, so there are no fixations for --stills or --cumulative; check the geometry, or write a video",
            self.arguments.recording.display()
        );
        match (&targets.cumulative, &self.stimulus) {
            (Some(_), Stimulus::Video(path, _)) => {
                bail!(
                    "{}: is a video, which has no one picture to accumulate; give --stills in place of --cumulative",
                    path.display()
                )
            }
            (Some(file), Stimulus::Picture(image, opaque)) => {
                let fixations = &self.track.fixations;
                self.save(file, &mut self.prepare(image)?, opaque, fixations, fixations)?;
                print(file.display())?;
            }
            (None, _) => {}
        }
        if let Some(folder) = &targets.stills {
            self.stills(folder)?;
            print(folder.display())?;
        }
        if let Some(file) = &targets.video {
            self.video(file)?;
            print(file.display())?;
        }
        Ok(())
    }

    fn ppd(&self) -> f64 {
        self.setup.settings.viewing.ppd()
    }

    fn prepare(&self, image: &DynamicImage) -> Result<PreparedImage> {
        PreparedImage::new(self.renderer, image, &self.setup.settings)
    }

    fn save(
        &self,
        file: &Path,
        prepared: &mut PreparedImage,
        original: &RgbaImage,
        from: &[Fixation],
        path: &[Fixation],
    ) -> Result<()> {
        self.inputs.protect(file)?;
        let Arguments { scanpath, beside, .. } = *self.arguments;
        let marked = |image| {
            let mut canvas = Canvas { image };
            if scanpath {
                scanpath::draw(&mut canvas, path, None, self.ppd());
            }
            canvas.image
        };
        let gazes: Vec<_> = from.iter().map(|fixation| [fixation.x, fixation.y]).collect();
        let mut seen = marked(prepared.render(&gazes)?);
        if beside {
            seen = film::side_by_side(&marked(original.clone().into()), &seen)?;
        }
        let (backend, settings) = (self.renderer.backend(), self.setup.settings.clone());
        Record { backend, gazes, overlay: scanpath || beside, settings }.save(
            file,
            &seen,
            self.setup.scale,
        )
    }

    /// Of a video, each fixation gets the frame on show at its middle.
    fn stills(&self, folder: &Path) -> Result<()> {
        let fixations = &self.track.fixations;
        let (progress, digits) =
            (film::progress(fixations.len() as u64)?, fixations.len().to_string().len().max(3));
        let save = |index: usize, prepared: &mut PreparedImage, original: &RgbaImage| {
            let file = folder.join(format!("fixation-{:0digits$}.png", index + 1));
            progress.inc(1);
            self.save(
                &file,
                prepared,
                original,
                &fixations[index..=index],
                scanpath::trail(&fixations[..=index]),
            )
        };
        let (path, info) = match &self.stimulus {
            Stimulus::Video(path, info) => (path, info),
            Stimulus::Picture(image, opaque) => {
                let mut prepared = self.prepare(image)?;
                return (0..fixations.len())
                    .try_for_each(|index| save(index, &mut prepared, opaque));
            }
        };
        let mut reader = Reader::open(path)?;
        let (mut shown, mut next, mut outside) = (None, reader.next_frame()?, 0);
        for (index, fixation) in fixations.iter().enumerate() {
            let time_ms =
                fixation.start_ms + fixation.duration_ms / 2.0 - self.arguments.reading.offset;
            while let Some(frame) = next.take_if(|frame| frame.time_ms <= time_ms) {
                shown.replace(frame.image).into_iter().for_each(|old| reader.reuse(old));
                next = reader.next_frame()?;
            }
            match shown.as_ref().filter(|_| next.is_some() || time_ms <= info.duration_ms) {
                Some(image) => save(index, &mut self.prepare(&image.clone().into())?, image)?,
                None => outside += 1,
            }
        }
        ensure!(
            outside < fixations.len(),
            "{}: no fixation falls within the video; check --offset",
            path.display()
        );
        if outside > 0 {
            progress.suspend(|| {
                remark(format_args!(
                    "warning: {outside} fixations fall outside the video's time, and have no still"
                ))
            });
        }
        Ok(())
    }

    fn video(&self, file: &Path) -> Result<()> {
        let (track, offset) = (&self.track, self.arguments.reading.offset);
        let footage = match &self.stimulus {
            Stimulus::Picture(_, image) => {
                ensure!(
                    offset == 0.0 || offset < track.duration_ms,
                    "--offset is past the trial's end, at {:.0} ms",
                    track.duration_ms
                );
                let frames_per_second = self.arguments.fps.unwrap_or(DEFAULT_FRAMES_PER_SECOND);
                Footage::Still { image, duration_ms: track.duration_ms - offset, frames_per_second }
            }
            Stimulus::Video(path, info) => {
                if self.arguments.fps.is_some() {
                    remark("warning: --fps has no effect on a video, which keeps its own frames");
                }
                let shortfall = info.duration_ms - (track.duration_ms - offset);
                if shortfall > SHORTFALL_MS {
                    remark(format_args!(
                        "warning: the recording ends {:.1} s before the video; its last gaze is held",
                        shortfall / 1000.0
                    ));
                }
                Footage::Video(path)
            }
        };
        // Over a picture, movement within a fixation is mostly the tracker's noise. Over a video it may be pursuit.
        let gaze_at = if matches!(footage, Footage::Still { .. }) {
            Track::steady_gaze_at
        } else {
            Track::gaze_at
        };
        let gaze = |time_ms: f64| gaze_at(track, time_ms + offset);
        let marks = |canvas: &mut Canvas, time_ms: f64| {
            let begun =
                track.fixations.partition_point(|fixation| fixation.start_ms <= time_ms + offset);
            scanpath::draw(
                canvas,
                scanpath::trail(&track.fixations[..begun]),
                Some(gaze(time_ms)),
                self.ppd(),
            );
        };
        let film = Film {
            renderer: self.renderer,
            settings: &self.setup.settings,
            gazes: &|time_ms| vec![gaze(time_ms)],
            marks: self.arguments.scanpath.then_some(&marks as Marks),
            beside: self.arguments.beside,
        };
        film.write(footage, file)
    }
}
