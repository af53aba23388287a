//! Maps of what was never readable: in each trial, and for what share of the participants.

use std::path::Path;

use anyhow::Result;
use askance_draw::{Align, Canvas, INK};
use image::{DynamicImage, RgbaImage};

use super::trials::Viewed;
use crate::internal::{Protected, Run, flatten, heat};
use crate::jobs::JobError;
use crate::{Region, Settings};

/// The height of each of the key's two lines, below the picture, and the size of its text. In pixels, for a picture 1440 wide.
const KEY_HEIGHT: f32 = 32.0;
const KEY_TEXT: f32 = 16.0;

const UNTINTED: &str = "Untinted: readable at some time, for all who are counted; or no letter";

/// Of one stimulus. A map has a value for each pixel, in rows: 1 for never readable, 0 for readable, and NaN
/// where there is no letter.
pub struct Maps<'a> {
    folder: &'a Path,
    stem: String,
    /// Pale and grey, so that the only colour is the map's.
    backdrop: RgbaImage,
    protected: &'a Protected,
    /// The participant whose trials are being added, and their map over all of those.
    current: Option<(String, Vec<f32>)>,
    /// Over the participants before: the sum of their values, and how many have one.
    sums: Vec<[f32; 2]>,
    participants: usize,
}

impl<'a> Maps<'a> {
    pub fn new(
        folder: &'a Path,
        name: &str,
        image: &DynamicImage,
        settings: &Settings,
        protected: &'a Protected,
    ) -> Self {
        let mut opaque = image.to_rgba8();
        flatten(&mut opaque, settings.background);
        let backdrop = DynamicImage::from(opaque).grayscale().into_rgba8();
        let sums = vec![[0.0; 2]; backdrop.len() / 4];
        Self {
            folder,
            stem: name.replace(['/', '.'], "-"),
            backdrop,
            protected,
            current: None,
            sums,
            participants: 0,
        }
    }

    /// One participant's trials must come together. Each of the `letters` says whether it `was_read`.
    pub fn add(
        &mut self,
        trial: &Viewed,
        letters: &[Region],
        was_read: &[bool],
        run: &Run,
    ) -> Result<()> {
        let (width, mut map) = (self.backdrop.width() as usize, vec![f32::NAN; self.sums.len()]);
        for (letter, &was_read) in letters.iter().zip(was_read) {
            for y in letter.y..letter.y + letter.height {
                // `min` passes over NaN.
                map[y * width + letter.x..][..letter.width]
                    .iter_mut()
                    .for_each(|it| *it = it.min(f32::from(!was_read)));
            }
        }
        let name = format!("recording-{}-trial-{}", trial.recording, trial.trial);
        self.write(&name, &map, &[(1.0, "Never readable in this trial".into())], run)?;
        match &mut self.current {
            Some((participant, own)) if *participant == trial.participant => {
                own.iter_mut().zip(map).for_each(|(own, new)| *own = own.min(new));
            }
            _ => {
                self.end_participant();
                self.current = Some((trial.participant.clone(), map));
            }
        }
        Ok(())
    }

    fn end_participant(&mut self) {
        let Some((_, map)) = self.current.take() else { return };
        self.participants += 1;
        for (sum, value) in self.sums.iter_mut().zip(map).filter(|(_, value)| !value.is_nan()) {
            *sum = [sum[0] + value, sum[1] + 1.0];
        }
    }

    pub fn finish(mut self, run: &Run) -> Result<()> {
        self.end_participant();
        if self.participants == 0 {
            return Ok(());
        }
        let shares: Vec<_> = self.sums.iter().map(|[sum, count]| sum / count).collect();
        let all = format!(
            "100% of {}: never readable",
            askance_gaze::counted(self.participants, "participant")
        );
        self.write(
            "share",
            &shares,
            &[(0.25, "25%".into()), (0.5, "50%".into()), (0.75, "75%".into()), (1.0, all)],
            run,
        )
    }

    fn write(&self, name: &str, map: &[f32], key: &[(f32, String)], run: &Run) -> Result<()> {
        let [picture, array] =
            ["png", "npy"].map(|ending| self.folder.join(format!("{}-{name}.{ending}", self.stem)));
        self.protected.check(&picture).and(self.protected.check(&array))?;
        askance_media::save(&picture, &self.painted(map, key), Default::default())
            .map_err(JobError::output)?;
        askance_media::write_atomically(&array, &npy(map, self.backdrop.width() as usize))
            .map_err(JobError::output)?;
        [picture, array].iter().for_each(|path| run.wrote(path));
        Ok(())
    }

    /// With the `key` below it.
    fn painted(&self, map: &[f32], key: &[(f32, String)]) -> DynamicImage {
        let (width, height) = self.backdrop.dimensions();
        let unit = (width as f32 / 1440.0).max(0.7);
        let mut image = RgbaImage::from_pixel(
            width,
            height + (2.0 * KEY_HEIGHT * unit) as u32,
            image::Rgba([255; 4]),
        );
        for ((shown, &own), &value) in image.pixels_mut().zip(self.backdrop.pixels()).zip(map) {
            *shown = if value > 0.0 { heat::marked(own, value) } else { own };
        }
        let mut canvas = Canvas { image: image.into() };
        let (mut x, y) = (KEY_TEXT * unit, height as f32 + KEY_HEIGHT * unit / 2.0);
        canvas.text(UNTINTED, [x, y + KEY_HEIGHT * unit], KEY_TEXT * unit, Align::Left, INK);
        for (value, label) in key {
            let [red, green, blue, _] = heat::marked(image::Rgba([255; 4]), *value).0;
            canvas.line([x, y], [x + KEY_TEXT * unit, y], KEY_TEXT * unit, [red, green, blue]);
            x += 2.0 * KEY_TEXT * unit;
            canvas.text(label, [x, y], KEY_TEXT * unit, Align::Left, INK);
            x += askance_draw::text_width(label, KEY_TEXT * unit) + 2.0 * KEY_TEXT * unit;
        }
        canvas.image
    }
}

/// NumPy's format, version 1.0: a magic string, the header's length, the header padded to 64 bytes, and the values.
fn npy(values: &[f32], width: usize) -> Vec<u8> {
    let header = format!(
        "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {width}), }}",
        values.len() / width
    );
    let mut bytes =
        [&b"\x93NUMPY\x01\x00"[..], &118_u16.to_le_bytes(), format!("{header:117}\n").as_bytes()]
            .concat();
    bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    bytes
}
