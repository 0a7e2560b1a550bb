//! An edit changes only the bytes that it must, and its opposite gives them all back.

use serde_json::json;

use crate::common::*;
use crate::support::{LOCAL, PROJECT, Sandbox, USER, assert_contains, assert_lacks};

const FIVE_HOOKS: &str = r#"{
  "z": 1.50, "big": 1e999, "text": "\u00e9\/\ud800",
  "hooks": {
    "UserPromptSubmit": [ { "hooks": [{"type": "command", "command": "true"}] } ],
    "PreToolUse": [
      {
        "hooks": [
          { "command": "date \u002du", "type": "command", "timeout": 1e1 } ,
          {"type":"command","command":"pwd"},

          {"type":"command","command":"ls"}
        ],
        "matcher": "Bash"
      },   {"matcher": "Read", "hooks": [{"type":"command","command":"id"}]}
    ]
  },
  "a": {}
}
"#;

fn odd_files() -> Vec<String> {
    let plain = [
        "",
        " \n",
        "{}",
        "{ }\n",
        "{\n}\n",
        "\u{feff}",
        r#"{"hooks":{}}"#,
        "{\n\t\"hooks\": {\n\t}\n}",
        r#"{"hooks": {"UserPromptSubmit": [ ]}}"#,
        r#"{"hooks": {"UserPromptSubmit": [{"hooks": []}], "Stop": []}}"#,
        r#"{"hooks": ["date"], "a": 1}"#,
        r#"{"hooks": {"UserPromptSubmit": "date"}}"#,
        r#"{"hooks": {"Stop": []}, "a": 1, "hooks": {}}"#,
        r#"{"hooks": {"UserPromptSubmit": [{"hooks": []}], "UserPromptSubmit": []}}"#,
        "\n\n{ \"a\" : 1\n, \"b\" : [ ]\n}  \n\n",
    ];
    let saved = [
        FIVE_HOOKS.into(),
        FIVE_HOOKS.replace('\n', ""),
        format!("\u{feff}{}", FIVE_HOOKS.replace('\n', "\r\n")),
    ];
    plain.into_iter().map(str::to_owned).chain(saved).collect()
}

#[test]
fn add_only_inserts_and_both_revert_and_remove_give_the_bytes_back() {
    for text in odd_files() {
        let sandbox = project_with(&text);
        let before = sandbox.snapshot();
        for undo in [&["revert"][..], &["remove", "reminder"]] {
            sandbox.ok(REMINDER);
            assert!(only_inserts(text.as_bytes(), &sandbox.read_bytes(PROJECT)), "{text:?}");
            sandbox.ok(undo);
            before.assert_same(&sandbox.snapshot());
        }
    }
}

#[test]
fn a_spell_of_being_disabled_leaves_no_trace() {
    let sandboxes = odd_files().into_iter().take(12).map(project_with).chain([Sandbox::new()]);
    for sandbox in sandboxes {
        let before = sandbox.snapshot();
        sandbox.ok(REMINDER);
        let added = sandbox.snapshot();
        sandbox.ok(&["disable", "reminder"]);
        sandbox.ok(&["enable", "reminder"]);
        added.assert_same(&sandbox.snapshot());
        sandbox.ok(&["disable", "reminder"]);
        sandbox.ok(&["remove", "reminder"]);
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn disable_and_enable_in_any_order_give_the_bytes_back() {
    let orders = [
        ["date", "pwd", "ls", "id", "true"],
        ["true", "id", "ls", "pwd", "date"],
        ["pwd", "true", "date", "id", "ls"],
    ];
    for text in [FIVE_HOOKS.to_owned(), FIVE_HOOKS.replace('\n', "\r\n")] {
        let sandbox = project_with(&text);
        let before = sandbox.snapshot();
        for (off, on) in [(0, 0), (0, 2), (1, 1), (2, 1)] {
            orders[off].iter().for_each(|name| drop(sandbox.ok(&["disable", name])));
            assert_lacks(&sandbox.read(PROJECT), "hooks");
            orders[on].iter().for_each(|name| drop(sandbox.ok(&["enable", name])));
            before.assert_same(&sandbox.snapshot());
        }
    }
}

#[test]
fn new_text_follows_the_style_of_the_file() {
    let one_line = r#"{"a":1,"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}"#;
    let tabs = "{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\r\n\t\t\t\t\"hooks\": [\r\n\t\t\t\t\t{\r\n\
        \t\t\t\t\t\t\"type\": \"command\",\r\n\t\t\t\t\t\t\"command\": \"true\"\r\n\t\t\t\t\t}\r\n\t\t\t\t]\r\n\t\t\t}\r\n\t\t]\r\n\t}\r\n}";
    for (before, after) in [(r#"{"a":1}"#, one_line), ("{\r\n\t\"a\": 1\r\n}", tabs)] {
        let sandbox = project_with(before);
        add(&sandbox, "true");
        assert_eq!(sandbox.read(PROJECT), after);
    }
}

#[test]
fn of_a_repeated_key_the_last_copy_is_edited() {
    let sandbox = project_with(r#"{"hooks":{"Stop":[]},"hooks":{"Stop":[]}}"#);
    add(&sandbox, "true");
    assert!(sandbox.read(PROJECT).starts_with(r#"{"hooks":{"Stop":[]},"hooks":{"Stop":[{"#));
}

#[test]
fn a_value_of_the_wrong_type_stays_and_the_new_hook_runs() {
    let sandbox = project_with(r#"{"hooks": "todo"}"#);
    sandbox.ok(REMINDER).says("has the wrong type");
    assert!(sandbox.read(PROJECT).starts_with(r#"{"hooks": "todo", "hooks": {"#));
    assert_eq!(sandbox.json(&["list"])["hooks"][0]["state"], "active");
}

#[test]
fn removing_the_last_hook_does_not_wake_an_earlier_copy_of_its_key() {
    let sandbox = project_with(format!(
        r#"{{"hooks":{{"Stop":[{}],"Stop":[{}]}}}}"#,
        group(&["date"]),
        group(&["pwd"])
    ));
    sandbox.ok(&["remove", "pwd"]);
    assert_contains(&sandbox.read(PROJECT), "date");
    assert_eq!(sandbox.json(&["list"])["hooks"][0]["state"], "ignored");
}

#[test]
fn remove_takes_the_containers_that_it_empties() {
    let sandbox = project_with(json!({"a": 1, "hooks": {"Stop": [group(&["date"])]}}).to_string());
    sandbox.ok(&["remove", "date"]);
    assert_eq!(sandbox.read(PROJECT), r#"{"a":1}"#);
}

#[test]
fn revert_deletes_the_files_and_folders_that_a_change_made_in_each_scope() {
    for (scope, file) in [("user", USER), ("project", PROJECT), ("local", LOCAL)] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        sandbox.ok(&[REMINDER, &["--scope", scope]].concat());
        let added = sandbox.snapshot();
        assert!(sandbox.exists(file));
        sandbox.ok(&["revert"]);
        before.assert_same(&sandbox.snapshot());
        sandbox.ok(&["revert", "2"]);
        added.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn a_hook_keeps_its_spelling_when_it_leaves_its_group_or_file_or_comes_back() {
    let sandbox = project_with(FIVE_HOOKS);
    let assert_spelled =
        |file| ["date \\u002du", "1e1"].map(|part| assert_contains(&sandbox.read(file), part));
    sandbox.ok(&["edit", "date", "--matcher", "Edit"]);
    assert_spelled(PROJECT);
    sandbox.ok(&["move", "date", "--to", "local"]);
    assert_spelled(LOCAL);
    add(&sandbox, "uname");
    sandbox.ok(&["revert", "2"]);
    assert_spelled(PROJECT);
}

#[test]
fn utf16_becomes_utf8_with_a_note_and_revert_brings_it_back() {
    let bytes: Vec<u8> = "\u{feff}{\"a\": \"é\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = project_with(&bytes);
    sandbox.ok(REMINDER).says("was UTF-16 and is now UTF-8");
    assert_eq!(sandbox.read_json(PROJECT)["a"], "é");
    sandbox.ok(&["revert"]);
    assert_eq!(sandbox.read_bytes(PROJECT), bytes);
}

#[test]
fn invalid_utf8_is_listed_and_an_edit_is_refused_with_its_line() {
    let hooks = format!("\",\n\"hooks\": {{\"Stop\": [{}]}}}}", group(&["date"]));
    let sandbox = project_with(
        ["{\n\"real\": \"\u{fffd}\",\n\"a\": \"".as_bytes(), b"\xe9", hooks.as_bytes()].concat(),
    );
    let before = sandbox.snapshot();
    assert_eq!(sandbox.json(&["list"])["hooks"][0]["state"], "active");
    for args in [REMINDER, &["remove", "date"], &["disable", "date"], &["move", "date", "--to", "user"]] {
        sandbox.refused(args).says("line 3 of .claude/settings.json is not valid UTF-8");
    }
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_file_that_the_client_ignores_is_not_edited() {
    let sandbox = project_with(format!("{{\"hooks\": {{\"Stop\": [{}]}},\n}}", group(&["date"])));
    let before = sandbox.snapshot();
    for args in [REMINDER, &["remove", "date"], &["edit", "date", "--timeout", "3"]] {
        sandbox.refused(args).says("trailing comma on line 1");
    }
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn an_edit_that_would_pass_the_clients_size_limit_is_refused() {
    let sandbox = project_with(json!({"a": "x".repeat((2 << 20) - 20)}).to_string());
    sandbox.refused(REMINDER).says("2 MiB");
    assert!(!sandbox.exists(SCRIPT));
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    add(&sandbox, "pwd");
    sandbox.ok(&["disable", "pwd"]);
    let before = sandbox.snapshot();
    let commands: [&[&str]; 6] = [
        &["remove", "date"],
        &["disable", "date"],
        &["enable", "pwd"],
        &["edit", "date", "--async"],
        &["move", "date", "--to", "user"],
        &["revert"],
    ];
    for args in commands {
        sandbox.ok(&[args, &["--dry-run"]].concat()).says("@@").says("nothing was written");
    }
    before.assert_same(&sandbox.snapshot());
    assert_eq!(log(&sandbox).len(), 3);
}
