//! Sharing a picture's pixels among several gazes, each pixel to the nearest in angle.

use std::ops::Range;

use askance_model::geometry::Eye;
use askance_model::units::Size;
use rayon::prelude::*;

/// For each eye, its runs of pixels, as indices into the picture. Ties go to the earlier eye.
pub fn runs(eyes: &[Eye], size: Size) -> Vec<Vec<Range<usize>>> {
    let planes: Vec<_> = eyes.iter().map(Eye::nearness).collect();
    let rows: Vec<_> =
        (0..size.height).into_par_iter().map(|y| row(&planes, y, size.width)).collect();
    let mut runs = vec![Vec::new(); eyes.len()];
    for (y, row) in rows.into_iter().enumerate() {
        for (eye, run) in row {
            runs[eye].push(y * size.width + run.start..y * size.width + run.end);
        }
    }
    runs
}

/// An eye's share is convex, so it has one run in a row, whose end can be found by halving.
fn row(planes: &[[f64; 3]], y: usize, width: usize) -> Vec<(usize, Range<usize>)> {
    let owner = |x: usize| {
        let nearness = |[a, b, c]: [f64; 3]| a * (x as f64 + 0.5) + b * (y as f64 + 0.5) + c;
        let better =
            |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
        planes.iter().copied().map(nearness).enumerate().fold((0, f64::MIN), better).0
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < width {
        let (eye, mut last, mut end) = (owner(start), start, width);
        while end - last > 1 {
            let middle = last.midpoint(end);
            *(if owner(middle) == eye { &mut last } else { &mut end }) = middle;
        }
        runs.push((eye, start..end));
        start = end;
    }
    runs
}
