//! Every place that hooks come from.

use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::{LOCAL, PROJECT, Sandbox, USER};

fn names(report: &Value) -> Vec<&str> {
    hooks(report).iter().map(|hook| hook["name"].as_str().unwrap()).collect()
}

#[test]
fn each_hook_has_its_scope_file_and_line() {
    let sandbox = Sandbox::new();
    let settings = [
        ("u", "user", USER),
        ("p", "project", PROJECT),
        ("l", "local", LOCAL),
        ("m", "managed", MANAGED),
        ("d", "managed", "../managed/managed-settings.d/10-team.json"),
        ("k", "plugin", "~/.claude/skills/kit/hooks/hooks.json"),
    ];
    let markdown = [
        ("s", "skill", ".claude/skills/deploy/SKILL.md"),
        ("c", "skill", "~/.claude/commands/git/tidy.md"),
        ("a", "agent", "~/.claude/agents/reviewer.md"),
    ];
    sandbox.write_json("~/.claude/skills/kit/.claude-plugin/plugin.json", &json!({"name": "kit"}));
    for (name, _, file) in settings {
        sandbox.write_json(file, &stop_hook(name));
    }
    for (name, _, file) in markdown {
        sandbox.write(file, front_matter(name));
    }

    let report = sandbox.json(&["list"]);
    for (sources, line, state) in [(&settings[..], 6, "active"), (&markdown[..], 7, "conditional")] {
        for (name, scope, file) in sources {
            let hook = named(&report, name);
            let got = json!([hook["scope"], hook["file"], hook["line"], hook["state"]]);
            assert_eq!(got, json!([scope, sandbox.path(file), line, state]));
        }
    }
    assert_eq!(names(&sandbox.json(&["list", "--scope", "managed"])), ["m", "d"]);
    assert_eq!(names(&sandbox.json(&["list", "-g"])), ["u"]);
}

#[test]
fn files_are_loaded_absent_or_void() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, " \n");
    sandbox.write(LOCAL, "[]");
    let report = sandbox.json(&["list"]);
    let files = report["files"].as_array().unwrap();
    let state = |scope: &str| &files.iter().find(|file| file["scope"] == scope).unwrap()["state"];
    assert_eq!([state("user"), state("project"), state("local")], ["loaded", "absent", "void"]);
}

#[test]
fn a_subfolder_shows_the_project_unless_asked_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &stop_hook("at-root"));
    sandbox.write_json(LOCAL, &stop_hook("root-local"));
    sandbox.write("src/lib.rs", "");
    sandbox.run_in("src", &["list"]).exits(0).says("at-root").says("--here");
    sandbox.run_in("src", &["list", "--here"]).exits(0).says("root-local").never_says("at-root");
}

#[test]
fn a_worktree_is_understood_without_starting_git() {
    let mut sandbox = Sandbox::new();
    sandbox.commit_all("Start");
    sandbox.git(&["worktree", "add", "../linked"]);
    sandbox.write_json(PROJECT, &stop_hook("main-project"));
    sandbox.write_json(LOCAL, &stop_hook("main-local"));
    sandbox.set_env("PATH", "/nonexistent");
    assert_eq!(names(&sandbox.json(&["list", "-C", "../linked"])), ["main-local"]);
}

#[test]
fn the_users_file_is_never_taken_for_a_projects() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("mine"));
    sandbox.write("~/notes/todo", "");
    for folder in ["~/", "~/notes"] {
        let report = sandbox.run_in(folder, &["list", "--json"]).exits(0).json();
        assert_eq!(names(&report), ["mine"]);
        assert_eq!(named(&report, "mine")["scope"], "user");
    }
}

#[test]
fn the_config_folder_can_move() {
    let mut sandbox = Sandbox::new();
    sandbox.write_json(USER, &stop_hook("old"));
    sandbox.write_json("../config/settings.json", &stop_hook("moved"));
    sandbox.set_env("CLAUDE_CONFIG_DIR", sandbox.path("../config"));
    assert_eq!(names(&sandbox.json(&["list"])), ["moved"]);
}

#[test]
fn skills_and_agents_say_what_they_wait_for() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/deploy/SKILL.md", front_matter("s"));
    sandbox.write(".claude/agents/reviewer.md", front_matter("a"));
    assert_state(&sandbox, "s", "conditional", "/deploy");
    assert_state(&sandbox, "a", "conditional", "once this folder is trusted");
    trust_project(&sandbox);
    sandbox.ok(&["list"]).says("only while the agent reviewer runs").never_says("trusted");
}

#[test]
fn a_users_skill_hides_the_projects_namesake() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/deploy/SKILL.md", front_matter("s"));
    sandbox.write("~/.claude/skills/deploy/SKILL.md", "No hooks here.");
    assert_ignored(&sandbox, "s", "~/.claude/skills/deploy/SKILL.md has the same name");
}

#[test]
fn an_agent_needs_a_name() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/agents/reviewer.md", front_matter("a").replace("name:", "title:"));
    assert_ignored(&sandbox, "a", "the agent has no `name`");
}

#[test]
fn broken_front_matter_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/deploy/SKILL.md", "---\nhooks:\n  Stop: [\n---\n");
    sandbox.ok(&["list"]).says(".claude/skills/deploy/SKILL.md").says("invalid YAML");
}

#[test]
fn hooks_of_other_scopes_are_not_edited() {
    let sandbox = Sandbox::new();
    sandbox.write_json(MANAGED, &stop_hook("policy"));
    sandbox.write(".claude/skills/deploy/SKILL.md", front_matter("of-skill"));
    sandbox.refused(&["remove", "policy"]).says("managed-settings.json");
    sandbox.refused(&["disable", "of-skill"]).says(".claude/skills/deploy/SKILL.md");
}
