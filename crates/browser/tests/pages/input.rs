//! Pointer and keys on a live page.

use askance_browser::{Button, Command, DialogKind, Event, Modifiers};

use crate::rig::{BLUE, GREEN, RED, serve};
use crate::{PLAIN, User, colour};

#[test]
fn hovering_changes_the_page_and_the_cursor() {
    let page = "<style>body > :not(style, script) { display: block; height: 50px; font: 40px sans-serif }
        #hover { background: red; cursor: url(none.png), grab } #hover:hover { background: blue }</style>
        <div id=hover></div><a href=/><b>Link</b></a><div>Words</div><input>";
    let mut user = User::open(&serve(&[("/", page)]));
    user.sees(RED, [9.0; 2]);
    for (at, cursor) in [
        ([20.0, 75.0], "pointer"),
        ([20.0, 125.0], "text"),
        ([350.0, 125.0], "default"),
        ([20.0, 175.0], "text"),
        ([20.0, 25.0], "grab"),
    ] {
        user.point(at);
        user.hears(Event::Cursor(cursor.into()));
    }
    user.sees(BLUE, [9.0; 2]);
    user.live.send(Command::Leave);
    user.sees(RED, [9.0; 2]);
}

#[test]
fn buttons_double_clicks_and_drags_reach_the_page() {
    let page = "<body bgcolor=lime><style>body > :not(style, script) { display: block; margin: 0; width: 400px; height: 50px }</style>
        <div ondblclick='document.title = `double`' onauxclick='document.title = `button ${event.button}`'></div>
        <input type=range value=0 onchange='document.title = `slid to ${value}`'>
        <div draggable=true ondragstart='event.dataTransfer.setData(`text`, `load`)'></div>
        <div ondragover='return false' ondrop='document.title = `dropped ${event.dataTransfer.getData(`text`)}`'></div>";
    let mut user = User::open(&serve(&[("/", page)]));
    user.sees(GREEN, [9.0; 2]);
    for (button, title) in [(Button::Right, "button 2"), (Button::Middle, "button 1")] {
        user.button([9.0; 2], button, true);
        user.button([9.0; 2], button, false);
        user.title(title);
    }
    user.click([9.0; 2]);
    user.click([9.0; 2]);
    user.title("double");

    user.button([8.0, 75.0], Button::Left, true);
    user.point([399.0, 90.0]);
    user.button([399.0, 90.0], Button::Left, false);
    user.title("slid to 100");

    user.button([50.0, 125.0], Button::Left, true);
    for y in [135.0, 160.0, 170.0, 175.0] {
        user.point([50.0, y]);
        // A key between moves keeps them from being merged.
        user.keys(&["Shift"], PLAIN);
    }
    user.button([50.0, 175.0], Button::Left, false);
    user.title("dropped load");
}

#[test]
fn typing_editing_pasting_and_copying() {
    let page = "<body bgcolor=lime onkeyup='if (event.altKey) document.title = [event.code, event.keyCode]'>
        <form onsubmit='document.title = one.value + `|` + two.value; return false'>
        <input id=one><input id=two><button></button></form>";
    let mut user = User::open(&serve(&[("/", page)]));
    user.sees(GREEN, [9.0, 200.0]);
    user.click([20.0, 10.0]);
    user.keys(&["a", "B", " ", "é", ".", "'", "x", "Backspace", "ArrowLeft", "(", "Tab"], PLAIN);
    user.live.send(Command::Paste("\"字\"</script>".into()));
    user.keys(&["Enter"], PLAIN);
    user.title("aB é.('|\"字\"</script>");

    user.keys(&["ArrowLeft"; 2], Modifiers { shift: true, ..PLAIN });
    user.live.send(Command::Copy);
    user.hears(Event::Copied("t>".into()));
    let is_mac = cfg!(target_os = "macos");
    user.keys(&["a", "x"], Modifiers { ctrl: !is_mac, meta: is_mac, ..PLAIN });
    user.hears(Event::Copied("\"字\"</script>".into()));
    user.keys(&["o", "l", "d"], PLAIN);
    user.keys(&["a"], Modifiers { meta: true, ..PLAIN });
    user.keys(&["n", "Enter"], PLAIN);
    user.title("aB é.('|n");
    user.keys(&["Backspace"], Modifiers { meta: true, ..PLAIN });
    user.keys(&["m", "n"], PLAIN);
    user.keys(&["ArrowLeft"], Modifiers { meta: true, shift: true, ..PLAIN });
    user.keys(&["o", "Enter"], PLAIN);
    user.title("aB é.('|o");

    for (key, codes) in [("q", "KeyQ,81"), ("#", "Digit3,51"), ("?", "Slash,191"), ("F2", "F2,113")]
    {
        user.keys(&[key], Modifiers { alt: true, ..PLAIN });
        user.title(codes);
    }
}

#[test]
fn drop_downs_open_in_the_frame_even_from_another_site() {
    let form = "<meta http-equiv=Content-Security-Policy content=\"style-src 'nonce-x'\">
        <style nonce=x>body { background: lime } select { width: 150px; height: 30px } .b { background: blue }</style>
        <select onchange='top.postMessage(value, `*`)'><option>one<option class=b>two<option>three</select>
        <script>onmessage = (event) => document.title = event.data</script>";
    let site = serve(&[("/", form)]);
    let framed = format!(
        "<iframe src={} width=400 height=290 style=border:0></iframe>
        <script>onmessage = (event) => document.title = `framed ${{event.data}}`</script>",
        site.replace("127.0.0.1", "localhost")
    );
    let mut user = User::open(&site);
    for prefix in ["", "framed "] {
        user.sees(GREEN, [200.0; 2]);
        let list =
            |image: &_| (35..150).filter(|y| colour(image, 120, *y) == BLUE).collect::<Vec<_>>();
        user.click([50.0, 15.0]);
        let open = user.frame("list", |frame| list(&frame.image).len() > 10);
        assert_eq!(colour(&open, 155, 15), GREEN, "the control keeps its width");
        user.click([100.0, f64::from(list(&open)[5])]);
        user.title(&format!("{prefix}two"));
        user.frame("closed list", |frame| list(&frame.image).is_empty());
        user.go(&format!("{site}/missing"));
        user.sees(RED, [200.0; 2]);
        user.go(&serve(&[("/", &framed)]));
        user.title("");
    }
}

#[test]
fn dialogs_are_asked_and_answered_and_input_goes_on() {
    let page = "<body bgcolor=lime onbeforeunload='return `stay`'><div style='height: 100px' onmousedown='
        alert(`Hello ${`😀`[0]}`); document.title = [confirm(`Sure?`), confirm(`Sure?`), prompt(`Name?`, `none`)]'></div>
        <div style='height: 100px' onclick='document.title = `still here`'></div>";
    let site = serve(&[("/", page), ("/next", "<body bgcolor=blue>")]);
    let mut user = User::open(&site);
    user.sees(GREEN, [9.0; 2]);
    let answer = |user: &mut User, kind, message: &str, default_text: &str, accept| {
        user.hears(Event::Dialog {
            kind,
            message: message.into(),
            default_text: default_text.into(),
        });
        // This would bring more dialogs, if it were kept for later.
        user.click([9.0; 2]);
        user.live.send(Command::AnswerDialog { accept, text: "typed".into() });
        user.hears(Event::DialogClosed);
    };
    user.click([9.0; 2]);
    answer(&mut user, DialogKind::Alert, "Hello \u{fffd}", "", true);
    answer(&mut user, DialogKind::Confirm, "Sure?", "", true);
    answer(&mut user, DialogKind::Confirm, "Sure?", "", false);
    answer(&mut user, DialogKind::Prompt, "Name?", "none", true);
    user.title("true,false,typed");

    user.go(&format!("{site}/next"));
    answer(&mut user, DialogKind::BeforeUnload, "", "", false);
    user.click([9.0, 150.0]);
    user.title("still here");
    user.go(&format!("{site}/next"));
    answer(&mut user, DialogKind::BeforeUnload, "", "", true);
    user.sees(BLUE, [9.0; 2]);
}
