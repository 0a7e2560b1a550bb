//! `explain` names the very hooks that the client runs.

use serde_json::{Value, json};

use crate::client::Client;
use crate::support::{LOCAL, PROJECT, Sandbox, USER, command_handler, wiring};

const EVENT: &str = "UserPromptSubmit";

/// Wires a hook that leaves `mark` in `~/fired`.
fn wire_mark(sandbox: &Sandbox, file: &str, mark: &str) {
    let handler = command_handler(&format!(r#"echo {mark} >> "$HOME/fired""#));
    sandbox.write_json(file, &wiring(EVENT, None, handler));
}

fn mark_of(hook: &Value) -> &str {
    hook["handler"]["command"].as_str().unwrap().split(' ').nth(1).unwrap()
}

fn sorted<'a>(marks: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut marks: Vec<_> = marks.collect();
    marks.sort_unstable();
    marks
}

#[track_caller]
fn assert_both_fire(sandbox: &Sandbox, folder: &str, flags: &[&str], marks: &[&str]) {
    Client::new(sandbox).started_in(folder).run();
    assert_eq!(sorted(sandbox.read("~/fired").lines()), marks, "what the client ran");

    let report = sandbox.run_in(folder, &[&["explain", EVENT, "--json"], flags].concat()).exits(0).json();
    let firing = report["hooks"].as_array().unwrap().iter().filter(|hook| hook["fires"] == true);
    assert_eq!(sorted(firing.map(mark_of)), marks, "what hookman said: {report:#}");
}

#[test]
#[ignore = "needs the real client"]
fn agrees_on_plugins() {
    let sandbox = Sandbox::new();
    let plugins = ["enabled", "disabled", "uninstalled"];
    for name in plugins {
        sandbox.write_json(&format!("../market/{name}/.claude-plugin/plugin.json"), &json!({"name": name}));
        wire_mark(&sandbox, &format!("../market/{name}/hooks/hooks.json"), name);
    }
    let entries = plugins.map(|name| json!({"name": name, "source": format!("./{name}")}));
    let marketplace = json!({"name": "market", "owner": {"name": "Test"}, "plugins": entries});
    sandbox.write_json("../market/.claude-plugin/marketplace.json", &marketplace);
    wire_mark(&sandbox, PROJECT, "project");

    let client = Client::new(&sandbox);
    client.subcommand(&["plugin", "marketplace", "add", sandbox.path("../market").to_str().unwrap()]);
    client.subcommand(&["plugin", "install", "enabled@market"]);
    client.subcommand(&["plugin", "install", "disabled@market"]);
    client.subcommand(&["plugin", "disable", "disabled@market"]);
    // The client reads a folder marketplace in place, not the copy that it installed.
    wire_mark(&sandbox, "../market/enabled/hooks/hooks.json", "enabled-and-edited");

    assert_both_fire(&sandbox, ".", &[], &["enabled-and-edited", "project"]);
}

#[test]
#[ignore = "needs the real client"]
fn agrees_in_a_linked_worktree() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("Start");
    sandbox.git(&["worktree", "add", "../linked"]);
    wire_mark(&sandbox, USER, "user");
    wire_mark(&sandbox, PROJECT, "main-project");
    wire_mark(&sandbox, LOCAL, "main-local");
    wire_mark(&sandbox, &format!("../linked/{PROJECT}"), "linked-project");
    wire_mark(&sandbox, &format!("../linked/{LOCAL}"), "linked-local");

    assert_both_fire(&sandbox, "../linked", &[], &["linked-local", "linked-project", "main-local", "user"]);
}

#[test]
#[ignore = "needs the real client"]
fn agrees_on_a_start_from_a_subfolder() {
    let sandbox = Sandbox::new();
    wire_mark(&sandbox, USER, "user");
    wire_mark(&sandbox, PROJECT, "root-project");
    wire_mark(&sandbox, LOCAL, "root-local");
    wire_mark(&sandbox, &format!("apps/{LOCAL}"), "between-local");
    wire_mark(&sandbox, &format!("apps/web/{LOCAL}"), "web-local");

    assert_both_fire(&sandbox, "apps/web", &["--here"], &["root-local", "user", "web-local"]);
}
