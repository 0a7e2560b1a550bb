//! Where `add` puts the wiring and the script.

use serde_json::json;

use crate::{common::*, support::*};

const EVENT: &str = "UserPromptSubmit";

#[test]
fn each_scope_installs_runs_and_reverts() {
    for (scope, script) in [
        ("project", REMINDER),
        ("local", ".claude/hooks.local/reminder.sh"),
        ("user", "~/.claude/hooks/reminder.sh"),
    ] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        ok(&sandbox, &format!("add {EVENT} reminder --scope {scope}"));
        let expected = match scope {
            "project" => format!("\"$CLAUDE_PROJECT_DIR\"/{REMINDER}"),
            "local" => format!("'{}'", sandbox.path(script).display()),
            _ => "\"$HOME\"/.claude/hooks/reminder.sh".into(),
        };
        assert_eq!(commands(&sandbox, settings_file(scope), EVENT), [expected]);
        assert_eq!(sandbox.mode(script) & 0o100, 0o100);
        assert_eq!(context_in(&sandbox, ".", &[]), DEFAULT_TEXT);
        ok(&sandbox, "revert");
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn the_user_scope_follows_claude_config_dir() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("CLAUDE_CONFIG_DIR", sandbox.path("../my config"));
    ok(&sandbox, "add reminder -g");
    assert_eq!(
        commands(&sandbox, "../my config/settings.json", EVENT),
        ["\"$CLAUDE_CONFIG_DIR\"/hooks/reminder.sh"]
    );
    assert!(!sandbox.exists("~/.claude"));
    assert_eq!(context_in(&sandbox, ".", &[]), DEFAULT_TEXT);
}

#[test]
fn a_subfolder_adds_to_the_project_unless_told_here() {
    let sandbox = Sandbox::new();
    sandbox.write("src/deep/file", "");
    sandbox.run_in("src/deep", &words("add reminder")).exits(0).says("--here");
    assert!(sandbox.exists(PROJECT) && sandbox.exists(REMINDER));
    sandbox.run_in("src", &words("add reminder --here")).exits(0);
    assert!(sandbox.exists("src/.claude/settings.json") && sandbox.exists(&format!("src/{REMINDER}")));
}

#[test]
fn a_worktree_has_its_own_project_file_and_shares_the_local_one() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("start");
    sandbox.git(&words("worktree add --quiet ../linked"));
    sandbox.run_in("../linked", &words("add reminder --scope local")).exits(0);
    assert!(sandbox.exists(LOCAL) && !sandbox.exists("../linked/.claude"));
    assert_eq!(sandbox.git(&words("status --porcelain")), "");
    assert_eq!(context_in(&sandbox, "../linked", &[]), DEFAULT_TEXT);
    sandbox.run_in("../linked", &words("add guard-git")).exits(0).never_says("different repositories");
    assert!(sandbox.exists("../linked/.claude/settings.json") && !sandbox.exists(PROJECT));
}

#[test]
fn local_files_stay_out_of_git_and_the_exclude_file_keeps_its_lines() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/info/exclude", "*.log");
    ok(&sandbox, "add reminder --scope local --description mine").never_says("git add");
    ok(&sandbox, "add guard-git --scope local --dir scripts");
    ok(&sandbox, "new Stop gate --scope local");
    assert_eq!(sandbox.git(&words("status --porcelain")), "");
    let exclude = sandbox.read(".git/info/exclude");
    assert!(exclude.starts_with("*.log\n"));
    assert_eq!(exclude.matches("settings.local.json").count(), 1);
}

#[test]
fn dir_wins_over_scripts_dir_which_wins_over_the_default() {
    let sandbox = Sandbox::new();
    sandbox.write_json(".claude/hookman.json", &json!({"version": 1, "scripts_dir": ".claude/hooks"}));
    sandbox.ok(&["add", "reminder", "--dir", "it's $here"]);
    ok(&sandbox, "add guard-git");
    assert!(sandbox.exists("it's $here/reminder.sh") && sandbox.exists(".claude/hooks/guard-git.sh"));
    assert!(!sandbox.exists("tooling"));
    assert_eq!(context_in(&sandbox, ".", &[]), DEFAULT_TEXT);
    refused(&sandbox, "add notify --dir ../elsewhere").says("outside the project");
}

#[test]
fn scripts_keep_lf_in_a_clone_that_converts_line_ends() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add guard-bash");
    ok(&sandbox, "new Stop gate --lang python");
    sandbox.commit_all("hooks");
    sandbox.git(&words("clone --quiet -c core.autocrlf=true . ../clone"));
    assert_contains(&sandbox.read("../clone/.claude/settings.json"), "\r\n");
    for script in ["guard-bash.sh", "hook-lib.sh", "gate.py"] {
        assert_lacks(&sandbox.read(&format!("../clone/tooling/claude-hooks/{script}")), "\r");
    }
}

#[test]
fn an_existing_line_end_rule_is_enough() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitattributes", "* text=auto eol=lf\n");
    ok(&sandbox, "add reminder");
    assert!(!sandbox.exists("tooling/claude-hooks/.gitattributes"));
}

#[test]
fn the_home_folder_is_no_project_but_any_other_folder_is() {
    let sandbox = Sandbox::new();
    sandbox.run_in("~/", &words("add reminder")).exits(2).says("-g");
    sandbox.run_in("../tmp", &words("add reminder")).exits(0).never_says("git add");
    assert!(sandbox.exists("../tmp/.claude/settings.json"));
    refused(&sandbox, "add reminder --scope managed").says("user, project or local");
}

#[test]
fn wiring_linked_into_dotfiles_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.git(&words("init --quiet ../home/dotfiles"));
    sandbox.link(USER, sandbox.write("~/dotfiles/settings.json", "{}\n"));
    ok(&sandbox, "add reminder -g").says("warning:").says("different repositories").says("~/dotfiles");
    assert!(sandbox.path(USER).is_symlink());
    ok(&sandbox, "add guard-git -g --dir ../home/dotfiles/hooks").never_says("warning:");
    assert_eq!(sandbox.json(&words("add notify -g"))["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_file_that_the_client_ignores_is_not_edited() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, "{\n  \"model\": \"opus\",\n}\n");
    refused(&sandbox, "add reminder --force").says("trailing comma").says("line 2");
}
