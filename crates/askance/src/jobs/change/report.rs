//! A check of a change as one web page.

use std::path::Path;

use anyhow::Result;
use image::RgbaImage;
use serde_json::json;

use super::findings::headline;
use super::{ChangeFindings, Pair};
use crate::Settings;
use crate::internal::html::moment::Moment;
use crate::internal::{Run, html};
use crate::scene::Bounds;
use crate::text::printable;

/// Only so many changes have pictures, the missed ones first.
const MOST_PICTURED: usize = 12;

/// `all` has each observer's findings, with the settings that they were judged with.
pub fn web_page(pair: &Pair, all: &[(ChangeFindings, Settings)], run: &Run) -> Result<String> {
    let mut each: Vec<_> =
        all.iter().flat_map(|it| it.0.changes.iter().map(move |change| (change, it))).collect();
    each.sort_by_key(|it| it.0.missed_from().is_none());
    let url = |image: RgbaImage| {
        Ok(html::data_url(&askance_media::encoded(
            Path::new("report.jpg"),
            &image.into(),
            Default::default(),
        )?))
    };
    let mut entries = Vec::new();
    for (change, (findings, settings)) in each {
        let (from, [before, after]) =
            (&change.from[change.missed_from().unwrap_or(0)], &pair.images);
        let drawn = || {
            let (gaze, subject) = (Some(from.gaze), Bounds::from(change.rect.map(|it| it as f64)));
            Moment {
                before: Some(before.clone()),
                after: after.clone(),
                eye: gaze,
                judged_from: gaze,
                subject,
                settings,
            }
            .drawn(run, url)
        };
        entries.push(json!({
            "name": printable(&change.name),
            "observer": printable(&findings.observer),
            "is_missed": change.missed_from().is_some(),
            "from": change.from,
            "moment": (entries.len() < MOST_PICTURED).then(drawn).transpose()?,
        }));
    }
    let findings: Vec<_> = all.iter().map(|it| it.0.clone()).collect();
    let outcome = match findings.iter().all(|it| it.passed) {
        _ if findings[0].rules.is_empty() => "plain",
        true => "passed",
        false => "failed",
    };
    let context = json!({
        "outcome": outcome,
        "headline": headline(&findings),
        "names": [printable(&findings[0].input), printable(&findings[0].then)],
        "geometry": findings[0].geometry.in_words,
        "entries": entries,
    });
    html::render(include_str!("report.html"), &context)
}
