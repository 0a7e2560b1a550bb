//! Files that cannot be written, and the modes and owners of those that can.

use std::os::unix::fs::{MetadataExt, chown};

use crate::common::*;
use crate::support::{Outcome, PROJECT, Sandbox, USER};

#[test]
fn a_file_size_limit_gives_a_clear_error_and_no_partial_change() {
    let sandbox = project_with(format!("{{\"a\": \"{}\"}}", "x".repeat(20_000)));
    let before = sandbox.snapshot();
    let mut shell = sandbox.command("/bin/sh");
    shell.args(["-c", "ulimit -f 8; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_hookman")]);
    Outcome::of(shell.args(REMINDER)).exits(2).says("free some space");
    before.assert_same(&sandbox.snapshot());
    assert_eq!(log(&sandbox).len(), 0);
}

#[test]
fn a_read_only_file_is_refused_before_the_script_is_written() {
    let sandbox = project_with("{}");
    sandbox.chmod(PROJECT, 0o444);
    let before = sandbox.snapshot();
    sandbox.refused(REMINDER).says("settings.json: it is read-only");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_closed_folder_is_refused() {
    // No mode stops root.
    if is_root() {
        return;
    }
    let sandbox = project_with("{}");
    sandbox.chmod(".claude", 0o555);
    sandbox.refused(REMINDER).says("Permission denied");
    assert!(!sandbox.exists("tooling"));
    sandbox.chmod(".claude", 0o755);
}

#[test]
fn an_unusable_state_folder_stops_every_write() {
    let sandbox = project_with("{}");
    sandbox.write("../state", "a file");
    let before = sandbox.snapshot();
    sandbox.refused(REMINDER).says("cannot keep history in").says("HOOKMAN_STATE_DIR");
    before.assert_same(&sandbox.snapshot());
    sandbox.ok(&["list"]);
}

#[test]
fn the_mode_is_kept_and_the_sidecar_is_no_more_readable() {
    for mode in [0o600, 0o640, 0o664] {
        let sandbox = project_with("{}");
        sandbox.chmod(PROJECT, mode);
        sandbox.ok(REMINDER);
        sandbox.ok(&["disable", "reminder"]);
        assert_eq!(sandbox.mode(PROJECT), mode);
        assert_eq!(sandbox.mode(SIDECAR) & !mode, 0);
    }
}

#[test]
fn new_user_files_are_private_even_if_only_the_sidecar_is_made() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    add(&sandbox, "pwd");
    sandbox.ok(&["disable", "date"]);
    sandbox.ok(&["move", "date", "--to", "user"]);
    assert_eq!(sandbox.mode("~/.claude/hookman.json"), 0o600);
    sandbox.ok(&["move", "pwd", "--to", "user"]);
    assert_eq!(sandbox.mode(USER), 0o600);
}

#[test]
fn the_owner_is_kept() {
    // Only root can give a file away.
    if !is_root() {
        return;
    }
    let sandbox = project_with("{}");
    chown(sandbox.path(PROJECT), Some(1234), Some(4321)).unwrap();
    for args in [REMINDER, &["revert"]] {
        sandbox.ok(args);
        let file = sandbox.path(PROJECT).metadata().unwrap();
        assert_eq!((file.uid(), file.gid()), (1234, 4321));
    }
}

#[test]
fn history_is_private() {
    let sandbox = Sandbox::new();
    sandbox.ok(REMINDER);
    let mut find = sandbox.command("find");
    find.arg(sandbox.path("../state")).args("( -type d ! -perm 700 ) -o ( -type f ! -perm 600 )".split(' '));
    assert_eq!(Outcome::of(&mut find).exits(0).stdout, "");
}

#[test]
fn history_is_read_from_a_state_folder_that_cannot_be_written() {
    let sandbox = project_with("{}");
    sandbox.ok(REMINDER);
    // A folder in the lock's place stops root too.
    std::fs::remove_file(sandbox.path("../state/lock")).unwrap();
    sandbox.write("../state/lock/file", "");
    sandbox.ok(&["log"]).says("reminder").says("cannot write to");
    sandbox.ok(&["diff"]).says("Change 1");
    sandbox.refused(&["revert"]).says("cannot keep history in");
}

#[test]
fn a_state_folder_that_cannot_be_made_is_an_empty_history() {
    let sandbox = project_with("{}");
    sandbox.write("../state", "a file");
    sandbox.ok(&["log"]).says("No changes yet");
}
