//! `askance check --then`.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::Folder;
use crate::check::lines;

/// Two white screens, of which the second has a dark toast at the top right and a pale dot at the bottom right.
fn screens() -> Folder {
    let (folder, before) = (Folder::new(), RgbImage::from_pixel(1200, 600, Rgb([255; 3])));
    let after = RgbImage::from_fn(1200, 600, |x, y| match (x, y) {
        (1000..1180, 20..70) => Rgb([30; 3]),
        (1100..1110, 550..560) => Rgb([205; 3]),
        _ => Rgb([255; 3]),
    });
    before.save(folder.path("before.png")).unwrap();
    after.save(folder.path("after.png")).unwrap();
    folder
}

fn answers(findings: &Value) -> Vec<&Value> {
    findings["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["from"][0]["answer"]["answer"])
        .collect()
}

#[test]
fn each_change_is_judged_from_the_gaze_for_each_observer() {
    let folder = screens();
    let ran = folder.check("before.png --then after.png --gaze 100,555 --for typical --for tunnel:10 --require noticed --json -o r.html");
    let [typical, tunnel] = &lines(&ran)[..] else { panic!("{}", ran.err) };
    assert_eq!(ran.code, Some(3));
    assert_eq!(
        [&typical["changes"][0]["box"], &typical["changes"][1]["box"]],
        [&json!([1000, 20, 180, 50]), &json!([1100, 550, 10, 10])]
    );
    assert_eq!([answers(typical), answers(tunnel)], [["yes", "no"], ["no", "no"]]);
    assert_eq!(tunnel["changes"][0]["from"][0]["in_view"], false);
    assert!(
        std::fs::read_to_string(folder.path("r.html"))
            .unwrap()
            .contains("A simulation of the screen after")
    );

    let near = 1100.0 - typical["changes"][1]["from"][0]["within_px"].as_f64().unwrap();
    let moved = folder.check(&format!("before.png --then after.png --gaze {near},555 --target dot=1090,540,30x30 --require dot:noticed"));
    assert!(
        moved.code == Some(0) && moved.out.contains("dot. Noticed"),
        "{}{}",
        moved.out,
        moved.err
    );
}

#[test]
fn no_change_and_a_change_of_everything_never_pass() {
    let folder = screens();
    let busy = RgbImage::from_fn(1200, 600, |x, y| match (x, y) {
        (500..580, 280..320) => Rgb([220, 0, 0]),
        _ => Rgb([180; 3]),
    });
    busy.save(folder.path("busy.png")).unwrap();
    let check = |more: &str| {
        folder.check(&format!("before.png --gaze 300,300 --require noticed --json {more}"))
    };
    let same = check("--then before.png");
    assert_eq!((same.code, &lines(&same)[0]["changes"]), (Some(3), &json!([])));
    assert_eq!(check("--then after.png --target 10,10,50x50").code, Some(3));
    let whole = check("--then busy.png");
    assert_eq!((whole.code, answers(&lines(&whole)[0])), (Some(3), vec![&json!("cannot_tell")]));
    assert_eq!(check("--then busy.png --target 500,280,80x40").code, Some(0));
}

#[test]
fn what_cannot_be_compared_is_refused_with_the_remedy() {
    let folder = screens();
    RgbImage::new(30, 20).save(folder.path("small.png")).unwrap();
    for (arguments, saying) in [
        (
            "before.png --then small.png",
            "small.png: the picture before is 1200x600, and the one after 30x20",
        ),
        ("before.png --then missing.png", "missing.png"),
        ("before.png after.png --then after.png", "one picture"),
        ("before.png --then after.png --require readable", "no rule for a change"),
        ("before.png --then after.png --target #buy", "matches nothing"),
        ("before.png --require noticed", "--then"),
    ] {
        let ran = folder.check(arguments);
        assert!(ran.code == Some(1) && ran.err.contains(saying), "{arguments}: {}", ran.err);
    }
}
