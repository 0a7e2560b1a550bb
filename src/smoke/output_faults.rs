//! Output that the client rejects, or silently drops.

use super::{Kind, diagnosis::Evidence, misfire::BY_BEHAVIOR, rules::*};
use crate::{
    json::{Member, Node},
    lint::{Finding, Severity},
    protocol::{
        EVENTS, Event,
        event::{Context, Quirk},
        output::{Invalid, Output, SPECIFIC, TOP_LEVEL, strict_object},
        verdict::Ending,
    },
    text::{closest, first_line, listed_code, shorten},
};

pub fn find(evidence: &Evidence) -> Vec<Finding> {
    let event = evidence.event;
    let rejected = |message: String, help: String| {
        let effect = if evidence.verdict.blocked {
            "Claude Code drops the JSON, though the action is blocked"
        } else {
            "Claude Code drops all of it, any refusal included, and shows an error"
        };
        let by_status = evidence.verdict.blocked && !evidence.hook.handler.blocks_on_failure();
        vec![
            evidence
                .finding(INVALID_OUTPUT, message)
                .severity(if by_status { Severity::Note } else { Severity::Error })
                .effect(effect)
                .help(help),
        ]
    };
    let name_it = format!("put \"hookEventName\": \"{event}\" in {SPECIFIC}");
    match &evidence.output {
        Output::Empty | Output::Backgrounded => Vec::new(),
        Output::Misaddressed(_, named) => {
            rejected(format!("`hookEventName` is {named}, but this is {event}"), name_it)
        }
        Output::Invalid(invalid) => match invalid {
            Invalid::NoEventName | Invalid::UnknownEventName(_) if event.output.is_empty() => {
                rejected(format!("{event} takes no {SPECIFIC}"), "leave it out".into())
            }
            Invalid::NoEventName => rejected(format!("{SPECIFIC} has no `hookEventName`"), name_it),
            Invalid::UnknownEventName(name) => {
                rejected(format!("`hookEventName` is \"{}\", not {event}", shorten(name, 40)), name_it)
            }
            Invalid::Syntax(cause) => rejected(
                format!("the output is not valid JSON: it has {cause}"),
                "print exactly one object, and let a JSON library escape its text".into(),
            ),
            Invalid::Field(misfit) if misfit.found.as_ref().is_some_and(Node::is_null) => {
                rejected(misfit.message(), "leave the field out, rather than set it to null".into())
            }
            Invalid::Field(misfit)
                if event.has(Quirk::DecidesByBehavior) && misfit.path.contains("decision") =>
            {
                rejected(misfit.message(), BY_BEHAVIOR.into())
            }
            Invalid::Field(misfit) if misfit.path == "decision" && event.has_output("permissionDecision") => {
                rejected(
                    misfit.message(),
                    format!("write \"block\", or set `permissionDecision` to \"deny\" inside {SPECIFIC}"),
                )
            }
            Invalid::Field(misfit) => {
                rejected(misfit.message(), format!("make it {}", misfit.expected.describe()))
            }
        },
        Output::Text(text) => {
            around_json(evidence, text).or_else(|| dropped_text(evidence, text)).into_iter().collect()
        }
        Output::Json(object) => {
            let nested = object
                .get(SPECIFIC)
                .into_iter()
                .flat_map(Node::members)
                .filter_map(|member| stray_field(evidence, object, member, true));
            let mut findings: Vec<Finding> = object
                .members()
                .filter_map(|member| stray_field(evidence, object, member, false))
                .chain(nested)
                .collect();
            // They mostly have one cause, such as a missing wrapper.
            findings.sort_by_key(|finding| finding.severity);
            findings.truncate(1);
            findings
        }
    }
}

fn is_answer(object: &Node) -> bool {
    TOP_LEVEL.iter().any(|field| object.get(field.name).is_some())
}

fn around_json(evidence: &Evidence, text: &str) -> Option<Finding> {
    // No answer is this long, and each try below reads the whole text.
    let text = Some(text).filter(|text| text.len() < 1 << 20)?;
    let start = text.match_indices('{').map(|(at, _)| at).take(20).find(|&at| {
        let rest = &text[at..];
        rest.rfind('}')
            .and_then(|end| strict_object(&rest[..=end]))
            .or_else(|| strict_object(rest.lines().next()?))
            .is_some_and(|object| is_answer(&object))
    });
    let problem = match start {
        Some(0) => "text follows after the JSON".into(),
        Some(_) => format!(
            "\"{}\" comes before the JSON",
            shorten(first_line(text).split('{').next().unwrap_or_default(), 40)
        ),
        None if text.starts_with('{') && text.contains(SPECIFIC) => "the JSON is cut short".into(),
        None => return None,
    };
    let effect = match evidence.verdict.context {
        Some(_) => "Claude Code reads it all as plain text, and Claude sees the raw JSON",
        None => "Claude Code reads it all as plain text, and drops it",
    };
    let severity = if evidence.verdict.blocked { Severity::Note } else { Severity::Error };
    Some(
        evidence
            .finding(TEXT_AROUND_JSON, problem)
            .severity(severity)
            .effect(effect)
            .help("print only the JSON object to stdout, and all else to stderr"),
    )
}

fn dropped_text(evidence: &Evidence, text: &str) -> Option<Finding> {
    let (event, outcome) = (evidence.event, &evidence.fired.outcome);
    let finding = evidence.finding(
        DROPPED_OUTPUT,
        format!("plain text on stdout is dropped: \"{}\"", shorten(first_line(text), 60)),
    );
    if outcome.ending == Ending::Exited(2) && evidence.verdict.blocked && outcome.stderr.trim().is_empty() {
        return Some(
            finding
                .severity(Severity::Note)
                .effect("the block works, but Claude is not told why")
                .help("print the reason to stderr, with `>&2`"),
        );
    }
    let is_first = matches!(evidence.sample.kind, Kind::Ordinary | Kind::Fitted | Kind::Replayed);
    if evidence.verdict.context.is_some()
        || outcome.ending != Ending::Exited(0)
        || event.has(Quirk::PrintsFolder)
        || !is_first
    {
        return None;
    }
    if evidence.verdict.backgrounded {
        let severity = if event.context == Context::JsonOrText { Severity::Warning } else { Severity::Note };
        let finding =
            finding.severity(severity).effect("the plain text of an `async` hook never reaches Claude");
        return Some(finding.help("remove `async`, or print JSON with `additionalContext`"));
    }
    let finding = finding.effect(format!("on {event} neither Claude nor the user sees it"));
    // Text about the sample's file is a tool's chatter, not a message.
    let is_chatter = evidence.sample.payload["tool_input"]["file_path"]
        .as_str()
        .and_then(|path| path.rsplit('/').next())
        .is_some_and(|name| text.contains(name));
    Some(match event.context {
        Context::Json | Context::JsonOrText => finding
            .severity(if is_chatter { Severity::Note } else { Severity::Warning })
            .help(format!(r#"for Claude, print {{"{SPECIFIC}": {{"hookEventName": "{event}", "additionalContext": "…"}}}}; send logs to stderr"#)),
        Context::Prolongs => finding.help(r#"for the user, print {"systemMessage": "…"}; to send Claude back, exit with 2; send logs to stderr"#),
        Context::Dropped => finding.severity(Severity::Note).help(r#"for the user, print {"systemMessage": "…"}"#),
    })
}

/// Names that people invent for a refusal or a message.
const INVENTED: &[&str] =
    &["block", "blocked", "deny", "allow", "approve", "ok", "message", "feedback", "error"];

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
        None => unknown_field(evidence, object, key, nested),
    })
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
            _ => r#"to block, exit with 2 or print {"decision": "block", "reason": "…"}"#,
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
