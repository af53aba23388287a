//! Numbered boxes on a picture. A number keeps its size while the picture shrinks to fit a window, so each is given
//! the room that it takes on a phone, and none covers another.

use serde_json::{Value, json};

use crate::scene::Bounds;

/// How many numbers fit side by side across a picture at its smallest: a wide one, and an upright one.
const NUMBERS_ACROSS: [f64; 2] = [15.0, 10.5];

/// The gap between an element and its box, as a share of the room for a number.
const GAP: f64 = 0.05;

/// One element to mark.
pub struct Mark {
    pub number: usize,
    /// In the pixels of the whole page.
    pub bounds: Bounds,
    /// Its class in the style sheet: `error`, `warning` or `plain`.
    pub kind: &'static str,
    /// Whether it is numbered even if there is no room beside it. A line then joins the number to the box.
    pub needs_number: bool,
}

/// Where a number is fixed to the picture.
#[derive(Clone, Copy)]
struct Anchor {
    point: [f64; 2],
    /// The part of the number that lies on the point, as shares of its width and height.
    origin: [f64; 2],
}

impl Anchor {
    fn room(self, sides: [f64; 2]) -> Bounds {
        let [left, top] = [0, 1].map(|axis| self.point[axis] - self.origin[axis] * sides[axis]);
        Bounds::from([left, top, sides[0], sides[1]])
    }
}

/// The `boxes`, `lines` and `numbers` that the macro `shot` draws on a `view` of the page. Earlier marks choose first.
pub fn laid_out(view: Bounds, marks: &[Mark]) -> Value {
    let [width, height] = view.sides();
    let side = width / NUMBERS_ACROSS[usize::from(height > width)];
    let mut shown: Vec<_> = (marks.iter().filter(|it| it.bounds.common(view).area() > 0.0))
        .map(|it| (it, it.bounds.grown(GAP * side).common(view)))
        .collect();
    shown.sort_by_key(|(mark, _)| !mark.needs_number);
    let overlap = |first: Bounds, second: Bounds| first.common(second).area() > 1e-6;
    let (mut taken, mut lines, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for &(mark, bounds) in &shown {
        let digits = mark.number.to_string().len() as f64;
        let sides = [side * (0.45 * digits + 0.2).max(1.0), side];
        let is_free = |anchor: &Anchor| {
            let room = anchor.room(sides);
            room.common(view).area() > 0.999 * room.area()
                && taken.iter().all(|&it| !overlap(it, room))
        };
        // In most windows a number fills less than half of its room.
        let hides_nothing = |anchor: &Anchor| {
            shown.iter().all(|it| !overlap(it.1, anchor.room(sides.map(|it| 0.4 * it))))
        };
        let mut free = beside(bounds, side).into_iter().filter(is_free);
        let mut anchor = free.clone().find(hides_nothing);
        if anchor.is_none() && mark.needs_number {
            anchor = free.next();
        }
        if anchor.is_none() && mark.needs_number {
            let away = |it: &Anchor| distance(it.point, bounds.nearest_to(it.point));
            anchor = grid(view, side).filter(is_free).min_by(|a, b| away(a).total_cmp(&away(b)));
            lines.extend(anchor.map(|it| {
                let ends = [it.point, bounds.nearest_to(it.point)].concat();
                json!({"kind": mark.kind, "ends": ends.iter().map(|&it| it as i64).collect::<Vec<_>>()})
            }));
        }
        let Some(anchor) = anchor else { continue };
        taken.push(anchor.room(sides));
        let percent = |axis: usize| {
            (1e4 * (anchor.point[axis] - view.start[axis]) / view.sides()[axis]).round() / 100.0
        };
        numbers.push(json!({
            "number": mark.number,
            "kind": mark.kind,
            "at": [percent(0), percent(1)],
            "shift": anchor.origin.map(|share| (-100.0 * share) as i64),
        }));
    }
    // The first are drawn last, and so lie on top.
    let boxes = shown.iter().rev().map(|(it, at)| json!({"kind": it.kind, "box": at.rounded()}));
    json!({"boxes": boxes.collect::<Vec<_>>(), "lines": lines, "numbers": numbers})
}

/// The places that touch a box, from the most preferred: left, right, above, below, and then within it.
fn beside(bounds: Bounds, side: f64) -> [Anchor; 7] {
    let Bounds { start: [left, top], end: [right, bottom] } = bounds;
    let first_line = bounds.centre()[1].min(top + side / 4.0);
    [
        ([left, first_line], [1.0, 0.5]),
        ([right, first_line], [0.0, 0.5]),
        ([left, top], [0.0, 1.0]),
        ([left, bottom], [0.0, 0.0]),
        ([right, top], [1.0, 1.0]),
        ([right, bottom], [1.0, 0.0]),
        ([left, top], [0.0, 0.0]),
    ]
    .map(|(point, origin)| Anchor { point, origin })
}

/// Places all over a view, half a number apart.
fn grid(view: Bounds, side: f64) -> impl Iterator<Item = Anchor> {
    let step = side / 2.0;
    let [columns, rows] = view.sides().map(|length| (length / step) as usize);
    (0..columns * rows).map(move |index| Anchor {
        point: [
            view.start[0] + step * (index % columns) as f64,
            view.start[1] + step * (index / columns) as f64,
        ],
        origin: [0.5; 2],
    })
}

fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}
