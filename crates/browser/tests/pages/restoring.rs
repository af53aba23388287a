//! Collecting leaves a page as it found it.

use askance_browser::{Address, Options, Page};
use askance_collect::{Collector, Driver, Scope, Step};
use serde_json::Value;

use crate::VIEWPORT;
use crate::capture::{Capture, WINDOW};
use crate::rig::{Browser, LONG, serve};

/// All that the collector changes, as the page could see it.
const SNAPSHOT: &str = "function () {
    const all = [...document.querySelectorAll('*')], shadow = document.querySelector('my-card').shadowRoot;
    return {
        markup: document.documentElement.outerHTML,
        sheets: [document, shadow, frames[0].document].map((tree) => tree.adoptedStyleSheets.length),
        scrolling: all.map((it) => [it.scrollLeft, it.scrollTop]),
        focus: document.activeElement.id,
        animations: document.getAnimations().map((it) => it.playState),
        fills: all.map((it) => getComputedStyle(it).webkitTextFillColor),
    };
}";

#[test]
fn a_page_gets_back_its_styles_scrolling_and_focus() {
    let content = "<style>@keyframes pulse { to { opacity: .5 } } * { transition: all 99s }</style>
        <p class=advert style='color:red'>Advert</p><input id=field><h1 style='animation: pulse 1s infinite'>Shop</h1>
        <my-card><template shadowrootmode=open><p>Card</p></template></my-card><iframe srcdoc=Framed></iframe>
        <div id=strip style='overflow: auto; width: 200px'><p style='width: 900px; text-align: right'><a id=far href=#>Far</a></p></div>
        <div style='height: 2000px'></div><img loading=lazy src=/none.svg><p id=end style='content-visibility: auto'>End</p>
        <script>onload = () => { field.focus(); strip.scrollLeft = 30; (globalThis.pane ?? document.scrollingElement).scrollTop = 90 }</script>";
    let in_a_pane =
        format!("<main id=pane style='position: fixed; inset: 0; overflow: auto'>{content}</main>");
    let site = serve(&[("/", content), ("/pane", &in_a_pane)]);
    for (path, full_page, look_at) in
        [("/", false, "#far"), ("/", true, "#end"), ("/pane", true, "#end"), ("/", false, "#none")]
    {
        let browser = Browser::new();
        let options =
            Options { program: Some(browser.program()), timeout: LONG, ..Options::default() };
        let address = Address::parse(&(site.clone() + path)).unwrap();
        let mut page =
            Collector::new(Page::open(&address, &options, VIEWPORT, true).unwrap(), LONG);
        page.driver.go_to(&address).unwrap();
        let wanted = Capture {
            full_page,
            look_at: vec![look_at.into()],
            targets: Some(Vec::new()),
            ..WINDOW
        };
        pollster::block_on(async {
            page.settle().await.unwrap();
            let before = page.driver.evaluate(Scope::Page, SNAPSHOT, Value::Null).await.unwrap();
            assert!(
                before["focus"] == "field" && before["scrolling"].to_string().contains("[0,90]")
            );
            let is_whole = page.collect(&wanted.request()).await.map(|it| it.image.height() > 2000);
            assert_eq!(is_whole.ok(), (look_at != "#none").then_some(full_page));
            let after = page.driver.evaluate(Scope::Page, SNAPSHOT, Value::Null).await.unwrap();
            assert_eq!(after, before, "{path} {full_page} {look_at}");

            page.perform(&Step::Hide(".advert".into())).await.unwrap();
            page.collect(&WINDOW.request()).await.unwrap();
            let after = page.driver.evaluate(Scope::Page, SNAPSHOT, Value::Null).await.unwrap();
            assert_eq!(
                (&after["markup"], &after["sheets"]),
                (&before["markup"], &before["sheets"])
            );
        });
    }
}
