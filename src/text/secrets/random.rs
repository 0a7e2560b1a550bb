//! Tokens that give themselves away: by their issuer's prefix, or by looking random.

use std::ops::Range;

use super::{Token, ends_with_any, is_word_byte, value_end};

const ISSUER_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "npm_",
    "hf_",
    "pypi-",
    "eyJ",
];
/// Random text after a name with such an ending identifies something, and unlocks nothing.
const PUBLIC_LABELS: &[&str] = &["id", "sha", "sha1", "sha256", "sha512", "hash", "digest", "commit", "rev"];
const SHORTEST_BARE: usize = 20;

/// A token with a known prefix.
pub fn issued(text: &str, word: &Range<usize>) -> Option<Token> {
    let name = &text[word.clone()];
    if name.len() < 16 || !ISSUER_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        return None;
    }
    let mixed = name.bytes().skip(4).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    let unbroken = name.split(['-', '_']).any(|piece| piece.len() >= 16);
    (mixed || unbroken).then(|| Token { span: word.start..value_end(text, word.start), certain: true })
}

/// A place where a name would start a new word.
fn is_seam(pair: &[u8]) -> bool {
    let (left, right) = (pair[0], pair[1]);
    left.is_ascii_digit() && right.is_ascii_alphabetic()
        || left.is_ascii_alphabetic() && right.is_ascii_digit()
        || left.is_ascii_lowercase() && right.is_ascii_uppercase()
}

/// Random text has about two seams in five characters, and names that people write have under one.
pub fn looks_random(value: &str, shortest: usize) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_choppy = |part: &str| {
        part.len() >= shortest
            && part.as_bytes().windows(2).filter(|pair| is_seam(pair)).count() * 5 >= part.len()
    };
    if value.len() < shortest || !has(u8::is_ascii_digit) {
        return false;
    }
    // Only base64, which has both cases, has punctuation within a token.
    has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase) && is_choppy(value)
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_choppy)
}

fn has_public_label(before: &str) -> bool {
    ends_with_any(before.trim_end_matches([' ', '"', '\'', '\\', ':', '=']), PUBLIC_LABELS)
}

/// A random word outside any URL. Parts of paths, file names and names in code are left alone.
pub fn bare(text: &str, word: &Range<usize>) -> Option<Token> {
    let (before, onward) = text.split_at(word.start);
    if before.ends_with(['/', '\\', '+', '.', '$', '@']) {
        return None;
    }
    let length = onward.bytes().take_while(|&byte| is_word_byte(byte) || b"+/".contains(&byte)).count();
    let (value, rest) = onward.split_at(length);
    if !looks_random(value, SHORTEST_BARE) || has_public_label(before) || rest.starts_with('(') {
        return None;
    }
    let is_file = rest.strip_prefix('.').is_some_and(|extension| {
        (1..=5).contains(&extension.bytes().take_while(|&byte| is_word_byte(byte)).count())
    });
    (!is_file).then_some(Token { span: word.start..word.start + length, certain: false })
}
