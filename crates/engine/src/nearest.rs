//! Sharing a picture's pixels among several gazes, each pixel to the one that sees it best: in a whole field,
//! the nearest in angle.

use std::cmp::Reverse;
use std::ops::Range;

use askance_model::geometry::Eye;
use askance_model::observer::field::{FILL_CELL, Field};
use askance_model::units::{Rect, Size};
use rayon::prelude::*;

/// An eye's index, and its [`Eye::nearness`].
type Plane = (usize, [f64; 3]);

/// The pixels that one gaze is rendered for.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    /// All of the picture, unless it is cut.
    pub piece: Rect,
    /// From the top down.
    pub runs: &'a [Rect],
}

impl Share<'_> {
    /// `part` is counted from the piece's corner.
    pub fn touches(self, part: Rect) -> bool {
        let Rect { left, top, .. } = self.piece;
        let part = Rect {
            left: left + part.left,
            top: top + part.top,
            right: left + part.right,
            bottom: top + part.bottom,
        };
        let from_its_top = &self.runs[self.runs.partition_point(|run| run.bottom <= part.top)..];
        from_its_top.iter().take_while(|run| run.top < part.bottom).any(|run| run.overlaps(part))
    }
}

/// For each eye, its runs of pixels from the top down, each one row high. Ties go to the earlier eye.
pub fn runs(eyes: &[Eye], field: &Field, size: Size) -> Vec<Vec<Rect>> {
    if !field.is_whole() {
        return runs_by_cell(eyes, field, size);
    }
    let mut planes: Vec<Plane> = eyes.iter().map(Eye::nearness).enumerate().collect();
    planes.sort_by(|first, second| first.1[0].total_cmp(&second.1[0]));
    let row = |y| {
        let mut runs = Vec::new();
        share(&planes, y, 0..size.width, &mut runs);
        runs
    };
    let rows: Vec<_> = (0..size.height).into_par_iter().map(row).collect();
    let mut runs = vec![Vec::new(); eyes.len()];
    for (y, row) in rows.into_iter().enumerate() {
        for (eye, run) in row {
            runs[eye].push(Rect { left: run.start, top: y, right: run.end, bottom: y + 1 });
        }
    }
    runs
}

/// With loss, a gaze's share has no simple shape, so each cell tries every gaze.
fn runs_by_cell(eyes: &[Eye], field: &Field, size: Size) -> Vec<Vec<Rect>> {
    let side = FILL_CELL.at(eyes[0].ppd).0.ceil() as usize;
    let cells = size.divided([side; 2]);
    let owner = |cell: usize| {
        let point = [cell % cells.width, cell / cells.width]
            .map(|index| (index as f64 + 0.5) * side as f64);
        let better = |best: (f64, usize), (index, eye): (usize, &Eye)| {
            let could_be = eye.eccentricity(point).0 < best.0;
            let own = could_be.then(|| field.remoteness(eye.in_field(point)));
            own.filter(|&own| own < best.0).map_or(best, |own| (own, index))
        };
        eyes.iter().enumerate().fold((f64::INFINITY, 0), better).1
    };
    let owners: Vec<_> = (0..cells.area()).into_par_iter().map(owner).collect();
    let mut runs = vec![Vec::new(); eyes.len()];
    for y in 0..size.height {
        let mut left = 0;
        for run in owners[y / side * cells.width..][..cells.width]
            .chunk_by(|first, second| first == second)
        {
            let right = (left + run.len() * side).min(size.width);
            runs[run[0]].push(Rect { left, top: y, right, bottom: y + 1 });
            left = right;
        }
    }
    runs
}

/// Appends who owns `columns` of row `y`, from left to right. `planes` are sorted by their slope along
/// the row, as the owners are, so the owner of the middle column divides the candidates for each half.
fn share(planes: &[Plane], y: usize, columns: Range<usize>, runs: &mut Vec<(usize, Range<usize>)>) {
    if columns.is_empty() {
        return;
    }
    if let [(eye, _)] = *planes {
        return match runs.last_mut() {
            Some((last, run)) if *last == eye => run.end = columns.end,
            _ => runs.push((eye, columns)),
        };
    }
    let middle = columns.start.midpoint(columns.end);
    let claim = |at: usize| {
        let (eye, [a, b, c]) = planes[at];
        (a * (middle as f64 + 0.5) + b * (y as f64 + 0.5) + c, Reverse(eye), at)
    };
    let stronger = |best, next| if next > best { next } else { best };
    let (.., owner) = (1..planes.len()).map(claim).fold(claim(0), stronger);
    share(&planes[..=owner], y, columns.start..middle, runs);
    share(&planes[owner..=owner], y, middle..middle + 1, runs);
    share(&planes[owner..], y, middle + 1..columns.end, runs);
}
