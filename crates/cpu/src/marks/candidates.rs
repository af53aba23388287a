//! The outlines that the network chooses among, for fitting it.

use askance_model::frame::Frame;
use askance_model::marks::INPUTS;
use askance_model::plan::MarksPlan;
use askance_model::units::Rect;
use fearless_simd::dispatch;

use super::describe::describe;
use super::sides::{Sides, WORD};
use super::walk::{self, Ending, Walks};
use super::{Mark, starts, tones};
use crate::Cpu;

pub struct Candidate {
    /// In the picture's pixels.
    pub rect: Rect,
    /// Its kind; see [`askance_model::marks::FIRST_CORE`].
    pub side: usize,
    pub inputs: [u8; INPUTS],
}

impl Candidate {
    pub fn all(cpu: Cpu, plan: MarksPlan, picture: Frame) -> Vec<Self> {
        let (mut sides, mut all) = (Sides::new(picture.size.at_level(plan.level)), Vec::new());
        let (whole, mut walks) = (Rect::of(sides.size), Walks::default());
        tones::fill(cpu.level, picture, plan.level, whole, &mut sides);
        sides.judge(cpu.level, whole);
        let keep = &mut |ending: Ending| {
            let Some(outline) = ending.outline.and_then(|it| it.of_mark(&sides)) else { return };
            let mark = Mark { corner: outline.corner, sides: outline.size, ..Mark::default() };
            let (rect, side) = (mark.enlarged(plan.level).rect(), outline.side);
            let described = dispatch!(cpu.level, simd => describe(simd, &sides, &outline));
            let [x, y] = ending.start.pixel;
            // By rows, words and kinds, whichever walk ends first.
            let order = (y, x / WORD as i32, side, x);
            all.extend(described.map(|it| (order, Self { rect, side, inputs: it.inputs })));
        };
        for top in (0..whole.bottom).step_by(WORD) {
            let rows = Rect { top, bottom: top + WORD, ..whole }.cut_to(whole);
            let add = &mut |start| walks.add(&sides, start);
            dispatch!(cpu.level, simd => starts::each_within(simd, &sides, rows, add));
            dispatch!(cpu.level, simd => walk::finish(simd, &mut walks, (&sides, &plan), i32::MAX, keep));
        }
        all.sort_unstable_by_key(|&(order, _)| order);
        all.into_iter().map(|(_, candidate)| candidate).collect()
    }
}
