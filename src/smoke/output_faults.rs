//! Output that the client rejects, or silently drops.

use super::{Kind, diagnosis::Evidence, misfire::BY_BEHAVIOR, rules::*, stray_fields};
use crate::{
    json::Node,
    lint::{Finding, Severity},
    protocol::{
        event::{Context, Quirk},
        output::{Invalid, LONGEST_ANSWER, Output, SPECIFIC, is_answer, strict_object},
        verdict::Ending,
    },
    text::{first_line, shorten},
};

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let event = evidence.event;
    let rejected = |message: String, help: String| {
        let effect = if evidence.verdict.blocked {
            "Claude Code drops the JSON, though the action is blocked"
        } else {
            "Claude Code drops all of it, any refusal included, and shows an error"
        };
        let by_status = evidence.verdict.blocked && !evidence.hook.handler.blocks_on_failure();
        Some(
            evidence
                .finding(INVALID_OUTPUT, message)
                .severity(if by_status { Severity::Note } else { Severity::Error })
                .effect(effect)
                .help(help),
        )
    };
    let name_it = format!("put \"hookEventName\": \"{event}\" in {SPECIFIC}");
    match &evidence.output {
        Output::Empty | Output::Backgrounded => None,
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
        Output::Text(text) => encoded_twice(evidence, text)
            .or_else(|| around_json(evidence, text))
            .or_else(|| dropped_text(evidence, text)),
        Output::Json(object) => stray_fields::find(evidence, object),
    }
}

/// Whether it is surely meant for the client, and is not an example in a text for Claude.
fn is_addressed_to_client(object: &Node) -> bool {
    let is_valid_decision = matches!(object.text("decision"), Some("block" | "approve"));
    is_valid_decision || [SPECIFIC, "systemMessage", "continue"].iter().any(|name| object.get(name).is_some())
}

fn encoded_twice(evidence: &Evidence, text: &str) -> Option<Finding> {
    let is_string = text.starts_with("\"{") && text.len() <= LONGEST_ANSWER;
    let inner: String = is_string.then(|| serde_json::from_str(text).ok())??;
    strict_object(&inner).filter(is_answer)?;
    let finding =
        evidence.finding(TEXT_AROUND_JSON, "the JSON is encoded twice, and so is a string in quotes");
    Some(finding.effect("Claude Code reads it as plain text").help("encode the object once"))
}

fn around_json(evidence: &Evidence, text: &str) -> Option<Finding> {
    // Each try below reads the whole text.
    let text = Some(text).filter(|text| text.len() <= LONGEST_ANSWER)?;
    let start = text.match_indices('{').map(|(at, _)| at).take(20).find(|&at| {
        let rest = &text[at..];
        rest.rfind('}')
            .and_then(|end| strict_object(&rest[..=end]))
            .or_else(|| strict_object(rest.lines().next()?))
            .is_some_and(|object| is_addressed_to_client(&object))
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
    if text.starts_with('\x07') || text.starts_with("\x1b]") {
        let finding = evidence.finding(DROPPED_OUTPUT, "the hook prints a bell or an escape code to stdout");
        return Some(
            finding
                .effect("it never reaches the terminal")
                .help(r#"print it as JSON: {"terminalSequence": "\u0007"}"#),
        );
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
