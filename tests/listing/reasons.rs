//! Each reason not to run is shown on the hook itself, with its place.

use serde_json::json;

use crate::fixtures::*;
use crate::support::{LOCAL, PROJECT, Sandbox, USER};

const GOOD: &str = r#""Stop": [{"hooks": [{"type": "command", "command": "good"}]}]"#;

#[test]
fn a_void_file_still_lists_its_hooks_with_the_line_at_fault() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("elsewhere"));
    for (third_line, cause) in [
        (r#""model": "opus",}"#, "trailing comma"),
        ("/* why */ \"model\": \"opus\"}", "comment"),
        (r#""model": 5}"#, "`model` is a number, not a string"),
        (r#""permissions": {"allow": "Bash"}}"#, "`permissions.allow` is a string"),
        (r#""parked": {"PreToolUse": [{"hooks": []}]}}"#, "parked under `parked`"),
    ] {
        sandbox.write(PROJECT, format!("{{\n\"hooks\": {{{GOOD}}},\n{third_line}"));
        assert_ignored(&sandbox, "good", cause);
        assert_ignored(&sandbox, "good", "line 3 voids the file");
        assert_active(&sandbox, "elsewhere");
    }
}

#[test]
fn a_truncated_file_lists_what_is_left() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, format!("{{\"hooks\": {{{GOOD}"));
    assert_ignored(&sandbox, "good", "voids the file");
}

#[test]
fn a_bad_entry_is_dropped_but_under_a_guard_it_voids_the_file() {
    let sandbox = Sandbox::new();
    let write = |event: &str| {
        let bad = r#"[{"hooks": [{"type": "command", "command": "bad", "timeout": "5"}]}]"#;
        sandbox.write(PROJECT, format!("{{\"hooks\": {{{GOOD},\n\"{event}\": {bad}}}}}"));
    };
    write("PostToolUse");
    assert_active(&sandbox, "good");
    assert_ignored(&sandbox, "bad", "line 2: `timeout` is a string");
    write("PreToolUse");
    assert_ignored(&sandbox, "good", "line 2 voids the file: `timeout` is a string");
}

#[test]
fn a_repeated_key_loses_its_hooks() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, format!("{{\"hooks\": {{\n{},\n{GOOD}}}}}", GOOD.replace("good", "lost")));
    assert_ignored(&sandbox, "lost", "line 2: the key `Stop` is repeated");
    assert_active(&sandbox, "good");
}

#[test]
fn a_misspelt_event_is_listed_under_the_one_that_was_meant() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, format!("{{\"hooks\": {{{}}}}}", GOOD.replace("Stop", "stop")));
    sandbox.ok(&["list", "Stop"]).says("there is no event `stop`");
}

#[test]
fn unknown_settings_and_fields_are_no_fault() {
    let sandbox = Sandbox::new();
    let handler = json!({"type": "command", "command": "good", "enabled": false, "future": [1]});
    let hooks = json!({"Stop": [{"future": 1, "hooks": [handler]}]});
    sandbox.write_json(PROJECT, &json!({"future": {"a": 1}, "sandbox": {"future": 1}, "hooks": hooks}));
    assert_active(&sandbox, "good");
}

#[test]
fn a_switch_is_named_with_its_place() {
    for (file, key, value) in [
        (USER, "disableAllHooks", json!(true)),
        (MANAGED, "allowManagedHooksOnly", json!(true)),
        (MANAGED, "strictPluginOnlyCustomization", json!(["hooks"])),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_json(PROJECT, &stop_hook_with("mine", "disableAllHooks", json!(false)));
        sandbox.write_json("../managed/managed-settings.d/team.json", &stop_hook("policy"));
        sandbox.write_json(file, &json!({key: value}));
        assert_ignored(&sandbox, "mine", &format!("`{key}` at "));
        assert_ignored(&sandbox, "mine", "settings.json:2");
        assert_active(&sandbox, "policy");
    }
}

#[test]
fn broken_managed_settings_stop_the_client() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &stop_hook("mine"));
    sandbox.write(MANAGED, "{,}");
    assert_ignored(&sandbox, "mine", "Claude Code will not start");
}

#[test]
fn an_earlier_copy_points_to_the_one_that_runs() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("twin"));
    sandbox.write_json(LOCAL, &stop_hook("twin"));
    assert_state(&sandbox, "twin", "shadowed", ".claude/settings.local.json:6");
    assert_eq!(hooks(&sandbox.json(&["list"]))[1]["state"], "active");
}

#[test]
fn a_matcher_that_can_never_match_is_explained() {
    let sandbox = Sandbox::new();
    let cases =
        [("bash", "case-sensitive"), ("Bash(rm *)", "permission rule"), ("*.ts", "not a valid regex")];
    for (matcher, reason) in cases {
        sandbox.write_json(PROJECT, &guards([group(matcher, "dead")]));
        assert_ignored(&sandbox, "dead", reason);
    }
}
