//! `new`.

use hookman::protocol::EVENTS;

use crate::{common::*, support::*};

fn passes_on_every_event(language: &str, program: &str) {
    let sandbox = Sandbox::new();
    if !has(&sandbox, program) {
        return;
    }
    let names: Vec<String> = (0..EVENTS.len()).map(|number| format!("hook-{number}")).collect();
    for (event, name) in EVENTS.iter().zip(&names) {
        sandbox.ok(&["new", event.name, name, "--lang", language]).never_says("warning");
    }
    ok(&sandbox, "check --strict");
    let before = sandbox.snapshot();
    let tested = ok(&sandbox, &format!("test --strict {}", names.join(" "))).never_says("skip").stdout;
    assert!(tested.matches("case: ").count() >= EVENTS.len(), "{tested}");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn sh_passes_on_every_event() {
    passes_on_every_event("sh", "sh");
}

#[test]
fn python_passes_on_every_event() {
    passes_on_every_event("python", "python3");
}

#[test]
fn node_passes_on_every_event() {
    passes_on_every_event("node", "node");
}

#[test]
fn the_users_work_is_never_overwritten_or_deleted() {
    let (sandbox, script) = (Sandbox::new(), "tooling/claude-hooks/gate.sh");
    ok(&sandbox, "new Stop gate").says("edit it");
    ok(&sandbox, "new Stop gate").says("Nothing changed");
    append(&sandbox, script, "# mine\n");
    refused(&sandbox, "new Stop gate").says("--force");
    ok(&sandbox, "update");
    ok(&sandbox, "remove gate");
    assert_contains(&sandbox.read(script), "# mine");
}

#[test]
fn a_name_that_is_no_plain_word_is_refused() {
    let sandbox = Sandbox::new();
    for name in ["../up", "a b", "gate.py", "", "$(x)"] {
        refused_with(&sandbox, &["new", "Stop", name]).says("name");
    }
    refused(&sandbox, "new Stop hook-lib").says("hook-lib.sh");
    refused(&sandbox, "new Stpo gate").says("did you mean `Stop`?");
}
