//! The options of the JavaScript package. The generator of its types includes this file.

use askance::jobs::{Audit, Check, Page, Simulation};
use askance::options::{self, Field, Kind};

pub fn for_rendering() -> Vec<Field> {
    options::of::<Simulation>()
}

/// The package has no files and no pages, and gives the findings of one observer without pictures.
pub fn for_checking() -> Vec<Field> {
    let (mut fields, of_pages) = (options::of::<Check>(), options::of::<Page>());
    fields.retain(|field| {
        field.kind != Kind::Path
            && of_pages.iter().all(|it| it.name != field.name)
            && !["force", "observers", "backend", "mode", "curve", "grid"]
                .contains(&field.name.as_str())
    });
    fields
}

/// An audit of pixels in memory has no files and no pages.
pub fn for_auditing() -> Vec<Field> {
    let mut fields = options::of::<Audit>();
    let offered = ["observers", "rules", "display", "ppd", "screen", "scale"];
    fields.retain(|field| offered.contains(&field.name.as_str()));
    fields
}
