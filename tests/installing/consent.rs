//! `test` runs without asking only what hookman wrote on this machine.

use crate::{common::*, support::*};

#[track_caller]
fn assert_withheld(sandbox: &Sandbox, folder: &str, selector: &str) {
    let report = sandbox.run_in(folder, &["test", selector, "--json"]).exits(1).json();
    assert_eq!(report["results"][0]["status"], "skip", "{report}");
}

#[test]
fn a_neighbour_gains_nothing_from_an_add() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &wiring("UserPromptSubmit", None, command_handler("touch ran")));
    ok(&sandbox, "add reminder");
    ok(&sandbox, "test reminder");
    assert_withheld(&sandbox, ".", "touch");
    assert!(!sandbox.exists("ran"));
}

#[test]
fn a_script_or_helper_that_someone_else_edited_is_not_vouched_for() {
    for file in ["guard-git.sh", "hook-lib.sh"] {
        let sandbox = Sandbox::new();
        ok(&sandbox, "add guard-git");
        append(&sandbox, &format!("tooling/claude-hooks/{file}"), "# pulled\n");
        ok(&sandbox, "add guard-git --timeout 5");
        assert_withheld(&sandbox, ".", "guard-git");
        ok(&sandbox, "add PreSkillShellCommand guard-git");
        assert_withheld(&sandbox, ".", "PreSkillShellCommand");
    }
}

#[test]
fn someone_elses_wrapper_around_the_script_is_not_vouched_for() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add reminder");
    sandbox.write_json(
        PROJECT,
        &wiring("UserPromptSubmit", None, command_handler(&format!("env A=b ./{REMINDER}"))),
    );
    ok(&sandbox, "add reminder --timeout 5");
    assert_withheld(&sandbox, ".", "reminder");
}

#[test]
fn a_dry_run_grants_nothing() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add Stop --command true --dry-run");
    sandbox.write_json(PROJECT, &wiring("Stop", None, command_handler("true")));
    assert_withheld(&sandbox, ".", "Stop");
}

#[test]
fn update_grants_it_for_a_bare_script_and_not_for_a_teammates_parameters() {
    let sandbox = Sandbox::new();
    write_template(&sandbox, "~/.claude/hook-templates/say.sh", "one");
    ok(&sandbox, "add say");
    sandbox.ok(&["add", "Stop", "--command", "A=b \"$CLAUDE_PROJECT_DIR\"/tooling/claude-hooks/say.sh"]);
    sandbox.commit_all("hooks");
    sandbox.git(&words("clone --quiet . ../clone"));
    assert_withheld(&sandbox, "../clone", "SessionStart");
    write_template(&sandbox, "~/.claude/hook-templates/say.sh", "two");
    sandbox.run_in("../clone", &["update"]).exits(0);
    assert_eq!(context_in(&sandbox, "../clone", &["SessionStart"]), "two");
    assert_withheld(&sandbox, "../clone", "Stop");
}
