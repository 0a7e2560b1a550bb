//! Completions in real shells, and the man pages.

use crate::{common::*, support::*, wizard::on_terminal};

/// A line, and what its last word must complete to.
const CASES: [(&str, &str); 6] = [
    ("add UserPromptSub", "UserPromptSubmit"),
    ("add PreToolUse protect", "protect-paths"),
    ("templates hous", "house-rule"),
    ("remove my-g", "my-gate"),
    ("sync --only my-g", "my-gate"),
    ("add --dry", "--dry-run"),
];

fn project_with(shell: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    ok(&sandbox, "new Stop my-gate");
    write_template(&sandbox, ".claude/hook-templates/house-rule.sh", "hi");
    has(&sandbox, shell).then_some(sandbox)
}

/// Types each line and a tab at a prompt, and has the shell echo the result.
fn completes_on_tab(shell: &str, flags: &[&str], setup: &str) {
    let Some(sandbox) = project_with(shell) else { return };
    let mut command = sandbox.command(shell);
    command.args(flags).env("PS1", "ready> ");
    let mut session = on_terminal(command);
    session.exp_string("ready> ").unwrap();
    session.send_line(setup).unwrap();
    for (line, expected) in CASES {
        session.exp_string("ready> ").unwrap();
        session.send_line(&format!("hookman {line}\t\x01printf '<%s>' ")).unwrap();
        session.exp_string("<hookman>").unwrap();
        assert_contains(&session.read_line().unwrap(), &format!("<{expected}>"));
    }
    session.send_line("exit").unwrap();
}

#[test]
fn bash_completes_events_templates_and_hooks() {
    completes_on_tab(
        "bash",
        &["--norc", "--noprofile"],
        "PROMPT_COMMAND=echo; source <(hookman completions bash)",
    );
}

#[test]
fn zsh_completes_events_templates_and_hooks() {
    let start = "bindkey -e; precmd() { echo }; autoload -U compinit";
    completes_on_tab("zsh", &["-f"], &format!("{start}; compinit -u -D; source <(hookman completions zsh)"));
    let saved = "hookman completions zsh > ~/_hookman; fpath=(~ $fpath)";
    completes_on_tab("zsh", &["-f"], &format!("{start}; {saved}; compinit -u -D"));
}

#[test]
fn fish_completes_events_templates_and_hooks() {
    let Some(sandbox) = project_with("fish") else { return };
    let asks: String = CASES.iter().map(|(line, _)| format!("; complete -C 'hookman {line}'")).collect();
    let answer = shell(&sandbox, "fish", ".", &format!("hookman completions fish | source{asks}")).exits(0);
    let offered: Vec<&str> = answer.stdout.lines().filter_map(|line| line.split('\t').next()).collect();
    assert_eq!(offered, CASES.map(|(_, expected)| expected));
}

#[test]
fn powershell_has_a_script() {
    ok(&Sandbox::new(), "completions powershell").says("Register-ArgumentCompleter");
}

#[test]
fn every_command_has_a_man_page_that_renders() {
    let sandbox = Sandbox::new();
    ok(&sandbox, "man pages");
    let (command, can_render) = (hookman::cli::command(), has(&sandbox, "groff"));
    let names = command.get_subcommands().map(|command| command.get_name()).filter(|name| *name != "help");
    for page in names.map(|name| format!("pages/hookman-{name}.1")).chain(["pages/hookman.1".into()]) {
        assert_contains(&sandbox.read(&page), ".SH EXAMPLES");
        if can_render {
            let rendered =
                shell(&sandbox, "sh", ".", &format!("groff -k -man -ww -Tutf8 -P-cbou {page}")).exits(0);
            assert_eq!(rendered.says("SYNOPSIS").stderr, "", "{page}");
        }
    }
}
