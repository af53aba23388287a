//! The audit's rules, which say what is wrong with an [`Inventory`], for whom, and how to mend it. They know nothing
//! of browsers or files. Users get them through `askance`.

#![deny(missing_docs)]

mod audience;
mod changes;
mod colours;
mod estimates;
mod finding;
mod ledger;
mod records;
mod rules;

use askance_scene::inventory::Inventory;

pub use self::audience::Audience;
pub use self::finding::{Level, Moment, Problem, Shown, Undecided, Verdicts, ZoomNeeded};
use self::ledger::Ledger;
pub use self::records::{Feedback, MessageSeen, PathStop, SeenBy};
pub use self::rules::{RuleLevel, is_wanted, rule_names};

/// What a rule is given.
struct Case<'a> {
    inventory: &'a Inventory,
    audience: &'a Audience,
}

/// Applies every rule that `levels` does not turn off. Of two levels for one rule, the later holds.
pub fn audit(inventory: &Inventory, audience: &Audience, levels: &[RuleLevel]) -> Verdicts {
    let (case, mut ledger) = (Case { inventory, audience }, Ledger::new(inventory.exempt));
    for rule in rules::ALL {
        if !rule.is_on(levels) {
            continue;
        }
        ledger.begin(rule.name, rule.given(levels).and_then(|it| it.level));
        (rule.apply)(&case, &mut ledger);
        for missed in inventory.unmeasured.iter().filter(|it| it.aspects.contains(&rule.aspect)) {
            ledger.undecided(&missed.identity, &missed.why);
        }
    }
    ledger.finish()
}
