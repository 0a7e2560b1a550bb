//! Other writers at the same moment: more hookmans, the client, an editor.

use std::fs::{self, File};
use std::process::Command;
use std::thread;
use std::time::{Duration, SystemTime};

use crate::common::*;
use crate::support::{Outcome, PROJECT, Sandbox, USER};

const RACERS: usize = 64;
const CLIENT_LOCK: &str = "~/.claude/settings.json.lock";

/// Starts all the adds at once, each prepared by `prepare`. All must land in `file`.
fn race(sandbox: &Sandbox, file: &str, prepare: impl Fn(usize, &mut Command) + Sync) {
    let mut wanted: Vec<String> = (0..RACERS).map(|index| format!("echo {index}")).collect();
    thread::scope(|scope| {
        for (index, text) in wanted.iter().enumerate() {
            let mut command = sandbox.hookman(&["add", "Stop", "--command", text]);
            prepare(index, &mut command);
            scope.spawn(move || Outcome::of(&mut command).exits(0));
        }
    });
    let mut landed = commands(sandbox, file);
    landed.sort();
    wanted.sort();
    assert_eq!(landed, wanted);
}

/// Waits until a hookman has staged its files in this folder, and so has made its plan.
fn wait_until_staged(sandbox: &Sandbox, folder: &str) {
    let is_staged = || {
        fs::read_dir(sandbox.path(folder))
            .unwrap()
            .any(|entry| entry.unwrap().path().extension() == Some("tmp".as_ref()))
    };
    let staged = (0..12_000).any(|_| {
        thread::sleep(Duration::from_millis(5));
        is_staged()
    });
    assert!(staged, "nothing was staged in {folder}");
}

#[test]
fn simultaneous_adds_all_land_and_each_is_one_entry() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    race(&sandbox, PROJECT, |_, _| {});
    assert_eq!(before.differences(&sandbox.snapshot()), [".claude", PROJECT]);
    let entries = log(&sandbox);
    assert_eq!(entries.len(), RACERS);
    assert!(entries.iter().all(|entry| entry["outside"] == false));
}

#[test]
fn they_land_with_a_state_folder_each() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    race(&sandbox, PROJECT, |index, command| {
        command.env("HOOKMAN_STATE_DIR", sandbox.path(&format!("../state{index}")));
    });
    assert_eq!(before.differences(&sandbox.snapshot()), [".claude", PROJECT]);
}

#[test]
fn they_land_when_half_come_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.link(USER, sandbox.write(PROJECT, "{}\n"));
    race(&sandbox, PROJECT, |index, command| {
        if index % 2 == 0 {
            command.arg("-g").env("HOOKMAN_STATE_DIR", sandbox.path("../other-state"));
        }
    });
    assert!(sandbox.path(USER).is_symlink());
}

#[test]
fn it_waits_for_the_clients_lock_and_plans_again_on_what_the_client_wrote() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{}");
    fs::create_dir(sandbox.path(CLIENT_LOCK)).unwrap();
    // A lock from the future cannot go stale, however slow this machine is.
    File::open(sandbox.path(CLIENT_LOCK))
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(600))
        .unwrap();
    thread::scope(|scope| {
        scope.spawn(|| sandbox.ok(&["add", "Stop", "--command", "date", "-g"]));
        wait_until_staged(&sandbox, "~/.claude");
        assert_eq!(sandbox.read(USER), "{}");
        sandbox.write(USER, r#"{"model":"opus"}"#);
        fs::remove_dir(sandbox.path(CLIENT_LOCK)).unwrap();
    });
    assert_eq!(sandbox.read_json(USER)["model"], "opus");
    assert_eq!(commands(&sandbox, USER), ["date"]);
    assert!(!sandbox.exists(CLIENT_LOCK));
    sandbox.ok(&["revert"]);
    assert_eq!(sandbox.read(USER), r#"{"model":"opus"}"#);
}

#[test]
fn a_stale_lock_of_the_clients_is_taken_over() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path(CLIENT_LOCK)).unwrap();
    File::open(sandbox.path(CLIENT_LOCK))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(60))
        .unwrap();
    sandbox.ok(&["add", "Stop", "--command", "date", "-g"]);
    assert!(!sandbox.exists(CLIENT_LOCK));
}

#[test]
fn a_remove_finds_its_hook_again_after_the_file_changed_under_it() {
    let text = |names: &[&str]| serde_json::json!({"hooks": {"Stop": [group(names)]}}).to_string();
    let sandbox = project_with(text(&["date", "pwd"]));
    let folder = File::open(sandbox.path(".claude")).unwrap();
    folder.lock().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| sandbox.ok(&["remove", "date"]));
        wait_until_staged(&sandbox, ".claude");
        sandbox.write(PROJECT, text(&["id", "pwd", "date"]));
        folder.unlock().unwrap();
    });
    assert_eq!(commands(&sandbox, PROJECT), ["id", "pwd"]);
    let outside: Vec<_> = log(&sandbox).iter().map(|entry| entry["outside"] == true).collect();
    assert_eq!(outside, [false, true]);
}
