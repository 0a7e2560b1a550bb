//! The starting points of `hookman new` behave alike in every language.

use std::path::Path;
use std::{env, fs};

use serde_json::json;

use crate::machine::{Call, Machine, installed, machine_per_awk, repository};

/// Runs the test once for each installed language, with a way to start the scaffold.
fn in_each_language(kind: &str, event: &str, test: impl Fn(&Machine, &dyn Fn() -> Call)) {
    for (interpreter, extension) in [("sh", "sh"), ("python3", "py"), ("node", "mjs")] {
        let Some(interpreter) = installed(&[interpreter]).pop() else { continue };
        let machine = machine_per_awk("my projéct").remove(0);
        let templates = repository().join("templates");
        fs::copy(templates.join("hook-lib.sh"), machine.home.join("hook-lib.sh")).unwrap();
        let source = fs::read_to_string(templates.join(format!("scaffold/{kind}.{extension}"))).unwrap();
        let script = machine.home.join(format!("mine.{extension}"));
        fs::write(&script, source.replace("__NAME__", "mine").replace("__EVENT__", event)).unwrap();
        // A version manager's shim needs the real PATH.
        let path = env::var_os("PATH").unwrap();
        test(&machine, &|| machine.program(&interpreter).arg(&script).env("PATH", &path));
    }
}

#[test]
fn guard_refuses_with_exit_2() {
    in_each_language("guard", "PreToolUse", |_, hook| {
        hook().send(json!({"tool_input": {"command": "ls"}})).assert_silent();
        let outcome = hook().send(json!({"tool_input": {"command": "rm -rf build"}}));
        assert!(outcome.code == 2 && outcome.stderr.starts_with("mine refuses"), "{outcome:?}");
    });
}

#[test]
fn permission_denies_in_json() {
    in_each_language("permission", "PermissionRequest", |_, hook| {
        hook().send(json!({"tool_input": {}})).assert_silent();
        let output = hook().send(json!({"tool_input": {"command": "rm -rf build"}})).json();
        assert_eq!(output["hookSpecificOutput"]["decision"]["behavior"], "deny");
    });
}

#[test]
fn context_names_its_event() {
    in_each_language("context", "PostToolUse", |_, hook| {
        let outcome = hook().send(json!({"hook_event_name": "PostToolUse", "cwd": "/é"}));
        assert_eq!(outcome.context("PostToolUse"), "The working directory is /é.");
    });
}

#[test]
fn gate_never_loops() {
    in_each_language("gate", "Stop", |_, hook| {
        let stop =
            |active| hook().send(json!({"stop_hook_active": active, "last_assistant_message": "TODO"}));
        assert!(stop(false).block_reason().contains("TODO"));
        stop(true).assert_silent();
    });
}

#[test]
fn worktree_is_made_except_under_test() {
    in_each_language("worktree", "WorktreeCreate", |machine, hook| {
        machine.git("init -q");
        machine.git("commit -q --allow-empty -m First");
        let payload = json!({"name": "topic"});
        assert!(Path::new(hook().env("HOOKMAN_TEST", "1").send(&payload).text().trim_end()).is_dir());
        assert!(!machine.project.join(".claude").exists());
        assert!(Path::new(hook().send(&payload).stdout.trim_end()).join(".git").exists());
    });
}

#[test]
fn observer_says_nothing_to_the_client() {
    in_each_language("observer", "SessionEnd", |_, hook| {
        let outcome = hook().send(json!({"session_id": "s1"}));
        assert!(
            outcome.code == 0 && outcome.stdout.is_empty() && outcome.stderr.contains("s1"),
            "{outcome:?}"
        );
    });
}
