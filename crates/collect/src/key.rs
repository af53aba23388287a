//! A key with its modifiers, from the way that people write one.

use std::fmt;
use std::str::FromStr;

use crate::Problem;

/// Each `key` value of the DOM that can be pressed, besides single characters and F1 to F12, and its other spellings.
const NAMES: [(&str, &[&str]); 15] = [
    ("Enter", &["return"]),
    ("Tab", &[]),
    ("Escape", &["esc"]),
    (" ", &["space", "spacebar"]),
    ("Backspace", &[]),
    ("Delete", &["del"]),
    ("Insert", &[]),
    ("Home", &[]),
    ("End", &[]),
    ("PageUp", &[]),
    ("PageDown", &[]),
    ("ArrowUp", &["up"]),
    ("ArrowDown", &["down"]),
    ("ArrowLeft", &["left"]),
    ("ArrowRight", &["right"]),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Key {
    /// As the DOM's `KeyboardEvent.key`.
    pub name: String,
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Key {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl FromStr for Key {
    type Err = Problem;

    fn from_str(typed: &str) -> Result<Self, Problem> {
        let (bad, mut key) = (|| Problem::BadKey(typed.into()), Self::default());
        let mut rest = if typed == " " { typed } else { typed.trim() };
        // The key itself may be a plus or a minus.
        while let Some((word, after)) = rest.split_once(['+', '-']).filter(|it| !it.1.is_empty()) {
            *match word.trim().to_lowercase().as_str() {
                "alt" | "option" => &mut key.alt,
                "control" | "ctrl" => &mut key.control,
                "meta" | "cmd" | "command" => &mut key.meta,
                "shift" => &mut key.shift,
                _ => return Err(bad()),
            } = true;
            rest = after.trim();
        }
        let plain = rest.to_lowercase().replace([' ', '_'], "");
        let listed =
            NAMES.iter().find(|it| it.0.to_lowercase() == plain || it.1.contains(&&*plain));
        let is_shortcut = key.alt || key.control || key.meta;
        key.name = match listed {
            Some((name, _)) => name.to_string(),
            None if (1..=12).any(|number| plain == format!("f{number}")) => plain.to_uppercase(),
            None if rest.chars().count() != 1 => return Err(bad()),
            None if key.shift => rest.to_uppercase(),
            None if is_shortcut => rest.to_lowercase(),
            None => rest.into(),
        };
        Ok(key)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, alt, control, meta, shift } = self;
        let held = [(control, "Control+"), (alt, "Alt+"), (meta, "Meta+"), (shift, "Shift+")];
        held.iter().filter(|it| *it.0).try_for_each(|it| f.write_str(it.1))?;
        f.write_str(if name == " " { "Space" } else { name })
    }
}
