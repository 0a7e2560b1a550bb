//! Adding what is already there, or nearly so.

use serde_json::json;

use crate::{common::*, support::*};

#[test]
fn the_same_thing_twice_changes_nothing_and_says_so() {
    let sandbox = Sandbox::new();
    let lines = [
        "reminder",
        "capture",
        "guard-git --set protected=main -g",
        "Stop --command true --description x",
        "Stop --prompt Done?",
    ];
    for line in lines {
        ok(&sandbox, &format!("add {line}"));
        let before = sandbox.snapshot();
        ok(&sandbox, &format!("add {line}")).says("already").says("Nothing changed");
        before.assert_same(&sandbox.snapshot());
    }
    assert_eq!(sandbox.json(&["log"])["changes"].as_array().unwrap().len(), lines.len());
}

#[test]
fn another_matcher_condition_or_parameter_is_a_second_wiring() {
    let sandbox = Sandbox::new();
    let variants = [
        "--matcher Edit|Write",
        "--matcher Bash",
        "--matcher Bash --if Bash(ls)",
        "--matcher Bash --set text=b",
    ];
    for (earlier, flags) in variants.iter().enumerate() {
        ok(&sandbox, &format!("add PreToolUse reminder {flags}")).says("Wired");
        assert_eq!(handlers(&sandbox, PROJECT, "PreToolUse").len(), earlier + 1);
    }
    ok(&sandbox, "add PreToolUse reminder --matcher Write|Edit").says("already");
}

#[test]
fn another_timeout_or_the_like_updates_the_first() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add PostToolUse --command true --timeout 5");
    ok(&sandbox, "add PostToolUse --command true --timeout 9").says("Updated the timeout");
    ok(&sandbox, "add PostToolUse --command true --async").says("Updated the async");
    ok(&sandbox, "add PostToolUse --command true --description Mine").says("Updated the description");
    let expected = json!({"type": "command", "command": "true", "timeout": 9, "async": true});
    assert_eq!(handlers(&sandbox, PROJECT, "PostToolUse"), [expected]);
}

#[test]
fn a_templates_default_does_not_undo_a_chosen_timeout() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add audit-log --timeout 3");
    ok(&sandbox, "add audit-log").says("already");
    assert_eq!(handlers(&sandbox, PROJECT, "PreToolUse")[0]["timeout"], 3);
}

#[test]
fn two_spellings_of_one_script_are_one_hook() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add reminder");
    let spellings = [
        format!("\"${{CLAUDE_PROJECT_DIR}}/{REMINDER}\""),
        format!("./{REMINDER}"),
        format!("sh {REMINDER}"),
        format!("'{}'", sandbox.path(REMINDER).display()),
    ];
    for spelling in spellings {
        sandbox.write_json(PROJECT, &wiring("UserPromptSubmit", None, command_handler(&spelling)));
        ok(&sandbox, "add reminder").says("already");
        ok(&sandbox, &format!("add UserPromptSubmit --script {REMINDER} --timeout 4"));
        assert_eq!(commands(&sandbox, PROJECT, "UserPromptSubmit"), [spelling]);
    }
    sandbox.ok(&["add", "UserPromptSubmit", "--command", &format!("./{REMINDER} loud")]).says("Wired");
}

#[test]
fn a_disabled_hook_stays_disabled() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add reminder");
    ok(&sandbox, "disable reminder");
    let before = sandbox.snapshot();
    ok(&sandbox, "add reminder").says("disabled").says("hookman enable");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_different_file_is_overwritten_only_with_force() {
    let sandbox = Sandbox::new();
    sandbox.write_script(REMINDER, "echo mine");
    let before = sandbox.snapshot();
    refused(&sandbox, "add reminder").says(REMINDER).says("--force");
    ok(&sandbox, "add reminder --force").says("-echo mine");
    ok(&sandbox, "revert");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn an_edited_script_serves_a_second_wiring_and_a_deleted_one_comes_back() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add reminder");
    append(&sandbox, REMINDER, "# mine\n");
    ok(&sandbox, "add SessionStart reminder").says("has been edited");
    assert_contains(&sandbox.read(REMINDER), "# mine");
    std::fs::remove_file(sandbox.path(REMINDER)).unwrap();
    ok(&sandbox, "add reminder");
    assert_eq!(context_in(&sandbox, ".", &["UserPromptSubmit"]), DEFAULT_TEXT);
}

#[test]
fn remove_leaves_the_containers_that_were_there_before() {
    for original in [
        "{}\n",
        "{\"hooks\": {}}",
        "{\"hooks\": {\"UserPromptSubmit\": []}}\n",
        "{\n\t\"model\": \"opus\"\n}",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT, original);
        ok(&sandbox, "add reminder");
        ok(&sandbox, "remove reminder");
        assert_eq!(sandbox.read(PROJECT), original);
    }
}
