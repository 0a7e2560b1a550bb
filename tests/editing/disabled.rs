//! Disabled hooks live only in `hookman.json`, which git and hands change too.

use std::fs;

use serde_json::{Value, json};

use crate::common::*;
use crate::support::{PROJECT, Sandbox};

/// Commits `date` and `pwd`, then disables `date`, as change 3.
fn with_date_disabled() -> Sandbox {
    let sandbox = Sandbox::new();
    ["date", "pwd"].iter().for_each(|command| add(&sandbox, command));
    sandbox.commit_all("two hooks");
    sandbox.ok(&["disable", "date"]);
    sandbox
}

fn states_of_date(sandbox: &Sandbox) -> Vec<Value> {
    let hooks = sandbox.json(&["list"])["hooks"].as_array().unwrap().clone();
    hooks.iter().filter(|hook| hook["name"] == "date").map(|hook| hook["state"].clone()).collect()
}

#[test]
fn deleting_or_breaking_the_file_is_an_entry_that_can_be_reverted() {
    let sandbox = with_date_disabled();
    let before = sandbox.snapshot();
    sandbox.git(&["clean", "--force", "--quiet"]);
    sandbox.ok(&["log"]).says("disabled hook removed: date on Stop");
    sandbox.ok(&["revert", "4"]);
    before.assert_same(&sandbox.snapshot());
    sandbox.write(SIDECAR, "<<<<<<< HEAD");
    sandbox.ok(&["log"]).says("file broken: hookman.json");
    sandbox.ok(&["revert", "6"]);
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_checkout_that_disables_a_hook_is_logged_and_reverted_as_that() {
    let sandbox = with_date_disabled();
    sandbox.commit_all("disable");
    sandbox.git(&["checkout", "--quiet", "HEAD~1"]);
    assert_eq!(sandbox.json(&["diff"])["summary"], json!(["hook enabled: date on Stop"]));
    sandbox.git(&["checkout", "--quiet", "main"]);
    assert_eq!(sandbox.json(&["diff"])["summary"], json!(["hook disabled: date on Stop"]));
    sandbox.ok(&["revert", "5"]);
    assert_eq!(states_of_date(&sandbox), ["active"]);
}

#[test]
fn its_other_keys_make_no_entry_and_outlive_a_revert() {
    let sandbox = with_date_disabled();
    edit_by_hand(&sandbox, SIDECAR, |sidecar| sidecar["skip"] = json!(["pwd"]));
    assert_eq!(log(&sandbox).len(), 3);
    sandbox.write_json(SIDECAR, &json!({"skip": ["id"]}));
    sandbox.ok(&["revert", "4"]);
    assert_eq!(states_of_date(&sandbox), ["disabled"]);
    assert_eq!(sandbox.read_json(SIDECAR)["skip"], json!(["id"]));
}

#[test]
fn disabling_a_hook_that_git_brought_back_does_not_double_it() {
    let sandbox = with_date_disabled();
    sandbox.git(&["checkout", PROJECT]);
    sandbox.ok(&["disable", "date"]);
    assert_eq!(states_of_date(&sandbox), ["disabled"]);
    sandbox.ok(&["enable", "date"]);
    assert_eq!(commands(&sandbox, PROJECT), ["date", "pwd"]);
}

#[test]
fn a_project_within_a_repository_stays_one_while_it_has_a_disabled_hook() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("app")).unwrap();
    let before = sandbox.snapshot();
    let run = |args: &[&str]| sandbox.run_in("app", args).exits(0);
    run(&["add", "Stop", "--command", "date", "--here"]);
    run(&["add", "Stop", "--command", "pwd"]);
    run(&["disable", "date"]);
    run(&["remove", "pwd"]);
    run(&["remove", "date"]);
    before.assert_same(&sandbox.snapshot());
}
