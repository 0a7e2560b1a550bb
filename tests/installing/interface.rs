//! Help, colour, pipes, `--json` and `--dry-run`.

use std::{io, process::Stdio};

use serde_json::json;

use crate::{common::*, support::*};

#[test]
fn bare_hookman_and_each_help_teach_by_example() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[]).says("hookman add UserPromptSubmit reminder");
    for command in hookman::cli::command().get_subcommands().filter(|command| command.get_name() != "help") {
        let help = sandbox.ok(&[command.get_name(), "--help"]).stdout;
        let (_, examples) = help.split_once("Examples:").expect(&help);
        assert_contains(examples, &format!("hookman {}", command.get_name()));
    }
    ok(&sandbox, "list").says("hookman add");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for line in [
        "",
        "--help",
        "add reminder",
        "add guard-git --json",
        "templates guard-bash",
        "list",
        "completions bash",
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let args: Vec<&str> = line.split_whitespace().collect();
        let output = sandbox.hookman(&args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr)),
            (Some(0), "".into()),
            "{line}"
        );
    }
    assert!(sandbox.exists(REMINDER));
}

#[test]
fn colour_is_for_terminals_unless_no_color_is_set() {
    let mut sandbox = Sandbox::new();
    let on_terminal = |sandbox: &Sandbox| {
        let command = sandbox.hookman(&words("add reminder --dry-run"));
        crate::wizard::on_terminal(command).exp_eof().unwrap()
    };
    ok(&sandbox, "add reminder --dry-run").never_says("\x1b");
    ok(&sandbox, "add reminder --dry-run --color always").says("\x1b[32m");
    assert_contains(&on_terminal(&sandbox), "\x1b[32m");
    sandbox.set_env("NO_COLOR", "1");
    assert_lacks(&on_terminal(&sandbox), "\x1b");
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &wiring("Stop", None, command_handler("true")));
    sandbox.write("plain.sh", "#!/bin/sh\n");
    sandbox.git(&words("init --quiet ../other"));
    let before = sandbox.snapshot_of("../");
    for line in [
        "add guard-git",
        "add reminder -g",
        "add reminder --scope local",
        "add Stop --script plain.sh",
        "new Stop gate",
        "sync ../other",
    ] {
        ok(&sandbox, &format!("{line} --dry-run")).says("\"command\"").says("Dry run").never_says("git add");
    }
    before.assert_same(&sandbox.snapshot_of("../"));
}

#[test]
fn json_is_one_object_for_a_change_a_repeat_and_an_error() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&words("add reminder --dry-run"))["change"], json!(null));
    let added = sandbox.json(&words("add reminder"));
    assert_eq!(added["change"], 1);
    assert!(
        added["files"]
            .as_array()
            .unwrap()
            .contains(&json!({"path": sandbox.path(PROJECT), "action": "create"}))
    );
    assert_contains(added["diff"].as_str().unwrap(), "UserPromptSubmit");
    assert_eq!(sandbox.json(&words("add reminder"))["files"], json!([]));
    assert_eq!(refused(&sandbox, "add remider --json").json()["error"]["help"], "did you mean `reminder`?");
}

#[test]
fn escape_codes_in_a_template_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/hook-templates/odd.sh",
        "#!/bin/sh\n# Odd \x1b[2J\n# events: Stop\n# param: a - \x1b[2J\n",
    );
    for line in ["templates", "templates odd", "add odd --set a=\x1b[2J", "add \x1b[2J"] {
        sandbox.run(&words(line)).never_says("\x1b");
    }
}
