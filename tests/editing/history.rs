//! What `log` holds, and how it stands up to damage and age.

use std::fs;

use serde_json::json;

use crate::common::*;
use crate::support::{PROJECT, Sandbox, USER, assert_contains};

fn numbers(sandbox: &Sandbox, args: &[&str]) -> Vec<u64> {
    let changes = sandbox.json(&[&["log"], args].concat())["changes"].clone();
    changes.as_array().unwrap().iter().map(|change| change["number"].as_u64().unwrap()).collect()
}

#[test]
fn log_shows_this_projects_changes_and_the_user_files() {
    let sandbox = Sandbox::new();
    sandbox.write("../other/.claude/settings.json", "{}");
    add(&sandbox, "date");
    sandbox.run_in("../other", &["add", "Stop", "--command", "pwd"]).exits(0);
    sandbox.run_in("../other", &["add", "Stop", "--command", "id", "-g"]).exits(0);
    assert_eq!(numbers(&sandbox, &[]), [3, 1]);
    assert_eq!(numbers(&sandbox, &["-g"]), [3]);
    assert_eq!(numbers(&sandbox, &["-n", "1"]), [3]);
    sandbox.ok(&["revert"]).says("Reverted change 1");
    sandbox.ok(&["revert", "-g"]).says("Reverted change 3");
    assert!(!sandbox.exists(USER));
}

#[test]
fn an_entry_has_the_documented_fields() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    sandbox.ok(&["revert"]);
    let entry = &log(&sandbox)[1];
    assert_eq!(entry["command"], "hookman add Stop --command date");
    assert_eq!(entry["files"], json!([sandbox.path(PROJECT)]));
    assert_eq!((&entry["outside"], &entry["reverted"]), (&json!(false), &json!(true)));
    assert!(entry["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    sandbox.ok(&["log"]).says("(undoes 1)").says("(reverted)");
}

#[test]
fn hand_edits_to_wiring_and_scripts_are_entries_and_others_are_not() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    edit_by_hand(&sandbox, PROJECT, |settings| settings["permissions"] = json!({"allow": ["Read"]}));
    assert_eq!(log(&sandbox).len(), 1);
    edit_by_hand(&sandbox, PROJECT, |settings| settings["hooks"]["Stop"] = json!([group(&["date"])]));
    assert_contains(&log(&sandbox)[0].to_string(), "hook added: date on Stop");
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# mine\n");
    assert_contains(&log(&sandbox)[0].to_string(), "script edited: reminder.sh");
    let entries = log(&sandbox);
    assert_eq!(entries.iter().map(|entry| entry["outside"] == true).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_damaged_entry_is_reported_and_blocks_nothing_else() {
    for damage in [&b""[..], b"\xff\x00 rubbish", b"{\"version\":1}\n"] {
        let sandbox = Sandbox::new();
        add(&sandbox, "date");
        sandbox.write("../state/changes/1", damage);
        sandbox.ok(&["log"]).says("change 1 is damaged");
        sandbox.refused(&["diff", "1"]).says("damaged");
        sandbox.refused(&["revert", "1"]).says("damaged");
        add(&sandbox, "pwd");
        sandbox.ok(&["revert"]);
        assert_eq!(commands(&sandbox, PROJECT), ["date"]);
    }
}

#[test]
fn a_changed_byte_of_stored_content_is_never_restored() {
    let sandbox = project_with(r#"{"model": "opus"}"#);
    add(&sandbox, "date");
    sandbox.write("../state/changes/1", sandbox.read("../state/changes/1").replacen("opus", "opux", 1));
    sandbox.refused(&["revert"]).says("damaged");
}

#[test]
fn a_damaged_or_missing_log_is_rebuilt_and_numbers_are_not_reused() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    add(&sandbox, "pwd");
    let whole = sandbox.read_bytes("../state/log.jsonl");
    sandbox.write("../state/log.jsonl", &whole[..whole.len() - 30]);
    sandbox.ok(&["log"]).says("1 damaged line");
    assert_eq!(numbers(&sandbox, &[]), [2, 1]);
    fs::remove_file(sandbox.path("../state/log.jsonl")).unwrap();
    add(&sandbox, "id");
    assert_eq!(numbers(&sandbox, &[]), [3, 2, 1]);
}

#[test]
fn rubbish_in_every_file_of_the_state_folder_does_not_block_editing() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    for folder in ["../state", "../state/changes", "../state/seen"] {
        let paths = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.is_file()).for_each(|path| fs::write(path, "rubbish").unwrap());
    }
    sandbox.write("../state/changes/pending", "rubbish");
    add(&sandbox, "pwd");
    sandbox.ok(&["log"]).says("damaged");
    sandbox.ok(&["revert"]).says("Reverted change 2");
}

/// Continues a log of one line up to `last`, with entries that claim `size` bytes each.
fn age(sandbox: &Sandbox, last: u64, size: u64) {
    let first = sandbox.read("../state/log.jsonl");
    let mut record: serde_json::Value = serde_json::from_str(&first).unwrap();
    record["size"] = size.into();
    let mut line = |number: u64| {
        record["number"] = number.into();
        format!("{record}\n")
    };
    sandbox.write("../state/log.jsonl", first.clone() + &(2..=last).map(&mut line).collect::<String>());
}

#[test]
fn history_is_bounded_by_count_and_by_size() {
    for (last, size, kept) in [(10_099, 10, 10_000), (99, 64 << 20, 5)] {
        let sandbox = Sandbox::new();
        add(&sandbox, "date");
        age(&sandbox, last, size);
        add(&sandbox, "pwd");
        assert_eq!(sandbox.read("../state/log.jsonl").lines().count(), kept);
        assert!(!sandbox.exists("../state/changes/1"));
        sandbox.refused(&["revert", "1"]).says("no longer in the history");
        sandbox.ok(&["revert"]).says(&format!("Reverted change {}", last + 1));
    }
}

#[test]
fn an_empty_history_and_a_wrong_number_say_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["log"]).says("No changes yet");
    sandbox.refused(&["revert"]).says("nothing to revert");
    sandbox.refused(&["diff", "7"]).says("there is no change 7").says("hookman log");
}

#[test]
fn scripts_that_a_teammate_installed_are_watched_too() {
    let sandbox = Sandbox::new();
    sandbox.write(SIDECAR, r#"{"version": 1, "scripts_dir": "hooks"}"#);
    sandbox.ok(REMINDER);
    fs::remove_dir_all(sandbox.path("../state")).unwrap();
    assert_eq!(log(&sandbox).len(), 0);
    sandbox.write("hooks/reminder.sh", "#!/bin/sh\n");
    sandbox.ok(&["diff"]).says("script edited: reminder.sh");
}

#[test]
fn a_long_command_wraps_within_its_column() {
    let sandbox = project_with("{}");
    sandbox.ok(&["add", "Stop", "--command", &"echo again; ".repeat(8)]);
    let mut shell = sandbox.command("/bin/sh");
    shell.args(["-c", "stty cols 80 && exec \"$0\" log --color never", env!("CARGO_BIN_EXE_hookman")]);
    shell.stdin(std::process::Stdio::inherit());
    let screen = rexpect::session::spawn_command(shell, Some(120_000)).unwrap().exp_eof().unwrap();
    let lines: Vec<&str> = screen.lines().collect();
    let column = lines[0].find("hookman add").unwrap();
    assert!(lines.len() > 2 && lines.iter().all(|line| line.len() <= 80), "{screen}");
    assert!(lines[1..].iter().all(|line| line.find(|c| c != ' ') == Some(column)), "{screen}");
}
