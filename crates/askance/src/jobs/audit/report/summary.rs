//! What the report says of all its inputs together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{AuditedInput, Problem, entry, wording};
use crate::text::printable;

const MOST_CHANGES: usize = 6;

/// Each input's name, less the folders that all of them start with.
pub fn short_names(inputs: &[AuditedInput]) -> Vec<&str> {
    let first = inputs.first().map_or("", |it| &it.input);
    let is_shared = |&end: &usize| {
        inputs.iter().all(|it| it.input.len() > end && it.input.starts_with(&first[..end]))
    };
    let shared = first.rmatch_indices('/').map(|it| it.0 + 1).find(is_shared).unwrap_or(0);
    inputs.iter().map(|it| &it.input[shared..]).collect()
}

/// The changes that mend most, errors first. Like causes on several pages are one change, which leads to the first of
/// them. Only each input's first `most_causes` are in the report to be led to.
pub fn changes(inputs: &[AuditedInput], most_causes: usize) -> Vec<Value> {
    struct Change<'a> {
        first: &'a Problem,
        /// Numbered from 1.
        inputs: BTreeSet<usize>,
        elements: usize,
    }
    let mut changes = BTreeMap::new();
    for (number, input) in (1..).zip(inputs) {
        for cause in input.verdicts.causes().take(most_causes) {
            let first = &cause[0];
            let change = changes
                .entry((first.level, &first.title, &first.fix, first.colours.first()))
                .or_insert(Change { first, inputs: BTreeSet::new(), elements: 0 });
            change.inputs.insert(number);
            change.elements += cause.len();
        }
    }
    let mut changes: Vec<_> = changes.into_values().collect();
    changes.sort_by_key(|it| (it.first.level, Reverse((it.inputs.len(), it.elements))));
    let told = |Change { first, inputs, elements }: &Change| {
        json!({
            "input": inputs.first(),
            "number": first.cause,
            "level": wording::level(first.level),
            "title": printable(&first.title),
            "element": entry::element(&first.text, &first.selector, &first.frame),
            "message": printable(&first.message),
            "fix": printable(&first.fix),
            "inputs": inputs.len(),
            "elements": elements,
        })
    };
    changes.iter().take(MOST_CHANGES).map(told).collect()
}
