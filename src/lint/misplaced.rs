//! Hooks that were meant to run, under a top-level key that the client does not know.

use std::ops::Range;

use super::{Finding, Fix, rules::*};
use crate::{
    json::{Member, Node},
    protocol::{Event, wiring::Flaw},
    settings::Source,
};

/// Each finding, with the span of the setting that it explains.
pub fn keys(source: &Source) -> Vec<(Range<usize>, Finding)> {
    // A leading underscore is how people switch hooks off.
    let members = source.document.root.iter().flat_map(Node::members);
    let members = members.filter(|member| member.key.starts_with(char::is_alphabetic));
    let explain = |member: &Member| {
        let finding = respelt_event(source, member).or_else(|| other_holder(source, member))?;
        let span = member.key_span.start..member.value.span.end;
        let voids = source.faults.iter().any(|fault| {
            fault.voids && matches!(fault.flaw, Flaw::Stray) && span.contains(&fault.span.start)
        });
        let effect = if voids { "Claude Code ignores this whole file" } else { "these hooks never run" };
        Some((span, finding.effect(effect)))
    };
    members.filter_map(explain).collect()
}

fn holds_hooks(value: &Node) -> bool {
    value.items().iter().any(|item| item.get("hooks").or(item.get("command")).is_some())
}

/// As in `"pre_tool_use": […]`. The loader itself reports an event that is spelt right.
fn respelt_event(source: &Source, member: &Member) -> Option<Finding> {
    let key = &*member.key;
    let event = holds_hooks(&member.value).then(|| Event::loose(key))?.filter(|event| event.name != key)?;
    let message = format!("`{key}` stands at the top level, outside the `hooks` object");
    let finding = EVENT_OUTSIDE_HOOKS.at(source.excerpt(&member.key_span), message);
    Some(
        finding
            .help(format!(r#"move it into "hooks": {{ … }}, and write `{event}`"#))
            .fix(Fix::MoveGroups(vec![key.into()], event.name)),
    )
}

/// As in `"Hooks": {…}`, or `hooks` inside `permissions` after a misplaced brace.
fn other_holder(source: &Source, member: &Member) -> Option<Finding> {
    let (holder, mut path) = match &*member.key {
        "hooks" => return None,
        "permissions" => (member.value.member("hooks")?, vec!["permissions".to_owned()]),
        key if key.eq_ignore_ascii_case("hooks") || key.eq_ignore_ascii_case("hook") => (member, Vec::new()),
        _ => return None,
    };
    let mut events = holder.value.members().filter(|inner| holds_hooks(&inner.value));
    let (key, event) = events.find_map(|inner| Some((&inner.key, Event::loose(&inner.key)?)))?;
    path.push(holder.key.to_string());
    let message = format!("events stand under `{}`, not under `hooks`", path.join("."));
    path.push(key.to_string());
    let finding = EVENT_OUTSIDE_HOOKS.at(source.excerpt(&holder.key_span), message);
    Some(finding.help("put them under `hooks`, at the top level").fix(Fix::MoveGroups(path, event.name)))
}
