//! Hooks that are known by name, and ways to find them in a report.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_contains, command_handler, wiring};

pub const MANAGED: &str = "../managed/managed-settings.json";

/// Settings with one Stop hook, whose program and so whose name is `name`.
pub fn stop_hook(name: &str) -> Value {
    wiring("Stop", None, command_handler(name))
}

pub fn stop_hook_with(name: &str, key: &str, value: Value) -> Value {
    let mut settings = stop_hook(name);
    settings[key] = value;
    settings
}

pub fn group(matcher: &str, name: &str) -> Value {
    json!({"matcher": matcher, "hooks": [command_handler(name)]})
}

pub fn guards(groups: impl IntoIterator<Item = Value>) -> Value {
    json!({"hooks": {"PreToolUse": Value::from_iter(groups)}})
}

/// A skill, command or agent whose one handler starts on line 6.
pub fn front_matter(name: &str) -> String {
    format!(
        "---\nname: reviewer\ndescription: Use when: needed\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {name}\n---\nBody\n"
    )
}

pub fn trust_project(sandbox: &Sandbox) {
    let projects = json!({sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}});
    sandbox.write_json("~/.claude.json", &json!({"projects": projects}));
}

pub fn hooks(report: &Value) -> &[Value] {
    report["hooks"].as_array().unwrap()
}

#[track_caller]
pub fn named<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found = hooks(report).iter().find(|hook| hook["name"] == name);
    found.unwrap_or_else(|| panic!("no hook {name} in {report:#}"))
}

#[track_caller]
pub fn assert_state(sandbox: &Sandbox, name: &str, state: &str, reason: &str) {
    let report = sandbox.json(&["list"]);
    let hook = named(&report, name);
    assert_eq!(hook["state"], state, "{hook:#}");
    assert_contains(hook["reason"].as_str().unwrap_or_default(), reason);
}

#[track_caller]
pub fn assert_active(sandbox: &Sandbox, name: &str) {
    assert_state(sandbox, name, "active", "");
}

#[track_caller]
pub fn assert_ignored(sandbox: &Sandbox, name: &str, reason: &str) {
    assert_state(sandbox, name, "ignored", reason);
}
