//! The kinds of step, for front ends that take a step as its name and its values.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Refusal, help, schema_of};
use crate::jobs::Step;

/// One variant of [`Step`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepKind {
    /// Its name in snake case, such as `wait_for`.
    pub name: String,
    /// The names of its values, in their order.
    pub values: Vec<String>,
    /// The first paragraph of its comment.
    pub help: String,
}

/// Every kind of step but `scroll_by`, which is `scroll` with a number.
pub fn steps() -> Vec<StepKind> {
    let kind = |variant: &Value| {
        let (name, content) = variant["properties"].as_object()?.iter().next()?;
        let values = match content["properties"].as_object() {
            Some(fields) => fields.keys().cloned().collect(),
            None => vec![variant["title"].as_str().unwrap_or("selector").into()],
        };
        (name != "scroll_by").then(|| StepKind { name: name.clone(), values, help: help(variant) })
    };
    schema_of::<Step>()["oneOf"].as_array().into_iter().flatten().filter_map(kind).collect()
}

/// As [`tidied`], for a caller with messages of its own.
pub(crate) fn step(given: Value) -> Option<Value> {
    tidied(1, given).ok()
}

/// A step as serde reads it, from that form or from a list of its name and its values.
pub(super) fn tidied(number: usize, given: Value) -> Result<Value, Refusal> {
    let (kinds, is_of_type) = (steps(), !given.is_array() && !given.is_object());
    let step = match given.as_array().map(Vec::as_slice) {
        Some([name, pixels @ Value::Number(_)]) if name == "scroll" => json!({"scroll_by": pixels}),
        Some([Value::String(name), values @ ..]) => {
            let name = name.replace('-', "_");
            let kind = kinds.iter().find(|it| it.name == name && it.values.len() == values.len());
            json!({name: kind.map(|kind| match values {
                [only] => only.clone(),
                _ => kind.values.iter().cloned().zip(values.iter().cloned()).collect(),
            })})
        }
        _ => given,
    };
    // Serde's message could repeat a password.
    Step::deserialize(&step).map(|_| step).map_err(|_| {
        let usage = |kind: &StepKind| format!("{} ({})", kind.name, kind.values.join(", "));
        let known = kinds.iter().map(usage).collect::<Vec<_>>().join(", ");
        Refusal {
            is_of_type,
            message: format!("step {number} of \0[steps] is none of these: {known}"),
        }
    })
}
