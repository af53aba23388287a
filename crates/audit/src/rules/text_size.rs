//! Finds text that is too small to read at full speed, even when it is looked at.
//!
//! Reading slows sharply below a person's *critical print size*, and that size doubles between youth and the age of 85.
//!
//! ## Test
//!
//! The height of the font's small letters, as drawn, is set against each observer's critical print size at the device's
//! usual distance. It is an **error** for `typical` and for any observer that you add, and a **warning** for the others.
//!
//! | Observer | Critical print size | Roboto on the default laptop |
//! |---|---|--:|
//! | Up to 23 | 0.08 logMAR, where 0 is an x-height of 5 minutes of arc | 8.5px |
//! | 65 | 0.20 logMAR | 11.3px |
//! | 81 | 0.34 logMAR | 15.5px |
//! | With central loss | Twice the smallest size that is legible at their best spot | 87px for `central-scotoma:3` |
//!
//! The ages are from Calabrèse et al. (2016, 645 people), and the reserve of two is from Latham & Tabrett (2012). A tunnel or a lost
//! half field leaves the fovea its acuity, and so does not raise the size. For Chinese, young readers need 0.24 logMAR (Han et al. 2017),
//! which we take to be of a character's height, and use for Japanese and Korean too. Hebrew, Devanagari, Bengali and Thai are measured by
//! a letter with no ascender, which is our own choice.
//!
//! For an observer with low vision, the audit leads with the zoom at which the page reaches that size.
//!
//! ## Example
//!
//! ```html
//! <p style="font: 8px sans-serif">Your subscription renews each month.</p>
//! ```
//!
//! ## Fix
//!
//! The finding names the least whole size that passes for every observer.
//!
//! ```html
//! <p style="font: 12px sans-serif">Your subscription renews each month.</p>
//! ```

use askance_model::observer::Sight;
use askance_model::observer::reading::X_HEIGHT_OF_IDEOGRAPH;
use askance_scene::inventory::{Aspect, Passage, TextStyle};

use super::{Rule, on_pseudo};
use crate::audience::Member;
use crate::ledger::Ledger;
use crate::{Case, Level, Problem, ZoomNeeded, estimates};

pub const RULE: Rule = Rule { name: "text-size", aspect: Aspect::TextSize, apply };

/// The share of a page's words that counts as most of its text.
const MOST_WORDS: f64 = 0.9;

/// The most that Chrome, Edge and Firefox offer, in percent.
const MOST_BROWSER_ZOOM: u32 = 500;

struct Reader<'a> {
    member: &'a Member,
    /// Their critical print size, in CSS pixels.
    x_height: f64,
    has_low_vision: bool,
}

impl Reader<'_> {
    /// The height that some text's letters must have.
    fn needs(&self, style: &TextStyle) -> f64 {
        self.x_height / if style.is_ideographs { X_HEIGHT_OF_IDEOGRAPH } else { 1.0 }
    }

    /// How many times larger it must be.
    fn shortfall(&self, style: &TextStyle) -> f64 {
        self.needs(style) / style.letter_height
    }

    fn in_words(&self) -> String {
        match self.member.name.strip_prefix("age-").filter(|age| age.parse::<f64>().is_ok()) {
            Some(age) => format!("someone of {age}"),
            None if self.member.observer.is_typical() => "even a young reader".into(),
            None => format!("someone with {}", self.member.name),
        }
    }
}

/// In percent, on one of a browser's steps or beyond them.
fn zoom_for(shortfall: f64, case: &Case) -> u32 {
    ((case.audience.zoom * shortfall / 25.0).ceil() as u32 * 25).max(100)
}

fn apply(case: &Case, ledger: &mut Ledger) {
    let per_degree = case.audience.ppd / case.inventory.scale;
    let reader = |member| {
        let observer = &(member as &Member).observer;
        Reader {
            member,
            x_height: observer.critical_print_size().0 * per_degree,
            has_low_vision: observer.has_low_vision(),
        }
    };
    let readers: Vec<_> = case.audience.members.iter().map(reader).collect();
    let (sized, unsized_): (Vec<_>, Vec<_>) =
        case.inventory.passages.iter().partition(|it| it.style.letter_height > 0.0);
    unsized_
        .iter()
        .for_each(|it| ledger.undecided(&it.identity, "the height of its letters is not known"));
    for passage in &sized {
        match passage.extremes() {
            None => ledger.decide(&passage.identity, finding(passage, &readers, case)),
            Some(both) => estimates::size(both, |it| finding(it, &readers, case), ledger),
        }
    }
    let sized: Vec<_> = sized.into_iter().filter(|it| ledger.covers(&it.identity)).collect();
    for reader in readers.iter().filter(|it| it.has_low_vision && !sized.is_empty()) {
        let mut words: Vec<_> = sized
            .iter()
            .flat_map(|it| it.words.iter().map(|_| reader.shortfall(&it.style)))
            .collect();
        words.sort_by(f64::total_cmp);
        let [most_text, all_text] = [MOST_WORDS, 1.0]
            .map(|share| zoom_for(words[(share * (words.len() - 1) as f64) as usize], case));
        ledger.zoom(ZoomNeeded { observer: reader.member.name.clone(), most_text, all_text });
    }
}

fn tenths(value: f64, round: fn(f64) -> f64) -> f64 {
    round(10.0 * value) / 10.0
}

/// A picture tells no font's size, so this gives the height for the most demanding reader who needs no zoom, and any zoom for the `last`.
fn fix_in_picture(
    style: &TextStyle,
    unaided: Option<&Reader>,
    last: &Reader,
    case: &Case,
) -> String {
    /// The x-height of most typefaces is at least this share of their size.
    const X_HEIGHT: f64 = 0.5;
    let enlarge = unaided.map(|reader| {
        let height = tenths(reader.x_height, f64::ceil);
        format!(
            "Enlarge it until a small x is {height}px high, which in most typefaces is a size of {}px.",
            (height / X_HEIGHT).ceil()
        )
    });
    let least = style.estimate.map_or(style.letter_height, |it| it.letter_height[0]);
    let zoom = last.has_low_vision.then(|| {
        format!(
            "For {}, make sure that the design works at a zoom of {}%.",
            last.member.name,
            zoom_for(last.x_height / least, case)
        )
    });
    enlarge.into_iter().chain(zoom).collect::<Vec<_>>().join(" ")
}

fn finding(
    Passage { identity, style, .. }: &Passage,
    readers: &[Reader],
    case: &Case,
) -> Option<(Problem, String)> {
    let mut slowed: Vec<_> = readers.iter().filter(|it| it.shortfall(style) > 1.0).collect();
    let observers = slowed.iter().map(|it| it.member.name.clone()).collect();
    slowed.sort_by(|first, second| first.x_height.total_cmp(&second.x_height));
    let (first, last) = (*slowed.first()?, *slowed.last()?);
    let size_for =
        |reader: &Reader| (style.font_size / style.magnified * reader.shortfall(style)).ceil();
    let for_zoom =
        || format!("{}px, or a zoom of {}%", size_for(last), zoom_for(last.shortfall(style), case));
    let unaided = slowed.iter().rfind(|it| !it.has_low_vision);
    let on_pseudo = on_pseudo(style);
    let fix = match unaided {
        _ if style.estimate.is_some() => fix_in_picture(style, unaided.copied(), last, case),
        None => format!(
            "It needs a font-size of {}. Make sure that the page works {}.",
            for_zoom(),
            match zoom_for(last.shortfall(style), case) > MOST_BROWSER_ZOOM {
                true => "at a zoom of 400%; the rest must come from a magnifier",
                false => "at that zoom",
            }
        ),
        Some(reader) if last.has_low_vision => {
            format!(
                "Set font-size: {}px or more{on_pseudo}. For {} it needs {}.",
                size_for(reader),
                last.member.name,
                for_zoom()
            )
        }
        Some(reader) => format!("Set font-size: {}px or more{on_pseudo}.", size_for(reader)),
    };
    let (size, height, needed) = (
        tenths(style.font_size, f64::round),
        tenths(style.letter_height, f64::floor),
        tenths(first.needs(style), f64::ceil),
    );
    let letters = if style.is_ideographs { "characters" } else { "small letters" };
    let measured = match style.estimate {
        Some(_) => format!("Its {letters} are at most {height}px high"),
        None if style.magnified < 0.99 => {
            format!("It is scaled down to {size}px, where its {letters} are {height}px high")
        }
        None => format!("At {size}px its {letters} are {height}px high"),
    };
    let problem = Problem {
        level: if slowed.iter().any(|it| it.member.is_required) {
            Level::Error
        } else {
            Level::Warning
        },
        observers,
        title: if unaided.is_some() {
            "Too small to read with ease"
        } else {
            "Too small to read without more zoom"
        }
        .into(),
        message: format!(
            "{measured}; {} needs them {needed}px high to read at full speed.",
            first.in_words()
        ),
        fix,
        css: style.pseudo.is_empty().then(|| format!("font-size: {}px", size_for(last))),
        measured: height,
        needed,
        ..Problem::of(identity)
    };
    // One zoom mends all the text that is too small only for someone with low vision.
    Some((problem, unaided.map(|_| format!("{size} {height}")).unwrap_or_default()))
}
