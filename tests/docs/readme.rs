//! Runs the README's commands, and holds its output to theirs.

use crate::{
    page::{read, without_times},
    support::Sandbox,
};

/// Each `$ hookman …` line of the `console` blocks, with the lines shown below it.
fn sessions(markdown: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = markdown.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ hookman ") {
            Some(arguments) => commands.push((arguments, Vec::new())),
            None => commands.last_mut().expect("a block starts with a command").1.push(line),
        }
    }
    commands
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    let (readme, sandbox) = (read("README.md"), Sandbox::new());
    let (before, commands) = (sandbox.snapshot(), sessions(&readme));
    let names: Vec<&str> = commands.iter().filter_map(|(arguments, _)| arguments.split(' ').next()).collect();
    assert_eq!(names, ["add", "list", "test", "diff", "revert"]);
    for (arguments, shown) in commands {
        let output = without_times(&sandbox.ok(&arguments.split(' ').collect::<Vec<_>>()).stdout);
        let mut printed = output.lines();
        // An ellipsis stands for lines that are left out.
        for line in shown.into_iter().filter(|line| !matches!(line.trim(), "" | "…")).map(without_times) {
            assert!(
                printed.any(|real| real == line),
                "`hookman {arguments}` does not print {line:?}:\n{output}"
            );
        }
    }
    before.assert_same(&sandbox.snapshot());
}
