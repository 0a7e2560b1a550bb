//! The user's own cases: `NAME.cases.toml` beside a script.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Firing, rules::CASE_FAILED};
use crate::{
    error::plain_words,
    lint::Finding,
    protocol::{Event, verdict::Decision},
    sys::disk,
    text::{Excerpt, Lines, shorten},
};

const FIELDS: &str = "each [[case]] has `name`, and may have `event`, `tool`, `payload`, `expect`, `context_contains` and `within_ms`";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<toml::Spanned<u64>>,
    #[serde(default)]
    case: Vec<toml::Spanned<Case>>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Expect {
    Blocks,
    Allows,
    Asks,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub event: Option<String>,
    pub tool: Option<String>,
    #[serde(default)]
    pub payload: Map<String, Value>,
    expect: Option<Expect>,
    context_contains: Option<String>,
    within_ms: Option<u64>,
}

/// Each case with its place in the file. No file means no cases.
pub fn read(path: &Path) -> Result<Vec<(Case, Excerpt)>, Box<Finding>> {
    let content = disk::read_at_most(path, 1 << 20);
    let lines = Lines::new(content.iter().flatten().map(|content| content.text()).collect::<String>());
    let excerpt = |span| Excerpt { path: path.to_owned(), lines: lines.clone(), span };
    let invalid = |span, message: String| Box::new(CASE_FAILED.at(excerpt(span), message));
    content.map_err(|error| invalid(0..0, format!("cannot read the cases file: {}", plain_words(&error))))?;
    let file: File = toml::from_str(&lines.text).map_err(|error| {
        let message = format!("the cases file is invalid: {}", error.message());
        Box::new(invalid(error.span().unwrap_or_default(), message).help(FIELDS))
    })?;
    if let Some(version) = file.version.filter(|version| *version.get_ref() > 1) {
        return Err(Box::new(
            invalid(version.span(), "the cases file is from a newer hookman".into()).help("upgrade hookman"),
        ));
    }
    let locate = |case: toml::Spanned<Case>| match case.get_ref().event.as_deref().map(Event::parse) {
        Some(Err(error)) => {
            Err(Box::new(Finding { help: error.help, ..*invalid(case.span(), error.message) }))
        }
        _ => Ok((case.get_ref().clone(), excerpt(case.span()))),
    };
    file.case.into_iter().map(locate).collect()
}

impl Case {
    /// The expectations that do not hold.
    pub fn unmet(&self, firing: &Firing) -> Vec<String> {
        let (verdict, took) = (&firing.verdict, firing.duration.as_millis());
        let asks = verdict.decision == Some(Decision::Ask);
        let outcome = match self.expect {
            Some(Expect::Blocks) if !verdict.blocked => Some("expected the hook to block, but it does not"),
            Some(Expect::Allows) if verdict.blocked => Some("expected the hook to allow this, but it blocks"),
            Some(Expect::Asks) if !asks => Some("expected the hook to ask the user, but it does not"),
            _ => None,
        };
        let context = verdict.context.as_deref().unwrap_or_default();
        let lacking = self.context_contains.as_ref().filter(|wanted| !context.contains(*wanted));
        let lacking = lacking.map(|wanted| {
            format!("expected Claude to see \"{wanted}\", but it sees \"{}\"", shorten(context, 200))
        });
        let late = self
            .within_ms
            .filter(|&limit| took > limit.into())
            .map(|limit| format!("expected an answer within {limit} ms, but it took {took} ms"));
        [outcome.map(str::to_owned), lacking, late].into_iter().flatten().collect()
    }
}
