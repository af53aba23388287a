//! Verdicts, reach and maps in the window.

use askance::Backend;
use askance_viewer::egui::{Key, Modifiers};
use image::RgbaImage;

use crate::rig::{Rig, crop, differing, page};

/// The example's right-hand side, in which "Total" is at 365,304 and the green button at 505,356.
fn basket() -> Rig {
    Rig::showing(&page([700, 0], [740, 900]), Backend::Cpu, 1.0)
}

fn outline_pixels(stage: &RgbaImage) -> usize {
    stage.pixels().filter(|pixel| pixel[2] > 230 && pixel[0] < 140 && pixel[1] > 160).count()
}

#[test]
fn a_targets_verdict_follows_the_gaze_and_its_report_is_saved() {
    let mut rig = basket();
    rig.press("Choose target");
    rig.drag([342.0, 292.0], [392.0, 316.0]);
    rig.until_it_says("Readable: ");
    rig.point(367.0, 304.0);
    assert!(
        rig.text().contains("Readable: yes") && !rig.text().contains("Look at the cross"),
        "{}",
        rig.text()
    );
    rig.point(60.0, 100.0);
    assert!(
        ["Visible: yes", "Readable: no", "It would be read"]
            .iter()
            .all(|words| rig.text().contains(words))
    );
    assert!(outline_pixels(&crop(&rig.stage(), [300, 240], [140, 120])) > 60);

    rig.key(Key::M);
    rig.until_it_says("Saved");
    let report = std::fs::read_to_string(rig.path("picture-1.report.html")).unwrap();
    assert!(report.contains(",100</h4>") && report.contains("1 visible, 0 readable"));

    rig.key(Key::X);
    assert!(
        !rig.text().contains("Readable: ")
            && outline_pixels(&crop(&rig.stage(), [300, 240], [140, 120])) == 0
    );
    rig.key(Key::V);
    rig.click(400.0, 356.0, Modifiers::NONE);
    rig.until_it_says("Stands out: yes, by colour");
    rig.point(365.0, 304.0);
    rig.key(Key::E);
    rig.until_it_says("Stands out: no");
}

#[test]
fn each_map_is_a_layer_of_its_own_and_legibility_follows_the_gaze() {
    let mut rig = basket();
    rig.point(365.0, 304.0);
    let mut seen = vec![rig.stage()];
    for _ in 0..3 {
        rig.key(Key::A);
        rig.until("survey", |rig| !rig.text().contains("Surveying"));
        let stage = rig.stage();
        assert!(seen.iter().all(|other| differing(other, &stage) > 0.02));
        seen.push(stage);
    }
    let blueness = |stage: &RgbaImage| {
        crop(stage, [345, 298], [40, 12])
            .pixels()
            .map(|it| i32::from(it[2]) - i32::from(it[0]))
            .sum::<i32>()
    };
    rig.point(60.0, 100.0);
    assert!(blueness(&seen[3]) > 0 && blueness(&rig.stage()) < 0);
    rig.point(365.0, 304.0);
    rig.key(Key::A);
    assert_eq!(differing(&seen[0], &rig.stage()), 0.0);
}
