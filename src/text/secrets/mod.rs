//! Finds the secrets in commands, URLs and settings text.

mod named;
mod private_values;
mod random;
mod url;

use std::ops::Range;

use private_values::private_values;
use url::Url;

const MASK: &str = "***";

/// A credential in a command or URL.
pub struct Token {
    pub span: Range<usize>,
    /// Sure enough to refuse a write over, and not only to mask.
    pub certain: bool,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn looks_generated(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    value.len() >= 8 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !value.contains(' ')
}

/// Whatever the letter case.
fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| {
        let start = text.len().checked_sub(ending.len());
        start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    })
}

/// Where the unquoted value that starts at `start` ends.
fn value_end(text: &str, start: usize) -> usize {
    let ends = |c: char| c.is_whitespace() || "\"'\\&;,)`|<>".contains(c);
    text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// The credentials in any text, in order.
pub fn tokens(text: &str) -> Vec<Token> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    let mut last_url: Option<Url> = None;
    while let Some(gap) = bytes[at..].iter().position(|&byte| is_word_byte(byte)) {
        // The `n` of an escaped line break is not part of the next word.
        let start = at + gap + usize::from(bytes[..=at + gap].ends_with(b"\\n"));
        at = start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        let token = if text[at..].starts_with("://") {
            last_url.insert(Url::at(text, at + 3)).credential()
        } else {
            token_at(text, start..at, last_url.as_ref().filter(|url| url.holds(start)))
        };
        if let Some(token) = token {
            at = at.max(token.span.end);
            found.push(token);
        }
    }
    found
}

/// The secret that the word at `word` is, or introduces. `url` is the one that it stands in.
fn token_at(text: &str, word: Range<usize>, url: Option<&Url>) -> Option<Token> {
    random::issued(text, &word).or_else(|| named::introduced_by(text, &word)).or_else(|| match url {
        Some(url) => url.random_part(&word),
        None => random::bare(text, &word),
    })
}

/// Every span to mask, sorted and disjoint.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut all: Vec<_> = tokens(text).into_iter().map(|token| token.span).collect();
    all.extend(private_values(text));
    merged(all)
}

/// The spans in order, with those that touch made one.
pub fn merged(mut all: Vec<Range<usize>>) -> Vec<Range<usize>> {
    all.sort_by_key(|span| span.start);
    all.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    all
}

/// A part of the text, without the secrets in it. No line break is lost, so lines keep their numbers.
pub fn hide(text: &str, part: Range<usize>, secrets: &[Range<usize>]) -> String {
    let (mut masked, mut at) = (String::with_capacity(part.len()), part.start);
    let first = secrets.partition_point(|secret| secret.end <= part.start);
    for secret in secrets[first..].iter().take_while(|secret| secret.start < part.end && !part.is_empty()) {
        let (start, end) = (secret.start.max(at), secret.end.min(part.end));
        masked.extend([&text[at..start], MASK].into_iter().chain(text[start..end].matches('\n')));
        at = end;
    }
    masked + &text[at..part.end]
}
