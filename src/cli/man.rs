//! Man pages, made from the same definitions as `--help`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use clap::CommandFactory;
use clap_mangen::Man;
use serde_json::json;

use super::{Cli, Context, Exit};
use crate::error::{During, Result};

const EXAMPLES: &str = "\
Examples:
  hookman man ~/.local/share/man/man1 && man hookman-add";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to write them to
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

/// The text after the options, with its examples in a section that keeps their spacing.
fn closing_sections(after_help: &str) -> String {
    let escape = |line: &str| {
        format!(
            "\\&{}\n",
            line.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq").replace('`', r"\(ga")
        )
    };
    let (notes, examples) = after_help.split_once("Examples:\n").unwrap_or((after_help, ""));
    let mut roff = String::new();
    for (heading, text) in [(".SH NOTES\n", notes), (".SH EXAMPLES\n.nf\n", examples)] {
        if !text.trim().is_empty() {
            roff += heading;
            roff.extend(text.trim_end().lines().map(|line| escape(line.strip_prefix("  ").unwrap_or(line))));
        }
    }
    roff + ".fi\n"
}

fn write_page(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let after_help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let page = Man::new(command.clone().after_help(None::<&str>).version(None::<&str>))
        .source(concat!("hookman ", env!("CARGO_PKG_VERSION")));
    let mut roff = Vec::new();
    page.render(&mut roff)?;
    roff.extend(closing_sections(&after_help).bytes());
    fs::write(folder.join(page.get_filename()), roff)
}

fn write_pages(folder: &Path) -> io::Result<()> {
    let mut hookman = Cli::command().disable_help_subcommand(true);
    hookman.build();
    fs::create_dir_all(folder)?;
    hookman.get_subcommands().chain([&hookman]).try_for_each(|command| write_page(command, folder))
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let folder = context.workspace.cwd.join(&self.folder);
        write_pages(&folder).during("write to", &folder)?;
        match context.ui.json {
            true => context.ui.print_json(&json!({"folder": folder.to_string_lossy()})),
            false => context.ui.say(&format!("Wrote the man pages to {}.", self.folder.display())),
        }
        Ok(Exit::Done)
    }
}
