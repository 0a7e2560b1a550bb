//! Something else in a settings file's place gets a message, and the other scopes still show.

use std::fs;

use crate::fixtures::*;
use crate::support::{Outcome, PROJECT, Sandbox, USER};

const SIZE_LIMIT: usize = 2 << 20;

fn with_user_hook() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("survivor"));
    fs::create_dir(sandbox.path(".claude")).unwrap();
    sandbox
}

fn make_fifo(sandbox: &Sandbox, name: &str) {
    let path = sandbox.path(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    Outcome::of(sandbox.command("mkfifo").arg(path)).exits(0);
}

#[track_caller]
fn assert_reported(sandbox: &Sandbox, message: &str) {
    for args in [&["list"][..], &["explain", "Stop"]] {
        sandbox.ok(args).says(PROJECT).says(message).says("survivor");
    }
    assert_active(sandbox, "survivor");
}

#[test]
fn a_fifo() {
    let sandbox = with_user_hook();
    make_fifo(&sandbox, PROJECT);
    assert_reported(&sandbox, "FIFO");
}

#[test]
fn a_folder() {
    let sandbox = with_user_hook();
    fs::create_dir(sandbox.path(PROJECT)).unwrap();
    assert_reported(&sandbox, "it is a folder");
}

#[test]
fn a_dangling_link() {
    let sandbox = with_user_hook();
    sandbox.link(PROJECT, "gone.json");
    assert_reported(&sandbox, "dangling link to gone.json");
}

#[test]
fn a_link_to_itself() {
    let sandbox = with_user_hook();
    sandbox.link(PROJECT, "settings.json");
    assert_reported(&sandbox, "cannot be read");
}

#[test]
fn an_unreadable_file() {
    let sandbox = with_user_hook();
    let path = sandbox.write_json(PROJECT, &stop_hook("secret"));
    sandbox.chmod(PROJECT, 0);
    // Root reads any file.
    if fs::read(path).is_ok() {
        assert_active(&sandbox, "secret");
    } else {
        assert_reported(&sandbox, "Permission denied");
    }
}

#[test]
fn one_byte_over_the_size_limit() {
    let sandbox = with_user_hook();
    let settings = stop_hook("large").to_string();
    let padded = settings.clone() + &" ".repeat(SIZE_LIMIT - settings.len());
    sandbox.write(PROJECT, &padded);
    assert_active(&sandbox, "large");
    sandbox.write(PROJECT, padded + " ");
    assert_reported(&sandbox, "larger than 2 MiB");
}

#[test]
fn nesting_over_the_limit() {
    let sandbox = with_user_hook();
    let write = |depth: usize| {
        let (hooks, inner) = (&stop_hook("deep")["hooks"], depth - 1);
        sandbox.write(
            PROJECT,
            format!(r#"{{"hooks": {hooks}, "x": {}{}}}"#, "[".repeat(inner), "]".repeat(inner)),
        );
    };
    write(512);
    assert_active(&sandbox, "deep");
    for depth in [513, 500_000] {
        write(depth);
        assert_reported(&sandbox, "512");
    }
}

#[test]
fn fifos_and_loops_in_every_other_place() {
    let sandbox = with_user_hook();
    for name in [
        "~/.claude.json",
        "~/.claude/plugins/installed_plugins.json",
        "~/.claude/skills/kit/.claude-plugin/plugin.json",
        "~/.claude/skills/kit/hooks/hooks.json",
        ".claude/skills/deploy/SKILL.md",
        ".claude/agents/reviewer.md",
    ] {
        make_fifo(&sandbox, name);
    }
    sandbox.link(".claude/commands/loop", ".");
    sandbox.ok(&["explain", "Stop"]).says("1 of 1 hook fires");
}

#[test]
fn front_matter_that_expands_without_end() {
    let sandbox = with_user_hook();
    let level = |n: usize| format!("  a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","));
    let aliases: String = (1..12).map(level).collect();
    sandbox.write(".claude/agents/aliases.md", format!("---\nhooks:\n  a0: &a0 [x]\n{aliases}---\n"));
    sandbox.write(".claude/agents/nested.md", format!("---\nhooks:\n  {}x\n---\n", "- ".repeat(20_000)));
    sandbox.ok(&["list"]).says("aliases.md").says("nested.md").says("survivor");
}

#[test]
fn a_damaged_hookman_json_is_reported_and_hides_no_hook() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &stop_hook("still-shown"));
    sandbox.write(".claude/hookman.json", "<<<<<<< HEAD\n");
    sandbox.ok(&["list"]).says("still-shown").says("hookman.json is damaged");
    sandbox.ok(&["explain", "Stop"]).says("still-shown");
    // It may hold the list of hooks that a test must leave out.
    sandbox.refused(&["test", "--trust"]).says("hookman.json is damaged");
}

#[test]
fn an_excerpt_that_is_cut_and_masked_still_names_the_true_column() {
    let sandbox = Sandbox::new();
    let before = format!(r#"{{"env": {{"KEY": "ééé-private"}}, "pad": "{}", "model": "#, "x".repeat(300));
    sandbox.write(PROJECT, format!("{before}5}}"));
    sandbox.run(&["check"]).says(&format!("settings.json:1:{}\n", before.chars().count() + 1));
}
