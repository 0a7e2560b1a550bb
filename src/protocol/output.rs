//! How the client reads what a hook prints.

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

/// Lines of JSON that are a log, and not an answer that went wrong.
fn is_json_log(text: &str) -> bool {
    let answers = |object: &Node| {
        validate(object).is_ok() && TOP_LEVEL.iter().any(|field| object.get(field.name).is_some())
    };
    text.lines()
        .filter(|line| !line.trim().is_empty())
        .all(|line| json::is_strict(line) && !strict_object(line).is_some_and(|object| answers(&object)))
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
            let cause = json::parse(text).1.into_iter().next().map(|error| error.message);
            return Self::Invalid(Invalid::Syntax(cause.unwrap_or_default()));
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
