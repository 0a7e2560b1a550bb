//! Running a process to its end, and assertions on what it printed.

use std::fmt;
use std::process::{Command, Stdio};
use std::sync::{RwLock, mpsc};
use std::thread;
use std::time::Duration;

use serde_json::Value;

/// Turns a hang into a failure. It is far above any real run, so load cannot trip it.
const HANG_LIMIT: Duration = Duration::from_secs(120);

/// Held for writing while a file is open. A child forked by another test in that moment would
/// inherit the handle, and running the file would then fail with "Text file busy".
pub(super) static FORKING: RwLock<()> = RwLock::new(());

/// A finished process. `Display` shows all of it, for assertion messages.
pub struct Outcome {
    /// `None` when a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    command_line: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let arguments: Vec<_> = command.get_args().collect();
        let command_line = format!("{:?} {arguments:?}", command.get_program());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let spawned = {
            let _forking = FORKING.read();
            command.spawn()
        };
        let child = spawned.unwrap_or_else(|error| panic!("cannot start {command_line}: {error}"));
        let pid = child.id();
        let (sender, finished) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait_with_output()));
        let Ok(output) = finished.recv_timeout(HANG_LIMIT) else {
            let kill = format!("kill -KILL {pid}");
            let _ = Command::new("/bin/sh").args(["-c", &kill]).status();
            panic!("{command_line} hung");
        };
        let output = output.unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            command_line,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert!(self.status == Some(status), "wanted exit {status}: {self}");
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "wanted {text:?}: {self}");
        self
    }

    /// Asserts that neither stdout nor stderr holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "did not want {text:?}: {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not JSON ({error}): {self}"),
        }
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => writeln!(f, "{} exited {status}", self.command_line)?,
            None => writeln!(f, "{} was killed", self.command_line)?,
        }
        write!(f, "--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "wanted {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not want {part:?} in:\n{text}");
}
