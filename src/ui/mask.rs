//! Keeps secrets and escape codes off the screen.

use std::{borrow::Cow, ops::Range, path::Path};

use crate::{
    json::Node,
    settings::View,
    text::secrets::{merged, spans, tokens},
};

pub use crate::text::secrets::hide;

/// Shorter values, such as `1` or `debug`, would blot out ordinary words.
const SHORTEST_KNOWN: usize = 6;

/// The `env` values, header values and tokens of a view, sorted.
pub fn known_secrets(view: &View) -> Vec<String> {
    let is_path = |value: &String| {
        value.starts_with('/') && value.split(':').next().is_some_and(|path| Path::new(path).exists())
    };
    let mut secrets: Vec<String> =
        view.env().map(|(.., value)| value).filter(|value| !is_path(value)).collect();
    for handler in view.hooks.iter().map(|hook| &hook.handler) {
        let headers = handler
            .0
            .get("headers")
            .into_iter()
            .flat_map(Node::members)
            .filter_map(|header| header.value.as_str());
        let text = handler.summary();
        secrets.extend(
            headers
                .map(str::to_owned)
                .chain(tokens(&text).into_iter().map(|token| text[token.span].to_owned())),
        );
    }
    secrets.retain(|secret| secret.len() >= SHORTEST_KNOWN);
    secrets.sort_unstable();
    secrets.dedup();
    secrets
}

/// How much of the secret the text starts with: all of it, or the part that shortening has left.
fn length_shown(text: &[u8], secret: &str) -> Option<usize> {
    let length = secret.bytes().zip(text).take_while(|(own, byte)| own == *byte).count();
    (length == secret.len() || text[length..].starts_with("…".as_bytes())).then_some(length)
}

/// Where the `known` secrets stand in the text. Being sorted, they are looked up and not tried one by one.
fn occurrences(text: &str, known: &[String]) -> Vec<Range<usize>> {
    let longest_at = |(at, start): (usize, &[u8])| {
        let later = &known[known.partition_point(|secret| secret.as_bytes() < start)..];
        let alike = &later[..later.partition_point(|secret| secret.as_bytes().starts_with(start))];
        let length = alike.iter().filter_map(|secret| length_shown(&text.as_bytes()[at..], secret)).max()?;
        Some(at..at + length)
    };
    text.as_bytes().windows(SHORTEST_KNOWN).enumerate().filter_map(longest_at).collect()
}

pub fn mask<'a>(text: &'a str, known: &[String]) -> Cow<'a, str> {
    let mut secrets = spans(text);
    if !known.is_empty() {
        secrets = merged([secrets, occurrences(text, known)].concat());
    }
    if secrets.is_empty() { text.into() } else { hide(text, 0..text.len(), &secrets).into() }
}

/// Spells out control characters, and those that reorder text, so that a terminal shows them and obeys none.
pub fn disarm(text: &str, keep_layout: bool) -> Cow<'_, str> {
    let is_armed = |c: char| match c {
        '\n' | '\t' => !keep_layout,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => c.is_control(),
    };
    if !text.contains(is_armed) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    text.chars().for_each(|c| if is_armed(c) { safe.extend(c.escape_default()) } else { safe.push(c) });
    safe.into()
}
