//! `sync`.

mod carrying;
mod copies;
mod pruning;

use crate::{common::*, support::*};

const API: &str = "../api/.claude/settings.json";
const API_REMINDER: &str = "../api/tooling/claude-hooks/reminder.sh";
const EVENT: &str = "UserPromptSubmit";

/// A source with the reminder, beside the empty repository `../api`.
fn source() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&words("init --quiet ../api"));
    ok(&sandbox, "add reminder");
    sandbox
}

fn synced() -> Sandbox {
    let sandbox = source();
    ok(&sandbox, "sync ../api");
    sandbox
}

#[track_caller]
fn in_api(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.run_in("../api", &words(line)).exits(0)
}

/// Another sync would find no drift, and write nothing.
#[track_caller]
fn assert_settled(sandbox: &Sandbox) {
    let before = sandbox.snapshot_of("../api");
    ok(sandbox, "sync ../api --check").says("in sync");
    assert!(sandbox.json(&words("sync ../api"))["change"].is_null());
    before.assert_same(&sandbox.snapshot_of("../api"));
}
