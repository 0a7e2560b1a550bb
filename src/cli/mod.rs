//! The command line. Each command has a file: flags in, one call, render.

mod add;
mod check;
mod completions;
mod context;
mod diff;
mod edit;
mod explain;
mod flags;
mod list;
mod log;
mod man;
mod new;
mod picker;
mod relocate;
mod remove;
mod revert;
mod sync;
mod templates;
mod test;
mod toggle;
mod update;
mod wizard;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{
    error::{Error, Kind, Result},
    protocol::CLIENT_VERSION,
    ui::Ui,
};
use context::Context;

const EXAMPLES: &str = "\
Examples:
  hookman add UserPromptSubmit reminder   Install a template and wire it
  hookman list                            See what Claude Code will run, and why not
  hookman test                            Fire each hook and see what Claude gets
  hookman check --fix                     Find and repair broken wiring
  hookman diff && hookman revert          Review the last change, then undo it

`hookman help COMMAND` has more examples.";

/// Add, list, test and revert Claude Code hooks
#[derive(Parser)]
#[command(name = "hookman", bin_name = "hookman", after_help = EXAMPLES, max_term_width = 100, disable_version_flag = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the version, and that of the client it models
    #[arg(short = 'V', long)]
    version: bool,
    #[command(flatten)]
    global: flags::Global,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Wire a template, a command, a script, a URL or a prompt to an event
    Add(add::Args),
    /// Start a working script and its test cases, and wire it
    New(new::Args),
    /// Show every hook from every source, and whether it will run
    #[command(visible_alias = "ls")]
    List(list::Args),
    /// Say which hooks fire for one occurrence of an event, and why
    Explain(explain::Args),
    /// Fire hooks with sample payloads, and say what Claude Code would do
    Test(test::Args),
    /// Find broken wiring without running it
    Check(check::Args),
    /// Change a hook's matcher, timeout or other fields
    Edit(edit::Args),
    /// Switch hooks off, keeping them for later
    Disable(toggle::DisableArgs),
    /// Switch disabled hooks back on
    Enable(toggle::EnableArgs),
    /// Move a hook and its script to another scope
    Move(relocate::Args),
    /// Remove hooks, and the unedited scripts that hookman installed for them
    #[command(visible_alias = "rm")]
    Remove(remove::Args),
    /// List the changes to hooks, edits by hand included
    Log(log::Args),
    /// Show a change, or what differs from a git commit
    Diff(diff::Args),
    /// Undo a change, keeping later edits
    #[command(visible_alias = "undo")]
    Revert(revert::Args),
    /// List the templates, or show one
    Templates(templates::Args),
    /// Refresh installed scripts from their templates
    Update(update::Args),
    /// Carry this project's hooks and scripts to other repositories
    Sync(sync::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Write the man pages to a folder
    Man(man::Args),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    /// A test failed, `check` found an error, or `sync --check` found drift.
    Found = 1,
    CouldNot = 2,
    Interrupted = 130,
}

impl Exit {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Done }
    }
}

/// The whole command line, for completions, man pages and the reference.
pub fn command() -> clap::Command {
    let mut command = Cli::command().version(env!("CARGO_PKG_VERSION"));
    command.build();
    command
}

fn dispatch(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Add(args) => args.run(context),
        Command::New(args) => args.run(context),
        Command::List(args) => args.run(context),
        Command::Explain(args) => args.run(context),
        Command::Test(args) => args.run(context),
        Command::Check(args) => args.run(context),
        Command::Edit(args) => args.run(context),
        Command::Disable(args) => args.run(context),
        Command::Enable(args) => args.run(context),
        Command::Move(args) => args.run(context),
        Command::Remove(args) => args.run(context),
        Command::Log(args) => args.run(context),
        Command::Diff(args) => args.run(context),
        Command::Revert(args) => args.run(context),
        Command::Templates(args) => args.run(context),
        Command::Update(args) => args.run(context),
        Command::Sync(args) => args.run(context),
        Command::Completions(args) => args.run(context),
        Command::Man(args) => args.run(context),
    }
}

/// Help, or a mistake in the arguments. Under `--json` the mistake is JSON too.
fn usage(error: &clap::Error, arguments: &[OsString]) -> Exit {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        // A closed pipe is no failure.
        let _ = error.print();
        return Exit::Done;
    }
    let ui =
        Ui::new(arguments.iter().any(|argument| argument == "--json"), anstream::ColorChoice::Auto, false);
    let text = error.render().to_string();
    let (message, rest) = text.trim_start_matches("error: ").split_once("\n\n").unwrap_or((&text, ""));
    let tip = rest
        .lines()
        .find_map(|line| line.trim().strip_prefix("tip: "))
        .map_or(String::new(), |tip| format!("{tip}; "));
    let name = arguments
        .iter()
        .skip(1)
        .filter_map(|argument| argument.to_str())
        .find(|word| Command::has_subcommand(word));
    ui.error(
        &Error::new(message).help(format!(
            "{tip}see `hookman {}--help`",
            name.map_or(String::new(), |name| format!("{name} "))
        )),
        None,
    );
    Exit::CouldNot
}

fn run() -> Exit {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return usage(&error, &arguments),
    };
    let ui = Ui::new(cli.global.json, cli.global.color(), cli.global.show_secrets);
    let mut workspace = None;
    let result = match cli.command {
        _ if cli.version => {
            ui.line(format_args!(
                "hookman {} (models Claude Code {CLIENT_VERSION})",
                env!("CARGO_PKG_VERSION")
            ));
            Ok(Exit::Done)
        }
        None => {
            let _ = Cli::command().print_help();
            Ok(Exit::Done)
        }
        Some(command) => Context::new(&ui, &cli.global, &arguments[1..]).and_then(|context| {
            workspace = Some(context.workspace.clone());
            dispatch(command, &context)
        }),
    };
    let printed = ui.finish().map_err(|error| Error::new(format!("cannot write the output: {error}")));
    match result.and_then(|exit| printed.map(|()| exit)) {
        Ok(exit) => exit,
        Err(error) if error.kind == Kind::Interrupted => Exit::Interrupted,
        Err(error) => {
            ui.error(&error, workspace.as_deref());
            Exit::CouldNot
        }
    }
}

pub fn main() -> ExitCode {
    completions::answer_if_asked();
    ExitCode::from(run() as u8)
}
