//! `diff`: a summary in words, then the patch.

use serde_json::json;

use crate::common::*;
use crate::support::{Outcome, PROJECT, Sandbox, assert_contains};

#[test]
fn the_summary_comes_first_and_the_patch_has_scripts_and_modes() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    let output = sandbox.ok(&["diff"]).stdout;
    let (summary, patch) = output.split_once("\n\n").unwrap();
    assert_contains(summary, "hook added: reminder on UserPromptSubmit");
    assert_contains(summary, "script added: reminder.sh");
    assert_contains(patch, "+++ b/.claude/settings.json");
    assert_contains(patch, "new file mode 1007");
    assert_contains(patch, "+#!/bin/sh");
}

#[test]
fn a_bare_diff_shows_a_hand_edit_and_a_number_an_older_change() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["add", "PreToolUse", "--command", "date", "--matcher", "Bash"]);
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace("Bash", "Edit"));
    sandbox.ok(&["diff"]).says(r#"matcher changed: date on PreToolUse, from "Bash" to "Edit""#);
    assert_eq!(sandbox.json(&["diff", "1"])["summary"], json!(["hook added: date on PreToolUse"]));
}

#[test]
fn against_git_it_shows_what_a_pull_brought() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.commit_all("first");
    sandbox.ok(&["diff", "--git"]).says("the same as in git's HEAD");
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# theirs\n");
    sandbox.chmod(SCRIPT, 0o644);
    sandbox.write_script("bin/new.sh", "# new one");
    edit_by_hand(&sandbox, PROJECT, |settings| settings["hooks"]["Stop"] = json!([group(&["./bin/new.sh"])]));
    sandbox.write("README", "no hook runs this");
    sandbox.commit_all("second");
    let outcome =
        sandbox.ok(&["diff", "--git", "HEAD~1"]).says("hook added: new on Stop").never_says("README");
    outcome.says("script edited: reminder.sh").says("+# theirs").says("new mode 100644").says("+# new one");
    sandbox.refused(&["diff", "--git", "nowhere"]).says("git knows no commit `nowhere`");
}

#[test]
fn with_no_history_it_compares_with_head() {
    let sandbox = project_with(json!({"hooks": {"Stop": [group(&["date"])]}}).to_string());
    sandbox.commit_all("first");
    sandbox.write(PROJECT, "{}");
    sandbox.ok(&["diff"]).says("since git's HEAD").says("hook removed: date on Stop");
}

#[test]
fn a_long_line_is_cut_to_the_change_and_escape_codes_are_spelled_out() {
    let sandbox = project_with(json!({"a": "x".repeat(5000)}).to_string());
    assert!(sandbox.ok(REMINDER).stdout.len() < 2000);
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# \x1b[2J\n");
    sandbox.ok(&["diff"]).says("\\u{1b}[2J").never_says("\x1b");
}

#[test]
fn changes_to_a_disabled_hook_are_put_in_words_too() {
    let sandbox = Sandbox::new();
    ["date", "pwd"].iter().for_each(|command| add(&sandbox, command));
    let steps: [(&[&str], &str); 4] = [
        (&["disable", "date"], "hook disabled: date on Stop"),
        (&["edit", "date", "--async"], "disabled hook changed: date on Stop"),
        (&["edit", "date", "--description", "Time"], "description changed"),
        (&["remove", "date"], "disabled hook removed: date on Stop"),
    ];
    for (args, words) in steps {
        sandbox.ok(args);
        assert_eq!(sandbox.json(&["diff"])["summary"][0], words);
    }
}

#[test]
fn against_git_more_scripts_start_no_more_processes() {
    let starts = |scripts: usize| {
        let sandbox = Sandbox::new();
        let names: Vec<String> = (0..scripts).map(|index| format!("./bin/{index}.sh")).collect();
        let commands: Vec<&str> = names.iter().map(String::as_str).collect();
        sandbox.write_json(PROJECT, &json!({"hooks": {"Stop": [group(&commands)]}}));
        names.iter().for_each(|name| drop(sandbox.write_script(name, &format!("# old {name}"))));
        sandbox.commit_all("first");
        names.iter().for_each(|name| drop(sandbox.write_script(name, "# new")));
        let trace = sandbox.path("../git-trace");
        let outcome = Outcome::of(sandbox.hookman(&["diff", "--git"]).env("GIT_TRACE", &trace)).exits(0);
        names.iter().for_each(|name| assert_contains(&outcome.stdout, &format!("-# old {name}\n")));
        sandbox.read("../git-trace").matches("built-in: git").count()
    };
    assert_eq!(starts(12), starts(1));
}

#[test]
fn against_git_crlf_counts_in_a_script_and_not_in_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    sandbox.commit_all("first");
    for file in [PROJECT, SCRIPT] {
        sandbox.write(file, sandbox.read(file).replace('\n', "\r\n"));
    }
    assert_eq!(sandbox.json(&["diff", "--git"])["files"], json!([sandbox.path(SCRIPT)]));
}
