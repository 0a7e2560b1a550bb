//! Hooks that print a great deal.

use serde_json::json;

use crate::{project::*, support::command_handler};

#[test]
fn long_answers_of_hooks_that_run_at_once_are_each_read_whole() {
    let answer = |number| {
        let start = r#"printf '{"decision":"block",'"#;
        let end = format!(r#"echo '"reason":"{number}"}}'"#);
        command_handler(&format!("{start}; yes '' | head -c 300000; {end}"))
    };
    let handlers: Vec<_> = (0..4).map(answer).collect();
    let sandbox =
        project(json!({"hooks": {"PostToolUse": [{"matcher": "Read", "hooks": handlers}]}})).create();
    let outcome = sandbox.ok(&["test", "--trust"]).says("4 passed, 0 failed");
    (0..4).fold(outcome, |outcome, number| outcome.says(&format!(": \"{number}\"")));
}

#[test]
fn an_answer_among_lines_of_json_is_found_however_it_is_spelt() {
    let rows = [
        (r#"{"nested":{"reason":"x"}}"#, "pass"),
        (r#"{"reason":"x"}"#, "fail"),
        (r#"{"re\u0061son":"x"}"#, "fail"),
    ];
    for (last, status) in rows {
        let body = format!(r#"yes '{{"level":1}}' | head -n 100000; printf '%s\n' '{last}'"#);
        let sandbox = project(on("PostToolUse", Some("Read"))).body(&body).create();
        assert_eq!(results(&sandbox, &[])[0]["status"], status, "{last}");
    }
}
