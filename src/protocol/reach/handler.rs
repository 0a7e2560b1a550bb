//! What keeps a hook from firing beside its matcher: its type, and its `if`.

use super::{Cause, DeadEnd, IF_EXAMPLE, Reach, intended, known_names, never};
use crate::{
    protocol::{Event, Handler, condition::Condition, event::Subject, matcher::Matcher, tools},
    text::{listed, listed_code, shorten},
};

/// In `Bash(a)|Bash(b)` the pattern is `a)|Bash(b`.
fn holds_two_rules(pattern: &str) -> bool {
    pattern.split_once(')').is_some_and(|(first, rest)| !first.contains('(') && rest.contains('('))
}

fn not_a_rule(text: &str) -> DeadEnd {
    let trimmed = text.trim();
    let correction = (trimmed != text && Condition::parse(trimmed).is_some()).then(|| trimmed.to_owned());
    let message = format!("`if` is `{}`, which is not a rule", shorten(text, 60));
    let help = format!("{IF_EXAMPLE}; for several rules, wire the hook once for each");
    never(Cause::IfSyntax, message, help).corrected(correction)
}

fn unknown_tool(event: &Event, text: &str, tool: &str) -> DeadEnd {
    let message = format!("`if` names `{}`, and there is no such tool", shorten(tool, 60));
    match intended(tool, &known_names(event)) {
        Some((right, sure)) => never(Cause::IfTool, message, format!("write `{right}`"))
            .corrected(sure.then(|| text.replacen(tool, right, 1))),
        None if tool.starts_with("mcp_") => never(
            Cause::IfTool,
            message,
            "`if` takes an MCP tool's full name; use the matcher for a whole server",
        ),
        None if tool.starts_with(char::is_lowercase) => never(Cause::IfTool, message, IF_EXAMPLE),
        None => never(Cause::IfTool, message, IF_EXAMPLE).reaching(Reach::Doubtful),
    }
}

fn dead_pattern(text: &str, rule: &Condition) -> Option<DeadEnd> {
    let (tool, pattern) = (rule.tool, rule.pattern?);
    if rule.has_useless_pattern() {
        let message = format!("`if` has a pattern, and the client matches none on {tool}");
        return Some(never(
            Cause::IfSyntax,
            message,
            format!("write `{tool}` alone, and test the input in the hook"),
        ));
    }
    let unsupported = pattern.starts_with('!') || pattern.contains('{') && pattern.contains(',');
    (rule.is_path_rule() && unsupported).then(|| {
        let message =
            format!("`if` is `{}`, but path patterns have no `{{a,b}}` and no `!`", shorten(text, 60));
        never(Cause::IfSyntax, message, "wire the hook once for each pattern")
    })
}

fn left_out(event: &Event, matcher: Option<&str>, tool: &str) -> Option<DeadEnd> {
    let (matcher, callers) = (Matcher::new(event, matcher), tools::callers(tool, event.guard));
    matcher.select(event, &callers).ok()?.is_empty().then(|| {
        let message = format!("`if` wants {tool}, which the matcher leaves out");
        never(Cause::IfTool, message, format!("add `{tool}` to the matcher, or change the rule"))
    })
}

fn of_condition(event: &Event, matcher: Option<&str>, text: &str) -> Option<DeadEnd> {
    if event.subject != Subject::Tool {
        let tool_events = listed(Event::names_where(|other| other.subject == Subject::Tool), "and");
        let help = format!("remove `if`; it works only on {tool_events}");
        return Some(never(Cause::IfIgnored, format!("`if` tests a tool call, and {event} has none"), help));
    }
    let Some(rule) = Condition::parse(text).filter(|rule| !rule.pattern.is_some_and(holds_two_rules)) else {
        return Some(not_a_rule(text));
    };
    if !tools::NAMES.contains(&rule.tool) && tools::mcp_server(rule.tool).is_none() {
        return Some(unknown_tool(event, text, rule.tool));
    }
    dead_pattern(text, &rule).or_else(|| left_out(event, matcher, rule.tool))
}

pub fn of_handler(event: &Event, matcher: Option<&str>, handler: &Handler) -> Option<DeadEnd> {
    let Some(kind) = handler.kind().filter(|kind| !event.handlers.contains(kind)) else {
        return of_condition(event, matcher, handler.condition()?);
    };
    let kinds = listed_code(event.handlers.iter().map(|kind| kind.name()), "and");
    let message = format!("{event} does not run `{}` handlers", kind.name());
    Some(never(Cause::HandlerType, message, format!("{event} takes {kinds} handlers")))
}
