//! Joining phrases into passages, with bounds on their sizes from the proportions that typefaces share.

use askance_model::units::{Rect, Size};
use askance_model::verdicts::BLOCK_GAP;
use askance_scene::inventory::{Estimate, Paint, Passage, TextStyle, Word};

use super::heights::Heights;
use super::identity;
use super::ink::Colour;
use super::phrase::Phrase;
use crate::groups::groups;

/// The least and the most, as shares of a font's size: its x-height, and the height of its capitals, digits and ascenders.
const SMALL_OF_SIZE: [f32; 2] = [0.43, 0.58];
const TALL_OF_SIZE: [f32; 2] = [0.65, 0.8];

/// The x-height as a share of the height of capitals. A Chinese character reads as such a capital does.
const SMALL_OF_CAPITAL: [f32; 2] = [0.68, 0.8];

/// So many letters of one height, with no descender, are capitals or digits. Fewer may be small letters, as in "answers".
const SURELY_CAPITALS: usize = 10;

/// How far a true height may lie from the measured one, in the picture's pixels. Below [`SNAPPED_UNDER`] pixels to each CSS pixel,
/// browsers may snap letters to whole pixels, mostly upwards.
const HEIGHT_ERROR: [f32; 2] = [-0.25, 0.6];
const SNAPPED_HEIGHT_ERROR: [f32; 2] = [-0.7, 0.45];
const SNAPPED_UNDER: f32 = 1.5;

/// Strokes as a share of the height of capitals: the thinnest that may be bold, and the thinnest that are.
const BOLD_STROKE: [f32; 2] = [0.145, 0.2];

/// A line at the picture's top or bottom edge may be so many times as high as what shows of it.
const MOST_CUT: f64 = 4.0;

/// Lines are of one size and weight if their heights, and their strokes, are within these factors.
const SAME_HEIGHT: f32 = 1.07;
const SAME_STROKE: f32 = 1.35;

/// The lines of a paragraph make one passage. They are in order from the top.
pub fn of(phrases: &[Phrase], picture: Size, scale: f64) -> Vec<Passage> {
    let rects: Vec<_> = phrases.iter().map(|it| it.rect).collect();
    let leading = |rect: Rect| BLOCK_GAP * rect.size().height as f64;
    let reach = |rect: Rect| rect.grown(leading(rect) as usize + 1, picture);
    let is_continued = |first: usize, second: usize| {
        let [across, down] = rects[first].gaps(rects[second]);
        across < 0.0 && down <= leading(rects[first]) && is_alike(&phrases[first], &phrases[second])
    };
    let passage = |group: Vec<usize>| {
        passage(
            &group.into_iter().map(|index| &phrases[index]).collect::<Vec<_>>(),
            picture,
            scale as f32,
        )
    };
    let mut passages: Vec<_> =
        groups(&rects, reach, is_continued).into_iter().filter_map(passage).collect();
    passages.sort_by_key(|it| {
        let [left, top, ..] = it.identity.bounds.rounded();
        (top, left)
    });
    passages
}

fn is_alike(first: &Phrase, second: &Phrase) -> bool {
    let within = |factor: f32, one: f32, other: f32| one.max(other) <= factor * one.min(other);
    let [one, other] = [first.heights, second.heights];
    let is_one_size = match (one.small, other.small) {
        (Some(one), Some(other)) => within(SAME_HEIGHT, one, other),
        _ => within(SAME_HEIGHT, one.tallest, other.tallest),
    };
    is_one_size
        && within(SAME_STROKE, first.stroke_width, second.stroke_width)
        && first.ink.may_match(&second.ink)
}

fn rounded(colour: Colour) -> [u8; 3] {
    colour.map(|it| it.round() as u8)
}

/// Its colour is that of the line that shows it best, and its size likewise.
fn passage(phrases: &[&Phrase], picture: Size, scale: f32) -> Option<Passage> {
    let inks = || phrases.iter().map(|it| &it.ink);
    let ink = inks().max_by(|first, second| first.solidity.total_cmp(&second.solidity))?;
    let longest = phrases.iter().max_by_key(|it| (it.heights.small.is_some(), it.letters.len()))?;
    let foreground = rounded(ink.foreground);
    let mut words = Vec::new();
    for phrase in phrases {
        for word in &phrase.words {
            let paint = |&background| Paint { foreground, background: rounded(background) };
            words.push(Word {
                bounds: phrase.letters[word.clone()].iter().copied().reduce(Rect::joined)?.into(),
                paints: phrase.ink.backgrounds[word.clone()].iter().map(paint).collect(),
                ..Word::default()
            });
        }
    }
    let [letter_height, font_size] =
        sizes(longest, scale).map(|bounds| bounds.map(|it| f64::from(it / scale)));
    let [may_be_bold, is_bold] =
        BOLD_STROKE.map(|least| longest.stroke_width >= least * longest.heights.tallest);
    let is_cut = longest.rect.top == 0 || longest.rect.bottom == picture.height;
    let uncut = |[least, most]: [f64; 2]| [least, if is_cut { MOST_CUT * most } else { most }];
    let estimate = Estimate {
        font_size: uncut(font_size),
        letter_height: uncut(letter_height),
        may_be_bold,
        strength: ink.strength(),
        background_error: inks().map(|it| it.background_error()).fold(0.0, f32::max),
    };
    let style = TextStyle {
        font_size: font_size[0].midpoint(font_size[1]),
        letter_height: letter_height[0].midpoint(letter_height[1]),
        is_bold: is_bold && longest.heights.small.is_some(),
        colour: Some(foreground),
        estimate: Some(estimate),
        ..TextStyle::default()
    };
    let rect = phrases.iter().map(|it| it.rect).reduce(Rect::joined)?;
    Some(Passage { identity: identity(rect), style, words })
}

/// The least and the most that the x-height and the font's size may be, in the picture's pixels.
fn sizes(phrase: &Phrase, scale: f32) -> [[f32; 2]; 2] {
    let Heights { tallest, small, has_descenders, .. } = phrase.heights;
    let error = if scale < SNAPPED_UNDER { SNAPPED_HEIGHT_ERROR } else { HEIGHT_ERROR };
    let size = |height: f32, [least, most]: [f32; 2]| [height / most, height / least];
    let by_tallest = size(tallest, TALL_OF_SIZE);
    match small {
        Some(small) => {
            let by_small = size(small, SMALL_OF_SIZE);
            let least = by_small[0].max(by_tallest[0]);
            // If the tallest letter is a t, the two disagree.
            let most =
                if by_tallest[1] > least { by_small[1].min(by_tallest[1]) } else { by_small[1] };
            [error.map(|it| small + it), [least, most.max(least)]]
        }
        None if phrase.letters.len() >= SURELY_CAPITALS && !has_descenders => {
            [[0, 1].map(|end| SMALL_OF_CAPITAL[end] * (tallest + error[end] / 2.0)), by_tallest]
        }
        None => [
            [SMALL_OF_CAPITAL[0] * (tallest + error[0] / 2.0), tallest + error[1]],
            [by_tallest[0], size(tallest, SMALL_OF_SIZE)[1]],
        ],
    }
}
