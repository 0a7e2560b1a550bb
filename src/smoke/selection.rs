//! Which hooks a test run fires, and why it leaves out the others.

use std::collections::HashSet;

use super::Replayed;
use crate::{
    error::Result,
    protocol::{Event, event::Quirk, handler::Kind},
    settings::{Hook, Scope, View, Why, select},
    sys::http,
};

#[derive(Default)]
pub struct Options {
    /// Hooks and events. None means all.
    pub only: Vec<String>,
    pub skip: Vec<String>,
    /// Rules to switch off.
    pub allow: Vec<String>,
    pub scope: Option<Scope>,
    pub trust: bool,
    pub all: bool,
    pub network: bool,
    pub dry_run: bool,
    pub timeout: Option<f64>,
    pub jobs: usize,
    pub replayed: Vec<Replayed>,
}

pub enum Fate {
    Fire(&'static Event),
    Skip(String),
    /// The client would not run it, which is a failure.
    Dead,
}

/// The hooks that a word names. It may be an event.
fn hooks_named<'v>(view: &'v View, word: &str, scope: Option<Scope>) -> Result<Vec<&'v Hook>> {
    let event = match (Event::exact(word), select::named(view, word, scope)) {
        (Some(event), _) => event,
        (None, Ok(hooks)) => return Ok(hooks),
        (None, Err(no_hook)) => Event::parse(word).map_err(|no_event| {
            let resembles_event = no_event.help.as_ref().is_some_and(|help| help.starts_with("did you"));
            if resembles_event && word.starts_with(char::is_uppercase) { no_event } else { no_hook }
        })?,
    };
    Ok(view
        .hooks
        .iter()
        .filter(|hook| hook.event.or_else(|| Event::loose(&hook.event_name)) == Some(event))
        .collect())
}

fn ids_of<'v>(view: &'v View, words: &[String], scope: Option<Scope>) -> Result<HashSet<&'v str>> {
    let mut ids = HashSet::new();
    for word in words {
        ids.extend(hooks_named(view, word, scope)?.into_iter().map(|hook| hook.id.as_str()));
    }
    Ok(ids)
}

fn is_on_skip_list(view: &View, hook: &Hook) -> bool {
    let mut words = view.sidecars.iter().flat_map(|(_, sidecar)| &sidecar.skip);
    words.any(|word| {
        hook.answers_to(word) || Event::loose(word).is_some_and(|event| hook.event == Some(event))
    })
}

fn fate(view: &View, options: &Options, hook: &Hook, is_named: bool) -> Fate {
    let event = match (&hook.why, hook.event) {
        _ if !is_named && is_on_skip_list(view, hook) => {
            return Fate::Skip("`skip` in hookman.json leaves it out".into());
        }
        (Some(Why::Disabled(_)), _) => return Fate::Skip("it is disabled".into()),
        (Some(Why::SwitchedOff(why)), _) if !hook.scope().is_editable() => return Fate::Skip(why.clone()),
        (Some(Why::Shadowed(..)), _) => return Fate::Skip(hook.reason().unwrap_or_default()),
        (None | Some(Why::Conditional(_)), Some(event)) => event,
        _ => return Fate::Dead,
    };
    Fate::Skip(match hook.handler.kind() {
        Some(Kind::Prompt | Kind::Agent) => "it is valid, but only the client can ask a model".into(),
        Some(Kind::McpTool) => "it is valid, but only the client can call an MCP server".into(),
        Some(Kind::Http) if !options.network && !http::is_loopback(hook.handler.summary().trim()) => {
            "its URL is not on this machine; add --network to call it".into()
        }
        _ if event.has(Quirk::DoesTheWork) && !is_named && !options.all => {
            format!("a {event} hook changes worktrees; name it, or add --all")
        }
        _ => return Fate::Fire(event),
    })
}

/// The hooks that the report covers, in lifecycle order.
pub fn choose<'v>(view: &'v View, options: &Options) -> Result<Vec<(&'v Hook, Fate)>> {
    let (named, skipped) = (ids_of(view, &options.only, options.scope)?, ids_of(view, &options.skip, None)?);
    let is_wanted = |hook: &&Hook| {
        options.scope.is_none_or(|scope| hook.scope() == scope)
            && (options.only.is_empty() || named.contains(hook.id.as_str()))
            && (options.replayed.is_empty()
                || options.replayed.iter().any(|replayed| hook.event == Some(replayed.event)))
    };
    let with_fate = |hook: &'v Hook| match skipped.contains(hook.id.as_str()) {
        true => (hook, Fate::Skip("--skip leaves it out".into())),
        false => (hook, fate(view, options, hook, named.contains(hook.id.as_str()))),
    };
    Ok(view.in_lifecycle_order().into_iter().filter(is_wanted).map(with_fate).collect())
}
