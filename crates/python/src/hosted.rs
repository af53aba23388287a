//! The audit of a page that Playwright has open. Requests and replies cross as JSON.

use askance::hosted::{self, Disk, EVENTS, Gathered, Reply, Turn};
use askance::jobs::{Audit, Control};
use askance::options;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::spelling::SPELLING;
use crate::{bad_value, failed, keywords, process};

#[pyclass(unsendable)]
pub struct Hosted {
    audit: hosted::Hosted,
    gathered: Option<Box<Gathered>>,
}

fn control() -> Control {
    Control::default().with_spelling(SPELLING)
}

#[pymethods]
impl Hosted {
    #[new]
    fn new(given: &Bound<PyDict>, hosting: &str) -> PyResult<Self> {
        let mut fields = hosted::fields();
        fields.extend(options::of::<Audit>().into_iter().filter(|it| it.name == "output"));
        let (job, hosting) =
            (keywords::read(&fields, given)?, serde_json::from_str(hosting).map_err(bad_value)?);
        Ok(Self {
            audit: hosted::Hosted::new(&job, hosting, &Disk, &control()).map_err(failed)?,
            gathered: None,
        })
    }

    #[staticmethod]
    fn events() -> [&'static str; EVENTS.len()] {
        EVENTS
    }

    /// Gives the next request, or none once the page is measured.
    fn resume(&mut self, reply: Option<&str>, picture: &[u8]) -> PyResult<Option<String>> {
        let mut reply = reply.map(serde_json::from_str::<Reply>).transpose().map_err(bad_value)?;
        reply.iter_mut().for_each(|it| it.bytes = picture.into());
        match self.audit.resume(reply).map_err(failed)? {
            Turn::Ask(ask) => serde_json::to_string(&ask).map(Some).map_err(bad_value),
            Turn::Done(gathered) => {
                self.gathered = Some(gathered);
                Ok(None)
            }
        }
    }

    fn judge(&mut self, py: Python) -> PyResult<String> {
        let gathered = self.gathered.take().ok_or_else(|| bad_value("the page is not measured"))?;
        let judged = process::run(py, 0, || gathered.judge(&Disk, &control()))?.map_err(failed)?;
        serde_json::to_string(&judged).map_err(bad_value)
    }
}
