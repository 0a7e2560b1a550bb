//! `check FILE…`, allowed rules, and the forms of the report.

use serde_json::json;

use crate::{
    project::*,
    support::{PROJECT, Sandbox, USER, command_handler, wiring},
};

#[test]
fn a_finding_shows_its_rule_place_effect_and_fix() {
    let sandbox = text(format!("{:#}", guard(json!({}))).replace(".sh\"", ".sh\",")).create();
    let outcome =
        sandbox.run(&["check"]).exits(1).says("error[invalid-json]").says(".claude/settings.json:9:");
    let outcome = outcome.says("^").says("Claude Code ignores this whole file, so your guard is off");
    outcome.says("help: delete the comma").says("`hookman check --fix` repairs 1 of them");
}

#[test]
fn check_runs_no_hook_and_writes_nothing() {
    let sandbox = hook("Stop", "touch ~/ran").create();
    let before = sandbox.snapshot();
    sandbox.ok(&["check"]);
    sandbox.ok(&["check", "--fix"]).says("nothing to repair");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn only_the_named_files_are_checked_and_each_once() {
    let sandbox = text("{,}").file("a.json", on("Stopp", None)).file("b.json", on("Stop", None)).create();
    sandbox.ok(&["check", "b.json"]);
    let found = items(&sandbox.json(&["check", "a.json", "b.json", "./a.json"])["findings"]);
    assert_eq!(column(&found, "rule"), ["unknown-event"]);
}

#[test]
fn a_plugin_is_checked_without_a_project() {
    let sandbox = Sandbox::new();
    let command = "\"${CLAUDE_PLUGIN_ROOT}\"/run.sh";
    sandbox.write_json("../plugin/hooks/hooks.json", &wiring("Stop", None, command_handler(command)));
    let check = |more: &[&str]| sandbox.run_in("../plugin", &[&["check", "hooks/hooks.json"], more].concat());
    check(&[]).exits(1).says("script-missing").never_says("plugin-placeholder");
    sandbox.write("../plugin/run.sh", "#!/bin/sh\n");
    check(&["--fix"]).exits(0);
    assert_eq!(sandbox.mode("../plugin/run.sh") & 0o100, 0o100);
}

#[test]
fn a_plugin_may_run_a_script_of_the_project_that_uses_it() {
    let sandbox = Sandbox::new();
    sandbox.write_json("plugin/hooks/hooks.json", &on("Stop", None));
    sandbox.ok(&["check", "--strict", "plugin/hooks/hooks.json"]);
}

#[test]
fn a_named_file_is_judged_in_its_own_project() {
    let sandbox = hook("Stop", "true").file("../other/.claude/settings.json", on("Stop", None)).create();
    sandbox.run(&["check", "../other/.claude/settings.json"]).exits(1).says("script-missing");
    sandbox.write_json(".claude/hooks.json", &on("Stop", None));
    sandbox.run(&["check", ".claude/hooks.json"]).exits(1).says("unread-file");
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let sandbox = text("{}").file("SKILL.md", "---\n---\n").create();
    sandbox.refused(&["check", "gone.json"]).says("gone.json");
    sandbox.refused(&["check", ".claude"]).says("is a folder");
    sandbox.refused(&["check", "SKILL.md"]).says("not a settings file");
}

#[test]
fn a_rule_can_be_allowed_by_flag_or_in_hookman_json() {
    let sandbox = project(guard(json!({"timeout": 5000, "enabled": false}))).create();
    sandbox.run(&["check", "--strict", "--allow", "ignored-switch"]).exits(1).never_says("ignored-switch");
    sandbox.ok(&["check", "--strict", "--allow", "ignored-switch,timeout-in-milliseconds"]);
    sandbox.refused(&["check", "--allow", "ignored-swich"]).says("did you mean `ignored-switch`");
    let allow = json!({"version": 1, "allow": ["ignored-switch", "timeout-in-milliseconds"]});
    sandbox.write_json(".claude/hookman.json", &allow);
    sandbox.ok(&["check", "--strict"]);
    sandbox.ok(&["check", "--strict", PROJECT]);
    sandbox.write_json(".claude/hookman.json", &json!({"version": 1, "allow": ["ignored-swich"]}));
    sandbox.ok(&["check"]).says("there is no rule `ignored-swich`");
}

#[test]
fn a_scope_narrows_the_check() {
    let sandbox = text("{}").file(USER, "{,}").create();
    sandbox.ok(&["check", "--scope", "project"]);
    sandbox.run(&["check", "-g"]).exits(1);
}

#[test]
fn annotations_are_one_escaped_line_each() {
    let sandbox = text("{}").file("sub/a,b.json", json!({"hooks": {"100%\n::error::x": [{}]}})).create();
    let outcome = sandbox.run_in("sub", &["check", "--format", "github", "a,b.json"]);
    assert_eq!(outcome.stdout.lines().count(), 1, "{outcome}");
    outcome.says("::warning file=sub/a%2Cb.json,line=1,title=unknown-event::").says("100%25%0A");
    sandbox.write(PROJECT, "{\n\"model\": 5}");
    sandbox.run(&["check", "--format", "github"]).exits(1).says("::error file=.claude/settings.json,line=2,");
}

#[test]
fn a_finding_shows_no_secret() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let sandbox = project(guard_command(&format!("TOKEN={token} {RUN}"))).create();
    for form in [&["check"][..], &["check", "--json"], &["check", "--format", "github"]] {
        sandbox.ok(form).says("shared-secret").never_says(&token);
    }
}

#[test]
fn the_pre_commit_hooks_run_commands_that_exist() {
    let entries: Vec<&str> = include_str!("../../.pre-commit-hooks.yaml")
        .lines()
        .filter_map(|line| line.trim().strip_prefix("entry: hookman "))
        .collect();
    assert_eq!(entries.len(), 2);
    for entry in entries {
        let args: Vec<&str> = entry.split(' ').chain([PROJECT]).collect();
        hook("Stop", "true").create().ok(&args);
        text("{\"model\": 5}").create().run(&args).exits(1);
    }
}
