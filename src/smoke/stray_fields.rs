//! Fields of a valid answer that the client silently ignores.

use super::{
    diagnosis::Evidence,
    misfire::{BY_BEHAVIOR, TO_BLOCK},
    rules::*,
};
use crate::{
    json::{Member, Node},
    lint::{Finding, Severity},
    protocol::{
        EVENTS, Event,
        event::{Block, Context, Quirk},
        output::{SPECIFIC, TOP_LEVEL, is_answer},
    },
    text::{closest, listed_code, shorten},
};

/// An object with more is data, and not an answer.
const MOST_FIELDS: usize = 100;
/// Names that people invent for a refusal or a message.
const INVENTED: &[&str] =
    &["block", "blocked", "deny", "allow", "approve", "ok", "message", "feedback", "error"];

/// The gravest one, since they mostly have one cause, such as a missing wrapper.
pub fn find(evidence: &Evidence, object: &Node) -> Option<Finding> {
    let nested = object.get(SPECIFIC).into_iter().flat_map(Node::members).map(|member| (member, true));
    let members = object.members().map(|member| (member, false)).chain(nested).take(MOST_FIELDS);
    members
        .filter_map(|(member, nested)| stray_field(evidence, object, member, nested))
        .min_by_key(|finding| finding.severity)
}

fn top_names() -> impl Iterator<Item = &'static str> {
    TOP_LEVEL.iter().map(|field| field.name)
}

fn own_names(event: &Event) -> impl Iterator<Item = &'static str> {
    event.output.iter().map(|field| field.name)
}

fn ignored(evidence: &Evidence, message: String, help: impl Into<String>) -> Finding {
    evidence.finding(IGNORED_OUTPUT_FIELD, message).effect("Claude Code silently ignores it").help(help)
}

/// The field, of this event or of any other, that `key` was meant to be.
fn intended_field(event: &Event, key: &str) -> Option<&'static str> {
    let of_any_event =
        || EVENTS.iter().flat_map(own_names).filter(|name| !["content", "action"].contains(name));
    closest(key, own_names(event))
        .or_else(|| closest(key, top_names()))
        .or_else(|| closest(key, of_any_event()))
        .or((key == "context").then_some("additionalContext"))
}

/// A field that the client ignores where it stands.
fn stray_field(evidence: &Evidence, object: &Node, member: &Member, nested: bool) -> Option<Finding> {
    let (event, key) = (evidence.event, &*member.key);
    if nested && key == "additionalContext" && event.context == Context::Dropped {
        let message = format!("context from {event} never reaches Claude");
        let help = "use another event, such as SessionStart or UserPromptSubmit";
        return Some(ignored(evidence, message, help).severity(Severity::Warning));
    }
    let is_read = match nested {
        true => key == "hookEventName" || event.has_output(key),
        false => key == "async" || top_names().any(|name| name == key),
    };
    (!is_read).then(|| match intended_field(event, key) {
        Some(meant) => misplaced_field(evidence, object, key, meant, nested),
        None if is_lost_refusal(evidence, member) => lost_refusal(evidence, key),
        None => unknown_field(evidence, object, key, nested),
    })
}

/// As in `"permission": "deny"`, which is how other clients' hooks refuse.
fn is_lost_refusal(evidence: &Evidence, member: &Member) -> bool {
    let (value, verdict) = (&member.value, evidence.verdict);
    let refuses = match &*member.key {
        "allowed" | "approved" | "proceed" => value.as_bool() == Some(false),
        "exitCode" | "exit_code" => value.as_number() == Some(2.0),
        _ => matches!(value.as_str(), Some("deny" | "denied" | "block" | "blocked" | "reject")),
    };
    refuses && evidence.event.block != Block::Nothing && !verdict.blocked && verdict.decision.is_none()
}

fn lost_refusal(evidence: &Evidence, key: &str) -> Finding {
    let message = format!("`{}` is not a field of hook output, so it refuses nothing", shorten(key, 40));
    let help = match evidence.event.has_output("permissionDecision") {
        true => format!("{TO_BLOCK}, or set `permissionDecision` to \"deny\" inside {SPECIFIC}"),
        false => TO_BLOCK.into(),
    };
    ignored(evidence, message, help).severity(Severity::Warning)
}

fn unknown_field(evidence: &Evidence, object: &Node, key: &str, nested: bool) -> Finding {
    let event = evidence.event;
    let says_nothing = match object.get(SPECIFIC).filter(|_| nested) {
        Some(specific) => own_names(event).all(|name| specific.get(name).is_none()),
        None => !is_answer(object),
    };
    // Where text would have reached Claude, JSON of the hook's own was surely meant to as well.
    let was_meant = INVENTED.contains(&key) || nested || event.context == Context::JsonOrText;
    let known = listed_code(own_names(event).chain(["decision", "reason", "systemMessage"]), "and");
    let message = format!("`{}` is not a field of hook output", shorten(key, 40));
    ignored(
        evidence,
        message,
        format!("of JSON, {event} reads only {known}; its own fields go in {SPECIFIC}"),
    )
    .severity(if says_nothing && was_meant { Severity::Warning } else { Severity::Note })
}

fn misplaced_field(evidence: &Evidence, object: &Node, key: &str, meant: &str, nested: bool) -> Finding {
    let event = evidence.event;
    let (problem, help) = if event.has_output(meant) {
        let problem = if nested { "is misspelt" } else { "stands at the top level" };
        (problem.into(), format!(r#"print {{"{SPECIFIC}": {{"hookEventName": "{event}", "{meant}": …}}}}"#))
    } else if top_names().any(|name| name == meant) {
        let problem = if nested { format!("stands inside {SPECIFIC}") } else { "is misspelt".into() };
        (problem, format!("write `{meant}`, at the top level"))
    } else if event.has(Quirk::DecidesByBehavior) {
        (format!("is not a field of {event}"), BY_BEHAVIOR.into())
    } else {
        let help = match meant {
            "additionalContext" => {
                "use an event that takes context, such as SessionStart or UserPromptSubmit"
            }
            _ => TO_BLOCK,
        };
        (format!("is not a field of {event}"), help.into())
    };
    // Hooks that serve several clients say the same thing in several places.
    let also_right = match event.has_output(meant) {
        true => object.get(SPECIFIC).and_then(|specific| specific.get(meant)),
        false => object.get(meant).filter(|_| nested || meant != key),
    };
    let is_harmless = also_right.is_some() || evidence.verdict.blocked;
    ignored(evidence, format!("`{key}` {problem}"), help).severity(if is_harmless {
        Severity::Note
    } else {
        Severity::Error
    })
}
