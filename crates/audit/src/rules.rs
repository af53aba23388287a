//! The rules, and the levels that a user gives them. Each rule's file opens with its page of the manual.

mod colour_only;
mod control_contrast;
mod feedback;
mod focus;
mod text_contrast;
mod text_size;

use std::str::FromStr;

use askance_scene::inventory::{Aspect, TextStyle};
use serde::{Deserialize, Serialize};

use crate::ledger::Ledger;
use crate::{Case, Level};

pub struct Rule {
    pub name: &'static str,
    /// It leaves undecided each element of which this could not be measured.
    pub aspect: Aspect,
    pub apply: fn(&Case, &mut Ledger),
}

pub const ALL: [Rule; 6] = [
    text_contrast::RULE,
    text_size::RULE,
    control_contrast::RULE,
    colour_only::RULE,
    focus::RULE,
    feedback::RULE,
];

impl Rule {
    /// Of two levels for it, the later holds.
    pub fn given<'a>(&self, levels: &'a [RuleLevel]) -> Option<&'a RuleLevel> {
        levels.iter().rfind(|it| it.rule == self.name)
    }

    pub fn is_on(&self, levels: &[RuleLevel]) -> bool {
        self.given(levels).is_none_or(|it| it.level.is_some())
    }
}

/// Whether any rule that `levels` leaves on needs this to be measured.
pub fn is_wanted(aspect: Aspect, levels: &[RuleLevel]) -> bool {
    ALL.iter().any(|rule| rule.aspect == aspect && rule.is_on(levels))
}

/// The name of each rule.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|rule| rule.name)
}

/// Such as " on its ::placeholder", to end a fix with. It is empty for an element's own text.
fn on_pseudo(style: &TextStyle) -> String {
    if style.pseudo.is_empty() { String::new() } else { format!(" on its {}", style.pseudo) }
}

/// The level of all one rule's findings. It is read from text such as `text-size=warn`, and as data it is that text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct RuleLevel {
    pub(crate) rule: String,
    /// None if the rule is off.
    pub(crate) level: Option<Level>,
}

impl RuleLevel {
    /// The rule's name, as [`rule_names`] spells it.
    pub fn rule(&self) -> &str {
        &self.rule
    }
}

impl FromStr for RuleLevel {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let plain =
            typed.to_lowercase().replace(' ', "").replace('_', "-").replace("color", "colour");
        let (name, level) = plain.split_once(['=', ':']).unwrap_or((&plain, ""));
        let rule = rule_names().find(|rule| *rule == name).ok_or_else(|| {
            format!(
                "`{typed}` names no rule; choose from {}",
                rule_names().collect::<Vec<_>>().join(", ")
            )
        })?;
        let level = match level {
            "off" => None,
            "warn" | "warning" => Some(Level::Warning),
            "error" => Some(Level::Error),
            _ => {
                return Err(format!(
                    "`{typed}` gives no level; write {rule}=off, {rule}=warn or {rule}=error"
                ));
            }
        };
        Ok(Self { rule: rule.into(), level })
    }
}

impl TryFrom<String> for RuleLevel {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl From<RuleLevel> for String {
    fn from(RuleLevel { rule, level }: RuleLevel) -> Self {
        let level =
            level.map_or("off", |level| if level == Level::Error { "error" } else { "warn" });
        format!("{rule}={level}")
    }
}
