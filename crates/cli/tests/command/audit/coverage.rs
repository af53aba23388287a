//! An audit reaches all of a page, and says what it could not judge.

use std::fs;

use serde_json::json;

use super::{LISTING_ALL, audited, findings, found, ids};
use crate::Folder;
use crate::check::lines;
use crate::web::rig::{closed_port, serve};

const SCREENS: &str = include_str!("../../cases/audit/screens.html");

#[test]
fn every_screen_pane_and_frame_is_judged_as_it_is_when_scrolled_to() {
    let audited = audited(SCREENS, &format!("--viewport 500x300 {LISTING_ALL}"));
    assert_eq!(found(&audited, "rule", "text-contrast"), ids(SCREENS, "fail-"));
    assert!(ids(SCREENS, "pass-").is_subset(&found(&audited, "rule", "text-size")));
    assert_eq!(audited["undecided"], json!([]));
    let framed = findings(&audited).find(|it| it["selector"] == "#fail-in-a-frame").unwrap();
    assert_eq!(framed["frame"], "#frame");
    assert!(framed["box"][1].as_i64().unwrap() > 1800, "{framed}");
}

#[test]
fn a_dialog_is_judged_and_so_is_the_page_behind_it_without_the_backdrop() {
    let page = "<p id='pass-behind' style='color: #767676'>Seeds<p id='fail-behind' style='color: #888'>Bulbs</p>
        <dialog><p id='fail-within' style='color: #888'>Join our club</dialog>
        <style>::backdrop { background: #0008 }</style><script>document.querySelector('dialog').showModal()</script>";
    let audited = audited(page, "--viewport 500x300");
    assert_eq!(found(&audited, "rule", "text-contrast"), ids(page, "fail-"));
    assert_eq!(audited["checked"]["text-contrast"], 3);
}

#[test]
fn text_is_measured_before_anything_is_pressed_or_focused_but_by_a_step() {
    let page = "<form><input value=x><button type=button>Order</button></form><div style='height: 900px'></div><a href=#>Top</a>
        <script>for (const kind of ['click', 'pointerdown', 'keydown', 'focusin', 'submit', 'input'])
          addEventListener(kind, () => (document.querySelector('a').style.color = '#ccc'), true)</script>";
    // The walk through the Tab order comes after all else is measured.
    assert_eq!(audited(page, "--viewport 500x300")["findings"], json!([]));
    assert_eq!(audited(page, "--viewport 500x300 --click button")["findings"][0]["selector"], "a");
}

#[test]
fn what_cannot_be_measured_is_undecided_and_is_not_counted_as_checked() {
    let page = format!(
        "<p>Seeds<canvas id=chart></canvas><iframe id=lost src={}></iframe>
        <div style='position: relative'><p id=covered>Bulbs</p><div id=cover style='position: absolute; inset: 0; background: #acf'></div></div>",
        closed_port()
    );
    let audited = audited(&page, "");
    assert_eq!(audited["checked"]["text-contrast"], 1);
    let why = |id| {
        let mut all = audited["undecided"].as_array().unwrap().iter();
        all.find(|it| it["selector"] == id && it["rule"] == "text-contrast").unwrap()["why"]
            .to_string()
    };
    assert!(why("#chart").contains("picture") && why("#lost").contains("did not load"));
    assert!(why("#covered").contains("covered by `div#cover`"), "{}", why("#covered"));
}

#[test]
fn a_page_that_is_blank_or_does_not_load_is_an_error_and_the_others_are_still_audited() {
    let folder = Folder::new();
    let site =
        serve(&[("/", "<p>Seeds"), ("/app", "<div id=root></div><script src=/lost.js></script>")]);
    for (input, saying) in [
        (format!("{site}/app"), "blank"),
        (format!("{site}/lost"), "404"),
        (closed_port(), "refused"),
    ] {
        let ran = folder.audit(&format!("{input} {site} --json"));
        assert!(ran.code == Some(1) && ran.err.contains(saying), "{}", ran.err);
        assert_eq!(lines(&ran).len(), 1);
    }
}

#[test]
fn a_page_whose_content_is_all_exempt_passes_and_says_so() {
    let folder = Folder::new();
    folder.page("a.html", "<button disabled>Order</button><p hidden>Thanks");
    let ran = folder.audit("a.html");
    assert!(ran.succeeded && ran.out.contains("all of it is exempt"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_page_past_the_limit_is_refused() {
    let folder = Folder::new();
    fs::write(folder.path("long.html"), "<p style='height: 60000px'>Seeds<p>Bulbs").unwrap();
    let ran = folder.audit("long.html --viewport 400x100");
    assert!(ran.code == Some(1) && ran.err.contains("500 screens"), "{}", ran.err);
}
