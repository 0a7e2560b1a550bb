//! No matcher, rule or command makes hookman panic, overflow its stack or hang.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::{PROJECT, Sandbox};

const SHELL: &str = "<<·<<-·E·\n·\nE\n·'·\"·''·`·$(·(·)·${·}·{ ·$((·))·\\· · ·;·|·&·é·日本·~·~+·=·>·<·99999999999·[[ · ]]·if ·case · in ·#·$·$'·[·]·nice ·-·env -S ";
const REGEX: &str = r"(·)·(?:·(?<n>·(?<=·(?!·[·]·[^·\·\1·\k<n>·*·+·?·{2}·{1,·|·.·^·$·é·😀·Bash·mcp__·-·\u{·\ud800·(?i:· ·/·**";

/// Seeded texts, made of the pieces that `·` separates.
fn texts(pieces: &'static str, count: usize) -> Vec<String> {
    let text = prop::collection::vec(select(pieces.split('·').collect::<Vec<_>>()), 1..10);
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| text.new_tree(&mut runner).unwrap().current().concat()).collect()
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

fn with_rule(rule: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": "hook", "if": rule}]})
}

#[track_caller]
fn assert_all_explained(sandbox: &Sandbox, groups: Vec<Value>, tool: &str, input: Value) {
    let count = groups.len();
    sandbox.write(PROJECT, guards(groups).to_string());
    let outcome =
        sandbox.ok(&["explain", "PreToolUse", "--tool", tool, "--input", &input.to_string(), "--json"]);
    assert_eq!(outcome.stderr, "");
    assert_eq!(hooks(&outcome.json()).len(), count);
}

fn assert_commands_explained(commands: &[String]) {
    let groups = commands.iter().map(|command| group("", command)).collect();
    assert_all_explained(&Sandbox::new(), groups, "Bash", json!({}));
}

#[test]
fn random_commands() {
    assert_commands_explained(&texts(SHELL, 3000));
}

#[test]
fn random_commands_under_an_if_rule() {
    let sandbox = Sandbox::new();
    for command in texts(SHELL, 100) {
        assert_all_explained(&sandbox, vec![with_rule("Bash(git *)")], "Bash", json!({"command": command}));
    }
}

#[test]
fn commands_that_trip_the_parser() {
    assert_commands_explained(&[
        "echo ~99999999999999999999".into(),
        "echo 99999999999>out".into(),
        "cat <<'' ".into(),
        "cat <<$[''] ".into(),
        "$(<< <<$)$(".into(),
        "\\<<<$[ <<<<<<E<<<#${".into(),
        nested("case a in a) ", "", 30),
        nested("$(", ")", 10_000),
        nested("$(a ')' ", ")", 5000),
        nested("$(a ')' ", ")", 1990),
        nested("if ", "", 20_000),
        nested("if ", "", 1990),
        nested("nice ", "", 5000),
        "é".repeat(200_000),
    ]);
}

#[test]
fn random_matchers_and_path_rules() {
    let both = |text: &String| [group(text, "hook"), with_rule(&format!("Edit({text})"))];
    let groups = texts(REGEX, 1000).iter().flat_map(both).collect();
    assert_all_explained(&Sandbox::new(), groups, "Edit", json!({"file_path": "é/a.ts"}));
}

#[test]
fn huge_matchers() {
    let shapes = [("(", ")"), ("(?<=a", ")"), ("a?", ""), (".|", "")];
    let groups = shapes.iter().flat_map(|(open, close)| {
        [140, 2500, 30_000].map(|depth| group(&nested(open, close, depth), "hook"))
    });
    assert_all_explained(&Sandbox::new(), groups.collect(), "Bash", json!({}));
}

#[test]
fn a_thousand_runaway_matchers_do_not_each_get_their_time() {
    let groups = (0..1000).map(|index| group(&format!("(.*)*(.*)*!{index}"), "hook")).collect();
    assert_all_explained(&Sandbox::new(), groups, "Bash", json!({}));
}
