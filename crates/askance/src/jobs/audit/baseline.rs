//! The file of known findings: JSON, sorted, with one finding on each line. See `docs/baselines.md`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::store::{Store, text_of};
use super::{Audit, Known};
use crate::internal::Run;
use crate::text::counted;

const FORMAT: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    #[serde(rename = "format")]
    _format: u64,
    pub pages: BTreeMap<String, Vec<Known>>,
}

impl Baseline {
    /// That of a `job`. It is empty if the job has none, or is about to make it afresh.
    pub fn of(job: &Audit, store: &dyn Store) -> Result<Self> {
        let Some(path) = &job.baseline else { return Ok(Self::default()) };
        match store.read(path)? {
            None if job.update_baseline => Ok(Self::default()),
            None => bail!(
                "{}: there is no such baseline; give \0[update_baseline] to make it",
                path.display()
            ),
            Some(bytes) => match Self::parse(path, &bytes) {
                Err(_) if job.update_baseline && (job.force || bytes.is_empty()) => {
                    Ok(Self::default())
                }
                parsed => parsed,
            },
        }
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (name, text) = (path.display(), text_of(path.display(), bytes)?);
        // Serde's own message may quote the file, which may be any file.
        let damaged = |error: serde_json::Error| {
            let cause = if text.contains("\n<<<<<<<") {
                "has a merge conflict"
            } else {
                "is damaged, or is no baseline,"
            };
            anyhow!(
                "{name}: {cause} at line {}; mend or restore it, or give \0[update_baseline] and \0[force] to write it afresh",
                error.line()
            )
        };
        if let Some(format) = serde_json::from_str::<Value>(&text).map_err(damaged)?["format"]
            .as_u64()
            .filter(|&it| it != FORMAT)
        {
            bail!(
                "{name}: is a baseline of format {format}, and this askance reads format {FORMAT}; update askance"
            );
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    /// Puts these pages into the `job`'s file. That is read again, since tests that run side by side may share it.
    pub fn save(self, job: &Audit, store: &dyn Store, run: &Run) -> Result<()> {
        let Some(path) = &job.baseline else { return Ok(()) };
        let _lock = store.lock(path)?;
        let mut whole = Self::of(job, store)?;
        let others = whole.pages.keys().filter(|it| !self.pages.contains_key(*it)).count();
        whole.pages.extend(self.pages);
        store.write(path, &whole.text())?;
        run.wrote(path);
        if others > 0 {
            run.note(format!(
                "{}: keeps {} that this run did not audit",
                path.display(),
                counted(others, "page")
            ));
        }
        Ok(())
    }

    fn text(&self) -> String {
        let page = |(key, entries): (&String, &Vec<Known>)| {
            let lines: Vec<_> = entries.iter().map(|it| format!("\n      {}", json!(it))).collect();
            format!("\n    {}: [{}\n    ]", json!(key), lines.join(","))
        };
        let pages: Vec<_> = self.pages.iter().map(page).collect();
        format!("{{\n  \"format\": {FORMAT},\n  \"pages\": {{{}\n  }}\n}}\n", pages.join(","))
    }
}
