//! `askance audit`, with a real browser.
#![cfg(unix)]

mod baselines;
mod config;
mod coverage;
mod eyes;
mod feedback;
mod fixes;
mod focus;
mod listing;
mod many;
mod reports;
mod rules;
mod screenshots;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::check::lines;
use crate::web::rig::Browser;
use crate::{Folder, Ran};

const CONTRAST: &str = include_str!("../cases/audit/contrast.html");
const CONTROLS: &str = include_str!("../cases/audit/controls.html");

/// All text is too small for this observer, so the findings on size list all that was measured.
const LISTING_ALL: &str = "--for central-scotoma:20";

impl Folder {
    fn audit(&self, arguments: &str) -> Ran {
        let browser = Browser::new();
        self.finish(
            Self::command(&format!("audit {arguments}")).env("ASKANCE_BROWSER", browser.program()),
        )
    }

    fn page(&self, name: &str, body: &str) {
        let head =
            "<!doctype html><meta charset=utf-8><style>body { font: 16px 'DejaVu Sans' }</style>";
        fs::write(self.path(name), format!("{head}{body}")).unwrap();
    }
}

/// For tests that are not about the Tab walk or the window.
const QUICKLY: &str = "--rule focus=off --viewport 600x400";

/// The JSON for a page with this `body`.
#[track_caller]
fn audited(body: &str, options: &str) -> Value {
    let folder = Folder::new();
    folder.page("a.html", body);
    let ran = folder.audit(&format!("a.html --json {options}"));
    let [audited] = &lines(&ran)[..] else { panic!("{}", ran.err) };
    assert_eq!(ran.code, Some(if audited["passed"] == true { 0 } else { 3 }));
    audited.clone()
}

fn findings(audited: &Value) -> impl Iterator<Item = &Value> {
    audited["findings"].as_array().unwrap().iter()
}

/// The selectors of the findings that have this `value` for a `key`.
fn found(audited: &Value, key: &str, value: &str) -> BTreeSet<String> {
    let chosen = findings(audited).filter(|it| it[key] == value);
    chosen.map(|it| it["selector"].as_str().unwrap().into()).collect()
}

/// The selectors of a page's ids that have this `start`.
fn ids(page: &str, start: &str) -> BTreeSet<String> {
    let ids = page.split(" id=").skip(1).filter_map(|rest| rest[1..].split(['"', '\'']).next());
    ids.filter(|id| id.starts_with(start)).map(|id| format!("#{id}")).collect()
}
