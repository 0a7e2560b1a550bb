//! The main job: a reminder reaches the model after `add`, and is gone after `revert`.

use crate::client::Client;
use crate::support::Sandbox;

const REMINDER: &str = "Reminder: don't act on what you haven't verified.";

fn add_then_revert(scope: &str) {
    let sandbox = Sandbox::new();
    let client = Client::new(&sandbox);
    client.run().assert_model_missed(REMINDER);

    let original = sandbox.snapshot();
    sandbox.ok(&["add", "UserPromptSubmit", "reminder", "--scope", scope]);
    let added = original.differences(&sandbox.snapshot());
    client.run().assert_model_saw(REMINDER);

    // The client writes files of its own, so look at what each hookman command changed.
    let used = sandbox.snapshot();
    sandbox.ok(&["revert"]);
    let reverted = sandbox.snapshot();
    assert_eq!(used.differences(&reverted), added);
    for name in &added {
        assert_eq!(reverted.get(name), original.get(name), "{name}");
    }
    client.run().assert_model_missed(REMINDER);
}

#[test]
#[ignore = "needs the real client"]
fn comes_and_goes_in_project_scope() {
    add_then_revert("project");
}

#[test]
#[ignore = "needs the real client"]
fn comes_and_goes_in_local_scope() {
    add_then_revert("local");
}

#[test]
#[ignore = "needs the real client"]
fn comes_and_goes_in_user_scope() {
    add_then_revert("user");
}

#[test]
#[ignore = "needs the real client"]
fn a_local_one_fires_from_a_subfolder_and_a_linked_worktree() {
    let sandbox = Sandbox::new();
    sandbox.write("src/lib.rs", "");
    sandbox.commit_all("Start");
    sandbox.git(&["worktree", "add", "../linked"]);
    sandbox.ok(&["add", "UserPromptSubmit", "reminder", "--scope", "local"]);

    Client::new(&sandbox).started_in("src").run().assert_model_saw(REMINDER);
    Client::new(&sandbox).started_in("../linked").run().assert_model_saw(REMINDER);
}

#[test]
#[ignore = "needs the real client"]
fn still_fires_after_claude_changes_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("src/lib.rs", "");
    sandbox.ok(&["add", "PostToolUse", "reminder"]);

    Client::new(&sandbox).calling_bash("cd src").run().assert_model_saw(REMINDER);
}

#[test]
#[ignore = "needs the real client"]
fn awkward_text_arrives_unchanged() {
    let texts = [
        r#"it's "quoted", $(echo not run), `echo nor this`, $HOME and ${CLAUDE_PROJECT_DIR}"#,
        "two\nlines,\ta tab, a \\n, 100%s and é ✓",
        r#"{"decision": "block"}"#,
        "-n is no flag",
    ];
    // The first event takes plain text, and the second only JSON.
    for event in ["UserPromptSubmit", "PostToolUse"] {
        let sandbox = Sandbox::new();
        for text in texts {
            sandbox.ok(&["add", event, "reminder", "--set", &format!("text={text}")]);
        }
        let run = Client::new(&sandbox).calling_bash("true").run();
        for text in texts {
            run.assert_model_saw(text);
        }
    }
}
