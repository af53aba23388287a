//! The choice of whose eyes are modelled.

use askance::Observer;
use eframe::egui::{self, Button, Slider, SliderClamping, Ui, vec2};

use super::explain;

/// Each button's label, and the name that it stands for. The first of a row is for none.
type Row = [(&'static str, &'static str)];

const COLOURS: &Row = &[
    ("All colours", ""),
    ("Protanopia", "protanopia"),
    ("Deuteranopia", "deuteranopia"),
    ("Tritanopia", "tritanopia"),
];
const FIELDS: &Row = &[
    ("Whole field", ""),
    ("Scotoma", "central-scotoma:3"),
    ("Tunnel vision", "tunnel:10"),
    ("Left half blind", "hemianopia:left"),
    ("Right half blind", "hemianopia:right"),
];
const SPOTS: &Row = &[
    ("Fovea", ""),
    ("Below", "spot:below"),
    ("Above", "spot:above"),
    ("To the left", "spot:left"),
    ("To the right", "spot:right"),
];

const COLOUR_KINDS: &[&str] = &["protanopia", "deuteranopia", "tritanopia"];
const FIELD_KINDS: &[&str] = &["central-scotoma", "tunnel", "hemianopia", "spot"];

/// The age at which the slider rests for a typical observer.
const YOUNG: f64 = 20.0;

pub fn show(ui: &mut Ui, observer: &Observer, changes: &mut Vec<Change>) {
    let name = observer.to_string();
    let part = |kind: &str| Observer::parts(&name).find(|part| part.starts_with(kind));
    let number = |kind: &str| part(kind).and_then(|part| part[kind.len()..].parse::<f64>().ok());
    let slider = |ui: &mut Ui, label: &str, mut value: f64, range, step: f64| {
        let label = ui.label(label);
        let slider = Slider::new(&mut value, range)
            .clamping(SliderClamping::Edits)
            .step_by(step)
            .fixed_decimals(usize::from(step < 1.0));
        ui.add(slider).labelled_by(label.id).changed().then_some(value)
    };

    if let Some(age) = slider(ui, "Age", number("age-").unwrap_or(YOUNG), YOUNG..=90.0, 1.0) {
        changes.push((&["age"], if age > YOUNG { format!("age-{age}") } else { String::new() }));
    }
    let chosen = |kinds: &[&str]| kinds.iter().find_map(|kind| part(kind)).unwrap_or("");
    changes.extend(
        buttons(ui, COLOURS, |name| name == chosen(COLOUR_KINDS)).map(|name| (COLOUR_KINDS, name)),
    );
    explain(ui, "Protanopia and deuteranopia confuse red and green; tritanopia, blue and green");
    let has = |name: &str| match name.trim_end_matches(|last: char| last.is_ascii_digit()) {
        "" => chosen(&FIELD_KINDS[..3]).is_empty(),
        kind => part(kind).is_some(),
    };
    changes.extend(buttons(ui, FIELDS, has).map(|name| (FIELD_KINDS, name)));
    for (kind, label, range) in [
        (&["central-scotoma:"], "Scotoma's radius in degrees", 0.5..=15.0),
        (&["tunnel:"], "Tunnel's radius in degrees", 1.0..=30.0),
    ] {
        let radius = number(kind[0]).and_then(|radius| slider(ui, label, radius, range, 0.5));
        changes.extend(radius.map(|radius| (&kind[..], format!("{}{radius}", kind[0]))));
    }
    if observer.has_central_loss() {
        ui.label("Looks with a spot that is");
        changes.extend(
            buttons(ui, SPOTS, |name| name == chosen(&["spot"])).map(|name| (&["spot"][..], name)),
        );
    }
    if part("measured").is_some() && ui.button("Remove the measured field").clicked() {
        changes.push((&["measured", "spot"], String::new()));
    }
    explain(ui, "Typical cases, not diagnoses. For a measured field, start with --observer FILE");
}

/// The kinds of part to take away, and the name of one to add, which may be empty.
pub type Change = (&'static [&'static str], String);

/// Gives the name of the one that was pressed.
fn buttons(ui: &mut Ui, row: &Row, is_chosen: impl Fn(&str) -> bool) -> Option<String> {
    let (width, mut pressed) = ((ui.available_width() - 4.0) / 2.0, None);
    ui.add_space(4.0);
    egui::Grid::new(row[0].0).spacing([4.0, 4.0]).show(ui, |ui| {
        for (index, &(label, name)) in row.iter().enumerate() {
            if ui
                .add_sized(vec2(width, 24.0), Button::new(label).selected(is_chosen(name)))
                .clicked()
            {
                pressed = Some(name.to_owned());
            }
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
    pressed
}
