use askance::{Backend, Viewing};
use askance_viewer::egui::{Key, Modifiers, vec2};

use crate::rig::{NOT_THE_FIRST_RUN, Rig, at_ppd, differing, noise, rendered};

const STORED: &str =
    r#"{"format": 1, "calibration": {"points_per_cm": 40.0, "distance_cm": 100.0}}"#;

fn with_file(density: f32, text: &str) -> Rig {
    Rig::new(density, |options| {
        std::fs::write(options.settings_file.as_ref().unwrap(), text).unwrap()
    })
}

#[test]
fn a_stored_calibration_gives_the_true_angles() {
    for (density, text) in [(1.0, STORED.to_owned()), (2.0, format!("\u{feff}{STORED}\r\n"))] {
        let mut rig = with_file(density, &text);
        let (width, height) = rig.stage().dimensions();
        let image = noise(width, height);
        rig.key(Key::Num4);
        rig.window.show_page_frame(image.clone());
        rig.point(100.0, 100.0);
        let mut settings = at_ppd(45.0);
        settings.mode = askance::Mode::Bands;
        settings.viewing =
            Viewing::screen(50.0, [1200, 1600].map(|side| side * density as u32), 100.0);
        assert_eq!(
            differing(&rig.stage(), &rendered(Backend::Cpu, &image, &settings, vec2(100.0, 100.0))),
            0.0
        );
    }
}

#[test]
fn the_outline_is_a_cards_size() {
    let mut rig = with_file(1.0, STORED);
    rig.key(Key::C);
    let window = rig.window.pixels().unwrap();
    let is_edge = |&(_, _, pixel): &(u32, u32, &image::Rgba<u8>)| pixel.0 == [120, 184, 255, 255];
    // The sliders, which have the same colour, are above this.
    let edge: Vec<_> =
        window.enumerate_pixels().filter(is_edge).filter(|pixel| pixel.1 > 300).collect();
    let (left, right) =
        (edge.iter().map(|at| at.0).min().unwrap(), edge.iter().map(|at| at.0).max().unwrap());
    assert!((right + 1 - left).abs_diff(342) <= 1, "8.56 cm at 40 points is not {left} to {right}");
}

#[test]
fn a_calibration_is_made_from_the_keyboard_kept_and_forgotten() {
    let mut rig = Rig::new(1.0, |_| ());
    let at_true_size = |rig: &mut Rig| {
        rig.key(Key::F);
        rig.chord(Modifiers::COMMAND, Key::Num0);
        rig.stage()
    };
    let assumed = at_true_size(&mut rig);
    rig.key(Key::C);
    rig.key(Key::ArrowLeft);
    rig.key(Key::Escape);
    assert_eq!(std::fs::read_to_string(rig.path("settings.json")).unwrap(), NOT_THE_FIRST_RUN);

    rig.key(Key::C);
    (0..10).for_each(|_| rig.key(Key::ArrowLeft));
    rig.tab_to("Eye to screen");
    (0..10).for_each(|_| rig.key(Key::ArrowRight));
    rig.key(Key::Enter);
    let stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(rig.path("settings.json")).unwrap()).unwrap();
    assert_eq!(
        (&stored["format"], &stored["calibration"]["distance_cm"]),
        (&1.into(), &60.0.into())
    );
    assert!(stored["calibration"]["points_per_cm"].as_f64().unwrap() < 51.0);
    let calibrated = at_true_size(&mut rig);
    assert!(differing(&calibrated, &assumed) > 0.01);
    rig.restart();
    assert_eq!(differing(&at_true_size(&mut rig), &calibrated), 0.0);

    rig.key(Key::C);
    rig.tab_to("Forget calibration");
    rig.key(Key::Enter);
    rig.restart();
    assert_eq!(differing(&at_true_size(&mut rig), &assumed), 0.0);
}

#[test]
fn a_damaged_file_is_reported_and_never_replaced() {
    for (text, cause) in [
        (&STORED[..30], "EOF"),
        ("", "EOF"),
        ("[]", "names no format"),
        (r#"{"format": 2}"#, "a later askance"),
        (&STORED.replace("100.0", "0"), "distance_cm is 0"),
    ] {
        let mut rig = with_file(1.0, text);
        assert!(
            rig.text().contains("settings.json: cannot be used") && rig.text().contains(cause),
            "{}",
            rig.text()
        );
        rig.key(Key::C);
        rig.key(Key::Enter);
        assert!(
            rig.text().contains("holds only until the window closes")
                && rig.text().contains("Measured with a card")
        );
        assert_eq!(std::fs::read_to_string(rig.path("settings.json")).unwrap(), text);
    }
}
