//! A hook runs only with consent.

use std::fs;

use serde_json::json;

use crate::{
    project::*,
    support::{PROJECT, Sandbox, USER, assert_contains, command_handler, wiring},
    terminal::{DOWN, ENTER, ESCAPE, Terminal},
};

pub const ENV_RULE: &str = "env-withheld";
const SKIP: usize = 0;
const REMEMBER: usize = 1;
const CHOOSE: usize = 2;
const ALWAYS: usize = 3;

fn cloned() -> Sandbox {
    hook("Setup", "touch ~/ran\n. \"$(dirname \"$0\")/lib.sh\"").file("hooks/lib.sh", "true").create()
}

/// Whether the hook has run since this was last asked.
fn ran(sandbox: &Sandbox) -> bool {
    fs::remove_file(sandbox.path("~/ran")).is_ok()
}

fn pick(sandbox: &Sandbox, answer: usize) -> Terminal {
    Terminal::start(sandbox, &["test"]).answer("always in this project", &(DOWN.repeat(answer) + ENTER))
}

#[test]
fn without_consent_nothing_runs_and_the_run_fails() {
    let sandbox = cloned();
    sandbox.run(&["test"]).exits(1).says("--trust").says("hooks/hook.sh");
    sandbox.run(&["test", "hook", "--all"]).exits(1);
    let report = sandbox.run(&["test", "--json"]).exits(1).says("--trust").json();
    let result = &report["results"][0];
    assert_eq!(
        (&result["status"], &result["exit"], &result["verdict"]),
        (&json!("skip"), &json!(null), &json!(null))
    );
    assert!(!ran(&sandbox));
}

#[test]
fn the_users_own_hooks_need_it_too() {
    let sandbox = text("{}").file(USER, wiring("Setup", None, command_handler("touch ~/ran"))).create();
    sandbox.run(&["test"]).exits(1).says("--trust");
    assert!(!ran(&sandbox));
}

#[test]
fn trust_lasts_one_run() {
    let sandbox = cloned();
    sandbox.ok(&["test", "--trust"]);
    assert!(ran(&sandbox));
    sandbox.run(&["test"]).exits(1);
    assert!(!ran(&sandbox));
}

#[test]
fn no_other_command_runs_a_hook() {
    let sandbox = cloned();
    let commands: [&[&str]; 6] = [
        &["list"],
        &["explain", "Setup", "--value", "init"],
        &["check"],
        &["log"],
        &["test", "--dry-run"],
        &["test", "--dry-run", "--trust"],
    ];
    for command in commands {
        sandbox.ok(command);
        assert!(!ran(&sandbox), "{command:?}");
    }
}

#[test]
fn add_and_new_give_it_for_what_they_write_only() {
    let sandbox = cloned();
    sandbox.ok(&["add", "UserPromptSubmit", "reminder"]);
    sandbox.ok(&["new", "PreToolUse", "mine"]);
    sandbox.ok(&["test", "reminder", "mine"]);
    sandbox.run(&["test"]).exits(1).says("1 hook did not run");
    assert!(!ran(&sandbox));
}

#[test]
fn the_picker_shows_the_command_and_takes_no_for_an_answer() {
    let sandbox = cloned();
    let (status, shown) = pick(&sandbox, SKIP).finish();
    assert_contains(&shown, RUN);
    assert_eq!((status, ran(&sandbox)), (1, false));
    let (status, _) = Terminal::start(&sandbox, &["test"]).answer("always in this project", ESCAPE).finish();
    assert_eq!((status, ran(&sandbox)), (130, false));
}

#[test]
fn a_change_to_the_handler_script_or_helper_asks_again() {
    let sandbox = cloned();
    for (file, from, to) in
        [(PROJECT, ".sh", ".sh now"), (SCRIPT, "touch", "true; touch"), ("hooks/lib.sh", "true", ":")]
    {
        assert_eq!(pick(&sandbox, REMEMBER).finish().0, 0);
        sandbox.ok(&["test"]);
        assert!(ran(&sandbox));
        sandbox.write(file, sandbox.read(file).replace(from, to));
        sandbox.run(&["test"]).exits(1);
        assert!(!ran(&sandbox), "{file}");
    }
    assert_eq!(sandbox.mode("../state/consent"), 0o700);
}

#[test]
fn always_covers_later_changes_but_no_other_project() {
    let sandbox = cloned();
    assert_eq!(pick(&sandbox, ALWAYS).finish().0, 0);
    sandbox.write_script(SCRIPT, "true");
    sandbox.ok(&["test"]);
    sandbox.write("../other/.claude/settings.json", sandbox.read(PROJECT));
    sandbox.run_in("../other", &["test"]).exits(1).says("--trust");
}

#[test]
fn single_hooks_can_be_chosen() {
    let handlers = ["touch ~/first", "touch ~/second"].map(command_handler);
    let sandbox = project(json!({"hooks": {"Setup": [{"hooks": handlers}]}})).create();
    let (status, _) = pick(&sandbox, CHOOSE).answer("[ ]", &format!("{DOWN} {ENTER}")).finish();
    assert_eq!((status, sandbox.exists("~/first"), sandbox.exists("~/second")), (1, false, true));
}

#[test]
fn a_projects_env_is_withheld_until_agreed() {
    let sandbox = text("{}").create();
    sandbox.ok(&["add", "SessionStart", "--command", "echo \"[$A]\""]);
    let set = |value: &str| {
        let mut settings = sandbox.read_json(PROJECT);
        settings["env"] = json!({"A": value});
        sandbox.write_json(PROJECT, &settings);
    };
    set("1");
    sandbox.run(&["test"]).says("[]").says(ENV_RULE);
    sandbox.ok(&["test", "--trust"]).says("[1]").never_says(ENV_RULE);
    assert_contains(&pick(&sandbox, REMEMBER).finish().1, "which sets A");
    sandbox.ok(&["test"]).says("[1]").never_says(ENV_RULE);
    set("2");
    sandbox.run(&["test"]).says("[]").says(ENV_RULE);
}

#[test]
fn a_repair_keeps_consent_and_gives_none() {
    let sandbox = project(guard_command("hooks/hook.sh")).create();
    sandbox.ok(&["check", "--fix"]);
    sandbox.run(&["test"]).exits(1);
    sandbox.ok(&["revert"]);
    assert_eq!(pick(&sandbox, REMEMBER).finish().0, 0);
    sandbox.ok(&["check", "--fix"]);
    sandbox.ok(&["test"]);
}

#[test]
fn worktree_hooks_fire_only_on_request() {
    let sandbox = hook("WorktreeRemove", "touch ~/ran").create();
    sandbox.ok(&["test", "--trust"]).says("skip").says("--all");
    assert!(!ran(&sandbox));
    for request in ["--all", "hook", "WorktreeRemove"] {
        sandbox.ok(&["test", "--trust", request]);
        assert!(ran(&sandbox), "{request}");
    }
}

#[test]
fn hooks_can_be_left_out() {
    let sandbox = cloned();
    sandbox.ok(&["test", "--trust", "--skip", "hook"]).says("--skip leaves it out");
    sandbox.refused(&["test", "--trust", "--skip", "hok"]).says("did you mean `hook`");
    sandbox.write_json(".claude/hookman.json", &json!({"version": 1, "skip": ["hook"]}));
    sandbox.ok(&["test", "--trust"]).says("hookman.json leaves it out");
    assert!(!ran(&sandbox));
}
