//! A TOML file's values with their lines, so that each error can say where it is. No message repeats a value that
//! may be a password.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub struct Source<'a> {
    path: &'a Path,
    /// The offset of each line's first byte.
    line_starts: Vec<usize>,
}

/// A value, or a key.
#[derive(Clone)]
pub struct Item<'a> {
    source: &'a Source<'a>,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &str) -> Self {
        Self {
            path,
            line_starts: [0]
                .into_iter()
                .chain(text.match_indices('\n').map(|it| it.0 + 1))
                .collect(),
        }
    }

    pub fn top(&'a self, table: Spanned<DeTable<'a>>) -> Item<'a> {
        Item { source: self, value: Spanned::new(table.span(), DeValue::Table(table.into_inner())) }
    }

    pub fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let remedy = match error.message() {
            "duplicate key" => {
                "give each key once. A list is either `pages = [\"/\", { url = \"/menu\" }]` or [[pages]] headings, and not both"
            }
            _ => "mend that line",
        };
        anyhow!(
            "{}: is not TOML ({}); {remedy}",
            self.place(error.span().map_or(0, |it| it.start)),
            error.message()
        )
    }

    fn place(&self, offset: usize) -> String {
        format!(
            "{}, line {}",
            self.path.display(),
            self.line_starts.partition_point(|&start| start <= offset)
        )
    }
}

/// Letter case, and hyphens for underscores, make no difference to a name.
fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

impl<'a> Item<'a> {
    /// The file's name and the line.
    pub fn place(&self) -> String {
        self.source.place(self.value.span().start)
    }

    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place())
    }

    /// For a name that is none of the `known` ones of its `kind`.
    pub fn unknown(&self, kind: &str, known: &[&str]) -> Error {
        let Ok(typed) = self.text() else {
            return self.error(format!("this must be a {kind} in quotes: {}", known.join(", ")));
        };
        let likeness =
            |name: &&&str| (1e6 * strsim::jaro_winkler(&plain(&typed), &plain(name))) as u32;
        let nearest = known.iter().max_by_key(likeness).unwrap_or(&"");
        self.error(format!(
            "there is no {kind} `{typed}`; did you mean `{nearest}`? There are {}",
            known.join(", ")
        ))
    }

    fn with(&self, value: Spanned<DeValue<'a>>) -> Self {
        Self { source: self.source, value }
    }

    pub fn data(&self) -> Result<Value> {
        Value::deserialize(ValueDeserializer::from(self.value.clone()))
            .map_err(|_| self.error("this number is too large"))
    }

    pub fn text(&self) -> Result<String> {
        let text =
            self.value.get_ref().as_str().filter(|it| !it.trim().is_empty() && !it.contains('\0'));
        text.map(|it| it.trim().into())
            .ok_or_else(|| self.error("this must be text in quotes, and not empty"))
    }

    /// A lone value stands for a list of one.
    pub fn list(&self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(items) => items.iter().map(|it| self.with(it.clone())).collect(),
            None => vec![self.clone()],
        }
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        self.list().iter().map(Self::text).collect()
    }

    /// The index of the `known` name that it is.
    pub fn choice(&self, kind: &str, known: &[&str]) -> Result<usize> {
        let typed = plain(&self.text().unwrap_or_default());
        known.iter().position(|it| plain(it) == typed).ok_or_else(|| self.unknown(kind, known))
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.value.get_ref().get(key).map(|it| self.with(it.clone()))
    }

    /// A table's keys and values, in the file's order.
    pub fn entries(&self) -> Result<Vec<(Self, Self)>> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.error("this must be a table, such as { key = \"value\" }"))?;
        let key = |it: &Spanned<std::borrow::Cow<'a, str>>| {
            self.with(Spanned::new(it.span(), DeValue::String(it.get_ref().clone())))
        };
        Ok(table.iter().map(|(name, value)| (key(name), self.with(value.clone()))).collect())
    }

    /// The same, with each key one of the `known`. One that belongs `elsewhere` has most likely been put under the wrong heading.
    pub fn table(
        &self,
        known: &[&'static str],
        elsewhere: &[&str],
    ) -> Result<Vec<(&'static str, Self)>> {
        let mut entries = Vec::<(&str, Self)>::new();
        for (name, value) in self.entries()? {
            if let Ok(index) = name.choice("key", elsewhere) {
                let remedy = if known.contains(&"pages") {
                    "put it under [[pages]]"
                } else {
                    "move it to the top of the file, above every [heading]"
                };
                return Err(
                    name.error(format!("`{}` does not belong here; {remedy}", elsewhere[index]))
                );
            }
            let key = known[name.choice("key", known)?];
            if entries.iter().any(|it| it.0 == key) {
                return Err(name.error(format!("`{key}` is given twice; keep one")));
            }
            entries.push((key, value));
        }
        Ok(entries)
    }
}
