//! Sitemaps, lists, pages side by side, and the outputs for CI.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use super::QUICKLY;
use crate::Folder;
use crate::check::lines;
use crate::web::rig::{Browser, eventually, serve};

const PALE: &str = "<p style=color:#aaa>Pale";

fn sitemap(root: &str, item: &str, addresses: &[String]) -> String {
    let items: String = addresses
        .iter()
        .map(|it| format!("<{item}><loc>\n {it} </loc><lastmod>2020-01-01</lastmod></{item}>"))
        .collect();
    format!(
        "<?xml version='1.0'?><{root} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{items}</{root}>"
    )
}

fn names(ran: &crate::Ran) -> Vec<String> {
    lines(ran).iter().map(|it| it["input"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sitemap_or_a_list_is_audited_on_its_own_origin_alone() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    let elsewhere = format!("http://{}/x", other.local_addr().unwrap());
    let built = |paths: &[&str]| {
        paths.iter().map(|it| format!("https://shop.test{it}")).collect::<Vec<_>>()
    };
    let pages =
        [built(&["/a", "/away", "/files/terms.pdf", "/b?x=1&amp;y=2"]), vec![elsewhere.clone()]]
            .concat();
    let site = serve(&[
        (
            "/sitemap.xml",
            &sitemap("sitemapindex", "sitemap", &built(&["/pages.xml", "/sitemap.xml"])),
        ),
        ("/pages.xml", &sitemap("urlset", "url", &pages)),
        ("/a", PALE),
        ("/b", "<p>Sound"),
        ("/away", &format!("<script>location = '{elsewhere}'</script>")),
    ]);
    let folder = Folder::new();
    let ran = folder.audit(&format!("{site}/sitemap.xml"));
    assert!(
        ran.code == Some(1) && ran.err.contains("has no address on its own origin"),
        "{}",
        ran.err
    );

    fs::write(
        folder.path("askance.toml"),
        format!("base_url = '{site}'\nsitemap = '/sitemap.xml'\nskip = ['*.pdf']"),
    )
    .unwrap();
    let ran = folder.audit(&format!("--json {QUICKLY}"));
    assert_eq!(names(&ran), [format!("{site}/a"), format!("{site}/b?…")], "{}", ran.err);
    for saying in [
        "left out 1 page on other origins",
        "skipped 1 page",
        "is on another origin than its sitemap",
        "1 of 3 inputs were not audited",
    ] {
        assert!(ran.err.contains(saying), "{saying}: {}", ran.err);
    }

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(sitemap("urlset", "url", &[format!("{site}/a")]).as_bytes()).unwrap();
    fs::write(folder.path("map.xml.gz"), packed.finish().unwrap()).unwrap();
    fs::write(
        folder.path("Pages.TXT"),
        format!("\u{feff}# Ours\r\n\r\n {site}/b \r\n{site}/a\r\n{elsewhere}\r\n"),
    )
    .unwrap();
    let ran = folder.audit(&format!("map.xml.gz Pages.TXT --json {QUICKLY}"));
    assert_eq!(names(&ran), [format!("{site}/a"), format!("{site}/b")], "{}", ran.err);
    // The browser may connect ahead of a navigation, but it has asked for nothing.
    assert!(
        other.incoming().map_while(Result::ok).all(|mut it| it.read(&mut [0]).unwrap_or(0) == 0)
    );

    fs::write(folder.path("bad.txt"), "\nfile:///etc/hostname").unwrap();
    folder.fails("audit bad.txt", "bad.txt: line 2 is no web address");
    let ran = folder.audit(&format!("{site}/none.xml"));
    assert!(ran.code == Some(1) && ran.err.contains("HTTP error 404"), "{}", ran.err);
}

#[test]
fn pages_side_by_side_share_a_browser_but_no_state_and_each_has_the_focus() {
    let page = "<style>#lost:focus { outline: none }</style><p id=state>Fresh</p><a href=#a>First</a> <a href=#b id=lost>Second</a>
        <script>if (document.cookie || localStorage.seen) state.style.color = '#aaa'; document.cookie = 'seen=1'; localStorage.seen = 1</script>";
    let (folder, site, browser) = (Folder::new(), serve(&[("/", page)]), Browser::new());
    let inputs: String = (1..=5).map(|number| format!("{site}/?page={number} ")).collect();
    let counted = folder.path("counted");
    fs::write(
        &counted,
        format!("#!/bin/sh\necho >>starts\nexec {} \"$@\"", browser.program().display()),
    )
    .unwrap();
    fs::set_permissions(&counted, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let arguments = format!("audit {site}/broken {inputs} --viewport 600x400 --jobs 3 --json");
    let ran = folder.finish(Folder::command(&arguments).env("ASKANCE_BROWSER", counted));
    assert_eq!(
        names(&ran),
        (1..=5).map(|number| format!("{site}/?… ({number})")).collect::<Vec<_>>(),
        "{}",
        ran.err
    );
    for audited in lines(&ran) {
        assert_eq!(Vec::from_iter(super::found(&audited, "level", "error")), ["#lost"]);
        assert_eq!(audited["checked"]["focus"], 2);
    }
    assert_eq!((ran.code, fs::read_to_string(folder.path("starts")).unwrap().len()), (Some(1), 1));
    assert!(!browser.is_running());
}

#[test]
fn a_browser_that_dies_fails_its_own_page_and_the_rest_get_another() {
    let (folder, site, browser) = (Folder::new(), serve(&[("/", PALE)]), Browser::new());
    let hanging = TcpListener::bind("127.0.0.1:0").unwrap();
    hanging.set_nonblocking(true).unwrap();
    let arguments = format!(
        "audit http://{}/ {site}/ --jobs 1 --json {QUICKLY}",
        hanging.local_addr().unwrap()
    );
    let ran = thread::scope(|scope| {
        scope.spawn(|| {
            let mut held = None;
            eventually("the first page is asked for", || held.insert(hanging.accept()).is_ok());
            browser.kill();
        });
        folder.finish(Folder::command(&arguments).env("ASKANCE_BROWSER", browser.program()))
    });
    assert_eq!((names(&ran), ran.code), (vec![format!("{site}/")], Some(1)), "{}", ran.err);
}

#[test]
fn junit_and_markdown_hold_the_findings_and_a_pages_text_stays_text() {
    let folder = Folder::new();
    folder.page("a`.html", "<p style=color:#aaa>``` &lt;/failure>&lt;img> ]]&gt; @team &#xffff;&amp;<p style=font-size:10px>Small");
    folder.page("b.html", "<canvas></canvas>");
    let arguments = format!("a`.html b.html none.html {QUICKLY} -o junit.xml -o summary.MD");
    assert_eq!(folder.audit(&arguments).code, Some(1));

    let xml = fs::read_to_string(folder.path("junit.xml")).unwrap();
    assert!(
        xml.contains(r#"<testsuites name="askance audit" tests="11""#)
            && xml.contains(r#"failures="1" errors="1">"#),
        "{xml}"
    );
    assert!(
        xml.contains("&lt;/failure&gt;&lt;img&gt; ]]&gt; @team \u{fffd}&amp;")
            && !xml.contains("<img"),
        "{xml}"
    );
    assert!(
        xml.contains("<skipped message=\"Nothing could be judged\"")
            && xml.contains("<system-out>warning"),
        "{xml}"
    );

    let summary = fs::read_to_string(folder.path("summary.MD")).unwrap();
    assert!(
        summary.contains("## askance: Failed: errors on 1 of 3 pages, and 1 could not be audited"),
        "{summary}"
    );
    let outside_code: String = summary.split("````").step_by(2).collect();
    assert!(
        summary.contains("<img> ]]> @team")
            && !outside_code.contains("@team")
            && summary.contains("### `` a`.html ``"),
        "{summary}"
    );

    // It replaces its own, and nobody else's.
    assert!(
        folder.run("audit page.png -o junit.xml -o summary.MD").err.contains("wrote summary.MD")
    );
    for name in ["README.md", "pom.xml"] {
        fs::write(folder.path(name), "Mine").unwrap();
        folder.fails(&format!("audit page.png -o {name}"), "is left as it is");
    }
}
