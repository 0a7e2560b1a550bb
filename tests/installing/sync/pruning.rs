//! `--prune`.

use serde_json::json;

use super::*;

#[test]
fn it_takes_back_all_that_a_sync_put_there_and_only_on_request() {
    let sandbox = source();
    let before = sandbox.snapshot_of("../api");
    ok(&sandbox, "new Stop gate --description Ours");
    ok(&sandbox, "sync ../api");
    ok(&sandbox, "remove gate");
    ok(&sandbox, "sync ../api").says("--prune");
    assert_eq!(handlers(&sandbox, API, "Stop").len(), 1);
    sandbox.run(&words("sync ../api --prune --check")).exits(1);
    ok(&sandbox, "sync ../api --prune").says("1 hook removed, 3 files changed");
    assert_settled(&sandbox);
    ok(&sandbox, "remove reminder");
    ok(&sandbox, "sync ../api --prune");
    before.assert_same(&sandbox.snapshot_of("../api"));
}

#[test]
fn it_spares_a_file_that_is_edited_or_that_the_targets_own_hook_needs() {
    let sandbox = source();
    ok(&sandbox, "add guard-git");
    ok(&sandbox, "sync ../api");
    in_api(&sandbox, "add guard-bash");
    append(&sandbox, API_REMINDER, "# theirs\n");
    ok(&sandbox, "remove reminder guard-git");
    ok(&sandbox, "sync ../api --prune").says("2 hooks removed, 1 file changed");
    assert!(sandbox.exists(API_REMINDER));
    in_api(&sandbox, "test guard-bash --strict");
}

#[test]
fn it_spares_what_only_leaves_out_and_what_another_source_sent() {
    let sandbox = source();
    ok(&sandbox, "new Stop gate");
    sandbox.git(&words("init --quiet ../other"));
    ok(&sandbox, "-C ../other add guard-git");
    ok(&sandbox, "-C ../other sync ../api");
    ok(&sandbox, "sync ../api");
    let before = sandbox.snapshot_of("../api");
    ok(&sandbox, "sync ../api --prune --only reminder");
    before.assert_same(&sandbox.snapshot_of("../api"));
}

#[test]
fn it_works_from_the_committed_record_on_another_machine() {
    let mut sandbox = synced();
    sandbox.set_env("HOOKMAN_STATE_DIR", sandbox.path("../other-state"));
    sandbox.write(PROJECT, "{}");
    ok(&sandbox, "sync ../api --prune").says("1 hook removed");
    assert!(!sandbox.exists(API_REMINDER));
}

#[test]
fn a_record_that_names_a_file_outside_the_target_deletes_nothing() {
    let sandbox = synced();
    let mut sidecar = sandbox.read_json("../api/.claude/hookman.json");
    let files = &mut sidecar["synced"]["my projéct"]["files"];
    *files = json!({"../tmp/outside.sh": files[REMINDER]});
    sandbox.write_json("../api/.claude/hookman.json", &sidecar);
    sandbox.write("../tmp/outside.sh", sandbox.read(REMINDER));
    ok(&sandbox, "sync ../api --prune --force");
    assert!(sandbox.exists("../tmp/outside.sh"));
}

#[test]
fn it_spares_what_another_source_of_the_same_name_sent() {
    let sandbox = source();
    for (folder, template) in [("../a/hooks", "reminder"), ("../b/hooks", "guard-git")] {
        sandbox.git(&["init", "--quiet", folder]);
        sandbox.git(&["-C", folder, "remote", "add", "origin", folder]);
        ok(&sandbox, &format!("-C {folder} add {template}"));
        ok(&sandbox, &format!("-C {folder} sync ../../api --prune")).never_says("removed");
    }
    ok(&sandbox, "-C ../a/hooks sync ../../api --prune --check");
    ok(&sandbox, "-C ../b/hooks remove guard-git");
    ok(&sandbox, "-C ../b/hooks sync ../../api --prune").says("1 hook removed");
    assert!(sandbox.exists(API_REMINDER));
}

#[test]
fn a_record_kept_by_name_alone_is_still_the_sources() {
    let sandbox = synced();
    sandbox.commit_all("First");
    ok(&sandbox, "sync ../api --check");
    ok(&sandbox, "remove reminder");
    ok(&sandbox, "sync ../api --prune").says("1 hook removed");
}
