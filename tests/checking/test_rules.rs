//! Each rule of `test`, on a hook that breaks it and on the nearest one that does not.

use hookman::smoke::rules::ALL;
use serde_json::{Value, json};

use crate::{consent::ENV_RULE, project::*, support::wiring};

/// A rule, a project in which it is the only kind of finding, and one that passes with none.
type Row = (&'static str, Project, Project);

fn specific(event: &str, field: &str, value: Value) -> String {
    echo(&json!({"hookSpecificOutput": {"hookEventName": event, field: value}}).to_string())
}

fn rows() -> Vec<Row> {
    let before = |action: &str| hook("PreToolUse", &on_danger(action));
    let timed =
        |timeout: f64, body| project(wiring("Stop", None, handler(json!({"timeout": timeout})))).body(body);
    let new_input = |input| hook("PreToolUse", &specific("PreToolUse", "updatedInput", input));
    let context = |length: usize| hook("SessionStart", &echo(&"x".repeat(length)));
    let case = |expect| {
        hook("Stop", "true")
            .file("hooks/hook.cases.toml", format!("[[case]]\nname = 'a'\nexpect = '{expect}'"))
    };
    let switched = |off: bool| project(json!({"disableAllHooks": off, "hooks": on("Stop", None)["hooks"]}));
    vec![
        ("never-fires", switched(true), switched(false)),
        ("cannot-start", hook("Stop", "no-such-program"), hook("Stop", "true")),
        ("hook-error", before("echo no >&2; exit 1"), before(&format!("{}; exit 1", echo(DENY)))),
        ("accidental-block", hook("PreToolUse", "if"), before("echo 'bad syntax' >&2; exit 2")),
        ("timed-out", timed(0.1, "sleep 60"), timed(60.0, "sleep 0.1")),
        ("invalid-output", before(&echo(&DENY.replace("deny", "Deny"))), before(&echo(DENY))),
        (
            "text-around-json",
            before(&format!("echo checking; {}", echo(DENY))),
            before(&format!("echo checking >&2; {}", echo(DENY))),
        ),
        (
            "ignored-output-field",
            hook("SessionStart", &echo(r#"{"additionalContext":"hi"}"#)),
            hook("SessionStart", &specific("SessionStart", "additionalContext", json!("hi"))),
        ),
        ("dropped-output", hook("PostToolUse", "echo hi"), hook("SessionStart", "echo hi")),
        (
            "ineffective-refusal",
            before(&echo(r#"{"continue":false}"#)),
            before(&echo(r#"{"decision":"block"}"#)),
        ),
        ("bad-replacement", new_input(json!({"timeout": 5})), new_input(json!({"command": "ls"}))),
        ("refuses-ordinary", hook("UserPromptSubmit", REFUSE), before(REFUSE)),
        (
            "stop-loop",
            hook("Stop", REFUSE),
            hook("Stop", &format!("grep -q 'active\":true' && exit 0; {REFUSE}")),
        ),
        ("long-output", context(10_001), context(10_000)),
        ("lingering-child", hook("Setup", "sleep 2 &"), hook("Setup", "sleep 2 >/dev/null 2>&1 &")),
        ("slow-hook", hook("PostToolUse", "sleep 0.6"), hook("Setup", "sleep 0.6")),
        ("case-failed", case("blocks"), case("allows")),
    ]
}

#[test]
fn each_rule_fires_and_stays_quiet() {
    assert_each(rows(), |(rule, broken, healthy)| {
        let [broken, healthy] = [broken, healthy].map(|project| project.create().json(&["test", "--trust"]));
        // A busy machine makes any hook slow.
        let others = |report| {
            let found = findings_of(report);
            column(&found, "rule").into_iter().filter(|name| ![rule, "slow-hook"].contains(name)).count()
        };
        let has_rule = |report| column(&findings_of(report), "rule").contains(&rule);
        let passes = items(&healthy["results"]).iter().all(|result| result["status"] == "pass");
        let is_right =
            has_rule(&broken) && !has_rule(&healthy) && others(&broken) + others(&healthy) == 0 && passes;
        (!is_right).then(|| {
            format!("{rule}: broken {:?}, healthy {:?}", findings_of(&broken), findings_of(&healthy))
        })
    });
}

/// `--trust` covers the project's `env`, so `consent.rs` holds both sides of that rule.
#[test]
fn every_rule_has_a_row() {
    let covered: Vec<&str> = rows().iter().map(|row| row.0).chain([ENV_RULE]).collect();
    assert_each(ALL, |rule| (!covered.contains(&rule.name)).then(|| format!("no row for {}", rule.name)));
}

#[test]
fn an_allowed_rule_is_not_reported() {
    let sandbox = hook("Stop", REFUSE).create();
    sandbox.run(&["test", "--trust"]).exits(1).says("stop-loop");
    sandbox.ok(&["test", "--trust", "--allow", "stop-loop"]).never_says("stop-loop");
    sandbox.refused(&["test", "--allow", "stop-lop"]).says("did you mean `stop-loop`");
    sandbox.write_json(".claude/hookman.json", &json!({"version": 1, "allow": ["stop-loop"]}));
    sandbox.ok(&["test", "--trust", "--strict"]).never_says("stop-loop");
}

#[test]
fn a_warning_passes_unless_strict() {
    let sandbox = hook("PreToolUse", REFUSE).create();
    sandbox.ok(&["test", "--trust"]).says("refuses Bash `echo hello`");
    sandbox.run(&["test", "--trust", "--strict"]).exits(1);
}

#[test]
fn refusing_a_sample_made_for_an_if_is_normal() {
    let sandbox = project(guard(json!({"if": "Bash(git push *)"}))).body(REFUSE).create();
    sandbox.ok(&["test", "--trust", "--strict"]).says("git push").says("blocks");
}

#[test]
fn a_void_file_fails_the_run_even_with_no_hooks() {
    text("{\"model\": 5}").create().run(&["test"]).exits(1).says("setting-type");
}
