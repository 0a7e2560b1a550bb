//! `move` takes a hook and its script to another scope, as one change.

use serde_json::json;

use crate::common::*;
use crate::support::{
    LOCAL, Outcome, PROJECT, Sandbox, USER, assert_contains, command_handler, settings_file, wiring,
};

#[test]
fn between_any_two_scopes_the_hook_still_runs_and_one_revert_undoes_it() {
    let scopes = ["user", "project", "local"];
    for (from, to) in
        scopes.iter().flat_map(|from| scopes.map(|to| (*from, to))).filter(|(from, to)| from != to)
    {
        let sandbox = Sandbox::new();
        sandbox.ok(&[REMINDER, &["--scope", from, "--set", "text=Still here", "--description", "Nags"]].concat());
        let before = sandbox.snapshot();
        sandbox.ok(&["move", "reminder", "--to", to]);
        let hooks = sandbox.json(&["list"])["hooks"].clone();
        assert_eq!((hooks.as_array().unwrap().len(), &hooks[0]["description"]), (1, &json!("Nags")));
        let mut shell = sandbox.command("/bin/sh");
        shell
            .env("CLAUDE_PROJECT_DIR", &sandbox.project)
            .arg("-c")
            .arg(&commands(&sandbox, settings_file(to))[0]);
        Outcome::of(&mut shell).exits(0).says("Still here");
        let copies = [SCRIPT, "~/.claude/hooks/reminder.sh", ".claude/hooks.local/reminder.sh"];
        assert_eq!(copies.iter().filter(|copy| sandbox.exists(copy)).count(), 1);
        sandbox.ok(&["revert"]);
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn a_script_of_your_own_takes_its_helper_and_keeps_the_rest_of_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write_script(".claude/hooks/my check.sh", ". \"$(dirname \"$0\")/lib.sh\"");
    sandbox.write(".claude/hooks/lib.sh", ":\n");
    let command = "LEVEL=2 bash \"$CLAUDE_PROJECT_DIR/.claude/hooks/my check.sh\" --fast || true";
    sandbox.write_json(PROJECT, &wiring("Stop", None, command_handler(command)));
    sandbox.ok(&["move", "my check", "--to", "user"]);
    assert_eq!(
        commands(&sandbox, USER),
        ["LEVEL=2 bash \"$HOME\"/'.claude/hooks/my check.sh' --fast || true"]
    );
    assert!(sandbox.exists("~/.claude/hooks/lib.sh") && !sandbox.exists(".claude/hooks/lib.sh"));
}

#[test]
fn an_exec_form_path_is_rewritten() {
    let sandbox = Sandbox::new();
    let script = sandbox.write_script("~/.claude/hooks/note.sh", ":");
    sandbox.write_json(
        USER,
        &wiring("Stop", None, json!({"type": "command", "command": "sh", "args": [script, "-x"]})),
    );
    sandbox.ok(&["move", "note", "--to", "project"]);
    let args = &sandbox.read_json(PROJECT)["hooks"]["Stop"][0]["hooks"][0]["args"];
    assert_eq!(*args, json!(["${CLAUDE_PROJECT_DIR}/tooling/claude-hooks/note.sh", "-x"]));
}

#[test]
fn a_script_that_another_hook_uses_is_copied() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.ok(&["add", "SessionStart", "reminder"]);
    sandbox.ok(&["move", "SessionStart:reminder", "--to", "local"]).says("another hook uses it");
    assert!(sandbox.exists(SCRIPT) && sandbox.exists(".claude/hooks.local/reminder.sh"));
    assert_contains(&commands(&sandbox, LOCAL)[0], "hooks.local");
    assert!(!sandbox.git(&["status", "--porcelain", "-uall"]).contains("local"));
}

#[test]
fn a_different_file_at_the_destination_needs_force() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.write_script("~/.claude/hooks/reminder.sh", "# mine");
    let before = sandbox.snapshot();
    sandbox.refused(&["move", "reminder", "--to", "user"]).says("--force");
    sandbox.ok(&["move", "reminder", "--to", "project"]).says("already in the project scope");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_disabled_hook_stays_disabled() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.ok(&["disable", "reminder"]);
    sandbox.ok(&["move", "reminder", "--to", "user"]);
    let hook = &sandbox.json(&["list"])["hooks"][0];
    assert_eq!((&hook["scope"], &hook["state"]), (&json!("user"), &json!("disabled")));
    sandbox.ok(&["enable", "reminder"]);
    assert_eq!(commands(&sandbox, USER), ["\"$HOME\"/.claude/hooks/reminder.sh"]);
}

#[test]
fn a_projects_own_tools_stay_where_they_are() {
    for tool in ["./gradlew", "./node_modules/.bin/gradlew"] {
        let sandbox = Sandbox::new();
        sandbox.write_script(tool, ":");
        sandbox.write_json(PROJECT, &wiring("Stop", None, command_handler(tool)));
        sandbox.ok(&["move", "gradlew", "--to", "local"]);
        assert_eq!(commands(&sandbox, LOCAL), [tool]);
        assert!(sandbox.exists(tool));
    }
}

#[test]
fn a_script_that_the_project_itself_uses_is_copied() {
    let sandbox = Sandbox::new();
    for name in ["lint", "note"] {
        sandbox.write_script(&format!("bin/{name}.sh"), ":");
        sandbox.ok(&["add", "Stop", "--script", &format!("bin/{name}.sh")]);
    }
    sandbox.write("Makefile", "lint:\n\tbin/lint.sh\n");
    sandbox.commit_all("first");
    sandbox.ok(&["move", "lint", "note", "--to", "local"]).says("bin/lint.sh stays: Makefile names it");
    assert!(sandbox.exists("bin/lint.sh") && sandbox.exists(".claude/hooks.local/lint.sh"));
    assert!(!sandbox.exists("bin/note.sh"));
}

#[test]
fn a_script_does_not_leave_the_data_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write_script("bin/words.sh", "cat \"$(dirname \"$0\")/words.txt\"");
    sandbox.write("bin/words.txt", "hello\n");
    sandbox.ok(&["add", "Stop", "--script", "bin/words.sh"]);
    sandbox.refused(&["move", "words", "--to", "user"]).says("uses bin/words.txt");
    sandbox.write("~/.claude/hooks/words.txt", "hello\n");
    sandbox.ok(&["move", "words", "--to", "user"]);
}
