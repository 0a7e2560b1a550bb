//! The secrets of a URL: its password, and the path that only a webhook's owner knows.

use std::ops::Range;

use super::{Token, looks_generated, random::looks_random};

const WEBHOOK_PATHS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/triggers/",
    "hooks.slack.com/workflows/",
    "hooks.zapier.com/hooks/catch/",
    "/api/webhooks/",
    "api.telegram.org/bot",
];
const LONGEST: usize = 2048;
const SHORTEST_RANDOM: usize = 16;
const COMMIT_ID_LENGTH: usize = 40;

/// A URL without its scheme.
pub struct Url<'a> {
    text: &'a str,
    start: usize,
    /// The user, password, host and port.
    authority: &'a str,
}

fn is_uuid(word: &str) -> bool {
    word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

impl<'a> Url<'a> {
    pub fn at(whole: &'a str, start: usize) -> Self {
        let onward = &whole[start..whole.floor_char_boundary(start + LONGEST)];
        let ends = |c: char| c.is_whitespace() || "\"'\\`|<>".contains(c);
        let text = onward.split(ends).next().unwrap_or_default();
        Self { text, start, authority: text.split('/').next().unwrap_or_default() }
    }

    pub fn holds(&self, position: usize) -> bool {
        position < self.start + self.text.len()
    }

    fn password(&self) -> Option<Range<usize>> {
        let (user, _) = self.authority.rsplit_once('@')?;
        match user.find(':') {
            Some(colon) => Some(colon + 1..user.len()),
            None => looks_generated(user).then_some(0..user.len()),
        }
    }

    fn webhook_path(&self) -> Option<Range<usize>> {
        let start = WEBHOOK_PATHS.iter().find_map(|path| Some(self.text.find(path)? + path.len()))?;
        Some(start..super::value_end(self.text, start))
    }

    /// Its password, or the secret path of a well-known webhook.
    pub fn credential(&self) -> Option<Token> {
        let span = self.password().or_else(|| self.webhook_path())?;
        let is_literal = !span.is_empty() && !self.text[span.clone()].starts_with('$');
        is_literal.then(|| Token { span: self.start + span.start..self.start + span.end, certain: true })
    }

    /// The word at `word`, if it is a random part of the path or query.
    pub fn random_part(&self, word: &Range<usize>) -> Option<Token> {
        let start = word.start.checked_sub(self.start).filter(|&start| start > self.authority.len())?;
        let part = self.text.get(start..word.end - self.start)?;
        let is_commit = || part.len() == COMMIT_ID_LENGTH && self.authority.contains("git");
        let is_secret = (is_uuid(part) || looks_random(part, SHORTEST_RANDOM)) && !is_commit();
        is_secret.then(|| Token { span: word.clone(), certain: self.text[..start].contains("webhook") })
    }
}
