//! Values that the name before them marks as secret: `API_TOKEN=…`, `--password …`, `Authorization: …`.

use std::ops::Range;

use super::{Token, ends_with_any, looks_generated, random::looks_random, value_end};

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
const SECRET_LAST_WORDS: &[&str] = &["key", "auth", "pass", "pwd", "pat", "sig", "cookie"];
const AUTHORIZATION_SCHEMES: &[&str] = &["bearer", "basic", "token", "bot", "apikey"];
/// A value is judged by this much of it, or a long line of names would be read to its end for each of them.
const LOOKAHEAD: usize = 256;
/// Their `-p` takes a password.
const PASSWORD_PROGRAMS: &[&str] = &["mysql", "mysqldump", "mariadb", "sshpass"];

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A word of a sentence, as in "Bearer tokens must not be logged".
fn is_prose(value: &str) -> bool {
    value.len() < 12
        && value.trim_end_matches(['.', ':', '!', '?']).bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

fn has_secret_ending(name: &str) -> bool {
    ends_with_any(name, SECRET_NAME_ENDINGS)
}

fn is_secret_name(name: &str) -> bool {
    has_secret_ending(name)
        || name.rsplit(['_', '-']).next().is_some_and(|last| is_one_of(last, SECRET_LAST_WORDS))
}

/// The literal value at `start`, inside any quotes. A variable or a path is no secret.
fn literal_value(text: &str, start: usize) -> Option<Range<usize>> {
    let start = text.len() - text[start..].trim_start_matches(['"', '\'', '\\']).len();
    let quoted_end = match &text[..start] {
        before if before.ends_with('\'') => Some(first_of(text, start, &['\'', '"', '\n'])),
        // A quote that is followed by punctuation closes a string, and opens no value.
        before if before.ends_with('"') && text[start..].starts_with(char::is_alphanumeric) => {
            Some(first_of(text, start, &['"', '\\', '\n']))
        }
        _ => None,
    };
    let end = quoted_end.unwrap_or_else(|| value_end(text, start));
    let value = &text[start..end];
    let is_code = value.starts_with(['$', '{', '(', '[', '-', '*', '=', '%'])
        || value.contains(if quoted_end.is_some() { "$(" } else { "(" })
        || matches!(value, "true" | "false" | "null");
    (value.len() >= 4 && !is_code && !is_path(value)).then_some(start..end)
}

/// Base64 may start with a slash too.
fn is_path(value: &str) -> bool {
    value.starts_with(['/', '~', '.']) && (value.contains(['.', '-', '_']) || !looks_random(value, 32))
}

/// Where the quoted string that goes on at `from` ends.
fn string_end(text: &str, from: usize) -> usize {
    first_of(text, from, &['"', '\'', '\\', '\n'])
}

/// Where the first of these characters stands after `from`, or else the end of the text.
fn first_of(text: &str, from: usize, ends: &[char]) -> usize {
    text[from..].find(ends).map_or(text.len(), |length| from + length)
}

/// What follows the `Bearer` or `Basic` that starts a header's value.
fn after_scheme(value: &str) -> Option<&str> {
    let value = value.trim_start_matches(['"', '\\']);
    let (scheme, rest) = value.split_at(value.bytes().take_while(u8::is_ascii_alphabetic).count());
    rest.strip_prefix(' ').filter(|_| is_one_of(scheme, AUTHORIZATION_SCHEMES))
}

/// A word that may introduce a secret, with the text on either side.
struct Name<'a> {
    text: &'a str,
    before: &'a str,
    word: &'a str,
    rest: &'a str,
}

impl Name<'_> {
    /// The value that `tail`, an end of the text, starts with.
    fn value(&self, tail: &str) -> Option<Token> {
        let span = literal_value(self.text, self.text.len() - tail.len())?;
        Some(Token { certain: looks_generated(&self.text[span.clone()]), span })
    }

    /// The same where the name is weak evidence, so that an ordinary word is left alone.
    fn generated_value(&self, tail: &str) -> Option<Token> {
        self.value(tail).filter(|token| token.certain)
    }

    /// `NAME=value`
    fn assigned(&self) -> Option<Token> {
        let value = self.rest.strip_prefix('=')?;
        // A bare `key=value` is a secret in a URL's query, and elsewhere mostly not.
        if is_one_of(self.word, SECRET_LAST_WORDS) && !self.before.ends_with(['?', '&']) {
            self.generated_value(value)
        } else if is_secret_name(self.word) {
            self.value(value)
        } else if self.word.split('_').any(has_secret_ending) {
            // `TOKEN_GITHUB` holds one, but `TOKEN_FILE` does not.
            self.generated_value(value).map(|token| Token { certain: false, ..token })
        } else {
            None
        }
    }

    /// `name = "value"` in a script, and the default in `${NAME:-value}`.
    fn assigned_in_code(&self) -> Option<Token> {
        let quoted = self.rest.strip_prefix(" = ").filter(|value| value.starts_with(['"', '\'', '\\']));
        let value = quoted.or_else(|| self.rest.strip_prefix(":-"))?;
        let token = is_secret_name(self.word).then(|| self.generated_value(value))??;
        let length = self.text[token.span.clone()].trim_end_matches('}').len();
        Some(Token { span: token.span.start..token.span.start + length, ..token })
    }

    /// `--name value`. In exec form, the value is the next string of `args`.
    fn after_flag(&self) -> Option<Token> {
        let is_secret_flag = self.word.starts_with("--") && is_secret_name(self.word)
            || self.word.starts_with('-') && has_secret_ending(self.word);
        if !is_secret_flag {
            return None;
        }
        match self.rest.strip_prefix('"') {
            Some(rest) => self.value(rest.trim_start().strip_prefix(',')?.trim_start()),
            None => self.value(self.rest.strip_prefix(' ')?.trim_start_matches(' ')),
        }
    }

    /// `Name: value`, as a header or as a member of JSON.
    fn after_colon(&self) -> Option<Token> {
        let value = self.rest.trim_start_matches(['"', '\\']).strip_prefix(':')?.trim_start_matches(' ');
        if !is_secret_name(self.word) {
            return None;
        }
        let is_quoted = self.before.ends_with(['"', '\'']);
        let is_header = self.word.contains('-') && !self.word.starts_with('-')
            || is_quoted && self.word == "Authorization";
        let is_member = is_quoted && value.starts_with(['"', '\\']) && has_secret_ending(self.word);
        match after_scheme(value) {
            Some(credential) => self.value(credential),
            None if is_quoted && self.word == "Cookie" => self.value(value).map(|token| Token {
                span: token.span.start..string_end(self.text, token.span.end),
                ..token
            }),
            None if is_header || is_member => self.value(value),
            None => self.generated_value(value),
        }
    }

    /// `Bearer value`
    fn after_bearer(&self) -> Option<Token> {
        let value = self.rest.strip_prefix(' ').filter(|_| self.word.eq_ignore_ascii_case("bearer"))?;
        self.value(value).filter(|token| !is_prose(&self.text[token.span.clone()]))
    }

    /// `-u user:password`
    fn in_login(&self) -> Option<Token> {
        let login = self.rest.strip_prefix([' ', '=']).filter(|_| matches!(self.word, "-u" | "--user"))?;
        let login = self.value(login)?.span;
        let colon = login.start + self.text[login].find(':')?;
        self.value(&self.text[colon + 1..])
    }

    /// `mysql -ppassword` and `sshpass -p password`.
    fn after_dash_p(&self) -> Option<Token> {
        let attached = self.word.strip_prefix("-p")?;
        let nearby = &self.before[self.before.floor_char_boundary(self.before.len().saturating_sub(200))..];
        let command = nearby.rsplit(['\n', ';', '|', '&']).next()?;
        let mut words = command.split([' ', '"', '/', '(']);
        match attached {
            "" if command.ends_with("sshpass ") => self.value(self.rest.strip_prefix(' ')?),
            _ if words.any(|word| PASSWORD_PROGRAMS.contains(&word)) => {
                self.value(&self.text[self.before.len() + "-p".len()..])
            }
            _ => None,
        }
    }
}

/// The secret that follows the word at `word`.
pub fn introduced_by(text: &str, word: &Range<usize>) -> Option<Token> {
    let near = &text[..text.floor_char_boundary(word.end + LOOKAHEAD)];
    let name =
        Name { text: near, before: &near[..word.start], word: &near[word.clone()], rest: &near[word.end..] };
    let mut token = name
        .assigned()
        .or_else(|| name.assigned_in_code())
        .or_else(|| name.after_flag())
        .or_else(|| name.after_colon())
        .or_else(|| name.after_bearer())
        .or_else(|| name.in_login())
        .or_else(|| name.after_dash_p())?;
    if token.span.end == near.len() {
        let is_spaced =
            near[token.span.clone()].contains(' ') || near[..token.span.start].ends_with(['"', '\'']);
        token.span.end = if is_spaced { string_end(text, near.len()) } else { value_end(text, near.len()) };
    }
    Some(token)
}
