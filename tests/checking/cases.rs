//! Cases files, and `--payload`.

use serde_json::json;

use crate::project::*;

const CASES: &str = "hooks/hook.cases.toml";

#[test]
fn cases_run_after_the_samples_with_their_overrides() {
    let cases = r#"
        [[case]]
        name = "refuses"
        payload.tool_input.command = "echo rm -rf"
        expect = "blocks"

        [[case]]
        name = "allows"
        expect = "allows"
        within_ms = 600000

        [[case]]
        name = "for another event"
        event = "Stop"
        expect = "blocks"

        [[case]]
        name = "for another tool"
        tool = "Write"
        expect = "blocks"
    "#;
    let results = results(&project(guard(json!({}))).file(CASES, cases).create(), &[]);
    assert_eq!(column(&results, "sample")[2..], ["case: refuses", "case: allows", "case: for another tool"]);
    assert_eq!(column(&results, "status"), ["pass", "pass", "pass", "pass", "skip"]);
}

#[test]
fn each_unmet_expectation_is_explained() {
    let rows = [
        ("expect = 'blocks'", "expected the hook to block"),
        ("expect = 'asks'", "expected the hook to ask"),
        ("context_contains = 'bye'", "expected Claude to see \"bye\", but it sees \"hi\""),
        ("within_ms = 1", "expected an answer within 1 ms"),
    ];
    for (expectation, complaint) in rows {
        let cases = format!("[[case]]\nname = 'mine'\n{expectation}");
        let sandbox = hook("SessionStart", "sleep 0.02; echo hi").file(CASES, cases).create();
        sandbox.run(&["test", "--trust"]).exits(1).says(complaint).says("hook.cases.toml:1");
    }
}

#[test]
fn a_relative_file_is_made_absolute_as_the_client_does() {
    let cases =
        "[[case]]\nname = 'env'\ntool = 'Write'\npayload.tool_input.file_path = '.env'\nexpect = 'blocks'";
    let sandbox = hook("PreToolUse", "! grep -q '/.env\"' || exit 2").file(CASES, cases).create();
    sandbox.ok(&["test", "--trust"]).says("case: env");
    assert!(!sandbox.exists(".env"));
}

#[test]
fn a_bad_cases_file_fails_the_run_and_says_why() {
    let rows = [
        ("[[case]\n", "invalid"),
        ("[[case]]\nname = 'a'\nexpects = 'blocks'", "expects"),
        ("[[case]]\nname = 'a'\nevent = 'Stopp'", "did you mean `Stop`"),
        ("version = 2", "newer hookman"),
    ];
    for (cases, complaint) in rows {
        hook("Stop", "true").file(CASES, cases).create().run(&["test", "--trust"]).exits(1).says(complaint);
    }
}

#[test]
fn a_payload_or_a_folder_of_them_replaces_the_samples() {
    let call = |tool, command| json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}});
    let sandbox = project(guard(json!({})))
        .file("seen/1.json", format!("{:#}", call("Bash", "ls")))
        .file("seen/2.json", call("Bash", "echo rm -rf"))
        .file("seen/3.json", call("Read", ""))
        .file("seen/4.json", json!({"hook_event_name": "Stop"}))
        .create();
    let all = results(&sandbox, &["--payload", "seen"]);
    assert_eq!(column(&all, "sample"), ["1.json", "2.json"]);
    assert_eq!(all.iter().map(|result| &result["verdict"]["blocked"]).collect::<Vec<_>>(), [false, true]);
    sandbox.ok(&["test", "--trust", "--payload", "seen/3.json"]).says("fits none of the payloads");
    sandbox.run(&["test", "--payload", "seen/1.json"]).exits(1).says("--trust");
}

#[test]
fn a_replayed_payload_arrives_whole_even_if_large() {
    let payload =
        json!({"hook_event_name": "SessionStart", "source": "startup", "more": "x".repeat(1 << 20)});
    let sandbox =
        hook("SessionStart", "cat >~/got; : >>\"$CLAUDE_ENV_FILE\"").file("p.json", &payload).create();
    sandbox.ok(&["test", "--trust", "--strict", "--payload", "p.json"]);
    assert!(sandbox.read("~/got") == format!("{payload}\n"));
    sandbox.write_script(SCRIPT, "true");
    sandbox.ok(&["test", "--trust", "--strict", "--payload", "p.json"]);
}

#[test]
fn what_is_not_a_payload_is_refused() {
    let sandbox = hook("Stop", "true").file("a.json", "{").file("b.json", "[]").create();
    for (file, complaint) in [
        ("a.json", "not a payload"),
        ("b.json", "hook_event_name"),
        ("hooks", "no .json"),
        ("c", "cannot read"),
    ] {
        sandbox.refused(&["test", "--trust", "--payload", file]).says(complaint);
    }
}
