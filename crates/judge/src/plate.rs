//! The button behind a label, where a photograph round it has kept it from being found as a shape.

use askance_model::frame::Frame;
use askance_model::units::{Degrees, PixelsPerDegree, Rect};

use crate::figure::median;

/// In the label's heights: the most that a button is high, and that it reaches out on either side.
const TALLEST: usize = 7;
const WIDEST_MARGIN: usize = 20;

/// A higher block of text is a heading or a paragraph.
const TALLEST_LABEL: Degrees = Degrees(1.0);

/// A pixel is of the button if no primary is further than this from its colour, of 1.
const SAME_COLOUR: f32 = 0.06;

/// A row or a column is of the button if this share of its pixels is. An icon or a round end takes the rest.
const LEAST_SHARE: f32 = 0.4;

/// In pixels. What is thinner than this is a rule between rows, and no edge of a button.
const LEAST_SURROUND: usize = 4;

/// The patch of one colour that `label` lies on, if that ends near it on every side.
pub fn behind(picture: Frame, label: Rect) -> Option<Rect> {
    let Rect { left, top, right, bottom } = label;
    let height = bottom - top;
    let rim = || (left..right).flat_map(|x| [top, bottom - 1].map(|y| picture.pixel(x, y)));
    let colour = [0, 1, 2].map(|at| median(rim().map(|it| it[at]).collect()));
    let is_of_it = |part: Rect| {
        let pixels = (part.top..part.bottom)
            .flat_map(|y| (part.left..part.right).map(move |x| picture.pixel(x, y)));
        let alike = pixels.filter(|it| (0..3).all(|at| (it[at] - colour[at]).abs() <= SAME_COLOUR));
        alike.count() as f32 >= LEAST_SHARE * part.size().area() as f32
    };
    let rows = |top, bottom| is_of_it(Rect { top, bottom, ..label });
    let top = (0..top).rev().take(TALLEST * height).find(|&y| !rows(y, y + 1))? + 1;
    let bottom = (bottom..picture.size.height).take(TALLEST * height).find(|&y| !rows(y, y + 1))?;
    let column = |x| is_of_it(Rect { left: x, top, right: x + 1, bottom });
    let left = (0..left).rev().take(WIDEST_MARGIN * height).find(|&x| !column(x))? + 1;
    let right = (right..picture.size.width).take(WIDEST_MARGIN * height).find(|&x| !column(x))?;
    let plate = Rect { left, top, right, bottom };
    let round = plate.grown(LEAST_SURROUND, picture.size);
    let is_apart = !rows(round.top, top) && !rows(bottom, round.bottom);
    (is_apart && bottom - top <= TALLEST * height).then_some(plate)
}

/// Whether a point may lie on the button behind a `label`.
pub fn is_within_reach(label: Rect, [x, y]: [f64; 2], ppd: PixelsPerDegree) -> bool {
    let height = label.size().height as f64;
    let [across, down] = [WIDEST_MARGIN, TALLEST].map(|heights| heights as f64 * height);
    height <= TALLEST_LABEL.at(ppd).0
        && (label.left as f64 - across..label.right as f64 + across).contains(&x)
        && (label.top as f64 - down..label.bottom as f64 + down).contains(&y)
}
