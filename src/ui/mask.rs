//! Keeps secrets and escape codes off the screen.

use std::{borrow::Cow, path::Path};

use crate::{
    json::Node,
    settings::View,
    text::secrets::{MASK, spans, tokens},
};

pub use crate::text::secrets::hide;

/// Shorter values, such as `1` or `debug`, would blot out ordinary words.
const SHORTEST_KNOWN: usize = 6;

/// The `env` values, header values and tokens of a view, longest first.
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
    secrets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    secrets.dedup();
    secrets
}

pub fn mask<'a>(text: &'a str, known: &[String]) -> Cow<'a, str> {
    let secrets = spans(text);
    let masked = if secrets.is_empty() { text.into() } else { hide(text, 0..text.len(), &secrets).into() };
    let replace = |text: Cow<'a, str>, secret: &String| {
        if text.contains(secret) { text.replace(secret, MASK).into() } else { text }
    };
    known.iter().fold(masked, replace)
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
