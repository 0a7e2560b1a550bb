//! Templates that run the user's command: the gates, session-setup and format-on-edit.

use std::path::Path;

use serde_json::{Value, json};

use crate::machine::{Machine, machine_per_awk, machines};

fn edit(machine: &Machine, file: &Path) -> Value {
    machine.tool_payload("PostToolUse", "Edit", json!({"file_path": file}))
}

#[test]
fn stop_gate_sends_claude_back_once() {
    for machine in machines() {
        let stop = |command, active| {
            machine.hook("stop-gate").env("HOOK_COMMAND", command).send(json!({"stop_hook_active": active}))
        };
        stop("echo fine", false).assert_silent();
        assert!(stop("cat missing", false).block_reason().contains("No such file"));
        stop("cat missing", true).assert_silent();
    }
}

#[test]
fn a_long_failure_keeps_its_end() {
    for machine in machine_per_awk("project") {
        machine.write("output", &format!("{}the end", "é".repeat(50_000)));
        let reason =
            machine.hook("stop-gate").env("HOOK_COMMAND", "cat output; exit 3").send("{}").block_reason();
        assert!(reason.contains("status 3") && reason.ends_with("éthe end") && reason.len() < 9000);
    }
}

#[test]
fn commands_run_at_the_top_of_the_project_or_worktree() {
    for machine in machines() {
        for top in ["", ".claude/worktrees/topic/"] {
            machine.write(&format!("{top}marker"), &format!("<{top}>"));
            let file = machine.write(&format!("{top}src/file"), "");
            let gate = machine.hook("stop-gate").env("HOOK_COMMAND", "cat marker; false");
            assert!(
                gate.cwd(file.parent().unwrap()).send("{}").block_reason().ends_with(&format!("<{top}>"))
            );
        }
    }
}

#[test]
fn a_gate_without_a_command_says_so() {
    for machine in machines() {
        for gate in ["stop-gate", "check-on-edit"] {
            let outcome = machine.hook(gate).send("{}");
            assert!(outcome.code == 1 && outcome.stderr.contains("--set command="), "{outcome:?}");
        }
    }
}

#[test]
fn check_on_edit_hands_a_failure_to_claude() {
    for machine in machines() {
        let file = machine.write("a $(b) 'c'.txt", "line 1: \"bad\"");
        let check =
            |command| machine.hook("check-on-edit").env("HOOK_COMMAND", command).send(edit(&machine, &file));
        check("echo fine").assert_silent();
        assert!(check("cat \"$HOOK_FILE\" >&2; false").block_reason().ends_with("line 1: \"bad\""));
    }
}

#[test]
fn session_setup_exports_literal_values_and_runs_the_command() {
    for machine in machines() {
        let env_file = machine.write("env", "export EARLIER=kept\n");
        let start = |source| {
            let setup = machine.hook("session-setup").env("CLAUDE_ENV_FILE", &env_file);
            let setup =
                setup.env("HOOK_ENV", "A=it's $(id),x=y, LIST=a,b").env("HOOK_COMMAND", "echo $LIST; false");
            setup.send(json!({"source": source}))
        };
        assert!(start("startup").context("SessionStart").ends_with("a,b"));
        start("compact").assert_silent();
        let shown = machine.shell().arg("-c").arg(". ./env; echo \"$EARLIER|$A|$x|$LIST\"").send("");
        assert_eq!(shown.text(), "kept|it's $(id)|y|a,b\n");

        machine.hook("session-setup").send("{}").assert_silent();
        assert_eq!(machine.hook("session-setup").env("HOOK_ENV", "no name").send("{}").code, 1);
    }
}

#[test]
fn format_on_edit_appends_the_file_to_the_command() {
    for machine in machines() {
        machine.fake(&machine.bin.join("tidy"));
        let file = machine.write("a $(b) 'c'.txt", "");
        let format =
            |command| machine.hook("format-on-edit").env("HOOK_COMMAND", command).send(edit(&machine, &file));
        format("tidy -w").assert_silent();
        assert_eq!(machine.calls(), ["tidy", "-w", file.to_str().unwrap()]);
        assert!(format("false").context("PostToolUse").contains("not formatted"));
    }
}

#[test]
fn format_on_edit_uses_only_what_the_project_has_chosen() {
    for machine in machine_per_awk("my projéct") {
        let formatter = |name| {
            machine.hook("format-on-edit").send(edit(&machine, &machine.write(name, ""))).assert_silent();
            machine.calls().split_last().map(|(_file, call)| call.join(" "))
        };
        for tool in ["ruff", "rustfmt", "gofmt"] {
            machine.fake(&machine.bin.join(tool));
        }
        machine.fake(&machine.project.join("web/node_modules/.bin/prettier"));
        machine.write("Cargo.toml", "[package]\nedition = \"2024\"\n");
        machine.write("api/pyproject.toml", "[tool.ruff]\n");

        assert_eq!(formatter("src/main.rs").unwrap(), "rustfmt --edition 2024");
        assert_eq!(formatter("api/app/main.py").unwrap(), "ruff format --force-exclude");
        assert_eq!(formatter("web/src/app.tsx").unwrap(), "prettier --write --ignore-unknown");
        assert_eq!(formatter("main.go").unwrap(), "gofmt -w");
        for unclaimed in ["script.py", "app.ts", "notes.txt"] {
            assert_eq!(formatter(unclaimed), None);
        }
    }
}
