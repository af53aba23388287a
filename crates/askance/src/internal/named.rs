//! Options of the form `NAME=VALUE`.

/// At the first `=` outside brackets and quotes, since a selector may have some inside.
pub fn split_at_equals(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let at = text.find(|letter| {
        match (letter, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', _) => is_escaped = true,
            (_, Some(open)) => quote = Some(open).filter(|_| letter != open),
            ('"' | '\'', None) => quote = Some(letter),
            ('[' | '(', None) => depth += 1,
            (']' | ')', None) => depth -= 1,
            _ => return letter == '=' && depth == 0,
        }
        false
    })?;
    Some((&text[..at], &text[at + 1..]))
}
