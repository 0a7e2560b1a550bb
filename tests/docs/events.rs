//! `docs/events.md`, from the table of events and the captured payloads.

use hookman::{
    protocol::{
        CLIENT_VERSION, EVENTS, Event,
        event::{Block, Context, Halt, Quirk, Subject},
        sample,
    },
    text::listed_code,
};

use crate::page::{NOTICE, keep_current, table};

const COMMON_FIELDS: [&str; 5] = ["session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id"];

const INTRODUCTION: &str = "\
Every payload is one line of JSON with `session_id`, `transcript_path`, `cwd` and `hook_event_name`, and with
`prompt_id` once there is a prompt. Inside a subagent it also has `agent_id` and `agent_type`.

A hook answers with its exit status and its stdout. Stdout that starts with `{` is read as one JSON object, which may
hold `continue`, `stopReason`, `decision`, `reason`, `systemMessage`, `suppressOutput`, `terminalSequence` and
`hookSpecificOutput`. The last must name the event in `hookEventName`, and holds the output fields listed below.
A wrong type or a `null` in a known field drops the whole object. \"Block\" means exit status 2, or
`\"decision\": \"block\"`. Any other failing status is reported as a hook error, and the action goes ahead.
";

fn matcher(event: &Event) -> String {
    match event.subject {
        Subject::None => "Ignored".into(),
        Subject::Tool => "`tool_name`. `if` works too".into(),
        Subject::Closed(field, values) => format!("`{field}`: {}", listed_code(values, "or")),
        Subject::Open(field, values) => format!("`{field}`, such as `{}`", values[0]),
    }
}

fn block(event: &Event) -> String {
    match event.block {
        _ if event.has(Quirk::DecidesByBehavior) => "Ignored: only `decision.behavior` counts".into(),
        Block::Does(what) => what[..1].to_uppercase() + &what[1..],
        Block::ShowsError => "Only shows an error".into(),
        Block::Nothing => "No effect".into(),
    }
}

fn context(event: &Event) -> &'static str {
    match event.context {
        Context::Dropped => "Never reaches Claude",
        Context::Json => "`additionalContext` reaches Claude; plain text is dropped",
        Context::JsonOrText => "Plain text and `additionalContext` reach Claude",
        Context::Prolongs => "`additionalContext` reaches Claude and keeps it working; plain text is dropped",
    }
}

fn halt(event: &Event) -> &'static str {
    match event.halt {
        Halt::Nothing => "No effect",
        Halt::Afterwards => "Ends the turn, but the tool still runs",
        Halt::Blocks => "Blocks, and ends the turn",
        Halt::Overrides => "Ends the turn, even over a block",
    }
}

fn remarks(event: &Event) -> String {
    let remarks = [
        (event.guard, "A bad entry under this event voids the whole settings file."),
        (event.has(Quirk::HasEnvFile), "The hook can export variables through `CLAUDE_ENV_FILE`."),
        (event.has(Quirk::PrintsFolder), "The hook must create the worktree, and print its path last."),
        (
            event.has(Quirk::ForgivesFailure),
            "Exit 2 does not block if stdout is empty and stderr says \"no such file\" or \"can't open\".",
        ),
        (!event.measured, "The effects of its output rest on the client's docs, and were not measured."),
    ];
    remarks.iter().filter(|(applies, _)| *applies).map(|(_, remark)| format!(" {remark}")).collect()
}

fn section(event: &Event) -> String {
    let payload = sample::payload(event, None);
    assert_eq!(payload["hook_event_name"], event.name);
    assert!(payload["session_id"].is_string(), "{event} has no captured payload");
    let fields = payload.as_object().unwrap().keys().filter(|key| !COMMON_FIELDS.contains(&key.as_str()));
    let output = listed_code(event.output.iter().map(|field| field.name), "and");
    let facts = [
        ("Payload", listed_code(fields, "and")),
        ("Matcher", matcher(event)),
        ("Block", block(event)),
        ("Context", context(event).into()),
        ("`\"continue\": false`", halt(event).into()),
        ("Output fields", if output.is_empty() { "None".into() } else { output }),
        ("Handlers", listed_code(event.handlers.iter().map(|kind| kind.name()), "and")),
        ("Default timeout", format!("{} s", event.default_timeout)),
    ];
    let facts = table(&["", ""], facts.map(|(label, fact)| vec![label.into(), fact]));
    format!("\n## {event}\n\nFires {}.{}\n\n{facts}", event.when, remarks(event))
}

#[test]
fn the_reference_of_events_is_current() {
    let sections: String = EVENTS.iter().map(section).collect();
    let lead =
        format!("The {} events of Claude Code {CLIENT_VERSION}, in the order of a session.", EVENTS.len());
    keep_current(
        "docs/events.md",
        &format!("{NOTICE}\n# Events\n\n{lead}\n\n{INTRODUCTION}{sections}"),
        str::to_owned,
    );
}
