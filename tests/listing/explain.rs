//! What `explain` says, and what it asks for.

use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::{PROJECT, Sandbox, USER, assert_contains, command_handler, wiring};

#[track_caller]
fn assert_answer(hook: &Value, fires: bool, why: &str) {
    assert_eq!(hook["fires"], fires, "{hook:#}");
    assert_contains(hook["reason"].as_str().unwrap(), why);
}

#[test]
fn matchers() {
    let sandbox = Sandbox::new();
    for (matcher, tool, fires, why) in [
        ("", "Bash", true, "it has no matcher"),
        ("*", "Bash", true, "matches everything"),
        ("Edit|Write", "Write", true, "the matcher names Write"),
        ("Edit", "NotebookEdit", false, "a list of exact names, without NotebookEdit"),
        ("Task", "Agent", true, "`Task`, which stands for Agent"),
        ("Edit$", "NotebookEdit", true, "the regex `Edit$` matches NotebookEdit"),
        ("^(?!Bash)", "Bash", false, "does not match Bash"),
        ("(?i)bash", "Bash", false, "not a valid regex"),
        ("bash.*", "Bash", false, "matches no tool"),
        ("bash.*", "mcp__shell__bash", true, "matches mcp__shell__bash"),
    ] {
        sandbox.write_json(PROJECT, &guards([group(matcher, "hook")]));
        assert_answer(named(&sandbox.json(&["explain", "PreToolUse", "--tool", tool]), "hook"), fires, why);
    }
}

#[test]
fn if_rules() {
    let sandbox = Sandbox::new();
    for (rule, tool, input, fires, why) in [
        ("Bash(git *)", "Bash", json!({"command": "make && git push"}), true, "`Bash(git *)` fits"),
        ("Bash(git *)", "Bash", json!({"command": "gitk"}), false, "does not fit this command"),
        ("Bash(git *)", "Bash", json!({"command": "$CMD push"}), true, "cannot tell"),
        ("Bash(git *)", "Bash", json!({}), false, "which --input does not give"),
        ("git *", "Bash", json!({"command": "git push"}), false, "not a rule"),
        ("Edit(*.ts)", "Write", json!({"file_path": "a.ts"}), false, "is for Edit only"),
        ("Edit(src/**)", "Edit", json!({"file_path": "lib/src/a.ts"}), false, "does not fit this file_path"),
        ("Edit(*src*.ts)", "Edit", json!({"file_path": "src/deep/a.ts"}), true, "fits"),
        ("Edit([!b].ts)", "Edit", json!({"file_path": "a.ts"}), false, "does not fit"),
    ] {
        let handler = json!({"type": "command", "command": "hook", "if": rule});
        sandbox.write_json(PROJECT, &wiring("PreToolUse", None, handler));
        let report = sandbox.json(&["explain", "PreToolUse", "--tool", tool, "--input", &input.to_string()]);
        assert_answer(named(&report, "hook"), fires, why);
    }
}

#[test]
fn copies_are_dropped_only_after_matching() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &guards([group("Bash|Edit", "twin")]));
    sandbox.write_json(PROJECT, &guards([group("Bash", "twin")]));
    let first = |tool| hooks(&sandbox.json(&["explain", "PreToolUse", "--tool", tool]))[0].clone();
    assert_answer(&first("Bash"), false, "an identical copy at .claude/settings.json:7");
    assert_answer(&first("Edit"), true, "names Edit");
}

#[test]
fn a_skills_hook_waits_for_its_skill_even_as_a_copy() {
    let sandbox = Sandbox::new();
    let second = "        - {type: command, command: twin}\n---\nBody";
    sandbox.write(".claude/skills/deploy/SKILL.md", front_matter("twin").replace("---\nBody", second));
    let report = sandbox.json(&["explain", "Stop"]);
    assert_eq!(hooks(&report).len(), 2);
    hooks(&report).iter().for_each(|hook| assert_answer(hook, false, "only after /deploy"));
}

#[test]
fn only_the_events_own_hooks_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("unrelated"));
    let groups = [group("resume", "on-resume"), group("startup", "on-start")];
    sandbox.write_json(PROJECT, &json!({"hooks": {"SessionStart": groups}}));
    let outcome = sandbox.ok(&["explain", "session-start", "--value", "resume"]);
    outcome.says("SessionStart resume: 1 of 2 hooks fires").never_says("unrelated");
    sandbox.ok(&["explain", "Stop", "--scope", "local"]).says("No hook is wired to Stop in the local scope.");
}

#[test]
fn an_event_without_a_subject_ignores_matchers_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &wiring("Stop", Some("Bash"), command_handler("hook")));
    sandbox
        .ok(&["explain", "Stop", "--tool", "Edit"])
        .says("Stop ignores matchers")
        .says("--tool plays no part");
}

#[test]
fn what_is_missing_is_asked_for_by_name() {
    let sandbox = Sandbox::new();
    sandbox.refused(&["explain", "PreToolUse"]).says("needs --tool");
    sandbox.refused(&["explain", "SessionStart"]).says("needs --value").says("`source`").says("`resume`");
    sandbox.refused(&["explain", "PreToolUs"]).says("PreToolUse");
    for input in ["git push", "[]"] {
        sandbox.refused(&["explain", "PreToolUse", "--tool", "Bash", "--input", input]).says("--input");
    }
    let error = sandbox.refused(&["explain", "PreToolUse", "--json"]).json();
    assert_contains(error["error"]["message"].as_str().unwrap(), "--tool");
}

#[test]
fn a_value_that_the_client_never_sends_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["explain", "PreToolUse", "--tool", "bash"]).says("did you mean `Bash`?");
    sandbox.ok(&["explain", "PreCompact", "--value", "sometimes"]).says("`manual` or `auto`");
    sandbox.ok(&["explain", "PreToolUse", "--tool", "mcp__db__query"]).never_says("never sends");
    sandbox.ok(&["explain", "SubagentStart", "--value", "plan"]).never_says("never sends");
}

#[test]
fn an_untrusted_folder_is_noted() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["explain", "Stop"]).says("does not trust this folder");
    trust_project(&sandbox);
    sandbox.ok(&["explain", "Stop"]).never_says("trust");
    assert_eq!(sandbox.json(&["explain", "Stop"])["trusted"], true);
}

#[test]
fn a_runaway_regex_is_cut_off_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &guards([group("^mcp__(a+)+$", "runaway"), group("mcp__.*", "plain")]));
    let report = sandbox.json(&["explain", "PreToolUse", "--tool", &format!("mcp__{}__x", "a".repeat(60))]);
    assert_answer(named(&report, "runaway"), false, "cut off");
    assert_answer(named(&report, "plain"), true, "matches");
}
