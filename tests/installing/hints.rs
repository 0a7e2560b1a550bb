//! The commands that `add` ends with work as printed.

use crate::{common::*, support::*};

/// Runs hookman in a folder, and then both of its hints there. Returns what git has staged.
#[track_caller]
fn follow(sandbox: &Sandbox, folder: &str, args: &[&str]) -> Vec<String> {
    let printed = sandbox.run_in(folder, args).exits(0).stdout;
    for label in ["try it:", "share it:"] {
        let (_, hint) = printed.lines().find_map(|line| line.split_once(label)).expect(&printed);
        shell(sandbox, "sh", folder, hint).exits(0);
    }
    sandbox.git(&words("diff --cached --name-only -z")).split_terminator('\0').map(str::to_owned).collect()
}

#[test]
fn they_stage_everything_from_any_folder() {
    for (folder, flags) in
        [(".", &[][..]), ("src", &[]), ("../tmp", &["-C", "../my projéct"]), (".", &["--dir", "./-a b*"])]
    {
        let sandbox = Sandbox::new();
        std::fs::create_dir(sandbox.path("src")).unwrap();
        let staged = follow(&sandbox, folder, &[&["add", "guard-git", "--description", "x"], flags].concat());
        assert_eq!(staged.len(), 5, "{staged:?}");
        assert_eq!(sandbox.git(&words("ls-files --others")), "");
    }
}

#[test]
fn they_name_a_script_that_was_already_there() {
    let sandbox = Sandbox::new();
    sandbox.write_script("hi.sh", "echo hi");
    assert_eq!(follow(&sandbox, ".", &words("add SessionStart --script hi.sh")), [PROJECT, "hi.sh"]);
}

#[test]
fn they_get_past_an_ignore_rule_wherever_it_is() {
    for (file, rule) in
        [(".gitignore", ".claude/"), (".git/info/exclude", "*.sh"), ("~/.config/git/ignore", "/tool*")]
    {
        let sandbox = Sandbox::new();
        sandbox.write(file, rule);
        assert_eq!(follow(&sandbox, ".", &words("add reminder")).len(), 3);
        // Git refuses even a tracked file in an ignored folder.
        assert_eq!(follow(&sandbox, ".", &words("add session-context")).len(), 4);
    }
}

#[test]
fn they_leave_out_an_ignored_program() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "build/\n");
    sandbox.write_script("build/tool", "true");
    assert_eq!(
        follow(&sandbox, ".", &words("add Stop --command \"$CLAUDE_PROJECT_DIR\"/build/tool")),
        [PROJECT]
    );
}

#[test]
fn the_test_hint_names_only_the_new_hook() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "add reminder").says("hookman test reminder\n");
    let next = sandbox.json(&words("add SessionStart reminder"))["next"][0].clone();
    shell(&sandbox, "sh", ".", next.as_str().unwrap())
        .exits(0)
        .says("SessionStart")
        .never_says("UserPromptSubmit");
    ok(&sandbox, "add Stop --url http://127.0.0.1:9/").says("--network");
}
