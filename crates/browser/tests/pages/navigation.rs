//! Links, history and tabs.

use askance_browser::{Command, Event};

use crate::User;
use crate::rig::{BLUE, GREEN, RED, serve};

const HOME: &str =
    "<title>Home</title><body bgcolor=lime><style>a { display: block; height: 50px }</style>
    <a href=/next></a>
    <a href=/next target=_blank></a>
    <a onclick='window.open(`/next`, ``, `width=120,height=120`)'></a>
    <a onclick='history.pushState(0, ``, `/pushed`); document.body.bgColor = `red`'></a>";
const NEXT: &str = "<title>Next</title><div style='height: 100vh; background: blue' onclick='window.close()'></div>";
const CORNER: [f64; 2] = [399.0, 299.0];

fn at(url: String, title: &str, can_go_back: bool, can_go_forward: bool) -> Event {
    Event::Location { url, title: title.into(), can_go_back, can_go_forward }
}

#[test]
fn links_back_forward_and_reload() {
    let site = serve(&[("/", HOME), ("/pushed", HOME), ("/next", NEXT)]);
    let mut user = User::open(&site);
    user.hears(Event::Loading(true));
    user.hears(at(format!("{site}/"), "Home", false, false));
    user.sees(GREEN, CORNER);
    user.live.send(Command::Back);
    user.click([9.0, 25.0]);
    user.hears(at(format!("{site}/next"), "Next", true, false));
    user.sees(BLUE, CORNER);
    user.live.send(Command::Back);
    user.hears(at(format!("{site}/"), "Home", false, true));
    user.sees(GREEN, CORNER);
    user.live.send(Command::Forward);
    user.hears(at(format!("{site}/next"), "Next", true, false));
    user.sees(BLUE, CORNER);
    user.live.send(Command::Back);
    user.sees(GREEN, CORNER);

    user.click([9.0, 175.0]);
    user.hears(at(format!("{site}/pushed"), "Home", true, false));
    user.sees(RED, CORNER);
    user.live.send(Command::Reload);
    user.sees(GREEN, CORNER);
    user.go(&format!("{site}/slow/next"));
    user.hears(Event::Loading(true));
    user.hears(Event::Loading(false));
    user.sees(BLUE, CORNER);
}

#[test]
fn new_tabs_are_shown_until_they_close_or_back_returns() {
    let site = serve(&[("/", HOME), ("/next", NEXT)]);
    let mut user = User::open(&site);
    user.sees(GREEN, CORNER);
    for (link, closes_itself) in [(75.0, false), (125.0, false), (125.0, true)] {
        user.click([9.0, link]);
        user.hears(at(format!("{site}/next"), "Next", true, false));
        user.sees(BLUE, CORNER);
        if closes_itself {
            user.click([9.0; 2])
        } else {
            user.live.send(Command::Back)
        }
        user.hears(at(format!("{site}/"), "Home", false, false));
        user.sees(GREEN, CORNER);
    }
}

#[test]
fn credentials_reach_the_server_and_no_event() {
    let site = serve(&[("/", "<body bgcolor=lime>")]);
    let mut user = User::open(&format!("{}/private", site.replace("//", "//agent:hunter2@")));
    user.sees(GREEN, CORNER);
    user.wait("end of loading", |user| user.events.contains(&Event::Loading(false)).then_some(()));
    let told = format!("{:?}", user.events);
    assert!(
        told.contains("/private") && !told.contains("agent") && !told.contains("hunter2"),
        "{told}"
    );
}
