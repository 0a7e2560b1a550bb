//! `test` predicts what the client does with a hook, above all with one that fails quietly.

use serde_json::{Value, json};

use crate::client::Client;
use crate::support::{PROJECT, Sandbox, canned_handler, command_handler, wiring};

const CONTEXT: &str = "the cache is cold";

#[derive(Debug, PartialEq)]
struct Effect {
    blocked: bool,
    context: bool,
}

const NOTHING: Effect = Effect { blocked: false, context: false };
const BLOCKS: Effect = Effect { blocked: true, context: false };
const ADDS_CONTEXT: Effect = Effect { blocked: false, context: true };

#[track_caller]
fn assert_both_find(sandbox: &Sandbox, event: &str, handler: Value, effect: Effect) {
    sandbox.write_json(PROJECT, &wiring(event, None, handler));

    let run = Client::new(sandbox).calling_bash("touch tool-ran").run();
    let observed = Effect { blocked: !sandbox.exists("tool-ran"), context: run.model_saw(CONTEXT) };
    assert_eq!(observed, effect, "what the client did");

    let report = sandbox.json(&["test", "--trust"]);
    let verdict = &report["results"][0]["verdict"];
    let predicted = Effect {
        blocked: verdict["blocked"].as_bool().unwrap(),
        context: verdict["context"].as_str().is_some_and(|text| text.contains(CONTEXT)),
    };
    assert_eq!(predicted, effect, "what hookman said: {report:#}");
}

#[track_caller]
fn assert_output_has(event: &str, stdout: impl ToString, exit: i64, effect: Effect) {
    let sandbox = Sandbox::new();
    let handler = canned_handler(&sandbox, &stdout.to_string(), "", exit);
    assert_both_find(&sandbox, event, handler, effect);
}

fn deny() -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}})
}

#[test]
#[ignore = "needs the real client"]
fn a_deny_blocks_only_when_well_formed() {
    let nameless = json!({"hookSpecificOutput": {"permissionDecision": "deny"}});
    assert_output_has("PreToolUse", deny(), 0, BLOCKS);
    assert_output_has("PreToolUse", nameless, 0, NOTHING);
    assert_output_has("PreToolUse", format!("Welcome!\n{}", deny()), 0, NOTHING);
}

#[test]
#[ignore = "needs the real client"]
fn exit_2_blocks_and_exit_1_does_not() {
    assert_output_has("UserPromptSubmit", "", 2, BLOCKS);
    assert_output_has("PreToolUse", "", 1, NOTHING);
}

#[test]
#[ignore = "needs the real client"]
fn context_needs_the_shape_that_its_event_takes() {
    let nested =
        json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": CONTEXT}});
    assert_output_has("UserPromptSubmit", CONTEXT, 0, ADDS_CONTEXT);
    assert_output_has("UserPromptSubmit", json!({"additionalContext": CONTEXT}), 0, NOTHING);
    assert_output_has("PostToolUse", CONTEXT, 0, NOTHING);
    assert_output_has("PostToolUse", nested, 0, ADDS_CONTEXT);
}

#[test]
#[ignore = "needs the real client"]
fn a_guard_that_opens_dev_stdin_reads_nothing() {
    for (reader, effect) in [("cat", BLOCKS), ("cat /dev/stdin", NOTHING)] {
        let guard = command_handler(&format!("if {reader} | grep -q tool_name; then exit 2; fi"));
        assert_both_find(&Sandbox::new(), "PreToolUse", guard, effect);
    }
}
