//! How `list` reads on a terminal and in a pipe.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::fixtures::*;
use crate::support::{PROJECT, Sandbox, USER, assert_contains, command_handler, wiring};

const LONG: &str =
    "Checks every one of the changed files against the style guide, then reports to the whole team";
const MATCHER: &str = "Write|Edit|NotebookEdit|mcp__filesystem__write_file";

/// What hookman prints on a terminal of 80 columns.
fn on_terminal(sandbox: &Sandbox, args: &str) -> String {
    let mut shell = sandbox.command("/bin/sh");
    shell.args(["-c", &format!("stty cols 80 rows 24 && exec \"$0\" {args} --color never")]);
    shell.arg(env!("CARGO_BIN_EXE_hookman"));
    // The sandbox's null input would otherwise stand in for the terminal.
    shell.stdin(std::process::Stdio::inherit());
    let mut session = rexpect::session::spawn_command(shell, Some(120_000)).unwrap();
    // The terminal's reader makes one character of each byte.
    let bytes: Vec<u8> = session.exp_eof().unwrap().chars().map(|c| c as u8).collect();
    String::from_utf8(bytes).unwrap().replace('\r', "")
}

fn with_hooks(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let group = |index| {
        let handler = json!({"type": "command", "command": format!("検査-{index}"), "description": LONG});
        json!({"matcher": MATCHER, "hooks": [handler]})
    };
    sandbox.write_json(PROJECT, &guards((1..count).map(group)));
    sandbox.write_json(USER, &wiring("PreToolUse", Some("Bash(git push *)"), command_handler("dead")));
    sandbox
}

#[test]
fn three_hooks_and_fifty_two_fit_80_columns() {
    for count in [3, 52] {
        let sandbox = with_hooks(count);
        for args in ["list", "explain PreToolUse --tool Edit", "list --events"] {
            let screen = on_terminal(&sandbox, args);
            assert!(screen.lines().all(|line| line.width() <= 80), "{screen}");
        }
        let screen = on_terminal(&sandbox, "list");
        for hook in hooks(&sandbox.json(&["list"])) {
            let row = screen.lines().find(|row| row.contains(hook["id"].as_str().unwrap())).unwrap();
            for field in ["name", "scope"] {
                assert_contains(row, hook[field].as_str().unwrap());
            }
        }
        assert_eq!(screen.matches("Checks every").count(), count - 1, "{screen}");
    }
}

#[test]
fn piped_output_is_whole_and_plain() {
    with_hooks(3).ok(&["list"]).says(LONG).says(MATCHER).never_says("…").never_says("\x1b");
}

#[test]
fn events_come_in_lifecycle_order() {
    let sandbox = Sandbox::new();
    let events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];
    let reversed: Value = events.iter().rev().map(|&event| (event, json!([group("", "hook")]))).collect();
    sandbox.write_json(PROJECT, &json!({"hooks": reversed}));
    let listing = sandbox.ok(&["list"]).stdout;
    assert_eq!(listing.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>(), events);
    sandbox.ok(&["list", "pre_tool_use"]).says("PreToolUse").never_says("Stop");
}

#[test]
fn a_description_is_the_hooks_own_or_its_scripts_first_comment() {
    let sandbox = Sandbox::new();
    sandbox.write_script("lint.sh", "# Lint the tree\ntrue");
    let mut handler = command_handler(r#""$CLAUDE_PROJECT_DIR"/lint.sh"#);
    sandbox.write_json(PROJECT, &wiring("Stop", None, handler.clone()));
    sandbox.ok(&["list"]).says("● lint").says("Lint the tree");
    handler["description"] = "My own words".into();
    sandbox.write_json(PROJECT, &wiring("Stop", None, handler));
    sandbox.ok(&["list"]).says("My own words").never_says("Lint the tree");
}

#[test]
fn verbose_shows_whole_handlers() {
    let sandbox = Sandbox::new();
    let command = format!("echo {LONG}");
    let handler = json!({"type": "command", "command": command, "timeout": 7, "future": [1]});
    sandbox.write_json(PROJECT, &wiring("Stop", None, handler));
    sandbox.ok(&["list", "-v"]).says("timeout: 7").says("future: [1]");
    assert_contains(&on_terminal(&sandbox, "list -v"), "whole team");
}

#[test]
fn escape_codes_in_settings_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let evil = "\x1b]0;title\x07";
    let handler = json!({"type": "command", "command": evil, "if": evil, "description": evil, evil: evil});
    let groups = json!([{"matcher": evil, "hooks": [handler]}]);
    sandbox.write_json(PROJECT, &json!({"hooks": {"PreToolUse": groups, evil: groups}}));
    sandbox.ok(&["list", "-v", "--color", "always"]).says("title").never_says("\x1b]");
    sandbox.ok(&["explain", "PreToolUse", "--tool", evil, "--color", "always"]).never_says("\x1b]");
}

#[test]
fn an_empty_list_says_how_to_start() {
    Sandbox::new().ok(&["list"]).says("No hooks yet").says("hookman add");
}

#[test]
fn the_version_names_the_client() {
    Sandbox::new().ok(&["--version"]).says("Claude Code 2.1.358");
}

#[test]
fn a_narrow_row_names_the_skill_that_a_hook_belongs_to() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/review/SKILL.md", front_matter("lint"));
    assert_contains(&on_terminal(&sandbox, "list"), "skill:review");
}
