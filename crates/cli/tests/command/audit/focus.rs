//! The rule `focus`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{audited, findings, ids};
use crate::Folder;
use crate::check::lines;

const FOCUS: &str = include_str!("../../cases/audit/focus.html");

fn of_focus<'a>(audited: &'a Value, key: &str) -> Vec<&'a Value> {
    audited[key].as_array().unwrap().iter().filter(|it| it["rule"] == "focus").collect()
}

fn selectors<'a>(all: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    all.into_iter().map(|it| it["selector"].as_str().unwrap()).collect()
}

fn path(audited: &Value) -> Vec<&str> {
    selectors(audited["tab_path"].as_array().unwrap())
}

#[test]
fn each_kind_of_indicator_is_judged_and_each_style_is_reported_once() {
    let audited = audited(FOCUS, "");
    let found = of_focus(&audited, "findings");
    for level in ["error", "warning"] {
        let own = selectors(found.iter().copied().filter(|it| it["level"] == level));
        assert_eq!(own.into_iter().map(String::from).collect::<BTreeSet<_>>(), ids(FOCUS, level));
    }
    let all: BTreeSet<_> =
        ["pass", "error", "warning"].iter().flat_map(|it| ids(FOCUS, it)).collect();
    assert_eq!(path(&audited).into_iter().map(String::from).collect::<BTreeSet<_>>(), all);
    assert_eq!(audited["checked"]["focus"], all.len());

    let of = |id: &str| *found.iter().find(|it| it["selector"] == id).unwrap();
    assert_eq!(of("#error-bare")["cause"], of("#error-scrolled")["cause"]);
    assert_eq!(of("#warning-pale")["cause"], of("#warning-pale-too")["cause"]);
    assert_eq!(of("#error-framed")["frame"], "iframe");
    for (id, words) in [
        ("#error-under-bar", "`div.bar`"),
        ("#error-in-drawer", "outside the window"),
        ("#warning-caret", "caret"),
    ] {
        assert!(of(id)["message"].as_str().unwrap().contains(words), "{}", of(id));
    }
}

#[test]
fn the_fixes_of_the_focus_clear_their_findings() {
    let page = "<style>a, input { outline: none; color: inherit } #pale:focus { outline: 1px solid #f1f3f5 }</style>
        <a id=bare href=#>Seeds</a> <a id=pale href=#>Bulbs</a> <input id=caret aria-label=Town>
        <p style='background: #111; color: #fff; padding: 20px'><a id=dark href=#>Tools</a></p>
        <p style='overflow: hidden; width: 100px'><a id=tight style='display: block' href=#>Pots</a></p>
        <input id=drawn type=checkbox style='opacity: 0'><label for=drawn>Gift wrap</label>
        <p style='margin-top: 70px'><a id=covered style='outline: revert' href=#>Terms</a>
        <div style='position: fixed; inset: auto 0 0; height: 150px; background: #222'></div>";
    let before = audited(page, "--viewport 600x350");
    let applied = |finding: &&Value| {
        let [selector, fix] = ["selector", "fix"].map(|key| finding[key].as_str().unwrap());
        let (css, place) = fix.strip_prefix("Set ").unwrap().split_once(" on ").unwrap();
        match place {
            "its :focus-visible." => format!("{selector}:focus-visible {{ {css} }}"),
            "its label while it is :focus-visible." => {
                format!("{selector}:focus-visible + label {{ {css} }}")
            }
            _ => format!("html {{ {css} }}"),
        }
    };
    let found = of_focus(&before, "findings");
    assert_eq!(found.len(), 7, "{found:?}");
    let css: String = found.iter().map(applied).collect();
    let after = audited(&format!("{page}<style>{css}</style>"), "--viewport 600x350");
    assert_eq!(
        (of_focus(&after, "findings"), &after["checked"]["focus"]),
        (vec![], &json!(7)),
        "{css}"
    );
}

#[test]
fn a_weak_ring_is_found_beside_the_last_stop_and_lost_far_from_it_but_the_browsers_never_is() {
    let page = "<style>a { position: absolute; color: #111 } .dotted:focus { outline: 1px dotted #666 }</style>
        <a id=first href=# style='left: 20px'>A</a><a id=near class=dotted href=# style='left: 60px'>Seeds</a>
        <a id=far class=dotted href=# style='left: 1300px'>Bulbs</a><a id=own href=# style='left: 20px; top: 860px'>i</a>
        <a id=remote href=# style='left: 60px; top: 860px; outline: none'>Help</a><p id=lamp style='margin: 700px 0 0 400px; width: 40px; height: 40px'></p>
        <style>#remote:focus + #lamp { background: #000 }</style>";
    let audited =
        audited(page, "--for tunnel:10 --for magnifier:4 --for central-scotoma:3 --for age-80");
    let found = of_focus(&audited, "findings");
    assert_eq!(
        selectors(found.iter().copied()).into_iter().collect::<BTreeSet<_>>(),
        ["#far", "#remote"].into()
    );
    let affected = |id: &str| &found.iter().find(|it| it["selector"] == id).unwrap()["observers"];
    // A magnifier follows the focus, so it shows the weak ring, and not the lamp.
    assert_eq!(affected("#remote"), &json!(["magnifier:4"]));
    let far = affected("#far").as_array().unwrap();
    assert!(
        far.contains(&json!("typical"))
            && far.contains(&json!("tunnel:10"))
            && !far.contains(&json!("magnifier:4"))
    );
    let lost: Vec<_> = (1..4).map(|stop| &audited["tab_path"][stop]["lost_by"]).collect();
    assert_eq!(lost, [&json!([]), &json!(["tunnel:10"]), &json!(["tunnel:10"])]);
}

#[test]
fn dialogs_traps_and_loops_end_the_walk_and_what_is_not_reached_is_undecided() {
    let link = |id: &str, more: &str| format!("<a id={id} href=# {more}>Seeds</a> ");
    let [first, last] = ["first", "last"].map(|id| link(id, ""));
    let dialog =
        |more: &str| format!("<dialog id=box>{}{}</dialog>{more}", link("yes", ""), link("no", ""));
    let back_to = |id: &str| format!("onkeydown='event.preventDefault(); {id}.focus()'");
    let pages = [
        (format!("{first}{}", dialog("<script>box.showModal()</script>")), "#yes #no", ""),
        (
            format!(
                "{first}{}{last}{}",
                link("search", "onfocus='this.onfocus = null; box.showModal()'"),
                dialog("")
            ),
            "#first #yes #last",
            "",
        ),
        (format!("{first}{}", link("last", &back_to("first"))), "#first #last", ""),
        (
            format!("{first}{}{last}", link("trap", &back_to("first"))),
            "#first #trap #last",
            "does not lead on",
        ),
        (
            format!("{}{last}", link("trap", &format!("{} onblur='focus()'", back_to("this")))),
            "#trap",
            "1 more of the page's controls",
        ),
        (
            format!("{first}{}{last}", link("away", "onfocus='location = \"other.html\"'")),
            "",
            "another page",
        ),
        (
            format!("{first}{}{last}<script>last.focus()</script>", link("middle", "")),
            "#first #middle #last",
            "",
        ),
        ("<p>Seeds <a href=# tabindex=-1>Bulbs</a>".into(), "", ""),
    ];
    let folder = Folder::new();
    folder.page("other.html", "<p>Elsewhere");
    for (index, (page, ..)) in pages.iter().enumerate() {
        folder.page(&format!("{index}.html"), page);
    }
    let names: Vec<_> = (0..pages.len()).map(|index| format!("{index}.html")).collect();
    let all = lines(&folder.audit(&format!("{} --json --viewport 500x200", names.join(" "))));
    assert_eq!(all.len(), pages.len());
    for ((page, stops, why), audited) in pages.iter().zip(&all) {
        assert!(
            *why == "another page" || path(audited).join(" ") == *stops,
            "{page}: {:?}",
            path(audited)
        );
        let undecided = of_focus(audited, "undecided");
        assert_eq!(undecided.is_empty(), why.is_empty(), "{page}: {undecided:?}");
        assert!(
            why.is_empty() || undecided.iter().any(|it| it["why"].as_str().unwrap().contains(why)),
            "{undecided:?}"
        );
        assert_eq!(of_focus(audited, "findings"), Vec::<&Value>::new(), "{page}");
    }
}

#[test]
fn a_trap_that_pulls_the_focus_back_a_moment_later_is_undecided() {
    let page = "<a id=trap href=# onblur='setTimeout(() => this.focus())'>Stay</a> <a href=#>Seeds</a> <a href=#>Bulbs</a>";
    let audited = audited(page, "--viewport 500x200");
    assert_eq!((path(&audited), of_focus(&audited, "findings")), (vec!["#trap"], vec![]));
    assert!(!of_focus(&audited, "undecided").is_empty());
}

#[test]
fn a_page_that_keeps_making_stops_is_undecided() {
    let audited = audited(
        "<a href=# onfocus='this.nextSibling ?? this.after(this.cloneNode(true))'>More </a>",
        "--viewport 500x200",
    );
    assert!(
        of_focus(&audited, "undecided")[0]["why"]
            .as_str()
            .unwrap()
            .contains("keeps making new stops")
    );
}

#[test]
fn a_canvas_that_moves_behind_a_stop_is_not_taken_for_its_indicator() {
    let page = "<canvas id=waves style='position: absolute; z-index: -1'></canvas><p><a id=bare href=# style='outline: none'>Seeds</a>
        <script>(function draw() { const pen = waves.getContext('2d'); pen.reset(); pen.fillStyle = '#ddd'; pen.fillRect(Math.random() * 60, 0, 9, 99); requestAnimationFrame(draw) })()</script>";
    let audited = audited(page, "--viewport 500x200");
    assert_eq!(
        (selectors(of_focus(&audited, "undecided")), &audited["checked"]["focus"]),
        (vec!["#bare"], &json!(0))
    );
}

#[test]
fn the_report_shows_the_stop_before_and_draws_the_path_on_any_screen() {
    let folder = Folder::new();
    let page = "<a href=#>Seeds</a> <a href=# style='outline: none'>Bulbs</a>
        <p style='margin-top: 1500px'><a href=#>Tools</a> <a id=low href=# style='outline: none'>Pots</a>";
    folder.page("a.html", page);
    folder.page("b.html", &format!("<html dir=rtl>{page}<p style='width: 1500px'>Wide"));
    for options in ["a.html --viewport 600x300", "a.html --zoom 175", "b.html --device phone"] {
        let audited = &lines(&folder.audit(&format!("{options} --json -o r.html")))[0];
        let texts: Vec<_> =
            findings(audited).filter(|it| it["rule"] == "focus").map(|it| &it["text"]).collect();
        assert_eq!(
            (texts, &audited["checked"]["focus"]),
            (vec![&json!("Bulbs"), &json!("Pots")], &json!(4)),
            "{options}"
        );
        let report = fs::read_to_string(folder.path("r.html")).unwrap();
        for part in
            ["The path of the Tab key", "class=\"route\"", "The screen before", "The screen after"]
        {
            assert!(report.contains(part), "{options}: {part}");
        }
    }
}

#[test]
fn the_stop_that_a_last_step_goes_back_to_is_judged_where_it_then_is() {
    let page = "<div style='position: fixed; inset: 0 0 auto; height: 90px; background: #222'></div>
        <p style='margin-top: 150px'><a id=first href=#>Seeds</a><p style='margin: 60px 0 900px'><input id=code aria-label=Code>";
    let audited = audited(
        page,
        "--viewport 500x300 --rule feedback=off --fill #code=x --scroll 120 --press Shift+Tab",
    );
    let [finding] = of_focus(&audited, "findings")[..] else { panic!("{audited}") };
    assert!(
        finding["selector"] == "#first"
            && finding["fix"].as_str().unwrap().contains("scroll-padding-top"),
        "{finding}"
    );
}
