//! Gathering what the rules say: one finding for each element and rule, in order, with those of one cause together.

use std::collections::{HashMap, HashSet};

use askance_scene::inventory::Identity;

use crate::{Feedback, Level, PathStop, Problem, Undecided, Verdicts, ZoomNeeded};

/// An element, by its frame and its selector.
type Key = (Option<String>, String);

fn key(identity: &Identity) -> Key {
    (identity.frame.clone(), identity.selector.clone())
}

impl Problem {
    /// The parts that name an element.
    pub(crate) fn of(identity: &Identity) -> Self {
        let (Identity { selector, frame, text, screen, .. }, rect) =
            (identity.clone(), identity.bounds.rounded());
        Self { selector, frame, text, rect, worst_part: (screen, rect), ..Self::default() }
    }

    /// It is lower for a worse finding.
    fn rank(&self) -> (Level, i64) {
        (self.level, (1e4 * self.measured / self.needed) as i64)
    }
}

pub struct Ledger {
    verdicts: Verdicts,
    /// Each finding, with a name for its cause.
    findings: Vec<(Problem, String)>,
    /// The rule that is being applied, and the level that the user gave it.
    rule: (&'static str, Option<Level>),
    /// The elements that it has decided, each with the index of any finding, and those that it has left undecided.
    decided: HashMap<Key, Option<usize>>,
    left: HashSet<Key>,
}

impl Ledger {
    pub fn new(exempt: usize) -> Self {
        let verdicts = Verdicts { exempt, ..Verdicts::default() };
        Self {
            verdicts,
            findings: Vec::new(),
            rule: ("", None),
            decided: HashMap::new(),
            left: HashSet::new(),
        }
    }

    pub fn begin(&mut self, rule: &'static str, level: Option<Level>) {
        (self.rule, self.decided, self.left) = ((rule, level), HashMap::new(), HashSet::new());
        self.verdicts.checked.insert(rule.into(), 0);
    }

    /// Counts an element as decided. Any finding comes with a name for its cause, which is the same for all that one change mends.
    pub fn decide(&mut self, identity: &Identity, finding: Option<(Problem, String)>) {
        let index = self.decided.entry(key(identity)).or_default();
        if let Some((problem, cause)) = finding {
            let (rule, level) = (self.rule.0, self.rule.1.unwrap_or(problem.level));
            let finding = (
                Problem { rule: rule.into(), level, ..problem },
                format!("{rule} {level:?} {cause}"),
            );
            match index.map(|index| &mut self.findings[index]) {
                Some(earlier) if finding.0.rank() < earlier.0.rank() => *earlier = finding,
                Some(_) => {}
                None => {
                    *index = Some(self.findings.len());
                    self.findings.push(finding);
                }
            }
        }
        self.verdicts.checked.entry(self.rule.0.into()).and_modify(|it| *it = self.decided.len());
    }

    pub fn undecided(&mut self, identity: &Identity, why: &str) {
        if self.left.insert(key(identity)) {
            let Identity { selector, frame, text, .. } = identity.clone();
            self.verdicts.undecided.push(Undecided {
                rule: self.rule.0.into(),
                selector,
                frame,
                text,
                why: why.into(),
            });
        }
    }

    pub fn zoom(&mut self, needed: ZoomNeeded) {
        self.verdicts.zoom.push(needed);
    }

    pub fn path(&mut self, stop: PathStop) {
        self.verdicts.tab_path.push(stop);
    }

    pub fn feedback(&mut self, step: Feedback) {
        self.verdicts.feedback.push(step);
    }

    pub fn finish(mut self) -> Verdicts {
        self.findings.sort_by_key(|(problem, _)| problem.rank());
        let mut causes = HashMap::new();
        for (mut problem, cause) in self.findings {
            let next = causes.len() + 1;
            problem.cause = *causes.entry(cause).or_insert(next);
            self.verdicts.findings.push(problem);
        }
        self.verdicts.findings.sort_by_key(|problem| problem.cause);
        self.verdicts
    }
}
