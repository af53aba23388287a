//! From an audit's inputs, configuration and sitemaps to its tasks.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, ensure};
use askance_collect::secrets::{is_secret, parameters, printable_address};
use url::{Host, Url};

use super::Audit;
use super::config::{Config, Entry, Group};
use super::sitemap::{self, Lister};
use super::store::Disk;
use super::tasks::Task;
use crate::internal::{Input, Run, inputs};

pub struct Plan {
    /// The options of the whole audit.
    pub job: Audit,
    pub tasks: Vec<Task>,
    /// An error for each input that gave no task.
    pub unusable: Vec<Error>,
    /// The files that no output may replace.
    pub read: Vec<PathBuf>,
    /// Whether inputs have taken the place of the configuration's own pages.
    pub is_partial: bool,
}

/// One group's options for each of its devices, and what follows a page's name on that device.
type Variants = Vec<(Arc<Audit>, String)>;

struct Planner<'a> {
    /// What the user gave besides the configuration.
    given: &'a Audit,
    config: &'a Config,
    base: Option<Url>,
    run: &'a Run<'a>,
    plan: Plan,
    /// The options that each input already has a task with.
    planned: HashMap<OsString, Vec<Arc<Audit>>>,
}

impl Plan {
    pub fn of(given: &Audit, run: &Run) -> Result<Self> {
        let config = &Config::read(given.config.as_deref(), &Disk, run)?;
        let job = given.over(&config.shared.job);
        job.check(run)?;
        let base = job.base_url.as_deref().map(base_of).transpose()?;
        let is_partial = !given.inputs.is_empty() && config.pages.len() + config.lists.len() > 0;
        let plan =
            Self { is_partial, job, tasks: Vec::new(), unusable: Vec::new(), read: Vec::new() };
        let mut planner = Planner { given, config, base, run, plan, planned: HashMap::new() };
        match &given.config {
            Some(path) if given.inputs.is_empty() => planner.add_configured(path)?,
            _ => planner.add_given()?,
        }
        let mut plan = planner.plan;
        inputs::number_namesakes(plan.tasks.iter_mut().map(|it| &mut it.input));
        let mut counts = HashMap::<String, usize>::new();
        for task in &mut plan.tasks {
            let count = counts.entry(task.key.clone()).and_modify(|it| *it += 1).or_insert(1);
            task.key.extend((*count > 1).then(|| format!(" ({count})")));
        }
        Ok(plan)
    }
}

/// It ends with a slash, so that a relative path is under it.
fn base_of(text: &str) -> Result<Url> {
    let url = Input::new(Path::new(text))
        .ok()
        .and_then(|it| it.url().cloned())
        .filter(|it| it.scheme().starts_with("http"));
    let mut url =
        url.context("\0[base_url] is no web address; give one such as http://localhost:3000")?;
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}

impl Planner<'_> {
    fn add_given(&mut self) -> Result<()> {
        ensure!(
            !self.given.inputs.is_empty(),
            "there are no inputs; name a page or a screenshot, or give \0[config]"
        );
        let variants = self.variants(&self.config.shared)?;
        for given in &self.given.inputs {
            let as_path = given.to_str().filter(|it| it.starts_with('/') && !given.is_file());
            let found = inputs::within(
                &as_path.and_then(|it| self.under_base(it)).unwrap_or(given.clone()),
            );
            self.add_all(found, None, Path::new(""), &variants);
        }
        Ok(())
    }

    fn add_configured(&mut self, path: &Path) -> Result<()> {
        let Config { folder, shared, pages, lists, .. } = self.config;
        ensure!(
            !pages.is_empty() || !lists.is_empty(),
            "{}: names no pages; add a [[pages]] with a `url`, or a `sitemap`, or give inputs beside it",
            path.display()
        );
        for Entry { url, name, place, group } in pages {
            let variants = self.variants(group).with_context(|| place.clone())?;
            let found = inputs::within(&self.located(url, false).with_context(|| place.clone())?);
            self.add_all(found, name.as_deref(), folder, &variants);
        }
        let variants = self.variants(shared)?;
        for list in lists {
            let list =
                Input::new(&self.located(list, true).with_context(|| path.display().to_string())?);
            let listed = list.and_then(|it| self.listed(&it));
            self.add_all(listed, None, folder, &variants);
        }
        Ok(())
    }

    /// A path that starts with a slash is under the base's own path too.
    fn under_base(&self, path: &str) -> Option<PathBuf> {
        Some(
            self.base
                .as_ref()?
                .join(&format!("./{}", path.trim_start_matches('/')))
                .ok()?
                .as_str()
                .into(),
        )
    }

    /// What a configuration means by a page's or a list's name. With a base, only a list `may_be_a_file`.
    fn located(&self, name: &str, may_be_a_file: bool) -> Result<PathBuf> {
        let (file, is_whole) =
            (self.config.folder.join(name), !name.starts_with('/') && name.contains("://"));
        let is_file = file.exists() && name != "/" && (may_be_a_file || self.base.is_none());
        if let Some(address) = self.under_base(name).filter(|_| !is_file && !is_whole) {
            return Ok(address);
        }
        ensure!(
            is_file || !name.starts_with('/'),
            "a path needs a base; put `base_url = \"http://localhost:3000\"` at the top, or give \0[base_url]"
        );
        let is_address = !is_file
            && (is_whole || Input::new(Path::new(name)).is_ok_and(|it| it.url().is_some()));
        Ok(if is_address { name.into() } else { file })
    }

    fn variants(&self, Group { job, devices }: &Group) -> Result<Variants> {
        let job = Audit { output: self.plan.job.output.clone(), ..self.given.over(job) };
        job.check(self.run)?;
        if job.geometry.display.is_some() || devices.is_empty() {
            return Ok(vec![(Arc::new(job), String::new())]);
        }
        let on = |&device: &crate::jobs::Device| {
            let mut job = job.clone();
            job.geometry.display = Some(device);
            (Arc::new(job), format!(" ({})", device.name()))
        };
        Ok(devices.iter().map(on).collect())
    }

    fn listed(&mut self, list: &Input) -> Result<Vec<Input>> {
        let page = &self.plan.job.page;
        ensure!(
            !page.only_pages_and_pictures,
            "{}: is neither a page nor a picture; name one of those",
            list.as_given
        );
        self.plan.read.extend(list.file.clone());
        let lister =
            Lister { base: self.base.as_ref(), skip: &self.config.skip, page, run: self.run };
        let input = |url: &Url| {
            let mut input = Input::new(Path::new(url.as_str()))?;
            input.is_listed = true;
            Ok(input)
        };
        lister.pages(list)?.iter().map(input).collect()
    }

    /// A baseline knows a file by its path from the `folder`.
    fn add_all(
        &mut self,
        found: Result<Vec<Input>>,
        name: Option<&str>,
        folder: &Path,
        variants: &Variants,
    ) {
        let inputs = found.unwrap_or_else(|error| {
            self.plan.unusable.push(error);
            Vec::new()
        });
        for input in inputs {
            if sitemap::is_list(&input) && !input.is_listed {
                let listed = self.listed(&input);
                self.add_all(listed, None, folder, variants);
                continue;
            }
            let key = name.map_or_else(|| self.key(&input, folder), String::from);
            self.plan.read.extend(input.file.clone());
            for (job, ending) in variants {
                let planned = self.planned.entry(input.identity()).or_default();
                if name.is_none() && planned.contains(job) {
                    continue;
                }
                planned.push(job.clone());
                self.plan.read.extend(job.page.storage_state.clone());
                let mut input = input.clone();
                input.name = name.map_or(input.name.clone() + ending, |name| {
                    format!("{name}{ending}, at {}", input.name)
                });
                input.as_given = format!("{}{ending}", name.unwrap_or(&input.as_given));
                self.plan.tasks.push(Task { input, key: job.key(&key), job: job.clone() });
            }
        }
    }

    /// An input's name without what differs from one machine or deployment to the next, and without secrets.
    fn key(&self, input: &Input, folder: &Path) -> String {
        let Some(url) = input.url() else {
            let [file, folder] =
                [input.file.as_deref().unwrap_or(folder), &Path::new(".").join(folder)]
                    .map(crate::internal::resolved);
            return file.strip_prefix(folder).unwrap_or(&file).to_string_lossy().replace('\\', "/");
        };
        let is_local = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            other => matches!(other, Some(Host::Ipv6(address)) if address.is_loopback()),
        };
        let whole = printable_address(url.as_str());
        let origin =
            (is_local || input.is_listed).then(|| url.origin().ascii_serialization() + "/");
        let starts = self.base.iter().map(|it| printable_address(it.as_str())).chain(origin);
        let key = starts
            .filter_map(|it| whole.strip_prefix(&it).map(|rest| format!("/{rest}")))
            .next()
            .unwrap_or(whole);
        let plain =
            parameters(url).filter(|(name, value)| !is_secret(name, value) && !value.is_empty());
        match plain.map(|(name, value)| format!("{name}={value}&")).collect::<String>() {
            query if query.is_empty() => key,
            query => format!("{key} {:04x}", crc32fast::hash(query.as_bytes()) >> 16),
        }
    }
}

impl Audit {
    /// What a baseline knows a page by: its `name`, and what makes it look otherwise, as in "/basket (phone, dark)".
    pub(crate) fn key(&self, name: &str) -> String {
        let Self { geometry, page, .. } = self;
        let ways = [
            geometry.display.map(|it| it.name().into()),
            page.viewport.map(|[width, height]| format!("{width}x{height}")),
            page.zoom.map(|percent| format!("{percent}%")),
            page.dark.then(|| "dark".into()),
        ];
        match ways.into_iter().flatten().collect::<Vec<String>>() {
            ways if ways.is_empty() => name.into(),
            ways => format!("{name} ({})", ways.join(", ")),
        }
    }
}
