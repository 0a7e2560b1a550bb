//! `check --fix`.

use serde_json::{Value, json};

use crate::{
    project::*,
    support::{LOCAL, PROJECT, USER, assert_contains, command_handler, wiring},
    terminal::Terminal,
};

/// Each project, with the settings that it has once it is repaired.
fn repairs() -> Vec<(Project, Value)> {
    let sound = || guard(json!({}));
    let plain = sound().to_string();
    let same = |broken: Project| (broken, sound());
    let fields = |old, new| (project(guard(old)), guard(new));
    let command = |old: &str, new: &str| (project(guard_command(old)), guard_command(new));
    let matcher = |event, old, new| (project(on(event, Some(old))), on(event, Some(new)));
    let group = sound()["hooks"]["PreToolUse"][0].clone();
    let exec = |path: &str| json!({"command": "sh", "args": [path]});
    vec![
        same(text(format!("// one\n/* two */{plain}"))),
        same(text(plain.replace("}]", "},]"))),
        same(project(on("pre_tool_use", Some("Bash")))),
        same(project(on("PreToolUs", Some("Bash")))),
        same(project(sound()["hooks"].clone())),
        same(project(json!({"pre_tool_use": [group]}))),
        same(project(json!({"Hooks": sound()["hooks"]}))),
        same(project(json!({"hooks": sound()}))),
        same(project(json!({"hooks": {"PreToolUse": group}}))),
        same(project(json!({"hooks": {"PreToolUse": [handler(json!({"matcher": "Bash"}))]}}))),
        same(project(json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": command_handler(RUN)}]}}))),
        same(project(sound()).file(SCRIPT, "#!/bin/sh\n")),
        same(project(sound()).script("#!/bin/sh\r\ntrue\r\n")),
        matcher("PreToolUse", "bash|edit", "Bash|Edit"),
        matcher("PreToolUse", "Bash Edit", "Bash|Edit"),
        matcher("SessionStart", "new", "startup"),
        (project(on("PreToolUse", Some("Bash(rm *)"))), guard(json!({"if": "Bash(rm *)"}))),
        (project(on("PreToolUse", Some("bash(rm *)"))), guard(json!({"if": "Bash(rm *)"}))),
        (
            text(on("PreToolUse", Some("Bash(rm *)")).to_string().replace("\"}", "\",}")),
            guard(json!({"if": "Bash(rm *)"})),
        ),
        command("cat hooks/hook.sh >&2", &format!("cat {RUN} >&2")),
        fields(json!({"timeout": "30", "async": "false"}), json!({"timeout": 30, "async": false})),
        fields(json!({"type": "Command"}), json!({})),
        fields(json!({"if": " bash(rm *)"}), json!({"if": "Bash(rm *)"})),
        fields(exec("$CLAUDE_PROJECT_DIR/hooks/hook.sh"), exec("${CLAUDE_PROJECT_DIR}/hooks/hook.sh")),
        fields(exec("hooks/hook.sh"), exec("${CLAUDE_PROJECT_DIR}/hooks/hook.sh")),
        command("$CLAUDE_PROJECT_DIR/hooks/hook.sh é", &format!("{RUN} é")),
        command("'$CLAUDE_PROJECT_DIR/hooks/hook.sh'", RUN),
        command("echo é >&2; sh ./hooks/hook.sh", &format!("echo é >&2; sh {RUN}")),
        command("[ -x hooks/hook.sh ] && ./hooks/hook.sh", &format!("[ -x {RUN} ] && {RUN}")),
    ]
}

#[test]
fn each_repair_is_right_complete_and_reversible() {
    for (index, (broken, wanted)) in repairs().into_iter().enumerate() {
        let sandbox = broken.create();
        let before = sandbox.snapshot();
        assert!(checked(&sandbox).iter().any(|finding| finding["fixable"] == true), "row {index}");
        sandbox.ok(&["check", "--fix", "--dry-run"]);
        before.assert_same(&sandbox.snapshot());
        sandbox.ok(&["check", "--fix"]);
        assert_eq!((sandbox.read_json(PROJECT), checked(&sandbox)), (wanted, vec![]), "row {index}");
        sandbox.ok(&["revert"]);
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn repairs_repeat_until_none_is_left_and_make_one_change() {
    let broken = r#"{"hooks": {"pre_tool_use": [
        // the guard
        {"matcher": "bash", "type": "command", "command": "hooks/hook.sh", "timeout": "5",},
    ]}}"#;
    let crlf = format!("#!/bin/sh\n{}\n", on_danger(REFUSE)).replace('\n', "\r\n");
    let sandbox = text(broken).file(SCRIPT, crlf).create();
    sandbox
        .ok(&["check", "--fix"])
        .says("// the guard")
        .says("comes back to life")
        .says("No problems remain");
    assert_eq!(sandbox.read_json(PROJECT), guard(json!({"timeout": 5})));
    assert_eq!(results(&sandbox, &[])[1]["verdict"]["blocked"], true);
    sandbox.ok(&["check", "--fix"]).says("nothing to repair");
    assert_eq!(items(&sandbox.json(&["log"])["changes"]).len(), 1);
}

#[test]
fn only_the_faulty_bytes_change() {
    let layout = |timeout| {
        format!("{{\r\n\t\"n\" :1.50,\r\n\t\"hooks\":{}}}", guard(json!({"timeout": timeout}))["hooks"])
    };
    let sandbox = text(layout(json!("30"))).create();
    sandbox.ok(&["check", "--fix"]);
    assert_eq!(sandbox.read(PROJECT), layout(json!(30)));
}

#[test]
fn a_misspelt_event_joins_the_right_one() {
    let groups = |command| wiring("Stop", None, command_handler(command))["hooks"]["Stop"].clone();
    let sandbox = project(json!({"hooks": {"stop": groups("true"), "Stop": groups("date")}})).create();
    sandbox.ok(&["check", "--fix"]);
    assert_eq!(
        sandbox.read_json(PROJECT),
        json!({"hooks": {"Stop": [groups("date")[0], groups("true")[0]]}})
    );
}

#[test]
fn it_never_guesses() {
    let doubtful = [
        project(guard(json!({"timeout": 5000}))),
        project(guard(json!({"timeout": "soon"}))),
        project(guard(json!({"async": true}))),
        project(guard_command("./gone.sh")),
        project(on("PreToolUse", Some("Bash(rm *)|Edit"))),
        project(on("BeforeAnything", None)),
        project(guard_command("\"$HOME\"/notes.sh")).file("~/notes.sh", "#!/bin/sh\n"),
        text("{\"hooks\": {"),
    ];
    for project in doubtful {
        let sandbox = project.create();
        let before = sandbox.snapshot();
        sandbox.run(&["check", "--fix", "--strict"]).exits(1);
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn an_allowed_rule_is_not_repaired() {
    let sandbox = project(guard_command("hooks/hook.sh")).create();
    sandbox.ok(&["check", "--fix", "--allow", "relative-path"]);
    assert_eq!(sandbox.read_json(PROJECT), guard_command("hooks/hook.sh"));
}

#[test]
fn reviving_permissions_or_env_needs_force() {
    for (key, value) in [("permissions", r#"{"allow": ["Bash"]}"#), ("env", r#"{"A": "1"}"#)] {
        let void = format!("{{\"{key}\": {value},}}");
        let sandbox = text(&void).create();
        sandbox.refused(&["check", "--fix"]).says(key).says("--force");
        sandbox.ok(&["check", "--fix", "--dry-run"]).says("comes back to life").says(key);
        assert_eq!(sandbox.read(PROJECT), void);
        sandbox.ok(&["check", "--fix", "--force"]).says(key);
        assert!(sandbox.read_json(PROJECT)[key].is_object());
    }
}

#[test]
fn on_a_terminal_the_revival_is_confirmed() {
    let sandbox = text(r#"{"env": {"A": "1"},}"#).create();
    for (answer, status, findings) in [("n", 2, 1), ("y", 0, 0)] {
        assert_eq!(
            Terminal::start(&sandbox, &["check", "--fix"]).answer("Go on?", answer).finish().0,
            status
        );
        assert_eq!(checked(&sandbox).len(), findings);
    }
}

#[test]
fn the_user_file_needs_g_and_keeps_its_relative_paths() {
    let user = |timeout| guard(json!({"command": "hooks/hook.sh", "timeout": timeout}));
    let sandbox = text("{}").file(USER, user(json!("5"))).create();
    sandbox.run(&["check", "--fix"]).exits(1).says("check --fix -g");
    sandbox.run(&["check", "--fix", sandbox.path(USER).to_str().unwrap()]).exits(1);
    assert_eq!(sandbox.read_json(USER), user(json!("5")));
    sandbox.ok(&["check", "--fix", "-g"]).says("relative-path");
    assert_eq!(sandbox.read_json(USER), user(json!(5)));
}

#[test]
fn json_lists_the_findings_that_remain() {
    let sandbox = project(guard(json!({"timeout": "5", "enabled": false}))).create();
    assert_eq!(column(&items(&sandbox.json(&["check", "--fix"])["findings"]), "rule"), ["ignored-switch"]);
}

#[test]
fn a_relative_path_in_the_local_file_becomes_absolute() {
    let sandbox = text("{}").file(LOCAL, guard_command("hooks/hook.sh")).create();
    sandbox.ok(&["check", "--fix"]).says("No problems remain");
    assert_contains(&sandbox.read(LOCAL), sandbox.project.to_str().unwrap());
    assert_eq!(results(&sandbox, &[])[1]["verdict"]["blocked"], true);
}

#[test]
fn spaces_and_case_in_one_matcher_are_repaired_together() {
    let sandbox = project(on("PostToolUse", Some("write edit"))).body("true").create();
    sandbox.ok(&["check", "--fix"]);
    assert_eq!(
        sandbox.read_json(".claude/settings.json")["hooks"]["PostToolUse"][0]["matcher"],
        "Write|Edit"
    );
}

#[test]
fn a_rule_moved_into_if_takes_the_layout_of_its_handler() {
    let sandbox = project(on("PreToolUse", Some("Bash(rm *)"))).create();
    sandbox.ok(&["check", "--fix"]);
    assert_eq!(sandbox.read(PROJECT), format!("{:#}\n", guard(json!({"if": "Bash(rm *)"}))));
}

#[test]
fn hooks_inside_permissions_move_out_and_leave_the_rules() {
    let hooks = &on("Stop", None)["hooks"];
    let sandbox = project(json!({"permissions": {"deny": ["WebFetch"], "hooks": hooks}})).create();
    sandbox.ok(&["check", "--fix"]);
    assert_eq!(sandbox.read_json(PROJECT), json!({"permissions": {"deny": ["WebFetch"]}, "hooks": hooks}));
}

#[test]
fn a_former_tool_is_not_taken_for_a_misspelling() {
    let sandbox = project(on("PreToolUse", Some("Read|LS"))).create();
    let before = sandbox.read_bytes(PROJECT);
    sandbox.ok(&["check", "--fix", "--strict"]).says("`LS` can go").never_says("LSP");
    assert_eq!(sandbox.read_bytes(PROJECT), before);
}
