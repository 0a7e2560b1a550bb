//! Small projects, and what hookman finds in them.

use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, command_handler, wiring};

pub const SCRIPT: &str = "hooks/hook.sh";
/// The command that runs `SCRIPT`.
pub const RUN: &str = r#""$CLAUDE_PROJECT_DIR"/hooks/hook.sh"#;
pub const REFUSE: &str = "echo refused >&2; exit 2";
pub const DENY: &str = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}"#;

/// A script's body that does `action` for the dangerous sample.
pub fn on_danger(action: &str) -> String {
    format!("case $(cat) in\n  *'rm -rf'*) {action} ;;\nesac")
}

pub fn echo(text: &str) -> String {
    format!("echo '{text}'")
}

/// A handler that runs `SCRIPT`, with these fields over it.
pub fn handler(fields: Value) -> Value {
    let mut handler = command_handler(RUN);
    handler.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    handler
}

/// The settings of a guard on Bash.
pub fn guard(fields: Value) -> Value {
    wiring("PreToolUse", Some("Bash"), handler(fields))
}

pub fn guard_command(command: &str) -> Value {
    guard(json!({"command": command}))
}

/// The settings of a hook that runs `SCRIPT`.
pub fn on(event: &str, matcher: Option<&str>) -> Value {
    wiring(event, matcher, command_handler(RUN))
}

/// What a project holds. Unless it is replaced, `SCRIPT` is a guard that works.
pub struct Project {
    /// Name, content and mode.
    files: Vec<(&'static str, String, u32)>,
    git: Vec<&'static [&'static str]>,
}

pub fn text(settings: impl Into<String>) -> Project {
    Project { files: Vec::new(), git: Vec::new() }.body(&on_danger(REFUSE)).file(PROJECT, settings.into())
}

pub fn project(settings: Value) -> Project {
    text(format!("{settings:#}\n"))
}

/// A project whose one hook runs this shell code.
pub fn hook(event: &str, body: &str) -> Project {
    project(on(event, None)).body(body)
}

impl Project {
    pub fn file(mut self, name: &'static str, content: impl ToString) -> Self {
        self.files.push((name, content.to_string(), 0o644));
        self
    }

    pub fn executable(mut self, name: &'static str, content: impl ToString) -> Self {
        self.files.push((name, content.to_string(), 0o755));
        self
    }

    pub fn script(self, content: impl ToString) -> Self {
        self.executable(SCRIPT, content)
    }

    pub fn body(self, body: &str) -> Self {
        self.script(format!("#!/bin/sh\n{body}\n"))
    }

    pub fn git(mut self, args: &'static [&'static str]) -> Self {
        self.git.push(args);
        self
    }

    pub fn create(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        for (name, content, mode) in &self.files {
            sandbox.write(name, content);
            sandbox.chmod(name, *mode);
        }
        self.git.iter().for_each(|args| drop(sandbox.git(args)));
        sandbox
    }
}

pub fn items(array: &Value) -> Vec<Value> {
    array.as_array().unwrap().clone()
}

/// The text of one field of each object.
pub fn column<'a>(objects: &'a [Value], field: &str) -> Vec<&'a str> {
    objects.iter().map(|object| object[field].as_str().unwrap()).collect()
}

pub fn checked(sandbox: &Sandbox) -> Vec<Value> {
    items(&sandbox.json(&["check"])["findings"])
}

pub fn results(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    items(&sandbox.json(&[&["test", "--trust"], args].concat())["results"])
}

/// Every finding in a report of `test`.
pub fn findings_of(report: &Value) -> Vec<Value> {
    let of_results = items(&report["results"]).into_iter().flat_map(|result| items(&result["findings"]));
    of_results.chain(items(&report["findings"])).collect()
}

/// Each line of a file, as JSON.
pub fn json_lines(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Tries every row, and reports all that are wrong at once.
#[track_caller]
pub fn assert_each<T>(rows: impl IntoIterator<Item = T>, fault: impl Fn(T) -> Option<String>) {
    let faults: Vec<String> = rows.into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
