//! Starts the real client in a sandbox, and reports what it did.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::model::{Model, ToolCall};
use crate::support::{Outcome, Sandbox};

/// One non-interactive run of the client, not yet started.
pub struct Client<'a> {
    sandbox: &'a Sandbox,
    folder: &'a str,
    prompt_args: Vec<&'a str>,
    calls: Vec<ToolCall>,
}

pub struct Run {
    /// What the client sent to its model.
    pub requests: Vec<Value>,
    outcome: Outcome,
}

impl<'a> Client<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self { sandbox, folder: ".", prompt_args: vec!["hi"], calls: Vec::new() }
    }

    pub fn started_in(self, folder: &'a str) -> Self {
        Self { folder, ..self }
    }

    /// Sends `prompt` to the conversation of the previous run.
    pub fn continuing_with(self, prompt: &'a str) -> Self {
        Self { prompt_args: vec![prompt, "--continue"], ..self }
    }

    /// Adds a turn in which the model calls this tool.
    pub fn calling(mut self, name: &'static str, input: Value) -> Self {
        self.calls.push(ToolCall { name, input });
        self
    }

    pub fn calling_bash(self, command: &str) -> Self {
        self.calling("Bash", json!({"command": command}))
    }

    #[track_caller]
    pub fn run(&self) -> Run {
        let model = Model::start(&self.calls);
        let mut command = self.command(&model);
        command.arg("-p").args(&self.prompt_args);
        command.args(["--output-format", "stream-json", "--verbose", "--include-hook-events"]);
        command.args(["--allowedTools", "Bash,Read,Write,Edit"]);
        let outcome = Outcome::of(&mut command).exits(0);
        Run { requests: model.requests(), outcome }
    }

    /// Runs one of the client's own commands, such as `plugin install`.
    #[track_caller]
    pub fn subcommand(&self, args: &[&str]) {
        Outcome::of(self.command(&Model::start(&[])).args(args)).exits(0);
    }

    fn command(&self, model: &Model) -> Command {
        assert_offline();
        let mut command = self.sandbox.command(binary());
        command
            .current_dir(self.sandbox.path(self.folder))
            .env("SHELL", "/bin/bash")
            .env("ANTHROPIC_BASE_URL", &model.url)
            .env("ANTHROPIC_API_KEY", "stand-in")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("CLAUDE_CODE_TMPDIR", self.sandbox.path("../tmp"));
        command
    }
}

impl Run {
    pub fn model_saw(&self, text: &str) -> bool {
        self.requests.iter().any(|request| holds_text(&request["messages"], text))
    }

    #[track_caller]
    pub fn assert_model_saw(&self, text: &str) {
        assert!(self.model_saw(text), "the model never saw {text:?}: {}", self.outcome);
    }

    #[track_caller]
    pub fn assert_model_missed(&self, text: &str) {
        assert!(!self.requests.is_empty(), "the model was never asked: {}", self.outcome);
        assert!(!self.model_saw(text), "the model saw {text:?}: {}", self.outcome);
    }

    /// The client's record of each hook that it ran.
    pub fn hook_responses(&self) -> Vec<Value> {
        let events = self.outcome.stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["subtype"] == "hook_response").collect()
    }
}

fn holds_text(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| holds_text(item, text)),
        Value::Object(members) => members.values().any(|member| holds_text(member, text)),
        _ => false,
    }
}

fn binary() -> PathBuf {
    let path =
        env::var_os("HOOKMAN_CLAUDE").expect("HOOKMAN_CLAUDE must name the client; use .ci/real-client");
    fs::canonicalize(&path).unwrap_or_else(|error| panic!("no client at HOOKMAN_CLAUDE={path:?}: {error}"))
}

fn assert_offline() {
    // Unlike /sys/class/net, this file follows the network namespace of its reader.
    let table = fs::read_to_string("/proc/net/dev").expect("these tests need Linux");
    let interfaces: Vec<_> = table.lines().filter_map(|row| Some(row.split_once(':')?.0.trim())).collect();
    assert_eq!(interfaces, ["lo"], "the client may only run with loopback alone; use .ci/real-client");
}
