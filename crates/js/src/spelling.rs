//! The names of the JavaScript package's options. Its modules, and the generator of its types, include this file.

use askance::text::Spelling;

/// An option is its field's name in camel case, but for these.
pub const SPELLING: Spelling = Spelling {
    renamed: &[("display", "device"), ("luminance_cd_m2", "luminance")],
    style: camel_case,
    quote: "`",
};

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
