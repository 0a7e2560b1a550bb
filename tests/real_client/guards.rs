//! Each guard template stops the client from doing what it otherwise would.

use serde_json::json;

use crate::client::Client;
use crate::support::Sandbox;

/// Claude calls a stub named `program`, by its full path, so nothing is harmed if a guard fails.
fn assert_guard_refuses(add: &[&str], program: &str, refused: &[&str], allowed: &str) {
    let sandbox = Sandbox::new();
    let stub = sandbox.write_script(&format!("../stubs/{program}"), r#"echo "$*" >> "$HOME/ran""#);
    let attempts = [refused, &[allowed]].concat();
    let client = attempts.iter().fold(Client::new(&sandbox), |client, arguments| {
        client.calling_bash(&format!("{} {arguments}", stub.display()))
    });
    let assert_only_runs = |expected: &[&str]| {
        sandbox.write("~/ran", "");
        client.run();
        assert_eq!(sandbox.read("~/ran").lines().collect::<Vec<_>>(), expected);
    };

    assert_only_runs(&attempts);
    sandbox.ok(add);
    assert_only_runs(&[allowed]);
}

#[test]
#[ignore = "needs the real client"]
fn guard_bash_refuses_a_recursive_delete_outside_the_project() {
    assert_guard_refuses(&["add", "PreToolUse", "guard-bash"], "rm", &["-rf ../home/notes"], "-rf build");
}

#[test]
#[ignore = "needs the real client"]
fn guard_git_refuses_to_lose_work_or_push_to_a_protected_branch() {
    assert_guard_refuses(
        &["add", "PreToolUse", "guard-git", "--set", "protected=release"],
        "git",
        &["reset --hard", "push --force origin topic", "push origin release"],
        "push --force-with-lease origin topic",
    );
}

#[test]
#[ignore = "needs the real client"]
fn protect_paths_keeps_secrets_from_the_model() {
    let sandbox = Sandbox::new();
    let files = [(".env", "COLOUR=teal"), ("prod.vault", "SHAPE=oval"), (".env.example", "SIZE=large")];
    let client = files.iter().fold(Client::new(&sandbox), |client, (name, content)| {
        client.calling("Read", json!({"file_path": sandbox.write(name, content)}))
    });
    let seen = || {
        let run = client.run();
        files.map(|(_, content)| run.model_saw(content))
    };

    assert_eq!(seen(), [true, true, true]);
    sandbox.ok(&["add", "PreToolUse", "protect-paths", "--set", "patterns=*.vault"]);
    assert_eq!(seen(), [false, false, true]);
}
