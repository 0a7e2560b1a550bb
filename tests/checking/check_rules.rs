//! Each rule of `check`, on a project that breaks it and on the nearest one that does not.

use hookman::lint::rules::ALL;
use serde_json::{Value, json};

use crate::{
    project::*,
    support::{LOCAL, PROJECT, USER, command_handler, wiring},
};

/// A rule, a project in which it is the only finding, and one with no finding.
type Row = (&'static str, Project, Project);

fn sound() -> Project {
    project(guard(json!({})))
}

fn with_setting(key: &str, value: Value) -> Project {
    let mut settings = guard(json!({}));
    settings[key] = value;
    project(settings)
}

fn with_fields(fields: Value) -> Project {
    project(guard(fields))
}

fn with_command(command: &str) -> Project {
    project(guard_command(command))
}

fn with_matcher(matcher: &str) -> Project {
    project(on("PreToolUse", Some(matcher)))
}

fn file_rows() -> Vec<Row> {
    let (hooks, plain) = (guard(json!({}))["hooks"].clone(), guard(json!({})).to_string());
    let padded = |size: usize| text(plain.clone() + &" ".repeat(size - plain.len()));
    let unmatched = |command| wiring("Stop", None, command_handler(command));
    vec![
        ("unreadable-file", padded((2 << 20) + 1), padded(2 << 20)),
        ("invalid-json", text(format!("// note\n{plain}")), text(format!("\u{feff}{plain}\r\n"))),
        ("repeated-key", text(format!(r#"{{"hooks":{hooks},"hooks":{{}}}}"#)), sound()),
        ("setting-type", with_setting("model", json!(5)), with_setting("model", json!("opus"))),
        (
            "literal-env",
            with_setting("env", json!({"PATH": "$PATH:/opt/bin"})),
            with_setting("env", json!({"PATH": "/usr/bin:/bin"})),
        ),
        ("parked-hooks", with_setting("_old", hooks.clone()), with_setting("_old", json!("a note"))),
        ("event-outside-hooks", project(hooks.clone()), sound()),
        ("missing-wrapper", project(json!({"hooks": {"Stop": [handler(json!({}))]}})), sound()),
        ("bad-structure", project(json!({"hooks": {"Stop": [5]}})), project(json!({"hooks": {"Stop": []}}))),
        (
            "unread-file",
            sound().file(".claude/hooks.json", unmatched("true")),
            sound().file(".claude/hooks.json", &plain),
        ),
        (
            "hooks-disabled",
            sound().file(USER, json!({"disableAllHooks": true})),
            with_setting("disableAllHooks", json!(false)),
        ),
        (
            "local-file-tracked",
            sound().file(LOCAL, "{}").git(&["add", "."]),
            sound().file(LOCAL, "{}").git(&["add", "hooks"]),
        ),
        ("script-not-in-git", sound().git(&["add", PROJECT]), sound().git(&["add", "."])),
        (
            "unwired-script",
            sound().file(".claude/hooks/old.sh", "true"),
            sound()
                .body(r#". "$CLAUDE_PROJECT_DIR"/.claude/hooks/old.sh"#)
                .file(".claude/hooks/old.sh", "true"),
        ),
    ]
}

fn entry_rows() -> Vec<Row> {
    let prompt = |event| project(wiring(event, None, json!({"type": "prompt", "prompt": "Is it done?"})));
    let secret = guard_command(&format!("TOKEN=ghp_{} {RUN}", "a1B2".repeat(9)));
    let other_tool = wiring("PreToolUse", Some("Edit"), handler(json!({})));
    vec![
        ("unknown-event", project(on("pre_tool_use", None)), project(on("PreToolUse", None))),
        ("bad-field", with_fields(json!({"timeout": "30"})), with_fields(json!({"timeout": 2.5}))),
        ("ignored-switch", with_fields(json!({"enabled": false})), with_fields(json!({"enabled": true}))),
        ("ignored-field", with_fields(json!({"timout": 5})), with_fields(json!({"description": "A guard"}))),
        (
            "timeout-in-milliseconds",
            with_fields(json!({"timeout": 5000})),
            with_fields(json!({"timeout": 1800})),
        ),
        (
            "async-guard",
            with_fields(json!({"async": true})),
            with_fields(json!({"async": true})).body("cat >>log"),
        ),
        ("disarmed-guard", with_fields(json!({"onFailure": "block"})).file(LOCAL, guard(json!({}))), sound()),
        ("duplicate-hook", sound().file(LOCAL, guard(json!({}))), sound().file(LOCAL, other_tool)),
        ("handler-type", prompt("SessionStart"), prompt("Stop")),
        ("shared-secret", project(secret.clone()), text("{}").file(LOCAL, secret)),
    ]
}

fn matching_rows() -> Vec<Row> {
    let with_if = |rule: &str| with_fields(json!({"if": rule}));
    let on_prompt = |fields| project(wiring("UserPromptSubmit", None, handler(fields)));
    vec![
        ("invalid-regex", with_matcher("Bash|(Edit"), with_matcher("^(?!Read$)")),
        ("runaway-regex", with_matcher("^(((.*)*)*)*!"), with_matcher("mcp__.*__write")),
        ("matcher-permission-rule", with_matcher("Bash(rm *)"), with_if("Bash(rm *)")),
        ("matcher-spaces", with_matcher("Bash Edit"), with_matcher("Bash, Edit")),
        ("unknown-tool", with_matcher("bash"), with_matcher("Task")),
        (
            "unknown-value",
            project(on("SessionStart", Some("new"))),
            project(on("SessionStart", Some("startup"))),
        ),
        ("ignored-matcher", project(on("Stop", Some("Bash"))), project(on("Stop", Some("*")))),
        ("if-without-tool", on_prompt(json!({"if": "Bash"})), on_prompt(json!({"if": ""}))),
        ("if-syntax", with_if("Bash(git *"), with_if("Bash(git:*)")),
        ("if-tool", with_if("Edit(*.ts)"), with_if("Bash")),
    ]
}

fn command_rows() -> Vec<Row> {
    let exec = |command: &str| with_fields(json!({"command": command, "args": []}));
    let commands = [
        ("empty-command", " ", "true"),
        (
            "plugin-placeholder",
            "\"${CLAUDE_PLUGIN_ROOT}\"/hook.sh",
            "\"${CLAUDE_PROJECT_DIR}\"/hooks/hook.sh",
        ),
        (
            "single-quoted-variable",
            "'$CLAUDE_PROJECT_DIR/hooks/hook.sh'",
            "sh -c '\"$CLAUDE_PROJECT_DIR\"/hooks/hook.sh'",
        ),
        ("unquoted-variable", "$CLAUDE_PROJECT_DIR/hooks/hook.sh", "echo $CLAUDE_PROJECT_DIR"),
        ("bash-syntax", "[[ -n x ]]", "bash -c '[[ -n x ]]'"),
        (
            "unset-variable",
            "echo \"$CLAUDE_TOOL_INPUT\"",
            "CLAUDE_TOOL_INPUT=$(cat); echo \"$CLAUDE_TOOL_INPUT\"",
        ),
        ("home-path", "/Users/ann/hook.sh", "cat /home/linuxbrew/.linuxbrew/README"),
        ("relative-path", "./hooks/hook.sh", "cd \"$CLAUDE_PROJECT_DIR\" && hooks/hook.sh"),
        ("program-not-found", "no-such-program", "command -v no-such-program && no-such-program"),
        ("script-missing", "\"$HOME\"/gone.sh", "[ -x \"$HOME\"/gone.sh ] && \"$HOME\"/gone.sh"),
        ("dropped-exit-status", &format!("{RUN} || true"), &format!("{RUN} || exit 2")),
        ("stdin-read-twice", "cat >>~/log; cat >&2", "tee -a ~/log | cat >&2"),
        (
            "unheard-refusal",
            "grep -q push && echo Blocked && exit 1",
            "grep -q push && echo Blocked && exit 2",
        ),
        ("stdio-path", "cat /dev/stdin", "awk '{ print > \"/dev/stderr\" }'"),
    ]
    .map(|(rule, broken, healthy)| (rule, with_command(broken), with_command(healthy)));
    let by_shell = || with_command(&format!("sh {RUN}"));
    let others = [
        ("exec-form", exec("$CLAUDE_PROJECT_DIR/hooks/hook.sh"), exec("${CLAUDE_PROJECT_DIR}/hooks/hook.sh")),
        (
            "script-not-executable",
            sound().file(SCRIPT, "#!/bin/sh\n"),
            by_shell().file(SCRIPT, "#!/bin/sh\n"),
        ),
        ("script-crlf", sound().script("#!/bin/sh\r\n"), sound().body("printf 'a\\r\\n'")),
        ("script-no-shebang", sound().script("true\n"), by_shell().script("true\n")),
        (
            "outdated-field",
            hook("UserPromptSubmit", "jq -r .user_prompt"),
            hook("UserPromptSubmit", "jq -r '.prompt // .user_prompt'"),
        ),
    ];
    commands.into_iter().chain(others).collect()
}

fn assert_rows(rows: Vec<Row>) {
    assert_each(rows, |(rule, broken, healthy)| {
        let (broken, healthy) = (checked(&broken.create()), checked(&healthy.create()));
        let is_right =
            column(&broken, "rule") == [rule] && broken[0]["help"].is_string() && healthy.is_empty();
        (!is_right).then(|| format!("{rule}: broken {}, healthy {}", json!(broken), json!(healthy)))
    });
}

#[test]
fn file_rules() {
    assert_rows(file_rows());
}

#[test]
fn entry_rules() {
    assert_rows(entry_rows());
}

#[test]
fn matching_rules() {
    assert_rows(matching_rows());
}

#[test]
fn command_rules() {
    assert_rows(command_rows());
}

#[test]
fn every_rule_has_a_row() {
    let rows: Vec<Row> =
        [file_rows(), entry_rows(), matching_rows(), command_rows()].into_iter().flatten().collect();
    assert_each(ALL, |rule| {
        rows.iter().all(|row| row.0 != rule.name).then(|| format!("no row for {}", rule.name))
    });
}

#[test]
fn a_command_that_cannot_be_analysed_has_no_finding() {
    assert_each(["echo 'open", "\"$(pick)\"/x.sh", "eval \"$CODE\"", "\"$1\"/x.sh"], |command| {
        let found = checked(&with_command(command).executable("../bin/pick", "#!/bin/sh\n").create());
        (!found.is_empty()).then(|| format!("{command}: {}", json!(found)))
    });
}

#[test]
fn one_script_at_fault_is_one_finding() {
    let handlers = ["a", "b"].map(|argument| command_handler(&format!("{RUN} {argument}")));
    let sandbox =
        project(json!({"hooks": {"Stop": [{"hooks": handlers}]}})).file(SCRIPT, "#!/bin/sh\n").create();
    assert_eq!(column(&checked(&sandbox), "rule"), ["script-not-executable"]);
}

#[test]
fn what_teammates_lack_is_found_in_every_form_of_the_index() {
    let forms: [&[&str]; 3] =
        [&["status"], &["update-index", "--index-version", "4"], &["update-index", "--split-index"]];
    for form in forms {
        let sandbox = sound()
            .body(". \"$(dirname \"$0\")/lib.sh\"\n. \"$(dirname \"$0\")/private.sh\"")
            .file("hooks/lib.sh", "true")
            .file("hooks/private.sh", "true")
            .file(".gitignore", "private.sh")
            .git(&["add", "--chmod=-x", PROJECT, SCRIPT])
            .git(&["add", "--intent-to-add", ".gitignore"])
            .git(form)
            .create();
        let outcome = sandbox.ok(&["check"]).says("hooks/hook.sh is not executable in git");
        outcome.says("hooks/lib.sh is untracked").says("hooks/private.sh is ignored by git");
        sandbox.run(&["check", "--strict"]).exits(1);
    }
}

#[test]
fn a_healthy_project_is_checked_without_starting_git() {
    let sandbox = sound().git(&["add", "."]).create();
    sandbox.write_script("../bin/git", "touch ~/started");
    sandbox.ok(&["check"]).says("No problems in 1 hook.");
    assert!(!sandbox.exists("~/started"));
}
