//! The tools' arguments, which are the options of the library's jobs, and the limits on what they may reach.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use askance::Observer;
use askance::jobs::{Audit, Check, Control, Page, Render, Step, observer_parts, read_observer};
use askance::options::{self, Data, Field, Kind, Request};
use askance::text::Spelling;
use serde_json::{Value, json};

use super::paths;

/// The only paths that an assistant may give. Each has its guard, here or in the tools.
const GUARDED_PATHS: [&str; 3] = ["inputs", "output", "storage_state"];

/// Keys that an assistant may take from the command's flags, each with the key that it stands for.
const ALIASES: [(&str, &str); 2] = [("device", "display"), ("for", "observers")];

const ONE_INPUT: &str = "The path of a picture or an HTML file, or a URL.";
const REPORT: &str = "A new .html file for a report. Without it nothing is written.";

/// The options of one tool.
pub struct Form {
    fields: Vec<Field>,
    spelling: Spelling,
}

impl Form {
    /// It writes nothing, and looks at each thing in turn.
    pub fn audit() -> Self {
        let mut fields = options::of::<Audit>();
        let left_out = ["output", "look_at", "base_url", "update_baseline", "jobs"];
        fields.retain(|field| !left_out.contains(&field.name.as_str()));
        Self::new(fields, None, "")
    }

    pub fn render() -> Self {
        let output = "A new file for the picture at full size, such as seen.png. Without it nothing is written.";
        Self::new(options::of::<Render>(), None, output)
    }

    pub fn check() -> Self {
        Self::new(options::of::<Check>(), None, REPORT).without_mode()
    }

    pub fn compare() -> Self {
        let inputs = "Two or more paths of pictures or HTML files, or URLs.";
        Self::new(options::of::<Check>(), Some(inputs), REPORT).without_mode()
    }

    /// `inputs` and `output` describe those options. Without the first, the tool has one `input`.
    fn new(mut fields: Vec<Field>, inputs: Option<&str>, output: &str) -> Self {
        fields.retain(|field| match field.kind {
            Kind::Path => GUARDED_PATHS.contains(&field.name.as_str()),
            _ => !["force", "backend"].contains(&field.name.as_str()),
        });
        for field in &mut fields {
            match (field.name.as_str(), inputs) {
                ("inputs", Some(help)) => field.help = help.into(),
                ("inputs", None) => {
                    (field.help, field.schema) = (ONE_INPUT.into(), json!({"type": "string"}))
                }
                ("output", _) => field.help = output.into(),
                _ => {}
            }
        }
        let renamed: &[_] = if inputs.is_some() { &[] } else { &[("inputs", "input")] };
        Self { fields, spelling: Spelling { renamed, ..Spelling::FIELDS } }
    }

    /// Verdicts are the same in every mode.
    fn without_mode(mut self) -> Self {
        self.fields.retain(|field| !["mode", "curve", "grid"].contains(&field.name.as_str()));
        self
    }

    pub fn schema(&self) -> Data {
        let property = |field: &Field| {
            let mut schema = field.schema.as_object().cloned().unwrap_or_default();
            schema.retain(|key, _| key != "title" && key != "default");
            schema.insert("description".into(), self.spelling.spell(&field.help).into());
            (self.spelling.name(&field.name), schema.into())
        };
        Data::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), self.fields.iter().map(property).collect::<Data>().into()),
            ("required".into(), json!([self.spelling.name("inputs")])),
            ("additionalProperties".into(), false.into()),
        ])
    }
}

/// One call of a tool.
pub struct Call {
    pub arguments: Data,
    /// The environment variables that its steps may type into a page.
    pub allowed_variables: Vec<String>,
    pub control: Control,
}

impl Call {
    /// The job that the arguments ask for. Call [`guard`](Self::guard) before it is run.
    pub fn request<T: Request>(&self, form: &Form) -> Result<T> {
        let mut given = Data::new();
        for (key, mut value) in self.arguments.clone() {
            let key = ALIASES.iter().find(|alias| alias.0 == key).map_or(key, |it| it.1.into());
            if form.fields.iter().any(|it| it.name == key && it.kind == Kind::Observer) {
                value = self.with_tables_read(value)?;
            }
            given.insert(key, value);
        }
        Ok(options::read(&form.fields, given, form.spelling)?)
    }

    /// Refuses what an assistant may not reach, and expands the paths that it may.
    pub fn guard(&self, inputs: &mut [PathBuf], page: &mut Page) -> Result<()> {
        for path in inputs.iter_mut().chain(&mut page.storage_state) {
            *path = paths::readable(path.clone())?;
        }
        for (number, step) in (1..).zip(&page.steps) {
            ensure!(
                !matches!(step, Step::FillEnv { variable, .. } if !self.allowed_variables.contains(variable)),
                "step {number} (fill_env) is refused; to allow its variable, the user must start the server as `askance mcp --allow-env VARIABLE`"
            );
        }
        page.only_pages_and_pictures = true;
        Ok(())
    }

    /// Turns each observer's text into the observer's own data.
    fn with_tables_read(&self, value: Value) -> Result<Value> {
        let text = match value {
            Value::Array(each) => {
                return each.into_iter().map(|it| self.with_tables_read(it)).collect();
            }
            Value::String(text) if !text.contains('\0') => text,
            other => return Ok(other),
        };
        let mut all = Observer::default();
        for part in observer_parts(text.as_ref()) {
            let part = paths::readable(part.into())?;
            let observer = read_observer([&part], &self.control).map_err(|error| match part.is_file() {
                // The reader's message may quote the file.
                true => anyhow!("{}: is no table of a visual field; for the cause, give it to `askance check --observer`", part.display()),
                false => error.into(),
            })?;
            all = all.and(observer)?;
        }
        Ok(json!(all))
    }
}
