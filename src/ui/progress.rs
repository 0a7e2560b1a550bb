use std::{
    io::{self, IsTerminal},
    sync::Mutex,
};

use dialoguer::console::Term;

use super::Ui;

/// A counter on one line of the terminal. Elsewhere it draws nothing.
pub struct Progress {
    terminal: Option<Term>,
    done: Mutex<usize>,
    steps: usize,
}

impl Ui {
    pub fn progress(&self, steps: usize) -> Progress {
        let terminal = (!self.json && io::stderr().is_terminal()).then(Term::stderr);
        let progress = Progress { terminal, done: Mutex::new(0), steps };
        progress.inc(0);
        progress
    }
}

impl Progress {
    pub fn inc(&self, steps: usize) {
        if let (Some(terminal), Ok(mut done)) = (&self.terminal, self.done.lock()) {
            *done += steps;
            // Progress that cannot be drawn is no reason to stop.
            let _ = terminal.write_str(&format!("\rTesting hooks: {done}/{} done", self.steps));
        }
    }

    pub fn finish_and_clear(&self) {
        self.terminal.iter().for_each(|terminal| drop(terminal.clear_line()));
    }
}
