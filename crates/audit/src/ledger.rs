//! Gathering what the rules say: one finding for each element and rule, in order, with those of one cause together.

use std::collections::{HashMap, HashSet};

use askance_scene::inventory::{Aspect, Identity};

use crate::rules::Rule;
use crate::{
    Feedback, Known, Level, PathStop, Problem, Terms, Undecided, Verdicts, ZoomNeeded, known,
};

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

struct Entry {
    problem: Problem,
    /// A name for its cause.
    cause: String,
    element: Known,
    is_ignored: bool,
}

pub struct Ledger<'a> {
    terms: Terms<'a>,
    verdicts: Verdicts,
    findings: Vec<Entry>,
    /// The rule that is being applied, and the level that the user gave it.
    rule: (&'static str, Option<Level>),
    aspect: Aspect,
    /// The elements that it has decided, each with the index of any finding, and those that it has left undecided.
    decided: HashMap<Key, Option<usize>>,
    left: HashSet<Key>,
    /// If there is a baseline: each rule's elements, and those of them that it did not decide.
    present: HashSet<Known>,
    unjudged: HashSet<Known>,
}

impl<'a> Ledger<'a> {
    pub fn new(exempt: usize, terms: Terms<'a>) -> Self {
        Self {
            terms,
            verdicts: Verdicts { exempt, ..Verdicts::default() },
            findings: Vec::new(),
            rule: ("", None),
            aspect: Aspect::TextColour,
            decided: HashMap::new(),
            left: HashSet::new(),
            present: HashSet::new(),
            unjudged: HashSet::new(),
        }
    }

    pub fn begin(&mut self, rule: &Rule, level: Option<Level>) {
        (self.rule, self.aspect) = ((rule.name, level), rule.aspect);
        (self.decided, self.left) = (HashMap::new(), HashSet::new());
        self.verdicts.checked.insert(rule.name.into(), 0);
    }

    /// Whether an element is in the parts that are audited. A message is, wherever its step puts it.
    pub fn covers(&self, identity: &Identity) -> bool {
        let scope = self.terms.scope;
        !scope.excludes(identity) && (scope.includes(identity) || self.aspect == Aspect::Feedback)
    }

    fn note_presence(&mut self, identity: &Identity, is_judged: bool) {
        if !self.terms.baseline.is_empty() {
            let element = Known::of(self.rule.0, identity);
            self.unjudged.extend((!is_judged).then(|| element.clone()));
            self.present.insert(element);
        }
    }

    /// Whether an ignore covers what the rule has to say of an element.
    fn is_ignored(&mut self, identity: &Identity) -> bool {
        let ignores = self.terms.scope.ignores(self.rule.0, identity);
        self.verdicts.used_ignores.extend(&ignores);
        !ignores.is_empty()
    }

    /// Counts an element as decided. Any finding comes with a name for its cause, which is the same for all that one change mends.
    pub fn decide(&mut self, identity: &Identity, finding: Option<(Problem, String)>) {
        self.note_presence(identity, self.covers(identity));
        if !self.covers(identity) {
            return;
        }
        let entry = finding.map(|(problem, cause)| {
            let (rule, level) = (self.rule.0, self.rule.1.unwrap_or(problem.level));
            Entry {
                problem: Problem { rule: rule.into(), level, ..problem },
                cause: format!("{rule} {level:?} {cause}"),
                element: Known { level, ..Known::of(rule, identity) },
                is_ignored: self.is_ignored(identity),
            }
        });
        let index = self.decided.entry(key(identity)).or_default();
        match (entry, index.map(|index| &mut self.findings[index])) {
            (Some(entry), Some(earlier)) if entry.problem.rank() < earlier.problem.rank() => {
                *earlier = entry
            }
            (Some(entry), None) => {
                *index = Some(self.findings.len());
                self.findings.push(entry);
            }
            _ => {}
        }
        self.verdicts.checked.entry(self.rule.0.into()).and_modify(|it| *it = self.decided.len());
    }

    pub fn undecided(&mut self, identity: &Identity, why: &str) {
        self.note_presence(identity, false);
        // A walk that ends outside the included parts may never have reached them.
        let matters = self.covers(identity)
            || (self.aspect == Aspect::Focus && !self.terms.scope.excludes(identity));
        if matters && !self.is_ignored(identity) && self.left.insert(key(identity)) {
            let Identity { selector, frame, text, .. } = identity.clone();
            let (rule, why) = (self.rule.0.into(), why.into());
            self.verdicts.undecided.push(Undecided { rule, selector, frame, text, why });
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

    pub fn finish(self) -> Verdicts {
        let Self { terms, mut verdicts, mut findings, present, unjudged, .. } = self;
        verdicts.undecided.extend(of_empty_parts(&verdicts, terms.scope.include));
        findings.sort_by_key(|it| it.problem.rank());
        let found: Vec<_> = findings.iter().map(|it| it.element.clone()).collect();
        let (are_known, unpaired) = known::paired(&found, terms.baseline, &present);
        for entry in unpaired {
            let is_judged =
                verdicts.checked.contains_key(&entry.rule) && !unjudged.contains(&entry.element());
            let list = if is_judged { &mut verdicts.mended } else { &mut verdicts.next_baseline };
            list.push(entry.clone());
        }
        let (mut new, mut known, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, is_known) in findings.into_iter().zip(are_known) {
            verdicts.next_baseline.extend((!entry.is_ignored).then(|| entry.element.clone()));
            match entry.is_ignored {
                true => ignored.push(entry),
                false if is_known || terms.accepts_all => known.push(entry),
                false => new.push(entry),
            }
        }
        verdicts.next_baseline.sort();
        [verdicts.findings, verdicts.known, verdicts.ignored] = [new, known, ignored].map(by_cause);
        verdicts
    }
}

/// A part that was asked for, such as a dialog that has not opened, must not pass with nothing judged.
fn of_empty_parts(verdicts: &Verdicts, include: &[String]) -> Option<Undecided> {
    let is_empty =
        verdicts.undecided.is_empty() && verdicts.checked.values().all(|&count| count == 0);
    let rule =
        verdicts.checked.keys().next_back().filter(|_| is_empty && !include.is_empty())?.clone();
    let why = "it shows no text and no control, and may be hidden".into();
    Some(Undecided { rule, selector: include.join(", "), frame: None, text: String::new(), why })
}

/// Numbers the causes of some findings, which are in order, and puts those of each together.
fn by_cause(entries: Vec<Entry>) -> Vec<Problem> {
    let mut causes = HashMap::new();
    let numbered = |Entry { problem, cause, .. }| {
        let next = causes.len() + 1;
        Problem { cause: *causes.entry(cause).or_insert(next), ..problem }
    };
    let mut problems: Vec<_> = entries.into_iter().map(numbered).collect();
    problems.sort_by_key(|problem| problem.cause);
    problems
}
