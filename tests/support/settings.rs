//! Where settings files live, and the smallest documents that wire a hook.

use serde_json::{Value, json};

use super::Sandbox;

pub const USER: &str = "~/.claude/settings.json";
pub const PROJECT: &str = ".claude/settings.json";
pub const LOCAL: &str = ".claude/settings.local.json";

pub fn settings_file(scope: &str) -> &'static str {
    match scope {
        "user" => USER,
        "project" => PROJECT,
        "local" => LOCAL,
        _ => panic!("no such scope: {scope}"),
    }
}

pub fn command_handler(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

/// A settings document that holds one handler.
pub fn wiring(event: &str, matcher: Option<&str>, handler: Value) -> Value {
    let group = match matcher {
        Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
        None => json!({"hooks": [handler]}),
    };
    json!({"hooks": {event: [group]}})
}

/// A handler that prints exactly this and exits. A negative `exit` is a signal that ends it.
pub fn canned_handler(sandbox: &Sandbox, stdout: &str, stderr: &str, exit: i64) -> Value {
    sandbox.write("~/out", stdout);
    sandbox.write("~/err", stderr);
    let end = match exit {
        ..0 => format!("kill {exit} $$"),
        _ => format!("exit {exit}"),
    };
    command_handler(&format!("cat >/dev/null; cat ~/out; cat ~/err >&2; {end}"))
}
