//! Keeps brush-parser from the text on which it panics, overflows the stack or takes for ever.

use std::{panic, time::Duration};

use crate::sys::deadline;

const MAX_LENGTH: usize = 64 << 10;
const MAX_DEPTH: usize = 24;
/// Keywords nest too, and quoted brackets fool `depth`, so this is what bounds the stack.
const MAX_OPENINGS: usize = 2000;
const OPENING_WORDS: &[&str] = &["if", "case", "for", "while", "until", "coproc", "function"];
const DEADLINE: Duration = Duration::from_secs(1);
/// Text within both of these is parsed quickly and on little stack, however it nests.
const SHORT_LENGTH: usize = 500;
const FEW_OPENINGS: usize = 5;
/// The parser unwraps such numbers as `i32`.
const MAX_DIGITS: usize = 9;

/// An estimate of how deep the brackets go.
fn depth(text: &str) -> usize {
    let step = |(now, most): (usize, usize), byte| match byte {
        b'(' | b'{' | b'[' => (now + 1, most.max(now + 1)),
        b')' | b'}' | b']' => (now.saturating_sub(1), most),
        _ => (now, most),
    };
    text.bytes().fold((0, 0), step).1
}

/// An upper bound on the constructs that nest.
fn openings(text: &str) -> usize {
    let words = text.split(|c: char| !c.is_ascii_alphabetic());
    text.matches(['(', '{', '[', '!']).count() + words.filter(|word| OPENING_WORDS.contains(word)).count()
}

/// A file descriptor, as in `2>`, or a place in the folder stack, as in `~+2`, that is too large.
fn has_huge_number(text: &str) -> bool {
    let is_huge =
        |bytes: &mut dyn Iterator<Item = u8>| bytes.take_while(u8::is_ascii_digit).nth(MAX_DIGITS).is_some();
    text.match_indices(['<', '>', '~']).any(|(at, sign)| match sign {
        "~" => is_huge(&mut text[at + 1..].trim_start_matches(['+', '-']).bytes()),
        _ => is_huge(&mut text[..at].bytes().rev()),
    })
}

/// Whether a word such as `EOF` or `'EOF'` follows a `<<`.
fn starts_with_plain_tag(text: &str) -> bool {
    let text = text.strip_prefix('-').unwrap_or(text);
    let text = text.strip_prefix(' ').unwrap_or(text);
    let tag =
        text.split(|c: char| c.is_ascii_whitespace() || ";|&<>)".contains(c)).next().unwrap_or_default();
    let name = tag.trim_matches(['\'', '"', '\\']);
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// On a here-document with an empty tag the parser loops and fills the memory, so a deadline is no cure.
fn may_have_empty_tag(text: &str) -> bool {
    // Inside an expansion it takes even a blank for a word.
    let has_empty_word = ["''", "\"\"", "$(", "${", "$["].iter().any(|start| text.contains(start));
    let without_here_strings = text.replace("\\<<<", "<< <").replace("<<<", " ");
    has_empty_word && !without_here_strings.split("<<").skip(1).all(starts_with_plain_tag)
}

/// Runs `parse` on the text, or gives up on it.
pub fn guarded<T: Send + 'static>(text: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
    if text.len() > MAX_LENGTH {
        return None;
    }
    let joined = text.replace("\\\n", "");
    let openings = openings(&joined);
    if openings > MAX_OPENINGS
        || depth(text) > MAX_DEPTH
        || has_huge_number(&joined)
        || may_have_empty_tag(&joined)
    {
        return None;
    }
    if text.len() < SHORT_LENGTH && openings <= FEW_OPENINGS {
        return panic::catch_unwind(|| parse(text)).ok()?;
    }
    let text = text.to_owned();
    deadline::within(DEADLINE, move || parse(&text))?
}
