//! Pieces of English sentences.

use std::fmt::Display;

/// "1 hook", "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// "`a`, `b` or `c`".
pub fn listed_code(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    listed(items.into_iter().map(|item| format!("`{item}`")), conjunction)
}

/// The text cut to about `limit` characters. The cut never splits a secret, whose stump would escape masking.
pub fn shorten(text: &str, limit: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth(limit) else { return text.to_owned() };
    let nearby = &text[..text.floor_char_boundary(cut + 500)];
    // A URL's password is told by the `@` behind it, so a cut just after a secret counts too.
    let mut tokens = super::secrets::tokens(nearby).into_iter();
    let split = tokens.find(|token| (token.span.start..=token.span.end).contains(&cut));
    format!("{}…", &text[..split.map_or(cut, |token| token.span.start)])
}

pub fn first_line(text: &str) -> &str {
    text.trim().lines().next().unwrap_or_default()
}
