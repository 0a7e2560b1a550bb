//! What arrives in a target, and what a run reports.

use serde_json::json;

use super::*;

#[test]
fn it_carries_project_hooks_scripts_helpers_cases_and_descriptions() {
    let sandbox = source();
    for line in [
        "new PreToolUse guard --description Ours",
        "add notify -g",
        "add capture --scope local",
        "add audit-log",
        "disable audit-log",
    ] {
        ok(&sandbox, line);
    }
    let printed = ok(&sandbox, "sync ../api").stdout;
    assert_eq!(printed.lines().last(), Some("synced  ../api  2 hooks added, 4 files changed"));
    assert_eq!(sandbox.read_json(API), sandbox.read_json(PROJECT));
    in_api(&sandbox, "test --trust --strict --scope project").says("case: refuses rm -rf");
    in_api(&sandbox, "check --strict");
    in_api(&sandbox, "list").says("Ours");
    assert_eq!(
        sandbox.git(&words("-C ../api ls-files")) + &sandbox.git(&words("-C ../api rev-list --all")),
        ""
    );
    assert_settled(&sandbox);
}

#[test]
fn a_target_keeps_its_own_hooks_and_settings_byte_for_byte() {
    let sandbox = source();
    let own = "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\"UserPromptSubmit\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}]}\r\n}";
    sandbox.write(API, own);
    ok(&sandbox, "sync ../api");
    assert_eq!(commands(&sandbox, API, EVENT).len(), 2);
    ok(&sandbox, "remove reminder");
    ok(&sandbox, "sync ../api --prune");
    assert_eq!(sandbox.read(API), own);
}

#[test]
fn a_change_in_the_source_updates_the_hook_in_place() {
    let sandbox = synced();
    ok(&sandbox, "add PreToolUse reminder --matcher Bash");
    ok(&sandbox, "sync ../api");
    for change in ["--timeout 7", "--matcher Edit", "--set text=new", "--if Edit(*.rs)", "--description New"]
    {
        ok(&sandbox, &format!("edit PreToolUse:reminder {change}"));
        let before = sandbox.snapshot_of("../api");
        sandbox.run(&words("sync ../api --check")).exits(1).says("drift");
        before.assert_same(&sandbox.snapshot_of("../api"));
        ok(&sandbox, "sync ../api");
        assert_eq!(sandbox.read_json(API), sandbox.read_json(PROJECT));
        assert_settled(&sandbox);
    }
    append(&sandbox, REMINDER, "# newer\n");
    ok(&sandbox, "sync ../api").says("1 file changed");
    assert_eq!(sandbox.read(API_REMINDER), sandbox.read(REMINDER));
}

#[test]
fn only_carries_the_named_hooks() {
    let sandbox = source();
    ok(&sandbox, "add guard-git");
    refused(&sandbox, "sync ../api --only gaurd-git").says("did you mean `guard-git`?");
    ok(&sandbox, "sync ../api --only guard-git");
    assert!(handlers(&sandbox, API, EVENT).is_empty() && !sandbox.exists(API_REMINDER));
    assert!(sandbox.exists("../api/tooling/claude-hooks/hook-lib.sh"));
}

#[test]
fn an_absolute_path_into_the_source_is_respelled() {
    let sandbox = source();
    let command = format!("'{}' loud", sandbox.path(REMINDER).display());
    sandbox.write_json(PROJECT, &wiring(EVENT, None, command_handler(&command)));
    ok(&sandbox, "sync ../api");
    assert_eq!(commands(&sandbox, API, EVENT), [format!("\"$CLAUDE_PROJECT_DIR\"/{REMINDER} loud")]);
    assert_settled(&sandbox);
}

#[test]
fn a_broken_hook_is_left_out_and_one_with_a_secret_needs_force() {
    let sandbox = source();
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    ok(&sandbox, "add Stop --command ./missing.sh --force");
    sandbox.ok(&["add", "SessionEnd", "--command", &format!("echo {token}"), "--force"]);
    sandbox
        .refused(&words("sync ../api"))
        .says("missing is left out")
        .says("holds a secret")
        .never_says(&token);
    assert_eq!(sandbox.read_json(API)["hooks"].as_object().unwrap().len(), 1);
    ok(&sandbox, "sync ../api --force");
    assert_settled(&sandbox);
}

#[test]
fn a_bad_target_does_not_stop_the_rest() {
    let sandbox = source();
    sandbox.write("../void/.claude/settings.json", "{,}");
    sandbox.write("../file", "");
    sandbox.write("../blocked/tooling", "");
    sandbox.link("../linked/tooling", sandbox.path("../tmp"));
    let report = sandbox
        .refused(&words(
            "sync ../void ../nowhere ../file ../blocked ../linked ../home . ../api ../api/ --json",
        ))
        .json();
    let statuses: Vec<_> =
        report["targets"].as_array().unwrap().iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses[..6], vec![json!("failed"); 6]);
    assert_eq!(statuses[6..], ["in_sync", "changed", "in_sync"]);
    assert!(
        !sandbox.exists("../void/tooling")
            && !sandbox.exists("../blocked/.claude")
            && !sandbox.exists("../tmp/claude-hooks")
    );
    assert_settled(&sandbox);
}

#[test]
fn a_source_with_nothing_sound_is_refused() {
    let sandbox = synced();
    refused(&sandbox, "sync ../api -g").says("only project hooks");
    sandbox.write(PROJECT, "{}");
    refused(&sandbox, "sync ../api").says("no hooks");
    sandbox.write(PROJECT, "{,}");
    refused(&sandbox, "sync ../api --prune").says("hookman check");
    assert!(sandbox.exists(API_REMINDER));
}

#[test]
fn one_revert_undoes_a_sync_of_54_repositories() {
    let sandbox = source();
    ok(&sandbox, "add guard-git");
    let folders: Vec<String> = (0..54).map(|number| format!("../code/{number}")).collect();
    for (number, folder) in folders.iter().enumerate() {
        sandbox.write(&format!("{folder}/.git/HEAD"), "ref: refs/heads/main\n");
        if number % 2 == 0 {
            sandbox.write_json(&format!("{folder}/{PROJECT}"), &json!({"model": "opus"}));
        }
    }
    let (before, line) = (sandbox.snapshot_of("../code"), format!("sync {}", folders.join(" ")));
    assert_eq!(ok(&sandbox, &line).stdout.matches("2 hooks added").count(), 54);
    ok(&sandbox, &format!("{line} --check"));
    ok(&sandbox, "revert");
    before.assert_same(&sandbox.snapshot_of("../code"));
    assert!(sandbox.exists(REMINDER));
}

#[test]
fn it_carries_what_a_script_imports_or_declares_but_no_packages_or_links_out() {
    let sandbox = source();
    let code =
        "#!/usr/bin/env python3\n# needs: words.txt, link.txt, node_modules/a.js\nfrom rules.git import x\n";
    sandbox.write("hooks/guard.py", code);
    let carried = ["words.txt", "rules/__init__.py", "rules/git.py"];
    for name in carried.iter().chain(&["node_modules/a.js", "unrelated.py"]) {
        sandbox.write(&format!("hooks/{name}"), "");
    }
    sandbox.link("hooks/link.txt", sandbox.write("~/private.txt", ""));
    ok(&sandbox, "add Stop --script hooks/guard.py --force");
    ok(&sandbox, "sync ../api --only guard").says("4 files changed");
    assert!(carried.iter().all(|name| sandbox.exists(&format!("../api/hooks/{name}"))));
}
