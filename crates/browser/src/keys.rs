//! From a DOM `key` value to a whole key event, as a US keyboard would give it.

use crate::Modifiers;
use crate::protocol::KeyEvent;

/// `key`, `code` and Windows' virtual key code, by which Chromium chooses what a key does.
const NAMED: [(&str, &str, u8); 21] = [
    ("Backspace", "Backspace", 8),
    ("Tab", "Tab", 9),
    ("Enter", "Enter", 13),
    ("Shift", "ShiftLeft", 16),
    ("Control", "ControlLeft", 17),
    ("Alt", "AltLeft", 18),
    ("CapsLock", "CapsLock", 20),
    ("Escape", "Escape", 27),
    (" ", "Space", 32),
    ("PageUp", "PageUp", 33),
    ("PageDown", "PageDown", 34),
    ("End", "End", 35),
    ("Home", "Home", 36),
    ("ArrowLeft", "ArrowLeft", 37),
    ("ArrowUp", "ArrowUp", 38),
    ("ArrowRight", "ArrowRight", 39),
    ("ArrowDown", "ArrowDown", 40),
    ("Insert", "Insert", 45),
    ("Delete", "Delete", 46),
    ("Meta", "MetaLeft", 91),
    ("ContextMenu", "ContextMenu", 93),
];

/// The two characters on the key, then as above.
const PUNCTUATION: [(&str, &str, u8); 11] = [
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

pub fn bits(Modifiers { alt, ctrl, meta, shift }: Modifiers) -> u8 {
    u8::from(alt) | u8::from(ctrl) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
}

pub fn event(key: String, pressed: bool, modifiers: Modifiers) -> KeyEvent {
    let text = match key.as_str() {
        _ if !pressed || modifiers.ctrl || modifiers.meta => "",
        "Enter" => "\r",
        key if key.chars().count() == 1 => key,
        _ => "",
    };
    let (code, windows_virtual_key_code) = codes(&key).unwrap_or_default();
    KeyEvent {
        r#type: match (pressed, text) {
            (false, _) => "keyUp",
            (true, "") => "rawKeyDown",
            (true, _) => "keyDown",
        },
        modifiers: bits(modifiers),
        code,
        windows_virtual_key_code,
        text: text.to_owned(),
        commands: editing_command(&key, modifiers).filter(|_| pressed).into_iter().collect(),
        key,
    }
}

fn codes(key: &str) -> Option<(String, u8)> {
    let is_on = |characters: &str| key.len() == 1 && characters.contains(key);
    let listed = NAMED.iter().find(|entry| entry.0 == key);
    if let Some((_, code, number)) = listed.or(PUNCTUATION.iter().find(|entry| is_on(entry.0))) {
        return Some((code.to_string(), *number));
    }
    let digit = |digit: u8| (format!("Digit{digit}"), b'0' + digit);
    match *key.to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z'] => Some((format!("Key{}", char::from(letter)), letter)),
        [figure @ b'0'..=b'9'] => Some(digit(figure - b'0')),
        [_] => Some(digit(SHIFTED_DIGITS.find(key)? as u8)),
        _ => {
            let number =
                key.strip_prefix('F')?.parse().ok().filter(|n: &u8| (1..=24).contains(n))?;
            Some((key.to_owned(), 111 + number))
        }
    }
}

/// On macOS the system, not the page's engine, gives these keys their meaning.
fn editing_command(key: &str, modifiers: Modifiers) -> Option<&'static str> {
    Some(match (key, modifiers.meta, modifiers.shift) {
        ("Copy", ..) | ("c", true, _) => "copy",
        ("a", true, _) => "selectAll",
        ("x", true, _) => "cut",
        ("z", true, false) => "undo",
        ("z" | "Z", true, true) => "redo",
        ("ArrowLeft", true, false) => "moveToBeginningOfLine",
        ("ArrowRight", true, false) => "moveToEndOfLine",
        ("ArrowLeft", true, true) => "moveToBeginningOfLineAndModifySelection",
        ("ArrowRight", true, true) => "moveToEndOfLineAndModifySelection",
        ("ArrowUp", true, false) => "moveToBeginningOfDocument",
        ("ArrowDown", true, false) => "moveToEndOfDocument",
        ("Backspace", true, _) => "deleteToBeginningOfLine",
        _ => return None,
    })
}
