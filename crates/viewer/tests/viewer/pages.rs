//! The viewer's side of live pages. `askance-browser` tests the browser's.

use askance::Backend;
use askance_viewer::egui::{CursorIcon, Event, Key, Modifiers, OutputCommand};

use crate::rig::{BACKENDS, PATIENCE, Rig};

const GREY: [u8; 4] = [100, 100, 100, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];

fn showing(backend: Backend, density: f32, body: &str) -> Rig {
    Rig::new(density, |options| {
        let page = format!(
            "<!doctype html><meta charset=utf-8><style>body {{ margin: 0; height: 100vh; background: #646464 }}</style><script>const pass = () => document.body.style.background = 'green'</script><body>{body}"
        );
        std::fs::write(options.input.insert(options.folder.join("page.html")), page).unwrap();
        options.backend = backend;
    })
}

#[track_caller]
fn until_it_is(rig: &mut Rig, colour: [u8; 4]) {
    rig.until("such colour", |rig| rig.stage()[(500, 300)].0 == colour);
}

#[test]
fn the_unfiltered_page_never_shows_while_it_loads_changes_and_resizes() {
    let stripes = "<div style='height: 100vh; background: repeating-linear-gradient(90deg, #000 0 1px, #fff 1px 2px)'></div>
        <script>let n = 0; setInterval(() => document.body.style.marginLeft = n++ % 2 + 'px', 50)</script>";
    for backend in BACKENDS {
        let mut rig = Rig::new(1.0, |options| options.backend = backend);
        std::fs::write(
            rig.path("stripes.html"),
            format!("<!doctype html><body style='margin: 0'>{stripes}"),
        )
        .unwrap();
        rig.point(10.0, 10.0);
        rig.window
            .frame(vec![Event::Paste(rig.path("stripes.html").display().to_string())])
            .unwrap();
        let mut striped = 0;
        while striped < 12 {
            assert!(rig.window.wait_for_wake(PATIENCE));
            let key = Event::Key {
                key: Key::H,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: Modifiers::ALT,
            };
            rig.window.frame(if striped == 6 { vec![key] } else { Vec::new() }).unwrap();
            let stage = rig.stage();
            let step = |x, y| stage[(x, y)][1].abs_diff(stage[(x + 1, y)][1]);
            assert!(step(600, 500) < 30);
            striped += usize::from(step(10, 10) == 255);
        }
    }
}

#[test]
fn the_gaze_moves_while_the_page_is_stuck() {
    let body = "<div style='height: 100vh; background: repeating-linear-gradient(90deg, #000 0 1px, #fff 1px 2px)' onmousedown='for (;;);'></div>";
    let mut rig = showing(Backend::Cpu, 1.0, body);
    let is_sharp = |rig: &mut Rig, x: u32| {
        let stage = rig.stage();
        stage[(x, 100)][1].abs_diff(stage[(x + 1, 100)][1]) == 255
    };
    rig.point(100.0, 100.0);
    rig.until("page", |rig| is_sharp(rig, 100));
    rig.click(100.0, 100.0, Modifiers::NONE);
    rig.point(600.0, 100.0);
    assert!(is_sharp(&mut rig, 600) && !is_sharp(&mut rig, 100));
    rig.click(300.0, 100.0, Modifiers::ALT);
    rig.point(600.0, 100.0);
    assert!(is_sharp(&mut rig, 300) && !is_sharp(&mut rig, 600));
}

#[test]
fn keys_go_to_the_page_and_with_alt_to_the_viewer() {
    let body = "<input id=one autofocus><input id=two oninput='if (one.value + two.value == `sö 1pasted`) pass()'>";
    let mut rig = showing(Backend::Cpu, 1.0, body);
    until_it_is(&mut rig, GREY);
    let press = |key, modifiers| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    let text = |text: &str| Event::Text(text.into());
    rig.click(20.0, 10.0, Modifiers::NONE);
    rig.send([
        press(Key::S, Modifiers::NONE),
        text("s"),
        text("ö"),
        press(Key::Space, Modifiers::NONE),
        text(" "),
    ]);
    rig.send([
        press(Key::Num5, Modifiers::ALT),
        text("5"),
        press(Key::Num1, Modifiers::NONE),
        text("1"),
        text("x"),
    ]);
    rig.key(Key::Backspace);
    rig.key(Key::Tab);
    rig.send([Event::Paste("pasted".into())]);
    until_it_is(&mut rig, GREEN);
    assert!(rig.text().contains("A plain blur"));

    rig.chord(Modifiers::CTRL | Modifiers::COMMAND, Key::A);
    rig.window.frame(vec![Event::Copy]).unwrap();
    rig.until("copy", |rig| {
        rig.window.output.commands.contains(&OutputCommand::CopyText("pasted".into()))
    });
}

#[test]
fn dialogs_are_shown_as_text_and_answered() {
    let body = "<div style='height: 100vh; cursor: help' onclick='alert(`<b>one</b>`); if (!confirm(`two`) && prompt(`three`, `ye`) == `yes`) pass()'></div>";
    let mut rig = showing(Backend::Cpu, 1.0, body);
    until_it_is(&mut rig, GREY);
    rig.point(90.0, 90.0);
    rig.until("cursor", |rig| rig.window.output.cursor_icon == CursorIcon::Help);
    rig.click(100.0, 100.0, Modifiers::NONE);
    rig.until_it_says("<b>one</b>");
    rig.key(Key::Enter);
    rig.until_it_says("two");
    rig.key(Key::Escape);
    rig.until_it_says("three");
    rig.send([Event::Text("s".into())]);
    rig.key(Key::Enter);
    until_it_is(&mut rig, GREEN);
}

#[test]
fn the_page_follows_the_stages_size_density_and_zoom() {
    let body = "<script>(onresize = () => document.body.style.background = `rgb(${innerWidth / 8} ${devicePixelRatio * 50} 0)`)()</script>";
    let mut rig = showing(Backend::Cpu, 2.0, body);
    until_it_is(&mut rig, [(744 / 8) as u8, 100, 0, 255]);
    rig.chord(Modifiers::ALT, Key::H);
    until_it_is(&mut rig, [128, 100, 0, 255]);
    (0..4).for_each(|_| rig.chord(Modifiers::COMMAND, Key::Plus));
    until_it_is(&mut rig, [64, 200, 0, 255]);
}

#[test]
fn history_works_and_an_unreachable_page_is_named() {
    let mut rig = showing(Backend::Cpu, 1.0, "");
    until_it_is(&mut rig, GREY);
    std::fs::write(rig.path("next.html"), "<body bgcolor=green>").unwrap();
    rig.enter_address(&rig.path("next.html").display().to_string());
    until_it_is(&mut rig, GREEN);
    rig.chord(Modifiers::COMMAND, Key::OpenBracket);
    until_it_is(&mut rig, GREY);
    rig.until_it_says("page.html");
    rig.chord(Modifiers::COMMAND, Key::CloseBracket);
    until_it_is(&mut rig, GREEN);
    std::fs::write(rig.path("next.html"), "<body bgcolor=#000080>").unwrap();
    rig.key(Key::F5);
    until_it_is(&mut rig, [0, 0, 128, 255]);

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    rig.enter_address(&closed.to_string());
    rig.until_it_says("Dismiss");
    assert!(rig.text().contains("refused"), "{}", rig.text());
    rig.enter_address(&rig.path("page.html").display().to_string());
    until_it_is(&mut rig, GREY);
    assert!(!rig.text().contains("Dismiss"));
}

#[test]
fn the_page_becomes_a_phone_and_turns_dark() {
    let body = "<meta name=viewport content='width=device-width'><div style='height: 100vh' ontouchstart='if (Math.abs(event.touches[0].clientX - 195) < 2) pass()'></div>
        <style>@media (pointer: coarse) and (width: 390px) { body { background: navy } }
        @media (prefers-color-scheme: dark) { div { background: maroon } }</style>";
    let mut rig = showing(Backend::Cpu, 1.0, body);
    until_it_is(&mut rig, GREY);
    rig.press("Phone");
    until_it_is(&mut rig, [0, 0, 128, 255]);
    // 390 CSS pixels at 31.4 to the degree, on a screen with 45.
    let stage = rig.stage();
    assert_eq!((0..stage.width()).filter(|&x| stage[(x, 300)].0 == [0, 0, 128, 255]).count(), 559);
    rig.until("the page to load again", |rig| !rig.text().contains("Loading"));
    rig.click(stage.width() as f32 / 2.0, 300.0, Modifiers::NONE);
    until_it_is(&mut rig, GREEN);
    rig.press("Dark colours");
    until_it_is(&mut rig, [128, 0, 0, 255]);
}
