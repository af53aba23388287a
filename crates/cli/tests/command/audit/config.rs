//! `askance.toml`, ignores, and the parts of a page.

use std::fs;

use serde_json::Value;

use super::{QUICKLY, audited, findings, found};
use crate::Folder;
use crate::check::lines;
use crate::web::rig::serve;

const SHOP: &str = "<meta name=viewport content='width=device-width'><header><span id=logo style=color:#aaa>Seeds</span></header>
    <button onclick='menu.hidden = false'>Menu</button><p id=menu hidden style=color:#aaa>Offers<p id=small style=font-size:10px>Terms apply";

fn levels(audited: &Value) -> String {
    let mut all: Vec<_> = findings(audited)
        .map(|it| format!("{} {}", it["selector"].as_str().unwrap(), it["level"].as_str().unwrap()))
        .collect();
    all.sort();
    format!("{}: {}", audited["input"].as_str().unwrap(), all.join(", "))
}

#[test]
fn a_bare_audit_runs_the_pages_of_the_configuration() {
    let (folder, site) = (Folder::new(), serve(&[("/shop/", SHOP), ("/shop/basket", SHOP)]));
    let config = r##"format = 1
base_url = "http://localhost:1/shop"
viewport = [600, 400]
output = "out/junit.xml"

[rules]
focus = "off"
feedback = "off"
text-size = "off"

[[ignore]]
rule = "text-contrast"
selector = "header"
reason = "A logo is exempt"

[[ignore]]
rule = "text-contrast"
selector = ".gone"
reason = "It was redesigned"

[[pages]]
url = "/"

[[pages]]
name = "Open menu"
url = "basket"
devices = ["phone", "desktop"]
observers = ["age-80"]
rules = { text-size = "warn" }
steps = [{ click = "button" }]
"##;
    fs::write(folder.path("askance.toml"), config).unwrap();
    let ran = folder.audit(&format!("--json --base-url {site}/shop"));
    let all = lines(&ran);
    assert_eq!(
        all.iter().map(levels).collect::<Vec<_>>(),
        [
            format!("{site}/shop/: "),
            "Open menu (phone): #menu error, #small warning".into(),
            "Open menu (desktop): #menu error, #small warning".into(),
        ],
        "{}",
        ran.err
    );
    assert_eq!(
        [
            &all[0]["ignored"][0]["selector"],
            &all[1]["geometry"]["display"],
            &all[1]["observers"][4]
        ],
        ["#logo", "phone", "age-80"]
    );
    assert!(ran.code == Some(3) && folder.path("out/junit.xml").exists());
    assert_eq!(ran.err.matches("matches no finding").count(), 1);
    assert!(
        ran.err.contains("warning: the ignore of text-contrast in `.gone` matches no finding")
            && ran.err.contains("3 of 3, "),
        "{}",
        ran.err
    );

    // Inputs take the place of its pages, and its files are beside it however it is saved.
    fs::create_dir(folder.path("ci")).unwrap();
    let saved = format!(
        "\u{feff}{}",
        config
            .replace('\n', "\r\n")
            .replace("viewport", "Viewport")
            .replace("base_url", "base-url")
    );
    fs::write(folder.path("ci/other.toml"), saved).unwrap();
    let ran = folder
        .audit(&format!("{site}/shop/basket --json --config ci/other.toml --rule text-size=error"));
    assert_eq!(
        lines(&ran).iter().map(levels).collect::<Vec<_>>(),
        [format!("{site}/shop/basket: #small error")]
    );
    assert!(folder.path("ci/out/junit.xml").exists());
}

#[test]
fn a_mistake_in_the_configuration_is_named_with_its_line_and_the_nearest_name() {
    let folder = Folder::new();
    folder.fails("audit", "no askance.toml in this folder");
    folder.fails("audit --config none.toml", "none.toml: there is no such configuration");
    for (text, saying) in [
        ("\nbasline = 'a.json'", "line 2: there is no key `basline`; did you mean `baseline`?"),
        (
            "[[pages]]\nurl = 'a.html'\ndevice = 'phone'",
            "line 3: there is no key `device`; did you mean `devices`?",
        ),
        (
            "[rules]\n\ntext-contrats = 'off'",
            "line 3: there is no rule `text-contrats`; did you mean `text-contrast`?",
        ),
        ("[rules]\nfocus = 'eror'", "line 2: there is no level `eror`; did you mean `error`?"),
        (
            "devices = ['phone',\n'fone']",
            "line 2: there is no device `fone`; did you mean `phone`?",
        ),
        ("steps = [{ clik = 'a' }]", "line 1: there is no step `clik`; did you mean `click`?"),
        ("steps = [{ fill = 'hunter2' }]", "line 1: `fill` takes its selector and its text"),
        ("steps = [{ fill = ['a', hunter2] }]", "line 1: is not TOML"),
        ("observers = ['age-x']", "line 1: "),
        ("zoom = 3", "line 1: `zoom`: `3` is no percentage"),
        ("[[ignore]]\nrule = 'focus'\nselector = 'a'", "line 1: this ignore has no `reason`"),
        (
            "[[ignore]]\nrule = 'fokus'\nselector = 'a'\nreason = 'r'",
            "line 2: there is no rule `fokus`; did you mean `focus`?",
        ),
        (
            "[[pages]]\nurl = 'a.html'\nbaseline = 'b'",
            "line 3: `baseline` does not belong here; move it to the top",
        ),
        ("[[pages]]\nname = 'A'", "line 1: this page has no `url`"),
        ("\npages = ['/no/such/path']", "line 2: a path needs a base"),
        ("format = 2\nnew_key = 1", "line 1: this askance reads `format = 1`"),
        (
            "pages = ['a.html']\n[[pages]]",
            "line 2: is not TOML (duplicate key); give each key once",
        ),
        ("dark = true", "names no pages"),
    ] {
        fs::write(folder.path("askance.toml"), text).unwrap();
        let ran = folder.fails("audit", saying);
        assert!(
            ran.code == Some(1) && ran.err.contains("askance.toml") && !ran.err.contains("hunter2"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn parts_are_included_and_excluded_through_frames_and_shadow_trees() {
    let page = "<style>p { color: #aaa }</style><p id=outside>Out</p><main><p id=inside>In</p><aside><p id=advert>Buy</p></aside>
        <div><template shadowrootmode=open><p id=shadowed style=color:#aaa>Shadow</p></template></div>
        <iframe srcdoc='<p id=framed style=color:#aaa>Frame'></iframe></main>";
    let within = audited(page, &format!("{QUICKLY} --include main --exclude aside"));
    assert_eq!(
        Vec::from_iter(found(&within, "rule", "text-contrast")),
        ["#framed", "#inside", "#shadowed"]
    );
    assert_eq!(within["checked"]["text-contrast"], 3);

    let folder = Folder::new();
    folder.page("a.html", page);
    for (option, saying) in [
        ("--include nav", "--include `nav` matches nothing"),
        ("--exclude a[", "is not a valid CSS selector"),
    ] {
        let ran = folder.audit(&format!("a.html {QUICKLY} {option}"));
        assert!(ran.code == Some(1) && ran.err.contains(saying), "{}", ran.err);
    }
}
