//! `revert` undoes a change by its meaning.

use std::fs;

use serde_json::json;

use crate::common::*;
use crate::support::{PROJECT, Sandbox, assert_contains};

#[test]
fn repeating_it_walks_back_and_a_number_redoes() {
    let sandbox = project_with("{ }");
    ["date", "pwd"].iter().for_each(|command| add(&sandbox, command));
    sandbox.ok(&["revert"]).says("Reverted change 2").says("hookman revert 3");
    sandbox.ok(&["revert"]).says("Reverted change 1");
    assert_eq!(sandbox.read(PROJECT), "{ }");
    sandbox.refused(&["revert", "2"]).says("already been reverted, by change 3");
    sandbox.ok(&["revert", "3"]);
    assert_eq!(commands(&sandbox, PROJECT), ["pwd"]);
    sandbox.ok(&["revert"]).says("Reverted change 2");
}

#[test]
fn it_passes_over_a_change_of_which_nothing_is_left() {
    let sandbox = Sandbox::new();
    add(&sandbox, "pwd");
    add(&sandbox, "date");
    sandbox.ok(&["remove", "date"]);
    add(&sandbox, "date");
    sandbox.ok(&["revert", "2"]);
    sandbox.ok(&["revert", "4"]).says("already undone");
    sandbox.ok(&["revert"]).says("Reverted change 3");
}

#[test]
fn a_newer_hand_edit_stops_it_and_both_numbers_are_offered() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    edit_by_hand(&sandbox, PROJECT, |settings| settings["hooks"]["SessionEnd"] = json!([group(&["pwd"])]));
    sandbox.refused(&["revert"]).says("hookman revert 2").says("hookman revert 1");
    sandbox.ok(&["revert", "1"]);
    assert_eq!(commands(&sandbox, PROJECT), ["pwd"]);
}

#[test]
fn later_edits_survive_in_a_reordered_and_reformatted_file() {
    let sandbox = Sandbox::new();
    ["date", "pwd", "id"].iter().for_each(|command| add(&sandbox, command));
    sandbox.ok(&["edit", "id", "--timeout", "5"]);
    edit_by_hand(&sandbox, PROJECT, |settings| {
        settings["hooks"]["Stop"].as_array_mut().unwrap().reverse();
        settings["hooks"]["Stop"][0]["hooks"][0]["async"] = true.into();
        settings["model"] = "opus".into();
    });
    sandbox.ok(&["revert", "1"]);
    sandbox.ok(&["revert", "4"]);
    let id = json!({"hooks": [{"type": "command", "command": "id", "async": true}]});
    assert_eq!(
        sandbox.read(PROJECT),
        json!({"hooks": {"Stop": [id, group(&["pwd"])]}, "model": "opus"}).to_string()
    );
}

#[test]
fn a_removed_hook_returns_to_its_group() {
    let sandbox = project_with(json!({"hooks": {"Stop": [group(&["date", "pwd", "id"])]}}).to_string());
    sandbox.ok(&["remove", "date", "pwd"]);
    add(&sandbox, "ls");
    sandbox.ok(&["revert", "1"]);
    assert_eq!(
        sandbox.read_json(PROJECT)["hooks"]["Stop"],
        json!([group(&["date", "pwd", "id"]), group(&["ls"])])
    );
}

#[test]
fn a_true_conflict_changes_nothing_and_shows_both_sides() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.ok(&["edit", "reminder", "--timeout", "11"]);
    sandbox.ok(&["edit", "reminder", "--timeout", "22"]);
    let before = sandbox.snapshot();
    sandbox.refused(&["revert", "2"]).says("\"timeout\":11").says("\"timeout\":22");
    sandbox.refused(&["revert", "1"]).says("has changed since");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn reverting_a_hand_edit_keeps_the_other_settings_that_it_changed() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    sandbox.write(PROJECT, r#"{"model": "opus", "disableAllHooks": true}"#);
    sandbox.ok(&["revert", "2"]).says("also changed `model`");
    assert_eq!(sandbox.read_json(PROJECT), json!({"model": "opus", "hooks": {"Stop": [group(&["date"])]}}));
}

#[test]
fn so_does_reverting_one_that_broke_the_file() {
    for broken in ["{\"model\": \"opus\",\n // off\n", "{\"model\": \"opus\", \"permissions\": 5,\n"] {
        let sandbox = Sandbox::new();
        add(&sandbox, "date");
        sandbox.write(PROJECT, sandbox.read(PROJECT).replacen('{', broken, 1));
        sandbox.ok(&["diff"]).says("file broken");
        sandbox.ok(&["revert", "2"]);
        assert_eq!(
            sandbox.read_json(PROJECT),
            json!({"model": "opus", "hooks": {"Stop": [group(&["date"])]}})
        );
    }
}

#[test]
fn a_wiped_deleted_or_cut_off_file_comes_back_byte_for_byte() {
    let sandbox = project_with("{\n\t\"model\": \"opus\"\n}");
    add(&sandbox, "date");
    let good = sandbox.snapshot();
    let cut_off = sandbox.read(PROJECT)[..60].to_owned();
    let installers = json!({"hooks": {"SessionEnd": [group(&["pwd"])]}}).to_string();
    for text in [None, Some(""), Some("{}"), Some(&cut_off), Some(&installers)] {
        match text {
            Some(text) => drop(sandbox.write(PROJECT, text)),
            None => fs::remove_file(sandbox.path(PROJECT)).unwrap(),
        }
        sandbox.ok(&["revert", &newest(&sandbox)]);
        good.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn script_edits_modes_and_deletions_are_reverted_one_by_one() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    let (installed, text) = (sandbox.snapshot(), sandbox.read(SCRIPT));
    sandbox.write(SCRIPT, text.replacen('\n', "\n# first\n", 1));
    let first = newest(&sandbox);
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# last\n");
    sandbox.chmod(SCRIPT, 0o644);
    let last = newest(&sandbox);
    sandbox.ok(&["revert", &first]);
    assert_eq!(sandbox.read(SCRIPT), text + "# last\n");
    sandbox.ok(&["revert", &last]);
    installed.assert_same(&sandbox.snapshot());
    fs::remove_file(sandbox.path(SCRIPT)).unwrap();
    sandbox.ok(&["revert", &newest(&sandbox)]);
    installed.assert_same(&sandbox.snapshot());
}

#[test]
fn a_script_that_was_edited_or_is_used_since_stays() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.ok(&["add", "SessionStart", "reminder"]);
    sandbox.ok(&["revert", "1"]).says("reminder.sh stays");
    assert!(sandbox.exists(SCRIPT));

    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# mine\n");
    sandbox.ok(&["revert", "1"]).says("edited since");
    assert_contains(&sandbox.read(SCRIPT), "# mine");
}

#[test]
fn a_disable_is_reverted_after_other_hooks_were_switched() {
    let sandbox = project_with(json!({"hooks": {"Stop": [group(&["date", "pwd"])]}}).to_string());
    for args in [["disable", "date"], ["disable", "pwd"], ["enable", "date"], ["revert", "2"]] {
        sandbox.ok(&args);
    }
    assert_eq!(commands(&sandbox, PROJECT).len(), 2);
    assert!(!sandbox.exists(SIDECAR));
}

#[test]
fn a_disable_whose_hook_was_edited_or_removed_since_is_a_conflict() {
    for later in [&["edit", "date", "--timeout", "9"][..], &["remove", "date"]] {
        let sandbox = project_with(json!({"hooks": {"Stop": [group(&["date"])]}}).to_string());
        sandbox.ok(&["disable", "date"]);
        sandbox.ok(later);
        sandbox.refused(&["revert", "1"]).says("has changed since");
        assert_eq!(commands(&sandbox, PROJECT), [""; 0]);
    }
}

#[test]
fn a_redone_local_script_is_kept_out_of_git_again() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[REMINDER, &["--scope", "local"]].concat());
    sandbox.ok(&["revert"]);
    sandbox.ok(&["add", "Stop", "--command", "date", "--scope", "local"]);
    sandbox.ok(&["revert", "2"]).says("reminder.sh");
    assert_eq!(sandbox.git(&["status", "--porcelain", "-uall"]), "");
}

#[test]
fn a_deleted_file_is_not_made_again_just_to_be_empty() {
    let sandbox = project_with("{}");
    add(&sandbox, "date");
    fs::remove_file(sandbox.path(PROJECT)).unwrap();
    sandbox.ok(&["revert", "1"]).says("already undone");
    assert!(!sandbox.exists(PROJECT));
}

#[test]
fn a_change_to_a_project_that_is_gone_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("../other/.claude/settings.json", "{}");
    sandbox.run_in("../other", &["add", "Stop", "--command", "pwd"]).exits(0);
    fs::remove_dir_all(sandbox.path("../other")).unwrap();
    sandbox.refused(&["revert", "1"]).says("no longer there");
}

#[test]
fn a_hook_comes_back_with_the_script_or_helper_that_a_later_change_deleted() {
    let sharing_a_script: [&[&str]; 2] = [&["UserPromptSubmit", "reminder"], &["SessionStart", "reminder"]];
    let sharing_a_helper: [&[&str]; 2] = [&["PreToolUse", "guard-git"], &["PreToolUse", "guard-bash"]];
    for hooks in [sharing_a_script, sharing_a_helper] {
        let sandbox = Sandbox::new();
        sandbox.ok(&[&["add"], hooks[0]].concat());
        let with_the_first = sandbox.snapshot();
        sandbox.ok(&[&["add"], hooks[1]].concat());
        hooks.iter().for_each(|hook| drop(sandbox.ok(&["remove", &hook.join(":")])));
        sandbox.ok(&["revert", "3"]);
        with_the_first.assert_same(&sandbox.snapshot());
    }
}
