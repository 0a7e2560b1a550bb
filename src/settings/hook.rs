use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use serde::Serialize;

use super::{Command, Scope, Source, Wired, wired};
use crate::{
    catalog::header,
    json::Node,
    protocol::{Event, matcher, reach::DeadEnd, wiring::Entry},
    sys::{disk::Disk, paths},
    text::first_line,
};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    Conditional,
    Disabled,
    Shadowed,
    Ignored,
}

impl State {
    pub fn name(self) -> &'static str {
        ["active", "conditional", "disabled", "shadowed", "ignored"][self as usize]
    }
}

/// Why a hook is not simply active.
#[derive(Clone)]
pub enum Why {
    /// Its index among the disabled hooks of its `hookman.json`.
    Disabled(usize),
    /// Its file is void, or the client drops the entry.
    Broken(String),
    /// Someone chose so, by a setting or by not enabling its plugin.
    SwitchedOff(String),
    NeverFires(Arc<DeadEnd>),
    /// The index in the view of the copy that runs, and where that is.
    Shadowed(usize, String),
    Conditional(String),
}

pub struct Hook {
    pub id: String,
    /// The settings file that it belongs to, even while it is disabled.
    pub source: Arc<Source>,
    /// The `hookman.json` that holds it while it is disabled.
    pub parked_in: Option<Arc<Source>>,
    pub entry: Entry,
    pub why: Option<Why>,
    /// What is wrong with its matcher and with its `if` or type, fatal or not.
    pub dead_ends: Vec<Arc<DeadEnd>>,
    /// The description that `hookman.json` gives it.
    pub noted: Option<String>,
    pub(super) identity: String,
    command: OnceLock<Box<Command>>,
    /// Its name and first script. Listing needs no more, and keeping whole commands would triple its memory.
    outline: OnceLock<(String, Option<PathBuf>)>,
}

impl Deref for Hook {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

impl Hook {
    pub(super) fn new(source: &Arc<Source>, entry: Entry) -> Self {
        let identity = entry.handler.identity();
        let owner = source
            .owner
            .as_deref()
            .or(source.plugin.as_ref().map(|plugin| plugin.id.as_str()))
            .unwrap_or_default();
        let id = wired::id(source.scope, owner, &entry.event_name, entry.group.text("matcher"), &identity);
        Self {
            id,
            source: source.clone(),
            parked_in: None,
            entry,
            why: None,
            dead_ends: Vec::new(),
            noted: None,
            identity,
            command: OnceLock::new(),
            outline: OnceLock::new(),
        }
    }

    /// A hook as it would be in `source`.
    pub fn proposed(source: &Arc<Source>, wired: &Wired) -> Self {
        let (event, group) = (Event::exact(&wired.event), Node::from_value(&wired.group.clone().into()));
        Self::new(
            source,
            Entry {
                event_name: wired.event.as_str().into(),
                event,
                group,
                handler: wired.handler(),
                place: None,
                fault: None,
            },
        )
    }

    /// Equal for two hooks that do the same, however the path of their script is spelled.
    pub fn action(&self) -> String {
        let invocation = || {
            let (script, arguments) = self.command().sole_call()?;
            Some(format!(
                "{}\0{arguments}\0{}",
                paths::real(script).display(),
                self.handler.condition().unwrap_or_default()
            ))
        };
        invocation().unwrap_or_else(|| self.identity.clone())
    }

    pub fn has_matcher_of(&self, other: &Self) -> bool {
        self.event.map_or(self.matcher() == other.matcher(), |event| {
            matcher::equivalent(event, self.matcher(), other.matcher())
        })
    }

    pub fn scope(&self) -> Scope {
        self.source.scope
    }

    pub fn matcher(&self) -> Option<&str> {
        self.group.text("matcher")
    }

    pub fn wired(&self) -> Wired {
        Wired::of(&self.entry)
    }

    pub fn command(&self) -> &Command {
        self.command.get_or_init(|| Box::new(self.parse_command()))
    }

    /// The same without keeping it, for one look at each of many hooks.
    pub fn parse_command(&self) -> Command {
        Command::of(&self.handler, Some(&self.source))
    }

    fn outline(&self) -> &(String, Option<PathBuf>) {
        let outline =
            |command: &Command| (command.name(&self.handler), command.scripts().next().map(Path::to_owned));
        self.outline.get_or_init(|| match self.command.get() {
            Some(command) => outline(command),
            None => outline(&self.parse_command()),
        })
    }

    pub fn name(&self) -> &str {
        &self.outline().0
    }

    /// The file that its text stands in.
    pub fn holder(&self) -> &Source {
        self.parked_in.as_ref().unwrap_or(&self.source)
    }

    pub fn line(&self) -> usize {
        self.holder().line(&self.handler.0.span)
    }

    /// "FILE:LINE".
    pub fn location(&self) -> String {
        format!("{}:{}", self.holder().shown(), self.line())
    }

    pub fn state(&self) -> State {
        match self.why {
            None => State::Active,
            Some(Why::Disabled(_)) => State::Disabled,
            Some(Why::Broken(_) | Why::SwitchedOff(_) | Why::NeverFires(_)) => State::Ignored,
            Some(Why::Shadowed(..)) => State::Shadowed,
            Some(Why::Conditional(_)) => State::Conditional,
        }
    }

    pub fn reason(&self) -> Option<String> {
        Some(match self.why.as_ref()? {
            Why::Disabled(_) => format!("it is switched off until `hookman enable {}`", self.id),
            Why::Broken(words) | Why::SwitchedOff(words) | Why::Conditional(words) => words.clone(),
            Why::NeverFires(dead_end) => dead_end.message.clone(),
            Why::Shadowed(_, place) => format!("an identical copy at {place} runs instead"),
        })
    }

    /// The client loads it and would consider it for its event.
    pub fn is_live(&self) -> bool {
        matches!(self.why, None | Some(Why::Shadowed(..) | Why::Conditional(_)))
    }

    /// The first script that it runs.
    pub fn script(&self) -> Option<&Path> {
        self.outline().1.as_deref()
    }

    pub fn own_description(&self) -> Option<&str> {
        self.noted
            .as_deref()
            .or(self.handler.0.text("description"))
            .or(self.group.text("description"))
            .map(first_line)
    }

    /// Its script's first comment.
    pub fn script_description(&self) -> Option<String> {
        header::description(&Disk::default().head(self.script()?, 1024)?.text()).map(str::to_owned)
    }
}
