//! Observers, which Python holds as JSON, so that they can be pickled and their tables are read only once.

use std::cell::RefCell;
use std::ffi::OsString;
use std::sync::mpsc;

use askance::Observer;
use askance::jobs::{Control, Event};
use pyo3::prelude::*;

use crate::{bad_value, failed};

/// Of `given` names and tables, and of any `points` of a field. Gives the JSON, the name and any warnings.
#[pyfunction]
pub fn read_observer(
    given: Vec<OsString>,
    points: Option<Vec<[f64; 3]>>,
) -> PyResult<(String, String, Vec<String>)> {
    let (sender, events) = mpsc::channel();
    let control = Control::default().listen(move |event| drop(sender.send(event)));
    let measured =
        points.map(|points| Observer::measured(&points)).transpose().map_err(bad_value)?;
    let observer = askance::jobs::read_observer(given, &control).map_err(failed)?;
    let observer = observer.and(measured.unwrap_or_default()).map_err(bad_value)?;
    let warnings = events
        .try_iter()
        .filter_map(|event| if let Event::Warning(text) = event { Some(text) } else { None });
    Ok((
        serde_json::to_string(&observer).map_err(bad_value)?,
        observer.to_string(),
        warnings.collect(),
    ))
}

/// The last is kept, since a field's map takes longer to make than a small picture takes to render.
pub fn restored(stored: &str) -> PyResult<Observer> {
    thread_local!(static LAST: RefCell<(String, Observer)> = RefCell::default());
    LAST.with_borrow_mut(|last| {
        if last.0 != stored {
            *last = (stored.into(), serde_json::from_str(stored).map_err(bad_value)?);
        }
        Ok(last.1.clone())
    })
}
