//! hookman on a pseudo-terminal.

use rexpect::{
    process::WaitStatus,
    session::{PtySession, spawn_command},
};

use crate::support::Sandbox;

pub const DOWN: &str = "j";
pub const ENTER: &str = "\r";
pub const ESCAPE: &str = "\x1b";

pub struct Terminal {
    session: PtySession,
    shown: String,
}

impl Terminal {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.hookman(args);
        command.stdin(std::process::Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        Self { session: spawn_command(command, Some(60_000)).unwrap(), shown: String::new() }
    }

    /// Waits for the text, and then types.
    pub fn answer(mut self, question: &str, keys: &str) -> Self {
        self.shown += &self.session.exp_string(question).unwrap();
        self.session.send(keys).unwrap();
        self.session.flush().unwrap();
        self
    }

    /// The exit status, and all that was shown.
    pub fn finish(mut self) -> (i32, String) {
        self.shown += &self.session.exp_eof().unwrap();
        match self.session.process().wait().unwrap() {
            WaitStatus::Exited(_, status) => (status, self.shown),
            other => panic!("{other:?}: {}", self.shown),
        }
    }
}
