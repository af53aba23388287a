//! A picture's letters, in lines.

use askance_cpu::{Cpu, Letter};
use askance_model::frame::Frame;
use askance_model::marks::COARSEST_LEVEL;
use askance_model::plan::MarksPlan;
use askance_model::units::{PixelsPerDegree, Rect};
use askance_model::verdicts::*;

use crate::figure::median;
use crate::groups::groups;

pub struct Line {
    pub rect: Rect,
    /// From the left, without dots and accents.
    pub letters: Vec<Letter>,
    /// Their median height, in pixels.
    pub letter_height: f64,
}

fn height(rect: Rect) -> f64 {
    rect.size().height as f64
}

fn aspect(rect: Rect) -> f64 {
    rect.size().width as f64 / height(rect)
}

impl Line {
    pub fn is_a_word(&self) -> bool {
        share_a_baseline(self.letters.iter().map(Letter::rect))
    }
    pub fn is_all_stems(&self) -> bool {
        self.letters.iter().all(|letter| aspect(letter.rect()) < STEM)
    }
}

/// Whether enough of these stand as the letters of a word do.
fn share_a_baseline(rects: impl Iterator<Item = Rect>) -> bool {
    let mut wide: Vec<_> = rects.filter(|&rect| aspect(rect) >= STEM).collect();
    wide.sort_by_key(|rect| rect.bottom);
    wide.windows(GIANT_LINE)
        .any(|run| (run[GIANT_LINE - 1].bottom - run[0].bottom) as f64 <= BASELINE * height(run[0]))
}

/// `marks` are those that `plan` finds.
pub fn find(
    cpu: Cpu,
    plan: MarksPlan,
    ppd: PixelsPerDegree,
    picture: Frame,
    mut marks: Vec<Letter>,
) -> Vec<Line> {
    let is_giant = |letter: &Letter| height(letter.rect()) > f64::from(plan.tallest << plan.level);
    let coarse = MarksPlan { level: (plan.level + GIANT_LEVELS).min(COARSEST_LEVEL), ..plan };
    marks.extend(Letter::all(cpu, coarse, picture).into_iter().filter(is_giant));
    marks.retain(|mark| {
        height(mark.rect()) < RULE_HEIGHT.at(ppd).0 || aspect(mark.rect()) >= RULE_ASPECT
    });

    let rects: Vec<_> = marks.iter().map(Letter::rect).collect();
    let reach = |rect: Rect| {
        let gap = (LINE_GAP * height(rect)) as usize + 1;
        Rect { left: rect.left.saturating_sub(gap), right: rect.right + gap, ..rect }
    };
    let in_line = |first: usize, second: usize| {
        let (heights, [across, down]) =
            ([rects[first], rects[second]].map(height), rects[first].gaps(rects[second]));
        let (shorter, taller) = (heights[0].min(heights[1]), heights[0].max(heights[1]));
        -down >= LINE_OVERLAP * shorter
            && across <= LINE_GAP * taller
            && taller <= LINE_HEIGHTS * shorter
    };
    let line = |mut members: Vec<usize>| {
        let letter_height: f64 =
            median(members.iter().map(|&index| height(rects[index]) as f32).collect()).into();
        let is_word = share_a_baseline(members.iter().map(|&index| rects[index]));
        members.retain(|&index| {
            height(rects[index]) >= LEAST_LETTER * letter_height
                && (is_word || !is_giant(&marks[index]))
        });
        members.sort_by_key(|&index| rects[index].left);
        let rect = members.iter().map(|&index| rects[index]).reduce(Rect::joined)?;
        let letters = members.iter().map(|&index| marks[index]).collect();
        Some(Line { rect: rect.cut_to(Rect::of(picture.size)), letters, letter_height })
    };
    groups(&rects, reach, in_line).into_iter().filter_map(line).collect()
}
