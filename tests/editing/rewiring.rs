//! `remove`, `disable`, `enable` and `edit`, on hooks whoever wrote them.

use serde_json::json;

use crate::common::*;
use crate::support::{PROJECT, Sandbox, assert_contains, command_handler, wiring};

#[test]
fn remove_deletes_an_installed_script_only_if_it_is_unedited_and_unused() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.ok(&["add", "SessionStart", "reminder"]);
    sandbox.ok(&["disable", "SessionStart:reminder"]);
    sandbox.ok(&["remove", "UserPromptSubmit:reminder"]).says("another hook uses it");
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# mine\n");
    sandbox.ok(&["remove", "reminder"]).says("reminder.sh stays");
    assert!(sandbox.exists(SCRIPT) && !sandbox.exists(SIDECAR));
}

#[test]
fn a_shared_helper_goes_with_its_last_user() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    sandbox.ok(&["add", "guard-bash"]);
    sandbox.ok(&["add", "guard-git"]);
    sandbox.ok(&["remove", "guard-bash", "--all"]);
    assert!(sandbox.exists("tooling/claude-hooks/hook-lib.sh"));
    sandbox.ok(&["remove", "guard-git", "--all"]);
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_name_that_fits_several_needs_all_or_an_id() {
    let sandbox = Sandbox::new();
    ["echo 1", "echo 2", "echo 3"].iter().for_each(|command| add(&sandbox, command));
    let id = sandbox.json(&["list"])["hooks"][1]["id"].as_str().unwrap().to_owned();
    sandbox.refused(&["remove", "echo"]).says("fits 3 hooks").says(&id).says("--all");
    sandbox.refused(&["remove"]).says("which hook?");
    sandbox.refused(&["remove", "ecoh"]).says("did you mean `echo`");
    sandbox.ok(&["remove", &id]);
    assert_eq!(commands(&sandbox, PROJECT), ["echo 1", "echo 3"]);
    sandbox.ok(&["remove", "echo", "--all"]).says("Removed 2 hooks");
}

#[test]
fn a_managed_hook_is_not_ours_to_change() {
    let sandbox = Sandbox::new();
    sandbox.write_json("../managed/managed-settings.json", &wiring("Stop", None, command_handler("date")));
    sandbox.refused(&["disable", "date"]).says("managed hook");
}

#[test]
fn disabling_a_project_hook_says_that_it_affects_everyone_and_names_both_files() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    sandbox
        .ok(&["disable", "date"])
        .says("affects everyone")
        .says("git add .claude/settings.json .claude/hookman.json");
    assert_eq!(sandbox.json(&["list"])["hooks"][0]["state"], "disabled");
    sandbox.ok(&["disable", "date"]).says("already disabled");
}

#[test]
fn a_teammate_without_the_history_enables_the_same_bytes() {
    let sandbox = project_with(format!("{{ \"hooks\" : {{\"Stop\":[ {} ]}} }}", group(&["date", "pwd"])));
    let before = sandbox.snapshot();
    sandbox.ok(&["disable", "date", "pwd"]);
    std::fs::remove_dir_all(sandbox.path("../state")).unwrap();
    sandbox.ok(&["enable", "pwd", "date"]);
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn enable_puts_back_the_hook_that_list_shows_and_not_a_forged_text() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    sandbox.ok(&["disable", "date"]);
    edit_by_hand(&sandbox, SIDECAR, |sidecar| {
        let text = &mut sidecar["disabled"][0]["layout"]["text"];
        *text = text.as_str().unwrap().replace("date", "pwd").into();
    });
    sandbox.ok(&["enable", "date"]);
    assert_eq!(commands(&sandbox, PROJECT), ["date"]);
}

#[test]
fn a_hook_edited_while_disabled_returns_to_its_position() {
    let sandbox = Sandbox::new();
    ["date", "pwd"].iter().for_each(|command| add(&sandbox, command));
    for args in [&["disable", "date"][..], &["edit", "date", "--command", "date -u"], &["enable", "date"]] {
        sandbox.ok(args);
    }
    assert_eq!(commands(&sandbox, PROJECT), ["date -u", "pwd"]);
}

#[test]
fn editing_the_matcher_leaves_the_neighbours_in_the_group_alone() {
    let shared =
        |matcher: &str, commands: &[&str]| json!({"matcher": matcher, "hooks": group(commands)["hooks"]});
    let sandbox =
        project_with(json!({"hooks": {"PreToolUse": [shared("Bash", &["date", "pwd", "id"])]}}).to_string());
    sandbox.ok(&["edit", "pwd", "--matcher", "Edit"]).says("Changed the matcher of pwd");
    let wanted =
        json!({"hooks": {"PreToolUse": [shared("Bash", &["date", "id"]), shared("Edit", &["pwd"])]}});
    assert_eq!(sandbox.read(PROJECT), wanted.to_string());
}

#[test]
fn edit_sets_and_unsets_fields_parameters_and_descriptions() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    let before = sandbox.snapshot();
    sandbox.ok(&["edit", "reminder", "--timeout", "5", "--description", "Nags"]);
    sandbox.ok(&["edit", "reminder", "--set", "text=Be brief."]);
    let hook = &sandbox.json(&["list"])["hooks"][0];
    assert_eq!((&hook["handler"]["timeout"], &hook["description"]), (&json!(5), &json!("Nags")));
    assert_contains(&commands(&sandbox, PROJECT)[0], "='Be brief.' ");
    sandbox.ok(&["edit", "reminder", "--timeout", "5"]).says("already like that");
    sandbox.ok(&["edit", "reminder", "--unset", "timeout", "--unset", "text", "--unset", "description"]);
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn edit_refuses_what_would_break_the_hook() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["add", "PreToolUse", "--command", "date"]);
    let before = sandbox.snapshot();
    sandbox.refused(&["edit", "date", "--unset", "command"]).says("would drop");
    sandbox.refused(&["edit", "date", "--unset", "timeuot"]).says("did you mean `timeout`");
    sandbox.refused(&["edit", "date", "--matcher", "Bash("]);
    sandbox.refused(&["edit", "date"]).says("what should change?");
    before.assert_same(&sandbox.snapshot());
}
