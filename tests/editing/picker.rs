//! With no HOOK on a terminal, the commands ask.

use rexpect::session::spawn_command;

use crate::common::*;
use crate::support::{PROJECT, Sandbox};

/// Runs hookman on a terminal, picks the hook that `typed` finds, and waits for `done`.
fn pick(sandbox: &Sandbox, args: &[&str], typed: &str, done: &str) {
    let mut command = sandbox.command("/bin/sh");
    command.args(["-c", "stty rows 24 cols 100 <&2; exec \"$0\" \"$@\" <&2", env!("CARGO_BIN_EXE_hookman")]);
    command.args(args).env("TERM", "xterm");
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string(&format!("Hook to {}", args[0])).unwrap();
    terminal.send(&format!("{typed}\r")).and_then(|_| terminal.flush()).unwrap();
    terminal.exp_string(done).unwrap();
}

#[test]
fn each_command_offers_a_picker() {
    let sandbox = Sandbox::new();
    ["date", "whoami", "uname"].iter().for_each(|command| add(&sandbox, command));
    pick(&sandbox, &["disable"], "whoami", "Disabled whoami");
    pick(&sandbox, &["enable"], "", "Enabled whoami");
    pick(&sandbox, &["edit", "--async"], "whoami", "of whoami");
    pick(&sandbox, &["move", "--to", "local"], "uname", "Moved uname");
    pick(&sandbox, &["remove"], "whoami", "Removed whoami");
    assert_eq!(commands(&sandbox, PROJECT), ["date"]);
}

#[test]
fn namesakes_are_told_apart_by_their_commands_and_the_log_names_the_choice() {
    let sandbox = Sandbox::new();
    ["date -u", "date --iso"].iter().for_each(|command| add(&sandbox, command));
    pick(&sandbox, &["remove", "date"], "--iso", "Removed date");
    assert_eq!(commands(&sandbox, PROJECT), ["date -u"]);
    assert_eq!(log(&sandbox)[0]["command"], "hookman remove date (chose Stop:date)");
}
