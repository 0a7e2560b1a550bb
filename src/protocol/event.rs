//! What the table in `events.rs` says about each event.

use super::{EVENTS, handler::Kind, shape::Field, tools};
use crate::{
    error::{Error, Result},
    text::{did_you_mean, listed, same_letters},
};

pub struct Event {
    pub name: &'static str,
    /// Completes "Fires …".
    pub when: &'static str,
    pub subject: Subject,
    /// A bad entry under it voids the whole file.
    pub guard: bool,
    pub block: Block,
    pub context: Context,
    pub halt: Halt,
    /// The fields of its `hookSpecificOutput`. With none, the client does not know that object at all.
    pub output: &'static [Field],
    pub handlers: &'static [Kind],
    pub default_timeout: f64,
    pub quirks: &'static [Quirk],
    /// Whether the effects of its output were measured, or rest on the client's docs.
    pub measured: bool,
}

/// What a matcher is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Nothing: any matcher is ignored.
    None,
    Tool,
    /// A payload field that has only these values.
    Closed(&'static str, &'static [&'static str]),
    /// A payload field, and some of its values.
    Open(&'static str, &'static [&'static str]),
}

/// What exit status 2 and `"decision": "block"` do.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    /// Completes "it …".
    Does(&'static str),
    ShowsError,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Dropped,
    Json,
    JsonOrText,
    /// JSON context reaches the model by making it carry on.
    Prolongs,
}

/// What `"continue": false` does.
#[derive(Clone, Copy, PartialEq)]
pub enum Halt {
    Nothing,
    /// The turn ends, but only after the action has run.
    Afterwards,
    Blocks,
    /// The turn ends, and any block is moot.
    Overrides,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quirk {
    /// Only `hookSpecificOutput.decision` counts.
    DecidesByBehavior,
    /// A block also discards the context.
    BlockDropsContext,
    /// Exit 2 with "no such file" is taken for a missing script, and `onFailure` has no effect.
    ForgivesFailure,
    /// Exit 2 blocks even when the output names another event.
    ExitTwoAlwaysBlocks,
    IgnoresEventName,
    /// Nothing can be resumed, so `defer` refuses.
    DeferRefuses,
    /// Commas, spaces and hyphens make the matcher a regex.
    NarrowLists,
    HasEnvFile,
    /// The hook does the work itself, so a test fires it only on request.
    DoesTheWork,
    /// The last line of output must be a folder.
    PrintsFolder,
}

impl Event {
    pub fn exact(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|event| event.name == name)
    }

    /// In any case, kebab or snake.
    pub fn loose(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|event| same_letters(event.name, name))
    }

    pub fn parse(name: &str) -> Result<&'static Self> {
        Self::loose(name).ok_or_else(|| {
            let all = format!("the events are {}", listed(Self::names(), "and"));
            Error::new(format!("there is no event `{name}`")).help(did_you_mean(name, Self::names(), &all))
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        EVENTS.iter().map(|event| event.name)
    }

    pub fn names_where(test: impl Fn(&Self) -> bool) -> Vec<&'static str> {
        EVENTS.iter().filter(|event| test(event)).map(|event| event.name).collect()
    }

    /// Its place in the lifecycle.
    pub fn order(&self) -> usize {
        EVENTS.iter().position(|event| event == self).unwrap_or_default()
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    pub fn has_output(&self, field: &str) -> bool {
        self.output.iter().any(|known| known.name == field)
    }

    /// Context reaches the model, and does not keep a turn going.
    pub fn takes_context(&self) -> bool {
        matches!(self.context, Context::Json | Context::JsonOrText)
    }

    pub fn decides_permission(&self) -> bool {
        self.has_output("permissionDecision") || self.has(Quirk::DecidesByBehavior)
    }

    /// The payload field that the matcher is compared with.
    pub fn matched_field(&self) -> Option<&'static str> {
        match self.subject {
            Subject::None => None,
            Subject::Tool => Some("tool_name"),
            Subject::Closed(field, _) | Subject::Open(field, _) => Some(field),
        }
    }

    /// The known values of that field, the most ordinary first.
    pub fn values(&self) -> &'static [&'static str] {
        match self.subject {
            Subject::None => &[],
            Subject::Tool => tools::NAMES,
            Subject::Closed(_, values) | Subject::Open(_, values) => values,
        }
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.name)
    }
}
