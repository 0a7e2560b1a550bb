//! Stored formats open in every later release, and newer ones are refused.
//!
//! `format-1/` was written by hookman 0.1.0 and must never be regenerated. In it, `reminder` was added to a file
//! with an empty `hooks`, `date` was added by hand, and `date` was disabled. Its folder is spelled `/PROJECT`.

use std::fs;

use hookman::text::digest;
use serde_json::json;

use crate::common::*;
use crate::support::{PROJECT, Sandbox};

fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    let seen = format!("../state/seen/{}", &digest([sandbox.path(PROJECT).to_str().unwrap()])[..32]);
    let files = [
        ("settings.json", PROJECT),
        ("hookman.json", SIDECAR),
        ("script", SCRIPT),
        ("attributes", "tooling/claude-hooks/.gitattributes"),
        ("log.jsonl", "../state/log.jsonl"),
        ("change-1", "../state/changes/1"),
        ("change-2", "../state/changes/2"),
        ("change-3", "../state/changes/3"),
        ("seen", &seen),
    ];
    for (stored, name) in files {
        let text = fs::read_to_string(format!("tests/editing/format-1/{stored}")).unwrap();
        sandbox.write(name, text.replace("/PROJECT", sandbox.project.to_str().unwrap()));
        sandbox.chmod(name, if name == SCRIPT { 0o755 } else { 0o644 });
    }
    sandbox
}

#[test]
fn history_of_version_1_is_listed_shown_and_reverted() {
    let sandbox = format_1();
    let outside: Vec<_> = log(&sandbox).iter().map(|entry| entry["outside"] == true).collect();
    assert_eq!(outside, [false, true, false]);
    sandbox.ok(&["log"]).never_says("damaged");
    sandbox.ok(&["diff", "3"]).says("hook disabled: date on Stop");
    ["3", "2", "1"].iter().for_each(|number| drop(sandbox.ok(&["revert", number])));
    assert_eq!(sandbox.read(PROJECT), "{\n  \"hooks\": { }\n}\n");
    assert!(!sandbox.exists("tooling") && !sandbox.exists(SIDECAR));
}

#[test]
fn the_sidecar_stamp_and_vacancies_of_version_1_are_understood() {
    let sandbox = format_1();
    assert_eq!(sandbox.json(&["list", "UserPromptSubmit"])["hooks"][0]["description"], "Nags");
    sandbox.ok(&["enable", "date"]);
    assert!(
        sandbox.read(PROJECT).contains(r#""Stop": [ {"hooks": [{"type": "command", "command": "date"}]} ]"#)
    );
    sandbox.ok(&["remove", "date", "reminder"]);
    assert_eq!(sandbox.read(PROJECT), "{\n  \"hooks\": { }\n}\n");
    assert!(!sandbox.exists("tooling"));
}

#[test]
fn a_newer_version_of_any_file_is_refused_and_left_alone() {
    let seen = |sandbox: &Sandbox| {
        fs::read_dir(sandbox.path("../state/seen")).unwrap().next().unwrap().unwrap().path()
    };
    for file in [SIDECAR, "../state/log.jsonl", "../state/changes/3", "seen"] {
        let sandbox = format_1();
        let path = if file == "seen" { seen(&sandbox) } else { sandbox.path(file) };
        let text = fs::read_to_string(&path).unwrap();
        let newer =
            text.replace("\"version\":1", "\"version\":2").replace("\"version\": 1", "\"version\": 2");
        fs::write(&path, &newer).unwrap();
        let before = sandbox.snapshot();
        sandbox.refused(&["revert", "3"]).says("format version 2").says("upgrade hookman");
        before.assert_same(&sandbox.snapshot());
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
    }
}

#[test]
fn unknown_keys_in_the_sidecar_are_kept_and_a_damaged_one_is_not_overwritten() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    let text = json!({"note": "mine", "version": 1}).to_string();
    sandbox.write(SIDECAR, &text);
    sandbox.ok(&["disable", "date"]);
    sandbox.ok(&["enable", "date"]);
    assert_eq!(sandbox.read(SIDECAR), text);
    sandbox.write(SIDECAR, "{\"disabled\": [");
    sandbox.refused(&["disable", "date"]).says("hookman.json is damaged");
    assert_eq!(sandbox.read(SIDECAR), "{\"disabled\": [");
}
