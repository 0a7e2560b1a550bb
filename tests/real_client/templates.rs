//! The effect, in the real client, of each template that is neither the reminder nor a guard.

use serde_json::{Value, json};

use crate::client::Client;
use crate::support::{Sandbox, assert_contains};

/// Installs a template on its own events, and commits it.
fn sandbox_with(template: &str, parameters: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut args = vec!["add", template];
    args.extend(parameters.iter().flat_map(|parameter| ["--set", parameter]));
    sandbox.ok(&args);
    sandbox.commit_all("Install the hook");
    sandbox
}

fn writing<'a>(sandbox: &'a Sandbox, name: &str, content: &str) -> Client<'a> {
    Client::new(sandbox).calling("Write", json!({"file_path": sandbox.path(name), "content": content}))
}

/// Runs the client, and returns each file that appeared in the project: private, and out of git.
fn files_saved_by(sandbox: &Sandbox, client: Client) -> Vec<String> {
    let before = sandbox.snapshot_of(".");
    client.run();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    let mut names = before.differences(&sandbox.snapshot_of("."));
    names.retain(|name| sandbox.path(name).is_file() && !name.ends_with(".gitignore"));
    for name in &names {
        assert_eq!(sandbox.mode(name), 0o600, "{name}");
    }
    names.iter().map(|name| sandbox.read(name)).collect()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
#[ignore = "needs the real client"]
fn session_context_shows_the_state_of_git_and_named_files() {
    let sandbox = sandbox_with("session-context", &["files=NOTES.md"]);
    sandbox.write("NOTES.md", "Deploys are frozen.");
    sandbox.git(&["switch", "--create", "tidy-the-parser"]);

    let run = Client::new(&sandbox).run();

    // The client reports on git by itself too, so look in what the hook gave it.
    let context = run.hook_responses()[0]["stdout"].to_string();
    assert_contains(&context, "tidy-the-parser");
    assert_contains(&context, "Install the hook");
    run.assert_model_saw("Deploys are frozen.");
}

#[test]
#[ignore = "needs the real client"]
fn session_setup_exports_variables_and_runs_its_command() {
    let sandbox = sandbox_with("session-setup", &["env=STAGE=canary", "command=touch prepared"]);

    Client::new(&sandbox).calling_bash(r#"echo "stage is $STAGE""#).run().assert_model_saw("stage is canary");
    assert!(sandbox.exists("prepared"));
}

#[test]
#[ignore = "needs the real client"]
fn format_on_edit_formats_the_edited_file() {
    let sandbox = sandbox_with("format-on-edit", &["command=sed -i s/messy/tidy/"]);

    writing(&sandbox, "my notes.txt", "messy\n").run();
    assert_eq!(sandbox.read("my notes.txt"), "tidy\n");
}

#[test]
#[ignore = "needs the real client"]
fn check_on_edit_hands_claude_only_a_failure() {
    let sandbox = sandbox_with("check-on-edit", &["command=lint"]);
    sandbox.write_script("../bin/lint", "echo linted 1 file; ! grep -q bad notes.txt");

    writing(&sandbox, "notes.txt", "good").run().assert_model_missed("linted 1 file");
    std::fs::remove_file(sandbox.path("notes.txt")).unwrap();
    writing(&sandbox, "notes.txt", "bad").run().assert_model_saw("linted 1 file");
}

#[test]
#[ignore = "needs the real client"]
fn stop_gate_sends_claude_back_once() {
    let sandbox = sandbox_with("stop-gate", &["command=gate"]);
    let client = Client::new(&sandbox);
    sandbox.write_script("../bin/gate", "true");
    let turns_when_passing = client.run().requests.len();

    // On exit 2, the client would take this wording for a missing script and let Claude stop.
    let failure = "fixture.json: No such file or directory";
    sandbox.write_script("../bin/gate", &format!("echo '{failure}' >&2; exit 1"));
    let run = client.run();

    run.assert_model_saw(failure);
    assert_eq!(run.requests.len(), turns_when_passing + 1);
}

#[test]
#[ignore = "needs the real client"]
fn notify_tells_the_desktop_that_claude_is_done() {
    let sandbox = sandbox_with("notify", &[]);
    sandbox.write_script("../bin/notify-send", r#"echo "$*" >> "$HOME/notified""#);

    Client::new(&sandbox).run();
    assert_contains(&sandbox.read("~/notified"), "Claude");
}

#[test]
#[ignore = "needs the real client"]
fn audit_log_holds_one_json_line_for_each_tool_call() {
    let sandbox = sandbox_with("audit-log", &[]);
    let commands = ["echo first", "echo second"];

    let client = Client::new(&sandbox).calling_bash(commands[0]).calling_bash(commands[1]);
    let log = files_saved_by(&sandbox, client).concat();

    assert_eq!(log.lines().count(), commands.len(), "{log}");
    for (line, command) in log.lines().zip(commands) {
        assert_contains(&parse(line).to_string(), command);
    }
}

#[test]
#[ignore = "needs the real client"]
fn compact_save_keeps_the_transcript() {
    let sandbox = sandbox_with("compact-save", &[]);
    Client::new(&sandbox).calling_bash("echo worth keeping").run();

    let saved = files_saved_by(&sandbox, Client::new(&sandbox).continuing_with("/compact"));

    assert_eq!(saved.len(), 1);
    assert_contains(&saved[0], "echo worth keeping");
}

#[test]
#[ignore = "needs the real client"]
fn capture_saves_a_payload_that_test_can_replay() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["add", "PreToolUse", "capture"]);
    sandbox.commit_all("Install the hook");

    let saved = files_saved_by(&sandbox, Client::new(&sandbox).calling_bash("echo caught"));
    assert_eq!(saved.len(), 1);
    assert_eq!(parse(&saved[0])["tool_input"]["command"], "echo caught");

    let payload = sandbox.write("~/payload.json", &saved[0]);
    let report = sandbox.json(&["test", "--payload", payload.to_str().unwrap()]);
    assert_eq!(report["results"][0]["status"], "pass", "{report:#}");
}
