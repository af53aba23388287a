//! Choosing whose eyes are modelled.

use askance::Backend;
use askance_viewer::egui::{Key, vec2};

use crate::rig::{Rig, at_ppd, differing, noise, rendered, stage_size};

#[test]
fn an_observer_chosen_in_the_panel_is_rendered_and_other_modes_refuse_it() {
    let (width, height) = stage_size(1.0);
    let image = noise(width, height);
    let mut rig = Rig::showing(&image, Backend::Gpu, 1.0);
    for label in ["Age, colours and field", "Deuteranopia", "Scotoma"] {
        rig.press(label);
    }
    rig.point(300.0, 200.0);
    let mut settings = at_ppd(45.0);
    settings.observer = "deuteranopia+central-scotoma:3".parse().unwrap();
    let expected = rendered(Backend::Gpu, &image, &settings, vec2(300.0, 200.0));
    assert_eq!(differing(&rig.stage(), &expected), 0.0);

    rig.key(Key::Num5);
    assert!(rig.text().contains("the mode is mip, but must be glance"), "{}", rig.text());
    rig.press("All colours");
    assert!(rig.text().contains("Observer: central-scotoma:3"), "{}", rig.text());
}
