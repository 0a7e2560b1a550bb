//! Finds the secrets in commands, URLs and settings text.

use std::ops::Range;

use super::private_values::private_values;

const MASK: &str = "***";

/// A credential in a command or URL.
pub struct Token {
    pub span: Range<usize>,
    /// Sure enough to refuse a write over, and not only to mask.
    pub certain: bool,
}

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
const SECRET_NAME_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "authorization",
    "credentials",
    "signature",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authkey",
];
/// These also end ordinary words, such as `monkey` and `bypass`, so they count only as a whole last word.
const SECRET_LAST_WORDS: &[&str] = &["key", "auth", "pass", "pat", "sig", "cookie"];
const AUTHORIZATION_SCHEMES: &[&str] = &["bearer", "basic", "token", "bot", "apikey"];
const WEBHOOK_PATHS: &[&str] = &["hooks.slack.com/services/", "/api/webhooks/", "api.telegram.org/bot"];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn looks_generated(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    value.len() >= 8 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !value.contains(' ')
}

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A word of a sentence, as in "Bearer tokens must not be logged".
fn is_prose(value: &str) -> bool {
    value.len() < 12
        && value.trim_end_matches(['.', ':', '!', '?']).bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

fn is_secret_name(name: &str) -> bool {
    let ends_with = |ending: &&str| {
        name.len() >= ending.len() && name[name.len() - ending.len()..].eq_ignore_ascii_case(ending)
    };
    SECRET_NAME_ENDINGS.iter().any(ends_with)
        || name.rsplit(['_', '-']).next().is_some_and(|last| is_one_of(last, SECRET_LAST_WORDS))
}

/// Where the unquoted value that starts at `start` ends.
fn value_end(text: &str, start: usize) -> usize {
    let ends = |c: char| c.is_whitespace() || "\"'\\&;,)`|<>".contains(c);
    text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// The literal value at `start`, inside any quotes. A variable or a path is no secret.
fn literal_value(text: &str, start: usize) -> Option<Range<usize>> {
    let start = text.len() - text[start..].trim_start_matches(['"', '\'', '\\']).len();
    let up_to = |ends: &[char]| text[start..].find(ends).map_or(text.len(), |length| start + length);
    let end = match &text[..start] {
        before if before.ends_with('\'') => up_to(&['\'', '"', '\n']),
        // A quote that is followed by punctuation closes a string, and opens no value.
        before if before.ends_with('"') && text[start..].starts_with(char::is_alphanumeric) => {
            up_to(&['"', '\\', '\n'])
        }
        _ => value_end(text, start),
    };
    let value = &text[start..end];
    let plain =
        value.starts_with(['$', '/', '~', '.', '{', '(', '[', '-', '*', '=', '%']) || value.contains('(');
    (value.len() >= 4 && !plain && !matches!(value, "true" | "false" | "null")).then_some(start..end)
}

/// The password in a URL's authority, or the secret path of a webhook.
fn in_url(text: &str, start: usize) -> Option<Token> {
    let url = &text[start..value_end(&text[..text.floor_char_boundary(start + 2048)], start)];
    let authority = url.split('/').next().unwrap_or_default();
    let span = match authority.rsplit_once('@') {
        Some((user, _)) => match user.find(':') {
            Some(colon) => colon + 1..user.len(),
            None => looks_generated(user).then_some(0..user.len())?,
        },
        None => WEBHOOK_PATHS.iter().find_map(|path| Some(url.find(path)? + path.len()..url.len()))?,
    };
    let literal = !span.is_empty() && !url[span.clone()].starts_with('$');
    literal.then(|| Token { span: start + span.start..start + span.end, certain: true })
}

/// What follows the `Bearer` or `Basic` that starts a header's value.
fn after_scheme(value: &str) -> Option<&str> {
    let value = value.trim_start_matches(['"', '\\']);
    let (scheme, rest) = value.split_at(value.bytes().take_while(u8::is_ascii_alphabetic).count());
    rest.strip_prefix(' ').filter(|_| is_one_of(scheme, AUTHORIZATION_SCHEMES))
}

/// The secret that the word at `word` is, or introduces.
fn token_at(text: &str, word: Range<usize>) -> Option<Token> {
    let (before, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let is_flag = name.starts_with("--");
    let introduced = |skip: usize, only_generated: bool| {
        let span = literal_value(text, word.end + skip)?;
        let certain = looks_generated(&text[span.clone()]);
        (certain || !only_generated).then_some(Token { span, certain })
    };
    if name.len() >= 16 && ISSUER_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        let random = name.bytes().skip(4).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        let unbroken = name.split(['-', '_']).any(|piece| piece.len() >= 16);
        if random || unbroken {
            return Some(Token { span: word.start..value_end(text, word.start), certain: true });
        }
    }
    match rest.as_bytes().first()? {
        b':' if rest.starts_with("://") => in_url(text, word.end + 3),
        // A bare `key=value` is a secret in a URL's query, and elsewhere mostly not.
        b'=' if is_secret_name(name) => {
            introduced(1, is_one_of(name, SECRET_LAST_WORDS) && !before.ends_with(['?', '&']))
        }
        // In exec form, the value is the next string of `args`.
        b'"' if is_flag && is_secret_name(name) => {
            let value = rest[1..].trim_start().strip_prefix(',')?.trim_start();
            introduced(rest.len() - value.len(), false)
        }
        b':' | b'"' | b'\\' if is_secret_name(name) => {
            let value = rest.trim_start_matches(['"', '\\']).strip_prefix(':')?.trim_start_matches(' ');
            let is_header = name.contains('-') && !name.starts_with('-')
                || matches!(name, "Cookie" | "Authorization") && before.ends_with(['"', '\'']);
            match after_scheme(value) {
                Some(credential) => introduced(rest.len() - credential.len(), false),
                None => introduced(rest.len() - value.len(), !is_header),
            }
        }
        b' ' if is_flag && is_secret_name(name) => introduced(1, false),
        b' ' if name.eq_ignore_ascii_case("bearer") => {
            introduced(1, false).filter(|token| !is_prose(&text[token.span.clone()]))
        }
        b' ' if matches!(name, "-u" | "--user") => {
            let login = literal_value(text, word.end + 1)?;
            let password = literal_value(text, login.start + text[login].find(':')? + 1)?;
            Some(Token { certain: looks_generated(&text[password.clone()]), span: password })
        }
        _ => None,
    }
}

/// The credentials in any text, in order.
pub fn tokens(text: &str) -> Vec<Token> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(gap) = bytes[at..].iter().position(|&byte| is_word_byte(byte)) {
        // The `n` of an escaped line break is not part of the next word.
        let start = at + gap + usize::from(bytes[..=at + gap].ends_with(b"\\n"));
        at = start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        if let Some(token) = token_at(text, start..at) {
            at = at.max(token.span.end);
            found.push(token);
        }
    }
    found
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
