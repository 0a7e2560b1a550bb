//! The built-in templates, through hookman.

use serde_json::Value;

use crate::{common::*, support::*};

/// The `add` line of each.
fn additions(sandbox: &Sandbox) -> Vec<String> {
    let line = |template: &Value| {
        let parameters = template["parameters"].as_array().unwrap();
        let needs_command = parameters.iter().any(|parameter| parameter["required"] == true);
        format!(
            "add {}{}",
            template["name"].as_str().unwrap(),
            if needs_command { " --set command=false" } else { "" }
        )
    };
    sandbox.json(&["templates"])["templates"].as_array().unwrap().iter().map(line).collect()
}

fn install_all(sandbox: &Sandbox, scope: &str) -> Vec<String> {
    let lines = additions(sandbox);
    assert_eq!(lines.len(), 13);
    for line in &lines {
        ok(sandbox, &format!("{line} --scope {scope}")).never_says("warning");
    }
    lines
}

#[test]
fn together_they_pass_check_and_test_here_and_in_a_fresh_clone() {
    let sandbox = Sandbox::new();
    install_all(&sandbox, "project");
    ok(&sandbox, "check --strict");
    sandbox.commit_all("hooks");
    ok(&sandbox, "check --strict");
    let before = sandbox.snapshot();
    ok(&sandbox, "test --strict").never_says("skip");
    before.assert_same(&sandbox.snapshot());
    sandbox.git(&words("clone --quiet . ../clone"));
    sandbox.run_in("../clone", &words("check --strict")).exits(0);
    sandbox.run_in("../clone", &words("test --strict --trust")).exits(0);
    sandbox.run_in("../clone", &["update"]).exits(0).says("14 installed scripts are up to date");
}

#[test]
fn they_pass_in_the_personal_scopes_and_revert_to_nothing() {
    for scope in ["user", "local"] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        let lines = install_all(&sandbox, scope);
        ok(&sandbox, "check --strict");
        ok(&sandbox, "test --strict");
        lines.iter().for_each(|_| drop(ok(&sandbox, "revert")));
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn removing_them_leaves_nothing_behind() {
    for scope in ["project", "user", "local"] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        for line in install_all(&sandbox, scope) {
            ok(&sandbox, &format!("remove --all {}", words(&line)[1]));
        }
        // Claude Code may write the local file again, so it stays excluded.
        let mut left = before.differences(&sandbox.snapshot());
        left.retain(|name| scope != "local" || name != ".git/info/exclude");
        assert_eq!(left, [""; 0]);
    }
}

#[test]
fn guards_block_when_they_break() {
    let sandbox = Sandbox::new();
    for name in ["guard-bash", "guard-git", "protect-paths"] {
        sandbox.ok(&["add", name]);
    }
    assert!(handlers(&sandbox, PROJECT, "PreToolUse").iter().all(|handler| handler["onFailure"] == "block"));
}

#[test]
fn each_passes_on_every_event_that_it_claims_to_fit() {
    let sandbox = Sandbox::new();
    let templates = sandbox.json(&["templates"]);
    for (template, line) in templates["templates"].as_array().unwrap().iter().zip(additions(&sandbox)) {
        for event in template["fits"].as_array().unwrap() {
            ok(&sandbox, &line.replacen("add", &format!("add {}", event.as_str().unwrap()), 1));
        }
    }
    ok(&sandbox, "check --strict");
    ok(&sandbox, "test --strict");
}

#[test]
fn one_is_shown_with_its_matcher_parameters_and_script() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "templates check-on-edit")
        .says("Edit|Write")
        .says("--set command")
        .says("(required)")
        .says("#!/bin/sh");
    refused(&sandbox, "templates gaurd-git").says("did you mean `guard-git`?");
    refused(&sandbox, "add hook-lib").says("neither");
}
