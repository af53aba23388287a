//! The addresses in a sitemap or a list, on one origin.

use std::collections::{HashSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::GzDecoder;
use serde::Deserialize;
use url::{Position, Url};

use super::store::{MOST_BYTES, text_of};
use crate::internal::{Input, Run};
use crate::jobs::Page;
use crate::text::counted;

/// As many addresses as the protocol allows in one sitemap, and the most sitemaps that an index may lead to.
const MOST_ADDRESSES: usize = 50_000;
const MOST_SITEMAPS: usize = 1000;

/// A `<urlset>` or a `<sitemapindex>`; see <https://www.sitemaps.org/protocol.html>.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Sitemap {
    url: Vec<Location>,
    sitemap: Vec<Location>,
}

#[derive(Deserialize)]
struct Location {
    loc: String,
}

/// Whether an input's name is that of a sitemap or a list.
pub fn is_list(input: &Input) -> bool {
    let name = input.url().map_or(input.name.as_str(), Url::path).to_lowercase();
    [".xml", ".xml.gz", ".txt"].iter().any(|ending| name.ends_with(ending))
}

pub struct Lister<'a> {
    /// What paths are under, if the user has said.
    pub base: Option<&'a Url>,
    /// The paths to leave out. A `*` stands for any text.
    pub skip: &'a [String],
    pub page: &'a Page,
    pub run: &'a Run<'a>,
}

impl Lister<'_> {
    /// The pages that a `list` names. Its origin is that of its own address, else the base's, else that of its first entry.
    pub fn pages(&self, list: &Input) -> Result<Vec<Url>> {
        let (name, mut home) = (&list.as_given, list.url().or(self.base).cloned());
        let (mut pages, mut elsewhere, mut skipped) = (Vec::new(), 0, 0);
        let (mut waiting, mut seen) =
            (VecDeque::from([list.clone()]), HashSet::from([list.identity()]));
        while let Some(next) = waiting.pop_front() {
            let (urls, is_index) = self.entries(&next, home.as_ref())?;
            let Some(first) = urls.first() else { continue };
            let home = &*home.get_or_insert_with(|| first.clone());
            // A site that is built for production names that origin, wherever it is served.
            let is_moved = self.base.is_some_and(|it| it.origin() == home.origin())
                && urls.iter().all(|it| it.origin() != home.origin());
            let own = if is_moved { first.origin() } else { home.origin() };
            if is_moved {
                let (from, to) = (own.ascii_serialization(), home.origin().ascii_serialization());
                self.run.note(format!("{name}: its paths on {from} are audited on {to}"));
            }
            for url in &urls {
                // This also keeps any password that the origin was given.
                let mut here = home.clone();
                here.set_path(url.path());
                here.set_query(url.query());
                here.set_fragment(url.fragment());
                if url.origin() != own {
                    elsewhere += 1;
                } else if self.skip.iter().any(|it| fits(it, &url[Position::BeforePath..])) {
                    skipped += 1;
                } else if is_index {
                    let inner = Input::new(Path::new(here.as_str()))?;
                    waiting.extend(seen.insert(inner.identity()).then_some(inner));
                } else {
                    pages.push(here);
                }
            }
            ensure!(
                pages.len() <= MOST_ADDRESSES && seen.len() <= MOST_SITEMAPS,
                "{name}: leads to over {MOST_ADDRESSES} pages or {MOST_SITEMAPS} sitemaps, which is past the limit; audit a part of it"
            );
        }
        ensure!(
            elsewhere == 0 || !pages.is_empty(),
            "{name}: has no address on its own origin; to audit its paths there, give that origin as \0[base_url]"
        );
        ensure!(
            !pages.is_empty(),
            "{name}: lists no pages{}; check that it is a sitemap, or has one address on each line",
            if skipped > 0 { " that are not skipped" } else { "" }
        );
        if elsewhere > 0 {
            self.run
                .warn(format!("{name}: left out {} on other origins", counted(elsewhere, "page")));
        }
        if skipped > 0 {
            self.run.note(format!("{name}: skipped {}", counted(skipped, "page")));
        }
        Ok(pages)
    }

    /// The addresses in one file, and whether they are those of more sitemaps.
    fn entries(&self, list: &Input, home: Option<&Url>) -> Result<(Vec<Url>, bool)> {
        let (name, mut bytes) = (&list.as_given, list.bytes(MOST_BYTES + 1, self.page, self.run)?);
        if bytes.starts_with(b"\x1f\x8b") {
            let packed = std::mem::take(&mut bytes);
            let read = GzDecoder::new(&packed[..]).take(MOST_BYTES + 1).read_to_end(&mut bytes);
            read.map_err(|_| anyhow!("{name}: is a damaged gzip file; make it again"))?;
        }
        let text = text_of(name, &bytes)?;
        let (kind, entries, is_index): (_, Vec<String>, _) = if text.trim_start().starts_with('<') {
            let Ok(Sitemap { url, sitemap }) = quick_xml::de::from_str(text.trim_start()) else {
                bail!(
                    "{name}: is not a sitemap in well-formed XML; check its name, and that the server has it"
                );
            };
            let is_index = url.is_empty();
            (
                "entry",
                if is_index { sitemap } else { url }.into_iter().map(|it| it.loc).collect(),
                is_index,
            )
        } else {
            ("line", text.lines().map(String::from).collect(), false)
        };
        let given = (1..)
            .zip(&entries)
            .map(|(number, it)| (number, it.trim()))
            .filter(|it| !it.1.is_empty() && !it.1.starts_with('#'));
        let url = |(number, entry): (usize, &str)| {
            let url = match entry.starts_with('/') {
                true => home.and_then(|home| home.join(entry).ok()),
                false => Input::new(&PathBuf::from(entry)).ok().and_then(|it| it.url().cloned()),
            };
            url.filter(|it| it.scheme().starts_with("http")).with_context(|| {
                format!("{name}: {kind} {number} is no web address; start it with https:// or http://, or with / and give \0[base_url]")
            })
        };
        Ok((given.map(url).collect::<Result<_>>()?, is_index))
    }
}

/// Whether all of a `path` fits a `pattern` in which `*` stands for any text.
fn fits(pattern: &str, path: &str) -> bool {
    let parts: Vec<_> = pattern.split('*').collect();
    let [first, middle @ .., last] = &parts[..] else { return pattern == path };
    let rest =
        middle.iter().fold(path.strip_prefix(first), |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
