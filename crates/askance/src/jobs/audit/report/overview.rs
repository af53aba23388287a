//! Views of whole screens, with the problems marked.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use serde_json::{Value, json};

use super::budget::Budget;
use super::{Problem, Source, bounds_of, wording};
use crate::internal::html::marks::{Mark, laid_out};
use crate::internal::html::pictures::shrunk;
use crate::scene::Bounds;
use crate::scene::inventory::Inventory;

/// The most views of one input, and the most boxes on one view besides the first of each cause.
const MOST_VIEWS: usize = 7;
const MOST_BOXES: usize = 60;

/// The most pixels across the opening view and across the others: of a wide screen, and of an upright one.
const WIDTHS: [[f64; 2]; 2] = [[1100.0, 640.0], [520.0, 390.0]];

/// A picture that is narrower than this, in CSS pixels, is taken for a phone's.
const NARROW: f64 = 700.0;

/// The height of a view of a long screenshot, in its widths: of a computer's, and of a phone's.
const SLICE_HEIGHTS: [f64; 2] = [0.7, 2.1];

/// A screen, or a slice of a long screenshot.
pub struct View<'a> {
    screen: usize,
    /// In the whole page.
    bounds: Bounds,
    /// Those that were measured on it, from the worst.
    problems: Vec<&'a Problem>,
}

impl<'a> View<'a> {
    /// The fewest views that show each cause, from the one that shows most. With no causes, it is the top of the page.
    pub fn chosen(source: &Source, causes: &[&'a [Problem]]) -> Vec<Self> {
        let mut all = Self::all(source);
        for problem in causes.iter().copied().flatten() {
            let (screen, part) = (problem.worst_part.0, bounds_of(problem.worst_part.1));
            let shows = |it: &&mut Self| it.screen == screen && it.bounds.common(part).area() > 0.0;
            if let Some(view) = all.iter_mut().find(shows) {
                view.problems.push(problem);
            }
        }
        let (mut chosen, mut shown) = (Vec::<Self>::new(), HashSet::new());
        while chosen.len() < MOST_VIEWS {
            let new_causes = |view: &Self| {
                let causes = view.problems.iter().map(|it| it.cause);
                causes.filter(|it| !shown.contains(it)).collect::<HashSet<_>>().len()
            };
            let best = (0..all.len()).min_by_key(|&index| Reverse(new_causes(&all[index])));
            let Some(best) = best.filter(|&it| chosen.is_empty() || new_causes(&all[it]) > 0)
            else {
                break;
            };
            shown.extend(all[best].problems.iter().map(|it| it.cause));
            chosen.push(all.remove(best));
        }
        chosen
    }

    /// A whole screen, with some `problems` on it.
    pub fn of(screen: usize, problems: Vec<&'a Problem>, source: &Source) -> Self {
        Self { screen, bounds: source.inventory.screens[screen], problems }
    }

    fn all(source: &Source) -> Vec<Self> {
        let (mut all, Inventory { screens, first_screen, .. }) = (Vec::new(), source.inventory);
        for screen in (*first_screen..screens.len()).chain(0..*first_screen) {
            let place = screens[screen];
            if !source.screens.has(screen) {
                continue;
            }
            let [width, height] = place.sides();
            let usual = width * SLICE_HEIGHTS[usize::from(width / source.scale() < NARROW)];
            let count = (height / usual - 0.25).ceil().max(1.0);
            let edge = |slice: usize| place.start[1] + (height * slice as f64 / count).round();
            all.extend((0..count as usize).map(|slice| Self {
                screen,
                bounds: Bounds {
                    start: [place.start[0], edge(slice)],
                    end: [place.end[0], edge(slice + 1)],
                },
                problems: Vec::new(),
            }));
        }
        all
    }

    /// A picture for the macros `store` and `shot`, with its `marks`.
    pub fn drawn(
        &self,
        id: &str,
        is_opening: bool,
        source: &Source,
        budget: &mut Budget,
    ) -> Result<Value> {
        let [width, height] = self.bounds.sides();
        let on_screen =
            self.bounds.moved(source.inventory.screens[self.screen].start.map(|it| -it));
        let image = shrunk(
            source.screens.part(self.screen, on_screen)?,
            WIDTHS[usize::from(height > width)][usize::from(!is_opening)],
        );
        let (mut numbered, mut marks) = (HashSet::new(), Vec::new());
        for problem in &self.problems {
            let needs_number = numbered.insert(problem.cause);
            if needs_number || marks.len() < numbered.len() + MOST_BOXES {
                let (bounds, kind) = (bounds_of(problem.rect), wording::level(problem.level));
                marks.push(Mark { number: problem.cause, bounds, kind, needs_number });
            }
        }
        Ok(json!({
            "id": id,
            "rect": self.bounds.rounded(),
            "url": budget.view(image)?,
            "marks": laid_out(self.bounds, &marks),
            "causes": numbered.len(),
            "from_top": (self.bounds.start[1] / source.scale()).round() as i64,
        }))
    }
}
