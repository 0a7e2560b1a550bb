//! What a target made, edited or disabled itself.

use super::*;

fn copy_by_hand(sandbox: &Sandbox, script: &str) {
    sandbox.write(&format!("../api/{script}"), sandbox.read(REMINDER));
    sandbox.chmod(&format!("../api/{script}"), 0o755);
}

#[test]
fn a_copy_made_by_hand_is_not_wired_again() {
    for script in [REMINDER, ".claude/hooks/reminder.sh", "bin/renamed.sh"] {
        for spelling in ["\"$CLAUDE_PROJECT_DIR\"/{}", "bash \"${CLAUDE_PROJECT_DIR}/{}\"", "./{}"] {
            let sandbox = source();
            copy_by_hand(&sandbox, script);
            sandbox
                .write_json(API, &wiring(EVENT, Some(""), command_handler(&spelling.replace("{}", script))));
            let before = sandbox.snapshot_of("../api");
            assert_settled(&sandbox);
            ok(&sandbox, "remove reminder");
            ok(&sandbox, "sync ../api --prune");
            before.assert_same(&sandbox.snapshot_of("../api"));
        }
    }
}

#[test]
fn another_matcher_is_a_copy_only_if_both_would_fire() {
    for (matcher, wirings) in [("Bash|Edit", 1), ("Ba.*", 1), ("", 1), ("Edit", 2)] {
        let sandbox = source();
        ok(&sandbox, "add PreToolUse reminder --matcher Bash");
        copy_by_hand(&sandbox, REMINDER);
        sandbox
            .write_json(API, &wiring("PreToolUse", Some(matcher), command_handler(&format!("./{REMINDER}"))));
        ok(&sandbox, "sync ../api");
        assert_eq!(handlers(&sandbox, API, "PreToolUse").len(), wirings, "{matcher}");
        assert_settled(&sandbox);
    }
}

#[test]
fn other_parameters_or_a_missing_script_make_no_copy() {
    for command in [format!("HOOK_TEXT=own ./{REMINDER}"), "./gone/reminder.sh".into()] {
        let sandbox = source();
        sandbox.write_json(API, &wiring(EVENT, None, command_handler(&command)));
        ok(&sandbox, "sync ../api").says("1 hook added");
        assert_settled(&sandbox);
    }
}

#[test]
fn a_local_copy_is_pointed_out() {
    let sandbox = source();
    in_api(&sandbox, "add reminder --scope local");
    ok(&sandbox, "sync ../api").says("1 hook added").says("may run twice");
}

#[test]
fn what_the_target_disabled_stays_disabled_through_changes() {
    let sandbox = synced();
    in_api(&sandbox, "disable reminder");
    for change in ["edit reminder --timeout 5", "edit reminder --set text=new", "remove reminder"] {
        ok(&sandbox, change);
        ok(&sandbox, "sync ../api --prune");
        let hooks = in_api(&sandbox, "list --json").json()["hooks"].clone();
        assert_eq!((hooks.as_array().unwrap().len(), &hooks[0]["state"]), (1, &"disabled".into()));
        assert!(sandbox.exists(API_REMINDER));
    }
}

#[test]
fn wiring_that_the_target_edited_stays_and_gets_no_twin() {
    for change in ["--timeout 3", "--set text=own"] {
        let sandbox = synced();
        in_api(&sandbox, &format!("edit reminder {change}"));
        ok(&sandbox, "edit reminder --timeout 9");
        ok(&sandbox, "sync ../api --prune").says("kept its own wiring");
        assert_settled(&sandbox);
        assert_ne!(commands(&sandbox, API, EVENT).len(), 2);
    }
}

#[test]
fn a_script_that_the_target_edited_is_overwritten_only_with_force() {
    let sandbox = synced();
    append(&sandbox, API_REMINDER, "# theirs\n");
    append(&sandbox, REMINDER, "# newer\n");
    ok(&sandbox, "add guard-git");
    sandbox.run(&words("sync ../api --check")).exits(1);
    sandbox.refused(&words("sync ../api")).says("was edited there").says("--force");
    assert_contains(&sandbox.read(API_REMINDER), "# theirs");
    assert_eq!(handlers(&sandbox, API, "PreToolUse").len(), 1);
    ok(&sandbox, "sync ../api --force");
    assert_eq!(sandbox.read(API_REMINDER), sandbox.read(REMINDER));
    assert_settled(&sandbox);
}

#[test]
fn a_file_that_no_sync_put_there_is_neither_overwritten_nor_wired() {
    let sandbox = source();
    ok(&sandbox, "add guard-git");
    sandbox.write_script("../api/tooling/claude-hooks/guard-git.sh", "true");
    let before = sandbox.snapshot_of("../api");
    sandbox.refused(&words("sync ../api --only guard-git")).says("no sync put it there");
    before.assert_same(&sandbox.snapshot_of("../api"));
    ok(&sandbox, "sync ../api --force").says("2 hooks added");
}

#[test]
fn the_same_change_on_both_sides_and_other_line_ends_are_no_drift() {
    let sandbox = synced();
    ok(&sandbox, "edit reminder --timeout 4");
    in_api(&sandbox, "edit reminder --timeout 4");
    append(&sandbox, REMINDER, "# both\n");
    sandbox.write(API_REMINDER, sandbox.read(REMINDER).replace('\n', "\r\n"));
    ok(&sandbox, "sync ../api --check");
    ok(&sandbox, "sync ../api");
    ok(&sandbox, "edit reminder --timeout 8");
    ok(&sandbox, "sync ../api").says("1 hook updated");
}
