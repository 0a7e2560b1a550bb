//! Finds the secrets in commands, URLs and settings text.

use std::ops::Range;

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
const SECRET_NAME_ENDINGS: &[&str] =
    &["token", "secret", "password", "passwd", "key", "auth", "authorization", "credentials", "signature"];
const SECRET_NAMES: &[&str] = &["pass", "sig", "cookie"];
const WEBHOOK_PATHS: &[&str] = &["hooks.slack.com/services/", "/api/webhooks/", "api.telegram.org/bot"];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn looks_generated(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    value.len() >= 8 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !value.contains(' ')
}

fn is_secret_name(word: &str) -> bool {
    let ends_with = |ending: &&str| {
        word.len() >= ending.len() && word[word.len() - ending.len()..].eq_ignore_ascii_case(ending)
    };
    SECRET_NAME_ENDINGS.iter().any(ends_with)
        || SECRET_NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Where the unquoted value that starts at `start` ends.
fn value_end(text: &str, start: usize) -> usize {
    let ends = |c: char| c.is_whitespace() || "\"'\\&;,)`|<>".contains(c);
    text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// The literal value at `start`, inside any quotes. A variable or a path is no secret.
fn literal_value(text: &str, start: usize) -> Option<Range<usize>> {
    let start = text.len() - text[start..].trim_start_matches(['"', '\'', '\\']).len();
    let end = match text[..start].ends_with('\'') {
        true => text[start..].find(['\'', '"', '\n']).map_or(text.len(), |length| start + length),
        false => value_end(text, start),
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

/// The secret that the word at `word` is, or introduces.
fn token_at(text: &str, word: Range<usize>) -> Option<Token> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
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
        b'=' if is_secret_name(name) => introduced(1, false),
        b':' | b'"' | b'\\' if is_secret_name(name) => {
            let value = rest.trim_start_matches(['"', '\\']).strip_prefix(':')?.trim_start_matches(' ');
            let header = name.contains('-') && !name.starts_with('-');
            introduced(rest.len() - value.len(), !header)
        }
        b' ' if name.starts_with("--") && is_secret_name(name) => introduced(1, false),
        b' ' if name.eq_ignore_ascii_case("bearer") || text[..word.start].ends_with("uthorization: ") => {
            introduced(1, false)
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

/// The values under `env` and `headers` in JSON text. It reads a broken file too, which a parser would not.
fn private_values(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found) = (text.as_bytes(), Vec::new());
    let (mut at, mut depth, mut key, mut is_value) = (0, 0_usize, "", false);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' | b'\'' => {
                while bytes.get(at).is_some_and(|&next| next != byte && next != b'\n') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at = at.min(bytes.len());
                key = &text[start + 1..at];
                // A disabled hook's text is kept as JSON inside a string.
                if (depth > 0 && is_value && !key.is_empty()) || key.contains("\\\"headers\\\"") {
                    found.push(start + 1..at);
                }
                (at, is_value) = (at + 1, false);
            }
            b'{' if depth > 0 || matches!(key, "env" | "headers") => (depth, is_value) = (depth + 1, false),
            b'}' => (depth, key) = (depth.saturating_sub(1), ""),
            b':' => is_value = true,
            b',' => (key, is_value) = ("", false),
            _ if is_word_byte(byte) => {
                at += bytes[at..].iter().take_while(|&&next| is_word_byte(next)).count();
                key = &text[start..at];
                if depth > 0 && is_value && !matches!(key, "true" | "false" | "null") {
                    found.push(start..at);
                }
            }
            _ => {}
        }
    }
    found
}

/// Every span to mask, sorted and disjoint.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut all: Vec<_> = tokens(text).into_iter().map(|token| token.span).collect();
    if text.contains('{') {
        all.extend(private_values(text));
    }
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
