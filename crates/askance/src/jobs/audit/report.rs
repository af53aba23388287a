//! The audit as one web page; see `docs/audit.md`.

mod budget;
mod close_up;
mod entry;
mod interaction;
mod overview;
mod screens;
mod summary;

use std::collections::BTreeMap;

use anyhow::Result;
use askance_audit::Audience;
use serde_json::{Value, json};

use self::budget::Budget;
use self::overview::View;
pub use self::screens::Screens;
use super::{AuditedInput, Problem, Undecided, wording};
use crate::internal::{Run, html};
use crate::scene::Bounds;
use crate::scene::inventory::Inventory;
use crate::text::printable;

/// The pictures of one input, for the template.
#[derive(Default)]
struct Pictures {
    /// Views of the page with their marks. The first opens its part of the report.
    views: Vec<Value>,
    /// One for each of the first causes. It is null if the screen was not kept.
    close_ups: Vec<Value>,
    /// Screens with the path of the Tab key.
    paths: Vec<Value>,
}

/// Makes each input's pictures as soon as it is judged, so that only one input's screens are ever held.
pub struct Reporter {
    budget: Budget,
    /// By the indices of the inputs, which may come in any order.
    pictures: BTreeMap<usize, Pictures>,
}

impl Reporter {
    /// For so many `inputs`.
    pub fn new(inputs: usize) -> Self {
        Self { budget: Budget::new(inputs), pictures: BTreeMap::new() }
    }

    /// `screens` are those of the `inventory`. Pictures that cannot be made are a warning.
    pub fn add(
        &mut self,
        index: usize,
        input: &AuditedInput,
        audience: &Audience,
        screens: &Screens,
        inventory: &Inventory,
        run: &Run,
    ) {
        let mut pictures = Pictures::default();
        self.budget.begin_input();
        let source = Source { input, audience, screens, inventory, run };
        if let Err(error) = self.draw(index + 1, &source, &mut pictures) {
            run.warn(format!(
                "{}: some pictures are left out of the report: {error:#}",
                input.input
            ));
        }
        self.pictures.insert(index, pictures);
    }

    /// Spends the input's bytes on its opening view, then on the close-ups from the worst, the Tab path, and its other views.
    fn draw(
        &mut self,
        input_number: usize,
        source: &Source,
        pictures: &mut Pictures,
    ) -> Result<()> {
        let causes: Vec<_> =
            source.input.verdicts.causes().take(self.budget.most_causes()).collect();
        let views = View::chosen(source, &causes);
        let mut add_view = |index: usize, budget: &mut Budget| -> Result<()> {
            if let Some(view) = views.get(index).filter(|_| budget.has_room()) {
                let id = format!("view-{input_number}-{index}");
                pictures.views.push(view.drawn(&id, index == 0, source, budget)?);
            }
            Ok(())
        };
        add_view(0, &mut self.budget)?;
        for cause in &causes {
            source.run.check_cancelled()?;
            if self.budget.has_room() {
                pictures.close_ups.push(match &cause[0].moment {
                    Some(moment) => {
                        interaction::moment(&cause[0], moment, source, &mut self.budget)?
                    }
                    None => close_up::drawn(cause, source, &mut self.budget)?,
                });
            }
        }
        let id = format!("path-{input_number}");
        pictures.paths = interaction::path_views(&causes, &id, source, &mut self.budget)?;
        (1..views.len()).try_for_each(|index| add_view(index, &mut self.budget))
    }

    /// The whole report. `inputs` are those that were added, in order.
    pub fn web_page(&self, inputs: &[AuditedInput], run: &Run) -> Result<String> {
        let so_far = run.so_far();
        let is_passed = so_far.failures.is_empty() && inputs.iter().all(|input| input.passed);
        let names = summary::short_names(inputs);
        let each = inputs.iter().zip(self.pictures.values()).zip(&names);
        let context = json!({
            "outcome": match is_passed {
                true if inputs.iter().any(|it| it.verdicts.is_undecided()) => "plain",
                true => "passed",
                false => "failed",
            },
            "headline": wording::headline(inputs, so_far.failures.len()),
            "counts": (!inputs.is_empty()).then(|| wording::counts(inputs)),
            "has_several": so_far.attempted > 1,
            "attempted": so_far.attempted,
            "failures": so_far.failures.iter().map(|it| &it.message).collect::<Vec<_>>(),
            "warnings": so_far.warnings,
            "changes": summary::changes(inputs, self.budget.most_causes()),
            "observers": inputs.first().map(|it| it.observers.iter().map(|name| entry::person(name)).collect::<Vec<_>>()),
            "rules": inputs.first().map(|it| it.verdicts.checked.keys().collect::<Vec<_>>()),
            "inputs": each.map(|((input, pictures), name)| self.part(input, name, pictures)).collect::<Vec<_>>(),
        });
        html::render(include_str!("report.html"), &context)
    }

    /// One input's part of the report.
    fn part(&self, input: &AuditedInput, short_name: &str, pictures: &Pictures) -> Value {
        let (causes, reasons): (Vec<_>, _) =
            (input.verdicts.causes().collect(), wording::undecided(input));
        let most = self.budget.most_causes();
        let most_listed = self.budget.most_listed(causes.len().min(most) + reasons.len().min(most));
        let entry = |(index, cause): (usize, &&[Problem])| {
            entry::of_cause(cause, input, pictures.close_ups.get(index), most_listed)
        };
        let reason = |elements: &Vec<&Undecided>| {
            let listed = elements.iter().take(most_listed);
            let listed = listed.map(|it| entry::element(&it.text, &it.selector, &it.frame));
            json!({"why": printable(&elements[0].why), "count": elements.len(), "listed": listed.collect::<Vec<_>>()})
        };
        let pictured = pictures.close_ups.iter().filter(|it| !it.is_null()).count();
        json!({
            "name": printable(&input.input),
            "short_name": printable(short_name),
            "is_passed": input.passed,
            "without_errors": wording::without_errors(std::slice::from_ref(input)),
            "tally": wording::outcome(std::slice::from_ref(input)),
            "counts": wording::counts(std::slice::from_ref(input)),
            "zoom": wording::zoom(input).collect::<Vec<_>>(),
            "views": pictures.views,
            "paths": pictures.paths,
            "tab_stops": input.verdicts.tab_path.len(),
            "searches": wording::searches(input).collect::<Vec<_>>(),
            "steps": interaction::steps(input),
            "entries": causes.iter().take(most).enumerate().map(entry).collect::<Vec<_>>(),
            "without_pictures": causes.len().min(most) - pictured,
            "causes_left_out": causes.len().saturating_sub(most),
            "undecided": reasons.iter().take(most).map(reason).collect::<Vec<_>>(),
            "reasons_left_out": reasons.len().saturating_sub(most),
            "geometry": input.geometry.in_words,
            "page": input.page,
        })
    }
}

/// All that one input's pictures are made from.
struct Source<'a> {
    input: &'a AuditedInput,
    audience: &'a Audience,
    screens: &'a Screens,
    inventory: &'a Inventory,
    run: &'a Run<'a>,
}

impl Source<'_> {
    /// The picture's pixels to each of the reader's CSS pixels, when it is shown at its true size.
    fn scale(&self) -> f64 {
        self.input.geometry.scale.unwrap_or(1.0)
    }
}

fn bounds_of(rect: [i64; 4]) -> Bounds {
    Bounds::from(rect.map(|it| it as f64))
}
