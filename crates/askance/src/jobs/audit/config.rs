//! `askance.toml`: a site's pages, and how they are audited. See `docs/configuration.md`.

mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use toml::de::DeTable;

use self::table::{Item, Source};
use super::store::{Store, text_of};
use super::{Audit, Ignore, RuleLevel, rule_names};
use crate::internal::Run;
use crate::jobs::{Device, Geometry, Page, read_observer};
use crate::options::{self, Data, Field};
use crate::text::Spelling;

const FORMAT: u64 = 1;

const SPELLING: Spelling = Spelling { renamed: &[("timeout_s", "timeout")], ..Spelling::FIELDS };

/// The keys of the file's top alone, of a page alone, and of both.
const TOP_KEYS: [&str; 9] =
    ["format", "base_url", "pages", "sitemap", "addresses", "skip", "baseline", "output", "jobs"];
const PAGE_KEYS: [&str; 2] = ["url", "name"];
const SHARED_KEYS: [&str; 14] = [
    "devices",
    "observers",
    "rules",
    "ignore",
    "steps",
    "include",
    "exclude",
    "viewport",
    "zoom",
    "dark",
    "storage_state",
    "timeout",
    "scale",
    "ppd",
];

/// The options for some pages.
#[derive(Clone, Default)]
pub struct Group {
    pub job: Audit,
    /// Each page is audited on each of them.
    pub devices: Vec<Device>,
}

pub struct Entry {
    /// An address, a path under the base, or a file's name.
    pub url: String,
    pub name: Option<String>,
    /// The file's name and the entry's line, for messages.
    pub place: String,
    pub group: Group,
}

#[derive(Default)]
pub struct Config {
    /// What the names of files in it start from.
    pub folder: PathBuf,
    /// For the whole audit, and for the pages of its `lists`.
    pub shared: Group,
    pub pages: Vec<Entry>,
    /// Sitemaps and lists of addresses.
    pub lists: Vec<String>,
    /// The paths that are left out of those. A `*` stands for any text.
    pub skip: Vec<String>,
}

/// What the tables so far have said. A page's lists follow the top's, and its other values replace the top's.
#[derive(Clone, Default)]
struct Layers {
    options: Data,
    devices: Vec<Device>,
    ignore: Vec<Ignore>,
}

struct Reader<'a> {
    folder: &'a Path,
    fields: Vec<Field>,
    run: &'a Run<'a>,
}

impl Config {
    /// An empty one if there is no `path`.
    pub fn read(path: Option<&Path>, store: &dyn Store, run: &Run) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let missing =
            || format!("{}: there is no such configuration; check its name", path.display());
        let text = text_of(path.display(), &store.read(path)?.with_context(missing)?)?;
        let source = Source::new(path, &text);
        let table = DeTable::parse(&text).map_err(|error| source.syntax_error(&error))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Reader { folder, fields: options::of::<Audit>(), run }.config(source.top(table))
    }
}

impl Reader<'_> {
    fn config(&self, top: Item) -> Result<Config> {
        let (mut config, mut layers, mut pages) =
            (Config::default(), Layers::default(), Vec::new());
        // A later format may have keys that this one does not know.
        if let Some(format) = top.get("format").filter(|it| it.data().ok() != Some(FORMAT.into())) {
            return Err(format.error(format!(
                "this askance reads `format = {FORMAT}`; update askance, or mend the number"
            )));
        }
        for (key, item) in top.table(&[&TOP_KEYS[..], &SHARED_KEYS].concat(), &PAGE_KEYS)? {
            match key {
                "format" => {}
                "pages" => pages = item.list(),
                "sitemap" | "addresses" => config.lists.extend(item.texts()?),
                "skip" => config.skip = item.texts()?,
                _ => self.add(key, &item, &mut layers)?,
            }
        }
        for item in pages {
            let entry = self.page(&item, layers.clone())?;
            if entry.name.is_some() && config.pages.iter().any(|it| it.name == entry.name) {
                return Err(item.error("another page has this name; give each its own"));
            }
            config.pages.push(entry);
        }
        Ok(Config { folder: self.folder.into(), shared: self.group(layers)?, ..config })
    }

    fn page(&self, page: &Item, mut layers: Layers) -> Result<Entry> {
        let (mut url, mut name) = (page.text().ok(), None);
        let keys = if url.is_some() {
            Vec::new()
        } else {
            page.table(&[&PAGE_KEYS[..], &SHARED_KEYS].concat(), &TOP_KEYS)?
        };
        for (key, item) in keys {
            match key {
                "url" => url = Some(item.text()?),
                "name" => name = Some(item.text()?),
                _ => self.add(key, &item, &mut layers)?,
            }
        }
        let url = url.ok_or_else(|| {
            page.error(
                "this page has no `url`; give an address, a path such as \"/basket\", or a file",
            )
        })?;
        Ok(Entry { url, name, place: page.place(), group: self.group(layers)? })
    }

    fn group(&self, Layers { options, devices, ignore }: Layers) -> Result<Group> {
        Ok(Group {
            job: Audit { ignore, ..options::read(&self.fields, options, SPELLING)? },
            devices,
        })
    }

    fn add(&self, key: &str, item: &Item, layers: &mut Layers) -> Result<()> {
        let values = match key {
            "devices" => {
                let names: Vec<_> = Device::ALL.iter().map(|it| it.name()).collect();
                let device = |it: &Item| Ok(Device::ALL[it.choice("device", &names)?]);
                layers.devices = item.list().iter().map(device).collect::<Result<_>>()?;
                return Ok(());
            }
            "ignore" => {
                layers.ignore.extend(item.list().iter().map(ignore).collect::<Result<Vec<_>>>()?);
                return Ok(());
            }
            "rules" => item.entries()?.into_iter().map(level).collect::<Result<_>>()?,
            "observers" => item.list().iter().map(|it| self.observer(it)).collect::<Result<_>>()?,
            "steps" => item.list().iter().map(step).collect::<Result<_>>()?,
            "baseline" | "storage_state" => options::path(&self.folder.join(item.text()?)),
            "output" => {
                item.texts()?.iter().map(|it| options::path(&self.folder.join(it))).collect()
            }
            "include" | "exclude" => item.texts()?.into(),
            _ => item.data()?,
        };
        let field = self
            .fields
            .iter()
            .find(|it| SPELLING.name(&it.name) == key)
            .expect("each key is an option");
        field
            .check(values.clone())
            .map_err(|refusal| item.error(SPELLING.spell(&refusal.message)))?;
        match (layers.options.get_mut(key), values) {
            (Some(Value::Array(earlier)), Value::Array(more)) if field.is_list => {
                earlier.extend(more)
            }
            (_, value) => drop(layers.options.insert(key.into(), value)),
        }
        Ok(())
    }

    fn observer(&self, item: &Item) -> Result<Value> {
        let text = item.text()?;
        let given = Some(self.folder.join(&text)).filter(|it| it.is_file()).unwrap_or(text.into());
        Ok(json!(read_observer([given], self.run.control()).map_err(|error| item.error(error))?))
    }
}

fn rule(name: &Item) -> Result<String> {
    match format!("{}=off", name.text()?).parse::<RuleLevel>() {
        Ok(level) => Ok(level.rule().into()),
        Err(_) => Err(name.unknown("rule", &rule_names().collect::<Vec<_>>())),
    }
}

fn level((name, level): (Item, Item)) -> Result<Value> {
    let typed = format!("{}={}", rule(&name)?, level.text().unwrap_or_default());
    let unknown = |_| level.unknown("level", &["off", "warn", "error"]);
    Ok(json!(typed.parse::<RuleLevel>().map_err(unknown)?))
}

fn ignore(table: &Item) -> Result<Ignore> {
    const KEYS: [&str; 3] = ["rule", "selector", "reason"];
    let entries = table.table(&KEYS, &TOP_KEYS)?;
    let [name, selector, reason] = KEYS.map(|key| {
        let missing = || {
            table.error(format!(
                "this ignore has no `{key}`; give it a `rule`, a `selector` and a `reason`"
            ))
        };
        entries.iter().find(|it| it.0 == key).map(|it| &it.1).ok_or_else(missing)
    });
    Ok(Ignore { rule: rule(name?)?, selector: selector?.text()?, reason: reason?.text()? })
}

/// It is a table with one key, or a list of that name and its values.
fn step(item: &Item) -> Result<Value> {
    let kinds = options::steps();
    let names: Vec<_> = kinds.iter().map(|it| it.name.as_str()).collect();
    let (name, values) = match (item.entries(), &item.list()[..]) {
        (Ok(entries), _) if entries.len() == 1 => (entries[0].0.clone(), entries[0].1.list()),
        (Err(_), [name, values @ ..]) if !values.is_empty() => (name.clone(), values.to_vec()),
        _ => return Err(item.error("a step does one thing; write it as { click = \"#menu\" } or { fill = [\"#email\", \"text\"] }")),
    };
    let kind = &kinds[name.choice("step", &names)?];
    let values: Vec<_> = values.iter().map(Item::data).collect::<Result<_>>()?;
    let step = match &values[..] {
        [fields @ Value::Object(_)] => json!({&kind.name: fields}),
        _ => [kind.name.as_str().into()].into_iter().chain(values).collect(),
    };
    let usage = || {
        item.error(format!(
            "`{}` takes its {}, in quotes",
            kind.name,
            kind.values.join(" and its ")
        ))
    };
    options::step(step).ok_or_else(usage)
}

impl Audit {
    /// With the shared options of any `config`, but none of its pages, and checked.
    pub(crate) fn configured(&self, store: &dyn Store, run: &Run) -> Result<Self> {
        let job = self.over(&Config::read(self.config.as_deref(), store, run)?.shared.job);
        job.check(run).map(|()| job)
    }

    /// These options, with those of a configuration's `file` wherever they give none. Lists have the file's first.
    pub(super) fn over(&self, file: &Self) -> Self {
        fn both<T: Clone>(first: &[T], second: &[T]) -> Vec<T> {
            [first, second].concat()
        }
        let (own, page) = (self.geometry, &self.page);
        Self {
            inputs: Vec::new(),
            base_url: self.base_url.clone().or(file.base_url.clone()),
            observers: both(&file.observers, &self.observers),
            rules: both(&file.rules, &self.rules),
            include: both(&file.include, &self.include),
            exclude: both(&file.exclude, &self.exclude),
            ignore: both(&file.ignore, &self.ignore),
            baseline: self.baseline.clone().or(file.baseline.clone()),
            output: if self.output.is_empty() { &file.output } else { &self.output }.clone(),
            jobs: self.jobs.or(file.jobs),
            geometry: Geometry {
                ppd: own.ppd.or(file.geometry.ppd.filter(|_| own.screen.is_none())),
                scale: own.scale.or(file.geometry.scale),
                ..own
            },
            page: Page {
                viewport: page.viewport.or(file.page.viewport),
                zoom: page.zoom.or(file.page.zoom),
                dark: page.dark || file.page.dark,
                storage_state: page.storage_state.clone().or(file.page.storage_state.clone()),
                timeout_s: page.timeout_s.or(file.page.timeout_s),
                steps: both(&file.page.steps, &page.steps),
                ..page.clone()
            },
            ..self.clone()
        }
    }
}
