//! How hooks are started and ended.

use std::{process::Stdio, thread, time::Duration};

use serde_json::json;

use crate::{
    project::*,
    support::{Outcome, Sandbox, USER, command_handler, wiring},
};

/// Leaves a child, an orphan that ignores SIGTERM and, on Linux, two in sessions of their own.
const FAMILY: &str = r#"sleep 100 & echo $! >>~/pids
(trap '' TERM; sleep 100 & echo $! >>~/pids)
if command -v setsid >/dev/null; then
  setsid sleep 100 & echo $! >>~/pids
  (setsid sleep 100 >/dev/null 2>&1 & echo $! >>~/pids)
fi
echo $$ >>~/pids
touch ~/ready
wait"#;

fn signal(sandbox: &Sandbox, signal: &str, pid: &str) -> bool {
    Outcome::of(sandbox.command("/bin/sh").args(["-c", &format!("kill -{signal} {pid}")])).status == Some(0)
}

#[track_caller]
fn assert_nothing_is_left(sandbox: &Sandbox) {
    let pids = sandbox.read("~/pids");
    assert_eq!(pids.lines().filter(|pid| signal(sandbox, "0", pid)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(sandbox.path("../tmp").read_dir().unwrap().count(), 0);
}

fn context(sandbox: &Sandbox) -> String {
    results(sandbox, &[])[0]["verdict"]["context"].as_str().unwrap().to_owned()
}

#[test]
fn the_environment_is_the_clients() {
    let mut settings = on("SessionStart", None);
    settings["env"] = json!({"A": "$B", "B": "new", "CLAUDE_PROJECT_DIR": "/no"});
    let report = r#"[ "$PWD" = "$CLAUDE_PROJECT_DIR" ] && : >>"$CLAUDE_ENV_FILE" && [ -n "$CLAUDE_CODE_SESSION_ID" ] &&
echo "$A,$B,$KEPT,$OTEL_X,$CLAUDE_PLUGIN_ROOT,$CLAUDECODE,$HOOKMAN_TEST""#;
    let mut sandbox = project(settings).body(report).create();
    for name in ["B", "KEPT", "OTEL_X", "CLAUDE_PLUGIN_ROOT"] {
        sandbox.set_env(name, "old");
    }
    assert_eq!(context(&sandbox), "$B,new,old,,,1,1");
    assert_eq!(context(&hook("UserPromptSubmit", "echo \"[$CLAUDE_ENV_FILE]\"").create()), "[]");
}

#[test]
#[cfg(target_os = "linux")]
fn stdio_is_sockets_and_the_session_is_its_own() {
    let command = r#"for fd in 0 1 2; do [ -S /proc/$$/fd/$fd ] || exit 1; done
[ "$(cut -d' ' -f6 /proc/$$/stat)" = $$ ] && echo "$0""#;
    assert_eq!(context(&project(wiring("SessionStart", None, command_handler(command))).create()), "/bin/sh");
}

#[test]
fn a_shell_prefix_gets_the_command_as_one_argument() {
    let mut sandbox = hook("SessionStart", "true").create();
    sandbox.set_env("CLAUDE_CODE_SHELL_PREFIX", sandbox.write_script("prefix.sh", "echo \"$# $1\""));
    assert_eq!(context(&sandbox), format!("1 {RUN}"));
}

#[test]
fn exec_form_fills_in_only_braced_placeholders() {
    let args = ["%s|", "${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "${HOME}", "a b"];
    let sandbox =
        project(wiring("SessionStart", None, handler(json!({"command": "printf", "args": args})))).create();
    assert_eq!(
        context(&sandbox),
        format!("{}|$CLAUDE_PROJECT_DIR|${{HOME}}|a b|", sandbox.project.display())
    );
}

#[test]
fn a_plugins_hook_gets_its_folders() {
    let command = r#"[ -d "${CLAUDE_PLUGIN_DATA}" ] && basename "${CLAUDE_PLUGIN_ROOT}""#;
    let sandbox = text("{}")
        .file(USER, "{}")
        .file("~/.claude/skills/tidy/.claude-plugin/plugin.json", json!({"name": "tidy"}))
        .file(
            "~/.claude/skills/tidy/hooks/hooks.json",
            wiring("SessionStart", None, command_handler(command)),
        )
        .create();
    assert_eq!(context(&sandbox), "tidy");
}

#[test]
fn hooks_run_at_once_and_are_reported_in_order() {
    let handlers = ["until [ -e ~/go ]; do sleep 0.05; done; echo first", "touch ~/go; echo second"]
        .map(command_handler);
    let sandbox = project(json!({"hooks": {"SessionStart": [{"hooks": handlers}]}})).create();
    let contexts: Vec<_> =
        results(&sandbox, &[]).iter().map(|result| result["verdict"]["context"].clone()).collect();
    assert_eq!(contexts, ["first", "second"]);
}

#[test]
fn a_timeout_discards_the_output_and_leaves_nothing() {
    let sandbox = project(guard(json!({"timeout": 2}))).body(&format!("{}\n{FAMILY}", echo(DENY))).create();
    let result = &results(&sandbox, &[])[0];
    assert_eq!((&result["status"], &result["verdict"]["blocked"]), (&json!("fail"), &json!(false)));
    assert_nothing_is_left(&sandbox);
}

#[test]
fn being_cut_off_by_the_cap_is_a_warning() {
    let sandbox = hook("Setup", "sleep 100").create();
    sandbox.ok(&["test", "--trust", "--timeout", "0.1"]).says("warning[timed-out]").says("--timeout");
}

#[test]
fn an_interruption_exits_130_and_leaves_nothing() {
    for name in ["INT", "TERM"] {
        let sandbox = hook("Setup", FAMILY).create();
        let mut hookman = sandbox.hookman(&["test", "--trust"]).stderr(Stdio::null()).spawn().unwrap();
        while !sandbox.exists("~/ready") {
            assert!(hookman.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(10));
        }
        assert!(signal(&sandbox, name, &hookman.id().to_string()));
        assert_eq!(hookman.wait().unwrap().code(), Some(130));
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
fn what_a_child_prints_after_the_hook_exits_counts() {
    assert_eq!(context(&hook("SessionStart", "echo late &").create()), "late");
}

/// The peak memory in megabytes, which a second hook reads from hookman's entry in `/proc`.
#[cfg(target_os = "linux")]
fn peak_megabytes(flood: &str) -> u64 {
    let handlers = [flood, "grep VmHWM /proc/$CLAUDE_PID/status >~/peak"].map(command_handler);
    let sandbox = project(json!({"hooks": {"SessionStart": [{"hooks": handlers}]}})).create();
    let outcome = sandbox.run(&["test", "--trust", "--jobs", "1", "--timeout", "1.5"]);
    assert!(outcome.stdout.len() < 100_000);
    sandbox.read("~/peak").split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1000
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_of_output_costs_under_100_megabytes() {
    let invalid = r#"yes "$(printf '\377\377\377')" | head -c 20000000"#;
    let floods = ["yes", "yes >&2", invalid, &format!("{invalid} >&2; exit 2")];
    assert_each(floods, |flood| {
        Some(peak_megabytes(flood)).filter(|peak| *peak >= 100).map(|peak| format!("{flood}: {peak} MB"))
    });
}
