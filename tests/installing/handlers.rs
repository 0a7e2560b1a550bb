//! What `add` writes for each event, kind of handler and flag, and what it refuses.

use hookman::protocol::EVENTS;
use serde_json::json;

use crate::{common::*, support::*};

#[test]
fn every_event_takes_a_command_in_any_spelling() {
    let sandbox = Sandbox::new();
    for (index, event) in EVENTS.iter().enumerate() {
        let separator = ["", "-", "_"][index % 3];
        let spelled: String = (event.name.char_indices())
            .map(|(at, c)| {
                format!("{}{}", if at > 0 && c.is_uppercase() { separator } else { "" }, c.to_lowercase())
            })
            .collect();
        ok(&sandbox, &format!("add {spelled} --command true"));
        assert_eq!(commands(&sandbox, PROJECT, event.name), ["true"]);
    }
    assert_eq!(sandbox.read_json(PROJECT)["hooks"].as_object().unwrap().len(), 35);
}

#[test]
fn the_reminder_reaches_claude_on_every_event_that_takes_it() {
    let sandbox = Sandbox::new();
    for event in &EVENTS {
        let outcome = sandbox.run(&["add", event.name, "reminder"]);
        match event.takes_context() {
            true => outcome.exits(0),
            false => outcome.exits(2).says("SessionStart, UserPromptSubmit"),
        };
    }
    for result in sandbox.json(&["test", "--strict"])["results"].as_array().unwrap() {
        assert_eq!(result["verdict"]["context"], DEFAULT_TEXT, "{result}");
    }
    refused(&sandbox, "add Stop reminder --force").says("keep the turn going");
}

#[test]
fn any_text_arrives_unchanged() {
    let texts = [
        "it's \"quoted\" \\ \\n",
        "$(touch ran) `touch ran` $HOME ${CLAUDE_PLUGIN_ROOT} ${CLAUDE_PROJECT_DIR}",
        "two\nlines\n",
        "{\"decision\": \"block\"}",
        "-n",
        "  a=b; c & é 🙂\t",
    ];
    for text in texts {
        let sandbox = Sandbox::new();
        for event in ["UserPromptSubmit", "PostToolUse"] {
            sandbox.ok(&["add", event, "reminder", "--set", &format!("text={text}")]);
        }
        for result in sandbox.json(&["test"])["results"].as_array().unwrap() {
            assert_eq!(result["verdict"]["context"], text, "{result}");
        }
        assert!(!sandbox.exists("ran"));
    }
}

#[test]
fn each_kind_and_flag_is_written_as_given() {
    let tool = json!({"type": "mcp_tool", "server": "demo", "tool": "echo"});
    let cases = [
        (
            "--url http://127.0.0.1:9/hook".to_owned(),
            json!({"type": "http", "url": "http://127.0.0.1:9/hook"}),
        ),
        (
            "--prompt -safe? --timeout 1.5".into(),
            json!({"type": "prompt", "prompt": "-safe?", "timeout": 1.5}),
        ),
        (format!("--handler {tool}"), tool),
        ("--command true --async".into(), json!({"type": "command", "command": "true", "async": true})),
        (
            "--command true --if Bash(ls) --timeout 5 --on-failure block".into(),
            json!({"type": "command", "command": "true", "if": "Bash(ls)", "timeout": 5, "onFailure": "block"}),
        ),
    ];
    for (flags, handler) in cases {
        let sandbox = Sandbox::new();
        ok(&sandbox, &format!("add PostToolUse --matcher Bash --description Mine {flags}"));
        assert_eq!(sandbox.read_json(PROJECT), wiring("PostToolUse", Some("Bash"), handler));
        ok(&sandbox, "list").says("Mine");
    }
}

#[test]
fn a_handler_that_would_be_dropped_or_never_fire_is_refused() {
    let sandbox = Sandbox::new();
    let cases = [
        ("PreToolUse --matcher bash --command true", "`Bash`"),
        ("PreToolUse --matcher ( --command true", "regex"),
        ("PreToolUse --matcher Bash(git:*) --command true", "permission rule"),
        ("PreToolUse --matcher Edit --if Bash(ls) --command true", "never"),
        ("SessionStart --matcher new --command true", "startup"),
        ("Stop --if Bash(ls) --command true", "PreToolUse"),
        ("SessionStart --prompt hi", "`command`"),
        ("SessionStart --url http://127.0.0.1:9/", "`command`"),
        ("Stop --url nowhere --force", "URL"),
        ("Stop --handler {\"command\":\"true\"} --force", "`type`"),
        ("Stop --handler {\"type\":\"command\",\"command\":\"true\",\"timeout\":\"5\"} --force", "`timeout`"),
        ("Stop --handler [1]", "JSON object"),
        ("Stop --handler {", "JSON object"),
        ("Stop --command true --timeout 0", "above 0"),
        ("Stop --prompt hi --async", "no `async`"),
        ("Stop --command=", "empty"),
        ("Stop --prompt=", "empty"),
        ("Stop --command ./missing.sh", "does not exist"),
        ("Stop --script missing.sh", "does not exist"),
        ("guard-bash --async", "cannot refuse"),
    ];
    for (arguments, cause) in cases {
        refused(&sandbox, &format!("add {arguments}")).says(cause);
    }
    ok(&sandbox, "add PreToolUse --matcher NewTool --command true --force").says("NewTool");
}

#[test]
fn a_slip_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    let cases = [
        ("UserPromptSubmt reminder", "did you mean `UserPromptSubmit`?"),
        ("UserPromptSubmit remider", "did you mean `reminder`?"),
        ("remider", "did you mean `reminder`?"),
        ("PreTolUse", "did you mean `PreToolUse`?"),
        ("reminder --set txt=a", "did you mean `text`?"),
        ("reminder UserPromptSubmit", "hookman add EVENT reminder"),
        ("reminder --set text", "write it as"),
        ("guard-bash --set a=b", "it takes none"),
        ("stop-gate", "--set command="),
        ("Stop", "--command"),
        ("--command true", "which event"),
        ("Stop --command true --set a=b", "--set"),
        ("Stop --command true --dir x", "--dir"),
        ("Stop --command true --prompt x", "cannot be used with"),
    ];
    for (arguments, help) in cases {
        refused(&sandbox, &format!("add {arguments}")).says(help);
    }
    refused(&sandbox, "add").says("hookman add UserPromptSubmit reminder");
}

#[test]
fn a_script_in_the_project_is_wired_where_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("my scripts/hi.sh", "#!/bin/sh\necho hi\n");
    sandbox.run_in("my scripts", &words("add SessionStart --script hi.sh")).exits(0);
    assert_eq!(commands(&sandbox, PROJECT, "SessionStart"), ["\"$CLAUDE_PROJECT_DIR\"/'my scripts/hi.sh'"]);
    assert_eq!(context_in(&sandbox, ".", &[]), "hi");
    sandbox.write("plain.py", "print()\n");
    ok(&sandbox, "add Stop --script plain.py --force");
    assert_eq!(commands(&sandbox, PROJECT, "Stop"), ["python3 \"$CLAUDE_PROJECT_DIR\"/plain.py"]);
}

#[test]
fn a_script_from_outside_is_copied_in_with_what_belongs_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write_script("~/hi.sh", ". \"${0%/*}/words.sh\"\necho \"$word\"");
    sandbox.write("~/words.sh", "word=hi\n");
    sandbox.write("~/hi.cases.toml", "");
    ok(&sandbox, "add SessionStart --script ../home/hi.sh");
    assert!(sandbox.exists("tooling/claude-hooks/hi.cases.toml"));
    assert_eq!(context_in(&sandbox, ".", &[]), "hi");
    sandbox.write("~/words.sh", "word=bye\n");
    refused(&sandbox, "add SessionStart --script ../home/hi.sh").says("--force");
}
