//! Telling the findings that a baseline knows from new ones.
//!
//! An element is known by its tag, its id and its words, and never by its place or its classes. Elements that are alike
//! in all three are counted, so one more of them is new.

use std::collections::{HashMap, HashSet};

use askance_scene::inventory::Identity;
use serde::{Deserialize, Serialize};

use crate::Level;

/// In characters: of an element's words, and of one word that is not taken for a token.
const LONGEST_TEXT: usize = 80;
const LONGEST_WORD: usize = 24;

/// A word with more digits may be a code, a card's number or a key.
const MOST_DIGITS: usize = 3;

/// One word in so many may be edited.
const WORDS_PER_EDIT: usize = 6;

/// Of changed findings with changed entries, word by word. The findings past this are new.
const MOST_COMPARISONS: usize = 1_000_000;

/// A finding as a baseline stores it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Known {
    /// The rule's name.
    pub rule: String,
    /// The start of the element's words, with `*` for each that may be private.
    pub text: String,
    /// Its tag's name. It is empty in a picture.
    pub tag: String,
    /// Its test id, its id or its field's name, unless those look generated.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// A warning that has become an error is new.
    pub level: Level,
}

impl Known {
    /// As an error.
    pub(crate) fn of(rule: &str, Identity { text, traits, .. }: &Identity) -> Self {
        let words: Vec<_> =
            text.split_whitespace().map(|it| if may_be_private(it) { "*" } else { it }).collect();
        let text = words.join(" ").chars().take(LONGEST_TEXT).collect();
        Self {
            rule: rule.into(),
            text,
            tag: traits.tag.clone(),
            id: traits.id.clone(),
            level: Level::Error,
        }
    }

    /// The same element, whatever the level.
    pub(crate) fn element(&self) -> Self {
        Self { level: Level::Error, ..self.clone() }
    }
}

/// Whether a word may be an address, a number that identifies someone, or a token.
fn may_be_private(word: &str) -> bool {
    let (digits, length) =
        (word.chars().filter(|it| it.is_numeric()).count(), word.chars().count());
    let is_token = word.is_ascii() && (length > LONGEST_WORD || (length >= 8 && digits > 0));
    is_token || digits > MOST_DIGITS || word.contains('@') || word.contains("://")
}

/// Counts, prices and dates change from day to day.
fn without_numbers(text: &str) -> String {
    let words = text.split(' ').filter(|word| *word != "*" && !word.contains(char::is_numeric));
    words.collect::<Vec<_>>().join(" ")
}

/// What a finding and an entry may have in common, from the surest. The second and third are for an element that has changed.
const LIKENESSES: [fn(&Known) -> Option<String>; 3] = [
    |it| Some(format!("{} {} {}", it.tag, it.id, it.text)),
    |it| (!it.id.is_empty()).then(|| it.id.clone()),
    |it| Some(without_numbers(&it.text)),
];

/// Says of each of the `found` whether an entry of the `baseline` stands for it, and gives the entries that stand for none.
/// `present` has every element that a rule looked at, as an error.
pub fn paired<'a>(
    found: &[Known],
    baseline: &'a [Known],
    present: &HashSet<Known>,
) -> (Vec<bool>, Vec<&'a Known>) {
    let (mut is_known, mut is_taken) = (vec![false; found.len()], vec![false; baseline.len()]);
    for (round, likeness) in LIKENESSES.iter().enumerate() {
        // An element that is still there as it was has not changed into another.
        let is_free = |&index: &usize| {
            !is_taken[index] && (round == 0 || !present.contains(&baseline[index].element()))
        };
        let mut alike = HashMap::<_, Vec<_>>::new();
        for index in (0..baseline.len()).filter(is_free) {
            let entry = &baseline[index];
            let Some(shared) = likeness(entry) else { continue };
            alike
                .entry((&entry.rule, shared, entry.level, entry.id.is_empty()))
                .or_default()
                .push(index);
        }
        // Errors come first among the findings, and so have the first claim on an error's entry.
        for (finding, is_known) in found.iter().zip(&mut is_known).filter(|it| !*it.1) {
            let Some(shared) = likeness(finding) else { continue };
            // Two ids that differ name two elements.
            let unnamed: &[_] =
                if round == 2 && !finding.id.is_empty() { &[true] } else { &[true, false] };
            let mut keys = [finding.level, Level::Error]
                .into_iter()
                .flat_map(|level| unnamed.iter().map(move |&it| (level, it)));
            if let Some(index) = keys.find_map(|(level, it)| {
                alike.get_mut(&(&finding.rule, shared.clone(), level, it))?.pop()
            }) {
                (*is_known, is_taken[index]) = (true, true);
            }
        }
    }
    let is_gone =
        |&index: &usize| !is_taken[index] && !present.contains(&baseline[index].element());
    let mut gone: Vec<_> =
        (0..baseline.len()).filter(is_gone).map(|index| (index, words(&baseline[index]))).collect();
    let unknown: Vec<_> = found.iter().zip(&mut is_known).filter(|it| !*it.1).collect();
    for (finding, is_known) in unknown.into_iter().take(MOST_COMPARISONS / gone.len().max(1)) {
        let own = words(finding);
        let is_its_own = |(index, left): &mut (usize, Vec<&str>)| {
            (may_have_become(&baseline[*index], finding) && takes_words(left, &own))
                .then_some(*index)
        };
        if let Some(index) = gone.iter_mut().find_map(is_its_own) {
            (*is_known, is_taken[index]) = (true, true);
        }
    }
    (is_known, baseline.iter().zip(is_taken).filter(|it| !it.1).map(|it| it.0).collect())
}

fn words(finding: &Known) -> Vec<&str> {
    finding.text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect()
}

fn may_have_become(entry: &Known, finding: &Known) -> bool {
    entry.rule == finding.rule
        && entry.level <= finding.level
        && (finding.id.is_empty() || finding.id == entry.id)
}

/// Takes a finding's `own` words from those `left` of an entry, if all of them are there, or all but one in every few.
/// So a sentence may be edited, or split by markup, but a copy of it finds no words left.
fn takes_words(left: &mut Vec<&str>, own: &[&str]) -> bool {
    let mut rest = left.clone();
    let taken = own
        .iter()
        .filter_map(|word| Some(rest.swap_remove(rest.iter().position(|it| it == word)?)))
        .count();
    let is_alike = taken > 0 && own.len() - taken <= own.len() / WORDS_PER_EDIT;
    if is_alike {
        *left = rest;
    }
    is_alike
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_finding() -> impl Strategy<Value = Known> {
        ("(focus|text-size)", "(Buy|Row [12])?", "[ap]", "(|buy|sell)", any::<bool>()).prop_map(
            |(rule, text, tag, id, is_error)| Known {
                rule,
                text,
                tag,
                id,
                level: if is_error { Level::Error } else { Level::Warning },
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn in_any_order_all_are_known_and_exactly_one_more_is_new(
            (baseline, mut found) in prop::collection::vec(any_finding(), 0..12).prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
            extra in any_finding(),
        ) {
            let count = |found: &mut Vec<Known>| {
                found.sort_by_key(|it| it.level);
                let (are_known, mended) = paired(found, &baseline, &found.iter().map(Known::element).collect());
                (are_known.iter().filter(|it| !**it).count(), mended.len())
            };
            prop_assert_eq!(count(&mut found), (0, 0));
            found.push(extra);
            prop_assert_eq!(count(&mut found), (1, 0));
        }
    }
}
