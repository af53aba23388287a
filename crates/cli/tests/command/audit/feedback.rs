//! The rule `feedback`, and `--press`.

use std::fs;

use serde_json::{Value, json};

use super::{audited, findings};
use crate::Folder;
use crate::check::lines;

const FEEDBACK: &str = include_str!("../../cases/audit/feedback.html");

/// A form with a button near the bottom left, and a message that it shows.
fn form(style: &str, script: &str) -> String {
    format!(
        "<button id=save style='position: fixed; left: 100px; top: 780px' onclick='said.hidden = false; {script}'>Save</button>
        <div id=said role=status hidden style='position: fixed; white-space: nowrap; {style}'>All saved</div>"
    )
}

fn after(page: &str, steps: &str) -> Value {
    let audited = audited(page, &format!("--rule focus=off {steps}"));
    assert_eq!(
        audited["feedback"].as_array().unwrap().len(),
        ["--click", "--fill", "--press"].map(|it| steps.matches(it).count()).iter().sum::<usize>()
    );
    audited
}

fn of_feedback(audited: &Value) -> Vec<&Value> {
    findings(audited).filter(|it| it["rule"] == "feedback").collect()
}

/// Each case is a button of the page, the step's response, and any finding's level, selector and the end of its title.
fn assert_answers(cases: &[(&str, &str, &str)]) {
    for (button, response, expected) in cases {
        let audited = after(FEEDBACK, &format!("--click #{button}"));
        let said = |it: &&Value| {
            ["level", "selector", "title"].map(|key| it[key].as_str().unwrap()).join(" ")
        };
        let found = of_feedback(&audited).iter().map(said).collect::<Vec<_>>().join("; ");
        let step = &audited["feedback"][0];
        assert_eq!(
            (step["response"].as_str().unwrap(), found.as_str()),
            (*response, *expected),
            "{step}"
        );
        let is_undecided =
            audited["undecided"].as_array().unwrap().iter().any(|it| it["rule"] == "feedback");
        assert_eq!(is_undecided, *response == "restless");
    }
}

#[test]
fn a_message_off_the_screen_is_an_error_and_a_clock_is_no_answer() {
    assert_answers(&[
        ("above", "changed", "error #top A message appears off the screen"),
        ("dead", "nothing", "warning #dead Nothing shows that anything happened"),
    ]);
}

#[test]
fn every_way_of_answering_is_told_apart() {
    let faint = "A message is too faint to notice from where people are looking";
    assert_answers(&[
        ("near", "changed", ""),
        ("led", "changed", ""),
        ("strong", "changed", ""),
        ("toggle", "changed", ""),
        ("option", "changed", ""),
        ("hosted", "nothing", "warning #hosted Nothing shows that anything happened"),
        ("closes", "opened", "error #told A message is gone before it can be read"),
        ("dialog", "opened", ""),
        ("alert", "opened", ""),
        ("away", "new_page", ""),
        ("endless", "restless", ""),
        ("faint", "changed", &format!("warning #made {faint}")),
        ("late", "changed", &format!("warning #made {faint}")),
        ("count", "changed", &format!("warning #badge {faint}")),
        ("brief", "changed", "error #made A message is gone before it can be read"),
        ("fades", "changed", "error #made A message is gone before it can be read"),
        ("unsaid", "only_progress", "warning #unsaid Nothing says how it ended"),
        ("spoken", "nothing", "warning #spoken Nothing shows that anything happened"),
    ]);
}

#[test]
fn a_fill_and_a_key_are_watched_from_their_field_and_what_is_typed_stays_secret() {
    let page = "<form onsubmit='said.textContent = `Sent to ${code.value}`; return false'><input id=code aria-label=Postcode aria-describedby=wrong oninput='wrong.hidden = false'>
        <p id=wrong hidden>Too short</p></form><p id=said role=alert style='margin-top: 2000px'></p>";
    let audited = after(page, "--fill #code=hunter2 --press return");
    let [filled, pressed] = [0, 1].map(|step| &audited["feedback"][step]);
    assert_eq!(
        [&filled["messages"][0]["kind"], &pressed["action"]],
        ["field", "pressing Enter on “Postcode”"]
    );
    assert!(filled["messages"][0]["observers"][0]["times_threshold"].as_f64() > Some(2.0));
    let [finding] = of_feedback(&audited)[..] else { panic!("{audited}") };
    assert!(
        finding["message"].as_str().unwrap().contains("below the bottom of the window"),
        "{finding}"
    );
    assert!(!audited.to_string().contains("hunter2"));
}

#[test]
fn keys_are_pressed_with_their_modifiers_and_one_that_is_no_key_is_refused() {
    let page = "<p id=log style='color: #ccc'>Keys</p><script>onkeydown = (it) => log.append(` ${it.ctrlKey ? 'Control+' : ''}${it.shiftKey ? 'Shift+' : ''}${it.code}`)</script>";
    let audited = audited(
        page,
        "--rule feedback=off --rule focus=off --press shift+tab --press Ctrl-S --press Space --press esc --press F2",
    );
    assert_eq!(audited["findings"][0]["text"], "Keys Shift+Tab Control+KeyS Space Escape F2");
    assert_eq!(audited["feedback"], json!([]));

    let folder = Folder::new();
    folder.page("a.html", page);
    let ran = folder.audit("a.html --press Enterr");
    assert!(
        ran.code == Some(1) && ran.err.contains("--press `Enterr` names no key"),
        "{}",
        ran.err
    );
}

#[test]
fn a_magnifier_a_tunnel_and_zoom_get_their_own_answers() {
    let toast = "padding: 16px; background: #222; color: #fff; left: 130px";
    let missing = |top: u32| {
        let audited = after(
            &form(&format!("{toast}; top: {top}px"), ""),
            "--click #save --for magnifier:4 --for tunnel:10",
        );
        let [finding] = of_feedback(&audited)[..] else { panic!("{audited}") };
        assert_eq!(
            [&finding["level"], &finding["title"]],
            ["error", "A message appears out of view"]
        );
        finding["observers"].clone()
    };
    assert_eq!(missing(20), json!(["magnifier:4", "tunnel:10"]));
    assert_eq!(missing(500), json!(["magnifier:4"]));

    let page = "<p id=wrong role=alert></p><p style='height: 400px'></p><button onclick='wrong.textContent = `No postcode`'>Order</button>";
    let zoomed = after(page, "--click button --zoom 400");
    assert_eq!(of_feedback(&zoomed)[0]["title"], "A message appears off the screen");
    assert_eq!(of_feedback(&after(page, "--click button")), Vec::<&Value>::new());
}

#[test]
fn each_fix_of_a_message_clears_its_finding() {
    let fix = |page: &str, options: &str| {
        let audited = after(page, &format!("--click #save {options}"));
        of_feedback(&audited)
            .first()
            .map(|it| (it["fix"].as_str().unwrap().to_owned(), it["css"].clone()))
    };
    let number_after = |text: &str, words: &str| -> f64 {
        text.split_once(words).unwrap().1.split(' ').next().unwrap().parse().unwrap()
    };
    let pale = "color: #999; font-size: 13px; padding: 12px; top: 770px";
    let far = form(&format!("{pale}; left: 1200px"), "");
    for options in ["", "--for magnifier:4"] {
        let (words, _) = fix(&far, options).unwrap();
        // The gaze is in the middle of the button, and the words start within the padding.
        let left = 120.0 + number_after(&words, "within ") - 12.0;
        assert_eq!(fix(&form(&format!("{pale}; left: {left}px"), ""), options), None, "{words}");
    }
    let (_, css) = fix(&far, "").unwrap();
    assert_eq!(
        fix(&form(&format!("{pale}; left: 1200px; {}", css.as_str().unwrap()), ""), ""),
        None
    );

    let shown_for = |seconds: f64| {
        form("left: 200px; top: 780px", &format!("setTimeout(() => said.remove(), {seconds}e3)"))
    };
    let (words, _) = fix(&shown_for(0.5), "").unwrap();
    assert_eq!(fix(&shown_for(number_after(&words, "at least ")), ""), None, "{words}");
}

#[test]
fn a_summary_excuses_the_errors_below_it_but_one_near_error_does_not_excuse_another() {
    let page = |summary: &str| {
        let field = |id: &str| {
            format!(
                "<div><input aria-label=Code aria-describedby={id}><p id={id} class=error hidden>Enter it</p></div>"
            )
        };
        let button = "<button onclick='document.querySelectorAll(`.error`).forEach((it) => it.hidden = false)'>Go</button>";
        format!("{summary}{}{button}<p style='height: 2000px'></p>{}", field("near"), field("far"))
    };
    let alone = after(&page(""), "--click button");
    assert_eq!(of_feedback(&alone).iter().map(|it| &it["selector"]).collect::<Vec<_>>(), ["#far"]);
    let summed_up =
        after(&page("<p role=alert class=error hidden>Two errors</p>"), "--click button");
    assert_eq!((of_feedback(&summed_up), &summed_up["checked"]["feedback"]), (vec![], &json!(4)));
}

#[test]
fn a_message_in_a_frame_or_a_shadow_tree_is_found_and_the_report_shows_what_the_eye_had() {
    let folder = Folder::new();
    let page = "<iframe srcdoc=\"<button onclick='parent.host.shadowRoot.firstChild.hidden = false'>Save</button>\"></iframe><p id=host></p>
        <script>host.attachShadow({ mode: 'open' }).innerHTML = '<p id=said role=status hidden style=\"position: fixed; right: 9px; bottom: 0; color: #aaa\">All &lt;b&gt; saved</p>'</script>";
    folder.page("a.html", page);
    let audited =
        &lines(&folder.audit("a.html --click button --json -o r.html --rule focus=off"))[0];
    assert_eq!(
        [&audited["feedback"][0]["frame"], &of_feedback(audited)[0]["selector"]],
        ["iframe", "#said"]
    );
    let report = fs::read_to_string(folder.path("r.html")).unwrap();
    for part in [
        "The screen before",
        "The screen after",
        "Simulated: what someone of 65 sees of it",
        "Put it within",
        "What follows each step",
        "All &lt;b&gt; saved",
    ] {
        assert!(report.contains(part), "{part}");
    }
}

#[test]
fn a_page_that_never_stops_adding_lines_is_undecided() {
    let page = "<button onclick='setInterval(() => this.after(Object.assign(document.createElement(`p`), { textContent: `Line ${Math.random()}` })), 100)'>Go</button>";
    let audited = after(page, "--click button --viewport 500x300");
    assert_eq!(
        [&audited["feedback"][0]["response"], &audited["checked"]["feedback"]],
        [&json!("restless"), &json!(0)]
    );
}
