//! Starts one hook the way the client does.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use serde_json::Value;

use super::request;
use crate::{
    error::plain_words,
    lint,
    protocol::{
        Event,
        event::Quirk,
        verdict::{Ending, Outcome},
    },
    settings::{Hook, Source},
    shell::quote,
    sys::{
        capture::{self, Capture, Turn},
        disk::{Content, Disk},
        platform, process,
    },
};

pub struct Launcher<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    /// The `env` of the settings files.
    pub env: &'a [(String, String)],
    pub scratch: &'a Path,
    pub timeout: Duration,
}

pub struct Fired {
    pub outcome: Outcome,
    pub duration: Duration,
    pub overflowed: bool,
    pub lingered: bool,
    /// Held for as long as the output is.
    _turn: Option<Turn>,
}

impl Fired {
    /// Reads the output back, which may have to wait for another hook's to be judged.
    pub fn new(ending: Ending, duration: Duration, stdout: Capture, stderr: Capture) -> Self {
        let _turn = capture::wait_for_turn(stdout.length + stderr.length);
        let outcome = match (stdout.into_text(), stderr.into_text()) {
            (Ok(stdout), Ok(stderr)) => Outcome { ending, stdout, stderr },
            (Err(error), _) | (_, Err(error)) => {
                Outcome::failed(format!("hookman cannot read the output back: {}", plain_words(&error)))
            }
        };
        Self { outcome, duration, overflowed: false, lingered: false, _turn }
    }

    pub fn silent(ending: Ending, duration: Duration) -> Self {
        Self::new(ending, duration, Capture::default(), Capture::default())
    }
}

/// A variable of the client's: from the `env` of the settings, or else inherited.
pub fn variable(env: &[(String, String)], name: &str) -> Option<String> {
    let from_settings = env.iter().rfind(|(set, _)| set == name).map(|(_, value)| value.clone());
    from_settings.or_else(|| std::env::var(name).ok())
}

/// hookman may itself be running inside a session, whose variables are not this hook's.
fn is_withheld(name: &str) -> bool {
    name.starts_with("OTEL_")
        || name.starts_with("CLAUDE_PLUGIN_")
        || ["CLAUDE_ENV_FILE", "CLAUDE_EFFORT"].contains(&name)
}

/// The C library would hand such a file to /bin/sh, but the client does not.
fn lacks_shebang(program: &Path) -> bool {
    let is_bare_text = |start: Content| {
        start.is_executable() && !start.bytes.starts_with(b"#!") && !start.bytes.contains(&0)
    };
    platform::HAS_MODES && Disk::default().head(program, 256).is_some_and(is_bare_text)
}

impl Launcher<'_> {
    pub fn fire(&self, payload: &Value) -> Fired {
        let (handler, start) = (&self.hook.handler, Instant::now());
        match handler.command() {
            Some(_) => {
                self.run(payload).unwrap_or_else(|why| Fired::silent(Ending::Failed(why), start.elapsed()))
            }
            None => request::post(handler, self.env, payload, self.timeout),
        }
    }

    fn placeholders(&self) -> impl Iterator<Item = (&'static str, String)> {
        Source::PLACEHOLDERS
            .into_iter()
            .filter_map(|name| Some((name, platform::shell_path(&self.hook.source.placeholder(name)?))))
    }

    /// The program and its arguments.
    fn words(&self) -> Vec<String> {
        let (handler, text) = (&self.hook.handler, self.hook.handler.command().unwrap_or_default());
        let fill = |word: &str| {
            self.placeholders()
                .fold(word.to_owned(), |word, (name, folder)| word.replace(&format!("${{{name}}}"), &folder))
        };
        match handler.args() {
            Some(args) => [text].into_iter().chain(args).map(fill).collect(),
            None if handler.uses_powershell() => {
                ["pwsh", "-NoProfile", "-NonInteractive", "-Command", text].map(str::to_owned).into()
            }
            None => {
                let prefix =
                    variable(self.env, "CLAUDE_CODE_SHELL_PREFIX").filter(|prefix| !prefix.is_empty());
                let wrapped = prefix.map(|prefix| format!("{} {}", quote(&prefix), quote(text)));
                vec![
                    platform::shell().to_string_lossy().into(),
                    "-c".into(),
                    wrapped.unwrap_or_else(|| text.into()),
                ]
            }
        }
    }

    fn command(&self, payload: &Value) -> Result<Command, String> {
        let (source, words) = (&self.hook.source, self.words());
        if let Some(name) = lint::refused_placeholder(self.hook) {
            return Err(format!("the client refuses ${{{name}}} outside a plugin"));
        }
        let program = source.workspace.project.join(&words[0]);
        let is_path = self.hook.handler.args().is_some() && words[0].contains('/');
        if is_path && lacks_shebang(&program) {
            return Err(format!("cannot start {}: it has no shebang", words[0]));
        }
        let mut command = if is_path { Command::new(program) } else { Command::new(&words[0]) };
        command.args(&words[1..]).current_dir(&source.workspace.project);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_withheld)) {
            command.env_remove(name);
        }
        command.envs(self.env.iter().map(|(name, value)| (name, value))).envs(self.placeholders()).envs([
            ("CLAUDECODE", "1"),
            ("CLAUDE_CODE_SESSION_ID", payload["session_id"].as_str().unwrap_or_default()),
            ("CLAUDE_PID", &std::process::id().to_string()),
            ("CLAUDE_CODE_ENTRYPOINT", "cli"),
            ("CLAUDE_CODE_SESSION_ATTENDED", "1"),
            ("CLAUDE_CODE_CHILD_SESSION", "1"),
            ("AI_AGENT", "claude-code"),
            ("HOOKMAN_TEST", "1"),
        ]);
        command.envs(payload["effort"]["level"].as_str().map(|level| ("CLAUDE_EFFORT", level)));
        command.envs(
            self.event.has(Quirk::HasEnvFile).then(|| ("CLAUDE_ENV_FILE", self.scratch.join("env.sh"))),
        );
        Ok(command)
    }

    fn run(&self, payload: &Value) -> Result<Fired, String> {
        let (command, input) = (self.command(payload)?, format!("{payload}\n").into());
        if let Some(data) = self.hook.source.placeholder("CLAUDE_PLUGIN_DATA") {
            // The client makes this folder for a plugin. If it cannot be made, the hook will say so.
            let _ = fs::create_dir_all(data);
        }
        let start = Instant::now();
        let finished = process::run(command, input, self.timeout)
            .map_err(|error| format!("cannot start {}: {}", self.words()[0], plain_words(&error)))?;
        let duration = start.elapsed();
        let ending = match finished.status {
            None => Ending::TimedOut,
            Some(status) => status.code().map_or_else(
                || Ending::Signalled(platform::signal_of(status).unwrap_or_default()),
                Ending::Exited,
            ),
        };
        let fired = Fired::new(ending, duration, finished.stdout, finished.stderr);
        Ok(Fired { overflowed: finished.overflowed, lingered: finished.lingered, ..fired })
    }

    /// A shell line that gives the hook the payload in `file`.
    pub fn by_hand(&self, file: &Path) -> String {
        let file = platform::shell_path(file);
        match self.hook.handler.command() {
            None => format!(
                "curl -H 'Content-Type: application/json' --data-binary @{} {}",
                quote(&file),
                quote(&self.hook.handler.summary())
            ),
            Some(_) => {
                let variables: String =
                    self.placeholders().map(|(name, folder)| format!("{name}={} ", quote(&folder))).collect();
                let words: Vec<String> = self.words().iter().map(|word| quote(word).into_owned()).collect();
                let project = platform::shell_path(&self.hook.source.workspace.project);
                format!(
                    "cd {} && HOOKMAN_TEST=1 {variables}{} < {}",
                    quote(&project),
                    words.join(" "),
                    quote(&file)
                )
            }
        }
    }
}
