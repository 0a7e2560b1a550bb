//! What `test` prints and writes.

use serde_json::json;

use crate::{
    project::*,
    support::{Outcome, assert_contains, assert_lacks},
    terminal::Terminal,
};

#[test]
fn it_says_what_the_client_would_do() {
    let titled = json!({"systemMessage": "hello", "hookSpecificOutput": {"hookEventName": "SessionStart", "sessionTitle": "Work"}});
    let rows = [
        (hook("PreToolUse", &on_danger(REFUSE)), ["`echo hello`: allows", "blocks: \"refused\""]),
        (hook("PreToolUse", "true"), ["Hooks add", "to a tool call"]),
        (hook("UserPromptSubmit", "echo hi"), ["Claude sees \"hi\"", "to a prompt"]),
        (
            hook("SessionStart", &echo(&titled.to_string())),
            ["you see \"hello\"", "the title becomes \"Work\""],
        ),
        (hook("ConfigChange", REFUSE), ["rejects the change", "by the client's docs"]),
        (hook("PostToolUse", "sleep 0.6"), ["slow-hook", "Slow, at over half a second: hook."]),
    ];
    for (project, [first, second]) in rows {
        project.create().ok(&["test", "--trust"]).says(first).says(second);
    }
}

#[test]
fn a_failure_has_a_cause_a_fix_the_stderr_and_a_line_that_reproduces_it() {
    let sandbox = hook("PreToolUse", &on_danger("ls hooks >&2; exit 7")).create();
    let outcome = sandbox.run(&["test", "--trust"]).exits(1).says("status 7").says("fix: to block, exit 2");
    let line = outcome
        .says("stderr: hook.sh")
        .stdout
        .split_once("by hand: ")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .to_owned();
    Outcome::of(sandbox.command("/bin/sh").args(["-c", &line]).current_dir("/")).exits(7).says("hook.sh");
}

#[test]
fn a_dry_run_lists_each_sample_and_command() {
    let sandbox = project(guard(json!({}))).create();
    sandbox.ok(&["test", "--dry-run", "--trust"]).says("rm -rf").says(&format!("would run: {RUN}"));
    sandbox.ok(&["test", "--dry-run"]).says("needs your consent").says(RUN);
}

#[test]
fn hooks_are_chosen_by_name_or_event() {
    let sandbox =
        project(json!({"hooks": {"Setup": on("Setup", None)["hooks"]["Setup"], "stop": []}})).create();
    assert_eq!(results(&sandbox, &["setup"]).len(), 1);
    sandbox.ok(&["test", "session-end"]).says("No hook fits");
    sandbox.refused(&["test", "Setpu"]).says("did you mean `Setup`");
}

#[test]
fn progress_shows_only_on_a_terminal() {
    let sandbox = hook("Setup", "sleep 0.3").create();
    assert_contains(&Terminal::start(&sandbox, &["test", "--trust"]).finish().1, "Testing hooks");
    assert_eq!(sandbox.ok(&["test", "--trust"]).stderr, "");
}

/// A strict reading of the little XML that a report has. Returns the names of its elements.
fn elements(xml: &str) -> Vec<&str> {
    assert!(
        !xml.contains(|c: char| c.is_control() && c != '\n' || "\u{fffe}\u{ffff}".contains(c)),
        "{xml:?}"
    );
    let entities = ["amp;", "lt;", "gt;", "quot;", "apos;", "#"];
    assert!(
        xml.split('&').skip(1).all(|rest| entities.iter().any(|entity| rest.starts_with(entity))),
        "{xml}"
    );
    let (mut open, mut all) = (Vec::new(), Vec::new());
    for tag in xml.split('<').skip(2).map(|rest| rest.split_once('>').unwrap().0) {
        assert!(tag.matches('"').count().is_multiple_of(2), "{tag}");
        match (tag.strip_prefix('/'), tag.split([' ', '/']).next().unwrap()) {
            (Some(name), _) => assert_eq!(open.pop(), Some(name)),
            (None, name) => {
                all.push(name);
                open.extend((!tag.ends_with('/')).then_some(name));
            }
        }
    }
    assert!(open.is_empty());
    all
}

#[test]
fn hostile_output_is_disarmed_and_secrets_are_masked_everywhere() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let noise =
        format!(r#"printf '<a>]]>&"\033[2J\000\377\357\277\277 %s {token}\n' "$PRIVATE" >&2; exit 1"#);
    let mut settings = guard(json!({}));
    settings["env"] = json!({"PRIVATE": "correct horse"});
    settings["hooks"]["Stop"] = json!([{"hooks": [{"type": "prompt", "prompt": "<&>"}]}]);
    let sandbox = project(settings).body(&on_danger(&noise)).create();
    let shown = sandbox.run(&["test", "--trust", "--junit", "out/hooks.xml"]).exits(1).stdout;
    let xml = sandbox.read("out/hooks.xml");
    let count = |name| elements(&xml).into_iter().filter(|element| *element == name).count();
    assert_eq!([count("testcase"), count("failure"), count("skipped")], [3, 1, 1]);
    for report in [shown, xml.clone(), sandbox.json(&["test", "--trust"]).to_string()] {
        assert_contains(&report, "***");
        [&token, "correct horse", "\x1b"].iter().for_each(|hidden| assert_lacks(&report, hidden));
    }
}

#[test]
fn junit_counts_a_void_file_and_a_withheld_hook_as_failures() {
    for project in [text("{\"model\": 5}"), hook("Setup", "true")] {
        let sandbox = project.create();
        sandbox.run(&["test", "--junit", "hooks.xml"]).exits(1);
        assert!(elements(&sandbox.read("hooks.xml")).contains(&"failure"));
    }
}

#[test]
fn a_hook_that_cannot_start_has_one_finding_with_the_real_cause() {
    let sandbox = project(guard(json!({}))).script("#!/bin/sh\r\n").create();
    let found = findings_of(&sandbox.json(&["test", "--trust"]));
    assert_eq!(column(&found, "rule"), ["cannot-start"]);
    assert_contains(column(&found, "help")[0], "has CRLF line ends: convert them to LF");
}

#[test]
fn one_cause_is_told_once_for_all_samples() {
    let times = |body: &str, part: &str| {
        let sandbox = project(on("PostToolUse", Some("Write|Edit"))).body(body).create();
        sandbox.run(&["test", "--trust"]).stdout.matches(part).count()
    };
    assert_eq!(times("echo run $$", "[dropped-output]"), 1);
    let stray = echo(r#"{"additionalContext": "x"}"#);
    for (part, expected) in [("FAIL", 2), ("[ignored-output-field]", 1), ("by hand:", 1), ("as above", 1)] {
        assert_eq!(times(&stray, part), expected, "{part}");
    }
}

#[test]
fn a_secret_that_a_quotation_cuts_in_two_is_masked() {
    let mut settings = on("PostToolUse", Some("Read"));
    settings["env"] = json!({"KEY": "correct-horse-battery-staple"});
    let sandbox = project(settings).body("echo calling the deployment service now with $KEY").create();
    sandbox.ok(&["test", "--trust"]).says("now with ***").never_says("correct-");
    sandbox.ok(&["test", "--trust", "--json"]).never_says("correct-");
}

#[test]
fn it_says_that_a_socket_fault_does_not_show_by_hand() {
    #[cfg(target_os = "linux")]
    hook("PreToolUse", "cat /dev/stdin").create().run(&["test", "--trust"]).says("may well work by hand");
    hook("PreToolUse", "exit 1").create().run(&["test", "--trust"]).never_says("may well work by hand");
}

#[test]
fn a_void_file_is_one_error_for_all_its_hooks() {
    let mut settings = on("PreToolUse", Some("Bash"));
    settings["_old"] = settings["hooks"].clone();
    let outcome = project(settings).body("true").create().run(&["test", "--trust"]).exits(1);
    assert_eq!(outcome.says("the error above voids this file").stdout.matches("error[").count(), 1);
}

#[test]
fn a_junit_file_that_cannot_be_written_leaves_one_json_object() {
    let sandbox = hook("PreToolUse", "true").create();
    let args = ["test", "--trust", "--junit", ".claude"];
    sandbox.run(&args).exits(2).says("2 passed");
    let error = sandbox.run(&[&args[..], &["--json"]].concat()).exits(2).json();
    assert_contains(error["error"]["message"].as_str().unwrap(), "cannot write");
}
