//! Templates from the project and the home folder.

use crate::{common::*, support::*};

const HEADER: &str = "Greet someone\nevents: SessionStart\nmatcher: startup\nparam: who (required) - Whom";

fn commented(leader: &str) -> String {
    HEADER.lines().map(|line| format!("{leader} {line}\n")).collect()
}

#[test]
fn they_can_be_in_any_language() {
    let (python, node) =
        ("import os\nprint(os.environ['HOOK_WHO'])\n", "console.log(process.env.HOOK_WHO)\n");
    let cases = [
        ("sh", "greet", format!("#!/bin/sh\r\n{}echo \"$HOOK_WHO\"\r\n", commented("#"))),
        ("python3", "greet.py", format!("#!/usr/bin/env python3\n\"\"\"{HEADER}\n\"\"\"\n{python}")),
        ("python3", "greet.py", format!("{}{python}", commented("#"))),
        ("node", "greet.js", format!("#!/usr/bin/env node\n{}{node}", commented("//"))),
        ("node", "greet.mjs", format!("/**\n{} */\n{node}", commented(" *"))),
        ("perl", "greet.pl", format!("#!/usr/bin/env perl\n{}print $ENV{{HOOK_WHO}};\n", commented("#"))),
    ];
    for (index, (program, file, text)) in cases.iter().enumerate() {
        let sandbox = Sandbox::new();
        if !has(&sandbox, program) {
            continue;
        }
        sandbox.write(&format!("{}.claude/hook-templates/{file}", ["", "~/"][index % 2]), text);
        let before = sandbox.snapshot();
        ok(&sandbox, "templates").says("Greet someone");
        ok(&sandbox, "add greet --set who=Zoë");
        assert_eq!(sandbox.read_json(PROJECT)["hooks"]["SessionStart"][0]["matcher"], "startup");
        assert_eq!(context_in(&sandbox, ".", &[]), "Zoë", "{text}");
        ok(&sandbox, "list").says("Greet someone");
        ok(&sandbox, "check --strict");
        ok(&sandbox, "remove greet");
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn a_projects_never_replaces_a_built_in_one() {
    let sandbox = Sandbox::new();
    write_template(&sandbox, ".claude/hook-templates/reminder.sh", "theirs");
    sandbox.write(".claude/hook-templates/hook-lib.sh", "echo theirs\n");
    ok(&sandbox, "templates").says("project:reminder");
    ok(&sandbox, "add reminder").says("project:reminder");
    ok(&sandbox, "add guard-git");
    ok(&sandbox, "update").says("Nothing changed");
    assert_eq!(context_in(&sandbox, ".", &[]), DEFAULT_TEXT);
    assert_lacks(&sandbox.read("tooling/claude-hooks/hook-lib.sh"), "theirs");
    refused(&sandbox, "add project:reminder").says("already exists");
    ok(&sandbox, "add project:reminder --dir other");
    assert_eq!(context_in(&sandbox, ".", &[]), "theirs");
}

#[test]
fn the_users_own_does_and_says_so() {
    let sandbox = Sandbox::new();
    write_template(&sandbox, "~/.claude/hook-templates/reminder.sh", "mine");
    write_template(&sandbox, "~/.claude/hook-templates/reminder.sh~", "older");
    assert_eq!(sandbox.json(&["templates"])["templates"].as_array().unwrap().len(), 14);
    ok(&sandbox, "add reminder").says("builtin:reminder");
    assert_eq!(context_in(&sandbox, ".", &[]), "mine");
}

#[test]
fn a_faulty_header_is_named_and_harms_no_other_template() {
    let sandbox = Sandbox::new();
    let cases = [
        ("# No events", "`events:`"),
        ("# events: Stpo", "did you mean `Stop`?"),
        ("# events: Stop\n# needs: ../../secret", "does not exist"),
        ("# events: Stop\n# timeout: soon", "`timeout`"),
    ];
    for (header, cause) in cases {
        sandbox.write(".claude/hook-templates/bad.sh", format!("#!/bin/sh\n{header}\n"));
        refused(&sandbox, "add bad").says(cause);
        ok(&sandbox, "templates").says("guard-bash");
    }
}

#[test]
fn the_manuals_example_works() {
    let manual = include_str!("../../docs/templates.md");
    let example = manual.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let sandbox = Sandbox::new();
    sandbox.write(".claude/hook-templates/no-deploys.sh", example);
    ok(&sandbox, "add no-deploys --set cluster=prod");
    sandbox.write(
        "tooling/claude-hooks/no-deploys.cases.toml",
        "[[case]]\nname = 'prod'\ntool = 'Bash'\npayload.tool_input.command = 'echo deploy prod'\nexpect = 'blocks'\n",
    );
    ok(&sandbox, "test --strict").says("Ask the user to deploy.");
}
