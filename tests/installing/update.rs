//! `update`.

use crate::{common::*, support::*};

const TEMPLATE: &str = "~/.claude/hook-templates/say.sh";
const SCRIPT: &str = "tooling/claude-hooks/say.sh";

/// A project whose script is one version behind its template.
fn behind() -> Sandbox {
    let sandbox = Sandbox::new();
    write_template(&sandbox, TEMPLATE, "one");
    ok(&sandbox, "add say");
    write_template(&sandbox, TEMPLATE, "two");
    sandbox
}

#[test]
fn it_refreshes_an_unedited_script_once_and_can_be_reverted() {
    let sandbox = behind();
    let before = sandbox.snapshot();
    ok(&sandbox, "add say").says("hookman update");
    ok(&sandbox, "update --dry-run").says("+echo two");
    before.assert_same(&sandbox.snapshot());
    ok(&sandbox, "update").says("+echo two").says("Updated say.sh");
    assert_eq!(context_in(&sandbox, ".", &[]), "two");
    ok(&sandbox, "update").says("up to date");
    ok(&sandbox, "revert");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn it_shows_the_difference_of_an_edited_script_and_leaves_it() {
    let sandbox = behind();
    append(&sandbox, SCRIPT, "echo mine\n");
    let before = sandbox.snapshot();
    ok(&sandbox, "update").says("-echo mine").says("+echo two").says("--force");
    assert_contains(sandbox.json(&["update"])["edited"][0]["diff"].as_str().unwrap(), "-echo mine");
    before.assert_same(&sandbox.snapshot());
    ok(&sandbox, "update --force");
    assert_lacks(&sandbox.read(SCRIPT), "mine");
}

#[test]
fn line_ends_are_no_edit_and_a_disabled_hook_counts() {
    let sandbox = behind();
    sandbox.write(SCRIPT, sandbox.read(SCRIPT).replace('\n', "\r\n"));
    ok(&sandbox, "disable say");
    ok(&sandbox, "update").says("Updated");
    assert!(sandbox.read(SCRIPT).ends_with("\necho two\n"));
}

#[test]
fn a_name_or_a_scope_narrows_it() {
    let sandbox = behind();
    ok(&sandbox, "add reminder");
    ok(&sandbox, "update reminder").says("Nothing changed");
    ok(&sandbox, "update -g").says("Nothing changed");
    refused(&sandbox, "update sya").says("did you mean `say`?");
    ok(&sandbox, "update user:say").says("Updated");
}

#[test]
fn it_brings_a_helper_that_is_new_or_has_changed() {
    let sandbox = behind();
    sandbox.write(TEMPLATE, "#!/bin/sh\n# events: SessionStart\n# needs: lib.sh\n. \"${0%/*}/lib.sh\"\n");
    sandbox.write("~/.claude/hook-templates/lib.py", "# Another helper of that name\n");
    for word in ["three", "four"] {
        sandbox.write("~/.claude/hook-templates/lib.sh", format!("# Helper\necho {word}\n"));
        ok(&sandbox, "update say");
        assert_eq!(context_in(&sandbox, ".", &[]), word);
    }
}

#[test]
fn a_script_stays_if_its_template_is_missing_or_another_projects() {
    let sandbox = behind();
    std::fs::remove_file(sandbox.path(TEMPLATE)).unwrap();
    write_template(&sandbox, ".claude/hook-templates/wide.sh", "one");
    ok(&sandbox, "add wide -g");
    write_template(&sandbox, ".claude/hook-templates/wide.sh", "two");
    ok(&sandbox, "update").says("not on this machine").says("all your projects").says("Nothing changed");
}
