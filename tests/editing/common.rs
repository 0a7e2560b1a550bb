//! Shorthands for the modules of this crate.

use std::process::Command;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, command_handler};

pub const REMINDER: &[&str] = &["add", "UserPromptSubmit", "reminder"];
pub const SCRIPT: &str = "tooling/claude-hooks/reminder.sh";
pub const SIDECAR: &str = ".claude/hookman.json";

/// A sandbox whose project file holds this.
pub fn project_with(content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, content);
    sandbox
}

/// A group whose handlers run these commands.
pub fn group(commands: &[&str]) -> Value {
    json!({"hooks": commands.iter().map(|command| command_handler(command)).collect::<Vec<_>>()})
}

/// Wires `command` to Stop in the project.
#[track_caller]
pub fn add(sandbox: &Sandbox, command: &str) {
    sandbox.ok(&["add", "Stop", "--command", command]);
}

/// Changes a JSON file as another tool would, which also reformats it.
pub fn edit_by_hand(sandbox: &Sandbox, file: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = sandbox.read_json(file);
    edit(&mut value);
    sandbox.write(file, value.to_string());
}

/// Every command in a settings file, in order.
pub fn commands(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let settings = if sandbox.exists(file) { sandbox.read_json(file) } else { json!({}) };
    let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
    let groups = events.flat_map(|groups| groups.as_array().unwrap());
    let handlers = groups.flat_map(|group| group["hooks"].as_array().unwrap());
    handlers.map(|handler| handler["command"].as_str().unwrap().to_owned()).collect()
}

/// The entries of `log`, newest first.
pub fn log(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json(&["log"])["changes"].as_array().unwrap().clone()
}

/// The number of the newest change, as an argument.
pub fn newest(sandbox: &Sandbox) -> String {
    log(sandbox)[0]["number"].to_string()
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Whether strace can tamper with system calls here. CI must have it.
pub fn has_strace() -> bool {
    let works = Command::new("strace").args(["-o", "/dev/null", "true"]).output();
    let works = works.is_ok_and(|output| output.status.success());
    assert!(works || std::env::var_os("CI").is_none(), "CI needs a working strace");
    works
}

/// hookman under strace, which does `tamper` to the main thread's `nth` use of a system call.
pub fn tampered(sandbox: &Sandbox, calls: &str, tamper: &str, nth: &str, args: &[&str]) -> Command {
    let mut command = sandbox.command("strace");
    command.arg("-o").arg(sandbox.path("../trace")).arg(format!("--trace={calls}"));
    command
        .arg(format!("--inject={calls}:{tamper}:when={nth}"))
        .arg(env!("CARGO_BIN_EXE_hookman"))
        .args(args);
    command
}

/// Whether `text` can be made from `original` by insertions alone.
pub fn only_inserts(original: &[u8], text: &[u8]) -> bool {
    let mut rest = text.iter();
    original.iter().all(|byte| rest.any(|other| other == byte))
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
