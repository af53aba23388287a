//! Measuring a screenshot for an audit.

use anyhow::{Context, Result};
use image::DynamicImage;

use super::report::Reporter;
use super::store::Disk;
use super::verdicts::{Judging, Subject};
use super::{Audit, Audited, AuditedInput, Measured, Screens};
use crate::internal::{Input, Run, Scale};
use crate::jobs::{Control, Image, JobError, Report};
use crate::scene::inventory::Inventory;
use crate::{Layout, Picture, Settings, inventory_of};

/// In CSS pixels. If even a picture's smaller text has such an x-height, it was probably taken on a high-density screen.
const UNLIKELY_LETTER_HEIGHT: f64 = 11.5;

/// Fewer passages than this may all be headings.
const ENOUGH_PASSAGES: usize = 5;

/// What [`Audit::findings_on`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditedPixels {
    /// What the rules found.
    pub audited: AuditedInput,
    /// Whether nearly all its text is large, as it is when the scale is too low.
    pub looks_dense: bool,
    /// It has the warnings.
    pub report: Report,
}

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

    /// The same with no configuration, baseline or output, so that a wasm module need not hold their code.
    pub fn findings_on(
        &self,
        name: &str,
        image: Image,
        control: &Control,
    ) -> Result<AuditedPixels, JobError> {
        let ((audited, looks_dense), report) = Run::of(control, |run| {
            self.check(run)?;
            let measured = self.measured_image(name, image.into_dynamic()?, None, run)?;
            Ok((self.judge(name, &measured, &[], run)?.0, looks_dense(&measured.inventory)))
        })?;
        Ok(AuditedPixels { audited, looks_dense, report })
    }

    /// The report on a screenshot in memory, as one web page.
    pub fn report_on(
        &self,
        name: &str,
        image: Image,
        control: &Control,
    ) -> Result<String, JobError> {
        let reported = |run: &Run| {
            self.check(run)?;
            run.expect(1);
            let measured = self.measured_image(name, image.into_dynamic()?, None, run)?;
            let ((audited, audience), mut reporter) =
                (self.judge(name, &measured, &[], run)?, Reporter::new(1));
            reporter.add(0, &audited, &audience, &measured.screens, &measured.inventory, run);
            reporter.web_page(&[audited], run)
        };
        Ok(Run::of(control, reported)?.0)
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
