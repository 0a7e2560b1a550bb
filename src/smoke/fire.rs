//! Starts one hook the way the client does.

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    error::plain_words,
    json::Node,
    protocol::{
        Event,
        event::Quirk,
        output::{strict_object, trim},
        verdict::{Ending, Outcome},
    },
    settings::Hook,
    shell::quote,
    sys::{
        http::{self, Reply},
        platform, process,
    },
};

const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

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
}

fn failed(why: String) -> Outcome {
    Outcome { ending: Ending::Failed(why), stdout: String::new(), stderr: String::new() }
}

/// Bad bytes become U+FFFD, as in the client.
fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

impl Launcher<'_> {
    pub fn fire(&self, payload: &Value) -> Fired {
        let start = Instant::now();
        let (outcome, overflowed, lingered) =
            match self.hook.handler.0.text("url").filter(|_| self.hook.handler.command().is_none()) {
                Some(url) => (self.post(url, payload), false, false),
                None => self.run(payload).unwrap_or_else(|why| (failed(why), false, false)),
            };
        Fired { outcome, duration: start.elapsed(), overflowed, lingered }
    }

    fn placeholders(&self) -> impl Iterator<Item = (&'static str, String)> {
        PLACEHOLDERS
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
            None => vec![platform::shell().to_string_lossy().into(), "-c".into(), text.into()],
        }
    }

    fn command(&self, payload: &Value) -> Result<Command, String> {
        let (source, words) = (&self.hook.source, self.words());
        let is_foreign = |name: &&str| {
            source.placeholder(name).is_none()
                && self.hook.handler.summary().contains(&format!("${{{name}}}"))
        };
        if let Some(name) = PLACEHOLDERS.into_iter().find(is_foreign) {
            return Err(format!("the client refuses ${{{name}}} outside a plugin"));
        }
        let program = source.workspace.project.join(&words[0]);
        let is_path = self.hook.handler.args().is_some() && words[0].contains('/');
        // The C library would hand such a file to /bin/sh, but the client does not.
        let lacks_shebang = |start: crate::sys::disk::Content| {
            start.is_executable() && !start.bytes.starts_with(b"#!") && !start.bytes.contains(&0)
        };
        if is_path
            && platform::HAS_MODES
            && crate::sys::disk::Disk::default().head(&program, 256).is_some_and(lacks_shebang)
        {
            return Err(format!("cannot start {}: it has no shebang", words[0]));
        }
        let mut command = if is_path { Command::new(program) } else { Command::new(&words[0]) };
        command.args(&words[1..]).current_dir(&source.workspace.project);
        // hookman may itself be running inside a session, whose variables are not this hook's.
        let is_withheld = |name: &str| {
            name.starts_with("OTEL_")
                || name.starts_with("CLAUDE_PLUGIN_")
                || ["CLAUDE_ENV_FILE", "CLAUDE_EFFORT"].contains(&name)
        };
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

    fn run(&self, payload: &Value) -> Result<(Outcome, bool, bool), String> {
        let finished = process::run(self.command(payload)?, format!("{payload}\n").into(), self.timeout)
            .map_err(|error| format!("cannot start {}: {}", self.words()[0], plain_words(&error)))?;
        let ending = match finished.status {
            None => Ending::TimedOut,
            Some(status) => status.code().map_or_else(
                || Ending::Signalled(platform::signal_of(status).unwrap_or_default()),
                Ending::Exited,
            ),
        };
        let outcome =
            Outcome { ending, stdout: into_text(finished.stdout), stderr: into_text(finished.stderr) };
        Ok((outcome, finished.overflowed, finished.lingered))
    }

    /// `$NAME` and `${NAME}` become the variable's value if the handler allows it, and else nothing.
    fn interpolate(&self, text: &str) -> String {
        let allowed = self.hook.handler.0.get("allowedEnvVars").map_or(&[][..], Node::items);
        let value = |name: &str| {
            allowed.iter().find(|item| item.as_str() == Some(name))?;
            self.env
                .iter()
                .rfind(|(set, _)| set == name)
                .map(|(_, value)| value.clone())
                .or_else(|| std::env::var(name).ok())
        };
        let mut pieces = text.split('$');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |done, piece| {
            let (braced, rest) = piece.strip_prefix('{').map_or((false, piece), |rest| (true, rest));
            let (name, after) = rest
                .split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()));
            match if braced { after.strip_prefix('}') } else { Some(after) }.filter(|_| !name.is_empty()) {
                Some(after) => done + &value(name).unwrap_or_default() + after,
                None => done + "$" + piece,
            }
        })
    }

    fn post(&self, url: &str, payload: &Value) -> Outcome {
        let headers = self.hook.handler.0.get("headers").into_iter().flat_map(Node::members);
        let headers = headers
            .map(|header| {
                (header.key.to_string(), self.interpolate(header.value.as_str().unwrap_or_default()))
            })
            .collect();
        match http::post(url.into(), headers, payload.to_string(), self.timeout) {
            Reply::Answered { status: 200..300, body } => match into_text(body) {
                body if !trim(&body).is_empty() && strict_object(trim(&body)).is_none() => {
                    failed("the reply is neither empty nor a JSON object".into())
                }
                stdout => Outcome { ending: Ending::Exited(0), stdout, stderr: String::new() },
            },
            Reply::Answered { status: status @ 300..400, .. } => {
                failed(format!("the server answered HTTP {status}, and redirects are not followed"))
            }
            Reply::Answered { status, .. } => failed(format!("the server answered HTTP {status}")),
            Reply::TimedOut => Outcome { ending: Ending::TimedOut, ..failed(String::new()) },
            Reply::Failed(why) => failed(format!("the request failed: {why}")),
        }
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
                format!("HOOKMAN_TEST=1 {variables}{} < {}", words.join(" "), quote(&file))
            }
        }
    }
}
