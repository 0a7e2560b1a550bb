//! Bare `add`, through a pseudo-terminal.

use std::process::{Command, Stdio};

use rexpect::{
    process::WaitStatus,
    session::{PtySession, spawn_command},
};

use crate::{common::*, support::*};

/// Far above any real run. It turns a hang into a failure.
const HANG_LIMIT_MS: u64 = 60_000;
const HIDE_CURSOR: &str = "\x1b[?25l";
const SHOW_CURSOR: &str = "\x1b[?25h";

/// Each question, and what to type.
const STOP_GATE: [(&str, &str); 5] = [
    ("Template", "stpgate\r"),
    ("Event", "\r"),
    ("Scope", "\r"),
    ("command:", "echo 'a b'\r"),
    ("Write this?", "y"),
];

pub fn on_terminal(mut command: Command) -> PtySession {
    command.stdin(Stdio::inherit()).env("TERM", "xterm");
    spawn_command(command, Some(HANG_LIMIT_MS)).unwrap()
}

/// Returns the exit status and all that was shown.
fn converse(sandbox: &Sandbox, line: &str, answers: &[(&str, &str)]) -> (i32, String) {
    let mut command = sandbox.hookman(&words(line));
    command.env("NO_COLOR", "1");
    let (mut session, mut shown) = (on_terminal(command), String::new());
    for (question, keys) in answers {
        shown += &(session.exp_string(question).unwrap() + question);
        session.send(keys).unwrap();
        session.flush().unwrap();
    }
    shown += &session.exp_eof().unwrap();
    match session.process().wait().unwrap() {
        WaitStatus::Exited(_, status) => (status, shown),
        other => panic!("{other:?}: {shown}"),
    }
}

#[test]
fn it_asks_shows_the_diff_and_writes() {
    let sandbox = Sandbox::new();
    let (status, shown) = converse(&sandbox, "add", &STOP_GATE);
    assert_eq!(status, 0, "{shown}");
    assert_contains(shown.split("Write this?").next().unwrap(), "HOOK_COMMAND");
    assert!(commands(&sandbox, PROJECT, "Stop")[0].starts_with(r"HOOK_COMMAND='echo '\''a b'\''' "));
    ok(&sandbox, "log").says("hookman add stop-gate --scope project --set command=");
    ok(&sandbox, "test");
}

#[test]
fn it_takes_another_event_and_scope() {
    let sandbox = Sandbox::new();
    let answers = [
        ("Template", "reminder\r"),
        ("Event", "SessionStart\r"),
        ("Scope", "j\r"),
        ("text (optional)", "\r"),
        ("Write this?", "\r"),
    ];
    assert_eq!(converse(&sandbox, "add", &answers).0, 0);
    assert_eq!(handlers(&sandbox, LOCAL, "SessionStart").len(), 1);
}

#[test]
fn it_does_not_ask_what_the_flags_have_said() {
    let sandbox = Sandbox::new();
    converse(
        &sandbox,
        "add SessionStart -g --set text=hi",
        &[("Template", "remind\r"), ("Write this?", "y")],
    );
    assert!(commands(&sandbox, USER, "SessionStart")[0].starts_with("HOOK_TEXT=hi "));
}

#[test]
fn typing_a_templates_name_picks_it() {
    let sandbox = Sandbox::new();
    for template in sandbox.json(&["templates"])["templates"].as_array().unwrap() {
        let name = template["name"].as_str().unwrap();
        let (_, shown) = converse(&sandbox, "add", &[("Template", &format!("{name}\r")), ("Event", "\x03")]);
        assert_contains(&shown, &format!(": {name}  "));
    }
}

#[test]
fn no_writes_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot_of("../");
    let (status, shown) = converse(&sandbox, "add", &[&STOP_GATE[..4], &[("Write this?", "n")]].concat());
    assert_eq!(status, 0);
    assert_contains(&shown, "Nothing was written.");
    before.assert_same(&sandbox.snapshot_of("../"));
}

#[test]
fn ctrl_c_at_any_question_restores_the_cursor_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot_of("../");
    for (answered, (question, _)) in STOP_GATE.iter().enumerate() {
        let (status, shown) =
            converse(&sandbox, "add", &[&STOP_GATE[..answered], &[(question, "\x03")]].concat());
        assert_eq!(status, 130, "{shown}");
        assert!(shown.rfind(SHOW_CURSOR) > shown.rfind(HIDE_CURSOR), "{shown:?}");
        before.assert_same(&sandbox.snapshot_of("../"));
    }
}
