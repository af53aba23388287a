//! The audit's rules, which say what is wrong with an [`Inventory`], for whom, and how to mend it. They know nothing
//! of browsers or files. Users get them through `askance`.

#![deny(missing_docs)]

mod audience;
mod changes;
mod colours;
mod estimates;
mod finding;
mod known;
mod ledger;
mod records;
mod rules;
mod scope;

use askance_scene::inventory::Inventory;

pub use self::audience::Audience;
pub use self::finding::{Level, Moment, Problem, Shown, Undecided, Verdicts, ZoomNeeded};
pub use self::known::Known;
use self::ledger::Ledger;
pub use self::records::{Feedback, MessageSeen, PathStop, SeenBy};
pub use self::rules::{RuleLevel, is_wanted, rule_names};
pub use self::scope::{Ignore, Scope};

/// What a rule is given.
struct Case<'a> {
    inventory: &'a Inventory,
    audience: &'a Audience,
}

/// What a user asks of an audit.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// Of two levels for one rule, the later holds.
    pub levels: &'a [RuleLevel],
    /// The inventory's parts must be its [`parts`](Scope::parts).
    pub scope: Scope<'a>,
    /// The findings that are known already.
    pub baseline: &'a [Known],
    /// Whether every finding counts as known, as when a baseline is being updated.
    pub accepts_all: bool,
}

/// Applies every rule that the `terms` do not turn off.
pub fn audit(inventory: &Inventory, audience: &Audience, terms: Terms) -> Verdicts {
    let (case, mut ledger) = (Case { inventory, audience }, Ledger::new(inventory.exempt, terms));
    let levels = terms.levels;
    for rule in rules::ALL {
        if !rule.is_on(levels) {
            continue;
        }
        ledger.begin(&rule, rule.given(levels).and_then(|it| it.level));
        (rule.apply)(&case, &mut ledger);
        for missed in inventory.unmeasured.iter().filter(|it| it.aspects.contains(&rule.aspect)) {
            ledger.undecided(&missed.identity, &missed.why);
        }
    }
    ledger.finish()
}
