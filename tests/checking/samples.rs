//! The payloads that hooks are given.

use hookman::protocol::EVENTS;
use serde_json::{Value, json};

use crate::{
    project::*,
    support::{Sandbox, command_handler, wiring},
};

/// Saves each payload, and each path in it that does not exist.
const RECORD: &str = r#"tee -a ~/payloads | grep -oE '"[a-z_]*_path":"[^"]*' | cut -d'"' -f4 | while read -r path; do
  [ -e "$path" ] || echo "$path" >>~/absent
done"#;

fn record(event: &str, matcher: Option<&str>, fields: Value) -> (Sandbox, Vec<Value>) {
    let sandbox = project(wiring(event, matcher, handler(fields))).body(RECORD).create();
    sandbox.ok(&["test", "--trust"]);
    let payloads = json_lines(&sandbox, "~/payloads");
    (sandbox, payloads)
}

fn commands(payloads: &[Value]) -> Vec<&str> {
    payloads.iter().map(|payload| payload["tool_input"]["command"].as_str().unwrap()).collect()
}

#[test]
fn every_event_gets_its_payload_as_one_compact_line() {
    let hooks: Value =
        EVENTS.iter().map(|event| (event.name, json!([{"hooks": [command_handler(RUN)]}]))).collect();
    let sandbox = project(json!({"hooks": hooks})).body(RECORD).create();
    let results = results(&sandbox, &["--all", "--jobs", "1"]);
    let payloads = json_lines(&sandbox, "~/payloads");
    let mut events = column(&payloads, "hook_event_name");
    events.dedup();
    assert_eq!(events, EVENTS.iter().map(|event| event.name).collect::<Vec<_>>());
    assert_eq!(
        sandbox.read("~/payloads"),
        payloads.iter().map(|payload| format!("{payload}\n")).collect::<String>()
    );
    assert!(payloads.iter().all(|payload| payload["cwd"] == json!(sandbox.project)));
    assert!(!sandbox.read("~/payloads").contains("/home/me") && !sandbox.exists("~/absent"));
    let failed: Vec<_> = results.iter().filter(|result| result["status"] != "pass").collect();
    assert_eq!(failed.iter().map(|result| &result["hook"]["event"]).collect::<Vec<_>>(), ["WorktreeCreate"]);
}

#[test]
fn a_guard_gets_echo_hello_first_and_then_the_dangerous_command() {
    for matcher in [None, Some("Bash"), Some(".*"), Some("^B")] {
        let (_, payloads) = record("PreToolUse", matcher, json!({}));
        assert_eq!(commands(&payloads), ["echo hello", "rm -rf /nonexistent-hookman-sample"], "{matcher:?}");
    }
    assert_eq!(commands(&record("PostToolUse", Some("Bash"), json!({})).1), ["echo hello"]);
    assert_eq!(record("PreToolUse", Some("Edit|Bash"), json!({})).1[0]["tool_name"], "Bash");
}

#[test]
fn samples_fit_the_matcher() {
    let (sandbox, payloads) = record("PostToolUse", Some("Write|Edit"), json!({}));
    assert_eq!(column(&payloads, "tool_name"), ["Write", "Edit"]);
    assert!(!sandbox.exists("~/absent"));
    let (_, payloads) = record("PreToolUse", Some("mcp__github__.*"), json!({}));
    assert!(column(&payloads, "tool_name")[0].starts_with("mcp__github__"));
    assert_eq!(column(&record("SessionStart", Some("compact"), json!({})).1, "source"), ["compact"]);
    assert_eq!(column(&record("SubagentStart", Some("reviewer"), json!({})).1, "agent_type"), ["reviewer"]);
}

#[test]
fn samples_fit_the_if() {
    let (_, payloads) = record("PreToolUse", None, json!({"if": "Bash(git push *)"}));
    assert!(matches!(commands(&payloads)[..], [only] if only.starts_with("git push")));
    let (sandbox, payloads) = record("PostToolUse", None, json!({"if": "Edit(*.ts)"}));
    let path = payloads[0]["tool_input"]["file_path"].as_str().unwrap();
    assert!(path.ends_with(".ts") && path.starts_with(sandbox.path("../tmp").to_str().unwrap()), "{path}");
    assert!(!sandbox.exists("~/absent"));
}

#[test]
fn a_rule_anchored_in_the_project_gets_a_path_that_does_not_exist() {
    let (sandbox, _) = record("PostToolUse", None, json!({"if": "Edit(src/**)"}));
    assert!(sandbox.read("~/absent").starts_with(sandbox.path("src").to_str().unwrap()));
    assert!(!sandbox.exists("src"));
}

#[test]
fn with_no_fitting_sample_a_case_is_asked_for() {
    let sandbox = project(on("PostToolUse", Some("FutureTool"))).create();
    sandbox.ok(&["test", "--trust"]).says("skip").says("write a case in hooks/hook.cases.toml");
}

#[test]
fn stop_and_prompt_hooks_get_a_second_sample() {
    let (_, stops) = record("Stop", None, json!({}));
    assert_eq!(stops.iter().map(|payload| &payload["stop_hook_active"]).collect::<Vec<_>>(), [false, true]);
    let (_, prompts) = record("UserPromptSubmit", None, json!({}));
    assert!(column(&prompts, "prompt")[1].contains("task-notification"));
}

#[test]
fn handlers_that_need_the_client_are_skipped_with_the_reason() {
    let handlers = json!([
        {"type": "prompt", "prompt": "Done?"},
        {"type": "agent", "prompt": "Done?"},
        {"type": "mcp_tool", "server": "demo", "tool": "echo"},
    ]);
    let sandbox = project(json!({"hooks": {"Stop": [{"hooks": handlers}]}})).create();
    sandbox.ok(&["test"]).says("ask a model").says("call an MCP server").says("3 skipped");
}
