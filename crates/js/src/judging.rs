//! Verdicts and the audit, for `package/judging.js` and `package/audit.js`.

use askance::figures::heat;
use askance::jobs::{Audit, AuditedPixels, Check, wording};
use askance::{Layout, Picture, live};
use serde_json::{json, to_string};
use wasm_bindgen::prelude::*;

use crate::arguments::{control, image, request, simulation};
use crate::figures::Figure;
use crate::offered;

/// Gives the findings as `askance check --json` does, and any warnings.
#[wasm_bindgen]
pub fn check(rgba: Vec<u8>, width: usize, height: usize, options: &str) -> Result<String, JsError> {
    let job: Check = request(&offered::for_checking(), options)?;
    let checked = job.run_on("image", image(rgba, width, height), &control())?;
    Ok(to_string(&(checked.findings.first(), checked.report.warnings))?)
}

/// Gives a line of `askance audit --json`, and what the command says beside it.
#[wasm_bindgen]
pub fn audit(
    rgba: Vec<u8>,
    width: usize,
    height: usize,
    name: &str,
    options: &str,
) -> Result<String, JsError> {
    let job: Audit = request(&offered::for_auditing(), options)?;
    let AuditedPixels { audited, looks_dense, report, .. } =
        job.findings_on(name, image(rgba, width, height), &control())?;
    let words = json!({
        "summary": wording::counts(std::slice::from_ref(&audited)),
        "notes": wording::zoom(&audited).collect::<Vec<_>>(),
        "looks_dense": looks_dense,
        "warnings": report.warnings,
    });
    Ok(to_string(&(audited, words))?)
}

#[wasm_bindgen]
pub struct Survey(live::Survey);

#[wasm_bindgen]
impl Survey {
    #[wasm_bindgen(constructor)]
    pub fn new(rgba: &[u8], width: usize, height: usize, options: &str) -> Result<Self, JsError> {
        let picture = Picture::new(rgba, width, height, Layout::Rgba)?;
        Ok(Self(live::Survey::new(&picture, &simulation(options)?.1)?))
    }

    pub fn first_fixation(&self) -> Vec<f64> {
        self.0.judge().first_fixation().into()
    }

    pub fn clutter(&self) -> f64 {
        self.0.judge().clutter()
    }

    pub fn element_at(&self, x: f64, y: f64) -> Result<String, JsError> {
        Ok(to_string(&self.0.element_at([x, y]))?)
    }

    pub fn judge(&mut self, x: f64, y: f64, area: &[usize]) -> Result<String, JsError> {
        let look = self.0.judge().look([x, y])?;
        Ok(to_string(&self.0.describe(area.try_into()?, &look)?)?)
    }

    pub fn letters(&self, x: f64, y: f64) -> Result<String, JsError> {
        Ok(to_string(&self.0.letters(&self.0.judge().look([x, y])?))?)
    }

    pub fn attention_map(&self, x: Option<f64>, y: Option<f64>) -> Result<Figure, JsError> {
        Figure::of(heat::attention(self.0.judge(), x.zip(y).map(Into::into)))
    }

    pub fn clutter_map(&self) -> Result<Figure, JsError> {
        Figure::of(Ok(heat::clutter(self.0.judge())))
    }
}
