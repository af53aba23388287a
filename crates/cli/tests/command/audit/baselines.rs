//! `--baseline` and `--update-baseline`.

use std::fs;

use serde_json::Value;

use super::QUICKLY;
use crate::Folder;
use crate::check::lines;
use crate::web::rig::serve;

/// The words of the new findings, and the numbers of known and mended ones.
fn compared(folder: &Folder, body: &str, options: &str) -> (Vec<String>, usize, usize) {
    folder.page("a.html", &format!("<style>[class^=css-] {{ color: #aaa }}</style>{body}"));
    let ran = folder.audit(&format!("a.html --json {QUICKLY} --baseline known.json {options}"));
    let [audited] = &lines(&ran)[..] else { panic!("{}", ran.err) };
    let list = |key: &str| audited[key].as_array().unwrap().clone();
    let new: Vec<_> =
        list("findings").iter().map(|it| it["text"].as_str().unwrap().into()).collect();
    assert_eq!(ran.code, Some(if new.is_empty() { 0 } else { 3 }), "{}", ran.err);
    (new, list("known").len(), list("mended").len())
}

#[test]
fn a_finding_is_known_through_any_layout_and_another_element_is_new() {
    let folder = Folder::new();
    let first = "<p class=css-a1>Delivery in 3 days<p class=css-a1 id=mui-17>Read more<p class=css-a1>Read more
        <p class=css-b2 id=total>Nothing to pay<p class=css-b2>Row 1<p>Row 2";
    assert_eq!(compared(&folder, first, "--update-baseline"), (vec![], 5, 0));
    let stored = fs::read_to_string(folder.path("known.json")).unwrap();

    let moved = "<main style='display: flex; gap: 9px; flex-wrap: wrap'><p>Row 2<p class=css-x9>Row 1</p><div><b class=css-x9 id=total>Pay later</b></div>
        <span class=css-y8>Read more</span><span class=css-y8 id=mui-4>Read more</span><h4 class=css-y8>Delivery in 14 days</h4></main>";
    assert_eq!(compared(&folder, moved, ""), (vec![], 5, 0));

    let worse = first.replace("<p class=css-b2>Row 1<p>", "<p>Row 1<p class=css-b2>")
        + "<p class=css-a1>Read more";
    let (mut new, known, mended) = compared(&folder, &worse, "");
    new.sort();
    assert_eq!((new, known, mended), (vec!["Read more".into(), "Row 2".into()], 4, 1));
    assert_eq!(fs::read_to_string(folder.path("known.json")).unwrap(), stored);
}

#[test]
fn words_may_be_edited_or_split_by_markup_but_not_copied_or_replaced() {
    let (folder, long) = (Folder::new(), "You can return any seeds within thirty days");
    let page = |first: &str, second: &str| format!("<p class=css-a>{first}<p class=css-a>{second}");
    assert_eq!(compared(&folder, &page("Log in with Google", long), "--update-baseline").1, 2);
    let edited = page("Log in with <b>Google</b>", &long.replace("can", "may"));
    assert_eq!(compared(&folder, &edited, ""), (vec![], 3, 0));
    let replaced =
        page("Log in with Apple", &long.replace("can", "may")) + "<p class=css-a>thirty days";
    let (mut new, known, mended) = compared(&folder, &replaced, "");
    new.sort();
    assert_eq!(
        (new, known, mended),
        (vec!["Log in with Apple".into(), "thirty days".into()], 1, 1)
    );
}

#[test]
fn a_page_that_has_lost_its_style_sheet_has_mended_nothing() {
    let page = |style: &str| serve(&[("/", &format!("{style}<p>Delivery"))]);
    let folder = Folder::new();
    let audit = |site: String, options: &str| {
        folder.audit(&format!("{site} {QUICKLY} --baseline known.json {options}"))
    };
    assert!(audit(page("<style>p { color: #aaa }</style>"), "--update-baseline").succeeded);
    let lost = audit(page("<link rel=stylesheet href=/gone.css>"), "--update-baseline");
    assert!(lost.code == Some(1) && lost.err.contains("style sheets did not load"), "{}", lost.err);
    let mended = audit(page(""), "");
    assert!(
        mended.succeeded && mended.out.contains("mended     “Delivery” (text-contrast)."),
        "{}",
        mended.out
    );
}

#[test]
fn the_file_is_sorted_holds_no_secret_and_keeps_what_was_not_audited() {
    let page = "<p style=color:#aaa>Zed owes 4111111111111111<p style=color:#aaa>Ann is ann@example.org with sk_live_9f8e7d6c
        <p style=color:#aaa id=echo></p><p style=font-size:7px>Tiny</p><script>echo.textContent = location.search</script>";
    let (folder, sites) =
        (Folder::new(), [0, 1].map(|_| serve(&[("/b", page), ("/a", "<p>Sound")])));
    let audit = |arguments: String| {
        let ran = folder.audit(&format!("{arguments} {QUICKLY} --baseline known.json"));
        assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
        (fs::read_to_string(folder.path("known.json")).unwrap(), ran.out)
    };
    let (whole, _) = audit(format!("{0}/b?token=opensesame {0}/a --update-baseline", sites[0]));
    let expected = r#"{
  "format": 1,
  "pages": {
    "/a (600x400)": [
    ],
    "/b?… (600x400)": [
      {"rule":"text-contrast","text":"Ann is * with *","tag":"p","level":"error"},
      {"rule":"text-contrast","text":"Zed owes *","tag":"p","level":"error"},
      {"rule":"text-contrast","text":"…","tag":"p","id":"echo","level":"error"},
      {"rule":"text-size","text":"Tiny","tag":"p","level":"error"}
    ]
  }
}
"#;
    assert_eq!(whole, expected);
    // Another port and another token are the same page, and a rule that is off has mended nothing.
    let (kept, out) =
        audit(format!("{}/b?token=letmeinnow --rule text-size=off --update-baseline", sites[1]));
    assert_eq!(kept, expected);
    assert!(out.contains("No new problems") && out.contains("Other findings: 3 known."), "{out}");
}

#[test]
fn a_missing_or_damaged_baseline_is_an_error_and_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.fails(
        "audit page.png --baseline known.json",
        "known.json: there is no such baseline; give --update-baseline",
    );
    folder.fails("audit page.png --update-baseline", "give --baseline too");
    for (text, saying) in [
        ("{\"format\": 1,\n\"pages\": {\n<<<<<<< HEAD", "has a merge conflict at line 3"),
        ("{\"format\": 1, \"pages\": {\"/\": [", "is damaged"),
        ("{\"name\": \"hunter2\"}", "is no baseline"),
        ("{\"format\": 2}", "format 2"),
    ] {
        fs::write(folder.path("known.json"), text).unwrap();
        for update in ["", "--update-baseline"] {
            let ran =
                folder.fails(&format!("audit page.png --baseline known.json {update}"), saying);
            assert!(ran.code == Some(1) && !ran.err.contains("hunter2"));
            assert_eq!(fs::read_to_string(folder.path("known.json")).unwrap(), text);
        }
    }
    folder.fails("audit page.png --baseline page.png --update-baseline --force", "is an input");
    folder.run("audit page.png --baseline known.json --update-baseline --force");
    let written: Value =
        serde_json::from_slice(&fs::read(folder.path("known.json")).unwrap()).unwrap();
    assert!(written["pages"]["page.png"].is_array());
}
