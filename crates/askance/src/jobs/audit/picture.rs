//! Measuring a screenshot for an audit.

use anyhow::{Context, Result};
use image::DynamicImage;

use super::store::Disk;
use super::verdicts::{Judging, Subject};
use super::{Audit, Audited, Measured, Screens};
use crate::internal::{Input, Run, Scale};
use crate::jobs::{Control, Image, JobError};
use crate::scene::inventory::Inventory;
use crate::{Layout, Picture, Settings, inventory_of};

/// In CSS pixels. If even a picture's smaller text has such an x-height, it was probably taken on a high-density screen.
const UNLIKELY_LETTER_HEIGHT: f64 = 11.5;

/// Fewer passages than this may all be headings.
const ENOUGH_PASSAGES: usize = 5;

impl Audit {
    /// Audits a screenshot in memory in place of the `inputs`, under this `name`.
    pub fn run_on(&self, name: &str, image: Image, control: &Control) -> Result<Audited, JobError> {
        let (inputs, report) = Run::of(control, |run| {
            let job = self.configured(&Disk, run)?;
            self.page.unused(false, false).into_iter().for_each(|it| run.warn(it));
            let mut judging = Judging::new(&job, 1, &[], &Disk, run)?;
            let measured = job.measured_image(name, image.into_dynamic()?, None, run)?;
            judging.add(0, Subject { name, key: name, job: &job }, Ok(measured))?;
            judging.finish()
        })?;
        Ok(Audited { inputs, report })
    }

    pub(super) fn measured_picture(&self, input: &Input, run: &Run) -> Result<Measured> {
        let source = input.open(&self.page, self.geometry, run)?;
        self.measured_image(&input.name, source.content.into_picture(0.0)?, source.marked, run)
    }

    fn measured_image(
        &self,
        name: &str,
        image: DynamicImage,
        marked: Option<Scale>,
        run: &Run,
    ) -> Result<Measured> {
        let named = || name.to_owned();
        let scale =
            self.geometry.resolve(&Settings::default(), marked, None).with_context(named)?.scale;
        let pixels = image.into_rgba8();
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        let picture = Picture::new(pixels.as_raw(), width, height, Layout::Rgba)?;
        let inventory = inventory_of(&picture, scale.unwrap_or(1.0)).with_context(named)?;
        if scale.is_none() && looks_dense(&inventory) {
            run.warn(format!(
                "{name}: nearly all its text is large; if it is from a high-density screen, give \0[scale] 2 or 3, or small and faint text may pass"
            ));
        }
        let mut screens = Screens::default();
        screens.keep(0, pixels);
        Ok(Measured { inventory, marked, visit: None, screens })
    }
}

fn looks_dense(Inventory { passages, .. }: &Inventory) -> bool {
    let small = passages.iter().filter(|it| it.style.letter_height < UNLIKELY_LETTER_HEIGHT);
    passages.len() >= ENOUGH_PASSAGES && 3 * small.count() < passages.len()
}
