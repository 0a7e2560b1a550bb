//! `docs/commands.md`, from the definition of the command line.

use clap::{Arg, Command};

use crate::page::{NOTICE, keep_current, table};

const INTRODUCTION: &str = "\
A HOOK is a name, `EVENT:name`, or the id that `list` shows. The name is the script's stem, or else the program.
Event names may be in any case, kebab or snake.

| Exit status | Means |
|---|---|
| 0 | Done |
| 1 | A test failed or lacked consent, `check` found an error, or `sync --check` found drift. `--strict` counts warnings too |
| 2 | hookman could not do it |
| 130 | Interrupted |

| Variable | Does |
|---|---|
| `CLAUDE_CONFIG_DIR` | Replaces `~/.claude`, as it does for the client |
| `HOOKMAN_STATE_DIR` | Moves the history and the consents |
| `HOOKMAN_MANAGED_DIR` | Stands in for the folder of managed settings |
| `NO_COLOR` | Turns colour off |

Results go to stdout, and progress and errors to stderr. hookman asks nothing without a terminal.
";

fn row(argument: &Arg) -> Vec<String> {
    let short = argument.get_short().filter(|_| argument.get_long().is_some());
    let name = format!("`{}{argument}`", short.map_or(String::new(), |short| format!("-{short}, ")));
    let values: Vec<String> =
        argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    let values = match argument.get_action().takes_values() && !values.is_empty() {
        true => format!(": {}", values.join(", ")),
        false => String::new(),
    };
    vec![name, format!("{}{values}", argument.get_help().expect("every argument has help"))]
}

fn arguments(command: &Command, global: bool) -> String {
    let shown = command.get_arguments().filter(|argument| argument.is_global_set() == global);
    table(&["Argument", "Does"], shown.filter(|argument| argument.get_id() != "help").map(row))
}

fn section(command: &Command) -> String {
    let (name, about) = (command.get_name(), command.get_about().expect("every command says what it does"));
    let examples = command.get_after_help().expect("every command has examples");
    format!("\n## {name}\n\n{about}.\n\n{}\n```text\n{examples}\n```\n", arguments(command, false))
}

#[test]
fn the_command_reference_is_current() {
    let hookman = hookman::cli::command();
    let commands = hookman.get_subcommands().filter(|command| command.get_name() != "help");
    let (global, sections) = (arguments(&hookman, true), commands.map(section).collect::<String>());
    let page = format!("{NOTICE}\n# Commands\n\n{INTRODUCTION}\n## Everywhere\n\n{global}{sections}");
    keep_current("docs/commands.md", &page, str::to_owned);
}
