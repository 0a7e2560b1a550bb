//! Small steps that several modules share.

use serde_json::Value;

use crate::support::{Outcome, Sandbox};

pub const REMINDER: &str = "tooling/claude-hooks/reminder.sh";
pub const DEFAULT_TEXT: &str = "Reminder: don't act on what you haven't verified.";

/// Runs hookman with arguments that hold no spaces. It must exit 0.
#[track_caller]
pub fn ok(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.ok(&words(line))
}

/// The same for a refusal, which must leave the project and the home folder as they were.
#[track_caller]
pub fn refused(sandbox: &Sandbox, line: &str) -> Outcome {
    refused_with(sandbox, &words(line))
}

#[track_caller]
pub fn refused_with(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    let before = sandbox.snapshot();
    let outcome = sandbox.refused(args);
    before.assert_same(&sandbox.snapshot());
    outcome
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Every handler of an event in a settings file.
#[track_caller]
pub fn handlers(sandbox: &Sandbox, file: &str, event: &str) -> Vec<Value> {
    let groups = sandbox.read_json(file)["hooks"][event].as_array().cloned().unwrap_or_default();
    groups.iter().flat_map(|group| group["hooks"].as_array().unwrap().clone()).collect()
}

#[track_caller]
pub fn commands(sandbox: &Sandbox, file: &str, event: &str) -> Vec<String> {
    let command = |handler: &Value| handler["command"].as_str().unwrap().to_owned();
    handlers(sandbox, file, event).iter().map(command).collect()
}

/// What the first hook gives Claude when `hookman test` runs in a folder.
#[track_caller]
pub fn context_in(sandbox: &Sandbox, folder: &str, flags: &[&str]) -> Value {
    let report = sandbox.run_in(folder, &[&["test", "--json"], flags].concat()).exits(0).json();
    report["results"][0]["verdict"]["context"].clone()
}

/// Runs a line in a shell that has hookman on its `PATH`.
pub fn shell(sandbox: &Sandbox, program: &str, folder: &str, line: &str) -> Outcome {
    put_hookman_on_path(sandbox);
    Outcome::of(sandbox.command(program).args(["-c", line]).current_dir(sandbox.path(folder)))
}

pub fn put_hookman_on_path(sandbox: &Sandbox) {
    if !sandbox.exists("../bin/hookman") {
        sandbox.link("../bin/hookman", env!("CARGO_BIN_EXE_hookman"));
    }
}

/// Tests that need another program pass over it where it is not installed.
pub fn has(sandbox: &Sandbox, program: &str) -> bool {
    let found = shell(sandbox, "sh", ".", &format!("command -v {program}")).status == Some(0);
    if !found {
        eprintln!("{program} is not installed, so it is not tested");
    }
    found
}

/// Writes a template that prints `body` on SessionStart.
pub fn write_template(sandbox: &Sandbox, file: &str, body: &str) {
    sandbox.write(file, format!("#!/bin/sh\n# Say something\n#\n# events: SessionStart\n\necho {body}\n"));
}

pub fn append(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(file, sandbox.read(file) + text);
}
