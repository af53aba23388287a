//! Which parts of a page are audited, and which findings are ignored.

use askance_scene::inventory::Identity;
use serde::{Deserialize, Serialize};

/// One rule's findings in one part of a page, which are counted but not reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    /// The rule's name.
    pub rule: String,
    /// A CSS selector, which also covers all that is in its matches. In a picture it is a finding's box.
    pub selector: String,
    /// Why, for whoever reads the configuration.
    pub reason: String,
}

/// By default all is audited, and nothing is ignored.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// CSS selectors. If there are any, only what is in their matches is audited.
    pub include: &'a [String],
    /// CSS selectors. Nothing in their matches is audited.
    pub exclude: &'a [String],
    /// What is audited, but not reported.
    pub ignore: &'a [Ignore],
}

impl Scope<'_> {
    /// The selectors that an inventory's parts must be numbered by: `include`, then `exclude`, then those of `ignore`.
    pub fn parts(&self) -> Vec<String> {
        let ignored = self.ignore.iter().map(|it| &it.selector);
        self.include.iter().chain(self.exclude).chain(ignored).cloned().collect()
    }

    pub(crate) fn includes(&self, element: &Identity) -> bool {
        self.include.is_empty() || element.traits.parts.iter().any(|&it| it < self.include.len())
    }

    pub(crate) fn excludes(&self, element: &Identity) -> bool {
        let excluded = self.include.len()..self.include.len() + self.exclude.len();
        element.traits.parts.iter().any(|it| excluded.contains(it))
    }

    /// The indices of those of `ignore` that cover an element.
    pub(crate) fn ignores(&self, rule: &str, element: &Identity) -> Vec<usize> {
        let first = self.include.len() + self.exclude.len();
        let covers = |&index: &usize| {
            let is_in_picture =
                element.traits.tag.is_empty() && self.ignore[index].selector == element.selector;
            self.ignore[index].rule == rule
                && (is_in_picture || element.traits.parts.contains(&(first + index)))
        };
        (0..self.ignore.len()).filter(covers).collect()
    }
}
