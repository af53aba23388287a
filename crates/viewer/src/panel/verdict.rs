//! The controls of a check, and the target's verdict.

use eframe::egui::{Button, Ui, vec2};

use super::explain;
use crate::action::Action;
use crate::judging::{Judging, Map};

pub fn show(ui: &mut Ui, judging: &Judging, actions: &mut Vec<Action>) {
    let mut row = |ui: &mut Ui, buttons: &[(&str, bool, &str, Action)]| {
        let count = buttons.len() as f32;
        let width = (ui.available_width() - 4.0 * (count - 1.0)) / count;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 2.0;
            for &(label, is_on, hint, action) in buttons {
                let button = ui.add_sized(vec2(width, 26.0), Button::new(label).selected(is_on));
                actions.extend(button.on_hover_text(hint).clicked().then_some(action));
            }
        });
    };
    let target = match judging.has_target() && !judging.is_choosing {
        true => ("Clear target", false, "X", Action::ClearTarget),
        false => (
            "Choose target",
            judging.is_choosing,
            "Then drag a box or click an element (V)",
            Action::ChooseTarget,
        ),
    };
    row(
        ui,
        &[
            target,
            ("Save report…", false, "As one HTML file (M saves at once)", Action::SaveReport(true)),
        ],
    );
    let names = ["Attention", "Clutter", "Legibility"];
    row(
        ui,
        &Map::ALL.map(|map| {
            (
                names[map as usize],
                judging.map == Some(map),
                "A goes through these",
                Action::Map(map),
            )
        }),
    );
    let [verdict, advice] = &judging.lines;
    verdict.iter().for_each(|line| _ = ui.label(line));
    if verdict.len() > 1 {
        explain(
            ui,
            "It is readable from inside the blue line, and visible from inside the orange one.",
        );
    }
    advice.iter().for_each(|text| explain(ui, text));
}
