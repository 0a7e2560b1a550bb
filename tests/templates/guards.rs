//! The guards' verdicts. Commands are only ever handed over as payloads.

use serde_json::json;

use crate::machine::{Call, Machine, Outcome, machine_per_awk, machines};

fn judge(machine: &Machine, guard: Call, tool: &str, text: &str) -> Outcome {
    let field = match tool {
        "Bash" => "command",
        "NotebookEdit" => "notebook_path",
        _ => "file_path",
    };
    let text = text.replace('⏎', "\n").replace("{project}", machine.project.to_str().unwrap());
    guard.send(machine.tool_payload("PreToolUse", tool, json!({field: text})))
}

#[track_caller]
fn expect(machine: &Machine, guard: impl Fn() -> Call, tool: &str, blocked: &[&str], allowed: &[&str]) {
    for (verdict, texts) in [("block", blocked), ("allow", allowed)] {
        for text in texts {
            let outcome = judge(machine, guard(), tool, text);
            assert_eq!(outcome.verdict(), verdict, "{text}: {outcome:?}");
        }
    }
}

#[test]
fn every_row_of_the_table_holds() {
    let mut wrong = Vec::new();
    for machine in machine_per_awk("project") {
        for row in include_str!("guards.tsv").lines().skip(1) {
            let [guard, verdict, tool, text] = row.splitn(4, '\t').collect::<Vec<_>>()[..] else {
                panic!("not four columns: {row}");
            };
            let outcome = judge(&machine, machine.hook(guard), tool, text);
            if outcome.verdict() != verdict {
                wrong.push(format!("{row}: {outcome:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_project_path_may_hold_spaces_and_wildcards() {
    for machine in machine_per_awk("my [projéct] (1)") {
        let blocked = ["rm -rf '{project}'", "rm -rf \"$PWD\"/*", "rm -rf ../my*"];
        let allowed = ["rm -rf '{project}'/build/*", "find \"$PWD\" -name '*.o' -print0 | xargs -0 rm"];
        expect(&machine, || machine.hook("guard-bash"), "Bash", &blocked, &allowed);
    }
}

#[test]
fn tmpdir_is_temporary_but_never_makes_home_so() {
    for machine in machines() {
        let guard = || machine.hook("guard-bash").env("TMPDIR", "/var/scratch/");
        let blocked = ["rm -rf $TMPDIR", "rm -rf /var/scratch-old"];
        expect(&machine, guard, "Bash", &blocked, &["rm -rf $TMPDIR/x", "rm -rf /tmp/x"]);

        let guard = || machine.hook("guard-bash").env("TMPDIR", &machine.home);
        expect(&machine, guard, "Bash", &["rm -rf ~/Documents", "rm -rf ~/.."], &[]);
    }
}

#[test]
fn relative_paths_start_from_the_folder_that_claude_is_in() {
    for machine in machines() {
        for (command, verdict) in [("rm -rf * ../dist", "allow"), ("rm -rf ..", "block")] {
            let payload = json!({"cwd": machine.project.join("web"), "tool_input": {"command": command}});
            assert_eq!(machine.hook("guard-bash").send(format!("{payload:#}")).verdict(), verdict);
        }
    }
}

#[test]
fn a_refusal_says_what_to_do_instead() {
    for machine in machines() {
        let outcome = judge(&machine, machine.hook("guard-git"), "Bash", "git push -f");
        assert!(outcome.stderr.contains("--force-with-lease"), "{outcome:?}");
    }
}

#[test]
fn protected_branches_take_no_push_and_no_delete() {
    for machine in machine_per_awk("it's mine") {
        machine.git("init -q -b main");
        let guard = || machine.hook("guard-git").env("HOOK_PROTECTED", "main, release/*");
        let blocked = [
            "git push",
            "git push origin HEAD",
            "git push origin topic:refs/heads/main",
            "git push origin :release/1.0",
            "git push --all",
            "git branch -d main",
        ];
        let allowed =
            ["git push origin main:topic", "git push origin maint", "git switch -c topic && git push"];
        expect(&machine, guard, "Bash", &blocked, &allowed);
    }
}

#[test]
fn patterns_add_paths_and_allow_takes_them_away() {
    for machine in machine_per_awk("secrets") {
        let patterns = "secrets/, *.SQLite,./config/prod.*,~/.aws,my notes.txt";
        let guard = || {
            machine.hook("protect-paths").env("HOOK_PATTERNS", patterns).env("HOOK_ALLOW", "test/**/*.pem")
        };
        let blocked =
            ["a/secrets/b/c", "db.sqlite", "config/prod.yml", "~/.aws/credentials", "my notes.txt", "a.pem"];
        let allowed = ["README.md", "a/config/prod.yml", "notes.txt", "test/a.pem", "test/a/b/c.pem"];
        expect(&machine, guard, "Read", &blocked, &allowed);
    }
}

#[test]
fn what_cannot_be_read_is_refused() {
    for machine in machines() {
        for guard in ["guard-bash", "guard-git", "protect-paths"] {
            for (payload, verdict) in
                [("", "allow"), ("{}", "allow"), ("oops", "block"), ("{\"cwd\":\"/", "block")]
            {
                assert_eq!(machine.hook(guard).send(payload).verdict(), verdict, "{guard}: {payload}");
            }
        }
        let tangles = ["$(".repeat(5000), "eval ".repeat(500)];
        expect(&machine, || machine.hook("guard-bash"), "Bash", &tangles.each_ref().map(String::as_str), &[]);
    }
}

#[test]
fn a_megabyte_of_text_hides_nothing() {
    let text = "a \"line\" with \\ and é, which says rm -rf /\n".repeat(24_000);
    let harmless = format!("cat <<'EOF'\n{text}EOF\n");
    for machine in machine_per_awk("project") {
        let outcome = judge(&machine, machine.hook("guard-bash"), "Bash", &format!("{harmless}rm -rf /etc"));
        assert!(outcome.verdict() == "block" && outcome.stderr.contains("/etc"), "{outcome:?}");
    }
}

#[test]
fn payload_text_is_never_run() {
    for machine in machine_per_awk("project") {
        machine.fake(&machine.bin.join("probe"));
        let guard = || machine.hook("guard-git").env("HOOK_PROTECTED", "main");
        expect(&machine, guard, "Bash", &[], &["echo $(probe)", r#"git -C "a';probe;'\$(probe)" push"#]);
        assert_eq!(machine.calls(), [""; 0]);
    }
}
