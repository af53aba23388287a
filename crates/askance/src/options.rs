//! The options of a request as a front end offers them: listed from its schema, and read from data.
//!
//! A request's fields and their comments are the one source of the command's flags, the schemas for
//! assistants, and the keywords and types of Python and JavaScript.
//!
//! ```
//! use askance::jobs::Check;
//! use askance::options;
//!
//! let given = serde_json::json!({"targets": {"name": "a=b", "at": [0, 0, 9, 9]}, "full_page": true});
//! let given = given.as_object().unwrap().clone();
//! let job: Check = options::read(&options::of::<Check>(), given, Default::default())?;
//! assert!(job.page.full_page && job.targets[0].name.as_deref() == Some("a=b"));
//! # Ok::<(), options::Refusal>(())
//! ```

pub(crate) mod forms;
mod kind;
mod steps;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::forms::path;
pub use self::kind::Kind;
pub(crate) use self::steps::step;
pub use self::steps::{StepKind, steps};
use crate::text::Spelling;

/// Options by name.
pub type Data = Map<String, Value>;

/// A job, or a part of one, whose fields are options.
pub trait Request: JsonSchema + DeserializeOwned {}

impl<T: JsonSchema + DeserializeOwned> Request for T {}

/// One option of a request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the request, which [`Spelling::name`] turns into a front end's.
    pub name: String,
    /// What one value of it is.
    pub kind: Kind,
    /// Whether it takes a list of such values.
    pub is_list: bool,
    /// What stands for a value in a line of usage, such as `FILE`.
    pub placeholder: Option<String>,
    /// The first paragraph of its comment. [`Spelling::spell`] spells the options that it names.
    pub help: String,
    /// Its JSON Schema, which has no references.
    pub schema: Value,
    /// Reads a request that has this option alone.
    try_alone: fn(Data) -> serde_json::Result<()>,
}

/// Why options cannot be used. The message never repeats the text of a step.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// Whether an option is unknown or has the wrong type, as against a wrong value.
    pub is_of_type: bool,
    /// The cause and the remedy.
    pub message: String,
}

impl Refusal {
    fn of_type(message: String) -> Self {
        Self { is_of_type: true, message }
    }

    fn of_value(message: String) -> Self {
        Self { is_of_type: false, message }
    }
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The first paragraph of a comment, on one line. Each name in backticks is marked as an option.
fn help(schema: &Value) -> String {
    let comment = schema["description"].as_str().unwrap_or_default();
    let paragraph = comment.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let marks = ["", "\0["].into_iter().chain(["]", "\0["].into_iter().cycle());
    marks.zip(paragraph.split('`')).flat_map(|(mark, part)| [mark, part]).collect()
}

/// The options of a request, or of a part of one such as [`Page`](crate::jobs::Page), in their order.
pub fn of<T: Request>() -> Vec<Field> {
    let field = |(name, schema): (&String, &Value)| {
        let (kind, is_list) = Kind::of(schema);
        Field {
            name: name.clone(),
            kind,
            is_list,
            placeholder: schema["title"].as_str().map(String::from),
            help: help(schema),
            schema: schema.clone(),
            try_alone: |data| T::deserialize(data).map(drop),
        }
    };
    schema_of::<T>()["properties"].as_object().into_iter().flatten().map(field).collect()
}

/// Makes a request from the options that a user `given`, under the names of this `spelling`. Only those
/// that are `offered` are taken. Null stands for the default, and one value for a list of one.
pub fn read<T: Request>(offered: &[Field], given: Data, spelling: Spelling) -> Result<T, Refusal> {
    let read = || {
        let (names, mut data) = (offered.iter().map(|it| spelling.name(&it.name)), Data::new());
        let names: Vec<_> = names.collect();
        for (name, value) in given {
            let Some(index) = names.iter().position(|known| *known == name) else {
                let (name, names) = (name.escape_debug(), names.join(", "));
                return Err(Refusal::of_type(format!(
                    "there is no option {name} here; there are {names}"
                )));
            };
            if !value.is_null() {
                data.insert(offered[index].name.clone(), offered[index].tidied(value)?);
            }
        }
        T::deserialize(&data).map_err(|_| {
            // Serde does not say which field of a flattened struct it could not read.
            let refusal = |field: &Field| field.check(data.get(&field.name)?.clone()).err();
            let unknown = || Refusal::of_value("the options cannot be used together".into());
            offered.iter().find_map(refusal).unwrap_or_else(unknown)
        })
    };
    read().map_err(|it| Refusal { message: spelling.printable(it.message), ..it })
}

fn holds_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(holds_nul),
        Value::Object(fields) => fields.iter().any(|(key, it)| key.contains('\0') || holds_nul(it)),
        _ => false,
    }
}

impl Field {
    /// Fails unless the option can have this value. [`Spelling::printable`] makes the message fit to show.
    pub fn check(&self, value: Value) -> Result<(), Refusal> {
        let (name, value) = (&self.name, self.tidied(value)?);
        let Err(error) = (self.try_alone)(Data::from_iter([(name.clone(), value.clone())])) else {
            return Ok(());
        };
        let (cause, list) = (error.to_string(), if self.is_list { "a list, each " } else { "" });
        // Serde's own messages repeat the value, which may be a password under the wrong key.
        let is_serdes = ["invalid ", "unknown ", "missing "].iter().any(|it| cause.starts_with(it));
        let expected = self.kind.in_words();
        Err(match (&self.kind, value) {
            (Kind::Choice(_), Value::String(text)) => {
                Refusal::of_value(format!("\0[{name}] is {text:?}, but must be {expected}"))
            }
            _ if is_serdes => Refusal {
                is_of_type: !cause.starts_with("invalid value"),
                message: format!("\0[{name}] must be {list}{expected}"),
            },
            _ => Refusal::of_value(format!("\0[{name}]: {cause}")),
        })
    }

    /// The value in the form that serde reads.
    fn tidied(&self, value: Value) -> Result<Value, Refusal> {
        if holds_nul(&value) {
            let name = &self.name;
            return Err(Refusal::of_value(format!("\0[{name}] holds a NUL character; remove it")));
        }
        let one = |(number, value)| match (&self.kind, value) {
            (Kind::Choice(_), Value::String(text)) => Ok(text.trim().to_lowercase().into()),
            (Kind::Step, step) => steps::tidied(number, step),
            (_, other) => Ok(other),
        };
        match value {
            _ if !self.is_list => one((1, value)),
            Value::Array(items) => (1..).zip(items).map(one).collect(),
            only => Ok(Value::Array(vec![one((1, only))?])),
        }
    }
}
