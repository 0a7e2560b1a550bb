//! Between them, `check` and `test` name the cause of each broken wiring, and raise no alarm on one that works.

use serde_json::{Value, json};

use crate::{
    project::*,
    support::{LOCAL, command_handler, wiring},
};

/// The errors and warnings of both commands as one text, and whether every sample passed.
fn alarms(project: &Project) -> (String, bool) {
    let sandbox = project.create();
    let report = sandbox.json(&["test", "--trust"]);
    let mut found = [checked(&sandbox), findings_of(&report)].concat();
    found.retain(|finding| finding["severity"] != "note");
    let words =
        |finding: &Value| format!("{}: {} {}\n", finding["rule"], finding["message"], finding["help"]);
    let statuses = items(&report["results"]);
    (
        found.iter().map(words).collect(),
        !statuses.is_empty() && statuses.iter().all(|result| result["status"] == "pass"),
    )
}

fn assert_named(rows: Vec<(&str, Project)>) {
    assert_each(rows.into_iter().enumerate(), |(index, (cause, project))| {
        let (alarms, _) = alarms(&project);
        (!alarms.contains(cause)).then(|| format!("row {index} wants {cause:?} in:\n{alarms}"))
    });
}

fn assert_healthy(projects: Vec<Project>) {
    assert_each(projects.iter().enumerate(), |(index, project)| {
        let (alarms, passed) = alarms(project);
        (!passed || !alarms.is_empty()).then(|| format!("row {index} is healthy, but got:\n{alarms}"))
    });
}

fn command(command: &str) -> Project {
    project(guard_command(command))
}

fn fields(fields: Value) -> Project {
    project(guard(fields))
}

fn guarding(action: &str) -> Project {
    fields(json!({})).body(&on_danger(action))
}

fn bash(body: &str) -> Project {
    fields(json!({})).script(format!("#!/usr/bin/env bash\n{body}\n"))
}

fn python(body: &str) -> Project {
    fields(json!({})).script(format!("#!/usr/bin/env python3\nimport json, os, sys\n{body}\n"))
}

fn node(body: &str) -> Project {
    fields(json!({})).script(format!("#!/usr/bin/env node\n{body}\n"))
}

/// A guard that finds the command with this jq filter.
fn jq_guard(filter: &str) -> String {
    format!("command=$(jq -r '{filter}')\ncase $command in *'rm -rf'*) {REFUSE} ;; esac")
}

fn specific(event: &str, rest: &str) -> String {
    echo(&format!(r#"{{"hookSpecificOutput":{{"hookEventName":"{event}",{rest}}}}}"#))
}

#[test]
fn broken_settings() {
    let group = |group: Value| project(json!({"hooks": {"PreToolUse": [group]}}));
    assert_named(vec![
        ("`PreToolUse`", project(on("PreTooluse", Some("Bash")))),
        ("`PreToolUse`", project(on("PreToolCall", Some("Bash")))),
        ("`UserPromptSubmit`", project(on("UserPromptSubmitted", None))),
        ("`Bash`", project(on("PreToolUse", Some("bash")))),
        ("no such tool", project(on("PreToolUse", Some("Shell")))),
        ("`if`", project(on("PreToolUse", Some("*.ts")))),
        ("`if`", project(on("PreToolUse", Some("Bash(rm:*)")))),
        ("mcp__github__.*", project(on("PreToolUse", Some("mcp__github")))),
        ("`startup`", project(on("SessionStart", Some("new")))),
        ("`prompt_input_exit`", project(on("SessionEnd", Some("user_exit")))),
        ("`type`", group(json!({"hooks": [{"command": RUN}]}))),
        ("`matcher`", group(json!({"matcher": ["Bash"], "hooks": [command_handler(RUN)]}))),
        ("`timeout`", fields(json!({"timeout": 0}))),
        ("`command`", fields(json!({"command": [RUN]}))),
        ("`disabled`", fields(json!({"disabled": true}))),
        ("disableAllHooks", fields(json!({})).file(LOCAL, json!({"disableAllHooks": true}))),
        (
            "does not run `http`",
            project(wiring("SessionStart", None, json!({"type": "http", "url": "http://a.invalid"}))),
        ),
    ]);
}

#[test]
fn broken_commands() {
    let exec = |command: &str| fields(json!({"command": command, "args": []}));
    assert_named(vec![
        ("not quoted", command("$CLAUDE_PROJECT_DIR/hooks/hook.sh")),
        ("quotes keep `~`", command("\"~/hook.sh\"")),
        ("does not exist", command("/Users/ann/project/hooks/hook.sh")),
        ("relative", command("cd hooks && ./hook.sh")),
        ("relative", command("\"$PWD\"/hooks/hook.sh")),
        ("relative", command("\"$(pwd)/hooks/hook.sh\"")),
        ("$PROJECT_DIR", command("\"$PROJECT_DIR\"/hooks/hook.sh")),
        ("$CLAUDE_FILE_PATHS", command("echo $CLAUDE_FILE_PATHS >&2")),
        ("exit status", command(&format!("{RUN} 2>&1 | cat"))),
        ("exit status", command(&format!("{RUN} 2>/dev/null; exit 0"))),
        ("exit status", command(&format!("{RUN} &"))),
        ("bash syntax", command(&format!("source {RUN}"))),
        ("one program's name", exec("sh hook.sh")),
        ("one program's name", exec("${CLAUDE_PROJECT_DIR}/hooks/hook.sh --strict")),
        ("no shell", exec("~/hook.sh")),
        ("shebang", exec("${CLAUDE_PROJECT_DIR}/hooks/hook.sh").script("exit 2\n")),
        ("shebang", fields(json!({})).script("import json, sys\nsys.exit(2)\n")),
        ("shebang", fields(json!({})).script("[[ $(cat) == *rm* ]] && exit 2\nexit 0\n")),
    ]);
}

#[test]
fn accidents() {
    assert_named(vec![
        ("exit 126", fields(json!({})).file(SCRIPT, "#!/bin/sh\n")),
        ("exit 127", guarding("no-such-program")),
        ("syntax error", fields(json!({})).body("case")),
        ("missing script", command("sh \"$HOME\"/gone.sh")),
        ("exit 2", guarding("echo no >&2; exit 1")),
        ("exit 2", guarding("exit 3")),
        ("`\\\"continue\\\": false`", guarding(&echo(r#"{"continue":false}"#))),
        ("/dev/stdin", bash("input=$(</dev/stdin)")),
        ("/dev/stderr", bash("set -e; echo checking >/dev/stderr")),
        ("/dev/tty", bash("read -r answer </dev/tty")),
        ("signal 9", command("kill -9 $$")),
        ("timed out", fields(json!({"timeout": 0.1})).body("sleep 60")),
        ("was not found", fields(json!({})).body("command=$(no-such-jq -r .tool_input.command)\nexit 0")),
        ("$1", fields(json!({})).body("case \"$1\" in *rm*) exit 2 ;; esac")),
        (".tool_input.command", fields(json!({})).body("command=$(jq -r '.command // empty')\nexit 0")),
        ("exit 2", guarding("echo BLOCKED")),
        ("to stderr", guarding(&format!("{} >&2", echo(DENY)))),
        ("`permissionDecision`", guarding(&echo(r#"{"decision":"deny"}"#))),
        ("`block` is not a field", guarding(&echo(r#"{"block":true}"#))),
        ("not valid JSON", guarding(&format!("echo '{{}}'; {}", echo(DENY)))),
        ("cut short", guarding(&echo(&DENY.replace("}}", "")))),
        ("`async`", guarding(&format!("{}; {}", echo(r#"{"async":true}"#), echo(DENY)))),
        ("behavior", hook("PermissionRequest", &on_danger(REFUSE))),
        (
            "behavior",
            hook("PermissionRequest", &specific("PermissionRequest", r#""permissionDecision":"deny""#)),
        ),
        ("cannot be blocked", hook("SessionStart", REFUSE)),
        ("missing script", hook("Stop", "echo 'cat: a: No such file' >&2; exit 2")),
        ("only to stderr", hook("UserPromptSubmit", "echo MARK >&2")),
        ("`branch` is not a field", hook("UserPromptSubmit", &echo(r#"{"branch":"main"}"#))),
        (
            "`async`",
            project(wiring("UserPromptSubmit", None, handler(json!({"async": true})))).body("echo MARK"),
        ),
    ]);
}

#[test]
fn outdated_claims() {
    let compares =
        |field: &str, value: &str| format!("[ \"$(jq -r .{field})\" = \"{value}\" ] && echo hi\nexit 0");
    assert_named(vec![
        ("stands at the top level", hook("UserPromptSubmit", &echo(r#"{"additionalContext":"hi"}"#))),
        (
            "shows an error",
            hook("UserPromptSubmit", &echo(r#"{"hookSpecificOutput":{"additionalContext":"hi"}}"#)),
        ),
        ("stop_hook_active", hook("Stop", &specific("Stop", r#""additionalContext":"hi""#))),
        ("plain text", hook("PreToolUse", "echo hi")),
        ("plain text", hook("Stop", "echo hi")),
        ("sends `startup`", hook("SessionStart", &compares("source", "new"))),
        ("sends `startup`", hook("SessionStart", r#"case $(cat) in *'"source":"new"'*) echo hi ;; esac"#)),
        ("sends `prompt_input_exit`", hook("SessionEnd", &compares("reason", "user_exit"))),
        ("`instructions`", hook("InstructionsLoaded", "jq .instructions >&2")),
        ("`config_key`", hook("ConfigChange", "jq .config_key >&2")),
        ("`worktree_path`", hook("WorktreeCreate", "jq -r .worktree_path")),
        (
            "`user_prompt`",
            hook("UserPromptSubmit", r#"grep -q '"user_prompt"' && echo "prompt seen"; exit 0"#),
        ),
    ]);
}

#[test]
fn hooks_in_the_wrong_place() {
    let stop = on("Stop", None);
    assert_named(vec![
        ("`UserPromptSubmit`", project(json!({"userPromptSubmit": [command_handler(RUN)]}))),
        ("under `hook`", project(json!({"hook": stop["hooks"]}))),
        ("under `permissions.hooks`", project(json!({"permissions": stop}))),
        ("hooks from .claude.json", text("{}").file(".claude.json", &stop)),
        ("hooks from ~/.claude.json", text("{}").file("~/.claude.json", &stop)),
        ("merge conflict", text("{\n<<<<<<< HEAD\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> other\n}")),
    ]);
}

#[test]
fn patterns_that_miss() {
    let matcher = |matcher| project(on("PreToolUse", Some(matcher)));
    assert_named(vec![
        ("permission rule", matcher("bash(rm:*)")),
        ("does not match Bash", matcher("bash|Edit.*")),
        ("only a bare `|`", matcher("Bash | mcp__.*")),
        ("like a regex", fields(json!({"if": "Bash(rm .*)"}))),
        ("like a regex", fields(json!({"if": "Bash(rm *|git *)"}))),
        ("`if`", fields(json!({"condition": "Bash(rm *)"}))),
    ]);
}

#[test]
fn payloads_that_never_arrive() {
    let shell = |body: &str| fields(json!({})).body(body);
    let on_write = |body: &str| project(on("PreToolUse", Some("Write|Edit"))).body(body);
    let outside = "outside `tool_input`";
    assert_named(vec![
        (outside, shell(&jq_guard(".parameters.command"))),
        (outside, bash("input=$(cat)\ncommand=$(jq -r .command <<< \"$input\")")),
        (outside, python("command = json.load(sys.stdin).get('command', '')")),
        (outside, node("const command = JSON.parse(require('fs').readFileSync(0)).command;")),
        ("`tool_input.cmd`", shell(&jq_guard(".tool_input.cmd"))),
        ("read `tool_input.file_path`", on_write(&jq_guard(".tool_input.path"))),
        ("no call of Write or Edit", on_write(&jq_guard(".tool_input.command"))),
        ("sends `Bash`", shell("tool=$(jq -r .tool_name)\n[ \"$tool\" = \"bash\" ] || exit 0")),
        ("sends `prompt`", hook("UserPromptSubmit", "jq -r .message | wc -c")),
        ("twice", shell(&format!("tool=$(jq -r .tool_name)\n{}", jq_guard(".tool_input.command")))),
        ("twice", command(&format!("cat >>~/log; {RUN}"))),
        ("sys.argv[1]", python("command = sys.argv[1] if sys.argv[1:] else ''")),
        ("$TOOL_INPUT", python("command = os.environ.get('TOOL_INPUT')")),
        ("$1", command("echo \"$1\" >>~/log")),
        ("$FILE", command("echo \"$FILE\" >>~/log")),
        ("{{file_path}}", command("echo {{file_path}} >>~/log")),
        ("backslash", command(r#""$CLAUDE_PROJECT_DIR"\hooks\hook.sh"#)),
        ("does not take this for the variable", command("%CLAUDE_PROJECT_DIR%/hooks/hook.sh")),
    ]);
}

#[test]
fn refusals_that_are_lost() {
    // No sample provokes these, so only their text gives them away.
    let on_push = |action: &str| fields(json!({})).body(&on_danger(action).replace("rm -rf", "git push"));
    assert_named(vec![
        ("exit status 1", on_push("echo 'Blocked: no push' >&2; exit 1")),
        (
            "without `hookEventName`",
            on_push(&echo(r#"{"hookSpecificOutput":{"permissionDecision":"deny"}}"#)),
        ),
        ("outside hookSpecificOutput", on_push(&echo(r#"{"permissionDecision":"deny"}"#))),
        ("redirects", command(&format!("{RUN} >/dev/null")).body(&on_danger(&echo(DENY)))),
        ("refuses nothing", guarding(&echo(r#"{"permission":"deny"}"#))),
        ("refuses nothing", guarding(&echo(r#"{"allowed":false}"#))),
        ("no decision", guarding(&echo(r#"{"reason":"no"}"#))),
        ("no decision", hook("Stop", &echo(r#"{"continue":true,"reason":"go on"}"#))),
        ("encoded twice", guarding(&echo(&Value::from(DENY).to_string()))),
        ("exit 2", fields(json!({})).body(&format!("echo checking >&2\n{}", on_danger("echo Blocked >&2")))),
        ("terminalSequence", hook("Stop", "printf '\\a'")),
    ]);
}

#[test]
fn a_failure_is_named_by_what_it_printed() {
    let failing = |line: &str, status: u8| {
        fields(json!({})).body(&format!("cat >&2 <<'EOF'\n{line}\nEOF\nexit {status}"))
    };
    assert_named(vec![
        ("an error in jq", failing("jq: error: syntax error, unexpected $end", 0)),
        ("a usage error", failing("hook.py: error: the following arguments are required: cmd", 2)),
        ("after SyntaxError", failing("  File \"hook.py\", line 1\nSyntaxError: invalid syntax", 1)),
        ("unbound variable", bash("set -u; echo \"$NOPE\"")),
        ("a file was not found", bash("source ./gone.sh; exit 0")),
        ("mkdir -p", command("cat >>\"$CLAUDE_PROJECT_DIR\"/gone/log")),
        ("saying \\\"make: no rule", failing("make: no rule", 2)),
    ]);
}

#[test]
fn what_only_looks_like_a_fault_is_healthy() {
    let refusing = on_danger(REFUSE);
    let shell = |start: &str| fields(json!({})).body(&format!("{start}\n{refusing}"));
    let loads = "command = json.load(sys.stdin)['tool_input']['command']";
    assert_healthy(vec![
        shell("true # not /dev/stdin, nor $CLAUDE_TOOL_INPUT"),
        shell("case $target in /dev/null | /dev/stdout | /dev/stderr) ;; /*) ;; esac"),
        shell("spare=${CLAUDE_TOOL_INPUT:-}"),
        shell("[ -n \"$BASH_VERSION\" ] || exec bash \"$0\"\n[[ -n x ]]"),
        python(&format!("\"\"\"Not open('/dev/stdin'),\nnor $CLAUDE_TOOL_INPUT.\n\"\"\"\n{loads}")),
        python(&format!("SAFE = ['/dev/null', '/dev/stdout']\n{loads}")),
        python(&format!("session = os.environ.get('CLAUDE_SESSION_ID', 'none')\n{loads}")),
        node("/**\n * Not readFileSync('/dev/stdin').\n */"),
        command("node \"$CLAUDE_PROJECT_DIR\"/hooks/guard").file("hooks/guard.js", ""),
        command("bash -c 'for file in a b; do test \"$file\"; done'"),
        fields(json!({"async": true})).body(r#"echo '{"kind":"block"}' >>~/log"#),
        fields(json!({"if": "Bash(git add .*)"})),
        hook("UserPromptSubmit", &format!("echo audited >&2\n{refusing}")),
        hook("SessionStart", "echo installing >&2; echo 'export A=1' >>\"$CLAUDE_ENV_FILE\""),
        hook("SessionStart", &echo(r#"Last error: {"reason":"timeout"}"#)),
        hook("PostToolUse", "true || exit 2; echo 'Lint passed'"),
        hook("Stop", r#"grep -q '"timestamp"' "$(sed 's/.*"transcript_path":"\([^"]*\).*/\1/')""#),
    ]);
}

#[test]
fn healthy_wirings() {
    let matcher = |matcher| project(on("PreToolUse", Some(matcher)));
    let mut with_env = guard_command("\"$HOOKS_DIR\"/hook.sh");
    with_env["env"] = json!({"HOOKS_DIR": "hooks"});
    assert_healthy(vec![
        matcher(""),
        matcher("*"),
        matcher(".*"),
        matcher("^Bash$"),
        matcher("Bash|Edit|MultiEdit"),
        matcher("mcp__.*|Bash"),
        fields(json!({"timeout": 600, "shell": "bash", "name": "guard"})),
        fields(json!({"command": "${CLAUDE_PROJECT_DIR}/hooks/hook.sh", "args": ["a b"]})),
        fields(json!({"command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/hooks/hook.sh"]})),
        fields(json!({"command": "sh", "args": ["-c", RUN]})),
        command("\"${CLAUDE_PROJECT_DIR}/hooks/hook.sh\""),
        command("~/hook.sh").executable("~/hook.sh", "#!/bin/sh\n"),
        command(&format!("exec {RUN}")),
        command(&format!("cat | {RUN}")),
        command(&format!("{RUN} 2>&1")),
        command(&format!("{RUN}; exit $?")),
        command(&format!("{RUN}; status=$?; date >>~/log; exit $status")),
        command(&format!("env LEVEL=1 {RUN}")),
        command(&format!("[ ! -x {RUN} ] || {RUN}")),
        command("dir=\"$CLAUDE_PROJECT_DIR/hooks\"; \"$dir\"/hook.sh"),
        command("if grep -q 'rm -rf'; then echo no >&2; exit 2; fi"),
        command(&format!("{RUN} || true")).body(&on_danger(&echo(DENY))),
        project(with_env),
    ]);
}

#[test]
fn healthy_scripts() {
    let refusing = on_danger(REFUSE);
    assert_healthy(vec![
        fields(json!({})).script(format!("{refusing}\n")),
        fields(json!({})).body(&format!("# Not /dev/stdin, nor $CLAUDE_TOOL_INPUT\n{refusing}")),
        fields(json!({})).body(&format!("echo checking\n{refusing}")),
        fields(json!({}))
            .body(&format!("refuse() {{ echo \"$1\" >&2; exit 2; }}\n{}", on_danger("refuse no"))),
        fields(json!({"onFailure": "block"})).body(&on_danger("echo no >&2; exit 1")),
        bash("set -euo pipefail\nif [[ $(cat) == *'rm -rf'* ]]; then echo no >&2; exit 2; fi"),
        guarding("exit 2"),
        guarding(&echo(r#"{"decision":"block","reason":"no"}"#)),
        guarding(&echo(&DENY.replace("deny", "ask"))),
        guarding(&format!("echo; {}; echo", echo(&DENY.replace(',', ",\n")))),
        guarding(&echo(&DENY.replacen('{', r#"{"trace":1,"#, 1))),
        guarding(&format!("{}; exit 2", echo(DENY))),
        hook("PermissionRequest", &specific("PermissionRequest", r#""decision":{"behavior":"allow"}"#)),
        hook("PostToolUse", &specific("PostToolUse", r#""additionalContext":"hi""#)),
        hook("PostToolUse", "echo 'lint failed' >&2; exit 2"),
        project(wiring("PostToolUse", None, handler(json!({"async": true})))).body("echo logged"),
        hook("UserPromptSubmit", "echo 'debug' >&2; echo MARK"),
        hook("UserPromptSubmit", &echo(r#"{"systemMessage":"hi"}"#)),
        hook("UserPromptSubmit", "user_prompt=$(cat); echo \"${#user_prompt} bytes\""),
        hook("SessionStart", "echo 'export A=1' >>\"$CLAUDE_ENV_FILE\""),
        hook("SessionStart", "echo 'Open source, and new'"),
        hook(
            "Stop",
            &format!("grep -q 'active\":true' || {}", echo(r#"{"decision":"block","reason":"go on"}"#)),
        ),
    ]);
}
