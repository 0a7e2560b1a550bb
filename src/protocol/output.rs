//! How the client reads what a hook prints.

use std::mem;

use super::{
    Event,
    event::Quirk,
    shape::{self, Field, Misfit, Shape::*, optional},
};
use crate::json::{self, Node};

pub const TOP_LEVEL: &[Field] = &[
    optional("continue", Bool),
    optional("suppressOutput", Bool),
    optional("stopReason", Text),
    optional("systemMessage", Text),
    optional("terminalSequence", Text),
    optional("reason", Text),
    optional("decision", OneOf(&["approve", "block"])),
    optional(SPECIFIC, shape::ANY_OBJECT),
];
pub const SPECIFIC: &str = "hookSpecificOutput";
/// Longer output is judged, but not searched for what went wrong.
pub const LONGEST_ANSWER: usize = 1 << 20;

pub enum Output<'a> {
    Empty,
    Text(&'a str),
    /// The first line was `{"async": true}`.
    Backgrounded,
    Invalid(Invalid),
    /// Valid, but for another event, which is named.
    Misaddressed(Node, String),
    Json(Node),
}

pub enum Invalid {
    Syntax(String),
    NoEventName,
    UnknownEventName(String),
    Field(Misfit),
}

impl Invalid {
    /// As the client words it, near enough.
    pub fn message(&self) -> String {
        let validation = match self {
            Self::Syntax(cause) => {
                return format!("Hook output looks like a JSON object but is not valid JSON: {cause}");
            }
            Self::NoEventName => format!("{SPECIFIC} is missing required field \"hookEventName\""),
            Self::UnknownEventName(name) => {
                format!("{SPECIFIC} has no form for the hookEventName \"{name}\"")
            }
            Self::Field(misfit) => misfit.message(),
        };
        format!("Hook JSON output validation failed: {validation}")
    }
}

pub fn strict_object(text: &str) -> Option<Node> {
    json::is_strict(text).then(|| json::parse(text).0)?.filter(Node::is_object)
}

fn validate(object: &Node) -> Result<Option<&'static Event>, Invalid> {
    if let Some(misfit) = shape::misfits(object, TOP_LEVEL).next() {
        return Err(Invalid::Field(misfit));
    }
    let Some(specific) = object.get(SPECIFIC) else { return Ok(None) };
    let name = specific.text("hookEventName").ok_or(Invalid::NoEventName)?;
    let named = Event::exact(name)
        .filter(|event| !event.output.is_empty())
        .ok_or_else(|| Invalid::UnknownEventName(name.into()))?;
    shape::misfits(specific, named.output)
        .next()
        .map_or(Ok(Some(named)), |misfit| Err(Invalid::Field(misfit.under(SPECIFIC))))
}

/// Whether it sets a field that the client knows.
pub fn is_answer(object: &Node) -> bool {
    TOP_LEVEL.iter().any(|field| object.get(field.name).is_some())
}

/// Spares most lines of a log the building of a tree. An escape can spell a field's name too.
fn may_be_answer(line: &str) -> bool {
    line.contains("\\u00") || line.split('"').any(|piece| TOP_LEVEL.iter().any(|field| field.name == piece))
}

/// Lines of JSON that are a log, and not an answer that went wrong.
fn is_json_log(text: &str) -> bool {
    let is_valid_answer = |object: Node| is_answer(&object) && validate(&object).is_ok();
    let is_entry = |line: &str| {
        json::is_strict(line) && !(may_be_answer(line) && strict_object(line).is_some_and(is_valid_answer))
    };
    // A flood repeats itself.
    let mut previous = "";
    text.lines()
        .all(|line| mem::replace(&mut previous, line) == line || line.trim().is_empty() || is_entry(line))
}

/// The first fault of a text that is not JSON.
fn syntax_fault(text: &str) -> String {
    let first = (text.len() <= LONGEST_ANSWER).then(|| json::parse(text).1.into_iter().next());
    first.flatten().map_or_else(|| "a syntax error".into(), |error| error.message)
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

impl<'a> Output<'a> {
    pub fn read(event: &Event, stdout: &'a str) -> Self {
        let text = trim(stdout);
        if !text.starts_with('{') {
            return if text.is_empty() { Self::Empty } else { Self::Text(text) };
        }
        let whole = strict_object(text);
        if whole
            .clone()
            .or_else(|| strict_object(text.lines().next()?))
            .is_some_and(|first| first.flag("async") == Some(true))
        {
            return Self::Backgrounded;
        }
        let Some(object) = whole else {
            if !text.ends_with('}') || is_json_log(text) {
                return Self::Text(text);
            }
            return Self::Invalid(Invalid::Syntax(syntax_fault(text)));
        };
        match validate(&object) {
            Err(invalid) => Self::Invalid(invalid),
            Ok(Some(named)) if named != event && !event.has(Quirk::IgnoresEventName) => {
                Self::Misaddressed(object, named.name.into())
            }
            Ok(_) => Self::Json(object),
        }
    }
}
