//! A guard that the client lets commands past blocks them after `check --fix`.

use crate::client::Client;
use crate::support::{PROJECT, Sandbox, command_handler, wiring};

const SCRIPT: &str = "hooks/guard.sh";
const REFUSAL: &str = "That file is off limits.";

/// Breaks a working guard with `spoil`.
fn assert_fix_revives(spoil: impl Fn(&Sandbox)) {
    let sandbox = Sandbox::new();
    sandbox.write_script(SCRIPT, &format!("if grep -q forbidden; then echo '{REFUSAL}' >&2; exit 2; fi"));
    let handler = command_handler(&format!(r#""$CLAUDE_PROJECT_DIR"/{SCRIPT}"#));
    sandbox.write_json(PROJECT, &wiring("PreToolUse", Some("Bash"), handler));
    spoil(&sandbox);

    Client::new(&sandbox).calling_bash("touch forbidden-before").run();
    assert!(sandbox.exists("forbidden-before"), "the broken guard blocked");

    sandbox.run(&["check"]).exits(1);
    sandbox.ok(&["check", "--fix"]);

    Client::new(&sandbox).calling_bash("touch forbidden-after").run().assert_model_saw(REFUSAL);
    assert!(!sandbox.exists("forbidden-after"), "the repaired guard did not block");
}

fn replace_in_settings(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace(from, to));
}

#[test]
#[ignore = "needs the real client"]
fn a_trailing_comma() {
    assert_fix_revives(|sandbox| replace_in_settings(sandbox, r#".sh""#, r#".sh","#));
}

#[test]
#[ignore = "needs the real client"]
fn a_script_that_is_not_executable() {
    assert_fix_revives(|sandbox| sandbox.chmod(SCRIPT, 0o644));
}

#[test]
#[ignore = "needs the real client"]
fn a_wrong_event_a_wrong_tool_and_an_unquoted_path_together() {
    assert_fix_revives(|sandbox| {
        replace_in_settings(sandbox, "PreToolUse", "pre_tool_use");
        replace_in_settings(sandbox, "Bash", "bash");
        replace_in_settings(sandbox, r#"\""#, "");
    });
}
