//! One template, as its header describes it.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    header::{self, split},
    stamp,
};
use crate::{
    error::{Error, Result},
    protocol::{
        Event,
        event::{Context, Quirk, Subject},
    },
    shell::quote,
    text::{did_you_mean, listed, listed_code},
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    BuiltIn,
    User,
    Project,
}

#[derive(Clone, Serialize)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
    pub description: String,
}

/// One script, and what its header says.
#[derive(Clone)]
pub struct Template {
    pub name: String,
    pub file_name: String,
    pub origin: Origin,
    pub text: String,
    pub description: String,
    pub events: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub needs: Vec<String>,
    fields: Vec<(String, String)>,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn => "builtin",
            Self::User => "user",
            Self::Project => "project",
        }
    }
}

impl Parameter {
    /// Reads `NAME (required) - DESCRIPTION`.
    fn parse(line: &str) -> Self {
        let (head, description) = line.split_once(" - ").unwrap_or((line, ""));
        let name = head.split_whitespace().next().unwrap_or_default().to_owned();
        Self { name, required: head.contains("(required)"), description: description.trim().to_owned() }
    }

    /// The prefix keeps a parameter from reading, or hiding, a variable such as `PATH`.
    pub fn variable(&self) -> String {
        format!("HOOK_{}", self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase())
    }
}

impl Template {
    pub fn parse(file_name: &str, text: &str, origin: Origin) -> Self {
        let text = text.replace("\r\n", "\n");
        let field =
            |line: &str| line.split_once(':').map(|(key, value)| (key.to_owned(), value.trim().to_owned()));
        let fields: Vec<(String, String)> =
            header::lines(&text).filter_map(|line| field(line.text)).collect();
        let values = |wanted: &'static str| {
            fields.iter().filter(move |(key, _)| key == wanted).map(|(_, value)| value.as_str())
        };
        Self {
            name: file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem).to_owned(),
            file_name: file_name.to_owned(),
            origin,
            description: header::description(&text).unwrap_or_default().to_owned(),
            events: values("events").flat_map(split).map(str::to_owned).collect(),
            parameters: values("param").map(Parameter::parse).collect(),
            needs: header::needs(&text).map(str::to_owned).collect(),
            text,
            fields,
        }
    }

    fn field(&self, wanted: &str) -> Option<&str> {
        self.fields.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.as_str())
    }

    /// A helper has no events.
    pub fn is_template(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn qualified_name(&self) -> String {
        format!("{}:{}", self.origin.name(), self.name)
    }

    /// How a stamp names it.
    pub fn label(&self) -> String {
        if self.origin == Origin::BuiltIn { self.name.clone() } else { self.qualified_name() }
    }

    pub fn installed_text(&self) -> String {
        stamp::apply(&self.label(), &self.text)
    }

    pub fn default_events(&self) -> Result<Vec<&'static Event>> {
        let in_header = |error: Error| Error {
            message: format!("in the header of {}: {}", self.file_name, error.message),
            ..error
        };
        self.events.iter().map(|name| Event::parse(name).map_err(in_header)).collect()
    }

    pub fn is_wired_by_default_to(&self, event: &Event) -> bool {
        self.events.iter().any(|name| Event::loose(name) == Some(event))
    }

    pub fn fits(&self, event: &Event) -> bool {
        let stands_for_event = |name| match name {
            "any" => !event.has(Quirk::DoesTheWork),
            "context" => event.takes_context(),
            name => Event::loose(name) == Some(event),
        };
        self.is_wired_by_default_to(event)
            || split(self.field("also").unwrap_or_default()).any(stands_for_event)
    }

    pub fn require_fit(&self, event: &Event) -> Result<()> {
        if self.fits(event) {
            return Ok(());
        }
        let why = match event.context {
            _ if self.field("also") != Some("context") => String::new(),
            Context::Prolongs => ": context there would keep the turn going".into(),
            _ => ": context from there never reaches Claude".into(),
        };
        self.default_events()?;
        let fitting = listed(Event::names_where(|other| self.fits(other)), "and");
        Err(Error::new(format!("{} does not fit {event}{why}", self.name)).help(format!("it fits {fitting}")))
    }

    /// A plain `matcher:` is for events that match on the same thing as the template's own.
    pub fn matcher(&self, event: &Event) -> Option<&str> {
        let mut own = self.events.iter().filter_map(|name| Event::loose(name));
        let shared = event.subject != Subject::None && own.any(|own| own.subject == event.subject);
        self.field(&format!("matcher {event}")).or(self.field("matcher").filter(|_| shared))
    }

    /// The handler fields that its header sets. A value of the wrong type is passed on, for the checks to name.
    pub fn handler_fields(&self, event: &Event) -> Map<String, Value> {
        let keys = [("timeout", "timeout"), ("async", "async"), ("on-failure", "onFailure"), ("if", "if")];
        let typed = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let applies = |(key, _): &(&str, &str)| *key != "if" || event.subject == Subject::Tool;
        keys.into_iter()
            .filter(applies)
            .filter_map(|(key, field)| Some((field.to_owned(), typed(self.field(key)?))))
            .collect()
    }

    pub fn parameter(&self, name: &str) -> Result<&Parameter> {
        if let Some(parameter) = self.parameters.iter().find(|parameter| parameter.name == name) {
            return Ok(parameter);
        }
        let names: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let all = if names.is_empty() { "none".into() } else { listed_code(&names, "and") };
        let help = did_you_mean(name, names, &format!("it takes {all}"));
        Err(Error::new(format!("{} has no parameter `{name}`", self.name)).help(help))
    }

    /// The `NAME=value ` words that go before the script, in the header's order.
    pub fn prefix(&self, settings: &[(String, String)]) -> Result<String> {
        settings.iter().try_for_each(|(name, _)| self.parameter(name).map(drop))?;
        let word = |parameter: &Parameter| match settings.iter().rfind(|(name, _)| *name == parameter.name) {
            Some((_, value)) if !value.is_empty() || !parameter.required => {
                Ok(format!("{}={} ", parameter.variable(), quote(value)))
            }
            _ if parameter.required => {
                Err(Error::new(format!("{} needs the parameter `{}`", self.name, parameter.name))
                    .help(format!("add --set {}='…' ({})", parameter.name, parameter.description)))
            }
            _ => Ok(String::new()),
        };
        self.parameters.iter().map(word).collect()
    }
}
