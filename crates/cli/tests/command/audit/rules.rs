//! What each rule finds, and its page of the manual.

use std::fs;

use askance::jobs::rule_names;
use serde_json::json;

use super::{CONTRAST, CONTROLS, LISTING_ALL, audited, findings, found, ids};
use crate::Folder;
use crate::check::lines;

#[test]
fn text_is_judged_as_it_is_painted() {
    for options in ["", "--scale 2"] {
        let audited = audited(CONTRAST, &format!("{LISTING_ALL} {options}"));
        let (failing, passing) = (ids(CONTRAST, "fail-"), ids(CONTRAST, "pass-"));
        assert_eq!(found(&audited, "rule", "text-contrast"), failing);
        assert_eq!(found(&audited, "rule", "text-size"), &failing | &passing);
        assert_eq!(audited["checked"]["text-contrast"], failing.len() + passing.len());
        assert_eq!(audited["undecided"], json!([]));
        assert!(!audited.to_string().contains("hunter2"));

        let mut compared = 0;
        for finding in findings(&audited).filter(|it| it["rule"] == "text-contrast") {
            let start = format!("{}\" data-ratio=\"", &finding["selector"].as_str().unwrap()[1..]);
            let Some((_, rest)) = CONTRAST.split_once(&start) else { continue };
            let ratio: f64 = rest.split('"').next().unwrap().parse().unwrap();
            assert!((finding["measured"].as_f64().unwrap() - ratio).abs() < 0.02, "{finding}");
            compared += 1;
        }
        assert_eq!(compared, CONTRAST.matches(" data-ratio=").count());
    }
}

#[test]
fn faint_controls_and_cues_of_colour_alone_are_found() {
    let audited = audited(CONTROLS, "--rule focus=off");
    for level in ["error", "warning"] {
        assert_eq!(found(&audited, "level", level), ids(CONTROLS, level));
    }
    assert_eq!(audited["undecided"], json!([]));
    let of = |id: &str| findings(&audited).find(|it| it["selector"] == id).unwrap();
    assert_eq!(of("#error-drawn")["text"], "Menu");
    assert!(!of("#warning-red")["observers"].as_array().unwrap().contains(&json!("typical")));
    assert_eq!(of("#warning-red")["cause"], of("#warning-green")["cause"]);
}

/// The text of a rule's page, from the comment that opens its file.
fn manual(rule: &str) -> String {
    let file = format!("crates/audit/src/rules/{}.rs", rule.replace('-', "_"));
    let source = fs::read_to_string(format!("../../{file}")).unwrap();
    let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
    let text: String = comment.map(|line| format!("{}\n", line.trim_start())).collect();
    let notice = format!("Made from {file} by `UPDATE_RULES=1 scripts/test cli each_rules`.");
    format!("<!-- {notice} -->\n# {rule}\n\n{text}\nIt is a rule of [the audit](../audit.md).\n")
}

#[test]
fn each_rules_page_of_the_manual_is_current() {
    for rule in rule_names() {
        let path = format!("../../docs/rules/{rule}.md");
        if std::env::var_os("UPDATE_RULES").is_some() {
            fs::write(&path, manual(rule)).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap();
        assert!(stored == manual(rule), "{path} is stale; run this test again with UPDATE_RULES=1");
    }
}

#[test]
fn each_rules_example_is_found_and_its_fix_is_not() {
    let folder = Folder::new();
    for rule in rule_names() {
        let manual = manual(rule);
        let blocks = manual.split("```html").skip(1).filter_map(|it| it.split("```").next());
        let [example, fixed] = blocks.collect::<Vec<_>>()[..] else { panic!("{manual}") };
        folder.page("example.html", example);
        folder.page("fixed.html", fixed);
        let steps = manual.split_once("With `").map_or("", |it| it.1.split('`').next().unwrap());
        let both = lines(
            &folder.audit(&format!("example.html fixed.html --json --viewport 500x200 {steps}")),
        );
        assert!(found(&both[0], "rule", rule).len() >= example.trim().lines().count(), "{rule}");
        assert_eq!(both[1]["findings"], json!([]));
    }
}
