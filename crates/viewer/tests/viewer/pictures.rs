//! A picture's own geometry decides its gaze, its targets, its verdicts and what is saved of it.

use askance::Backend;
use askance::jobs::{Check, Control, Place, words};
use askance_viewer::egui::{ColorImage, Event, Key, Modifiers, vec2};
use image::RgbaImage;

use crate::rig::{Rig, at_ppd, differing, page, rendered};

const GAZE: [f32; 2] = [60.0, 100.0];

/// The example's right-hand side, which is taller than the stage. "Total" is at 369,304.
fn basket() -> RgbaImage {
    page([696, 0], [744, 900])
}

/// What the panel should say of a target from [`GAZE`], as the library's job has it.
fn expected(target: &str, scale: f64) -> Vec<String> {
    let mut job = Check::default();
    job.gazes = vec![GAZE.map(|it| Place::Pixels(it.into()))];
    (job.targets, job.geometry.scale) = (vec![target.parse().unwrap()], Some(scale));
    let checked = job.run_on("basket", basket().into(), &Control::default()).unwrap();
    let from = &checked.findings[0].targets[0].from[0];
    let cells = words::HEADINGS.iter().zip(words::cells(from));
    cells
        .map(|(heading, cell)| format!("{heading}: {cell} |"))
        .chain(words::all_remarks(from))
        .collect()
}

#[track_caller]
fn assert_says(rig: &mut Rig, lines: &[String]) {
    rig.until_it_says("Readable: ");
    let text = rig.text();
    lines.iter().for_each(|line| assert!(text.contains(line), "no {line} in {text}"));
}

fn save(rig: &mut Rig, number: usize) -> (RgbaImage, String) {
    let name = format!("picture-{number}.askance.png");
    rig.chord(Modifiers::COMMAND, Key::S);
    rig.until_it_says(&name);
    (image::open(rig.path(&name)).unwrap().into_rgba8(), rig.record(&name))
}

#[test]
fn a_verdict_and_its_report_are_the_commands_at_any_zoom_and_scroll() {
    let (mut rig, lines) =
        (Rig::showing(&basket(), Backend::Cpu, 1.0), expected("342,292,50x24", 1.0));
    rig.key(Key::V);
    rig.drag([342.0, 292.0], [392.0, 316.0]);
    rig.click(GAZE[0], GAZE[1], Modifiers::NONE);
    assert_says(&mut rig, &lines);
    rig.key(Key::F);
    assert_says(&mut rig, &lines);
    (0..7).for_each(|_| rig.chord(Modifiers::COMMAND, Key::Plus));
    rig.key(Key::End);
    assert_says(&mut rig, &lines);

    rig.key(Key::M);
    rig.until_it_says("Saved");
    let report = std::fs::read_to_string(rig.path("picture-1.report.html")).unwrap();
    assert!(report.contains("60,100</h4>") && report.contains("1 visible, 0 readable"));

    rig.tab_to("2x");
    rig.key(Key::Space);
    assert_says(&mut rig, &expected("342,292,50x24", 2.0));
}

#[test]
fn what_is_saved_is_the_whole_picture_from_a_pin_that_does_not_slide() {
    let mut rig = Rig::showing(&basket(), Backend::Cpu, 1.0);
    let seen = rendered(Backend::Cpu, &basket(), &at_ppd(45.0), vec2(GAZE[0], GAZE[1]));
    rig.click(GAZE[0], GAZE[1], Modifiers::NONE);
    for (number, key) in (1..).zip([Key::End, Key::H, Key::F]) {
        rig.key(key);
        let (saved, record) = save(&mut rig, number);
        assert_eq!(differing(&saved, &seen), 0.0, "after {key:?}");
        assert!(record.contains(r#""gazes":[[60.0,100.0]],"overlay":false"#), "{record}");
    }
    let mut earlier = vec![seen];
    for (number, key) in (4..).zip([Key::S, Key::R, Key::G, Key::A]) {
        rig.key(key);
        rig.until("survey", |rig| !rig.text().contains("Surveying"));
        let (saved, record) = save(&mut rig, number);
        assert!(record.contains(r#""overlay":true"#));
        assert!(earlier.iter().all(|other| differing(other, &saved) > 0.005), "after {key:?}");
        earlier.push(saved);
    }
}

#[test]
fn with_no_gaze_meant_a_picture_is_saved_from_the_likeliest_first_fixation() {
    let mut rig = Rig::showing(&basket(), Backend::Cpu, 1.0);
    rig.point(700.0, 300.0);
    rig.point(900.0, 300.0);
    let checked = Check::default().run_on("basket", basket().into(), &Control::default()).unwrap();
    let [x, y] = checked.findings[0].gazes[0].gaze;
    assert!(save(&mut rig, 1).1.contains(&format!(r#""gazes":[[{x:?},{y:?}]]"#)));
}

#[test]
fn keys_draw_a_box_and_cancel_one() {
    let mut rig = Rig::showing(&basket(), Backend::Cpu, 1.0);
    rig.tab_to("Choose target");
    for key in [Key::Space, Key::Enter, Key::ArrowDown, Key::Escape, Key::ArrowLeft, Key::Enter] {
        rig.key(key);
    }
    assert!(!rig.text().contains("Drag a box") && !rig.text().contains("Clear target"));
    rig.point(342.0, 292.0);
    for key in [Key::V, Key::Enter, Key::ArrowRight, Key::ArrowRight, Key::ArrowDown, Key::Enter] {
        rig.key(key);
    }
    rig.point(GAZE[0], GAZE[1]);
    assert_says(&mut rig, &expected("342,292,48x24", 1.0));
}

#[test]
fn where_no_element_is_found_a_drag_draws_the_box() {
    let mut rig = Rig::showing(&page([696, 300], [744, 600]), Backend::Cpu, 1.0);
    rig.point(650.0, 590.0);
    rig.key(Key::E);
    rig.until_it_says("No element is there");
    rig.drag([342.0, 40.0], [660.0, 100.0]);
    rig.until_it_says("Visible: yes");
}

#[test]
fn a_pasted_screenshot_has_the_scale_of_the_phone_that_is_chosen() {
    let mut rig = Rig::new(1.0, |_| ());
    rig.send([Event::PasteImage(ColorImage::from_rgba_unmultiplied([744, 900], &basket()).into())]);
    rig.until_it_says("pasted");
    assert!(rig.text().contains("Judged at 45 of its pixels"));
    rig.press("Phone");
    assert!(rig.text().contains("Judged at 94 of its pixels"));
    rig.press("2x");
    assert!(rig.text().contains("Judged at 63 of its pixels"));
}

#[test]
fn a_file_that_is_read_again_never_shows_the_old_verdict() {
    let mut rig = Rig::showing(&basket(), Backend::Cpu, 1.0);
    rig.key(Key::V);
    rig.drag([342.0, 292.0], [392.0, 316.0]);
    rig.until_it_says("Visible: yes");
    let red = image::Rgba([200, 0, 0, 255]);
    RgbaImage::from_pixel(744, 900, red).save(rig.path("picture.png")).unwrap();
    let (key, modifiers) = (Key::F5, Modifiers::NONE);
    rig.window
        .frame(vec![Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }])
        .unwrap();
    // The panel is a frame behind the stage.
    let mut frames_of_red = 0;
    rig.until("new verdict", |rig| {
        frames_of_red += usize::from(rig.stage()[(20, 500)] == red);
        assert!(frames_of_red < 2 || !rig.text().contains("Visible: yes"));
        rig.text().contains("nothing but background")
    });
}
